"""The operations that every number system shares.

The batch axis is last: a scalar has shape (B,), a vector (d, B) and a matrix (d, d, B), where B may
be 1. Floats mark an undefined value as NaN. Exact arrays hold `Real`s, have B = 1, and raise
`Unknown` instead. Either kind may be on a tape.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from occheck.numeric.obstacles import AT_A_KINK, OUTSIDE, Unknown
from occheck.numeric.tape import Array, Node, one_hot, primitive, raw, record, total, untied

# The truth of a claim on each instance, ordered so that "and" is a minimum and "not" a change of sign.
Truth = NDArray[np.int8]
TRUE, UNDECIDED, FALSE = (np.array([value], np.int8) for value in (1, 0, -1))
HALF = Fraction(1, 2)
_LARGER = np.frompyfunc(lambda first, second: first.larger(second), 2, 1)


@dataclass(frozen=True)
class Numbers:
    """A number system: how constants are made and how values are compared."""

    exact: bool = False
    tolerance: float = 1e-9  # for floats, relative to the size of the two sides
    precision: type[np.floating[Any]] = np.float64

    def array(self, values: object) -> Array:
        try:
            return _reals(np.array(values, object)) if self.exact else np.array(values, self.precision)
        except OverflowError:
            raise Unknown("a number is too large") from None

    def at_most(self, left: Array, right: Array) -> Truth:
        left, right = raw(left), raw(right)
        if self.exact:
            return truth(left <= right)
        room = right - left
        if room.min() >= -self.tolerance:
            return np.ones(room.shape, np.int8)
        room += self.tolerance * (1 + abs(left) + abs(right))
        return (room >= 0).view(np.int8) - (room < 0).view(np.int8)  # type: ignore[no-any-return]

    def less(self, left: Array, right: Array) -> Truth:
        left, right = raw(left), raw(right)
        if self.exact:
            return truth(left < right)
        room = right - left - self.tolerance * (abs(left) + abs(right))
        return (room > 0).view(np.int8) - (room <= 0).view(np.int8)  # type: ignore[no-any-return]

    def same(self, left: Array, right: Array) -> Truth:
        """Equality, entry by entry."""
        if self.exact:
            return truth(raw(left) == raw(right))
        return self.at_most(abs(raw(left) - raw(right)) + abs(raw(left)), abs(raw(left)))

    def equal(self, left: Array, right: Array) -> Truth:
        return everywhere(self.same(left, right))


FLOATS, EXACT = Numbers(), Numbers(exact=True)
ROUGH = Numbers(tolerance=1e-5, precision=np.float32)  # half the memory to pass through


def truth(mask: Array) -> Truth:
    return np.where(mask, TRUE, FALSE)


def all_of(*truths: Truth) -> Truth:
    return reduce(np.minimum, truths) if truths else TRUE


def everywhere(truths: Truth) -> Truth:
    """Whether every entry of a vector or matrix is true, for each instance."""
    return truths if truths.ndim == 1 else truths.reshape(-1, truths.shape[-1]).min(axis=0)


def is_exact(value: Array) -> bool:
    return _holds_reals(raw(value))


def _reals(values: Array) -> Array:
    if values.dtype != object:
        return values
    from occheck.numeric.real import Real  # flint is loaded only to confirm a counterexample

    return np.frompyfunc(Real.of, 1, 1)(values)


def require(condition: Array, value: Array, failure: str) -> Array:
    """The value where the condition holds. Elsewhere it is undefined."""
    if condition.all():
        return value
    if is_exact(value):
        raise Unknown(failure)
    return where(condition, value, np.nan)


def decisive(value: Array) -> Array:
    """The plain array, for a choice that has no derivative."""
    if isinstance(value, Node) and is_exact(value):
        raise Unknown("a derivative is taken through a minimiser")
    return raw(value)


def _finite(values: Array) -> Array:
    return values if values.dtype == object else values + 0 * values  # an infinity becomes NaN


def _power_slope(gradient: Array, _: Array, base: Array, exponent: Fraction) -> Array:
    if exponent.denominator > 1:
        base = require(raw(base) > 0, base, AT_A_KINK)
    return gradient * power(base, exponent - 1) * exponent.numerator / exponent.denominator


@primitive(_power_slope, None)
def power(base: Array, exponent: Fraction) -> Array:
    """A power whose exponent is a constant."""
    return base**exponent if is_exact(base) else _finite(base ** float(exponent))


@primitive(lambda g, y, a, b: g * y * b / a, lambda g, y, a, b: g * y * log(a))
def general_power(base: Array, exponent: Array) -> Array:
    return _finite(base**exponent)


@primitive(lambda g, y, a: g * y)
def exp(value: Array) -> Array:
    return _finite(np.exp(value))


@primitive(lambda g, _, a: g / a)
def log(value: Array) -> Array:
    return _finite(np.log(value))


@primitive(lambda g, _, a: where(untied(a, 0) >= 0, g, -g))
def absolute(value: Array) -> Array:
    return abs(value)


@primitive(lambda g, _, a, b: g * (untied(a, b) >= 0), lambda g, _, a, b: g * (untied(a, b) < 0))
def larger(first: Array, second: Array) -> Array:
    if _holds_reals(first) or _holds_reals(second):
        return _LARGER(*(_reals(np.array(value, object, ndmin=1)) for value in (first, second)))
    return np.maximum(first, second)


@primitive(lambda g, _, a, b: g * (untied(a, b) <= 0), lambda g, _, a, b: g * (untied(a, b) > 0))
def smaller(first: Array, second: Array) -> Array:
    return (
        -larger(-first, -second) if _holds_reals(first) or _holds_reals(second) else np.minimum(first, second)
    )


def _holds_reals(value: Array | int) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.hasobject


@primitive(None, lambda g, _, mask, a, b: where(mask, g, 0), lambda g, _, mask, a, b: where(mask, 0, g))
def where(mask: Array, chosen: Array, otherwise: Array) -> Array:
    return _reals(np.where(mask, chosen, otherwise))


@primitive(lambda g, _, a, rows: one_hot(rows, a.shape) * g, None)
def pick(values: Array, rows: Array) -> Array:
    """For each position, the entry along the first axis that `rows` names."""
    return np.take_along_axis(values, rows.reshape(*[1] * (values.ndim - rows.ndim), *rows.shape), 0)[0]


def stack(rows: Sequence[Array]) -> Array:
    if any(isinstance(row, Node) for row in rows):
        pulls = [lambda g, *_, position=position: g[position] for position in range(len(rows))]
        return record(lambda *values: stack(values), pulls, rows)
    if not all(isinstance(row, np.ndarray) for row in rows):
        raise Unknown(OUTSIDE)
    same = all(row.shape == rows[0].shape for row in rows)
    return np.array(rows if same else np.broadcast_arrays(*rows))


def cheapest(options: Array, costs: Array) -> Array:
    """The first of the stacked options whose cost is least. It is undefined if any cost is."""
    costs = decisive(costs)
    best = pick(options, costs.argmin(axis=0))
    return best if is_exact(costs) else require(~np.isnan(costs).any(axis=0), best, "")


def largest(values: Array) -> Array:
    """The maximum along the first axis."""
    if isinstance(values, Node) or is_exact(values):
        return reduce(larger, (values[row] for row in range(len(values))))
    return values.max(axis=0)


def clip(value: Array, low: Array | None, high: Array | None) -> Array:
    value = value if low is None else larger(value, low)
    return value if high is None else smaller(value, high)


def inner(left: Array, right: Array) -> Array:
    if type(left) is type(right) is np.ndarray and left.shape == right.shape and left.dtype.kind == "f":
        return np.einsum("...ib,...ib->...b", left, right)
    return total(left * right, -2)


@primitive(lambda g, y, a: _power_slope(g, y, a, HALF))
def sqrt(value: Array) -> Array:
    return value**HALF if is_exact(value) else np.sqrt(value)


def ratio(top: Array, bottom: Array) -> Array:
    """The quotient, for a caller that does not use it where the denominator is zero."""
    return top / bottom if raw(bottom).all() else top / (bottom + (bottom == 0))


def times_log(factor: Array, value: Array) -> Array:
    """`factor * log(value)`, where 0 log 0 is 0."""
    zero = value == 0
    return factor * log(where(zero & (factor == 0), 1, value) if zero.any() else value)
