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
    specialise,
    suppose,
    together,
    using,
)
from occheck.prover.pool import written
from occheck.prover.scope import Scope
from occheck.prover.work import LEAN, QUICK, Budget
from occheck.terms import ORDERS, Op, Sort, Term, lam, make
from occheck.terms.build import L2, LINF, SIMPLEX, eq, le, lt, slack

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


def directly(*budgets: Budget) -> Tactic:
    """Search for a combination, if need be after squaring both sides or a split into cases."""

    def plain(scope: Scope, claim: Term) -> Fact | None:
        return next(filter(None, (combination(scope, claim, budget) for budget in budgets)), None)

    def tactic(scope: Scope, claim: Term) -> Fact | None:
        if claim.op is Op.EQ:
            return plain(scope, claim)
        return (
            plain(scope, claim)
            or _by_squares(scope, claim, plain)
            or _by_sign(scope, claim, plain)
            or _by_coordinates(scope, claim, plain)
            or _by_vanishing(scope, claim, plain)
        )

    return tactic


quickly = directly(LEAN, QUICK)


def _by_squares(scope: Scope, claim: Term, relation: Tactic) -> Fact | None:
    poly = scope.context.poly(slack(claim))
    has_sum = any(atom.op is Op.SUM and exponent == 1 for monomial in poly for atom, exponent in monomial)
    if (
        claim.op in (Op.LT, Op.GT)
        or len(poly) > (2 if has_sum else 4)
        or not any(map(variants.has_root, poly))
    ):
        return None
    a, b = (
        term_of({m: -c for m, c in poly.items() if c < 0}),
        term_of({m: c for m, c in poly.items() if c > 0}),
    )
    comparison = law("comparing squares", a=a, b=b)
    condition = decompose(scope.hinting(claim), comparison.claim.args[0], relation)
    return condition and combine(claim, [(1, [detach(comparison, condition)])])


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
                return _at_and_above(scope, claim, p, 0, relation)
    return None


def _at_and_above(scope: Scope, claim: Term, value: Term, least: int, relation: Tactic) -> Fact | None:
    either = law("order", a=value, b=least)
    pinned = evident(eq(value, least))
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
                    lambda s, c: relation(s, c) or _by_squares(s, c, relation),
                )
                return each and combine(claim, [(-coefficient, [detach(definition, each)])])
    return None


def split(scope: Scope, claim: Term, either: Fact, relation: Tactic) -> Fact | None:
    first = decompose(scope.supposing(either.claim.args[0]), claim, relation)
    second = first and decompose(scope.supposing(either.claim.args[1]), claim, relation)
    return first and second and by_cases(either, first, second)


def induct(scope: Scope, first: int, statement: Term, relation: Tactic) -> Fact | None:
    """That statement(k) holds for all k from `first` on."""
    principle = law("induction", m=first, H=statement)
    base_and_step = decompose(scope, principle.claim.args[0], relation)
    return base_and_step and detach(principle, base_and_step)


def by_induction(relation: Tactic) -> Tactic:
    """Induct on an index of the goal, up to its own value so that hypotheses on the rounds still apply."""

    def by_difference(scope: Scope, claim: Term) -> Fact | None:
        """Take the induction hypothesis away first: the sums then cancel, and the search is far smaller."""
        rules = [
            rule
            for rule in scope.rules
            if rule.conclusion.op is claim.op and rule.conditions and not rule.variables
        ]
        before = rules[-1].at(scope, {}) if rules and claim.op in (Op.LE, Op.GE) else None
        gain = before and relation(scope, le(0, scope.context.canonical(slack(claim) - slack(before.claim))))
        return combine(claim, [(1, [before]), (1, [gain])]) if before and gain else relation(scope, claim)

    def on(scope: Scope, claim: Term) -> Fact | None:
        for n, first in _indices(scope, claim):
            k = scope.variable(Sort.INDEX, claim)
            statement = lam(k, make(Op.IMPLIES, le(k, n), lam(n, claim)(k)))
            if fact := induct(scope, first, statement, by_difference):
                at_n = scope.apply(specialise(fact, n))
                if at_n and (proved := scope.apply(at_n)):
                    return proved.named("induction")
        return None

    def tactic(scope: Scope, claim: Term) -> Fact | None:
        if not scope.allows("induction"):
            return None
        is_length = any(atom.op is Op.NORM for m in scope.context.poly(slack(claim)) for atom, _ in m)
        return (_by_squares(scope, claim, on) if is_length and claim.op in ORDERS else None) or on(
            scope, claim
        )

    return tactic


def by_first_round(relation: Tactic) -> Tactic:
    """Treat the first round apart from the later ones, which have a round before them."""

    def tactic(scope: Scope, claim: Term) -> Fact | None:
        for n, first in _indices(scope, claim):
            if fact := _at_and_above(scope, claim, n, first, relation):
                return fact
        return None

    return tactic


def _indices(scope: Scope, claim: Term) -> Iterator[tuple[Term, int]]:
    """The free indices that select terms of the goal, each with its least value."""
    places = [
        arg
        for term in written(scope.context, claim)
        if term.op in (Op.SYMBOL, Op.SUM, Op.PRODUCT, Op.POW)
        for arg in (term.args[1:] if term.op is Op.POW else term.args)
        if arg.sort is Sort.INDEX
    ]
    symbols = {s: None for place in places for s in place.symbols if s in claim.symbols}
    for symbol in [s for s in symbols if s.sort is Sort.INDEX and not s.params][:2]:
        n = symbol()
        first = next((k for k in (2, 1, 0) if scope.context.evident(le(k, n))), None)
        if first is not None and scope.context.canonical(n) is n:
            yield n, first
