"""Makes a step of each relation that a sentence asserts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from occheck.errors import LimitError
from occheck.reader.context.facts import Fact
from occheck.reader.context.scope import Scope
from occheck.reader.discourse.binders import Bound, bind, relevant
from occheck.reader.discourse.describing import Property, is_in_force
from occheck.reader.discourse.descriptions import Description
from occheck.reader.discourse.state import State, place
from occheck.reader.meaning.definitions import is_argmin, minimising
from occheck.reader.meaning.elaborate import Elaborator, readings
from occheck.reader.meaning.guess import guess, likely_sorts
from occheck.reader.meaning.sets import SIGNS, relation
from occheck.reader.meaning.table import Key
from occheck.reader.prose.sentences import Sentence
from occheck.reader.source.events import Block
from occheck.reader.syntax.pieces import Chain, Link, Side
from occheck.reader.syntax.tree import Node, UnreadError, letters, ungrouped
from occheck.terms import Doubt, Op, Origin, Reading, Sort, Span, Step, Term
from occheck.terms.build import SPACE, TRUE
from occheck.terms.latex import latex

Build = Callable[[Elaborator], Term]


class Asserter:
    def __init__(
        self, state: State, sentence: Sentence, quantifiers: Sequence[Chain], doubts: Sequence[str]
    ) -> None:
        self._state = state
        self._sentence = sentence
        self._quantifiers = quantifiers
        self._doubts = doubts

    def chain(self, chain: Chain, *, start: int = 0, assumed: bool = False, doubt: str = "") -> None:
        """A step for each link from the `start`-th on."""
        state = self._state
        sides = list(chain.sides)
        if chain.follows and state.last_side is not None:
            sides[0] = state.last_side
        head = sides[0].node
        for at, link in enumerate(chain.links):
            left, right = sides[at : at + 2]
            head = head if link.sign in ("=", ":=", "\\in") and at else left.node
            if (
                at < start
                or (link.sign == ":=" and not assumed)
                or (at and link.sign == "=" and guess(Elaborator(state.table, ""), right.node) is Sort.SET)
            ):
                continue
            doubts = [doubt] * bool(doubt) + ["its brackets do not match"] * (left.mended or right.mended)
            for item in left.node.items if link.sign != "=" else (left.node,):
                builds = _builders(state, head, item, link.sign, right.node)
                step = self._step(link, _text(left, link, right), [item, right.node], builds, doubts)
                if step is not None:
                    skipped = state.skipped.get(chain.formula) if chain.display else None
                    continues = chain.follows or (at > start and bool(state.steps))
                    state.steps.append(
                        replace(
                            step,
                            inline=not chain.display,
                            continues=continues,
                            assumed=assumed,
                            skipped=skipped,
                        )
                    )
        if not chain.aside:
            state.last_side = sides[-1]

    def unread(self, chain: Chain, why: str) -> None:
        self.chain(replace(chain, sides=[side._replace(node=Node("unread", why)) for side in chain.sides]))

    def property(self, asserted: Property) -> None:
        state = self._state
        e = Elaborator(state.table, place(asserted.span))
        description = Description(e, state.scope, asserted.clause, asserted.subject, asserted.kind)
        try:
            claims = [
                c for c in description.claims() if c.op in (Op.CONVEX, Op.SMOOTH, Op.LIPSCHITZ, Op.CONVEX_SET)
            ]
        except (UnreadError, ValueError):
            return
        if description.names_domain not in (None, SPACE) and state.block is Block.EXAMPLE:
            state.table.domain = description.names_domain
        is_sure = state.block is Block.THEOREM or description.names_domain is not None
        doubts = [] if is_sure or state.protected is not None else ["it is not said on which set this holds"]
        for claim in claims:
            if not is_in_force(state, claim):
                self.claim(claim, asserted.span, doubts)

    def claim(self, claim: Term, span: Span, doubts: Sequence[str] = (), *, assumed: bool = False) -> None:
        step = self._step(Link(claim.op.value, span), latex(claim), [], [lambda e: claim], doubts)
        if step is not None:
            self._state.steps.append(replace(step, inline=True, assumed=assumed))

    def _step(
        self, link: Link, text: str, nodes: list[Node], builds: list[Build], doubts: Sequence[str]
    ) -> Step | None:
        state, sentence = self._state, self._sentence
        reason = " ".join(filter(None, (link.reason, sentence.words)))
        try:
            found, more = self._readings(link.span, nodes, builds, reason.lower())
        except UnreadError as error:
            found, more = [], [Doubt(f"not read: {error}", link.span)]
        except LimitError:
            raise
        except (RecursionError, ArithmeticError, LookupError, ValueError, AssertionError) as error:
            found, more = (
                [],
                [Doubt(f"not read: internal error ({type(error).__name__}: {error})", link.span)],
            )
        if found and found[0].claim is TRUE:
            return None
        sign = SIGNS[link.sign].value if link.sign in SIGNS else link.sign.lstrip("\\")
        return Step(
            link.span,
            text,
            found[0].claim.op.value
            if found and found[0].claim.op in (Op.MINIMISES, Op.SUBGRADIENT)
            else sign,
            tuple(found),
            tuple(dict.fromkeys([*more, *(Doubt(cause, link.span) for cause in (*doubts, *self._doubts))])),
            states=state.theorem(Block.THEOREM),
            supports=state.theorem(Block.PROOF),
            labels=link.labels,
            cites=tuple(dict.fromkeys((*link.cites, *sentence.cites))),
            reason=reason,
        )

    def _readings(
        self, span: Span, nodes: list[Node], builds: list[Build], reason: str
    ) -> tuple[list[Reading], list[Doubt]]:
        state = self._state
        quantifiers = relevant(self._quantifiers, [letter for node in nodes for letter in letters(node)])

        def quantified(build: Build, e: Elaborator) -> tuple[Bound, Term]:
            return bind(e, quantifiers), build(e)

        found: dict[tuple[Term, object], Reading] = {}
        doubts: list[Doubt] = []
        for (bound, claim), e in list(
            readings(state.table, place(span), *(partial(quantified, b) for b in builds))
        ):
            if not found:
                e.commit()
                note_horizon(state, claim)
            scope = within(state, e, bound, span)
            doubts += [Doubt(cause, span) for cause in e.doubts]
            given, more = state.selector.readings(scope, claim, span, reason)
            doubts += more
            for reading in given:
                remark = "; ".join(dict.fromkeys(filter(None, (*e.remarks, reading.remark))))
                found.setdefault((reading.claim, reading.hypotheses), replace(reading, remark=remark))
        return list(found.values()), doubts


def within(state: State, e: Elaborator, bound: Bound, span: Span) -> Scope:
    """The scope under a statement's own quantifiers. They set aside what was said of their letters before."""
    if not bound.names:
        return state.scope
    scope = state.scope.copy()
    quantify(state, scope, e, bound, span)
    return scope


