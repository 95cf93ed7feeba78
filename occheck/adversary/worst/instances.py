"""A solution of the program as an explicit instance, for the ordinary evaluator to replay.

The set is the hull of the points that lie in it, and each function is the least one with the tangents that
the solution gives it. These are convex, and as smooth as is asked, whether or not the solution is exact.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from occheck.adversary import Found, replay
from occheck.adversary.worst.forms import Root, Unknown
from occheck.adversary.worst.interpolation import Detail
from occheck.adversary.worst.model import Function, Region
from occheck.adversary.worst.problem import Problem, Stage
from occheck.numeric import functions
from occheck.numeric.evaluator import Cell
from occheck.numeric.instance import Instance
from occheck.numeric.interpolants import Interpolant, Polytope
from occheck.terms import Op, Sort

DIGITS = 15


def instance(
    problem: Problem,
    stage: Stage,
    dimension: int | None = None,
    digits: int = DIGITS,
    *,
    with_choices: bool = False,
) -> Instance:
    """The solution's leading `dimension` coordinates, rounded so that its equations still hold exactly.

    `with_choices`, it also says which minimisers and subgradients the run picks among near ties.
    """
    builder = _Builder(problem, stage, dimension, digits)
    unroller, cells = problem.unroller, dict[Cell, Any]()
    for symbol, value in unroller.fixed.items():
        cells[symbol, ()] = int(value) if symbol.sort is Sort.INDEX else _exact(value)
    for entry in unroller.free + unroller.chosen * with_choices:
        value = unroller.known[entry]
        if isinstance(value, Region):
            cells[entry] = Polytope(builder.points(list(value.members)))
        elif isinstance(value, dict):
            cells[entry] = builder.points(list(value))[0]
        else:
            size = stage.run.scalars.get(Unknown(entry), 1.0)
            cells[entry] = builder.rounded(np.sqrt(size) if isinstance(value, Root) else size)
    for entry, function in problem.model.functions.items():
        cells[entry] = builder.function(function)
    return Instance(builder.dimension, cells, max(1, unroller.last_round))


def replays(problem: Problem, stage: Stage) -> Iterator[Found | None]:
    """The claim on the solution's instance: as the definitions run it, and then with its own choices."""
    yield replay(problem.reading, instance(problem, stage))
    if problem.unroller.chosen:
        yield replay(problem.reading, instance(problem, stage, with_choices=True))


class _Builder:
    def __init__(self, problem: Problem, stage: Stage, dimension: int | None, digits: int) -> None:
        self.problem, self.run, self.digits = problem, stage.run, digits
        self.dimension = min(dimension or stage.run.vectors.shape[1], stage.run.vectors.shape[1])
        self.zero = np.full(self.dimension, fmpq(0), object)
        self.atoms = {
            atom: self._decimals(vector[: self.dimension]) for atom, vector in stage.run.atoms.items()
        }

    def _decimals(self, values: Any) -> Any:
        size = np.abs(values).max()
        unit = fmpq(10) ** (int(np.ceil(np.log10(size))) - self.digits if size else 0)
        return np.array(
            [whole * unit for whole in np.trunc(values / float(unit)).astype(int).tolist()], object
        )

    def rounded(self, value: float) -> Any:
        return _exact(self._decimals(np.array([value]))[0])

    def node(self, node: int) -> Any:
        parts = self.problem.expansions[node].items()
        return sum((self.atoms[atom] * weight for atom, weight in parts if atom in self.atoms), self.zero)

    def points(self, nodes: list[int]) -> Any:
        return _exact([self.node(node) for node in nodes] or [self.zero])

    def function(self, function: Function) -> functions.Function:
        interpolation, modulus = self.problem.interpolation, function.modulus()
        samples = function.samples[:1] if interpolation.detail is Detail.LINEAR else function.samples
        smoothness = min(
            (c for _, c in function.properties.get(Op.SMOOTH, ()) if isinstance(c, fmpq)), default=None
        )
        if smoothness and len(samples) > 1 and Op.CONVEX not in function.properties:
            modulus = -smoothness
        width = (
            1 / (smoothness - modulus)
            if smoothness and smoothness > modulus and len(samples) > 1
            else fmpq(0)
        )
        slopes, offsets = [], []
        for point, gradient in samples:
            assert gradient is not None
            slopes.append(self.node(gradient) - self.node(point) * modulus)
            x = self.run.vectors[point]
            slope = self.run.vectors[gradient] - float(modulus) * x
            value = self.run.scalars.get(Unknown(function, point), 0.0) - float(modulus) / 2 * x @ x
            offsets.append(value - slope @ x + float(width) / 2 * slope @ slope)
        quadratic = _exact(self.zero + modulus) if modulus else None
        if len(samples) <= 1:
            return functions.Function(self.rounded(sum(offsets)), _exact(sum(slopes, self.zero)), quadratic)
        points = self.points([sample.point for sample in samples])
        piece = Interpolant(_exact(slopes), _exact(self._decimals(np.array(offsets))), _exact(width), points)
        return functions.Function(_exact(0), _exact(self.zero), quadratic, pieces=((_exact(1), piece),))


def _exact(values: object) -> Any:
    fraction = np.frompyfunc(lambda value: Fraction(int(value.numerator), int(value.denominator)), 1, 1)
    return fraction(np.array(values, object)[..., None])
