"""Gives a claim the hypotheses that bear on it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

from occheck.reader.context.assumptions import Assumptions, with_first_reciprocal_zero
from occheck.reader.context.conventions import Conventions
from occheck.reader.context.doubts import doubts
from occheck.reader.context.facts import ROUND, Fact, contains, sentence_for
from occheck.reader.context.rounds import Rounds
from occheck.reader.context.scope import Scope, is_dummy
from occheck.reader.meaning.names import is_regret
from occheck.reader.meaning.table import NORM, Key, is_starred
from occheck.reader.prose.signals import RESULT
from occheck.reader.syntax.tree import UnreadError
from occheck.terms import Doubt, Hypothesis, Op, Origin, Reading, Sort, Span, Symbol, Term, substitute
from occheck.terms.build import DIMENSION, L2, SPACE, dual, eq, member


@dataclass
class Selector:
    """It hands out one Hypothesis object for each thing said, however many steps it is given to."""

    conventional: Collection[Symbol] | None = None  # if set, only these symbols get unstated assumptions
    convexity: bool = True  # whether functions may be taken to be convex
    _made: dict[tuple[Term, Origin, Span | None], Hypothesis] = field(default_factory=dict)

    def confined_to(self, symbols: Collection[Symbol], *, convexity: bool) -> Selector:
        return Selector(symbols, convexity, dict(self._made))

    def readings(
        self, scope: Scope, claim: Term, span: Span, reason: str
    ) -> tuple[list[Reading], list[Doubt]]:
        """Several, if it is not clear which norm is meant or whether some points lie in the domain."""
        written, claim = claim, with_first_reciprocal_zero(claim, scope)
        remark = "" if claim is written else "the reciprocal of the step size of round 0 is 0"
        found = []
        for inside in dict.fromkeys([(), _loose_points(scope, claim, span, self.conventional)]):
            facts = self._gathered(scope, claim, inside, span, reason)
            _check_one_meaning(scope, claim, facts)
            rounds = Rounds(scope.table, facts, claim)
            causes = list(dict.fromkeys(doubts(scope, claim, facts, rounds, span)))
            if RESULT.search(reason):
                causes += _lapsed(scope, facts, claim)
            facts += self._ranges(scope, claim, facts, rounds, span)
            for which, said in _norms(scope, claim, facts):
                given = (
                    self.hypothesis(fact, rounds, which) for fact in facts if _says_something(fact, which)
                )
                remarks = "; ".join(filter(None, (remark, said)))
                found.append(Reading(_with_norm(claim, which), tuple(dict.fromkeys(given)), remarks))
        return found, causes

    def alone(self, scope: Scope, fact: Fact) -> list[Hypothesis]:
        """The hypothesis that a fact is where it is given."""
        facts = [other for other in scope.live if other.defines or other.start is not None]
        which = next(_norms(scope, fact.claim, []))[0]
        return [self.hypothesis(fact, Rounds(scope.table, facts, fact.claim), which)] * _says_something(
            fact, which
        )

    def hypothesis(self, fact: Fact, rounds: Rounds, which: Term | None) -> Hypothesis:
        claim = _with_norm(rounds.closed(fact), which)
        key = (claim, fact.origin, fact.span if fact.origin in (Origin.STATED, Origin.INNER) else None)
        return self._made.setdefault(key, Hypothesis(claim, fact.span, fact.origin, fact.defines))

    def _gathered(
        self, scope: Scope, claim: Term, extra: Iterable[Fact], span: Span, reason: str
    ) -> list[Fact]:
        chosen: dict[Fact, None] = {}
        reached = dict(claim.symbols)
        live = scope.live
        triggers = {fact: _triggers(fact, live) for fact in live}
        lapsed = [fact for fact in scope.facts if fact.expired and fact.wakes]

        def choose(facts: Iterable[Fact]) -> bool:
            before = len(chosen)
            for fact in facts:
                chosen[fact] = None
                reached.update(fact.claim.symbols)
            return len(chosen) > before

        def symbols() -> list[Symbol]:
            return [
                s
                for s in reached
                if s != ROUND.value and (self.conventional is None or s in self.conventional)
            ]

        def more() -> bool:
            if choose(
                fact for fact in live if fact not in chosen and not reached.keys().isdisjoint(triggers[fact])
            ):
                return True
            woken = [fact for fact in lapsed if any(symbol in reached for symbol in fact.wakes)]
            lapsed[:] = [fact for fact in lapsed if fact not in woken]
            if choose(_woken(fact) for fact in woken if _still_wanted(fact, chosen)):
                return True
            if choose(self._dimension(scope, claim, chosen, reached, span)):
                return True
            usual = Conventions(scope, claim, list(chosen), span)
            if any(choose(usual.meanings(symbol)) for symbol in symbols()):
                return True
            unstated = Assumptions(scope, claim, list(chosen), reason, convexity=self.convexity)
            if choose([fact for symbol in symbols() for fact in unstated.about(symbol, span)]):
                return True
            if choose(unstated.about_dimension(span)):
                return True
            horizon = scope.table.horizon
            if horizon is None or horizon.value in reached:
                return False
            if any(ROUND.value in fact.claim.symbols and not fact.defines for fact in chosen):
                reached[horizon.value] = None
            return horizon.value in reached

        choose(extra)
        while more():
            pass
        order = {fact: at for at, fact in enumerate(live)}
        return sorted(chosen, key=lambda fact: order.get(fact, len(order)))

    def _dimension(
        self, scope: Scope, claim: Term, chosen: Collection[Fact], reached: Collection[Symbol], span: Span
    ) -> list[Fact]:
        """The author's name for the dimension, if the step or a hypothesis has a use for it."""
        table = scope.table
        named = [symbol for symbol in reached if table.is_dimension(symbol)]
        if (
            not named
            and table.dimensions
            and any(s.sort is Sort.VECTOR or table.info(s).by_coordinate for s in reached)
        ):
            declared = (table.info(symbol).dimension for symbol in claim.symbols)
            latest = table.symbols.get(Key(next(filter(None, declared), table.dimensions[-1])))
            if latest and table.is_dimension(latest) and any(latest in fact.subjects for fact in scope.live):
                named = [latest]
        defined = {fact.defines for fact in chosen}
        return [
            Fact(eq(symbol(), DIMENSION), span, Origin.RANGE, symbol)
            for symbol in named
            if symbol not in defined
        ]

    def _ranges(self, scope: Scope, claim: Term, facts: list[Fact], rounds: Rounds, span: Span) -> list[Fact]:
        symbols = {
            symbol: None for term in (claim, *(fact.claim for fact in facts)) for symbol in term.symbols
        }
        fixed = {
            ROUND.value,
            *(fact.defines for fact in facts),
            scope.table.horizon and scope.table.horizon.value,
        }
        free = [
            symbol()
            for symbol in symbols
            if symbol.sort is Sort.INDEX and not symbol.params and symbol not in fixed
        ]
        return [Fact(bound, span, Origin.RANGE) for index in free for bound in rounds.bounds(index)]


