"""Free functions, built to have the curvature and the slope that their limits allow."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from occheck.adversary.genes import BENDS, EITHER, SELDOM, SHARES, SHIFTS, SIZES
from occheck.adversary.limits import Kind, Limit
from occheck.adversary.placing import direction, within
from occheck.numeric import solvers
from occheck.numeric.arithmetic import constant
from occheck.numeric.arrays import absolute, larger, ratio, smaller, where
from occheck.numeric.domains import points_of
from occheck.numeric.evaluator import Cell, Evaluator, Scope
from occheck.numeric.functions import Function, Kink
from occheck.numeric.instance import function_dimension
from occheck.numeric.obstacles import Cyclic, Unknown
from occheck.numeric.sets import Box
from occheck.numeric.tape import Array
from occheck.terms import Sort

if TYPE_CHECKING:
    from occheck.adversary.builder import Builder


def function(builder: Builder, evaluator: Evaluator, cell: Cell) -> Function:
    genes, dimension = builder.genes, function_dimension(cell[0], builder.dimension)
    slopes = list(builder.bounds(evaluator, cell, Kind.SLOPE))
    floor, ceiling = (_curvature(builder, evaluator, cell, kind) for kind in (Kind.CURVED, Kind.SMOOTH))
    kind = builder.layout.loss
    if kind != "linear" and any(_is_global(evaluator, limit, scope) for limit, scope, _ in slopes):
        kind = "kinked" if builder.layout.domain in ("box", "space") else "linear"  # a parabola is too steep
    result = Function(
        genes.choice(cell, "constant", SHIFTS)[0], direction(builder, evaluator, cell, dimension)
    )
    if kind == "kinked":
        result = _kinked(
            builder, evaluator, cell, result, None if ceiling is None else ceiling - _or_zero(floor)
        )
    if kind in ("quadratic", "uneven") or floor is not None:
        bend = genes.choice(cell, "bend", BENDS, dimension if kind == "uneven" else 1) * (kind != "kinked")
        if any(limit.kind is Kind.CURVED for limit in builder.limits.get(cell[0], ())):
            bend = absolute(bend)
        else:
            bend = bend * (1 - 2 * genes.choice(cell, "concave", SELDOM, len(bend)))
        if ceiling is not None:
            bend = larger(smaller(bend, 1), -1) * (ceiling - _or_zero(floor))
        result = replace(result, quadratic=(bend + _or_zero(floor)) * np.ones((dimension, 1)))
    for count, (limit, scope, bound) in enumerate(slopes):
        with suppress(Cyclic, Unknown):
            result = _flattened(
                builder, evaluator, result, limit, scope, bound, stretch=not count and ceiling is None
            )
    with suppress(Cyclic, Unknown):
        result = _in_range(builder, evaluator, cell, result, scalable=floor is None)
    return result


def _in_range(
    builder: Builder, evaluator: Evaluator, cell: Cell, loss: Function, *, scalable: bool
) -> Function:
    """The function flattened and shifted, so that its values lie between their bounds."""
    ends = {}
    for limit, scope, bound in builder.bounds(evaluator, cell, Kind.FLOOR, Kind.CEILING):
        sign = 1 if limit.kind is Kind.FLOOR else -1
        point = solvers.minimiser(
            loss * sign, points_of(evaluator, limit.domain, Sort.VECTOR, scope), evaluator.numbers
        )
        ends[sign] = bound, loss(point)
    factor = np.ones(1)
    if len(ends) == 2 and scalable:
        room, spread = ends[-1][0] - ends[1][0], ends[-1][1] - ends[1][1]
        factor = where(spread > room, builder.rounding.down(ratio(room, spread)), 1)
    if not ends:
        return loss
    sign, (bound, value) = ends.popitem()
    shift = builder.rounding.up((bound - value * factor) * sign)
    fitted: Function = loss * factor + (shift if ends else larger(shift, 0)) * sign
    return fitted


def _or_zero(value: Array | None) -> Array:
    return 0 if value is None else value


def _curvature(builder: Builder, evaluator: Evaluator, cell: Cell, kind: Kind) -> Array | None:
    """The least (CURVED) or greatest (SMOOTH) second derivative that the limits allow in every coordinate."""
    ones, values = evaluator.zero + 1, []
    for limit, scope, bound in builder.bounds(evaluator, cell, kind):
        if kind is Kind.SMOOTH or constant(limit.bound) != 0:
            norm = evaluator.value(limit.norm, scope)
            unit = norm.least_curvature(ones) if kind is Kind.CURVED else norm.greatest_curvature(ones)
            values.append(
                (builder.rounding.up if kind is Kind.CURVED else builder.rounding.down)(bound / unit)
            )
    return reduce(larger if kind is Kind.CURVED else smaller, values) if values else None


def _is_global(evaluator: Evaluator, limit: Limit, scope: Scope) -> bool:
    return limit.place is None and points_of(evaluator, limit.domain, Sort.VECTOR, scope).bounded.min() <= 0


def _kinked(
    builder: Builder, evaluator: Evaluator, cell: Cell, line: Function, ceiling: Array | None
) -> Function:
    genes, dimension = builder.genes, len(line.linear)
    width = absolute(genes.choice(cell, "width", SHARES)[0])
    if ceiling is not None or evaluator.setting.differentiates:
        width = where(width > 0, width, 1 / 16)
    weight = absolute(genes.choice(cell, "weight", SIZES, dimension))
    if ceiling is not None:
        weight = smaller(weight, ceiling * width)
    kink = Kink(weight, genes.vector(cell, "centre", dimension), width)
    return replace(line, linear=line.linear * genes.choice(cell, "tilted", EITHER)[0], kinks=(kink,))


def _flattened(
    builder: Builder,
    evaluator: Evaluator,
    loss: Function,
    limit: Limit,
    scope: Scope,
    bound: Array,
    *,
    stretch: bool,
) -> Function:
    """The function with its slope within the bound. With `stretch`, a slope of 1 becomes the bound."""
    norm = evaluator.value(limit.norm, scope)
    if loss.is_affine and stretch:
        return replace(loss, linear=within(builder, loss.linear, norm, bound))
    if limit.place is not None and loss.quadratic is not None:
        slope = within(builder, loss.linear, norm, bound)
        with suppress(Cyclic):  # the point may depend on the function
            slope = slope + loss.linear - loss.slopes(evaluator.value(limit.place, scope))
        return replace(loss, linear=slope)
    domain = Box() if limit.place is not None else points_of(evaluator, limit.domain, Sort.VECTOR, scope)
    steepest = solvers.lipschitz(loss, domain, norm.dual)
    factor = bound / larger(steepest, 1) if stretch else where(steepest > bound, ratio(bound, steepest), 1)
    scaled: Function = loss * builder.rounding.down(factor)
    return scaled
