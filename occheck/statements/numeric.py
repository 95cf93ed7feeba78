"""A statement as a predicate over NumPy arrays."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from occheck.errors import InputError
from occheck.numeric.arrays import Numbers
from occheck.numeric.clauses import ordered
from occheck.numeric.definitions import index_count, is_function
from occheck.numeric.evaluator import Evaluator
from occheck.numeric.obstacles import Obstacle
from occheck.numeric.setting import setting_of
from occheck.statements.supplied import Supplied
from occheck.terms import ORDERS, Hypothesis, Op, Reading, Sort, Term
from occheck.terms.latex import latex

Numeric = float | NDArray[np.float64]

_BUDGET = 10**9  # the user's arrays fix the size of the job


@dataclass(frozen=True)
class Evaluation:
    """A statement on one run. It is true when the statement holds there."""

    holds: bool
    left: Numeric
    right: Numeric
    slack: float  # the larger side minus the smaller; for an equation, minus the largest difference
    violated: tuple[str, ...]  # the hypotheses that the run breaks, as LaTeX
    undecided: tuple[str, ...]  # those that could not be tested, as when a symbol of theirs is not given
    values: Mapping[str, Numeric] = field(repr=False)  # the numbers and arrays, given or computed

    def __bool__(self) -> bool:
        return self.holds


def evaluate(reading: Reading, values: Mapping[str, object], tolerance: float) -> Evaluation:
    if not 0 <= tolerance < np.inf:
        raise InputError(f"a tolerance is finite and not negative, unlike {tolerance!r}")
    setting, claim = setting_of(reading.hypotheses), reading.claim
    source = Supplied(reading, setting, values)
    evaluator = Evaluator(setting, source, Numbers(tolerance=tolerance), _BUDGET)
    with np.errstate(all="ignore"):
        try:
            left, right = (_plain(evaluator.array(side, {})) for side in claim.args)
            for cell in source.cells:
                with suppress(Obstacle):  # a row past the horizon has nothing to be compared with
                    evaluator.cell(*cell)
            holds = bool(evaluator.truth(claim, {}).min() > 0)
            truths = _truths(evaluator)
        except Obstacle as obstacle:
            raise InputError(f"cannot evaluate {latex(claim)}: {obstacle}") from None
    violated, undecided = (
        tuple(latex(given.claim) for given in reading.hypotheses if truths.get(given) == truth)
        for truth in (-1, 0)
    )
    slack = _slack(claim, dict(zip(claim.args, (left, right), strict=True)))
    return Evaluation(holds, left, right, slack, violated, undecided, _values(evaluator, source))


def _truths(evaluator: Evaluator) -> dict[Hypothesis | None, int]:
    found: dict[Hypothesis | None, int] = {}
    for hypothesis, truth in evaluator.verdicts():
        found[hypothesis] = min(found.get(hypothesis, 1), int(truth.min()))
    return found


def _slack(claim: Term, sides: Mapping[Term, Numeric]) -> float:
    smaller, larger = (sides[side] for side in ordered(claim))
    if claim.op in ORDERS:
        return float(larger - smaller)
    distance = float(np.max(np.abs(larger - smaller)))
    return 0 - distance if claim.op is Op.EQ else distance


def _plain(value: NDArray[np.float64]) -> Numeric:
    return float(value[0]) if value.ndim == 1 else value[..., 0]


def _values(evaluator: Evaluator, source: Supplied) -> dict[str, Numeric]:
    """Each number, vector and sequence, the last from its first row for as far as it was needed."""
    found: dict[str, Numeric] = {}
    for name, symbol in source.symbols.items():
        if is_function(symbol) or symbol.sort in (Sort.SET, Sort.NORM):
            continue
        if (symbol, ()) in evaluator.cells:
            value = evaluator.cells[symbol, ()]
            found[name] = value if symbol.sort is Sort.INDEX else _plain(value)
        elif index_count(symbol) == 1:
            last = max((indices[0] for other, indices in evaluator.cells if other == symbol), default=0)
            rows = [_plain(evaluator.lift(evaluator.cell(symbol, (t,)))) for t in range(1, last + 1)]
            found[name] = np.array(rows)
    return found
