"""How derivatives, minimisers and extrema are evaluated."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np

from occheck.numeric import arrays, solvers
from occheck.numeric.arithmetic import constant, diagonal
from occheck.numeric.arrays import Truth, all_of, require, stack
from occheck.numeric.clauses import CACHE_SIZE, mentions, open_lambda
from occheck.numeric.domains import EMPTY, Indices, points_of
from occheck.numeric.functions import Affine, Distance, Function
from occheck.numeric.norms import EUCLIDEAN
from occheck.numeric.obstacles import AT_A_KINK, OUTSIDE, Cyclic, Unknown
from occheck.numeric.polynomials import difference_of, divergence, expand, split_by
from occheck.numeric.sets import Finite, Set, Where
from occheck.numeric.setting import Setting
from occheck.numeric.tape import Array, Symbolic, Tape, raw
from occheck.terms import EXTREMA, Op, Sort, Term, build, fresh, lam, make, opened

if TYPE_CHECKING:
    from occheck.numeric.evaluator import Evaluator, Rule, Scope, Value

SOLVING_WORK = 10  # in evaluated terms


def _analysed(evaluator: Evaluator, fn: Term, scope: Scope) -> Function | None:
    try:
        return evaluator.function(fn, scope)
    except Unknown:
        return None


def _differentiate(operation: Callable[[Array], Array], point: Array) -> Array:
    if isinstance(point, Symbolic):
        raise Unknown(OUTSIDE)
    tape = Tape()
    variable = tape.watch(point)
    value = operation(variable)
    if isinstance(value, Symbolic):
        raise Unknown(OUTSIDE)
    return tape.gradients(value, [variable])[0] + raw(value) * 0  # undefined where the value is


def _taped_gradient(evaluator: Evaluator, fn: Term, scope: Scope, point: Array) -> Array:
    return _differentiate(lambda x: evaluator.lift(evaluator.apply(fn, scope, x)), point)


def _gradient(evaluator: Evaluator, term: Term, scope: Scope) -> Value:
    fn, place = term.args
    function = _analysed(evaluator, fn, scope) if fn.value is Sort.VECTOR else None
    if function is None or any(isinstance(piece, Distance) for _, piece in function.pieces):
        return _taped_gradient(evaluator, fn, scope, evaluator.array(place, scope))
    point = _unless_irrelevant(evaluator, function, place, scope)
    return function.linear if point is None else function.gradient(point)


def _unless_irrelevant(evaluator: Evaluator, function: Function, place: Term, scope: Scope) -> Value | None:
    """The point. A gradient that is constant may help to define it, as a perfect hint does."""
    try:
        return evaluator.value(place, scope)
    except Cyclic:
        if not function.is_affine:
            raise
        evaluator.duties.append((None, build.eq(place, place), scope))
        return None


def _hessian(evaluator: Evaluator, term: Term, scope: Scope) -> Array:
    fn, point = term.args[0], evaluator.value(term.args[1], scope)
    function = _analysed(evaluator, fn, scope)
    if function is not None and function.is_quadratic:
        return diagonal(function.diagonal)
    return stack(
        [
            _differentiate(lambda x, row=row: _taped_gradient(evaluator, fn, scope, x)[row], point)  # type: ignore[misc]
            for row in range(evaluator.dimension)
        ]
    )


def subgradient(evaluator: Evaluator, fn: Term, place: Term, scope: Scope) -> Array:
    """A subgradient on the whole space, and so on any set."""
    function = evaluator.function(fn, scope)
    point = _unless_irrelevant(evaluator, function, place, scope)
    if point is None or function.is_affine:
        return function.linear
    if isinstance(point, Affine):
        raise Unknown(OUTSIDE)
    return require(solvers.is_convex(function) > 0, function.subgradient(point), "a subgradient is not known")


def is_differentiable(function: Function, domain: Set) -> Truth:
    """True where it is differentiable at every point of the set."""
    if function.entropy is not None and not (isinstance(domain, Where) and domain.positive):
        low = domain.box().low
        if low is None or not (low > 0).all():
            return arrays.UNDECIDED
    for _, piece in function.pieces:
        piece.smoothness()
    rounded = [arrays.everywhere(arrays.truth((k.width > 0) | (raw(k.weight) == 0))) for k in function.kinks]
    return np.maximum(all_of(*rounded), arrays.UNDECIDED)


@lru_cache(CACHE_SIZE)
def core(fn: Term) -> Term:
    """A simpler function with the same minimisers: a Euclidean norm is squared."""
    variable, body = open_lambda(fn)
    if body.op is Op.MUL and len(body.args) == 2 and constant(body.args[0]):
        return lam(variable, body.args[0] * core(lam(variable, body.args[1]))(variable))
    if body.op is Op.NORM and body.args[0] is build.L2:
        return lam(variable, body**2)
    return fn


def minimiser(evaluator: Evaluator, fn: Term, domain: Term, scope: Scope) -> Value:
    if fn.value is Sort.INDEX:
        indices, values = _enumerated(evaluator, fn, domain, scope)
        plain = arrays.decisive(values)
        least = evaluator.numbers.at_most(plain, plain.min(axis=0))
        row = int((least > 0).sum(axis=1).argmax())  # the batch shares its indices
        evaluator.admissible = all_of(evaluator.admissible, least[row])
        return indices[row]
    points = points_of(evaluator, domain, fn.value, scope)
    if isinstance(points, Finite) and fn.value is Sort.VECTOR:
        costs = [evaluator.lift(evaluator.apply(fn, scope, point)) for point in points.vertices()]
        return arrays.cheapest(points.points, stack(costs))
    function = evaluator.function(core(fn), scope)
    evaluator.work += SOLVING_WORK * (1 + len(function.kinks)) ** 2
    point = solvers.minimiser(function, points, evaluator.numbers)
    return point if fn.value is Sort.VECTOR else point[0]


def _enumerated(evaluator: Evaluator, fn: Term, domain: Term, scope: Scope) -> tuple[list[int], Array]:
    indices = evaluator.value(domain, scope)
    members = indices.members(evaluator) if isinstance(indices, Indices) else []
    if not members:
        raise Unknown(EMPTY)
    return members, stack([evaluator.lift(evaluator.apply(fn, scope, index)) for index in members])


def minimum(evaluator: Evaluator, fn: Term, domain: Term, scope: Scope) -> Array:
    if fn.value is Sort.INDEX:
        return -arrays.largest(-_enumerated(evaluator, fn, domain, scope)[1])
    return evaluator.lift(evaluator.apply(fn, scope, minimiser(evaluator, fn, domain, scope)))


def _extremum(evaluator: Evaluator, term: Term, scope: Scope) -> Value:
    key = evaluator.key(term, scope)
    if key is None or key not in evaluator.memo:
        evaluator.memo[key] = _method(evaluator.setting, term)(evaluator, scope)
    return evaluator.memo[key]


@lru_cache(CACHE_SIZE)
def _method(setting: Setting, term: Term) -> Callable[[Evaluator, Scope], Value]:
    """How to find an extremum. Every one that is found is attained, so MAX and SUP agree."""
    fn, domain = term.args
    is_least = term.op in (Op.MIN, Op.INF)
    variable, body = opened(fn, domain)
    if fn.value is not Sort.INDEX:
        if (simpler := _simplified(term, variable, body)) is not None:
            return lambda evaluator, scope: evaluator.array(simpler, scope)
        if not is_least and (method := _special_maximum(setting, variable, body, domain)):
            return method
    if is_least:
        return lambda evaluator, scope: minimum(evaluator, fn, domain, scope)
    negative = lam(variable, -body)
    return lambda evaluator, scope: -minimum(evaluator, negative, domain, scope)


def _simplified(term: Term, variable: Term, body: Term) -> Term | None:
    """The extremum as a term in simpler ones."""
    domain = term.args[1]
    same_way = (Op.MIN, Op.INF) if term.op in (Op.MIN, Op.INF) else (Op.MAX, Op.SUP)

    def over(value: Term) -> Term:
        return make(term.op, lam(variable, value), domain)

    if body.op in same_way and not mentions(body.args[1], variable):
        other, inside = opened(body.args[0], variable, domain)

        def over_other(value: Term) -> Term:
            return make(body.op, lam(other, value), body.args[1])

        if other.sort is Sort.INDEX:
            return over_other(over(inside))
        if parts := split_by(inside, variable, other):
            return over(parts[0]) + over_other(parts[1])
    if body.op is Op.ABS and term.op in (Op.MAX, Op.SUP):
        return make(Op.LARGER, over(body.args[0]), over(-body.args[0]))
    return None


def _special_maximum(
    setting: Setting, variable: Term, body: Term, domain: Term
) -> Callable[[Evaluator, Scope], Value] | None:
    """The greatest gradient, distance or Bregman divergence, under an increasing function."""
    variables = [variable]
    if body.op in (Op.MAX, Op.SUP) and body.args[1] is domain:
        other, body = opened(body.args[0], variable, domain)
        variables.append(other)
    size, rebuild = _norm_inside(body, variables)
    if len(variables) == 2 and (potential := _potential(setting.inlined(size), variables)):
        return partial(_greatest_divergence, potential, domain, rebuild)
    if size.op is not Op.NORM or mentions(size.args[0], *variables) or body.op in EXTREMA:
        return None
    norm, vector = size.args
    is_diameter = len(variables) == 2 and difference_of(vector, *variables)
    fn = vector.args[0] if vector.op is Op.GRADIENT and vector.args[1] is variable else None
    if not is_diameter and (fn is None or len(variables) == 2 or mentions(fn, variable)):
        return None

    def method(evaluator: Evaluator, scope: Scope) -> Value:
        points, which = points_of(evaluator, domain, Sort.VECTOR, scope), evaluator.value(norm, scope)
        if fn is None or is_diameter:
            return evaluator.apply(rebuild, scope, points.diameter(which))
        function = evaluator.function(fn, scope)
        steepest = solvers.steepest(function, points, which)
        return evaluator.apply(
            rebuild, scope, require(is_differentiable(function, points) > 0, steepest, AT_A_KINK)
        )

    return method


def _potential(term: Term, variables: list[Term]) -> Term | None:
    """The function of which the term is the Bregman divergence."""
    gradients = [part for part in term.subterms() if part.op is Op.GRADIENT and not part.loose]
    for fn in (part.args[0] for part in gradients if not mentions(part.args[0], *variables)):
        if any(expand(term) == expand(divergence(fn, a, b)) for a, b in permutations(variables)):
            return fn
    return None


def _greatest_divergence(fn: Term, domain: Term, rebuild: Term, evaluator: Evaluator, scope: Scope) -> Value:
    function, points = evaluator.function(fn, scope), points_of(evaluator, domain, Sort.VECTOR, scope)
    if not function.is_quadratic:
        raise Unknown(OUTSIDE)
    curvature, diameter = solvers.isotropic(function.diagonal), points.diameter(EUCLIDEAN)
    return evaluator.apply(
        rebuild, scope, require(curvature >= 0, curvature * diameter * diameter / 2, OUTSIDE)
    )


def _norm_inside(body: Term, variables: list[Term]) -> tuple[Term, Term]:
    """The body as an increasing function of some part that is not negative: the part, and the function."""
    hole = fresh(Sort.SCALAR, body, *variables)
    inside = [arg for arg in body.args if mentions(arg, *variables)]
    others = [constant(arg) for arg in body.args if not mentions(arg, *variables)]
    increasing = body.op is Op.MUL or (body.op is Op.POW and inside == [body.args[0]])
    if increasing and len(inside) == 1 and all(other is not None and other > 0 for other in others):
        part, rebuild = _norm_inside(inside[0], variables)
        return part, lam(
            hole, body.with_args(rebuild(hole) if arg is inside[0] else arg for arg in body.args)
        )
    return body, lam(hole, hole)


RULES: dict[Op, Rule] = {
    Op.DERIVATIVE: _gradient,
    Op.GRADIENT: _gradient,
    Op.HESSIAN: _hessian,
    Op.ARGMIN: lambda evaluator, term, scope: minimiser(evaluator, term.args[0], term.args[1], scope),
    **dict.fromkeys(EXTREMA, _extremum),
}
