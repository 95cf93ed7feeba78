"""Makes a step of each relation that a sentence asserts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from occheck.errors import INTERNAL_ERRORS
from occheck.reader.discourse.binders import Bound, bind, quantify, relevant
from occheck.reader.discourse.describing import Property
from occheck.reader.discourse.descriptions import Description
from occheck.reader.discourse.state import State
from occheck.reader.meaning.definitions import is_argmin, minimising
from occheck.reader.meaning.elaborate import Elaborator, readings
from occheck.reader.meaning.guess import guess, likely_sorts
from occheck.reader.meaning.names import Names
from occheck.reader.meaning.sets import SIGNS, relation
from occheck.reader.prose.sentences import Sentence
from occheck.reader.source.events import Block
from occheck.reader.syntax.pieces import Chain, Link
from occheck.reader.syntax.tree import Node, UnreadError, letters
from occheck.terms import Doubt, Op, Reading, Sort, SortError, Span, Step, Term
from occheck.terms.build import SPACE, TRUE
from occheck.terms.latex import latex

Build = Callable[[Elaborator], Term]
_PROPERTIES = (Op.CONVEX, Op.SMOOTH, Op.LIPSCHITZ, Op.CONVEX_SET)
_CONTINUING = ("=", ":=", "\\in")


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
        names = Names(state.table)
        sides = [state.last_side if chain.follows and state.last_side else chain.sides[0], *chain.sides[1:]]
        skipped = state.skipped.get(chain.formula) if chain.display else None
        head = sides[0].node  # what a run of equations starts from
        for at, link in enumerate(chain.links):
            left, right = sides[at : at + 2]
            head = head if link.sign in _CONTINUING else right.node
            renames_set = at > 0 and link.sign == "=" and guess(names, right.node) is Sort.SET
            if at < start or renames_set or (link.sign == ":=" and not assumed):
                continue
            doubts = [doubt, "its brackets do not match" if left.mended or right.mended else ""]
            text = f"{left.text} {link.sign} {right.text}".strip()
            for item in (left.node,) if link.sign == "=" else left.node.items:
                builds = _builders(names, head, item, link.sign, right.node)
                if step := self._step(link, text, [item, right.node], builds, doubts):
                    continues = chain.follows or at > start
                    state.steps.append(
                        replace(
                            step,
                            inline=not chain.display,
                            continues=continues,
                            assumed=assumed,
                            skipped=skipped,
                        )
                    )
        if chain.links and not chain.aside:
            state.last_side = sides[-1]

    def unread(self, chain: Chain, why: str) -> None:
        self.chain(replace(chain, sides=[side._replace(node=Node("unread", why)) for side in chain.sides]))

    def property(self, asserted: Property) -> None:
        state = self._state
        e = Elaborator(state.table, asserted.span)
        description = Description(e, state.scope, asserted.clause, asserted.subject, asserted.kind)
        try:
            claims = [claim for claim in description.claims() if claim.op in _PROPERTIES]
        except (UnreadError, SortError):
            return
        if description.domain not in (None, SPACE) and state.block is Block.EXAMPLE:
            state.table.domain = description.domain
        is_sure = description.domain is not None or (
            state.block is Block.THEOREM and state.table.domain is None
        )
        for claim in claims:
            if not state.scope.implies_in_words(claim):
                self.claim(claim, asserted.span, "" if is_sure else "it is not said on which set this holds")

    def claim(self, claim: Term, span: Span, doubt: str = "", *, assumed: bool = False) -> None:
        if step := self._step(Link(claim.op.value, span), latex(claim), [], [lambda e: claim], [doubt]):
            self._state.steps.append(replace(step, inline=True, assumed=assumed))

    def _step(
        self, link: Link, text: str, nodes: list[Node], builds: list[Build], causes: Sequence[str]
    ) -> Step | None:
        """None for a relation that says nothing, such as x \\in R^d."""
        state, sentence = self._state, self._sentence
        reason = " ".join(filter(None, (link.reason, sentence.reason)))
        try:
            found, doubts = self._readings(link.span, nodes, builds, reason.lower())
        except UnreadError as error:
            found, doubts = [], [Doubt(f"not read: {error}", link.span)]
        except INTERNAL_ERRORS as error:
            found, doubts = [], [Doubt(f"not read: internal error ({error!r})", link.span)]
        if found and found[0].claim is TRUE:
            return None
        name = SIGNS[link.sign].value if link.sign in SIGNS else link.sign.lstrip("\\")
        if found and found[0].claim.op in (Op.MINIMISES, Op.SUBGRADIENT):
            name = found[0].claim.op.value
        doubts += [Doubt(cause, link.span) for cause in (*causes, *self._doubts) if cause]
        if state.foreign and not state.complete:
            doubts.append(
                Doubt(
                    "the prose is in a language that is not read, and may hold hypotheses",
                    link.span,
                    "complete",
                )
            )
        return Step(
            link.span,
            text,
            name,
            tuple(found),
            tuple(dict.fromkeys(doubts)),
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
        free = [letter for node in nodes if self._quantifiers for letter in letters(node)]
        quantifiers = relevant(self._quantifiers, free)

        def quantified(build: Build, e: Elaborator) -> tuple[Bound, Term]:
            return bind(e, quantifiers), build(e)

        ways = list(readings(state.table, span, *(partial(quantified, build) for build in builds)))
        (_, likeliest), e = ways[0]
        e.commit()
        state.table.notice_horizon(likeliest)
        found: dict[object, Reading] = {}
        doubts: list[Doubt] = []
        for (bound, claim), e in ways:
            scope = state.scope.copy() if bound.names else state.scope
            quantify(state, scope, e, bound, span)
            given, more = state.selector.readings(scope, claim, span, reason)
            doubts += [*(Doubt(cause, span) for cause in e.doubts), *more]
            for reading in given:
                remark = "; ".join(dict.fromkeys(filter(None, (*e.remarks, reading.remark))))
                found.setdefault(
                    (reading.claim, reading.hypotheses), Reading(reading.claim, reading.hypotheses, remark)
                )
        return list(found.values()), doubts


def _builders(names: Names, head: Node, left: Node, sign: str, right: Node) -> list[Build]:
    """One way to read the relation for each sort that its sides may have."""
    if sign in _CONTINUING and (is_argmin(left) or is_argmin(right)):
        point, argmin = (head if is_argmin(left) else left, right) if is_argmin(right) else (right, left)
        as_value = [partial(_equation, left, sign, right, Sort.SCALAR)] if sign == "=" else []
        return [lambda e: minimising(e, point, argmin), *as_value]
    if SIGNS.get(sign) not in (Op.EQ, Op.NE):
        return [lambda e: relation(e, left, sign, right)]
    return [partial(_equation, left, sign, right, sort) for sort in likely_sorts(names, left, right)]


def _equation(left: Node, sign: str, right: Node, sort: Sort, e: Elaborator) -> Term:
    e.pointwise = e.is_bare_function(left)
    return relation(e, left, sign, right, sort)
