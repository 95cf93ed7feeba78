"""Exact minimisers and constants of a `Function` on a `Set`, in closed form.

The same formulas serve every number system, so on balls they give rigorous enclosures.
"""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from occheck.numeric.arrays import (
    Numbers,
    Truth,
    absolute,
    all_of,
    cheapest,
    clip,
    decisive,
    everywhere,
    exp,
    inner,
    larger,
    largest,
    pick,
    ratio,
    require,
    smaller,
    sqrt,
    stack,
    truth,
    where,
)
from occheck.numeric.functions import Function
from occheck.numeric.norms import Norm
from occheck.numeric.obstacles import Unknown
from occheck.numeric.sets import Ball, Box, Finite, Hull, Set, Simplex, Where, cover
from occheck.numeric.tape import Array, one_hot, raw, total

UNSOLVED = "a minimiser cannot be computed exactly for this function and set"
UNATTAINED = "a minimum is not attained"


def minimiser(function: Function, domain: Set, numbers: Numbers) -> Array:
    if isinstance(domain, Where):
        point = minimiser(function, domain.cover, numbers)
        return require(domain.contains(point, numbers) > 0, point, UNSOLVED)
    if isinstance(domain, Finite):
        return _best_vertex(function, domain)
    for _, piece in function.pieces[:1]:
        with suppress(Unknown):
            return piece.minimiser(function, domain, numbers)
    if isinstance(domain, Box) and not function.pieces and function.entropy is None:
        return _on_box(function, domain)
    if function.is_quadratic and isinstance(domain, Ball):
        return _on_ball(function, domain)
    if function.is_quadratic and isinstance(domain, Hull) and len(domain.points) == 2:
        return _on_segment(function, domain)
    concave = is_convex(-function) > 0
    if concave.all():
        return _best_vertex(function, domain)
    point = _strongly_convex(function, domain)
    return where(concave, _best_vertex(function, domain), point) if concave.any() else point


def _best_vertex(function: Function, domain: Set) -> Array:
    if function.is_affine and isinstance(domain, Simplex):
        return domain.zero + one_hot(decisive(function.linear).argmin(axis=0), domain.zero.shape)
    if function.is_affine and isinstance(domain, Hull):
        return cheapest(domain.points, inner(domain.points, function.linear))
    points = domain.vertices()
    return cheapest(stack(points), stack([function(point) for point in points]))


def isotropic(diagonal: Array) -> Array:
    """The common value of the entries."""
    return require((raw(diagonal) == raw(diagonal)[0]).all(axis=0), diagonal[0], UNSOLVED)


def _strongly_convex(function: Function, domain: Set) -> Array:
    if function.kinks or function.pieces:
        raise Unknown(UNSOLVED)
    weight = isotropic(function.diagonal if function.entropy is None else function.entropy)
    target = -function.linear / require(weight > 0, weight, UNSOLVED)
    if function.entropy is None:
        return domain.project(target)
    target = require((function.diagonal == 0).all(axis=0), target, UNSOLVED)
    if isinstance(domain, Simplex):
        weights = exp(target - decisive(target).max(axis=0))
        return weights / total(weights, 0)
    if isinstance(domain, Box):
        point = domain.project(exp(target - 1))
        return require(point >= 0, point, UNSOLVED)
    raise Unknown(UNSOLVED)


def _on_ball(function: Function, ball: Ball) -> Array:
    curvature, slope = isotropic(function.diagonal), function.slopes(ball.centre)
    flat = inner(slope, slope) == 0
    slope = where(flat & (curvature < 0), one_hot(0, slope.shape) * 1, slope)
    squared = inner(slope, slope)
    inside = (curvature > 0) & (squared <= curvature * curvature * ball.radius * ball.radius)
    to_edge = ball.radius / sqrt(where(inside | (squared == 0), 1, squared))
    one = curvature * 0 + 1  # undefined where the curvature is
    return ball.centre - slope * where(inside, ratio(one, curvature), one * to_edge)


def _on_segment(function: Function, segment: Hull) -> Array:
    start, direction = segment.points[0], segment.points[1] - segment.points[0]
    slope = inner(function.slopes(start), direction)
    curvature = inner(function.diagonal * direction, direction)
    end = (slope + curvature / 2 < 0) * 1
    return start + direction * where(curvature > 0, clip(ratio(-slope, curvature), 0, 1), end)


