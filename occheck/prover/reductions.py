"""Ways to turn an inequality into others that the search can settle: squares, logarithms and cases."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

from occheck.kernel.polynomial import Monomial, inverse, merge, monomial_term, term_of
from occheck.prover import extrema, variants
from occheck.prover.fact import (
    PREMISE,
    Fact,
    by_cases,
    combine,
    detach,
    evident,
    law,
    part,
    specialise,
    using,
)
from occheck.prover.pool import is_parameter
from occheck.prover.rules import Rule
from occheck.prover.scope import Scope
from occheck.prover.tactics import Tactic, combination, decompose, split
from occheck.prover.work import LEAN, QUICK, Budget
from occheck.terms import Op, Rational, Sort, Term, make
from occheck.terms.build import L2, LINF, TRUE, eq, forall, le, log, norm, slack


def directly(*budgets: Budget) -> Tactic:
    """Search for a combination, if need be after squaring both sides or a split into cases."""

    def plain(scope: Scope, claim: Term) -> Fact | None:
        return next(filter(None, (combination(scope, claim, budget) for budget in budgets)), None)

    def tactic(scope: Scope, claim: Term) -> Fact | None:
        if claim.op is Op.EQ:
            return plain(scope, claim)
        return (
            extrema.by_every_point(scope, claim, tactic)
            or _by_naming(scope, claim, plain)
            or _by_common_factor(scope, claim, plain)
            or plain(scope, claim)
            or extrema.by_definition(scope, claim, tactic)
            or extrema.by_vertex(scope, claim, tactic)
            or by_logarithms(scope, claim, plain)
            or by_squares(scope, claim, plain)
            or _by_sign(scope, claim, plain)
            or _by_coordinates(scope, claim, plain)
            or _by_vanishing(scope, claim, plain)
        )

    return tactic


quickly = directly(LEAN, QUICK)


def by_earlier_estimate(scope: Scope, claim: Term) -> Fact | None:
    """Put the constants that earlier lines worked out into the nearest bound on the same thing."""
    earlier = [rule for rule in scope.rules if any(name.startswith(PREMISE) for name in rule.names)]
    for rule in earlier if claim.op is Op.LE else ():
        if rule.conclusion.op is Op.LE and rule.conclusion.args[0] is claim.args[0]:
            bound = rule.conclusion.args[1]
            if not is_parameter(bound) or not (first := rule.at(scope, {s: s() for s in rule.variables})):
                continue
            values = [fact for each in earlier if _fixes(each, bound) and (fact := each.at(scope, {}))]
            rest = decompose(reduce(Scope.rewriting, values, scope), le(bound, claim.args[1]), quickly)
            return rest and combine(claim, [(1, [first]), (1, [using([], values, rest)])])
    return None


def _fixes(rule: Rule, bound: Term) -> bool:
    """Whether it gives a number for one of the bound's constants."""
    if rule.conclusion.op is not Op.EQ or rule.variables:
        return False
    name, value = rule.conclusion.args
    return name.op is Op.SYMBOL and not name.args and name.value in bound.symbols and not value.symbols


def by_squares(scope: Scope, claim: Term, relation: Tactic) -> Fact | None:
    poly = scope.context.poly(slack(claim))
    has_sum = any(atom.op is Op.SUM and exponent == 1 for monomial in poly for atom, exponent in monomial)
    if (
        claim.op in (Op.LT, Op.GT)
        or len(poly) > (2 if has_sum else 4)
        or not any(map(variants.has_root, poly))
    ):
        return None
    a, b = variants.two_sides(poly)
    comparison = law("comparing squares", a=a, b=b)
    vectors = [vector for monomial, size in poly.items() if (vector := _as_length(monomial, size))]
    # Two lengths are compared through their difference, as when a projection is shown not to stretch.
    between = [norm(vectors[0] + sign * vectors[1]) for sign in (1, -1) if len(vectors) == len(poly) == 2]
    condition = decompose(scope.hinting(claim, *between), comparison.claim.args[0], relation)
    return condition and combine(claim, [(1, [detach(comparison, condition)])])


def _as_length(monomial: Monomial, coefficient: Rational) -> Term | None:
    """The vector of which this is the Euclidean length, up to its sign."""
    lengths = [factor for factor in monomial if factor[0].op is Op.NORM]
    if len(lengths) != 1 or lengths[0][1] != 1 or lengths[0][0].args[0] is not L2:
        return None
    return monomial_term(merge(monomial, inverse((*lengths,))), coefficient) * lengths[0][0].args[1]


