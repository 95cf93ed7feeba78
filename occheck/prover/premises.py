"""Earlier steps as rules, general in the round and the comparator that they happened to name."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from occheck.kernel import Proof
from occheck.kernel.certificate import Cite
from occheck.kernel.context import Context
from occheck.kernel.matching import match
from occheck.prover.fact import PREMISE, Fact, combine, given
from occheck.prover.rules import Rule, Values
from occheck.prover.scope import Scope
from occheck.prover.setting import definition_in
from occheck.terms import ORDERS, Op, Reading, Sort, Symbol, Term, fresh, lams, make, substitute
from occheck.terms.build import both, forall


@dataclass(frozen=True, eq=False)
class Premise:
    """An earlier step. Without a proof it is taken on trust, as a hypothesis of whatever uses it."""

    name: str
    reading: Reading
    proof: Proof | None

    @property
    def tag(self) -> str:
        return PREMISE + self.name

    @cached_property
    def trusted(self) -> Term:
        """The step as a hypothesis."""
        needs = [hypothesis.claim for hypothesis in self.reading.hypotheses]
        variables, conditions = self._generalised(self.reading.claim, needs)
        return forall([symbol() for symbol in variables], both(*conditions), self.reading.claim)

    def rule(self, scope: Scope) -> Rule | None:
        """None if it rests on something that is not in force."""
        if self.proof is None:
            return Rule.of(given(self.trusted, self.tag))
        name, statement = self.name, self.proof.statement
        formulas = self._formulas(scope, [need for need in statement.args[0].args if need not in scope.facts])
        needs = [need for need in statement.args[0].args if not self._defines(need, formulas)]
        claim = substitute(self.proof.claim, formulas)
        variables, conditions = self._generalised(claim, [substitute(need, formulas) for need in needs])

        fixed = [substitute(need, formulas) for need in statement.args[0].args]
        if not all(scope.establish(need) for need in fixed if need.symbols.keys().isdisjoint(variables)):
            return None

        def build(scope: Scope, values: Values) -> Fact | None:
            own = {symbol: values[symbol] for symbol in variables}
            own |= {symbol: substitute(formula, own) for symbol, formula in formulas.items()}
            fact = scope.apply(Fact(substitute(statement, own), Cite(name, tuple(own.items()))))
            return fact and fact.citing_only()

        return Rule(variables, conditions, claim, build, (self.tag,))

    def _defines(self, claim: Term, symbols: Collection[Symbol]) -> bool:
        return any(h.claim is claim and h.defines in symbols for h in self.reading.hypotheses)

    def _formulas(self, scope: Scope, missing: Collection[Term]) -> dict[Symbol, Term]:
        """What to put for each abbreviation that the step used and that is no longer in force."""
        formulas: dict[Symbol, Term] = {}
        for hypothesis in self.reading.hypotheses:
            expired = hypothesis.claim in missing and hypothesis.defines not in scope.context.symbols
            definition = definition_in(hypothesis) if expired else None
            if (
                definition
                and definition.left.op is Op.SYMBOL
                and definition.symbol not in definition.right.symbols
            ):
                values: list[Term] = []
                for sort in definition.symbol.params:
                    values.append(fresh(sort, definition.right, *values, name="%"))
                variables = [variable.value for variable in definition.variables]
                found = match(definition.left, definition.symbol(*values), variables, Context().canonical)
                if found is not None:
                    formula = substitute(lams(values, substitute(definition.right, found)), formulas)
                    formulas = {s: substitute(f, {definition.symbol: formula}) for s, f in formulas.items()}
                    formulas[definition.symbol] = formula
        return formulas

    def _generalised(self, claim: Term, needs: Sequence[Term]) -> tuple[tuple[Symbol, ...], tuple[Term, ...]]:
        """The indices and vectors that only conditions such as u in K speak of, and those conditions."""
        defining = {h.claim for h in self.reading.hypotheses if h.defines}
        fixing = [need for need in needs if need in defining or need.op is Op.FORALL]
        variables = tuple(
            symbol
            for symbol in claim.symbols
            if not symbol.params and symbol.sort in (Sort.INDEX, Sort.VECTOR)
            if not any(symbol in need.symbols for need in fixing)
        )
        return variables, tuple(need for need in needs if not need.symbols.keys().isdisjoint(variables))


def chains(rules: Sequence[Rule]) -> Iterator[list[Rule]]:
    """The rules in runs such as a <= b, b = c, c <= d."""
    run: list[Rule] = []
    for rule in rules:
        if run and not _continues(run, rule.conclusion):
            yield run
            run = []
        run.append(rule)
    yield from [run] * bool(run)


def _direction(relation: Term) -> Op:
    return {Op.LT: Op.LE, Op.GT: Op.GE}.get(relation.op, relation.op)


def _continues(run: Sequence[Rule], link: Term) -> bool:
    last = run[-1].conclusion
    if not all(claim.op in (*ORDERS, Op.EQ) for claim in (last, link)) or last.args[1] is not link.args[0]:
        return False
    return len({_direction(claim) for claim in (link, *(rule.conclusion for rule in run))} - {Op.EQ}) < 2


def end_to_end(run: Sequence[Rule]) -> Rule:
    """What a chain says of its first and last sides, so that the search need not find each link."""
    if len(run) == 1:
        return run[0]
    op = next((_direction(rule.conclusion) for rule in run if rule.conclusion.op is not Op.EQ), Op.EQ)
    claim = make(op, run[0].conclusion.args[0], run[-1].conclusion.args[1])
    variables = tuple(
        symbol
        for symbol in claim.symbols
        if all(symbol in rule.variables for rule in run if symbol in rule.conclusion.symbols)
    )

    def build(scope: Scope, values: Values) -> Fact | None:
        parts = []
        for rule in run:
            link = rule.build(scope, {symbol: values.get(symbol) or symbol() for symbol in rule.variables})
            if link is None:
                return None
            parts.append((-1 if op is Op.GE and link.claim.op is Op.EQ else 1, [link]))
        return combine(substitute(claim, values), parts)

    conditions = (c for rule in run for c in rule.conditions if not c.symbols.keys().isdisjoint(variables))
    names = tuple(name for rule in run for name in rule.names)
    return Rule(variables, tuple(dict.fromkeys(conditions)), claim, build, names)
