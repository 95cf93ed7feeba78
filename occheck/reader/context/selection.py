"""Gives a claim the hypotheses that bear on it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from occheck.reader.context.assumptions import with_first_reciprocal_zero
from occheck.reader.context.doubts import doubts
from occheck.reader.context.facts import ROUND, Fact, contains, sentence_for, symbols_of
from occheck.reader.context.gathering import Charity, Gathering
from occheck.reader.context.rounds import Rounds
from occheck.reader.context.scope import Scope, is_dummy
from occheck.reader.meaning.names import is_regret
from occheck.reader.meaning.table import NORM, is_starred
from occheck.reader.prose.signals import RESULT
from occheck.reader.syntax.tree import UnreadError
from occheck.terms import Doubt, Hypothesis, Op, Origin, Reading, Sort, Span, Symbol, Term, substitute
from occheck.terms.build import L2, SPACE, dual, member
from occheck.terms.term import remembered


@dataclass
class Selector:
    """It hands out one Hypothesis object for each thing said, however many steps it is given to."""

    charity: Charity = field(default_factory=Charity)
    _made: dict[tuple[Term, Origin, Span | None], Hypothesis] = field(default_factory=dict)

    def confined_to(self, symbols: Collection[Symbol], *, convexity: bool) -> Selector:
        return Selector(Charity(symbols, convexity), dict(self._made))

    def readings(
        self, scope: Scope, claim: Term, span: Span, reason: str
    ) -> tuple[list[Reading], list[Doubt]]:
        """Several, if it is not clear which norm is meant or whether some points lie in the domain."""
        written, claim = claim, with_first_reciprocal_zero(claim, scope)
        remark = "" if claim is written else "the reciprocal of the step size of round 0 is 0"
        found = []
        for inside in dict.fromkeys([(), _loose_points(scope, claim, span, self.charity.symbols)]):
            facts = Gathering(scope, claim, span, reason, self.charity).facts(inside)
            _check_one_meaning(scope, claim, facts)
            rounds = Rounds(scope.table, facts, claim)
            causes = list(dict.fromkeys(doubts(scope, claim, facts, rounds, span)))
            if RESULT.search(reason):
                causes += _lapsed(scope, facts, claim)
            facts += _ranges(scope, claim, facts, rounds, span)
            closed = [(fact, rounds.closed(fact)) for fact in facts if _says_something(fact)]
            for which, said in _norms(scope, claim, facts):
                given = [self._hypothesis(fact, _with_norm(term, which)) for fact, term in closed]
                remarks = "; ".join(filter(None, (remark, said)))
                found.append(Reading(_with_norm(claim, which), tuple(dict.fromkeys(given)), remarks))
        return found, causes

    def alone(self, scope: Scope, fact: Fact) -> list[Hypothesis]:
        """The hypothesis that a fact is where it is given."""
        if not _says_something(fact):
            return []
        claim = fact.claim
        if ROUND.value in claim.symbols:
            facts = [other for other in scope.live if other.defines or other.start is not None]
            claim = Rounds(scope.table, facts, claim).closed(fact)
        which, _ = next(_norms(scope, fact.claim, []))
        return [self._hypothesis(fact, _with_norm(claim, which))]

    def _hypothesis(self, fact: Fact, claim: Term) -> Hypothesis:
        key = (claim, fact.origin, fact.span if fact.origin in (Origin.STATED, Origin.INNER) else None)
        if key not in self._made:
            self._made[key] = Hypothesis(claim, fact.span, fact.origin, fact.defines)
        return self._made[key]


def _loose_points(
    scope: Scope, claim: Term, span: Span, allowed: Collection[Symbol] | None
) -> tuple[Fact, ...]:
    """That the points of which nothing is said lie in the domain."""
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
    said = {symbol for fact in scope.live for symbol in fact.subjects}
    plain = (s for s in claim.symbols if s.sort is Sort.VECTOR and not s.params and not is_starred(s.name))
    unplaced = (
        s for s in plain if s not in said and not scope.table.info(s).dimension and s not in projected
    )
    points = (s for s in unplaced if scope.is_known(s) or is_dummy(s))
    return tuple(Fact(member(point(), domain), span, Origin.UNSTATED) for point in points)


def _ranges(scope: Scope, claim: Term, facts: list[Fact], rounds: Rounds, span: Span) -> list[Fact]:
    horizon = scope.table.horizon
    fixed = {ROUND.value, horizon and horizon.value, *(fact.defines for fact in facts)}
    indices = (s for s in symbols_of(claim, facts) if s.is_plain_index)
    bounds = (bound for index in indices if index not in fixed for bound in rounds.bounds(index()))
    return [Fact(bound, span, Origin.RANGE) for bound in bounds]


def _lapsed(scope: Scope, facts: list[Fact], claim: Term) -> list[Doubt]:
    """A step that applies an earlier result may mean to keep that result's assumptions."""
    symbols = set(symbols_of(claim, facts))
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
        for symbol in symbols_of(claim, facts)
    }
    if len(dimensions - {""}) > 1:
        raise UnreadError("it has vectors of two dimensions")
    projecting = (term for term in (claim, *(fact.claim for fact in facts)) if contains(term, Op.PROJECTION))
    terms = (part for term in projecting for part in term.subterms())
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
        if scope.table.info(NORM).arbitrary:
            return
        is_explicit = claim.op is Op.CONVEX and contains(claim, Op.L2)
        abstract = (t for t in stated[is_explicit:] if contains(t, Op.DUAL, Op.CONVEX) and NORM in t.symbols)
        if not any(abstract):
            yield L2, "the norm is Euclidean"
        elif contains(claim, Op.DUAL) and scope.table.named_norm is not None:
            yield scope.table.named_norm, "the norm is the one that was last named"
    else:
        yield L2, ""


@remembered
def _with_norm(term: Term, which: Term | None) -> Term:
    if which is None or NORM not in term.symbols:
        return term
    if term.op is Op.DUAL:
        return dual(substitute(term.args[0], {NORM: which}))
    return which if term.value == NORM else term.with_args(_with_norm(arg, which) for arg in term.args)


def _says_something(fact: Fact) -> bool:
    return fact.defines != NORM and not (fact.conclusion.op is Op.IN and fact.conclusion.args[1] is SPACE)
