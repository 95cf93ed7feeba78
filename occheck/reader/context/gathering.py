"""Collects the facts that are connected to a claim through shared symbols, stated ones first."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from occheck.reader.context.assumptions import Assumptions
from occheck.reader.context.conventions import Conventions
from occheck.reader.context.facts import ROUND, Fact, sentence_for
from occheck.reader.context.scope import Scope
from occheck.reader.meaning.table import Key, is_starred
from occheck.terms import Op, Origin, Sort, Span, Symbol, Term
from occheck.terms.build import DIMENSION, eq


@dataclass(frozen=True)
class Charity:
    """What may be assumed without being stated."""

    symbols: Collection[Symbol] | None = None  # if set, only these get unstated assumptions
    convexity: bool = True  # whether functions may be taken to be convex

    def covers(self, symbol: Symbol) -> bool:
        return symbol != ROUND.value and (self.symbols is None or symbol in self.symbols)


class Gathering:
    """The search for the facts of one claim."""

    def __init__(self, scope: Scope, claim: Term, span: Span, reason: str, charity: Charity) -> None:
        self._scope = scope
        self._claim = claim
        self._span = span
        self._reason = reason
        self._charity = charity
        self._triggers = _all_triggers(tuple(scope.facts))
        self._lapsed = [fact for fact in scope.facts if fact.expired and fact.wakes]
        self._chosen: dict[Fact, None] = {}
        self._reached = dict(claim.symbols)

    def facts(self, extra: Iterable[Fact]) -> list[Fact]:
        """Each source is asked only when those before it have nothing more to give."""
        self._choose(extra)
        sources = (self._stated, self._woken, self._dimension, self._meanings, self._unstated, self._horizon)
        while any(source() for source in sources):
            pass
        order = {fact: at for at, fact in enumerate(self._triggers)}
        return sorted(self._chosen, key=lambda fact: order.get(fact, len(order)))

    def _choose(self, facts: Iterable[Fact]) -> bool:
        before = len(self._chosen)
        for fact in facts:
            self._chosen[fact] = None
            self._reached.update(fact.claim.symbols)
        return len(self._chosen) > before

    def _covered(self) -> list[Symbol]:
        return list(filter(self._charity.covers, self._reached))

    def _stated(self) -> bool:
        unreached = self._reached.keys().isdisjoint
        return self._choose(
            fact
            for fact, triggers in self._triggers.items()
            if fact not in self._chosen and not unreached(triggers)
        )

    def _woken(self) -> bool:
        if not self._lapsed:
            return False
        due = [fact for fact in self._lapsed if any(symbol in self._reached for symbol in fact.wakes)]
        self._lapsed = [fact for fact in self._lapsed if fact not in due]
        return self._choose(_revived(fact) for fact in due if _still_wanted(fact, self._chosen))

    def _dimension(self) -> bool:
        """The author's name for the dimension, if the step or a hypothesis has a use for it."""
        named = list(filter(self._scope.table.is_dimension, self._reached)) or self._implied_dimension()
        defined = {fact.defines for fact in self._chosen}
        return self._choose(
            Fact(eq(symbol(), DIMENSION), self._span, Origin.RANGE, symbol)
            for symbol in named
            if symbol not in defined
        )

    def _implied_dimension(self) -> list[Symbol]:
        table = self._scope.table
        if not (table.dimensions and self._has_vectors()):
            return []
        declared = (table.info(symbol).dimension for symbol in self._claim.symbols)
        latest = table.symbols.get(Key(next(filter(None, declared), table.dimensions[-1])))
        if latest and table.is_dimension(latest) and any(latest in fact.subjects for fact in self._triggers):
            return [latest]
        return []

    def _has_vectors(self) -> bool:
        table = self._scope.table
        if any(symbol.sort is Sort.VECTOR or table.info(symbol).by_coordinate for symbol in self._reached):
            return True
        terms = (self._claim, *(fact.claim for fact in self._chosen))
        return any(part.sort is Sort.VECTOR for term in terms for part in term.subterms())

    def _meanings(self) -> bool:
        usual = Conventions(self._scope, self._claim, list(self._chosen), self._span)
        return any(self._choose(usual.meanings(symbol)) for symbol in self._covered())

    def _unstated(self) -> bool:
        usual = Assumptions(
            self._scope, self._claim, list(self._chosen), self._reason, convexity=self._charity.convexity
        )
        facts = [fact for symbol in self._covered() for fact in usual.about(symbol, self._span)]
        return self._choose(facts) or self._choose(usual.about_dimension(self._span))

    def _horizon(self) -> bool:
        """A fact that holds in every round brings in the number of rounds."""
        horizon = self._scope.table.horizon
        if horizon is None or horizon.value in self._reached:
            return False
        if any(ROUND.value in fact.claim.symbols and not fact.defines for fact in self._chosen):
            self._reached[horizon.value] = None
        return horizon.value in self._reached


@lru_cache(maxsize=4)
def _all_triggers(facts: tuple[Fact, ...]) -> dict[Fact, tuple[Symbol, ...]]:
    """The symbols that bring in each fact in force. The steps of a derivation have the same facts."""
    live = [fact for fact in facts if not fact.expired]
    definitions = [fact for fact in live if fact.defines and fact.defines.params]
    return {fact: _triggers(fact, definitions) for fact in live}


def _triggers(fact: Fact, definitions: list[Fact]) -> tuple[Symbol, ...]:
    """A bound on g_t is also one on the gradients that g_t stands for."""
    if fact.defines or fact.conclusion.op is Op.IN:
        return fact.subjects
    behind = [
        s for other in definitions if other.defines in fact.subjects for s in other.claim.symbols if s.params
    ]
    return (*fact.subjects, *behind)


def _still_wanted(fact: Fact, chosen: Collection[Fact]) -> bool:
    """An old minimiser is not that of a new function, and a symbol has one definition."""
    if fact.defines and is_starred(fact.defines.name):
        return False
    return not any(
        other.claim is fact.claim or (fact.is_general and other.is_general and other.defines == fact.defines)
        for other in chosen
    )


def _revived(fact: Fact) -> Fact:
    if all(symbol.is_plain_index for symbol in fact.claim.symbols):
        return replace(fact, origin=Origin.UNSTATED, expired=False)  # only the range of a count has ended
    names = " and ".join(f"${symbol.name}$" for symbol in fact.wakes)
    doubt = f"what line {fact.span.line} says of {names} no longer holds here"
    return replace(fact, origin=Origin.UNSTATED, expired=False, doubt=doubt, remedy=sentence_for(fact))
