"""Turn a solver's multipliers into a bound that is checked exactly."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from heapq import heappop, heappush

from flint import fmpq

from occheck.adversary.worst.chordal import eliminate
from occheck.adversary.worst.forms import UNIT, Unknown, combination
from occheck.adversary.worst.program import Program, Solution
from occheck.numeric.dual import bounds_ratio

_REPAIRS = 6
_NOISE = 10


def certified(program: Program, solution: Solution) -> fmpq | None:
    """A number r such that left <= r * right wherever the facts hold, or None if the check fails."""
    weights = [
        UNIT,
        *(fmpq(*max(weight, 0.0).as_integer_ratio()) for weight in solution.multipliers.tolist()),
    ]
    for _ in range(_REPAIRS):
        _cancel_scalars(program, weights)
        if min(weights) >= 0:
            break
        noise = -_NOISE * min(weights)  # some weights must be zero, and a solver only comes near that
        weights = [weight if weight > noise else fmpq(0) for weight in weights]
    left, minus_right, *facts = (
        {(key,) if isinstance(key, Unknown) else key: weight for key, weight in row.items()}
        for row in program.rows
    )
    right = combination([(-UNIT, minus_right)])
    is_bound = bounds_ratio(
        left, right, weights[1], list(zip(weights[2:], facts, strict=True)), list(eliminate(program.entries))
    )
    return weights[1] if is_bound else None


def _cancel_scalars(program: Program, weights: list[fmpq]) -> None:
    """Nudge the largest weights until the scalars cancel exactly in the weighted sum of the rows."""
    equations: dict[Hashable, dict[int, fmpq]] = {key: {} for key in program.scalars}
    for number, row in enumerate(program.rows):
        for key, coefficient in row.items():
            if weights[number] and key in equations:
                equations[key][number] = coefficient
    for pivot, equation in reversed(_triangular(list(equations.values()), weights)):
        weights[pivot] -= (
            sum(weights[number] * weight for number, weight in equation.items()) / equation[pivot]
        )


def _triangular(
    equations: list[dict[int, fmpq]], weights: Sequence[fmpq]
) -> list[tuple[int, dict[int, fmpq]]]:
    """Equivalent equations, each with a pivot that no later one holds. Row 0 is never a pivot."""
    done: list[tuple[int, dict[int, fmpq]]] = []
    place: dict[int, int] = {}
    for equation in sorted(equations, key=len):
        pending = sorted(place[number] for number in equation if number in place)
        while pending:
            pivot, earlier = done[heappop(pending)]
            if factor := equation.get(pivot, 0) / earlier[pivot]:
                for number, weight in earlier.items():
                    if number in place and not equation.get(number):
                        heappush(pending, place[number])
                    equation[number] = equation.get(number, 0) - factor * weight
        equation = {number: weight for number, weight in equation.items() if weight}
        sizes = {number: abs(weights[number] * weight) for number, weight in equation.items() if number}
        if sizes:
            pivot = max(sizes, key=sizes.__getitem__)
            place[pivot] = len(done)
            done.append((pivot, equation))
    return done
