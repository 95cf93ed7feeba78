"""Looking inside sums: over which ranges to add up facts, and what their terms must cancel."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from occheck.kernel.context import Context
from occheck.kernel.polynomial import Monomial, Poly, accumulate, leading, merge, monomial_term
from occheck.terms import Op, Sort, Term, fresh, lam, number
from occheck.terms.build import DIMENSION
from occheck.terms.term import remembered

if TYPE_CHECKING:
    from occheck.prover.level import Level

MOST_RANGES = 4


class Range(NamedTuple):
    variable: Term
    low: Term
    high: Term


@remembered
def sums_in(monomial: Monomial) -> list[tuple[Term, Term]]:
    """Each sum in which the monomial is linear, with the summand that adds up to the monomial."""
    found = []
    for atom, exponent in monomial:
        places = [atom] if atom.op is Op.SUM else atom.args if atom.op in (Op.INNER, Op.COORD) else []
        for whole in [place for place in places if place.op is Op.SUM and exponent == 1]:
            others = monomial_term(merge(monomial, ((atom, -1),)))
            t = fresh(Sort.INDEX, atom, others)
            term = whole.args[2](t)
            inside = term if atom is whole else atom.with_args(term if a is whole else a for a in atom.args)
            found.append((whole, lam(t, others * inside)))
    return found


def summands(context: Context, monomial: Monomial, over: Range) -> Iterator[Poly]:
    """What adds up to the monomial over the range, up to a term at either end."""
    horizon = _horizon(context, over.high)
    for whole, summand in sums_in(monomial):
        if _horizon(context, whole.args[1]) == horizon:
            yield from (
                context.poly(summand(over.variable + k)) for k in ((0,) if over.high is DIMENSION else (0, 1))
            )
    if len(horizon) == 1 and dict(monomial).get(horizon[0], 0) >= 1:
        yield {merge(monomial, ((horizon[0], -1),)): 1}


def opened(context: Context, poly: Poly, over: Range) -> Poly:
    """The summand of the polynomial's sums over about this range."""
    total: Poly = {}
    for monomial, coefficient in poly.items():
        for whole, summand in sums_in(monomial):
            if _horizon(context, whole.args[1]) == _horizon(context, over.high):
                accumulate(total, context.poly(summand(over.variable)), coefficient)
    return total


def _horizon(context: Context, high: Term) -> list[Term]:
    return [atom for atom, _ in leading(context.poly(high) or {(): 1})]


def written_sums(level: Level, high: Term) -> list[Term]:
    """The sums of the text that end at about this index."""
    sums = [text for text in level.pool.texts if text.op is Op.SUM]
    return [text for text in sums if level.scope.context.poly(text.args[1] - high).keys() <= {()}]


def worth_trying(level: Level, whole: Term) -> list[tuple[Term, Term]]:
    low, high = whole.args[:2]
    canonical = level.scope.context.canonical
    if level.parent:
        is_new = not level.parent.parent and level.range.high is not high
        if not is_new or not (level.budget.thorough or high is DIMENSION):
            return []
    found = [(low, high)]
    if high is not DIMENSION:
        found += [(text.args[0], canonical(text.args[1])) for text in written_sums(level, high)]
        if level.scope.starts_at_zero or any(start is number(0) for start, _ in found):
            found.append((number(0), canonical(high - 1)))
        if level.budget.thorough and not level.parent:  # summation by parts stops one round early
            found.append((found[-1][0], canonical(found[-1][1] - 1)))
    return list(dict.fromkeys(found))[:MOST_RANGES]
