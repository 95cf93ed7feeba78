"""Instances of the classical inequalities at the terms of a pool."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations
from math import ceil, floor

from occheck.kernel.constants import enclosure
from occheck.kernel.context import Context
from occheck.kernel.matching import head, match
from occheck.kernel.polynomial import by_direction, monomial_term, term_of
from occheck.prover import mixtures
from occheck.prover.fact import Fact, combine, evident, law, part, specialise, summed
from occheck.prover.pool import Pool
from occheck.prover.properties import convexity_name
from occheck.prover.scope import Scope
from occheck.prover.squares import nonnegative_square, roots
from occheck.terms import Op, Sort, Term, lam, make, number, opened
from occheck.terms.build import (
    DIMENSION,
    L1,
    L2,
    LINF,
    SIMPLEX,
    between,
    both,
    dual,
    eq,
    inner,
    le,
    log,
    member,
    membership,
    norm,
    sqrt,
)

MOST_OF_A_KIND = 6
_PRECISION = 10**4


def facts(scope: Scope, pool: Pool, *, lean: bool) -> Iterator[Fact]:
    further = (_inner_products, _hoelder, _squared_products, _triangle, _sums, _roots, _exponentials)
    for kind in (_written, _coordinates, _chords, _series, *(() if lean else further)):
        for fact in kind(scope, pool):
            if fact:
                yield fact


Found = Iterator[Fact | None]


def _named(fact: Fact | None, name: str) -> Fact | None:
    return fact and fact.named(name)


def _written(scope: Scope, pool: Pool) -> Found:
    """The squares that the text has, before they were multiplied out."""
    for text in list(pool.texts):
        if text.op is Op.POW and text.args[1] is number(2) and pool.first_time("written", text):
            yield evident(le(0, text))
        if text.op is Op.NORM and pool.first_time("written", text):
            yield nonnegative_square(text)
        if text.op is Op.SUM and text.sort is Sort.SCALAR and scope.context.signs.nonnegative(text):
            yield evident(le(0, text)) if pool.first_time("written", text) else None
    for atom in pool.of(Op.ABS):
        if pool.first_time("sign", atom):
            yield from (evident(le(side, atom)) for side in (atom.args[0], -atom.args[0]))


def _norms(pool: Pool) -> list[Term]:
    return pool.of(Op.NORM)[: 2 * MOST_OF_A_KIND]


def _hoelder(scope: Scope, pool: Pool) -> Found:
    context, norms = scope.context, _norms(pool)
    triples = [
        (a.args[1], b.args[1], b.args[0]) for a, b in combinations(norms, 2) if a.args[0] is dual(b.args[0])
    ]
    kinds = dict.fromkeys(which for atom in norms for which in (atom.args[0], dual(atom.args[0])))
    products = [text for text in pool.texts if text.op is Op.INNER] + pool.of(Op.INNER)[:MOST_OF_A_KIND]
    triples += [(product.args[0], product.args[1], which) for product in products for which in kinds]
    for x, y, which in triples:
        if which is L2 and not pool.unsquared:  # between squared lengths, completing the square does better
            continue
        relevant = any(
            atom in pool
            for monomial in context.poly(inner(x, y))
            for atom, _ in monomial
            if atom.op is Op.INNER
        )
        if relevant and pool.first_time("Hoelder", x, y, which):
            name = "Cauchy-Schwarz" if which is L2 else "Hoelder's inequality"
            yield from (law("Hoelder's inequality", x=side, y=y, N=which).named(name) for side in (x, -x))


def _squared_products(_scope: Scope, pool: Pool) -> Found:
    for product in list(pool.squared):
        if product.op is Op.INNER and pool.first_time("Cauchy-Schwarz", product):
            x, y = product.args
            sides = [law("Hoelder's inequality", x=side, y=y, N=L2) for side in (x, -x)]
            yield combine(le(product**2, (norm(x) * norm(y)) ** 2), [(1, sides)]).named("Cauchy-Schwarz")


def _triangle(scope: Scope, pool: Pool) -> Found:
    context = scope.context
    norms = [atom for atom in _norms(pool) if atom in pool.unsquared or atom.args[0] is not L2]
    for whole in norms:
        which, vector = whole.args
        parts = by_direction(context.poly(vector))
        pieces = [term_of(share) * direction for direction, share in parts.items()] if len(parts) > 1 else []
        for other in norms:
            theirs = by_direction(context.poly(other.args[1]))
            for direction in (
                theirs if other is not whole and other.args[0] is which and len(theirs) > 1 else ()
            ):
                if direction in parts and len(theirs[direction]) == 1:
                    pieces.append(term_of(parts[direction]) / term_of(theirs[direction]) * other.args[1])
        for piece in map(context.canonical, pieces):
            if pool.first_time("triangle", whole, piece):
                yield law("triangle inequality", x=piece, y=vector - piece, N=which).named(
                    "triangle inequality"
                )


def _coordinates(scope: Scope, pool: Pool) -> Found:
    norms = pool.of(Op.NORM)
    for atom in norms:
        which, vector = atom.args
        if which is L1 and pool.first_time("coordinates", atom):
            yield law("l1 norm", x=vector)
        if which is LINF:
            definition = law("maximum norm", x=vector, c=atom)
            for i in list(pool.indices):
                if pool.first_time("coordinate", atom, i) and (each := scope.apply(part(definition, 0))):
                    yield scope.apply(specialise(each, i))
            if pool.first_time("coordinates", atom):
                yield scope.apply(part(law("maximum norm", x=vector, c=1), 1))
    for entry in pool.of(Op.COORD):
        x, i = entry.args
        if pool.first_time("probability", entry) and scope.context.evident(
            both(member(x, SIMPLEX), between(1, i, DIMENSION))
        ):
            whole = membership(x, SIMPLEX).args[1].args[0]
            share = _one_term(scope, whole, i)
            yield share and combine(le(entry, 1), [(1, [share]), (1, [evident(le(whole, 1))])])


def _inner_products(scope: Scope, pool: Pool) -> Found:
    norms = pool.of(Op.NORM)
    if scope.has_coordinates or any(atom.args[0] in (L1, LINF) for atom in norms) or pool.of(Op.COORD):
        pairs = [atom.args for atom in pool.of(Op.INNER)] + [
            (a.args[1],) * 2 for a in norms if a.args[0] is L2
        ]
        for x, y in pairs:
            if pool.first_time("coordinates", x, y):
                yield law("inner product", x=x, y=y)


def _sums(scope: Scope, pool: Pool) -> Found:
    context = scope.context
    sums = [atom for atom in pool.of(Op.SUM) if atom.sort is Sort.SCALAR][: 2 * MOST_OF_A_KIND]
    for whole in sums:
        low, high, fn = whole.args
        i, inside = context.ranging(low, high, make(Op.ADD, *sums))
        if whole in pool.squared:
            weights = [number(1), *[other.args[2](i) for other in sums if other.args[:2] == (low, high)]]
            for weight in weights:
                if (
                    weight is not fn(i)
                    and inside.signs.positive(weight)
                    and pool.first_time("CS", whole, weight)
                ):
                    u, v = lam(i, sqrt(weight)), lam(i, fn(i) / sqrt(weight))
                    yield law("Cauchy-Schwarz", m=low, n=high, u=u, v=v).named("Cauchy-Schwarz")
            for a, b in combinations(weights[1:], 2):
                for u, v in (
                    [(_half(inside, a), _half(inside, b))] if pool.first_time("CS", whole, a, b) else ()
                ):
                    if u and v and inside.poly(u * v) == inside.poly(fn(i)):
                        yield law("Cauchy-Schwarz", m=low, n=high, u=lam(i, u), v=lam(i, v)).named(
                            "Cauchy-Schwarz"
                        )
        for j in list(pool.indices):
            if (
                whole in sums[:2]
                and pool.first_time("term", whole, j)
                and context.evident(between(low, j, high))
            ):
                yield _one_term(scope, whole, j)
        if pool.first_time("sum", whole):
            yield from _hoeffding(scope, whole)
            yield from _swapped(whole)
    for text in list(pool.texts):
        if text.op is Op.SUM and text.sort is Sort.SCALAR and pool.first_time("written sum", text):
            yield from _hoeffding(scope, text)


def _half(context: Context, square: Term) -> Term | None:
    poly = context.poly(square)
    root = next(roots(context, next(iter(poly))), None) if len(poly) == 1 else None
    return root and root.term()


def _one_term(scope: Scope, whole: Term, j: Term) -> Fact | None:
    low, high, fn = whole.args
    sides = [
        scope.apply(law("sum of inequalities", m=m, n=n, u=fn)) for m, n in ((low, j - 1), (j + 1, high))
    ]
    return sides[0] and sides[1] and combine(le(fn(j), whole), [(1, [sides[0]]), (1, [sides[1]])])


def _series(scope: Scope, pool: Pool) -> Found:
    """The sums of 1/t and of 1/sqrt(t), against their integrals."""
    for whole in pool.of(Op.SUM):
        low, high, fn = whole.args
        if fn.symbols or not pool.first_time("series", whole) or not scope.context.evident(le(low, high)):
            continue
        t = scope.variable(Sort.INDEX, whole)
        if fn(t) is t**-1:
            tangent = law("tangent of exp", a=log(t) - log(t + 1))
            step = combine(le(0, log(t + 1) - log(t) - fn(t + 1)), [(1, [tangent])])
        elif fn(t) is t ** Fraction(-1, 2):
            square = (sqrt(t + 1) - sqrt(t)) ** 2 * fn(t + 1)
            step = combine(le(0, 2 * sqrt(t + 1) - 2 * sqrt(t) - fn(t + 1)), [(square, [])])
        else:
            continue
        yield summed(t, low, high - 1, step).named("sum against an integral") if low is number(1) else None


def _swapped(whole: Term) -> Found:
    i, body = opened(whole.args[2], whole)
    factors = body.args if body.op is Op.MUL else (body,)
    for nested in factors:
        if nested.op is Op.SUM and all(i.value not in end.symbols for end in nested.args[:2]):
            j, summand = opened(nested.args[2], whole, i)
            product = make(Op.MUL, *[summand if factor is nested else factor for factor in factors])
            m, n, p, q = *whole.args[:2], *nested.args[:2]
            yield law("order of summation", m=m, n=n, p=p, q=q, w=lam(i, lam(j, product)))


def _hoeffding(scope: Scope, whole: Term) -> Found:
    low, high, fn = whole.args
    i, inside = scope.context.ranging(low, high, fn)
    body = fn(i)
    # As written first: the normal form merges the factor with the exponentials in its weight.
    splits = [body.args] if body.op is Op.MUL and len(body.args) == 2 and body.args[1].op is Op.EXP else []
    for monomial in inside.poly(body) if not splits else ():
        for atom, exponent in monomial:
            if atom.op is Op.EXP:
                rest = monomial_term(tuple(f for f in monomial if f[0] is not atom))
                splits.append((rest, make(Op.EXP, exponent * atom.args[0])))
    for rest, power in splits:
        parts = list(scope.context.separated(inside.poly(power.args[0]), i))
        if len(parts) != 1:
            continue
        value, mass = monomial_term(parts[0][1]), make(Op.SUM, low, high, lam(i, rest))
        weight = rest if scope.context.evident(eq(mass, 1)) else rest / mass
        terms = {"u": lam(i, weight), "v": lam(i, value), "c": term_of(parts[0][0])}
        for a, b in ((0, 1), (-1, 0), (-1, 1)):
            if inside.evident(between(a, value, b)):
                lemma = law("Hoeffding's lemma", m=low, n=high, a=a, b=b, **terms)
                yield _named(scope.apply(lemma), "Hoeffding's lemma")
                break


def _roots(scope: Scope, pool: Pool) -> Found:
    context = scope.context
    radicals = list(pool.radicals)[:MOST_OF_A_KIND]
    for a, b in permutations([number(1), *radicals], 2):
        if pool.first_time("roots", a, b) and context.evident(le(a, b)):
            yield scope.apply(law("comparing squares", a=sqrt(a), b=sqrt(b)))
    for a, b in combinations(radicals, 2):
        if pool.first_time("means", a, b):
            yield nonnegative_square(sqrt(a) - sqrt(b))
    for atom in list(pool.denominators):
        if pool.first_time("reciprocal", atom):
            yield scope.apply(law("reciprocal", a=atom))
    for constant in (*map(sqrt, radicals), *pool.of(Op.LOG), *pool.of(Op.EXP)):
        if not pool.points and pool.first_time("constant", constant) and (ends := enclosure(constant)):
            yield evident(le(Fraction(floor(ends[0] * _PRECISION), _PRECISION), constant))
            yield evident(le(constant, Fraction(ceil(ends[1] * _PRECISION), _PRECISION)))


def _exponentials(scope: Scope, pool: Pool) -> Found:
    powers = list(pool.exponents)[:MOST_OF_A_KIND]
    found = dict.fromkeys([*pool.of(Op.LOG), *[text for text in pool.texts if text.op is Op.LOG]])
    logs = [each for each in found if scope.context.signs.positive(each.args[0])][:MOST_OF_A_KIND]
    arguments = [*powers, *logs, *[a - b for a, b in combinations([*powers, *logs], 2)]]
    arguments += [a + b for a, b in combinations(logs, 2)]
    for a in (side for argument in arguments for side in (argument, -argument)):
        if pool.first_time("exp", a):
            yield law("tangent of exp", a=a).named("tangent of exp")
    for a in powers:
        if pool.first_time("second order", a):
            for name in ("exp below zero", "exp below one"):
                yield _named(scope.apply(law(name, a=a)), "second-order bound on exp")


def _chords(scope: Scope, pool: Pool) -> Found:
    context = scope.context
    for rule in scope.rules:
        if rule.conclusion.op is not Op.CONVEX:
            continue
        x, body = opened(rule.conclusion.args[0], rule.conclusion)
        families: dict[tuple[Term, ...], list[Term]] = {}
        for term in (*pool.of(head(body)), *pool.texts) if body.op is Op.SYMBOL else ():
            values = match(body, term, (*rule.variables, x.value), context.canonical)
            if values and len(values) > len(rule.variables):
                families.setdefault(tuple(values[v] for v in rule.variables), []).append(
                    context.canonical(values[x.value])
                )
        for indices, points in families.items():
            for point in dict.fromkeys(points):
                if point.op not in (Op.ADD, Op.MUL, Op.SUM) or not pool.first_time(
                    rule, indices, point, len(points)
                ):
                    continue
                if convex := rule.at(scope, dict(zip(rule.variables, indices, strict=True))):
                    cited = convex._replace(names=tuple(n for n in convex.names if n.startswith("step ")))
                    yield from _below_chords(scope, pool, cited, point, points)


def _below_chords(scope: Scope, pool: Pool, convex: Fact, point: Term, others: list[Term]) -> Found:
    f, K, sigma, N = convex.claim.args
    for segment in mixtures.segments(scope.context, point, others):
        chord = mixtures.at_segment(scope, law("convexity", f=f, K=K, sigma=sigma, N=N), convex, segment)
        yield _named(chord, convexity_name(sigma))
    for text in (*[t for t in pool.texts if t.sort is Sort.VECTOR], point):
        if scope.context.canonical(text) is point and (terms := mixtures.average(scope.context, text)):
            jensen = law("Jensen's inequality", f=f, K=K, sigma=sigma, N=N, **terms)
            yield _named(scope.apply(jensen, convex), "Jensen's inequality")
            break
