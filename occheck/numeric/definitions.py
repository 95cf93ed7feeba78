"""Definitions as rules that compute one symbol at given indices."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from occheck.numeric.clauses import CACHE_SIZE, Clause, clauses, is_every_coordinate, mentions, shift
from occheck.terms import Op, Sort, Symbol, Term, build, lam, make


@dataclass(frozen=True, eq=False)
class Definition:
    symbol: Symbol
    clause: Clause
    # For each index of the symbol, (variable, c) where it is `variable + c`, or else (its term, None).
    # A definition of one coordinate has that coordinate as a last index.
    pattern: tuple[tuple[Term, int | None], ...]
    parameters: tuple[Term, ...]  # the variables that stand for its other arguments
    guards: tuple[Term, ...]  # the conditions that do not mention the parameters
    domain: tuple[Term, ...]  # those that do
    by_coordinate: bool
    check: Term  # what it says at given indices

    @property
    def statement(self) -> Term:
        return self.clause.conclusion


@lru_cache(CACHE_SIZE)
def definition(symbol: Symbol | None, claim: Term) -> Definition | None:
    """The rule that a hypothesis gives, or None if it has to be checked like any other."""
    parts = clauses(claim)
    if (
        symbol is None
        or len(parts) != 1
        or parts[0].conclusion.op not in (Op.EQ, Op.MINIMISES, Op.SUBGRADIENT)
    ):
        return None
    clause = _as_whole_vector(parts[0])
    head = clause.conclusion.args[0]
    by_coordinate = head.op is Op.COORD and clause.conclusion.op is Op.EQ
    applied = head.args[0] if by_coordinate else head
    if applied.op is not Op.SYMBOL or applied.value != symbol:
        return None
    indices, parameters = split_arguments(applied)
    pattern = tuple(
        _pattern(index, clause) for index in ((*indices, head.args[1]) if by_coordinate else indices)
    )
    bound = [term for term, offset in pattern if offset is not None] + list(parameters)
    if len(bound) != len(clause.variables) or not all(variable in bound for variable in clause.variables):
        return None
    if any(offset is None and mentions(term, *clause.variables) for term, offset in pattern):
        return None
    domain = tuple(condition for condition in clause.conditions if mentions(condition, *parameters))
    guards = tuple(condition for condition in clause.conditions if condition not in domain)
    check = build.forall(parameters, build.both(*domain), clause.conclusion)
    return Definition(symbol, clause, pattern, parameters, guards, domain, by_coordinate, check)


def _as_whole_vector(clause: Clause) -> Clause:
    """A definition of every coordinate as one of the vector."""
    head, body = clause.conclusion.args[:2]
    if head.op is not Op.COORD or clause.conclusion.op is not Op.EQ or head.args[1] not in clause.variables:
        return clause
    vector, index = head.args
    own = [condition for condition in clause.conditions if mentions(condition, index)]
    if mentions(vector, index) or not is_every_coordinate(index, own):
        return clause
    return Clause(
        tuple(variable for variable in clause.variables if variable is not index),
        tuple(condition for condition in clause.conditions if condition not in own),
        build.eq(vector, make(Op.VECTOR, lam(index, body))),
    )


def split_arguments(applied: Term) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The indices of a symbol, and its other arguments."""
    count = index_count(applied.value)
    return applied.args[:count], applied.args[count:]


@lru_cache(CACHE_SIZE)
def index_count(symbol: Symbol) -> int:
    return next(
        (place for place, sort in enumerate(symbol.params) if sort is not Sort.INDEX), len(symbol.params)
    )


def is_function(symbol: Symbol) -> bool:
    return index_count(symbol) < len(symbol.params)


def _pattern(index: Term, clause: Clause) -> tuple[Term, int | None]:
    offsets = ((variable, shift(index, variable)) for variable in clause.indices)
    return next((pair for pair in offsets if pair[1] is not None), (index, None))
