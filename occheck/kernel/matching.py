"""Quantified claims as rules, and how to find their instances."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from occheck.terms import Op, Sort, Symbol, Term

Values = dict[Symbol, Term]


class Rule(NamedTuple):
    """The conclusion holds for all values of the variables that meet the conditions."""

    variables: tuple[Symbol, ...]
    conditions: tuple[Term, ...]
    conclusion: Term
    source: Term  # the known claim that it is part of


def head(term: Term) -> object:
    """What two terms must share if one is to match the other."""
    return term.value if term.op is Op.SYMBOL else term.op


def recurrences(groups: Iterable[Sequence[Rule]]) -> set[Term]:
    """The sources of the equations whose right side leads, through any of them, back to their left."""
    rules = [(rule, next(iter(rule.conclusion.args[0].symbols), None)) for group in groups for rule in group]
    found = set()
    for start, symbol in rules:
        reached = set(start.conclusion.args[1].symbols)
        for _ in rules:
            reached.update(*[rule.conclusion.args[1].symbols for rule, own in rules if own in reached])
        if symbol in reached:
            found.add(start.source)
    return found


def match(
    pattern: Term, term: Term, variables: Collection[Symbol], canonical: Callable[[Term], Term]
) -> Values | None:
    """Values for some of the variables at which `pattern` equals `term`, whose arguments are canonical."""
    values: Values = {}

    def same_shape(part: Term, target: Term) -> bool:
        if (part.op, part.value, len(part.args)) != (target.op, target.value, len(target.args)):
            return False
        return all(map(fits, part.args, target.args))

    def fits(part: Term, target: Term) -> bool:
        if not any(symbol in part.symbols for symbol in variables):
            return part is target or (not part.loose and canonical(part) is target)
        if part.op is Op.SYMBOL and part.value in variables and not part.args:
            return not target.loose and part.sort.accepts(target.sort) and bind(part.value, target)
        if part.op is Op.ADD and part.sort is target.sort is Sort.INDEX and not target.loose:
            unknown = [arg for arg in part.args if any(symbol in arg.symbols for symbol in variables)]
            if len(unknown) == 1 and not part.loose:
                rest = [arg for arg in part.args if arg is not unknown[0]]
                return fits(unknown[0], canonical(target - sum(rest)))
        return same_shape(part, target)

    def bind(symbol: Symbol, target: Term) -> bool:
        return values.setdefault(symbol, target) is target

    return values if same_shape(pattern, term) else None
