"""Rigorous real numbers: exact rationals where possible, and balls otherwise.

A comparison is right or raises `Unknown`. Floats are refused, so rounding cannot creep in.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from occheck.numeric.identities import Recipe, vanishes
from occheck.numeric.obstacles import TOO_CLOSE, Unknown

MAX_BITS = 2048  # a longer fraction becomes a ball
MAX_DEPTH = 60  # a longer recipe is forgotten


@contextmanager
def precision(bits: int) -> Iterator[None]:
    before, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = before


class Real:
    """A rational, or a ball with the recipe that made it, from which an exact tie can be recognised."""

    __slots__ = ("enclosure", "rational", "recipe")

    def __init__(self, rational: Any, enclosure: Any = None, recipe: Recipe | None = None) -> None:
        self.rational, self.enclosure, self.recipe = rational, enclosure, recipe

    @staticmethod
    def of(value: object) -> Real:
        if isinstance(value, Real):
            return value
        if isinstance(value, int | Fraction):
            return _rational(fmpq(value.numerator, value.denominator))
        raise TypeError(f"a {type(value).__name__} is not exact")

    @property
    def ball(self) -> Any:
        return self.enclosure if self.rational is None else arb(self.rational)

    def fraction(self) -> Fraction:
        """The number itself if it is rational, and otherwise the middle of its ball."""
        if self.rational is not None:
            return Fraction(int(self.rational.p), int(self.rational.q))
        mantissa, exponent = map(int, self.enclosure.mid().man_exp())
        if abs(mantissa.bit_length() + exponent) > MAX_BITS:
            raise Unknown("a number is too long to print")
        return Fraction(mantissa) * Fraction(2) ** exponent

    def sign(self) -> int:
        value = self.enclosure if self.rational is None else self.rational
        if value > 0:
            return 1
        if value < 0:
            return -1
        if self.rational is not None or (self.recipe and vanishes(self.recipe)):
            return 0
        raise Unknown(TOO_CLOSE)

    def __add__(self, other: Real | int) -> Real:
        other = Real.of(other)
        if self.rational is not None and other.rational is not None:
            return _rational(self.rational + other.rational)
        if self._is(0) or other._is(0):
            return other if self._is(0) else self
        return _ball(self.ball + other.ball, "add", self, other)

    def __mul__(self, other: Real | int) -> Real:
        other = Real.of(other)
        if self.rational is not None and other.rational is not None:
            return _rational(self.rational * other.rational)
        if self._is(0) or other._is(1):
            return self
        if self._is(1) or other._is(0):
            return other
        return _ball(self.ball * other.ball, "multiply", self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Real:
        return self * -1

    def __sub__(self, other: Real | int) -> Real:
        return Real.of(0) if self is other else self + -other

    def __rsub__(self, other: int) -> Real:
        return -self + other

    def __bool__(self) -> bool:
        return not self == 0  # noqa: SIM201

    def __truediv__(self, other: Real | int) -> Real:
        return self * Real.of(other)._reciprocal()

    def __rtruediv__(self, other: int) -> Real:
        return self._reciprocal() * other

    def __abs__(self) -> Real:
        return self.larger(-self) if self.rational is None else Real(abs(self.rational))

    def larger(self, other: Real | int) -> Real:
        """The maximum. It has an enclosure even where the two cannot be compared."""
        other = Real.of(other)
        try:
            order = (self - other).sign()
        except Unknown:
            return _ball(self.ball.union(other.ball), "unknown")
        return self if order > 0 or (order == 0 and self.rational is not None) else other

    def __pow__(self, exponent: Real | int | Fraction) -> Real:
        exponent = Real.of(exponent)
        power = exponent.rational
        if power is not None and power.q == 1:
            return self._whole_power(int(power.p))
        if self.sign() == 0 and exponent.sign() > 0:
            return Real.of(0)
        if self.sign() <= 0:
            raise Unknown("a power of a number that is not positive is undefined")
        if power is not None and power.q <= 16:
            return self._root(int(power.q))._whole_power(int(power.p))
        return (exponent * self.log()).exp()

    def exp(self) -> Real:
        return Real.of(1) if self._is(0) else _ball(self.ball.exp(), "exp", self)

    def log(self) -> Real:
        if self.sign() <= 0:
            raise Unknown("the logarithm of a number that is not positive is undefined")
        return Real.of(0) if self._is(1) else _ball(self.ball.log(), "log", self)

    def __lt__(self, other: Real | int) -> bool:
        return (self - other).sign() < 0

    def __le__(self, other: Real | int) -> bool:
        return (self - other).sign() <= 0

    def __gt__(self, other: Real | int) -> bool:
        return (self - other).sign() > 0

    def __ge__(self, other: Real | int) -> bool:
        return (self - other).sign() >= 0

    def __eq__(self, other: object) -> bool:
        return (self - Real.of(other)).sign() == 0

    def __repr__(self) -> str:
        return str(self.enclosure if self.rational is None else self.rational)

    def _is(self, value: int) -> bool:
        return self.rational is not None and bool(self.rational == value)

    def _reciprocal(self) -> Real:
        if self.sign() == 0:
            raise Unknown("a denominator is zero")
        return _ball(1 / self.ball, "invert", self) if self.rational is None else Real(1 / self.rational)

    def _whole_power(self, exponent: int) -> Real:
        if exponent < 0:
            return self._reciprocal()._whole_power(-exponent)
        if exponent.bit_length() > 64:
            raise Unknown("an exponent is too large")
        result = Real.of(1)
        for bit in f"{exponent:b}":
            result = result * result * self if bit == "1" else result * result
        return result

    def _root(self, degree: int) -> Real:
        if self.rational is not None:
            root = fmpq(self.rational.p.root(degree), self.rational.q.root(degree))
            if root**degree == self.rational:
                return Real(root)
        return _ball(self.ball.root(degree), "root", self, Real.of(degree))


def _rational(value: Any) -> Real:
    return Real(value) if value.height_bits() <= MAX_BITS else _ball(arb(value), "unknown")


def _ball(enclosure: Any, operation: str, *operands: Real) -> Real:
    if not enclosure.is_finite():
        raise Unknown("a number is too large")
    parts = tuple(operand.recipe or operand.rational for operand in operands)
    depth = 1 + max((part.depth for part in parts if isinstance(part, Recipe)), default=0)
    recipe = Recipe(operation, parts, depth) if depth <= MAX_DEPTH else Recipe("unknown", (), 1)
    return Real(None, enclosure, recipe)
