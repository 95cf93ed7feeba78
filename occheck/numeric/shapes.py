"""What a set's conditions on a vector or a number say about its shape."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

from occheck.numeric.clauses import CACHE_SIZE, Clause, clauses, is_every_coordinate, mentions
from occheck.terms import ORDERS, Op, Sort, Term, build, fresh, make, number
from occheck.terms.build import is_strict, ordered


@dataclass
class Shape:
    lows: list[Term] = field(default_factory=list)  # of every coordinate
    highs: list[Term] = field(default_factory=list)
    within: list[Term] = field(default_factory=list)  # sets
    strict: bool = False  # one of these leaves out its boundary
    positive: bool = False  # every coordinate is above zero
    complete: bool = True  # there is no other condition


@lru_cache(CACHE_SIZE)
def shape(variable: Term, conditions: tuple[Term, ...]) -> Shape:
    parts = [clause for condition in conditions for clause in clauses(condition)]
    found = Shape(strict=any(is_strict(clause.conclusion) for clause in parts))
    others = [clause for clause in parts if not _is_bound(variable, clause, found)]
    for clause in others:
        claim = clause.conclusion
        if clause.variables or clause.conditions:
            found.complete = False
        elif _sums_to_one(variable, claim) and number(0) in found.lows:
            found.lows.remove(number(0))
            found.within.insert(0, build.SIMPLEX)
        elif domain := _as_set(variable, claim):
            found.within.append(domain)
        else:
            found.complete = False
    return found


def options(variable: Term, claim: Term) -> list[Term]:
    """The values in "it is this or that", if that is what the claim says."""
    values = [part.args[1] for part in claim.args if part.op is Op.EQ and part.args[0] is variable]
    is_list = claim.op is Op.OR and len(values) == len(claim.args)
    return values if is_list and not any(mentions(value, variable) for value in values) else []


def _is_bound(variable: Term, clause: Clause, found: Shape) -> bool:
    """Whether the clause bounds the number, or every coordinate of the vector. If so, it is noted."""
    if variable.sort is not Sort.VECTOR:
        entry = None if clause.variables or clause.conditions else variable
    elif len(clause.variables) == 1 and is_every_coordinate(clause.variables[0], clause.conditions):
        entry = build.coord(variable, clause.variables[0])
    else:
        return False
    if clause.conclusion.op not in ORDERS:
        return False
    small, large = ordered(clause.conclusion)
    for side, bound, bounds in ((large, small, found.lows), (small, large, found.highs)):
        if side is entry and not mentions(bound, variable, *clause.variables):
            bounds.append(bound)
            found.positive |= is_strict(clause.conclusion) and small is number(0)
            return True
    return False


def _sums_to_one(variable: Term, claim: Term) -> bool:
    if variable.sort is not Sort.VECTOR:
        return False
    i = fresh(Sort.INDEX, variable)
    return claim is build.eq(build.total(i, 1, build.DIMENSION, build.coord(variable, i)), 1)


def _as_set(variable: Term, claim: Term) -> Term | None:
    """The set that a membership or a bound on a distance names."""
    domain = None
    if claim.op is Op.IN and claim.args[0] is variable:
        domain = claim.args[1]
    elif claim.op in ORDERS and (size := ordered(claim)[0]).op is Op.NORM:
        norm, vector = size.args
        summands = vector.args if vector.op is Op.ADD else (vector, build.ZERO)
        if len(summands) == 2 and summands[0] is variable:
            domain = make(Op.BALL, -summands[1], ordered(claim)[1], norm)
    return None if domain is None or mentions(domain, variable) else domain
