"""Terms multiplied out, so that two ways to write one inequality can be recognised."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache, reduce

from occheck.numeric.arithmetic import constant
from occheck.numeric.clauses import CACHE_SIZE, mentions
from occheck.numeric.obstacles import Unknown
from occheck.terms import Op, Sort, Term, build, make, number

Monomial = tuple[Term, ...]  # its factors, in a fixed order
Polynomial = dict[Monomial, Fraction]

MAX_MONOMIALS = 400


@lru_cache(CACHE_SIZE)
def expand(term: Term) -> Polynomial:
    """A scalar or vector as a sum of products. The result is shared: do not change it."""
    if (value := constant(term)) is not None:
        return {(): value} if value else {}
    match term.op:
        case Op.ZERO:
            return {}
        case Op.ADD:
            return _collect([item for arg in term.args for item in expand(arg).items()])
        case Op.MUL:
            return reduce(_product, map(expand, term.args))
        case Op.POW if constant(term.args[1]) == 2:
            return _product(expand(term.args[0]), expand(term.args[0]))
        case Op.INNER:
            return _product(*map(expand, term.args))
        case Op.NORM | Op.ABS:
            signs = (rebuild(expand(sign), sign.sort) for sign in (term.args[-1], -term.args[-1]))
            return {(term.with_args((*term.args[:-1], min(signs, key=_order))),): Fraction(1)}
    args = [
        rebuild(expand(arg), arg.sort) if arg.sort in (Sort.VECTOR, Sort.SCALAR) else arg for arg in term.args
    ]
    return {(term.with_args(args),): Fraction(1)}


def rebuild(polynomial: Polynomial, sort: Sort = Sort.SCALAR) -> Term:
    monomials = sorted(polynomial, key=lambda monomial: [factor.key for factor in monomial])
    parts = [make(Op.MUL, number(polynomial[monomial]), *monomial) for monomial in monomials]
    parts = [part.args[1] if len(part.args) == 2 and part.args[0] is number(1) else part for part in parts]
    if not parts:
        return build.ZERO if sort is Sort.VECTOR else number(0)
    return parts[0] if len(parts) == 1 else make(Op.ADD, *parts)


def multiple(term: Term, unit: Term, *variables: Term) -> Term | None:
    """The factor, free of the variables, by which `unit` gives the term."""
    leading, size = next(iter(expand(unit).items()))
    factor = rebuild(
        {
            tuple(part for part in monomial if not mentions(part, *variables)): coefficient / size
            for monomial, coefficient in expand(term).items()
            if tuple(part for part in monomial if mentions(part, *variables)) == leading
        }
    )
    return None if expand(term - factor * unit) else factor


def divergence(fn: Term, point: Term, base: Term) -> Term:
    """How far a function lies above its tangent at `base`."""
    return fn(point) - fn(base) - build.inner(build.gradient(fn, base), point - base)


def difference_of(vector: Term, first: Term, second: Term) -> bool:
    if not first.sort is second.sort is Sort.VECTOR:
        return False
    return expand(vector) in (expand(first - second), expand(second - first))


def split_by(term: Term, first: Term, second: Term) -> tuple[Term, Term] | None:
    """The term as a sum of a part without `second` and a part without `first`."""
    parts: tuple[Polynomial, Polynomial] = {}, {}
    for monomial, coefficient in expand(term).items():
        parts[any(mentions(factor, second) for factor in monomial)][monomial] = coefficient
    return None if mentions(rebuild(parts[1]), first) else (rebuild(parts[0]), rebuild(parts[1]))


def _order(term: Term) -> int:
    return term.key


def _collect(items: list[tuple[Monomial, Fraction]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in items:
        total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    """Two vectors multiply to their inner product."""
    if len(left) * len(right) > MAX_MONOMIALS:
        raise Unknown("a hypothesis is too long to analyse")
    items = []
    for first, a in left.items():
        for second, b in right.items():
            factors = sorted(first + second, key=_order)
            vectors = [factor for factor in factors if factor.sort is Sort.VECTOR]
            if len(vectors) == 2:
                factors = sorted(
                    [build.inner(*vectors), *(f for f in factors if f not in vectors)], key=_order
                )
            items.append((tuple(factors), a * b))
    return _collect(items)
