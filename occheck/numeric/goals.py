"""A claim as the simple claims that make it up. To break any one of them is to break it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from occheck.numeric.clauses import membership, spelled_out
from occheck.terms import Hypothesis, Op, Origin, Reading, Sort, Span, Symbol, Term, build, fresh, make
from occheck.terms.build import both, forall, gradient, implies, le, member, norm

_NAMES = {Sort.INDEX: "ijkmn", Sort.VECTOR: "xyzvpq", Sort.SCALAR: (r"\alpha", r"\lambda", *"abc")}


@lru_cache(256)
def goals(reading: Reading) -> tuple[Reading, ...]:
    """Readings whose claims have no quantifier: each quantified variable becomes a free symbol."""
    taken = [symbol.name for part in reading.hypotheses for symbol in part.claim.symbols]
    taken += [symbol.name for symbol in reading.claim.symbols]
    span = Span("", 0)
    return tuple(
        Reading(
            claim, reading.hypotheses + tuple(Hypothesis(part, span, Origin.RANGE) for part in conditions)
        )
        for claim, conditions in _split(reading.claim, (), tuple(taken))
    )


def _split(
    claim: Term, conditions: tuple[Term, ...], taken: tuple[str, ...]
) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    if claim.op is Op.AND:
        for part in claim.args:
            yield from _split(part, conditions, taken)
    elif claim.op is Op.IMPLIES:
        yield from _split(claim.args[1], (*conditions, *spelled_out(claim.args[0])), taken)
    elif claim.op is Op.FORALL:
        sort = claim.args[0].value
        names = (name + "'" * primes for primes in range(len(taken) + 1) for name in _NAMES[sort])
        name = next(name for name in names if name not in taken)
        yield from _split(claim.args[0](Symbol(name, sort)()), conditions, (*taken, name))
    elif (meaning := _meaning(claim)) is not claim:
        yield from _split(meaning, conditions, taken)
    else:
        yield claim, conditions


def _meaning(claim: Term) -> Term:
    """What a named property says, in inequalities."""
    x = fresh(Sort.VECTOR, claim)
    y, a = fresh(Sort.VECTOR, claim, x), fresh(Sort.SCALAR, claim)
    mixture = a * x + (1 - a) * y

    def for_pairs(domain: Term, conclusion: Term) -> Term:
        return forall([x, y], both(member(x, domain), member(y, domain)), conclusion)

    match claim.op, claim.args:
        case Op.IN, _:
            return membership(claim)
        case Op.CONVEX_SET, (domain,):
            return for_pairs(domain, forall([a], build.between(0, a, 1), member(mixture, domain)))
        case Op.CONVEX, (f, domain, modulus, which):
            chord = a * f(x) + (1 - a) * f(y) - modulus / 2 * a * (1 - a) * norm(x - y, which) ** 2
            return for_pairs(domain, forall([a], build.between(0, a, 1), le(f(mixture), chord)))
        case Op.LIPSCHITZ, (f, domain, bound, which):
            return for_pairs(domain, le(f(x) - f(y), bound * norm(x - y, which)))
        case Op.SMOOTH, (f, domain, bound, which):
            change = norm(gradient(f, x) - gradient(f, y), build.dual(which))
            return for_pairs(domain, le(change, bound * norm(x - y, which)))
        case Op.MINIMISES, (point, f, domain):
            rival = fresh(f.value, claim)
            return both(member(point, domain), forall([rival], member(rival, domain), le(f(point), f(rival))))
        case Op.SUBGRADIENT, (slope, f, domain, point):
            return forall([y], member(y, domain), le(f(point) + build.inner(slope, y - point), f(y)))
        case Op.EQ, (left, right) if left.sort is Sort.NORM:
            return forall([x], build.TRUE, build.eq(norm(x, left), norm(x, right)))
        case Op.EQ, (point, right) if right.op is Op.ARGMIN:
            return make(Op.MINIMISES, point, *right.args)
        case Op.EQ, (left, right) if left.sort is Sort.SET and _holds_vectors(left) and _holds_vectors(right):
            inclusions = (
                implies(member(x, one), member(x, other)) for one, other in (claim.args, (right, left))
            )
            return forall([x], build.TRUE, both(*inclusions))
    return claim


def _holds_vectors(domain: Term) -> bool:
    return domain.op is not Op.RANGE and (domain.op is not Op.WHERE or domain.args[0].value is Sort.VECTOR)
