"""Numbers, vectors, sets and norms, placed within their limits and often on the edge of them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from occheck.adversary.genes import EITHER, OFFSETS, SELDOM, SHARES, SHIFTS, SIZES
from occheck.adversary.limits import Kind, Limit
from occheck.adversary.sequences import ADAPTIVE
from occheck.numeric.arrays import absolute, clip, larger, ratio, smaller, stack, where
from occheck.numeric.claims import best_constant
from occheck.numeric.definitions import is_function
from occheck.numeric.evaluator import Cell, Evaluator, Scope, Value
from occheck.numeric.families import mapped
from occheck.numeric.norms import EUCLIDEAN, Norm
from occheck.numeric.obstacles import Cyclic, Unknown
from occheck.numeric.sets import Ball, Box, Diamond, Finite, Hull, Set, Simplex, Where, cover
from occheck.numeric.tape import Array, raw
from occheck.terms import Op, Sort

if TYPE_CHECKING:
    from occheck.adversary.builder import Builder


def bound(evaluator: Evaluator, limit: Limit, scope: Scope) -> Value:
    if limit.bound.sort is Sort.CLAIM:
        return best_constant(evaluator, limit.bound, scope)
    return evaluator.array(limit.bound, scope)


def scalar(builder: Builder, evaluator: Evaluator, cell: Cell) -> Array:
    genes = builder.genes
    for limit, scope, total in builder.bounds(evaluator, cell, Kind.SHARE):
        return _share(builder, evaluator, cell, limit, scope) * total
    bounds = list(builder.bounds(evaluator, cell, Kind.LOW, Kind.HIGH))
    if cell[1] or not bounds:
        return _between(builder, cell, genes.entry(cell, builder.dimension), bounds)
    fixed_sides = {limit.kind for limit, _, _ in bounds if not limit.bound.symbols}
    gene = (
        genes.choice(cell, "share", SHARES)[0] * 2 - 1
        if len(fixed_sides) == 2
        else genes.choice(cell, "offset", OFFSETS)[0]
    )
    return _between(builder, cell, gene, bounds)


def _share(builder: Builder, evaluator: Evaluator, cell: Cell, limit: Limit, scope: Scope) -> Array:
    """The cell's part of a sum that runs over its last index."""
    assert limit.place
    low, high = (evaluator.value(end, scope) for end in limit.place.args[:2])
    strict = any(other.strict for other in builder.limits[cell[0]])

    def weight(index: int) -> Array:
        gene = builder.genes.entry((cell[0], (*cell[1][:-1], index)), builder.dimension)
        return absolute(gene + 1) + int(strict or index == low)

    return weight(cell[1][-1]) / sum(map(weight, range(low, high + 1)), np.zeros(1))


def _between(builder: Builder, cell: Cell, gene: Array, bounds: list[tuple[Limit, Scope, Array]]) -> Array:
    """A gene put within the constant bounds, and then within or onto those that depend on other symbols."""
    if not bounds:
        return gene
    sides = []
    for kind, tightest in ((Kind.LOW, larger), (Kind.HIGH, smaller)):
        constants = [
            (limit, value) for limit, _, value in bounds if limit.kind is kind and not limit.bound.symbols
        ]
        edge = reduce(tightest, [value for _, value in constants]) if constants else None
        sides.append((edge, any(limit.strict for limit, _ in constants)))
    (low, above), (high, below) = sides
    if low is not None and high is not None:
        share = clip((gene + 1) / 2, 0, 1)
        value = low + (high - low) * where((above & (share <= 0)) | (below & (share >= 1)), 0.5, share)
    elif low is not None or high is not None:
        size = where((above or below) & (gene == 0), 1, absolute(gene))
        value = high - size if low is None else low + size
    else:
        value = gene
    for kind, sign in ((Kind.HIGH, -1), (Kind.LOW, 1)):
        moving = [
            (limit, edge * sign) for limit, _, edge in bounds if limit.kind is kind and limit.bound.symbols
        ]
        if moving:
            edge = builder.rounding.up(reduce(larger, [edge for _, edge in moving])) * sign
            if any(limit.strict for limit, _ in moving):
                edge = edge + sign if low is None or sign > 0 else (edge + low) / 2
            allowed = (True if low is None else edge > low) & (True if high is None else edge < high)
            tight = allowed & (builder.genes.choice(cell, "loose", SELDOM)[0] <= 0)
            value = where(tight | (value * sign < edge * sign), edge, value)
    return value


def direction(builder: Builder, evaluator: Evaluator, cell: Cell, dimension: int) -> Array:
    """A vector's gene. In an adaptive layout, a sequence answers the iterate of its round."""
    if cell[0] in evaluator.setting.definitions and not is_function(cell[0]):
        return builder.genes.point(cell, "direction", dimension)
    gene = builder.genes.vector(cell, "direction", dimension)
    if not builder.layout.adaptive or len(cell[1]) != 1:
        return gene
    for symbol, rules in reversed(evaluator.setting.definitions.items()):
        steps = (
            any(rule.statement.op is Op.MINIMISES for rule in rules) or symbol in evaluator.setting.recursive
        )
        if (
            steps
            and symbol.sort is Sort.VECTOR
            and symbol.params == (Sort.INDEX,)
            and dimension == builder.dimension
        ):
            with suppress(Cyclic, Unknown):
                iterate = raw(evaluator.cell(symbol, cell[1]))
                first = builder.genes.choice((cell[0], ()), "answer", EITHER)[0] > 0
                answer = np.where(first, *(strategy(iterate) for strategy in ADAPTIVE))
                return gene * builder.genes.choice((cell[0], ()), "noise", SHARES)[0] + answer
    return gene


