"""What the hypotheses give for every round at once: iterates stay in their set, weights stay positive."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from occheck.kernel.definedness import definedness
from occheck.kernel.polynomial import merge, term_of
from occheck.prover import recurrences
from occheck.prover.fact import (
    Fact,
    by_cases,
    combine,
    evident,
    fix,
    given,
    law,
    restate,
    suppose,
    using,
)
from occheck.prover.pool import is_parameter
from occheck.prover.rules import Rule, Values, split
from occheck.prover.scope import Scope
from occheck.prover.setting import Mode, Setting
from occheck.prover.tactics import decompose, directly
from occheck.prover.work import LEAN, QUICK
from occheck.terms import EXTREMA, Op, Sort, Term, fresh, make, number, opened, substitute
from occheck.terms.build import TRUE, ZERO, both, clauses, eq, forall, le, lt, member, slack


def add_to(setting: Setting) -> None:
    for derive in (
        _definedness,
        _step_sizes,
        _two_values,
        _projections,
        _minimisers,
        recurrences.add_to,
        _extrema,
        _growth,
    ):
        derive(setting)


def _quantified(rule: Rule, scope: Scope) -> Fact | None:
    """The rule as one fact."""
    variables: list[Term] = []
    for symbol in rule.variables:
        variables.append(scope.variable(symbol.sort, *variables))
    values = dict(zip(rule.variables, variables, strict=True))
    condition = substitute(both(*rule.conditions), values)
    fact = rule.at(scope.supposing(condition), values)
    if fact is None:
        return None
    fact = fact if condition is TRUE else suppose(condition, fact)
    for variable in reversed(variables):
        fact = fix(variable, fact)
    return fact


def _definedness(setting: Setting) -> None:
    """The conditions under which the hypotheses themselves are defined, where they are not evident."""
    needed = definedness(setting.hypotheses).assumable(TRUE)
    context = setting.scope(Mode.FOLDED).context if needed else None
    for claim in needed:
        if context and not context.evident(claim):
            setting.learn(given(claim))


def _step_sizes(setting: Setting) -> None:
    for definition in setting.definitions:
        if definition.left.sort is Sort.SCALAR and definition.right.args and is_parameter(definition.right):
            positive = forall(definition.variables, both(*definition.conditions), lt(0, definition.left))
            if fact := setting.settled(Mode.FOLDED, setting.scope(Mode.FOLDED).establish(positive)):
                setting.step_sizes.append(definition)
                setting.learn(fact)


def _two_values(setting: Setting) -> None:
    """A label y in {a, b} satisfies (y - a)(y - b) = 0."""
    if not any(part.op is Op.OR for claim in setting.hypotheses for part in claim.subterms()):
        return
    scope = setting.scope(Mode.FOLDED)
    for rule in scope.rules:
        sides = rule.conclusion.args
        if (
            rule.conclusion.op is Op.OR
            and len(sides) == 2
            and all(side.op is Op.EQ and Sort.SCALAR.accepts(side.args[0].sort) for side in sides)
        ):
            roots = rule.then(eq(0, slack(sides[0]) * slack(sides[1])), _either_root)
            if fact := setting.settled(Mode.FOLDED, _quantified(roots, scope)):
                setting.facts.append(fact)


def _either_root(_scope: Scope, _values: object, either: Fact) -> Fact:
    p, q = either.claim.args
    claim = eq(0, slack(p) * slack(q))
    return by_cases(
        either, combine(claim, [(slack(q), [given(p)])]), combine(claim, [(slack(p), [given(q)])])
    )


def nearest_point(domain: Term, point: Term) -> Rule:
    """A projection is a minimiser. `point` is a variable of the rule."""
    always = replace(Rule.of(evident(TRUE)), names=("projection",))
    return always.by_law("nearest point", (point,), K=domain, y=point)


def _projections(setting: Setting) -> None:
    for definition in setting.recurrences:
        if definition.right.op is not Op.PROJECTION:
            continue
        domain, point = definition.right.args
        nearest = law("nearest point", K=domain, y=point)
        claim = make(Op.MINIMISES, definition.left, *nearest.claim.args[1].args[1:])
        scope = setting.scope(Mode.FOLDED)
        (rule,) = split(Rule.of(definition.fact), scope.context)
        renamed = substitute(
            claim,
            dict(zip((v.value for v in definition.variables), (v() for v in rule.variables), strict=True)),
        )
        if fact := setting.settled(
            Mode.FOLDED, _quantified(rule.then(renamed, _as_minimiser), scope), ("projection",)
        ):
            setting.facts.append(fact)


def _as_minimiser(scope: Scope, _values: object, equation: Fact) -> Fact | None:
    left, projection = equation.claim.args
    nearest = scope.apply(law("nearest point", K=projection.args[0], y=projection.args[1]))
    return nearest and using(
        [], [equation], restate(make(Op.MINIMISES, left, *nearest.claim.args[1:]), nearest)
    )


def _minimisers(setting: Setting) -> None:
    """Tell the kernel what minimisers and smooth functions give for its side conditions."""
    scope = setting.scope(Mode.FOLDED)
    listed = {conclusion for fact in setting.known for _, _, conclusion in clauses(fact.claim)}
    for rule in scope.rules:
        derived = rule.conclusion.op in (Op.IN, Op.DIFFERENTIABLE) and (
            rule.anchor or rule.names == ("smoothness",)
        )
        if (
            derived
            and rule.conclusion not in listed
            and (fact := setting.settled(Mode.FOLDED, _quantified(rule, scope)))
        ):
            setting.known.append(fact)


def _extrema(setting: Setting) -> None:
    """D = max of max of d(x, y) gives d(x, y) <= D."""
    for fact in list(setting.facts):
        if fact.claim.op not in (Op.EQ, Op.LE) or not any(
            side.op in (Op.MAX, Op.SUP) for side in fact.claim.args
        ):
            continue
        body, bound = (
            fact.claim.args[::-1]
            if fact.claim.op is Op.EQ and fact.claim.args[1].op in EXTREMA
            else fact.claim.args
        )
        variables: list[Term] = []
        inside, layers = [], []
        while body.op in (Op.MAX, Op.SUP):
            layers.append(body)
            variables.append(fresh(body.args[0].value, *setting.hypotheses, *variables, name="@"))
            inside.append(member(variables[-1], body.args[1]))
            body = body.args[0](variables[-1])
        scope = setting.scope(Mode.FOLDED).supposing(both(*inside)).hinting(*layers, *variables)
        proved = layers and decompose(scope, le(body, bound), directly(LEAN, QUICK))
        if proved:
            proved = suppose(both(*inside), proved)
            for variable in reversed(variables):
                proved = fix(variable, proved)
            if closed := setting.settled(
                Mode.FOLDED, proved, fact.names or (f"line {setting.lines[fact.claim]}",)
            ):
                setting.facts.append(closed)
                _nonnegative(setting, bound)


def _nonnegative(setting: Setting, bound: Term) -> None:
    members = [fact.claim.args[0] for fact in setting.known if fact.claim.op is Op.IN]
    scope = setting.scope(Mode.FOLDED).hinting(*members)
    if not scope.context.signs.nonnegative(bound):
        for rule in (
            rule for rule in scope.rules if rule.conclusion.op is Op.LE and rule.conclusion.args[1] is bound
        ):
            choices = {Sort.INDEX: [number(1)], Sort.VECTOR: members}
            for values in product(*[choices.get(variable.sort, []) for variable in rule.variables]):
                above = rule.at(scope, dict(zip(rule.variables, values, strict=True)))
                if above and (floor := scope.establish(le(0, above.claim.args[0]))):
                    if fact := setting.settled(
                        Mode.FOLDED, combine(le(0, bound), [(1, [above]), (1, [floor])])
                    ):
                        setting.learn(fact)
                    return


def _growth(setting: Setting) -> None:
    """A strongly convex objective grows quadratically away from its minimiser."""
    scope = setting.scope(Mode.FOLDED)
    curved = [
        r for r in scope.rules if r.conclusion.op is Op.CONVEX and r.conclusion.args[2] is not number(0)
    ]
    for rule in scope.rules if curved else ():
        if rule.conclusion.op is Op.MINIMISES and rule.conclusion.args[0].sort is Sort.VECTOR:
            x, f, _ = rule.conclusion.args
            inside = scope.context.assuming(rule.conditions)
            if inside.evident(make(Op.DIFFERENTIABLE, f, x)):
                continue
            y, body = opened(f, rule.conclusion)
            for other in curved:
                part_of_f, _, sigma, N = other.conclusion.args
                if other.variables or len(inside.poly(part_of_f(y))) != 1:
                    continue
                ((atom, _),) = next(iter(inside.poly(part_of_f(y))))[-1:]
                weight = term_of(
                    {merge(m, ((atom, -1),)): c for m, c in inside.poly(body).items() if (atom, 1) in m}
                )
                if weight is not number(0):
                    _add_growth(setting, scope, rule, weight * sigma, N)


def _add_growth(setting: Setting, scope: Scope, minimiser: Rule, sigma: Term, N: Term) -> None:
    K = minimiser.conclusion.args[2]
    y = minimiser.variable(ZERO, "y")

    def step(inside: Scope, values: Values, minimises: Fact) -> Fact | None:
        terms = {"f": minimises.claim.args[1], "K": K, "g": ZERO, "x": minimises.claim.args[0]}
        modulus = substitute(sigma, values)
        goals = [
            make(Op.CONVEX, terms["f"], K, modulus, N),
            make(Op.SUBGRADIENT, ZERO, terms["f"], K, terms["x"]),
        ]
        found = [decompose(inside.hinting(terms["x"]), goal, directly(LEAN, QUICK)) for goal in goals]
        growth = law("subgradient inequality", y=values[y.value], sigma=modulus, N=N, **terms)
        return found[0] and found[1] and inside.apply(growth, found[0], found[1])

    rule = replace(minimiser.then(TRUE, step), variables=(*minimiser.variables, y.value))
    rounds = [variable() for variable in minimiser.variables if variable.sort is Sort.INDEX][:1]
    limits = [le(t, horizon + past) for t in rounds for horizon in _horizons(scope) for past in (1, 0)]
    for limit in (*limits, TRUE):  # the losses are convex only up to the horizon
        bounded = replace(rule, conditions=(*rule.conditions, limit, member(y, K)))
        if fact := setting.settled(
            Mode.FOLDED, _quantified(bounded, scope), ("minimiser", "strong convexity")
        ):
            setting.facts.append(fact)
            return


def _horizons(scope: Scope) -> list[Term]:
    conditions = [c for rule in scope.rules if rule.conclusion.op is Op.CONVEX for c in rule.conditions]
    ends = [c.args[1] for c in conditions if c.op is Op.LE]
    return list({end: None for end in ends if all(symbol in scope.context.symbols for symbol in end.symbols)})
