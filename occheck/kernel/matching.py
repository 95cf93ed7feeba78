"""Quantified claims as rules, and how to find their instances."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import repeat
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
    return values if _same_shape(pattern, term, (variables, canonical, values)) else None


_Matching = tuple[Collection[Symbol], Callable[[Term], Term], Values]


def _same_shape(part: Term, target: Term, matching: _Matching) -> bool:
    if part.op is not target.op or part.value != target.value or len(part.args) != len(target.args):
        return False
    return all(map(_fits, part.args, target.args, repeat(matching)))


def _fits(part: Term, target: Term, matching: _Matching) -> bool:
    variables, canonical, values = matching
    if part.symbols.keys().isdisjoint(variables):
        return part is target or (not part.loose and canonical(part) is target)
    if part.op is Op.SYMBOL and not part.args:
        is_possible = not target.loose and part.sort.accepts(target.sort)
        return is_possible and values.setdefault(part.value, target) is target
    if part.op is Op.ADD and part.sort is target.sort is Sort.INDEX and not target.loose:
        unknown = [arg for arg in part.args if not arg.symbols.keys().isdisjoint(variables)]
        if len(unknown) == 1 and not part.loose:
            rest = [arg for arg in part.args if arg is not unknown[0]]
            return _fits(unknown[0], canonical(target - sum(rest)), matching)
    return _same_shape(part, target, matching)
