"""Products, powers, absolute values, exponentials and logarithms in normal form.

Every term has a value, so that no rule needs a side condition that it cannot see: a power that is
undefined counts as 0, and an undefined logarithm as some unknown number. A law such as x/x = 1 is
applied only where the context shows its condition.
"""

from __future__ import annotations

from math import floor
from typing import TYPE_CHECKING

from occheck.kernel.polynomial import (
    Monomial,
    Poly,
    Rejected,
    accumulate,
    add_to,
    constant,
    inverse,
    leading,
    magnitude,
    merge,
    monomial_term,
    ratio,
    scale,
    single,
    term_of,
    tidy,
    times,
)
from occheck.terms import Op, Rational, Term, make, number
from occheck.terms.build import L2
from occheck.terms.term import remembered

if TYPE_CHECKING:
    from occheck.kernel.context import Context

LARGEST_PRODUCT = 2500  # pairs of monomials
LARGEST_EXPONENT = 64
LARGEST_POWER = 100_000  # bits
_COMPOUND = (Op.ADD, Op.MUL, Op.VECTOR)


def multiply(context: Context, left: Poly, right: Poly) -> Poly:
    if len(left) * len(right) > LARGEST_PRODUCT:
        raise Rejected("a product is too large to expand")
    total: Poly = {}
    for first, a in left.items():
        for second, b in right.items():
            product, expands = _product(first, second)
            if expands:
                accumulate(total, _expand(context, product), times(a, b))
            else:
                add_to(total, product, times(a, b))
    return total


@remembered
def _product(first: Monomial, second: Monomial) -> tuple[Monomial, bool]:
    product = merge(first, second)
    return product, any(_whole_power(*factor) for factor in product)


def _whole_power(atom: Term, exponent: Rational) -> int:
    """How much of the exponent can be multiplied out: sqrt(a + b)^2, |a|^2, ||a + b||^2."""
    if atom.op is Op.NUMBER:
        return floor(exponent)
    if atom.op in (Op.ADD, Op.MUL):
        return int(exponent >= 1)
    is_length = atom.op is Op.NORM and atom.args[0] is L2 and atom.args[1].op in _COMPOUND
    return 2 if (is_length or atom.op is Op.ABS) and exponent >= 2 else 0


def _expand(context: Context, monomial: Monomial) -> Poly:
    for atom, exponent in monomial:
        if not (taken := _whole_power(atom, exponent)):
            continue
        if atom.op is Op.NUMBER:
            if abs(taken) > LARGEST_EXPONENT:
                raise Rejected("a number is too large")
            value = constant(atom.value**taken if taken > 0 else ratio(1, atom.value**-taken))
        elif atom.op is Op.ABS:
            value = context.poly(atom.args[0] ** 2)
        elif atom.op is Op.NORM:
            value = context.poly(make(Op.INNER, atom.args[1], atom.args[1]))
        else:
            value = context.poly(atom)
        return multiply(context, value, {merge(monomial, ((atom, -taken),)): 1})
    return {monomial: 1}


def content(context: Context, poly: Poly) -> tuple[Poly, Poly]:
    """A positive monomial and what is left of `poly`, the same for all its positive multiples."""
    common = tuple([factor for factor in _least_powers(*poly) if context.signs.positive(factor[0])])
    rest = multiply(context, poly, {inverse(common): 1}) if common else poly
    size = magnitude(rest[leading(rest)]) if rest else 1
    return {common: size}, rest if size == 1 else scale(rest, ratio(1, size))


@remembered
def _least_powers(*monomials: Monomial) -> Monomial:
    tables = [dict(monomial) for monomial in monomials]
    common: Monomial = ()
    for atom in {atom: None for table in tables for atom in table}:
        if least := min(table.get(atom, 0) for table in tables):
            common = merge(common, ((atom, least),))
    return common


