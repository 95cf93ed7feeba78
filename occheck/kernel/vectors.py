"""Inner products, norms, coordinates and matrix products in normal form. No dimension is ever fixed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from occheck.kernel import derivatives
from occheck.kernel.polynomial import (
    Poly,
    accumulate,
    as_constant,
    by_direction,
    constant,
    leading,
    monomial_term,
    ratio,
    scale,
    term_of,
)
from occheck.kernel.scalars import absolute, content, multiply
from occheck.terms import Op, Sort, Term, fresh, lam, make
from occheck.terms.build import DIMENSION, L2, between, coord, total

if TYPE_CHECKING:
    from occheck.kernel.context import Context


def _linear(context: Context, vector: Poly, image: Callable[[Term], Poly]) -> Poly:
    result: Poly = {}
    for direction, coefficient in by_direction(vector).items():
        accumulate(result, multiply(context, coefficient, image(direction)))
    return result


def _is_coordinate(context: Context, index: Term) -> bool:
    return context.evident(between(1, index, DIMENSION))


def inner(context: Context, left: Poly, right: Poly) -> Poly:
    return _linear(context, left, lambda a: _linear(context, right, lambda b: _gram(context, a, b)))


def _gram(context: Context, a: Term, b: Term) -> Poly:
    for first, second in ((a, b), (b, a)):
        if first.op is Op.BASIS and _is_coordinate(context, first.args[0]):
            return context.poly(coord(second, first.args[0]))
    if Op.VECTOR in (a.op, b.op):
        i = fresh(Sort.INDEX, a, b)
        return context.poly(total(i, 1, DIMENSION, coord(a, i) * coord(b, i)))
    if a is b:
        return {((make(Op.NORM, L2, a), 2),): 1}
    return context.atom(make(Op.INNER, *sorted((a, b), key=lambda atom: atom.key)))


def norm(context: Context, which: Term, vector: Poly) -> Poly:
    """Whatever factor all the coefficients share is taken outside."""
    if not vector:
        return {}
    parts = sorted(by_direction(vector).items(), key=lambda part: part[0].key)
    shared = parts[0][1]
    pivot = leading(shared)
    ratios = [ratio(coefficient.get(pivot, 0), shared[pivot]) for _, coefficient in parts]
    if all(coefficient == scale(shared, r) for (_, coefficient), r in zip(parts, ratios, strict=True)):
        factor = absolute(context, shared)
        rest: Poly = {((direction, 1),): r for (direction, _), r in zip(parts, ratios, strict=True)}
    else:
        factor, rest = content(context, vector)
        rest = scale(rest, -1) if rest and rest[leading(rest)] < 0 else rest
    return multiply(context, factor, context.atom(make(Op.NORM, which, term_of(rest, Sort.VECTOR))))


def coordinate(context: Context, vector: Poly, index: Term) -> Poly:
    def entry(direction: Term) -> Poly:
        if direction.op is Op.VECTOR and _is_coordinate(context, index):
            return context.poly(direction.args[0](index))
        if direction.op is Op.BASIS and _is_coordinate(context, index):
            apart = as_constant(context.poly(direction.args[0] - index))
            if apart is not None:
                return constant(int(apart == 0))
        return context.atom(coord(direction, index))

    return _linear(context, vector, entry)


def tabulated(context: Context, fn: Term) -> Poly:
    """The vector with coordinates fn(i)."""
    i, inside = context.ranging(1, DIMENSION, fn)
    result: Poly = {}
    for factor, varying in context.separated(inside.poly(fn(i)), i):
        entry = monomial_term(varying)
        if entry.op is Op.COORD and entry.args[1] is i and i.value not in entry.args[0].symbols:
            direction = context.poly(entry.args[0])
        else:
            direction = context.atom(make(Op.VECTOR, lam(i, entry)))
        accumulate(result, multiply(context, factor, direction))
    return result


def applied(context: Context, matrix: Poly, vector: Poly) -> Poly:
    def image(operator: Term, direction: Term) -> Poly:
        if operator.op is Op.IDENTITY:
            return context.poly(direction)
        if operator.op is Op.DIAGONAL:
            i = fresh(Sort.INDEX, operator, direction)
            return tabulated(context, lam(i, coord(operator.args[0], i) * coord(direction, i)))
        product = make(Op.MATVEC, operator, direction)
        return derivatives.evaluated(context, product) if operator.op is Op.HESSIAN else context.atom(product)

    return _linear(context, matrix, lambda m: _linear(context, vector, lambda v: image(m, v)))
