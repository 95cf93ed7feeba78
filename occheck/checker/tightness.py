"""How near a proved bound comes to the truth, and a better constant where one can be proved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from occheck.adversary.worst import WorstCase, small_case
from occheck.prover import Premise, prove_quickly
from occheck.terms import Op, Reading, Term, make
from occheck.terms.build import le, ordered
from occheck.terms.latex import latex

HORIZON = 4
_FACTORS = (Fraction(1, 8), Fraction(1, 4), Fraction(1, 3), Fraction(1, 2), Fraction(2, 3), Fraction(3, 4))
_TIGHT = 0.999
_MAX_SUMMANDS = 3


def tightness(reading: Reading, premises: Sequence[Premise] = ()) -> str:
    """One or two sentences on a bound that is known to hold, or none if it has no worst-case program."""
    case = small_case(reading, HORIZON)
    if case is None or case.upper is None or case.ratio is None:
        return ""
    values = ", ".join(f"${symbol.name} = {value}$" for symbol, value in case.values.items())
    where = f" at {values}" if values else ""
    if case.ratio >= _TIGHT:
        return f"The bound is attained{where}."
    share = f"{100 * case.ratio:.3g}%" + ("" if case.is_settled else f" to {100 * case.upper:.3g}%")
    sentence = f"The worst case{where} is {share} of the bound."
    for summand, lowered, claim in _lowered(case):
        if prove_quickly(replace(case.reading, claim=claim), premises):
            return f"{sentence} It still holds with ${latex(lowered)}$ for ${latex(summand)}$ (proved)."
    return sentence


def _lowered(case: WorstCase) -> Iterator[tuple[Term, Term, Term]]:
    """Summands of the bound, the least simple multiple of each that the program allows, and the new claim."""
    small, large = ordered(case.reading.claim)
    summands = _summands(large)
    for place, summand in reversed(list(enumerate(summands))[:_MAX_SUMMANDS]):
        others = summands[:place] + summands[place + 1 :]
        share = (
            small_case(replace(case.reading, claim=le(small - make(Op.ADD, *others), summand)), HORIZON)
            if others
            else case
        )
        least = share and share.upper
        if factor := least and next((factor for factor in _FACTORS if factor >= least * _TIGHT), None):
            yield summand, factor * summand, le(small, make(Op.ADD, *others, factor * summand))


def _summands(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _summands(arg)] if term.op is Op.ADD else [term]
