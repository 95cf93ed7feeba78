"""The search for multipliers: goal = sum of monomial multiples of facts, and sums of such over indices."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from occheck.kernel.polynomial import Monomial, Poly, accumulate, term_of
from occheck.prover import linear, semidefinite, squares
from occheck.prover.fact import Fact, combine, summed
from occheck.prover.level import LAST_ADMISSION, Candidate, Level
from occheck.prover.scope import Scope
from occheck.prover.work import Budget
from occheck.terms import Op, Rational, Term, number
from occheck.terms.build import le, slack

_MARGIN: Monomial = ((number(-1), 0),)  # a row that only strict facts fill; no real monomial looks like it
_LEAST_MARGIN = Fraction(1, 1024)


@dataclass(frozen=True)
class _Chosen:
    candidate: Candidate
    column: linear.Column


def inequality(scope: Scope, claim: Term, budget: Budget) -> Fact | None:
    """A proof of a relation that is an inequality, or an equation that follows from other equations."""
    if scope.meter.left <= 0:
        return None
    search = _Search(scope, claim, budget)
    try:
        return search.run()
    finally:
        scope.meter.left -= search.spent


class _Search:
    def __init__(self, scope: Scope, claim: Term, budget: Budget) -> None:
        self._claim, self._budget = claim, budget
        self._strict = claim.op in (Op.LT, Op.GT)
        self._goal = scope.context.poly(slack(claim))
        self._root = Level(scope, budget, [claim, *scope.hints], relation=claim.op)
        self._root.demand(self._goal)
        self._root.weigh_by(self._goal)
        for square in squares.completed(scope.context, self._goal) if claim.op is not Op.EQ else ():
            self._root.add(square)
        self._chosen: list[_Chosen] = []

    @property
    def spent(self) -> float:
        return self._budget.work - self._root.meter.left

    def run(self) -> Fact | None:
        for round_ in range(self._budget.rounds):
            best = [
                sorted(level.offers(), key=lambda offer: offer[0])
                for level in reversed(list(self._root.family()))
            ]
            if not any(best):
                if round_ < LAST_ADMISSION:
                    continue
                break
            for offers in best:
                for _, candidate in offers[: self._budget.width]:
                    if self._root.meter.left > -self._budget.work / 2:
                        self._choose(candidate)
            if fact := self._solve():
                return fact
            if self._root.meter.left <= 0:
                break
        if self._budget.thorough and self._claim.op in (Op.LE, Op.GE):
            columns = [chosen.column for chosen in self._chosen]
            for candidate in semidefinite.squares(self._root, self._goal, columns):
                self._choose(candidate)
            return self._solve()
        return None

    def _choose(self, candidate: Candidate) -> None:
        poly = candidate.level.take(candidate)
        if self._strict and candidate.is_strict():
            poly = {**poly, _MARGIN: -1}
        self._chosen.append(
            _Chosen(candidate, linear.Column(poly, candidate.entry.is_equation, candidate.cost))
        )

    def _solve(self) -> Fact | None:
        goal, columns = self._goal, [chosen.column for chosen in self._chosen]
        if self._strict:
            signs = self._root.scope.context.signs
            goal = {**goal, _MARGIN: -_LEAST_MARGIN}
            positive = [m for m in self._root.seen if signs.monomial(m, strict=True)]
            columns += [linear.Column({m: 1, _MARGIN: -1}, False, 1.0) for m in positive]
        weights = linear.solve(goal, columns, lambda m: m is _MARGIN or self._root.absorbs(m))
        if weights is None:
            return None
        used = [(self._chosen[k].candidate, weight) for k, weight in weights.items() if k < len(self._chosen)]
        return combine(self._claim, _parts(self._root, used)[0])


def _parts(
    level: Level, used: list[tuple[Candidate, Rational]]
) -> tuple[list[tuple[Term, list[Fact]]], Poly]:
    """The parts of a combination at this level, and their total."""
    parts = []
    total: Poly = {}
    for candidate, weight in used:
        if candidate.level is level:
            parts.append((weight * candidate.multiplier(), list(candidate.entry.facts)))
            accumulate(total, candidate.poly, weight)
    for child in level.children.values():
        inner_parts, inner_total = _parts(child, used)
        if inner_total:
            t, low, high = child.range
            parts.append(
                (number(1), [summed(t, low, high, combine(le(0, term_of(inner_total)), inner_parts))])
            )
            accumulate(total, child.lifted(inner_total))
    return parts, total
