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
    """`Fraction` works out its hash and its parts anew on each call, and they are asked for all the time."""

    __slots__ = ("denominator", "hashed", "numerator")
    hashed: int
    numerator: int
    denominator: int

    def __hash__(self) -> int:  # type: ignore[override]
        return self.hashed

    def __neg__(self) -> Fraction:
        return _fraction(-self.numerator, self.denominator)  # type: ignore[return-value]

    def __repr__(self) -> str:
        return repr(Fraction(self))

    def __deepcopy__(self, memo: object = None) -> _Fraction:
        return self

    __copy__ = __deepcopy__

    def __reduce__(self) -> tuple[type[Fraction], tuple[int, int]]:
        return Fraction, (self.numerator, self.denominator)


@remembered
def _fraction(top: int, bottom: int) -> Rational:
    if top % bottom == 0:
        return top // bottom
    value, plain = _Fraction(top, bottom), Fraction(top, bottom)
    value.numerator, value.denominator, value.hashed = plain.numerator, plain.denominator, hash(plain)
    return value


def tidy(value: Rational) -> Rational:
    """Whole numbers as `int`, which is many times faster than `Fraction`."""
    return _fraction(value.numerator, value.denominator)


def magnitude(value: Rational) -> Rational:
    return -value if value.numerator < 0 else value


def ratio(top: Rational, bottom: Rational) -> Rational:
    return _fraction(top.numerator * bottom.denominator, top.denominator * bottom.numerator)


def times(a: Rational, b: Rational) -> Rational:
    if type(a) is int and type(b) is int:
        return a * b
    return _fraction(a.numerator * b.numerator, a.denominator * b.denominator)


def add_to(total: Poly, monomial: Monomial, value: Rational) -> None:
    if (old := total.get(monomial)) is not None:
        value = _fraction(
            old.numerator * value.denominator + value.numerator * old.denominator,
            old.denominator * value.denominator,
        )
    if value:
        total[monomial] = value
    elif old is not None:
        del total[monomial]


def accumulate(total: Poly, poly: Poly, factor: Rational = 1) -> Poly:
    """Add `factor * poly` to `total`, in place."""
    is_whole = type(factor) is int
    for monomial, coefficient in poly.items():
        if is_whole and type(coefficient) is int and monomial not in total and factor:
            total[monomial] = coefficient * factor
        else:
            add_to(total, monomial, times(coefficient, factor))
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


@remembered
def inverse(monomial: Monomial) -> Monomial:
    return tuple([(atom, -exponent) for atom, exponent in monomial])


def by_direction(poly: Poly) -> dict[Term, Poly]:
    """The scalar coefficient of each vector or matrix atom."""
    parts: dict[Term, Poly] = {}
    for monomial, coefficient in poly.items():
        direction, scalars = _directed(monomial)
        parts.setdefault(direction, {})[scalars] = coefficient
    return parts


@remembered
def _directed(monomial: Monomial) -> tuple[Term, Monomial]:
    (direction,) = [atom for atom, _ in monomial if atom.sort in (Sort.VECTOR, Sort.MATRIX)]
    return direction, tuple([factor for factor in monomial if factor[0] is not direction])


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
        return ZERO if sort is Sort.VECTOR else 0 * IDENTITY if sort is Sort.MATRIX else number(0)
    return _sum_of(*poly.items())


@remembered
def _sum_of(*items: tuple[Monomial, Rational]) -> Term:
    parts = [
        monomial_term(*item) for item in sorted(items, key=lambda item: _monomial_key(item[0]), reverse=True)
    ]
    return parts[0] if len(parts) == 1 else make(Op.ADD, *parts)


def _atom_key(factor: tuple[Term, Rational]) -> int:
    return factor[0].key


@remembered
def _monomial_key(monomial: Monomial) -> list[tuple[int, Rational]]:
    return [(atom.key, exponent) for atom, exponent in monomial]