def quantify(state: State, scope: Scope, e: Elaborator, bound: Bound, span: Span) -> None:
    symbols = [e.used[Key(name)] for name in bound.names if Key(name) in e.used]
    new = [condition for condition in bound.conditions if not scope.holds(condition)]
    for symbol in symbols:
        is_restricted = any(symbol in condition.symbols for condition in new) or (
            not bound.conditions and symbol.name in bound.restricted
        )
        if (
            is_restricted or ((old := scope.definition(symbol)) and old.specialises)
        ) and state.protected is None:
            scope.forget(symbol, state.epoch)
        scope.table.enter(Key(symbol.name), symbol)
        scope.table.note(
            symbol, introduced=True, arbitrary=symbol.name in bound.restricted and not symbol.name.isalpha()
        )
    for condition in bound.conditions:
        if not scope.holds(condition):
            about = tuple(symbol for symbol in symbols if symbol in condition.symbols)
            scope.add(Fact(condition, span, Origin.RANGE, about=about, epoch=state.epoch))


def note_horizon(state: State, claim: Term) -> None:
    if state.table.horizon is None:
        state.table.horizon = next(
            (s() for s in claim.symbols if s.name == "T" and s.sort is Sort.INDEX and not s.params), None
        )


def _builders(state: State, head: Node, left: Node, sign: str, right: Node) -> list[Build]:
    """One way to read the relation for each sort that its sides may have."""
    names = Elaborator(state.table, "")
    if sign in ("=", ":=", "\\in") and (is_argmin(left) or is_argmin(right)):
        point, argmin = (head if is_argmin(left) else left, right) if is_argmin(right) else (right, left)
        builds: list[Build] = [lambda e: minimising(e, point, ungrouped(argmin))]
        return builds + [lambda e: relation(e, left, sign, right, Sort.SCALAR)] * (sign == "=")
    if SIGNS.get(sign) not in (Op.EQ, Op.NE):
        return [lambda e: relation(e, left, sign, right)]
    return [
        partial(_equation, left=left, sign=sign, right=right, sort=sort)
        for sort in likely_sorts(names, left, right)
    ]


def _equation(e: Elaborator, *, left: Node, sign: str, right: Node, sort: Sort) -> Term:
    name = e.written(left)
    e.pointwise = (
        name is not None and not e.lookup(name.key) and bool(e.lookup(name.key._replace(called=True)))
    )
    return relation(e, left, sign, right, sort)


def _text(left: Side, link: Link, right: Side) -> str:
    return f"{left.text} {link.sign} {right.text}".strip()
