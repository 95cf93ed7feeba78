"""Introduces symbols and puts hypotheses in force, for one sentence."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from occheck.reader.context.facts import FUNCTION_PROPERTIES, Fact, conclusion
from occheck.reader.discourse.binders import bind, relevant
from occheck.reader.discourse.closing import closed
from occheck.reader.discourse.notions import as_property
from occheck.reader.discourse.state import State
from occheck.reader.meaning.elaborate import Elaborator, attempt
from occheck.reader.meaning.names import Names
from occheck.reader.meaning.table import Key
from occheck.reader.prose.phrases import FRESH, Mood
from occheck.reader.source.events import Block
from occheck.reader.syntax.pieces import Chain
from occheck.reader.syntax.tree import Node, head_of, letters, names_in
from occheck.terms import Doubt, Op, Origin, Sort, Span, Symbol, Term
from occheck.terms.build import conjuncts


class NotAllowedError(Exception):
    """A submission assumes something, or redefines a symbol of the assignment."""

    def __init__(self, claims: Sequence[Term] = ()) -> None:
        super().__init__()
        self.claims = claims  # what it says in words, where it has no formula for it


class Giver:
    def __init__(self, state: State, quantifiers: Sequence[Chain], words: str) -> None:
        self.state = state
        self.quantifiers = list(quantifiers)
        self.words = words
        self.origin = Origin.STATED  # of the clause being read
        self.closed_over: set[str] = set()  # the letters that hypotheses have been closed over
        self._given: list[Fact] = []
        self._dropped: dict[Symbol, list[Fact]] = {}  # what was known of each that is introduced afresh

    @property
    def is_restricted(self) -> bool:
        """In a submission, only a case may assume something of the assignment's symbols."""
        return self.state.is_submission and self.origin is not Origin.INNER

    @property
    def gave_recurrence(self) -> bool:
        return any(fact.is_recurrence for fact in self._given)

    def may_assume(self, claims: Sequence[Term], declared: Sequence[Symbol]) -> bool:
        """A submission may restate a hypothesis, or declare its own symbol in a way that assumes nothing."""
        state = self.state
        is_own = bool(declared) and not any(
            s in state.protected or state.scope.definition(s) for s in declared
        )

        def is_harmless(claim: Term) -> bool:
            takes_a_range = conclusion(claim).op in (Op.IN, Op.MINIMISES, Op.SUBGRADIENT, Op.EQ)
            counts = all(symbol.sort is Sort.INDEX for symbol in claim.symbols)
            is_apart = not any(s in state.protected or state.scope.definition(s) for s in claim.symbols)
            return takes_a_range or counts or is_apart

        return not self.is_restricted or all(
            state.scope.implies_in_words(c) or (is_own and is_harmless(c)) for c in claims
        )

    def read(
        self, node: Node, span: Span, build: Callable[[Elaborator], Term], *, of_all: bool = False
    ) -> tuple[list[Term], Elaborator]:
        """The claims that a statement about `node` makes, each closed over its own variables.

        A case is about one round, unless it is `of_all`, as "if the losses are linear" is.
        """
        quantifiers = relevant(self.quantifiers, letters(node))

        def claims(e: Elaborator) -> list[Term]:
            bound = bind(e, quantifiers)
            self.closed_over.update(bound.names)
            literally = self.origin is Origin.INNER and not of_all
            return [
                as_property(closed(e, self.state.scope, part, bound, literally=literally))
                for part in conjuncts(build(e))
            ]

        return attempt(self.state.table, span, claims)

    def fact(self, claim: Term, span: Span) -> Fact:
        return Fact(claim, span, self.origin, epoch=self.state.epoch)

    def give(self, fact: Fact) -> None:
        self._given.append(fact)
        self.state.give(fact)

    def introduce(
        self, key: Key, symbol: Symbol, mood: Mood, *, whole: bool = True, typed: bool = False
    ) -> None:
        """`whole` is false for one member of a sequence. `typed` is for a function's type or a subset."""
        state, scope = self.state, self.state.scope
        if symbol in state.protected or (
            self.origin is Origin.INNER and mood not in FRESH and scope.is_known(symbol)
        ):
            return
        is_fresh = mood in FRESH or (typed and mood is Mood.ASSUME)
        if whole and symbol not in self._dropped:
            old = scope.definition(symbol)
            if is_fresh:
                self.renew(symbol)
            if old and old not in self._given and (is_fresh or self._is_superseded(old, mood, typed=typed)):
                scope.undefine(symbol)
        if whole and Sort.VECTOR in symbol.params and mood is not Mood.SINCE:
            scope.settle(symbol.name, before=state.epoch)
        if whole and not state.table.info(symbol).introduced:
            scope.facts = [fact for fact in scope.facts if symbol not in fact.wakes]
        state.table.enter(key, symbol)
        state.table.note(symbol, introduced=True)
        if whole and is_fresh and mood is not Mood.DEFINE:
            state.table.note(symbol, arbitrary=True)
        if symbol.sort is Sort.SET and not symbol.params:
            state.table.domain = symbol()

    def _is_superseded(self, definition: Fact, mood: Mood, *, typed: bool) -> bool:
        """ "Given a step size eta > 0" is not about the value that it was tuned to before."""
        is_earlier = definition.epoch < self.state.epoch
        return (
            is_earlier and mood in (Mood.WITH, Mood.PLAIN, Mood.WHERE) and (typed or definition.specialises)
        )

    def renew(self, symbol: Symbol, since: int | None = None) -> None:
        """Forget what was known of the symbol. What depended on it is hidden when the sentence ends."""
        state, scope = self.state, self.state.scope
        self._dropped.setdefault(symbol, []).extend(
            scope.forget(symbol, state.epoch if since is None else since)
        )
        scope.forget_optima(symbol, state.epoch)
        scope.settle(symbol.name)
        if symbol.params and not any(symbol in fact.subjects for fact in scope.live):
            state.table.note(symbol, domain=None, hidden=(), not_convex=False)

    def finish(self) -> None:
        """To introduce a symbol again in the same words changes nothing."""
        scope = self.state.scope
        for symbol, dropped in self._dropped.items():
            if not all(scope.holds(fact.claim) for fact in dropped):
                # "Now let K = R^d" runs the same method on another set.
                is_domain = symbol.sort is Sort.SET and scope.definition(symbol)
                method = [fact for fact in scope.live if is_domain and fact.is_general]
                scope.hide_dependents(symbol, self.state.epoch, [*self._general(), *method])

    def _general(self) -> list[Fact]:
        """A theorem or an example is about the methods and functions that were set up before it."""
        frame = self.state.block_frame
        if frame is None or frame.block not in (Block.THEOREM, Block.EXAMPLE):
            return []
        kept = (Op.EQ, *FUNCTION_PROPERTIES)
        return [fact for fact in frame.outer.facts if fact.head is not None or fact.conclusion.op in kept]

    def not_understood(
        self, chain: Chain, why: object, names: Sequence[str] = (), *, lasting: bool = True
    ) -> None:
        """`names` are those that it constrains, if not all that it mentions."""
        state, first = self.state, head_of(chain.first)
        if not names and first and chain.sign == "=" and not state.scope.knows_name(first.text):
            names = [first.text]  # it only says what a new symbol is
        known = Names(state.table)
        mentioned = (name.text for name in names_in(chain.node) if not known.is_index(name))
        doubt = Doubt(f"${chain.text}$ on line {chain.span.line} was not understood: {why}", chain.span)
        if names := names or list(mentioned):
            assigns = chain.sign in ("=", ":=", "\\gets") and chain.first.form != "call"
            is_loose = state.block is Block.ALGORITHM and not assigns
            state.not_understood(doubt, names, lasting=lasting and not is_loose)


def doubt_of(e: Elaborator, chain: Chain) -> str:
    """Why a hypothesis that was read may yet have been misread."""
    causes = [*e.doubts, *("its brackets do not match" for side in chain.sides if side.mended)]
    return f"on line {chain.span.line}, {causes[0]}" if causes else ""