def _loose_points(
    scope: Scope, claim: Term, span: Span, allowed: Collection[Symbol] | None
) -> tuple[Fact, ...]:
    """That the points which nothing introduces lie in the domain."""
    domain = scope.table.domain
    if (
        domain is None
        or allowed is not None
        or not (domain.op is not Op.SYMBOL or scope.is_known(domain.value))
    ):
        return ()
    projected = {
        symbol for part in claim.subterms() if part.op is Op.PROJECTION for symbol in part.args[1].symbols
    }
    points = (s for s in claim.symbols if is_dummy(s) and not scope.is_known(s) and s not in projected)
    return tuple(Fact(member(point(), domain), span, Origin.UNSTATED) for point in points)


def _triggers(fact: Fact, live: list[Fact]) -> tuple[Symbol, ...]:
    """A bound on g_t is also one on the gradients that g_t stands for."""
    if fact.defines or fact.conclusion.op is Op.IN:
        return fact.subjects
    definitions = (other for other in live if other.defines in fact.subjects and other.defines.params)
    behind = (symbol for other in definitions for symbol in other.claim.symbols if symbol.params)
    return (*fact.subjects, *behind)


def _still_wanted(fact: Fact, chosen: Collection[Fact]) -> bool:
    """An old minimiser is not that of a new function, and a symbol has one definition."""
    if fact.defines and is_starred(fact.defines.name):
        return False
    return not any(
        other.claim is fact.claim or (fact.is_general and other.is_general and other.defines == fact.defines)
        for other in chosen
    )


