"""Restate a claim about all vectors as one that can be computed: a named property, or an extremum.

A restatement implies the original, and is equivalent to it if it is marked as exact.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from occheck.numeric.clauses import CACHE_SIZE, Clause, clauses, membership, mentions, region
from occheck.numeric.definitions import index_count
from occheck.numeric.obstacles import Unknown
from occheck.numeric.polynomials import divergence, expand, multiple
from occheck.terms import ORDERS, Op, Sort, Symbol, Term, build, fresh, lam, make, number, substitute
from occheck.terms.build import dual, gradient, inner, is_strict, norm, ordered


class Restated(NamedTuple):
    """A clause whose conditions mention only its indices. Any other variables are left in the conclusion."""

    indices: tuple[Term, ...]
    conditions: tuple[Term, ...]
    conclusion: Term
    exact: bool


@lru_cache(CACHE_SIZE)
def restated(claim: Term, free: frozenset[Symbol] = frozenset()) -> tuple[Restated, ...]:
    """The claim's parts. The `free` functions are members of the family, which ignore later arguments."""
    parts = (
        clause._replace(conclusion=_pinned(clause.conclusion, clause, free)) for clause in clauses(claim)
    )
    return tuple(part for clause in parts for part in _restate(clause))


def _pinned(term: Term, clause: Clause, free: frozenset[Symbol]) -> Term:
    """The term with zero for each variable that is an ignored argument."""
    if free.isdisjoint(term.symbols):
        return term
    args = [_pinned(arg, clause, free) for arg in term.args]
    for place in range(index_count(term.value) + 1, len(args)) if term.value in free else ():
        if args[place] in clause.points:
            args[place] = build.ZERO if args[place].sort is Sort.VECTOR else number(0)
    return term.with_args(args)


def _restate(clause: Clause) -> Iterator[Restated]:
    inside = tuple(condition for condition in clause.conditions if mentions(condition, *clause.points))
    outside = tuple(condition for condition in clause.conditions if condition not in inside)
    for conclusion, exact in _conclusions(clause.points, inside, clause.conclusion):
        yield Restated(clause.indices, outside, conclusion, exact)


def _conclusions(
    points: tuple[Term, ...], conditions: tuple[Term, ...], claim: Term
) -> list[tuple[Term, bool]]:
    if not points:
        return [(claim, True)]
    for condition in conditions:
        if condition.op is Op.SUBGRADIENT and condition.args[0] in points:
            return [(part, False) for part in _with_gradient(points, conditions, claim, condition)]
    for part in claim.subterms():
        if (
            part.op is Op.HESSIAN
            and not part.loose
            and part.args[1] in points
            and not mentions(part.args[0], *points)
        ):
            return [
                (conclusion, False) for conclusion in _with_constant_hessian(points, conditions, claim, part)
            ]
    regions = {}
    for point in points:
        others = [other for other in points if other is not point]
        regions[point] = region(
            point, [c for c in conditions if mentions(c, point) and not mentions(c, *others)]
        )
    exact = all(sum(mentions(condition, point) for point in points) == 1 for condition in conditions)
    if not all(mentions(claim, point) for point in points):
        points, exact = tuple(point for point in points if mentions(claim, point)), False
    if claim.op is Op.EQ and Sort.SCALAR.accepts(claim.args[0].sort):
        halves = (build.le(*claim.args), build.le(*claim.args[::-1]))
        return [(_as_extremum(half, points, regions), exact) for half in halves]
    if claim.op in ORDERS:
        with suppress(Unknown):
            if not is_strict(claim) and (named := _as_property(build.slack(claim), points, regions)):
                return [(part, False) for part in named]
        return [(_as_extremum(claim, points, regions), exact and not is_strict(claim))]
    if claim.op is Op.IN and (parts := _as_convex_set(claim, points, regions)):
        return [(part, False) for part in parts]
    for point in reversed(points):
        claim = build.forall([point], build.member(point, regions[point]), claim)
    return [(claim, exact)]


def _with_gradient(
    points: tuple[Term, ...], conditions: tuple[Term, ...], claim: Term, given: Term
) -> list[Term]:
    """A function that is differentiable on the whole space has no subgradient but its gradient."""
    vector, fn, domain, place = given.args
    if mentions(fn, *points) or mentions(domain, *points) or mentions(place, vector):
        return [make(Op.OR)]
    rest = tuple(point for point in points if point is not vector)
    kept = tuple(condition for condition in conditions if not mentions(condition, vector))
    conclusions = _conclusions(rest, kept, substitute(claim, {vector.value: gradient(fn, place)}))
    needs = [build.eq(domain, build.SPACE), _everywhere(Op.DIFFERENTIABLE, fn, build.SPACE)]
    return [*needs, *(part for part, _ in conclusions)]


def _with_constant_hessian(
    points: tuple[Term, ...], conditions: tuple[Term, ...], claim: Term, hessian: Term
) -> list[Term]:
    fn, point = hessian.args
    at_zero = make(Op.HESSIAN, fn, build.ZERO)

    def replaced(term: Term) -> Term:
        return at_zero if term is hessian else term.with_args(map(replaced, term.args))

    constant = build.forall([point], build.TRUE, build.eq(hessian, at_zero))
    return [constant, *(part for part, _ in _conclusions(points, conditions, replaced(claim)))]


def _everywhere(op: Op, fn: Term, domain: Term) -> Term:
    x = fresh(Sort.VECTOR, fn, domain)
    return build.forall([x], build.member(x, domain), make(op, fn, x))


