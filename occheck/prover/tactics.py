"""From a claim of any shape down to inequalities that the search can settle."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from occheck.kernel.normal import meaning
from occheck.kernel.polynomial import inverse, monomial_term, term_of
from occheck.prover import search, variants
from occheck.prover.fact import (
    Fact,
    by_cases,
    combine,
    detach,
    evident,
    fix,
    law,
    part,
    restate,
    suppose,
    together,
    using,
)
from occheck.prover.scope import Scope
from occheck.prover.work import Budget
from occheck.terms import ORDERS, Op, Sort, Term, make
from occheck.terms.build import L2, SIMPLEX, le, lt, slack

Tactic = Callable[[Scope, Term], Fact | None]

_DEFINED_BY = {  # the law, and its names for the claim's arguments
    Op.CONVEX: ("convexity", ("f", "K", "sigma", "N")),
    Op.CONVEX_SET: ("convex set", ("K",)),
    Op.LIPSCHITZ: ("Lipschitz bound", ("f", "K", "c", "N")),
    Op.SMOOTH: ("smoothness", ("f", "K", "c", "N")),
    Op.SUBGRADIENT: ("subgradient", ("g", "f", "K", "x")),
}


def decompose(scope: Scope, claim: Term, relation: Tactic) -> Fact | None:
    """Take the claim apart, and hand each inequality or equation of vectors to `relation`."""
    if fact := scope.establish(claim):
        return fact

    def prove(inner: Term) -> Fact | None:
        return decompose(scope, inner, relation)

    def backwards(implication: Fact) -> Fact | None:
        condition = prove(implication.claim.args[0])
        return condition and restate(claim, detach(implication, condition))

    args = claim.args
    match claim.op:
        case Op.AND:
            parts = []
            for conjunct in args:
                if (fact := prove(conjunct)) is None:
                    return None
                parts.append(fact)
            return together(*parts)
        case Op.IMPLIES:
            fact = decompose(scope.supposing(args[0]), args[1], relation)
            return fact and suppose(args[0], fact)
        case Op.FORALL:
            x = scope.variable(args[0].value, claim)
            fact = decompose(scope.reserving(x), args[0](x), relation)
            return fact and fix(x, fact)
        case op if op in ORDERS:
            return relation(scope, claim)
        case Op.EQ if args[0].sort is Sort.MATRIX:
            return backwards(law("equal matrices", A=args[0], B=args[1]))
        case Op.EQ if args[0].sort is Sort.VECTOR:
            return relation(scope, claim) or backwards(law("equal vectors", x=args[0], y=args[1], N=L2))
        case Op.EQ if Sort.SCALAR.accepts(args[0].sort):
            sides = prove(make(Op.AND, le(*args), le(*args[::-1])))
            return sides and using([sides], [], evident(claim))
        case Op.NE if Sort.SCALAR.accepts(args[0].sort):
            side = prove(lt(*args)) or prove(lt(*args[::-1]))
            return side and using([side], [], evident(claim))
        case op if op in _DEFINED_BY:
            name, symbols = _DEFINED_BY[op]
            terms = dict(zip(symbols, args, strict=True))
            ways = [part(law(name, **terms), 1), *(_criteria(scope, terms) if op is Op.CONVEX else ())]
            return next(filter(None, map(backwards, ways)), None)
        case Op.CONTINUOUS:
            entropy = law("continuity of entropy")
            same = scope.context.canonical(entropy.claim) is scope.context.canonical(claim)
            return restate(claim, entropy) if same else None
    meant = meaning(scope.context, claim)
    fact = prove(meant) if meant.op is not claim.op else None
    return fact and restate(claim, fact)


def _criteria(scope: Scope, terms: dict[str, Term]) -> Iterator[Fact]:
    on_simplex = scope.context.canonical(terms["K"]) is SIMPLEX
    if scope.allows("Hessian criterion"):
        yield law("Hessian criterion" + " on the simplex" * on_simplex, **terms).named("Hessian criterion")
    if scope.allows("monotone gradient criterion"):
        yield law("monotone gradient criterion", **terms).named("monotone gradient criterion")


def combination(scope: Scope, claim: Term, budget: Budget) -> Fact | None:
    """Search for a combination, after clearing any sums from the denominators."""
    context, sort = scope.context, claim.args[0].sort
    poly = context.poly(slack(claim))
    if (denominator := variants.compound_denominator(context, poly)) is None:
        return search.inequality(scope, claim, budget)
    op = {Op.GE: Op.LE, Op.GT: Op.LT}.get(claim.op, claim.op)
    whole = make(op, term_of({}, sort), term_of(variants.cleared(context, poly, denominator), sort))
    has_sum = any(atom.op is Op.SUM for monomial in poly for atom, _ in monomial)
    if has_sum and (fact := search.inequality(scope, claim, budget)):
        return fact
    fact = search.inequality(scope.hinting(claim), whole, budget)
    return fact and combine(claim, [(monomial_term(inverse(denominator)), [fact])])


def split(scope: Scope, claim: Term, either: Fact, relation: Tactic) -> Fact | None:
    first = decompose(scope.supposing(either.claim.args[0]), claim, relation)
    second = first and decompose(scope.supposing(either.claim.args[1]), claim, relation)
    return first and second and by_cases(either, first, second)
