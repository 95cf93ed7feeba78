"""The family of functions whose constants and minimisers are known exactly.

A `Function` is also a number of sorts: evaluating a term at `Affine.variable` instead of at a point
gives the term's own `Function`, or `Unknown` if it is outside the family.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from occheck.numeric.arrays import (
    Numbers,
    Truth,
    absolute,
    cheapest,
    clip,
    inner,
    largest,
    log,
    ratio,
    require,
    stack,
    times_log,
    where,
)
from occheck.numeric.norms import Norm
from occheck.numeric.obstacles import AT_A_KINK, OUTSIDE, Unknown
from occheck.numeric.sets import Set
from occheck.numeric.tape import Array, Symbolic, one_hot, raw, total


@dataclass(frozen=True, eq=False)
class Kink:
    """weight * |x - centre| in each coordinate, rounded to a parabola within `width` of the centre."""

    weight: Array
    centre: Array
    width: Array

    def values(self, x: Array) -> Array:
        distance = absolute(x - self.centre)
        rounded = ratio(distance * distance, self.width * 2)
        return self.weight * where(distance < self.width, rounded, distance - self.width / 2)

    def slopes(self, x: Array, side: int) -> Array:
        """The derivatives from the right (side 1) or from the left (side -1)."""
        offset = x - self.centre
        sharp = np.where(offset == 0, side, np.where(offset > 0, 1, -1))
        return self.weight * where(self.width > 0, clip(ratio(offset, self.width), -1, 1), sharp)

    def curvatures(self, x: Array) -> Array:
        return where(absolute(x - self.centre) < self.width, ratio(self.weight, self.width), 0)


class Piece:
    """A convex function that does not split by coordinates. What it cannot answer is `Unknown`."""

    def __call__(self, x: Array) -> Array:
        raise NotImplementedError

    def subgradient(self, x: Array) -> Array:
        return self.gradient(x)

    def is_subgradient(self, vector: Array, x: Array, numbers: Numbers) -> Truth:
        """True only if it is one."""
        return numbers.equal(vector, self.subgradient(x))

    def gradient(self, x: Array) -> Array:
        raise Unknown(OUTSIDE)

    def lipschitz(self, dual: Norm) -> Array:
        """A bound on this norm of every subgradient."""
        raise Unknown(OUTSIDE)

    def minimiser(self, function: Function, domain: Set, numbers: Numbers) -> Array:
        """A minimiser of a function that has this piece."""
        raise Unknown(OUTSIDE)

    def smoothness(self) -> Array:
        """A Euclidean Lipschitz constant of the gradient, which then exists everywhere."""
        raise Unknown(OUTSIDE)


@dataclass(frozen=True, eq=False)
class MaxAffine(Piece):
    """The largest of several affine functions: `slopes` is (n, d, B) and `offsets` is (n, B)."""

    slopes: Array
    offsets: Array

    def __call__(self, x: Array) -> Array:
        return largest(self.heights(x))

    def heights(self, x: Array) -> Array:
        return inner(self.slopes, x) + self.offsets

    def subgradient(self, x: Array) -> Array:
        return cheapest(self.slopes, -self.heights(x))

    def is_subgradient(self, vector: Array, x: Array, numbers: Numbers) -> Truth:
        heights = self.heights(x)
        active = numbers.at_most(largest(heights), heights)
        return np.minimum(active, numbers.same(self.slopes, vector).min(axis=1)).max(axis=0)  # type: ignore[no-any-return]

    def gradient(self, x: Array) -> Array:
        heights = raw(self.heights(x))
        return require((heights == largest(heights)).sum(axis=0) == 1, self.subgradient(x), AT_A_KINK)

    def lipschitz(self, dual: Norm) -> Array:
        return largest(stack([dual(self.slopes[row]) for row in range(len(self.slopes))]))


@dataclass(frozen=True, eq=False)
class Distance(Piece):
    """A norm of an affine map, or its square."""

    norm: Norm
    argument: Affine
    squared: bool

    def __call__(self, x: Array) -> Array:
        vector = self.argument.scale * x + self.argument.offset
        return self.norm.squared(vector) if self.squared else self.norm(vector)


class _Linear(Symbolic):
    def __add__(self, other: Any) -> Any:
        raise NotImplementedError

    def __mul__(self, other: Any) -> Any:
        raise NotImplementedError

    def __radd__(self, other: Array) -> Any:
        return self + other

    def __rmul__(self, other: Array) -> Any:
        return self * other

    def __sub__(self, other: Array) -> Any:
        return self + -other

    def __rsub__(self, other: Array) -> Any:
        return -self + other

    def __neg__(self) -> Any:
        return self * -1


@dataclass(frozen=True, eq=False)
class Affine(_Linear):
    """The vector scale * x + offset, coordinate by coordinate, as a function of x."""

    scale: Array
    offset: Array

    @staticmethod
    def variable(zero: Array) -> Affine:
        return Affine(zero + 1, zero)

    def __len__(self) -> int:
        return len(self.offset)

    def __add__(self, other: Affine | Array) -> Affine:
        if isinstance(other, Affine):
            return Affine(self.scale + other.scale, self.offset + other.offset)
        return Affine(self.scale, self.offset + other)

    def __mul__(self, factor: Array) -> Affine:
        if isinstance(factor, Symbolic):
            raise Unknown(OUTSIDE)
        return Affine(self.scale * factor, self.offset * factor)

    def __getitem__(self, row: int) -> Function:
        return Function(self.offset[row], self.scale * one_hot(row, self.scale.shape), axis=row)

    def dot(self, other: Affine | Array) -> Function:
        if not isinstance(other, Affine):
            return Function(inner(self.offset, other), self.scale * other)
        linear = self.scale * other.offset + other.scale * self.offset
        return Function(inner(self.offset, other.offset), linear, self.scale * other.scale * 2)

    def size(self, norm: Norm, *, squared: bool) -> Function:
        scale = 1 if norm.scale is None else norm.scale
        if squared and (norm.kind == "l2" or len(self) == 1):
            return self.dot(self) * (scale * scale)
        if len(self) == 1:
            return abs(self[0]) * scale
        zero = self.offset * 0
        return Function(zero[0], zero, pieces=((zero[0] + 1, Distance(norm, self, squared)),))


@dataclass(frozen=True, eq=False)
class Function(_Linear):
    """constant + sum(linear x + quadratic x^2 / 2 + entropy x log x + kinks) + weighted convex pieces."""

    constant: Array
    linear: Array
    quadratic: Array | None = None
    entropy: Array | None = None
    kinks: tuple[Kink, ...] = ()
    pieces: tuple[tuple[Array, Piece], ...] = ()
    logarithm: Array | None = None  # of log x; it occurs only on the way to x log x
    axis: int | None = None  # the one coordinate that it depends on, if that is known

    @property
    def is_quadratic(self) -> bool:
        return self.entropy is None and self.logarithm is None and not self.kinks and not self.pieces

    @property
    def is_affine(self) -> bool:
        return self.is_quadratic and self.quadratic is None

    @property
    def diagonal(self) -> Array:
        return self.linear * 0 if self.quadratic is None else self.quadratic

    def __call__(self, x: Array) -> Array:
        if isinstance(x, Affine):
            return self._after(x)
        result = self.constant + (inner(self.linear, x) if self.is_affine else total(self.values(x), 0))
        return sum((weight * piece(x) for weight, piece in self.pieces), result)

    def values(self, x: Array) -> Array:
        """What each coordinate contributes."""
        result = x * (self.linear if self.quadratic is None else self.linear + self.quadratic * x / 2)
        if self.entropy is not None:
            result = result + self.entropy * times_log(x, x)
        return sum((kink.values(x) for kink in self.kinks), result)

    def slopes(self, x: Array, side: int = 1) -> Array:
        """The one-sided derivatives of `values`."""
        result = self.linear if self.quadratic is None else self.linear + self.quadratic * x
        if self.entropy is not None:
            result = result + self.entropy * (log(x) + 1)
        return sum((kink.slopes(x, side) for kink in self.kinks), result)

    def curvatures(self, x: Array) -> Array:
        """The second derivatives of `values`, away from the ends of each kink."""
        result = self.diagonal if self.entropy is None else self.diagonal + self.entropy / x
        return sum((kink.curvatures(x) for kink in self.kinks), result)

    def gradient(self, x: Array) -> Array:
        if isinstance(x, Affine) and not self.is_quadratic:
            raise Unknown(OUTSIDE)
        slopes = self.slopes(x)
        if self.kinks:
            slopes = require(raw(slopes) == raw(self.slopes(x, -1)), slopes, AT_A_KINK)
        return sum((weight * piece.gradient(x) for weight, piece in self.pieces), slopes)

    def subgradient(self, x: Array) -> Array:
        """A subgradient, if the function is convex."""
        slopes = (self.slopes(x) + self.slopes(x, -1)) / 2 if self.kinks else self.slopes(x)
        return sum((weight * piece.subgradient(x) for weight, piece in self.pieces), slopes)

    def __add__(self, other: Function | Array) -> Function:
        if not isinstance(other, Function):
            return replace(self, constant=self.constant + other)
        return Function(
            self.constant + other.constant,
            self.linear + other.linear,
            _plus(self.quadratic, other.quadratic),
            _plus(self.entropy, other.entropy),
            self.kinks + other.kinks,
            self.pieces + other.pieces,
            _plus(self.logarithm, other.logarithm),
            self.axis if self.axis == other.axis else None,
        )

    def __mul__(self, factor: Function | Array) -> Function:
        if isinstance(factor, Function):
            return self._times(factor) if self.is_affine else factor._times(self)
        if isinstance(factor, Affine) or len(getattr(factor, "shape", ())) > 1:
            raise Unknown(OUTSIDE)
        return Function(
            self.constant * factor,
            self.linear * factor,
            _scaled(self.quadratic, factor),
            _scaled(self.entropy, factor),
            tuple(replace(kink, weight=kink.weight * factor) for kink in self.kinks),
            tuple((weight * factor, piece) for weight, piece in self.pieces),
            _scaled(self.logarithm, factor),
            self.axis,
        )

    def __abs__(self) -> Function:
        slope, zero = self._slope(), self.linear * 0
        kink = Kink(absolute(self.linear), zero - ratio(self.constant, slope), zero[0])
        return Function(where(slope == 0, absolute(self.constant), 0), zero, kinks=(kink,), axis=self.axis)

    def log(self) -> Function:
        slope = require(self.constant == 0, self._slope(), OUTSIDE)
        return Function(log(slope), self.linear * 0, logarithm=self.linear / slope, axis=self.axis)

    def of_coordinate(self, inside: Function) -> Function:
        """This function of one number, applied to an affine function of one coordinate."""
        offset = self.linear * 0 + inside.constant
        result = self._after(Affine(offset * 0 + inside._slope(), offset))
        if len(inside.linear) == 1:
            return result
        if result.pieces or result.entropy is not None:
            raise Unknown(OUTSIDE)
        row = one_hot(inside.axis, inside.linear.shape)
        kinks = tuple(replace(kink, weight=kink.weight * row) for kink in result.kinks)
        return Function(
            result.constant,
            result.linear * row,
            _scaled(result.quadratic, row),
            kinks=kinks,
            axis=inside.axis,
        )

    def _slope(self) -> Array:
        """The slope of an affine function of one coordinate."""
        if not self.is_affine or (self.axis is None and len(self.linear) > 1):
            raise Unknown(OUTSIDE)
        return self.linear[self.axis or 0]

    def _times(self, other: Function) -> Function:
        slope = self._slope()
        if self.axis != other.axis and len(self.linear) > 1:
            raise Unknown(OUTSIDE)
        other_slope = replace(other, logarithm=None)._slope()
        linear = self.linear * other.constant + other.linear * self.constant
        product = Function(
            self.constant * other.constant, linear, self.linear * other_slope * 2, axis=self.axis
        )
        if other.logarithm is None:
            return product
        return replace(product, entropy=require(self.constant == 0, other.logarithm * slope, OUTSIDE))

    def _after(self, x: Affine) -> Function:
        if self.is_quadratic:
            result: Function = x.dot(self.linear) + self.constant
            return result if self.quadratic is None else result + x.dot(x * (self.quadratic / 2))
        if not (x.scale == 1).all():
            raise Unknown(OUTSIDE)
        if (x.offset == 0).all():
            return self
        if self.pieces or self.entropy is not None:
            raise Unknown(OUTSIDE)
        kinks = tuple(replace(kink, centre=kink.centre - x.offset) for kink in self.kinks)
        return replace(replace(self, kinks=())._after(x), kinks=kinks)


def _plus(first: Array | None, second: Array | None) -> Array | None:
    if first is None or second is None:
        return second if first is None else first
    return first + second


def _scaled(part: Array | None, factor: Array) -> Array | None:
    return None if part is None else part * factor
