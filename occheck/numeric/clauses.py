"""Claims as rules over named variables, and the ranges that their conditions give those variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from occheck.terms import ORDERS, Op, Sort, Term, build, lam, make, number, opened
from occheck.terms.build import is_strict, ordered

CACHE_SIZE = 4096

open_lambda = lru_cache(CACHE_SIZE)(opened)


class Clause(NamedTuple):
    """The conclusion holds for all values of the variables that meet the conditions."""

    variables: tuple[Term, ...]
    conditions: tuple[Term, ...]
    conclusion: Term

    @property
    def indices(self) -> tuple[Term, ...]:
        return tuple(variable for variable in self.variables if variable.sort is Sort.INDEX)

    @property
    def points(self) -> tuple[Term, ...]:
        """The variables that cannot be enumerated."""
        return tuple(variable for variable in self.variables if variable.sort is not Sort.INDEX)


@lru_cache(CACHE_SIZE)
def clauses(claim: Term) -> tuple[Clause, ...]:
    return tuple(
        Clause(
            variables, tuple(part for condition in conditions for part in spelled_out(condition)), conclusion
        )
        for variables, conditions, conclusion in build.clauses(claim)
    )


def spelled_out(condition: Term) -> list[Term]:
    """The conjuncts of a condition, with membership of a range or a comprehension replaced by its meaning."""
    parts = []
    for part in build.conjuncts(condition):
        if part.op is Op.IN and part.args[1].op in (Op.RANGE, Op.WHERE):
            meaning = membership(part)
            parts += [part] if meaning is part else spelled_out(meaning)
        else:
            parts.append(part)
    return parts


def membership(claim: Term) -> Term:
    """What an IN claim means, or the claim itself."""
    element, domain = claim.args
    is_foreign = domain.op is Op.WHERE and not domain.args[0].value.accepts(element.sort)
    return claim if is_foreign else build.membership(element, domain)


def mentions(term: Term, *variables: Term) -> bool:
    return any(variable.value in term.symbols for variable in variables)


def shift(index: Term, variable: Term) -> int | None:
    """The constant c for which the index is `variable + c`."""
    if index is variable:
        return 0
    if index.op is not Op.ADD or index.sort is not Sort.INDEX:
        return None
    others = [arg for arg in index.args if arg.op is not Op.NUMBER]
    inside = shift(others[0], variable) if len(others) == 1 else None
    return None if inside is None else inside + sum(arg.value for arg in index.args if arg.op is Op.NUMBER)


def limits(variable: Term, conditions: Sequence[Term], side: int, unknown: Sequence[Term]) -> Iterator[Term]:
    """Lower (side 0) or upper (side 1) limits of an index, free of the `unknown` variables."""
    for condition in conditions:
        if condition.op not in (*ORDERS, Op.EQ) or any(arg.sort is not Sort.INDEX for arg in condition.args):
            continue
        sides = ordered(condition)
        for pair in (sides, sides[::-1]) if condition.op is Op.EQ else (sides,):
            own, other = pair[1 - side], pair[side]
            offset = shift(own, variable)
            if offset is None or mentions(other, variable):
                continue
            offset += is_strict(condition) * (2 * side - 1)
            if other in unknown:
                rest = [other for other in conditions if other is not condition]
                yield from (limit - offset for limit in limits(other, rest, side, (variable, *unknown)))
            elif not mentions(other, *unknown):
                yield other - offset if offset else other


def is_every_coordinate(index: Term, conditions: Sequence[Term]) -> bool:
    ends = [list(limits(index, conditions, side, ())) for side in (0, 1)]
    return index.sort is Sort.INDEX and len(conditions) == 2 and ends == [[number(1)], [build.DIMENSION]]


def region(variable: Term, conditions: Sequence[Term]) -> Term:
    """The set of the values that meet the conditions."""
    if not conditions:
        return build.SPACE
    if len(conditions) == 1 and conditions[0].op is Op.IN:
        element, domain = conditions[0].args
        if element is variable and not mentions(domain, variable):
            return domain
    return make(Op.WHERE, lam(variable, build.both(*conditions)))
