"""Polynomials over atoms, which are terms that the normal form does not look into.

Exponents are rational. An atom has a negative one only if it is known to be nonzero, and a fractional
one only if it is known to be nonnegative, so exponents may always be added. A vector or a matrix is a
polynomial with exactly one atom of that sort in each monomial.
"""

from __future__ import annotations

from fractions import Fraction

from occheck.terms import Op, Rational, Sort, Term, make, number
from occheck.terms.build import IDENTITY, ZERO
from occheck.terms.term import remembered

Monomial = tuple[tuple[Term, Rational], ...]  # sorted by the atoms' keys
Poly = dict[Monomial, Rational]  # no coefficient is zero; never changed once it is shared


class Rejected(Exception):
    """A certificate that does not prove its claim."""


def constant(value: Rational) -> Poly:
    return {(): value} if value else {}


def single(atom: Term) -> Poly:
    return {((atom, 1),): 1}


def as_constant(poly: Poly) -> Rational | None:
    return poly.get((), 0) if len(poly) == (() in poly) else None


class _Fraction(Fraction):
    """Monomials are hashed all the time, and `Fraction` works its hash out anew on each call."""

    __slots__ = ("hashed",)
    hashed: int

    def __hash__(self) -> int:  # type: ignore[override]
        return self.hashed

    def __repr__(self) -> str:
        return repr(Fraction(self))

    def __reduce__(self) -> tuple[type[Fraction], tuple[int, int]]:
        return Fraction, (self.numerator, self.denominator)


@remembered
def _lowest_terms(top: int, bottom: int) -> Fraction:
    value = _Fraction(top, bottom)
    value.hashed = hash(Fraction(top, bottom))
    return value


def tidy(value: Rational) -> Rational:
    """Whole numbers as `int`, which is many times faster than `Fraction`."""
    return value.numerator if value.denominator == 1 else _lowest_terms(value.numerator, value.denominator)


def magnitude(value: Rational) -> Rational:
    return -value if value < 0 else value


def ratio(top: Rational, bottom: Rational) -> Rational:
    return top * bottom if bottom in (1, -1) else tidy(Fraction(top, bottom))


def accumulate(total: Poly, poly: Poly, factor: Rational = 1) -> Poly:
    """Add `factor * poly` to `total`, in place."""
    for monomial, coefficient in poly.items():
        value = total.get(monomial, 0) + (coefficient if factor == 1 else coefficient * factor)
        if value:
            total[monomial] = value if type(value) is int else tidy(value)
        else:
            total.pop(monomial, None)
    return total


def add(left: Poly, right: Poly, factor: Rational = 1) -> Poly:
    return accumulate(dict(left), right, factor)


def scale(poly: Poly, factor: Rational) -> Poly:
    return accumulate({}, poly, factor)


@remembered
def merge(left: Monomial, right: Monomial) -> Monomial:
    """The product, with exponents added and nothing expanded."""
    if not left or not right:
        return left or right
    exponents = dict(left)
    for atom, exponent in right:
        exponents[atom] = tidy(exponents[atom] + exponent) if atom in exponents else exponent
    return tuple(sorted([factor for factor in exponents.items() if factor[1]], key=_atom_key))


def inverse(monomial: Monomial) -> Monomial:
    return tuple([(atom, -exponent) for atom, exponent in monomial])


def by_direction(poly: Poly) -> dict[Term, Poly]:
    """The scalar coefficient of each vector or matrix atom."""
    parts: dict[Term, Poly] = {}
    for monomial, coefficient in poly.items():
        (direction,) = [atom for atom, _ in monomial if atom.sort in (Sort.VECTOR, Sort.MATRIX)]
        scalars = tuple([factor for factor in monomial if factor[0] is not direction])
        parts.setdefault(direction, {})[scalars] = coefficient
    return parts


def leading(poly: Poly) -> Monomial:
    """The same choice of monomial in every process; the constant comes last."""
    return max(poly, key=_monomial_key)


@remembered
def monomial_term(monomial: Monomial, coefficient: Rational = 1) -> Term:
    factors = [atom if exponent == 1 else atom**exponent for atom, exponent in monomial]
    if coefficient != 1 or not factors:
        factors.insert(0, number(coefficient))
    return factors[0] if len(factors) == 1 else make(Op.MUL, *factors)


def term_of(poly: Poly, sort: Sort = Sort.SCALAR) -> Term:
    """The one term that stands for this polynomial."""
    if not poly:
        return {Sort.VECTOR: ZERO, Sort.MATRIX: 0 * IDENTITY}.get(sort) or number(0)
    parts = [monomial_term(m, poly[m]) for m in sorted(poly, key=_monomial_key, reverse=True)]
    return parts[0] if len(parts) == 1 else make(Op.ADD, *parts)


def _atom_key(factor: tuple[Term, Rational]) -> int:
    return factor[0].key


def _monomial_key(monomial: Monomial) -> list[tuple[int, Rational]]:
    return [(atom.key, exponent) for atom, exponent in monomial]