def _on_box(function: Function, box: Box) -> Array:
    """Each coordinate is piecewise quadratic: the minimum is at a knot or is stationary between two."""
    if not function.kinks and function.quadratic is not None and (function.quadratic > 0).all():
        return box.project(-function.linear / function.quadratic)
    zero = function.linear * 0
    knots = [box.project(kink.centre + kink.width * side) for kink in function.kinks for side in (-1, 1)]
    knots += [bound for bound in (box.low, box.high) if bound is not None]
    unsorted = stack([knot + zero for knot in knots] or [zero])
    knots = [pick(unsorted, rows) for rows in np.argsort(decisive(unsorted), axis=0)]
    candidates = list(knots)
    if len(knots) > 1 and not function.is_affine:
        left, right = stack(knots[:-1]), stack(knots[1:])
        stationary = clip(_newton_step(function, (left + right) / 2), left, right)
        candidates += [stationary[row] for row in range(len(stationary))]
    for bound, knot, outwards in ((box.low, knots[0], -1), (box.high, knots[-1], 1)):
        if bound is None:
            beyond = knot + outwards
            curvature, slope = function.curvatures(beyond), function.slopes(beyond)
            rises = (curvature > 0) | ((curvature == 0) & (slope * outwards >= 0))
            candidates.append(require(rises, box.project(_newton_step(function, beyond)), UNATTAINED))
    options = stack(candidates)
    return cheapest(options, function.values(options))


def _newton_step(function: Function, x: Array) -> Array:
    curvature = function.curvatures(x)
    return x - where(curvature > 0, ratio(function.slopes(x), curvature), 0)


def is_nonnegative(domain: Set) -> Truth:
    low = domain.box().low
    return truth(low is not None and (low >= 0).all(axis=0))


def is_convex(function: Function) -> Truth:
    """Whether each part is convex. Where x log x is undefined, it counts as infinite."""
    weights = [function.quadratic, function.entropy, *(kink.weight for kink in function.kinks)]
    weights += [weight for weight, _ in function.pieces]
    parts = [everywhere(truth(raw(weight) >= 0)) for weight in weights if weight is not None]
    return all_of(*parts)


def modulus(function: Function, domain: Set, norm: Norm) -> Array:
    """A modulus of strong convexity for a convex function: the best one, if it is quadratic."""
    diagonal, high = function.diagonal, None if function.entropy is None else domain.box().high
    if function.entropy is None or high is None:
        return norm.least_curvature(diagonal)
    if not isinstance(cover(domain), Simplex):
        return norm.least_curvature(diagonal + ratio(function.entropy, high))
    # Pinsker's inequality, and no norm of the family exceeds its multiple of l1.
    scale = 1 if norm.scale is None else norm.scale * norm.scale
    return norm.least_curvature(diagonal) - largest(-function.entropy) / scale


def smoothness(function: Function, norm: Norm) -> Array:
    """A Lipschitz constant of the gradient: the best one, if the function is quadratic."""
    if function.entropy is not None:
        raise Unknown("the gradient is not known to be Lipschitz")
    bends = [weight * piece.smoothness() for weight, piece in function.pieces]
    for kink in function.kinks:
        rounded = (kink.width > 0) | (kink.weight == 0)
        bends.append(require(rounded, ratio(kink.weight, kink.width), "a kink is sharp"))
    least = sum((smaller(bend, 0) for bend in bends), function.diagonal)
    greatest = sum((larger(bend, 0) for bend in bends), function.diagonal)
    return norm.greatest_curvature(larger(-least, greatest))


def steepest(function: Function, domain: Set, norm: Norm) -> Array:
    """The greatest norm of a gradient on the set, counting both one-sided gradients at a kink."""
    if function.is_affine and not isinstance(domain, Where):
        return norm(function.linear)
    if function.entropy is None and not function.pieces and isinstance(domain, Box):
        monotone = function.is_quadratic or is_convex(function) > 0
        ends = [_slope_at_end(function, end, side) for end, side in ((domain.low, -1), (domain.high, 1))]
        return require(np.asarray(monotone), norm(larger(*map(absolute, ends))), UNSOLVED)
    if not function.is_quadratic:
        raise Unknown(UNSOLVED)
    if isinstance(domain, Ball) and norm.kind == "l2":
        spread = absolute(isotropic(function.diagonal)) * domain.diameter(norm) / 2
        return norm(function.slopes(domain.centre)) + spread
    return largest(stack([norm(function.slopes(point)) for point in domain.vertices()]))


def _slope_at_end(function: Function, end: Array | None, side: int) -> Array:
    if end is not None:
        return function.slopes(end, side)
    slope = sum((kink.weight * side for kink in function.kinks), function.linear)
    return require(function.diagonal == 0, slope, "the gradient is unbounded")


def lipschitz(function: Function, domain: Set, norm: Norm) -> Array:
    """A Lipschitz constant on the set: the best one, if the function is quadratic and the set is solid."""
    domain, dual = cover(domain), norm.dual
    separable = Function(
        function.constant, function.linear, function.quadratic, function.entropy, function.kinks
    )
    try:
        result = steepest(separable, domain, dual)
    except Unknown:
        result = steepest(separable, domain.box(), dual)
    for weight, piece in function.pieces:
        result = result + absolute(weight) * piece.lipschitz(dual)
    return result