def power(context: Context, base: Poly, exponent: Rational) -> Poly:
    if magnitude(exponent) > LARGEST_EXPONENT:
        return context.atom(term_of(base) ** exponent)
    bits = max([max(c.numerator.bit_length(), c.denominator.bit_length()) for c in base.values()], default=0)
    if bits * abs(exponent.numerator) > exponent.denominator * LARGEST_POWER:
        raise Rejected("a number is too large")
    result = constant(1)
    if exponent.denominator == 1 and exponent >= 0:
        for _ in range(int(exponent)):
            result = multiply(context, result, base)
        return result
    if len(base) > 1:
        unit, base = content(context, base)
        result = power(context, unit, exponent)
    if len(base) > 1:
        if exponent.denominator == 1 and _reversed(context, base):
            result, base = scale(result, -1 if exponent % 2 else 1), scale(base, -1)
        return multiply(context, result, _raise(context, term_of(base), exponent))
    for monomial, coefficient in base.items():
        unsigned: Monomial = ()
        for atom, own in (*_prime_factors(magnitude(coefficient)), *monomial):
            if exponent.denominator == 1 or own.denominator > 1 or context.signs.nonnegative(atom):
                result = multiply(context, result, _raise(context, atom, tidy(own * exponent)))
            elif own % 2 == 0:
                size = absolute(context, context.poly(atom))
                result = multiply(context, result, power(context, size, tidy(own * exponent)))
            else:
                unsigned += ((atom, own),)
        sign = 1 if coefficient > 0 else -1
        if exponent.denominator == 1:
            return scale(result, sign if exponent % 2 else 1)
        if unsigned or sign < 0:
            return multiply(context, result, _raise(context, monomial_term(unsigned, sign), exponent))
        return result
    return {}


def _raise(context: Context, atom: Term, exponent: Rational) -> Poly:
    if exponent.denominator > 1 and (atom.op is Op.POW or not context.signs.nonnegative(atom)):
        return context.atom(atom**exponent)
    if exponent < 0 and not context.signs.nonzero(atom):
        return power(context, context.atom(atom**-1), -exponent)
    return _expand(context, ((atom, exponent),))


def _prime_factors(value: Rational) -> Monomial:
    """Factors above the search's reach stay together, which loses nothing but canonicity."""
    factors: Monomial = ()
    for rest, sign in ((value.numerator, 1), (value.denominator, -1)):
        for divisor in range(2, 200):
            if divisor * divisor > rest:
                break
            while rest % divisor == 0:
                rest //= divisor
                factors = merge(factors, ((number(divisor), sign),))
        if rest > 1:
            factors = merge(factors, ((number(rest), sign),))
    return factors


def _reversed(context: Context, poly: Poly) -> bool:
    """Whether -poly is the better of the two to make an atom of."""
    if context.signs.holds(poly):
        return False
    return context.signs.holds(scale(poly, -1)) or poly[leading(poly)] < 0


def absolute(context: Context, poly: Poly) -> Poly:
    for signed in (poly, scale(poly, -1)):
        if context.signs.holds(signed):
            return signed
    result, poly = content(context, poly)
    if len(poly) > 1:
        inside = term_of(scale(poly, -1) if poly[leading(poly)] < 0 else poly)
        return multiply(context, result, context.atom(make(Op.ABS, inside)))
    for atom, exponent in leading(poly):
        if exponent.denominator > 1 or exponent % 2 == 0 or context.signs.nonnegative(atom):
            factor: Poly = {((atom, exponent),): 1}
        else:
            factor = power(context, context.atom(make(Op.ABS, atom)), exponent)
        result = multiply(context, result, factor)
    return result if poly else {}


def exponential(context: Context, poly: Poly) -> Poly:
    result = constant(1)
    for monomial, coefficient in poly.items():
        inside = monomial_term(monomial)
        if inside.op is Op.LOG and context.signs.positive(inside.args[0]):
            factor = power(context, context.poly(inside.args[0]), coefficient)
        else:
            factor = {((make(Op.EXP, inside), coefficient),): 1}
        result = multiply(context, result, factor)
    return result


def logarithm(context: Context, poly: Poly) -> Poly:
    if not context.signs.holds(poly, strict=True):
        return context.atom(make(Op.LOG, term_of(poly)))
    unit, rest = content(context, poly)
    total = {} if rest == constant(1) else context.atom(make(Op.LOG, term_of(rest)))
    for monomial, coefficient in unit.items():
        for atom, exponent in (*_prime_factors(coefficient), *monomial):
            part = context.poly(atom.args[0]) if atom.op is Op.EXP else single(make(Op.LOG, atom))
            total = accumulate(dict(total), part, exponent)
    return total