def _woken(fact: Fact) -> Fact:
    names = " and ".join(f"${symbol.name}$" for symbol in fact.wakes)
    doubt = f"what line {fact.span.line} says of {names} no longer holds here"
    return replace(fact, origin=Origin.UNSTATED, expired=False, doubt=doubt, remedy=sentence_for(fact))


def _lapsed(scope: Scope, facts: list[Fact], claim: Term) -> list[Doubt]:
    """A step that applies an earlier result may mean to keep that result's assumptions."""
    symbols = {symbol for term in (claim, *(fact.claim for fact in facts)) for symbol in term.symbols}
    held = {fact.claim for fact in facts}
    return [
        Doubt(
            f"the assumption of line {fact.span.line} may be meant to hold here",
            fact.span,
            sentence_for(fact),
        )
        for fact in scope.facts
        if fact.expired and not fact.wakes and fact.claim not in held and symbols.issuperset(fact.subjects)
    ]


def _check_one_meaning(scope: Scope, claim: Term, facts: list[Fact]) -> None:
    table = scope.table
    dimensions = {
        symbol.name if table.is_dimension(symbol) else table.info(symbol).dimension
        for symbol in claim.symbols
    }
    if len(dimensions - {""}) > 1:
        raise UnreadError("it has vectors of two dimensions")
    terms = (part for term in (claim, *(fact.claim for fact in facts)) for part in term.subterms())
    if any(
        part.op is Op.PROJECTION and any(table.info(s).not_convex for s in part.args[0].symbols)
        for part in terms
    ):
        raise UnreadError("a projection onto a set that is not convex need not be one point")
    guessed = [
        fact.defines for fact in facts if fact.origin is Origin.UNSTATED and fact.defines in claim.symbols
    ]
    regrets = {symbol.name for symbol in guessed if symbol and is_regret(symbol.name) and "^" in symbol.name}
    if len(regrets) > 1:
        raise UnreadError("it compares the regrets of two methods, which are not defined")


def _norms(scope: Scope, claim: Term, facts: list[Fact]) -> Iterator[tuple[Term | None, str]]:
    """What the norm with no subscript may be. None leaves it abstract."""
    terms = [term for term in (claim, *(fact.claim for fact in facts)) if NORM in term.symbols]
    stated = [claim, *(fact.claim for fact in facts if fact.origin is not Origin.UNSTATED)]
    if (definition := scope.definition(NORM)) is not None:
        yield definition.claim.args[1], ""
    elif not terms:
        yield None, ""
    elif scope.table.info(NORM).introduced or any(contains(term, Op.DUAL) for term in stated):
        yield None, ""
        in_use = any(contains(t, Op.DUAL) or (NORM in t.symbols and contains(t, Op.CONVEX)) for t in stated)
        if not scope.table.info(NORM).arbitrary and not in_use:
            yield L2, "the norm is Euclidean"
        elif (
            not scope.table.info(NORM).arbitrary
            and contains(claim, Op.DUAL)
            and scope.table.named_norm is not None
        ):
            yield scope.table.named_norm, "the norm is the one that was last named"
    else:
        yield L2, ""


def _with_norm(term: Term, which: Term | None) -> Term:
    if which is None or NORM not in term.symbols:
        return term
    if term.op is Op.DUAL:
        return dual(substitute(term.args[0], {NORM: which}))
    return which if term.value == NORM else term.with_args(_with_norm(arg, which) for arg in term.args)


def _says_something(fact: Fact, which: Term | None) -> bool:
    return fact.defines != NORM and not (fact.conclusion.op is Op.IN and fact.conclusion.args[1] is SPACE)
