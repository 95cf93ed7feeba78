"""Hypotheses sorted into the definitions that are run and the claims that are checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from occheck.numeric.clauses import spelled_out
from occheck.numeric.definitions import Definition, definition, is_function
from occheck.terms import Hypothesis, Op, Symbol, Term, lams, substitute
from occheck.terms.build import DIMENSION, eq


class Setting:
    def __init__(self, hypotheses: tuple[Hypothesis, ...]) -> None:
        self.hypotheses = hypotheses
        self.definitions: dict[Symbol, list[Definition]] = {}
        self.origins: dict[Definition, Hypothesis] = {}
        self.conditions: list[Hypothesis] = []
        self.dimension_names = {
            part.defines: DIMENSION
            for part in hypotheses
            if part.defines and part.defines.is_plain_index
            if part.claim is eq(part.defines(), DIMENSION)
        }
        for hypothesis in hypotheses:
            claim = hypothesis.claim
            if rule := definition(
                hypothesis.defines,
                claim if hypothesis.defines in self.dimension_names else self.with_dimension(claim),
            ):
                self.definitions.setdefault(rule.symbol, []).append(rule)
                self.origins[rule] = hypothesis
            else:
                self.conditions.append(hypothesis)
        self.symbols = {symbol: None for hypothesis in hypotheses for symbol in hypothesis.claim.symbols}
        self.free_functions = frozenset(
            s for s in self.symbols if is_function(s) and s not in self.definitions
        )
        self.recursive = {symbol for symbol in self.definitions if symbol in self.needs(self._inputs(symbol))}

    @cached_property
    def differentiates(self) -> bool:
        parts = (part for hypothesis in self.hypotheses for part in hypothesis.claim.subterms())
        return any(part.op in (Op.GRADIENT, Op.DIFFERENTIABLE) for part in parts)

    def needs(self, terms: Iterable[Term]) -> dict[Symbol, None]:
        """The symbols of the terms, then those of their definitions, and so on."""
        found = {symbol: None for term in terms for symbol in term.symbols}
        waiting = list(found)
        for symbol in waiting:
            rules = self.definitions.get(symbol, ())
            new = [
                other for rule in rules for other in self.origins[rule].claim.symbols if other not in found
            ]
            waiting += new
            found.update(dict.fromkeys(new))
        return found

    def with_dimension(self, term: Term) -> Term:
        """The term with `DIMENSION` for each name of it."""
        return substitute(term, self.dimension_names)

    def inlined(self, term: Term) -> Term:
        """What a function without indices stands for at its arguments, if it has just one definition."""
        rules = self.definitions.get(term.value, []) if term.op is Op.SYMBOL else []
        if len(rules) != 1 or rules[0].statement.op is not Op.EQ or rules[0].pattern or rules[0].guards:
            return term
        return lams(rules[0].parameters, rules[0].statement.args[1])(*term.args)

    def _inputs(self, symbol: Symbol) -> list[Term]:
        return [term for rule in self.definitions[symbol] for term in rule.statement.args[1:]]


setting_of = lru_cache(256)(Setting)


def is_about_indices(claim: Term) -> bool:
    return all(symbol.is_plain_index for symbol in claim.symbols)


def split_off(
    hypotheses: Iterable[Hypothesis], may_range: Callable[[Symbol], bool]
) -> tuple[Setting, tuple[Term, ...]]:
    """The setting without the indices that only the claim can depend on, and the conditions on those."""
    hypotheses = tuple(hypotheses)
    ranges = [
        part
        for part in hypotheses
        if not definition(part.defines, part.claim) and is_about_indices(part.claim)
    ]
    held = {symbol for part in hypotheses if part not in ranges for symbol in part.claim.symbols}
    ranges = [
        part for part in ranges if any(may_range(name) and name not in held for name in part.claim.symbols)
    ]
    conditions = tuple(condition for part in ranges for condition in spelled_out(part.claim))
    return setting_of(tuple(part for part in hypotheses if part not in ranges)), conditions
