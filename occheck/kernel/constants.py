"""Rational enclosures of constants such as sqrt(2 log 2)."""

from __future__ import annotations

import decimal
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from occheck.terms import Op, Term
from occheck.terms.build import exp, log

Interval = tuple[Fraction, Fraction]

_DIGITS = 50
_MARGIN = Fraction(1, 10 ** (_DIGITS - 2))  # decimal rounds exp and ln correctly, to within half a digit
_LARGEST_EXPONENT = 1000


def enclosure(term: Term) -> Interval | None:
    """Two numbers that the term lies between, or None if it is not a constant that can be evaluated."""
    if term.op is Op.NUMBER:
        return Fraction(term.value), Fraction(term.value)
    if term.op is Op.POW:
        return enclosure(exp(term.args[1] * log(term.args[0])))
    if term.op not in (Op.ADD, Op.MUL, Op.EXP, Op.LOG):
        return None
    parts = [part for part in map(enclosure, term.args) if part]
    if len(parts) < len(term.args):
        return None
    low, high = parts[0]
    if term.op is Op.EXP:
        return _increasing(decimal.Context.exp, low, high) if max(-low, high) < _LARGEST_EXPONENT else None
    if term.op is Op.LOG:
        return _increasing(decimal.Context.ln, low, high) if low > 0 else None
    for a, b in parts[1:]:
        ends = [low + a, high + b] if term.op is Op.ADD else [low * a, low * b, high * a, high * b]
        low, high = min(ends), max(ends)
    return low, high


def _increasing(fn: Callable[[decimal.Context, Decimal], Decimal], low: Fraction, high: Fraction) -> Interval:
    def value(point: Fraction, rounding: str) -> Fraction:
        digits = decimal.Context(prec=_DIGITS, rounding=rounding)
        return Fraction(fn(digits, digits.divide(point.numerator, point.denominator)))

    low, high = value(low, decimal.ROUND_FLOOR), value(high, decimal.ROUND_CEILING)
    return low - abs(low) * _MARGIN, high + abs(high) * _MARGIN
