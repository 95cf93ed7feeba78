"""Hypotheses restated in the forms that the search and the sign checker can use."""

from __future__ import annotations

from occheck.kernel.definedness import definedness
from occheck.prover.classical.sums import at_most_the_sum
from occheck.prover.fact import Fact, by_cases, combine, generalise, given, law, restate, using
from occheck.prover.pool import is_parameter
from occheck.prover.rules import Rule, Values, split
from occheck.prover.scope import Scope
from occheck.prover.setting import Mode, Setting
from occheck.terms import RELATIONS, Op, Sort, Term, lam, make
from occheck.terms.build import TRUE, both, clauses, eq, forall, le, lt, slack


def add_definedness(setting: Setting) -> None:
    """The conditions under which the hypotheses themselves are defined, where they are not evident."""
    context = setting.scope(Mode.FOLDED).context
    for claim in definedness(setting.hypotheses).assumable(TRUE):
        if not context.evident(claim):
            setting.learn(given(claim), is_sign=claim.op in RELATIONS)


def add_step_sizes(setting: Setting) -> None:
    for definition in setting.definitions:
        if definition.left.sort is Sort.SCALAR and definition.right.args and is_parameter(definition.right):
            rounds = [le(1, t) for t in definition.variables if t.sort is Sort.INDEX]
            for conditions in dict.fromkeys([definition.conditions, (*definition.conditions, *rounds)]):
                positive = forall(definition.variables, both(*conditions), lt(0, definition.left))
                if fact := setting.settled(Mode.FOLDED, setting.scope(Mode.FOLDED).establish(positive)):
                    setting.step_sizes.append(definition)
                    setting.step_signs.append(fact)
                    break


def add_running_totals(setting: Setting) -> None:
    """A total of squares whose first term is positive stays positive, and serves as a step size does."""
    for total in [d for d in setting.definitions if d.right.op is Op.SUM and d.left.sort is Sort.SCALAR]:
        low, high, fn = total.right.args
        scope = setting.scope(Mode.FOLDED)
        if total.variables != (high,) or not (first := scope.establish(lt(0, fn(low)))):
            continue
        t = scope.variable(Sort.INDEX)
        value, has_begun = lam(high, total.left)(t), le(low, t)
        least = at_most_the_sum(scope.supposing(has_begun), make(Op.SUM, low, t, fn), low)
        positive = least and generalise([t], has_begun, combine(lt(0, value), [(1, [least]), (1, [first])]))
        if fact := setting.settled(Mode.FOLDED, positive):
            setting.step_sizes.append(total)
            setting.learn(fact)


def add_two_values(setting: Setting) -> None:
    """A label y in {a, b} satisfies (y - a)(y - b) = 0."""
    for rule in setting.scope(Mode.FOLDED).rules:
        sides = rule.conclusion.args if rule.conclusion.op is Op.OR else ()
        if len(sides) == 2 and all(
            side.op is Op.EQ and Sort.SCALAR.accepts(side.args[0].sort) for side in sides
        ):
            roots = rule.then(eq(0, slack(sides[0]) * slack(sides[1])), _either_root)
            if fact := setting.quantified(roots):
                setting.facts.append(fact)


def _either_root(_scope: Scope, _values: Values, either: Fact) -> Fact:
    p, q = either.claim.args
    claim = eq(0, slack(p) * slack(q))
    first, second = (combine(claim, [(slack(other), [given(own)])]) for own, other in ((p, q), (q, p)))
    return by_cases(either, first, second)


def add_projections(setting: Setting) -> None:
    """A point that is defined as a projection is a minimiser."""
    for definition in [d for d in setting.recurrences if d.right.op is Op.PROJECTION]:
        (rule,) = split(Rule.of(definition.fact), setting.scope(Mode.FOLDED).context)
        minimiser = rule.then(_minimises(rule.conclusion), _as_minimiser)
        if fact := setting.quantified(minimiser, ("projection",)):
            setting.facts.append(fact)


def _nearest(equation: Term) -> Fact:
    domain, point = equation.args[1].args
    return law("nearest point", K=domain, y=point)


def _minimises(equation: Term) -> Term:
    return make(Op.MINIMISES, equation.args[0], *_nearest(equation).claim.args[1].args[1:])


def _as_minimiser(scope: Scope, _values: Values, equation: Fact) -> Fact | None:
    nearest = scope.apply(_nearest(equation.claim))
    return nearest and using([], [equation], restate(_minimises(equation.claim), nearest))


def add_side_conditions(setting: Setting) -> None:
    """Tell the kernel that minimisers lie in their sets, and that smooth functions are differentiable."""
    listed = {conclusion for fact in setting.known for _, _, conclusion in clauses(fact.claim)}
    for rule in setting.scope(Mode.FOLDED).rules:
        is_derived = rule.anchor or rule.names == ("smoothness",)
        is_new = rule.conclusion.op in (Op.IN, Op.DIFFERENTIABLE) and rule.conclusion not in listed
        if is_derived and is_new and (fact := setting.quantified(rule)):
            setting.known.append(fact)