def _as_extremum(claim: Term, points: tuple[Term, ...], regions: dict[Term, Term]) -> Term:
    small, large = ordered(claim)
    compare = build.lt if is_strict(claim) else build.le

    def over(op: Op, body: Term) -> Term:
        for point in reversed(points):
            body = make(op, lam(point, body), regions[point])
        return body

    if not mentions(large, *points):
        return compare(over(Op.SUP, small), large)
    if not mentions(small, *points):
        return compare(small, over(Op.INF, large))
    return compare(over(Op.SUP, small - large), 0)


def _as_property(slack: Term, points: tuple[Term, ...], regions: dict[Term, Term]) -> list[Term] | None:
    """Convexity, smoothness or a Lipschitz bound that makes the slack nonnegative."""
    vectors = [point for point in points if point.sort is Sort.VECTOR]
    weights = [point for point in points if point.sort is not Sort.VECTOR]
    if len(weights) == len(points) == 3:
        return _as_convex_in_a_number(slack, points, regions)
    if len(vectors) != 2 or len(weights) > 1:
        return None
    parts = [part for part in slack.subterms() if not part.loose]
    norms = [*(part.args[0] for part in parts if part.op is Op.NORM), build.L2]
    for a, b in permutations(vectors):
        for fn in _functions(parts, a, points):
            for which in dict.fromkeys(norms):
                for base, unit, conclude in _templates(fn, which, a, b, weights, regions):
                    if expand(unit) and (factor := multiple(slack - base, unit, *points)) is not None:
                        return [substitute(part, {_FACTOR.value: factor}) for part in conclude]
    return None


def _as_convex_in_a_number(
    slack: Term, points: tuple[Term, ...], regions: dict[Term, Term]
) -> list[Term] | None:
    parts = [part for part in slack.subterms() if not part.loose]
    for a, b, w in permutations(points):
        for f in _functions(parts, a, points):
            if f.value is Sort.SCALAR and expand(slack) == expand(_chord(f, a, b, w)):
                x = fresh(Sort.VECTOR, f)
                convex = make(Op.CONVEX, lam(x, f(build.coord(x, 1))), build.SPACE, 0, build.L2)
                return [convex, *_is_share(w, regions[w])]
    return None


def _chord(f: Term, a: Term, b: Term, w: Term) -> Term:
    """How far the chord lies above the function."""
    return w * f(a) + (1 - w) * f(b) - f(w * a + (1 - w) * b)


def _functions(parts: list[Term], a: Term, points: tuple[Term, ...]) -> dict[Term, None]:
    found = [part.args[0] for part in parts if part.op in (Op.GRADIENT, Op.HESSIAN)]
    found += [
        lam(a, part) for part in parts if part.op is Op.SYMBOL and part.sort is Sort.SCALAR and a in part.args
    ]
    return dict.fromkeys(fn for fn in found if not mentions(fn, *points))


_FACTOR = build.variable("#factor", Sort.SCALAR)


def _templates(
    f: Term, which: Term, a: Term, b: Term, weights: list[Term], regions: dict[Term, Term]
) -> Iterator[tuple[Term, Term, list[Term]]]:
    """Each (base, unit, claims) says that the claims make `base + factor * unit` nonnegative."""
    domain = regions[a] if regions[a] is regions[b] else build.SPACE
    distance = norm(a - b, which)

    def named(op: Op, value: Term, on: Term = domain) -> Term:
        return make(op, f, on, value, which)

    if weights:
        w = weights[0]
        yield (
            _chord(f, a, b, w),
            -w * (1 - w) * distance**2,
            [named(Op.CONVEX, 2 * _FACTOR), *_is_share(w, regions[w])],
        )
        return
    # These need the segment between the two points, and a gradient at its ends.
    regular = [make(Op.CONVEX_SET, domain), _everywhere(Op.DIFFERENTIABLE, f, domain)]
    gap = divergence(f, a, b)
    change = gradient(f, a) - gradient(f, b)
    yield gap, -(distance**2), [named(Op.CONVEX, 2 * _FACTOR), *regular]
    yield inner(change, a - b), -(distance**2), [named(Op.CONVEX, _FACTOR), *regular]
    for upper in (gap, build.absolute(gap)):
        yield -upper, distance**2, [named(Op.SMOOTH, 2 * _FACTOR), *regular]
    yield -norm(change, dual(which)), distance, [named(Op.SMOOTH, _FACTOR)]
    for rise in (f(a) - f(b), build.absolute(f(a) - f(b))):
        yield -rise, distance, [named(Op.LIPSCHITZ, _FACTOR)]


def _as_convex_set(claim: Term, points: tuple[Term, ...], regions: dict[Term, Term]) -> list[Term] | None:
    element, domain = claim.args
    for a, b, w in permutations(points) if len(points) == 3 else ():
        fits = (
            a.sort is b.sort is Sort.VECTOR and w.sort is Sort.SCALAR and regions[a] is regions[b] is domain
        )
        if fits and expand(element) == expand(w * a + (1 - w) * b):
            return [make(Op.CONVEX_SET, domain), *_is_share(w, regions[w])]
    return None


def _is_share(variable: Term, interval: Term) -> list[Term]:
    """Claims that a set of numbers lies between 0 and 1."""
    parts = clauses(membership(build.member(variable, interval)))
    bounds = [part.conclusion for part in parts if not part.conditions and not part.variables]
    closed = region(variable, [build.le(*ordered(bound)) for bound in bounds if bound.op in ORDERS])
    least, greatest = (make(op, lam(variable, variable), closed) for op in (Op.INF, Op.SUP))
    return [build.le(0, least), build.le(greatest, 1)]
