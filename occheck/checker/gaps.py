"""True steps that do not follow from the lines they stand on.

A proof that was not found is no evidence of a gap, so the test here asks for a counterexample.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from occheck.terms import ORDERS, Op, Reading, Sort, SortError, Symbol, Term, substitute
from occheck.terms.build import le

RECENT = 4  # how many steps back a bound is taken to be the one that the author is using


class Bound(NamedTuple):
    """What the text says that a quantity equals or is at most."""

    symbol: Symbol
    value: Term
    is_exact: bool


class Substitution(NamedTuple):
    """The step follows by putting the bounds into an earlier estimate only if `obligation` holds."""

    bounds: tuple[Bound, ...]
    obligation: Reading


def substitution(reading: Reading, earlier: Sequence[Term], recent: Sequence[Term]) -> Substitution | None:
    """Recognise "A <= F(G) ... G <= N, so A <= H", where G has gone from the estimate."""
    if reading.claim.op not in ORDERS:
        return None
    small, large = _oriented(reading.claim)
    estimates = (_oriented(claim) for claim in reversed(earlier) if claim.op in ORDERS)
    estimate = next((above for below, above in estimates if below is small), small)
    in_force = {symbol for given in reading.hypotheses for symbol in given.claim.symbols}
    bounds = {
        bound.symbol: bound
        for bound in _bounds(reading, recent)
        if bound.symbol in estimate.symbols
        and bound.symbol not in large.symbols
        and in_force.issuperset(bound.value.symbols)
    }
    if all(bound.is_exact for bound in bounds.values()) or not in_force.issuperset(estimate.symbols):
        return None
    try:
        weakened = substitute(estimate, {symbol: bound.value for symbol, bound in bounds.items()})
    except SortError:
        return None
    return Substitution(tuple(bounds.values()), replace(reading, claim=le(weakened, large)))


def _bounds(reading: Reading, claims: Sequence[Term]) -> list[Bound]:
    """Follows chains: after G = max(...), the claim max(...) <= N is a bound on G."""
    definitions = (given.claim for given in reading.hypotheses if given.defines and given.claim.op is Op.EQ)
    names = {claim.args[1]: claim.args[0].value for claim in definitions if _is_plain(claim.args[0])}
    found: list[Bound] = []
    for claim in claims:
        if claim.op in (*ORDERS, Op.EQ):
            left, right = _oriented(claim)
            if symbol := left.value if _is_plain(left) else names.get(left):
                was_exact = all(b.is_exact for b in found if b.symbol == symbol and b.value is left)
                found.append(Bound(symbol, right, was_exact and claim.op is Op.EQ))
                names[right] = symbol
    return found


def _oriented(claim: Term) -> tuple[Term, Term]:
    left, right = claim.args
    return (right, left) if claim.op in (Op.GE, Op.GT) else (left, right)


def _is_plain(term: Term) -> bool:
    return term.op is Op.SYMBOL and not term.args and term.sort is Sort.SCALAR
