"""A convex function at an average of points: the chord inequality and Jensen's."""

from __future__ import annotations

from occheck.kernel.matching import head, match
from occheck.prover import mixtures
from occheck.prover.fact import Fact, Facts, law, named
from occheck.prover.pool import Pool
from occheck.prover.properties import convexity_name
from occheck.prover.rules import Rule
from occheck.prover.scope import Scope
from occheck.terms import Op, Sort, Term, opened

_COMPOUND = (Op.ADD, Op.MUL, Op.SUM)


def chords(scope: Scope, pool: Pool) -> Facts:
    for rule in [rule for rule in scope.rules if rule.conclusion.op is Op.CONVEX]:
        for indices, points in _evaluations(scope, pool, rule).items():
            new = [p for p in points if p.op in _COMPOUND and pool.first_time(rule, indices, p, len(points))]
            if new and (convex := rule.at(scope, dict(zip(rule.variables, indices, strict=True)))):
                for point in new:
                    yield from _below_chords(scope, pool, convex.citing_only(), point, list(points))


def _evaluations(scope: Scope, pool: Pool, rule: Rule) -> dict[tuple[Term, ...], dict[Term, None]]:
    """For each function of the rule's family, the points at which the pool evaluates it."""
    x, body = opened(rule.conclusion.args[0], rule.conclusion)
    found: dict[tuple[Term, ...], dict[Term, None]] = {}
    for term in (*pool.of(head(body)), *pool.texts) if body.op is Op.SYMBOL else ():
        values = match(body, term, (*rule.variables, x.value), scope.context.canonical)
        if values and len(values) > len(rule.variables):
            indices = tuple(values[variable] for variable in rule.variables)
            found.setdefault(indices, {})[scope.context.canonical(values[x.value])] = None
    return found


def _below_chords(scope: Scope, pool: Pool, convex: Fact, point: Term, others: list[Term]) -> Facts:
    f, K, sigma, N = convex.claim.args
    for segment in mixtures.segments(scope.context, point, others):
        chord = mixtures.at_segment(scope, law("convexity", f=f, K=K, sigma=sigma, N=N), convex, segment)
        yield named(chord, convexity_name(sigma))
    for text in (*[text for text in pool.texts if text.sort is Sort.VECTOR], point):
        if scope.context.canonical(text) is point and (terms := mixtures.average(scope.context, text)):
            jensen = law("Jensen's inequality", f=f, K=K, sigma=sigma, N=N, **terms)
            yield named(scope.apply(jensen, convex), "Jensen's inequality")
            break