def within(builder: Builder, gene: Array, norm: Norm, radius: Array, *, attained: bool = False) -> Array:
    """A gene scaled so that the unit ball, and all beyond it, lands in the ball of the given radius."""
    size = norm(gene)
    if attained:
        gene = where(size == 0, np.eye(len(gene), 1), gene)
        return gene * (radius / norm(gene))
    return gene * builder.rounding.down(radius / larger(size, 1))


def inside(builder: Builder, evaluator: Evaluator, domain: Set, gene: Array) -> Array:
    """A point of the set. A gene of length 1 lands on its edge."""
    match cover(domain):
        case Box(low=low, high=high) if low is not None and high is not None:
            point = (low + high) / 2 + (high - low) / 2 * clip(gene, -1, 1)
        case Box(low=low) if low is not None:
            point = low + absolute(gene)
        case Ball(centre=centre, radius=radius) | Diamond(centre=centre, radius=radius) as ball:
            point = centre + within(
                builder, gene, EUCLIDEAN if isinstance(ball, Ball) else Norm("l1"), radius
            )
        case Hull(points=points) if len(points) == 2:
            point = points[0] + (points[1] - points[0]) * clip((gene[0] + 1) / 2, 0, 1)
        case other:
            point = other.project(gene)
    return _off_the_faces(point, domain) if isinstance(domain, Where) and domain.positive else point


def _off_the_faces(point: Array, domain: Set) -> Array:
    middle = 1 / len(point) if isinstance(cover(domain), Simplex) else 1
    return where((point <= 0).any(axis=0), (point + middle) / 2, point)


def vector(builder: Builder, evaluator: Evaluator, cell: Cell) -> Array:
    gene = direction(builder, evaluator, cell, builder.dimension)
    entries = list(builder.bounds(evaluator, cell, Kind.LOW, Kind.HIGH))
    domains = [
        domain for _, _, domain in builder.bounds(evaluator, cell, Kind.MEMBER) if isinstance(domain, Set)
    ]
    domains.sort(key=lambda domain: -domain.bounded.min())
    if domains and domains[0].bounded.min() > 0:
        value = inside(builder, evaluator, domains[0], gene)
        if any(limit.strict for limit, _, _ in entries) or any(
            getattr(other, "positive", False) for other in domains
        ):
            value = _off_the_faces(value, domains[0])
    else:
        value = _between(
            builder, cell, inside(builder, evaluator, domains[0], gene) if domains else gene, entries
        )
    unplaced = not domains and not entries
    for limit, scope, radius in builder.bounds(evaluator, cell, Kind.SIZE):
        norm = evaluator.value(limit.norm, scope)
        if unplaced or limit.attained:
            value = within(builder, value, norm, radius, attained=limit.attained)
        else:
            value = value * where(norm(value) > radius, builder.rounding.down(ratio(radius, norm(value))), 1)
        unplaced = False
    return value


def matrix(builder: Builder, evaluator: Evaluator, cell: Cell) -> Array:
    rows = range(builder.dimension)
    return stack([builder.genes.vector(cell, f"row {row}", builder.dimension) for row in rows])


def norm(builder: Builder, evaluator: Evaluator, cell: Cell) -> Norm:
    scale = builder.genes.choice(cell, "scale", SIZES)[0]
    return Norm(builder.layout.norm, where(scale > 0, scale, 1))


def domain(builder: Builder, evaluator: Evaluator, cell: Cell) -> Set:
    genes, dimension, kind = builder.genes, builder.dimension, builder.layout.domain
    if kind in ("space", "simplex"):
        return Box() if kind == "space" else Simplex(evaluator.zero)
    centre = genes.choice(cell, "centre", SHIFTS, dimension)
    sizes = absolute(genes.choice(cell, "size", SIZES, dimension))
    sizes = where(sizes > 0, sizes, 1)
    result: Set
    if kind == "ball":
        result = Ball(centre, sizes[0])
    elif kind == "box":
        if dimension > 1:  # a flat box: a condition on directions inside it says nothing across it
            sizes = sizes * (1 - genes.choice(cell, "flat", SELDOM, dimension) * np.eye(dimension, 1))
        result = Box(centre - sizes, centre + sizes)
    else:
        ends = [centre - sizes, centre + sizes]
        result = (
            Hull(stack(ends))
            if kind == "segment"
            else Finite(stack([*ends, genes.vector(cell, "point", dimension)]))
        )
    for count, (limit, scope, extent) in enumerate(builder.bounds(evaluator, cell, Kind.EXTENT)):
        with suppress(Cyclic, Unknown):
            assert limit.place
            factor = builder.rounding.down(
                ratio(extent, evaluator.value(limit.place, {**scope, cell[0]: result}))
            )
            factor = absolute(smaller(factor, 1) if count else factor)
            result = mapped(result, lambda part, factor=factor: part * factor)  # type: ignore[misc]
    return result


BUILDERS: dict[Sort, Callable[[Builder, Evaluator, Cell], Value]] = {
    Sort.SCALAR: scalar,
    Sort.VECTOR: vector,
    Sort.MATRIX: matrix,
    Sort.SET: domain,
    Sort.NORM: norm,
}
