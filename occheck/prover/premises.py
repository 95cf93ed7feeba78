"""Earlier steps as rules, general in the round and the comparator that they happened to name."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from occheck.kernel import Proof
from occheck.kernel.certificate import Cite
from occheck.prover.fact import Fact, given
from occheck.prover.rules import Rule, Values
from occheck.prover.scope import Scope
from occheck.terms import Op, Reading, Sort, Symbol, Term, substitute
from occheck.terms.build import both, forall


@dataclass(frozen=True, eq=False)
class Premise:
    """An earlier step. Without a proof it is taken on trust, and shows among the hypotheses of what uses it."""

    name: str
    reading: Reading
    proof: Proof | None

    @property
    def tag(self) -> str:
        return f"step {self.name}"

    @cached_property
    def _needs(self) -> tuple[Term, ...]:
        if self.proof:
            return (*self.proof.hypotheses, *self.proof.conditions)
        return tuple(hypothesis.claim for hypothesis in self.reading.hypotheses)

    @cached_property
    def _variables(self) -> tuple[Symbol, ...]:
        """The indices and vectors that only plain conditions, such as u in K, say anything about."""
        hypotheses = [h for h in self.reading.hypotheses if h.claim in self._needs]
        fixed = [h.claim for h in hypotheses if h.defines or h.claim.op is Op.FORALL]
        return tuple(
            symbol
            for symbol in self.reading.claim.symbols
            if not symbol.params and symbol.sort in (Sort.INDEX, Sort.VECTOR)
            if not any(symbol in claim.symbols for claim in fixed)
        )

    @cached_property
    def _conditions(self) -> tuple[Term, ...]:
        return tuple(
            need for need in self._needs if any(symbol in need.symbols for symbol in self._variables)
        )

    @cached_property
    def trusted(self) -> Term:
        """The step as a hypothesis."""
        return forall([symbol() for symbol in self._variables], both(*self._conditions), self.reading.claim)

    @cached_property
    def rule(self) -> Rule:
        if self.proof is None:
            return Rule.of(given(self.trusted, self.tag))
        statement = self.proof.statement

        def build(scope: Scope, values: Values) -> Fact | None:
            own = {symbol: values[symbol] for symbol in self._variables}
            fact = scope.apply(Fact(substitute(statement, own), Cite(self.name, tuple(own.items()))))
            return fact and fact._replace(names=tuple(n for n in fact.names if n.startswith("step ")))

        return Rule(self._variables, self._conditions, self.proof.claim, build, (self.tag,))
