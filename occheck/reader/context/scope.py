"""The hypotheses in force, and what becomes of them when a symbol is introduced again or a block ends."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from occheck.reader.context.facts import FUNCTION_PROPERTIES, Fact, conclusion, contains, is_sequence
from occheck.reader.meaning.table import NORM, Info, Table, is_starred
from occheck.terms import Doubt, Op, Origin, Sort, Span, Symbol, Term
from occheck.terms.build import L2


class Unread(NamedTuple):
    """Text that constrains the symbols of these names, or any symbol if there are none."""

    doubt: Doubt
    names: frozenset[str]
    epoch: int
    lasting: bool = False  # it stays past the end of its section or block


def shaped(name: str, *, indexed: bool) -> str:
    """A name for `Unread` that tells f from f_t."""
    return f"{name} {indexed}"


def spellings_of(symbols: Iterable[Symbol]) -> set[str]:
    """The names by which an `Unread` may know the symbols."""
    return {name for s in symbols for name in (s.name, shaped(s.name, indexed=is_sequence(s)))}


def is_dummy(symbol: Symbol) -> bool:
    """A letter such as x, which every section uses for a point of its own."""
    return symbol.sort is Sort.VECTOR and not symbol.params and symbol.name.isalpha() and symbol.name != "u"


def _outline(claim: Term) -> tuple[object, ...]:
    """The function of a property, and its constant."""
    return [symbol for symbol in claim.args[0].symbols if symbol.sort is not Sort.INDEX], claim.args[2:3]


@dataclass
class Scope:
    table: Table
    facts: list[Fact] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    method: Callable[[], tuple[Fact, ...]] = tuple  # the recurrence of the method that the text last named
    moduli: Mapping[str, Span] = field(default_factory=dict)  # the L of each "L-smooth" so far

    def copy(self) -> Scope:
        return Scope(self.table.copy(), list(self.facts), list(self.unread), self.method, self.moduli)

    @property
    def live(self) -> list[Fact]:
        return [fact for fact in self.facts if not fact.expired]

    @property
    def defined_names(self) -> set[str]:
        return {fact.subjects[0].name for fact in self.live if fact.is_general}

    def holds(self, claim: Term) -> bool:
        return any(fact.claim is claim for fact in self.live)

    def implies_in_words(self, claim: Term) -> bool:
        """Whether a hypothesis gives the same function the same property, whatever it says of the rounds."""
        core = conclusion(claim)
        if core.op not in FUNCTION_PROPERTIES:
            return self.holds(claim)
        return any(
            fact.conclusion.op is core.op and _outline(fact.conclusion) == _outline(core)
            for fact in self.live
        )

    def knows_name(self, name: str) -> bool:
        return any(symbol.name == name and self.is_known(symbol) for symbol in self.table.symbols.values())

    def definition(self, symbol: Symbol) -> Fact | None:
        for fact in self.facts:
            if fact.defines is symbol and fact.is_general and not fact.expired:
                return fact
        return None

    def is_known(self, symbol: Symbol) -> bool:
        """It was introduced, or some hypothesis speaks of it."""
        return self.table.info(symbol).introduced or any(symbol in fact.claim.symbols for fact in self.live)

    def add(self, fact: Fact) -> None:
        """Put the fact in force, in place of an earlier definition or start of the same thing."""
        fresh = {symbol for symbol in fact.subjects if not self.is_known(symbol)}

        def stays(old: Fact) -> bool:
            if (old.expired and fresh.intersection(old.wakes)) or (
                old.claim is fact.claim and (old.expired or old.origin is fact.origin)
            ):
                return False
            if (
                old.head is None
                or fact.head is None
                or old.head.value != fact.head.value
                or old.start != fact.start
            ):
                return True
            both_define = old.defines is not None and fact.defines is not None
            return not (both_define or (fact.start is not None and old.epoch < fact.epoch))

        self.facts = [*filter(stays, self.facts), fact]

    def doubt(self, doubt: Doubt, names: Collection[str], epoch: int, *, lasting: bool = False) -> None:
        self.unread = [old for old in self.unread if old.names != frozenset(names)] + [
            Unread(doubt, frozenset(names), epoch, lasting and bool(names))
        ]

    def withdraw(self, denied: Scope, span: Span, epoch: int) -> None:
        """Take away the hypotheses that a copy of this scope has been given.

        Part of a denial may yet be meant, as the set is in "we do not assume that x in K is optimal". So
        nothing is refuted about its symbols, and they get no unstated assumptions.
        """
        facts = [fact for fact in denied.live if fact not in self.facts and fact.origin is not Origin.RANGE]
        self.unread += [new for new in denied.unread if new not in self.unread]
        self.take_back(facts, f"line {span.line} denies", span, epoch)

    def take_back(self, facts: Collection[Fact], how: str, span: Span, epoch: int) -> None:
        claims = {fact.claim for fact in facts}
        self.facts = [fact for fact in self.facts if fact.claim not in claims]
        if symbols := [symbol for fact in facts for symbol in fact.subjects]:
            cause = f"{how} something of ${symbols[0].name}$, and none of it is assumed here"
            self.doubt(Doubt(cause, span), spellings_of(symbols), epoch, lasting=True)

    def forget(self, symbol: Symbol, epoch: int) -> list[Fact]:
        """Drop, and return, what was said of the symbol before this epoch."""
        dropped = [
            fact for fact in self.facts if symbol in fact.subjects and (fact.epoch < epoch or fact.expired)
        ]
        self.facts = [fact for fact in self.facts if fact not in dropped]
        return [fact for fact in dropped if not fact.expired]

    def undefine(self, symbol: Symbol) -> None:
        self.facts = [fact for fact in self.facts if fact.defines != symbol]

    def settle(self, name: str, before: float = float("inf")) -> None:
        """What was not understood about an earlier symbol of this name no longer matters to it."""
        forms = {name, shaped(name, indexed=False), shaped(name, indexed=True)}
        kept = [
            old._replace(names=old.names - forms) if forms & old.names and old.epoch < before else old
            for old in self.unread
        ]
        self.unread = [new for new, old in zip(kept, self.unread, strict=True) if new.names or not old.names]

    def forget_optima(self, function: Symbol, epoch: int) -> None:
        """x^* was the minimiser of the function that had this name before."""
        optima = (f for f in self.facts if f.defines and is_starred(f.defines.name) and f.epoch < epoch)
        for fact in [fact for fact in optima if function in fact.claim.symbols and function.params]:
            self.facts = [other for other in self.facts if other is not fact]
            self.table.infos.pop(fact.subjects[0], None)

    def hide_dependents(self, symbol: Symbol, epoch: int, kept: Collection[Fact]) -> None:
        def depends(fact: Fact) -> bool:
            return (
                not fact.expired and fact.epoch < epoch and symbol in fact.claim.symbols and fact not in kept
            )

        self.facts = [fact.lapsed(fact.subjects) if depends(fact) else fact for fact in self.facts]

    def declare_norm(self, epoch: int) -> None:
        """From here on the plain norm is an abstract one. Until here it was Euclidean."""
        if not self.table.info(NORM).introduced:
            self.facts = [
                fact if fact.epoch == epoch or contains(fact.claim, Op.DUAL) else fact.with_values({NORM: L2})
                for fact in self.facts
            ]
        self.table.note(NORM, introduced=True)

    def end_passing_doubts(self) -> None:
        self.unread = [old for old in self.unread if old.lasting]

    def end_section(self) -> None:
        """What was only loosely in force goes."""
        tuning = {s for f in self.live if f.is_recurrence for s in f.claim.symbols if s.sort is Sort.SCALAR}
        loose = [
            f
            for f in self.live
            if f.origin is Origin.RANGE and not (f.subjects and tuning.issuperset(f.subjects))
        ]
        for symbol in (symbol for fact in loose for symbol in fact.subjects):
            self.table.note(symbol, introduced=False)
        kept = (fact.lapsed(fact.subjects) if fact in loose else fact for fact in self.facts)
        self.facts = [fact for fact in kept if not fact.expired or not all(map(is_dummy, fact.wakes))]
        self.end_passing_doubts()
        stray = [
            f
            for f in self.live
            if not f.defines and all(is_dummy(s) and not self.table.info(s).introduced for s in f.subjects)
        ]
        self.facts = [
            fact.lapsed(fact.subjects) if fact in stray and fact.subjects else fact for fact in self.facts
        ]
        self._release_letters()

    def _release_letters(self) -> None:
        """Points and indices that no hypothesis speaks of leave their letters free for another use."""
        self.table.round_letters = self.table.counters
        used = {symbol for fact in self.facts for symbol in fact.claim.symbols}
        for key, symbol in list(self.table.symbols.items()):
            is_small_index = symbol.is_plain_index and symbol.name.islower()
            if is_small_index and symbol not in used and not self.table.is_dimension(symbol):
                del self.table.symbols[key]
                self.table.infos.pop(symbol, None)
        for symbol in filter(is_dummy, list(self.table.infos)):
            if not self.table.info(symbol).arbitrary and not any(
                symbol in fact.subjects for fact in self.live
            ):
                del self.table.infos[symbol]

    def start_theorem(self) -> None:
        """The assumptions and quantifiers of earlier theorems are not even loosely those of this one."""
        gone = [
            fact for fact in self.facts if fact.expired and (not fact.wakes or fact.origin is Origin.RANGE)
        ]
        self.facts = [fact for fact in self.facts if fact not in gone or not all(map(is_dummy, fact.wakes))]

    def absorb(self, inner: Scope, *, definitions_last: bool, assumptions_linger: bool = True) -> None:
        """Take over what outlives a block that was read in a copy of this scope."""
        held = {fact.claim for fact in self.live}
        new = [fact for fact in inner.live if fact.claim not in held]
        defined = [
            f.defines for f in new if definitions_last and f.is_general and f.defines and not f.specialises
        ]
        local = {symbol for fact in new for symbol in fact.subjects if not self.is_known(symbol)}
        self.facts = [fact for fact in self.facts if not local.intersection(fact.wakes)]
        for symbol in defined:
            self.forget(symbol, min(fact.epoch for fact in new))
            self.settle(symbol.name)
        for fact in new:
            if fact.subjects and all(symbol in defined for symbol in fact.subjects):
                self.add(fact)
            elif assumptions_linger and fact.origin is not Origin.INNER:
                wakes = (
                    ()
                    if fact.specialises
                    else tuple(
                        s
                        for s in fact.subjects
                        if s in local
                        and s not in defined
                        and (s.sort is not Sort.INDEX or not s.name.islower())
                    )
                )
                self.facts.append(fact.lapsed(wakes))
        for key, symbol in inner.table.symbols.items():
            old = self.table.symbols.get(key, symbol)
            if symbol in defined or (not symbol.version and not self.table.info(old).introduced):
                self.table.enter(key, symbol)
                info = inner.table.info(symbol)
                self.table.infos[symbol] = (
                    info
                    if symbol in defined
                    else Info(
                        domain=info.domain,
                        hidden=info.hidden,
                        by_coordinate=info.by_coordinate and bool(symbol.params),
                    )
                )
        self.moduli = {**self.moduli, **inner.moduli}
        if definitions_last:
            self.table.dimensions = inner.table.dimensions or self.table.dimensions
            self.table.domain = self.table.domain or inner.table.domain
        names = {symbol.name for symbol in self.table.symbols.values() if self.table.info(symbol).introduced}
        self.unread += [
            old
            for old in inner.unread
            if definitions_last and old not in self.unread and old.lasting and not old.names & names
        ]

    def include(self, other: Scope, facts: Collection[Fact]) -> None:
        """Put in force some facts of another scope, with the symbols that they use."""
        for fact in facts:
            if not (fact.defines and self.definition(fact.defines)):
                self.add(replace(fact))
        self.moduli = {**self.moduli, **other.moduli}
        used = {symbol for fact in facts for symbol in fact.claim.symbols}
        doubted = {name for old in other.unread for name in old.names}
        for name in {symbol.name for symbol in used} - doubted:
            self.settle(name)
        for key, symbol in other.table.symbols.items():
            if symbol in used and not self.table.info(self.table.symbols.get(key, symbol)).introduced:
                self.table.enter(key, symbol)
                self.table.infos[symbol] = other.table.info(symbol)
