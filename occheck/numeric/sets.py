"""The family of sets. None is empty, and all but `Where` are closed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from occheck.numeric.arrays import (
    FALSE,
    TRUE,
    UNDECIDED,
    Numbers,
    Truth,
    absolute,
    all_of,
    cheapest,
    clip,
    decisive,
    everywhere,
    inner,
    larger,
    largest,
    ratio,
    require,
    sqrt,
    stack,
    truth,
    where,
)
from occheck.numeric.norms import EUCLIDEAN, Norm
from occheck.numeric.obstacles import Unknown
from occheck.numeric.tape import Array, total

MAX_CORNER_DIMENSION = 6


class Set:
    convex: Truth = TRUE
    closed: Truth = TRUE

    @property
    def bounded(self) -> Truth:
        return TRUE

    @property
    def solid(self) -> Truth:
        """Whether it is convex and has an interior."""
        return UNDECIDED

    def contains(self, x: Array, numbers: Numbers) -> Truth:
        return numbers.equal(self.project(x), x)

    def project(self, y: Array) -> Array:
        raise Unknown("the projection onto this set cannot be computed")

    def nearest(self, y: Array, numbers: Numbers) -> Array:
        return self.project(y)

    def vertices(self) -> list[Array]:
        """Points of the set whose convex hull contains it."""
        raise Unknown("a convex function cannot be maximised over this set")

    def box(self) -> Box:
        """A box that contains it."""
        points = stack(self.vertices())
        return Box(-largest(-points), largest(points))

    def diameter(self, norm: Norm) -> Array:
        points = self.vertices()
        return sqrt(
            largest(stack([norm.squared(a - b) for i, a in enumerate(points) for b in points[: i + 1]]))
        )


@dataclass(frozen=True, eq=False)
class Box(Set):
    """Bounds on each coordinate. Without any, it is the whole space."""

    low: Array | None = None
    high: Array | None = None

    @property
    def bounded(self) -> Truth:
        return FALSE if self.low is None or self.high is None else TRUE

    @property
    def solid(self) -> Truth:
        return TRUE if self.low is None or self.high is None else everywhere(truth(self.low < self.high))

    def project(self, y: Array) -> Array:
        return clip(y, self.low, self.high)

    def vertices(self) -> list[Array]:
        if self.low is None or self.high is None or len(self.low) > MAX_CORNER_DIMENSION:
            return super().vertices()
        corners = product((False, True), repeat=len(self.low))
        return [where(np.array(corner)[:, None], self.high, self.low) for corner in corners]

    def box(self) -> Box:
        return self

    def diameter(self, norm: Norm) -> Array:
        if self.low is None or self.high is None:
            raise Unknown("the set is unbounded")
        return norm(self.high - self.low)


@dataclass(frozen=True, eq=False)
class Ball(Set):
    """A Euclidean ball."""

    centre: Array
    radius: Array

    @property
    def solid(self) -> Truth:
        return truth(self.radius > 0)

    def contains(self, x: Array, numbers: Numbers) -> Truth:
        return numbers.at_most(EUCLIDEAN.squared(x - self.centre), self.radius * self.radius)

    def project(self, y: Array) -> Array:
        offset = y - self.centre
        reach = sqrt(larger(inner(offset, offset), self.radius * self.radius))
        point = offset * ratio(self.radius, reach)
        point += self.centre  # in place, since a batch is large
        return point

    def box(self) -> Box:
        return Box(self.centre - self.radius, self.centre + self.radius)

    def diameter(self, norm: Norm) -> Array:
        stretch = sqrt(self.radius * 0 + len(self.centre)) if norm.kind == "l1" else 1
        return self.radius * 2 * stretch * (1 if norm.scale is None else norm.scale)


@dataclass(frozen=True, eq=False)
class Diamond(Set):
    """An l1 ball."""

    centre: Array
    radius: Array

    def project(self, y: Array) -> Array:
        offset = y - self.centre
        shares = Simplex(offset * 0).project(ratio(absolute(offset), self.radius))
        edge = self.centre + shares * self.radius * np.where(offset < 0, -1, 1)
        return where(Norm("l1")(offset) <= self.radius, y, edge)

    def vertices(self) -> list[Array]:
        axes = Simplex(self.centre * 0).vertices()
        return [self.centre + axis * self.radius * side for axis in axes for side in (1, -1)]


@dataclass(frozen=True, eq=False)
class Simplex(Set):
    zero: Array  # the zero vector, which gives the dimension and the number system

    def contains(self, x: Array, numbers: Numbers) -> Truth:
        return all_of(everywhere(numbers.at_most(0, x)), numbers.equal(total(x, 0), 1))

    def project(self, y: Array) -> Array:
        plain = decisive(y)
        sums = np.sort(plain, axis=0)[::-1].cumsum(axis=0)
        support = plain > ((sums - 1) / np.arange(1, len(plain) + 1)[:, None]).max(axis=0)
        return (y - (total(y * support, 0) - 1) / support.sum(axis=0)) * support

    def vertices(self) -> list[Array]:
        return [self.zero + row[:, None] for row in np.eye(len(self.zero), dtype=int)]

    def box(self) -> Box:
        return Box(self.zero, self.zero + 1)

    def diameter(self, norm: Norm) -> Array:
        rows = np.arange(len(self.zero))[:, None]
        return norm(self.zero + (rows == 0) - (rows == len(self.zero) - 1))


@dataclass(frozen=True, eq=False)
class Hull(Set):
    """The convex hull of `points`, which is (n, d, B). Projections are computed only onto a segment."""

    points: Array

    def contains(self, x: Array, numbers: Numbers) -> Truth:
        if len(self.points) == 2:
            return super().contains(x, numbers)
        return np.maximum(Finite(self.points).contains(x, numbers), UNDECIDED)

    def project(self, y: Array) -> Array:
        if len(self.points) != 2:
            return super().project(y)
        start, direction = self.points[0], self.points[1] - self.points[0]
        return start + direction * clip(ratio(inner(y - start, direction), inner(direction, direction)), 0, 1)

    def vertices(self) -> list[Array]:
        return [self.points[row] for row in range(len(self.points))]


@dataclass(frozen=True, eq=False)
class Finite(Set):
    points: Array
    convex = UNDECIDED

    def contains(self, x: Array, numbers: Numbers) -> Truth:
        return numbers.same(self.points, x).min(axis=1).max(axis=0)  # type: ignore[no-any-return]

    def project(self, y: Array) -> Array:
        return cheapest(self.points, inner(self.points - y, self.points - y))

    def vertices(self) -> list[Array]:
        return Hull(self.points).vertices()


@dataclass(frozen=True, eq=False)
class Where(Set):
    """The points of `cover` that pass a test. It may be empty."""

    cover: Set
    test: Callable[[Array], Truth]
    positive: bool  # the test asks that every coordinate be positive
    convex: Truth = field(default_factory=UNDECIDED.copy)
    closed: Truth = field(default_factory=UNDECIDED.copy)

    @property
    def bounded(self) -> Truth:
        return np.maximum(self.cover.bounded, UNDECIDED)

    def contains(self, x: Array, numbers: Numbers) -> Truth:
        return self.test(x)

    def nearest(self, y: Array, numbers: Numbers) -> Array:
        point = self.cover.nearest(y, numbers)
        return require(self.test(point) > 0, point, "the projection onto this set cannot be computed")

    def box(self) -> Box:
        return self.cover.box()


def cover(domain: Set) -> Set:
    """A set of the family that contains the given one."""
    return cover(domain.cover) if isinstance(domain, Where) else domain