def _by_naming(scope: Scope, claim: Term, relation: Tactic) -> Fact | None:
    """Give each compound vector a name, as in Young's inequality for two differences."""
    places = [arg for part in claim.subterms() if part.op in (Op.NORM, Op.INNER) for arg in part.args]
    vectors = list(dict.fromkeys(arg for arg in places if arg.sort is Sort.VECTOR))
    counts = [sum(vector in side.subterms() for side in claim.args) for vector in vectors]
    if (
        min(counts, default=0) < 2
        or any(v.loose for v in vectors)
        or all(v.op is not Op.ADD for v in vectors)
    ):
        return None
    names: dict[Term, Term] = {}
    for vector in vectors:
        names[vector] = scope.variable(Sort.VECTOR, claim, *names.values())
    bare = replace(scope, rules=tuple(rule for rule in scope.rules if is_parameter(rule.conclusion)))
    fact = decompose(bare, forall(list(names.values()), TRUE, _renamed(claim, names)), relation)
    return fact and reduce(specialise, vectors, fact)


def _renamed(term: Term, names: Mapping[Term, Term]) -> Term:
    return names.get(term) or term.with_args(_renamed(arg, names) for arg in term.args)


def _by_common_factor(scope: Scope, claim: Term, relation: Tactic) -> Fact | None:
    """Cancel a square that both sides are written as multiples of, before it is multiplied out."""
    context, (left, right) = scope.context, claim.args
    if claim.op not in (Op.LE, Op.GE) or not left.op is right.op is Op.MUL:
        return None
    for factor in [factor for factor in left.args if factor in right.args]:
        if len(context.poly(factor)) > 1 and context.signs.nonnegative(factor):
            places = ((side.args, side.args.index(factor)) for side in claim.args)
            rest = relation(scope, claim.with_args(make(Op.MUL, *a[:k], *a[k + 1 :]) for a, k in places))
            return rest and combine(claim, [(factor, [rest])])
    return None


def by_logarithms(scope: Scope, claim: Term, relation: Tactic) -> Fact | None:
    """Compare two products over the rounds by their logarithms, which are sums."""
    poly = scope.context.poly(slack(claim))
    is_product = any(atom.op is Op.EXP and atom.args[0].op is Op.SUM for m in poly for atom, _ in m)
    if claim.op not in (Op.LE, Op.GE) or not is_product:
        return None
    a, b = variants.two_sides(poly)
    if len(poly) != 2 or not scope.context.signs.positive(a * b):
        return None
    logs = relation(scope, le(log(a), log(b)))
    return logs and combine(claim, [(a, [law("tangent of exp", a=log(b) - log(a))]), (a, [logs])])


def _by_sign(scope: Scope, claim: Term, relation: Tactic) -> Fact | None:
    for monomial, coefficient in scope.context.poly(slack(claim)).items():
        for atom, _ in monomial:
            if atom.op is Op.ABS and coefficient < 0:
                return split(scope, claim, law("order", a=0, b=atom.args[0]), relation)
    return None


def _by_vanishing(scope: Scope, claim: Term, relation: Tactic) -> Fact | None:
    """In p log p, treat p = 0 apart."""
    signs = scope.context.signs
    for monomial in scope.context.poly(slack(claim)):
        for p in [atom.args[0] for atom, _ in monomial if atom.op is Op.LOG]:
            if p.op in (Op.SYMBOL, Op.COORD) and signs.nonnegative(p) and not signs.positive(p):
                return _at_and_above_zero(scope, claim, p, relation)
    return None


def _at_and_above_zero(scope: Scope, claim: Term, value: Term, relation: Tactic) -> Fact | None:
    either = law("order", a=value, b=0)
    pinned = evident(eq(value, 0))
    early = decompose(scope.supposing(either.claim.args[0]).rewriting(pinned), claim, relation)
    late = early and decompose(scope.supposing(either.claim.args[1]), claim, relation)
    return early and late and by_cases(either, using([], [pinned], early), late)


def _by_coordinates(scope: Scope, claim: Term, relation: Tactic) -> Fact | None:
    """Bound a maximum norm by bounding each coordinate."""
    poly = scope.context.poly(slack(claim))
    for monomial, coefficient in poly.items():
        if len(monomial) == 1 and monomial[0][1] == 1 and coefficient < 0 and claim.op in (Op.LE, Op.GE):
            atom = monomial[0][0]
            if atom.op is Op.NORM and atom.args[0] is LINF:
                rest = term_of({m: c for m, c in poly.items() if m != monomial}) / -coefficient
                definition = part(law("maximum norm", x=atom.args[1], c=rest), 1)
                each = decompose(
                    scope,
                    definition.claim.args[0],
                    lambda s, c: relation(s, c) or by_squares(s, c, relation),
                )
                return each and combine(claim, [(-coefficient, [detach(definition, each)])])
    return None
