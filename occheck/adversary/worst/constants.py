"""The constants of a statement, as rationals.

One that is irrational, such as a step size 1/sqrt(T), is rounded once to `PRECISION` bits. What follows
is then exact, so that terms which should cancel do.
"""

from __future__ import annotations

from flint import arb, ctx, fmpq

from occheck.adversary.worst.forms import NoForm
from occheck.terms import Op, Rational

PRECISION = 120
MAX_BITS = 200_000
_ROUNDING = fmpq(1, 2 ** (PRECISION - 30))
_SIGNS = {Op.LE: (-1, 0), Op.LT: (-1,), Op.GE: (0, 1), Op.GT: (1,), Op.EQ: (0,), Op.NE: (-1, 1)}


def rational(value: Rational) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def power(base: fmpq, exponent: fmpq) -> fmpq:
    if base.height_bits() * abs(exponent) > MAX_BITS:
        raise NoForm("a constant is too large")
    if (base == 0 and exponent < 0) or (base < 0 and exponent.q != 1):
        raise NoForm("a constant is undefined")
    if exponent.q == 1:
        return base ** int(exponent.p)
    if exponent.q < PRECISION:
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return root ** int(exponent.p)
    with ctx.workprec(PRECISION):
        return _rounded(arb(base) ** arb(exponent))


def transcendental(op: Op, value: fmpq) -> fmpq:
    with ctx.workprec(PRECISION):
        return _rounded(arb(value).exp() if op is Op.EXP else arb(value).log())


def holds(relation: Op, left: fmpq, right: fmpq) -> bool:
    """Compare two constants. Those that differ only by rounding are equal."""
    difference = left - right
    if difference.q != 1 and abs(difference) < _ROUNDING * abs(left):
        return 0 in _SIGNS[relation]
    return (difference > 0) - (difference < 0) in _SIGNS[relation]


def _rounded(ball: arb) -> fmpq:
    if not ball.is_finite():
        raise NoForm("a constant is undefined")
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * power(fmpq(2), fmpq(exponent))
