"""Values for the constants that the user left open, without which there is no program."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import combinations, islice, product

from occheck.adversary.worst.statement import Statement
from occheck.adversary.worst.units import Units
from occheck.terms import Op, Reading, Sort, Symbol

Values = dict[Symbol, Fraction]
_MAX_CHOICES = 24
_SAMPLES = (Fraction(1), Fraction(1, 4), Fraction(4))


def constants_of(reading: Reading) -> list[Symbol]:
    """The numbers that have a name and no index."""
    claims = (reading.claim, *(hypothesis.claim for hypothesis in reading.hypotheses))
    symbols = {symbol: None for claim in claims for symbol in claim.symbols}
    return [symbol for symbol in symbols if Sort.SCALAR.accepts(symbol.sort) and not symbol.params]


def normalisations(reading: Reading, fixed: Mapping[Symbol, Fraction]) -> Iterator[Values]:
    """Ways to set positive constants to 1 by a choice of units. Each keeps every ratio that can occur.

    A bound on a norm is the last to be set, since its square can be left to the program as an unknown.
    """
    statement = Statement(reading.hypotheses, fixed)
    positive = [symbol for symbol in open_constants(reading, fixed) if _is_size(symbol, statement)]
    positive.sort(key=lambda symbol: symbol in statement.norm_bounds)
    units = Units(reading, fixed) if positive else None
    independent: list[Symbol] = []
    for symbol in positive:
        if units and units.are_independent([*independent, symbol]):
            independent.append(symbol)
    for chosen in islice(combinations(positive, len(independent)), _MAX_CHOICES):
        if not units or units.are_independent(chosen):
            yield {**fixed, **dict.fromkeys(chosen, Fraction(1))}


def samples(reading: Reading, fixed: Mapping[Symbol, Fraction], horizon: int) -> Iterator[Values]:
    """Simple values for every open index and size. They yield instances, and say nothing of other values."""
    statement = Statement(reading.hypotheses, fixed)
    symbols = open_constants(reading, fixed)
    indices = [symbol for symbol in symbols if symbol.sort is Sort.INDEX]
    sizes = [symbol for symbol in symbols if symbol not in indices and _is_size(symbol, statement)]
    options = [*[_SAMPLES] * len(sizes), *[(Fraction(horizon), Fraction(horizon - 1))] * len(indices)]
    ranks = sorted(islice(product(*(range(len(option)) for option in options)), 4096), key=sum)
    for rank in ranks[:_MAX_CHOICES]:
        values = (option[place] for option, place in zip(options, rank, strict=True))
        yield {**fixed, **dict(zip([*sizes, *indices], values, strict=True))}


def open_constants(reading: Reading, fixed: Mapping[Symbol, Fraction]) -> list[Symbol]:
    """Those that are neither fixed nor defined."""
    statement = Statement(reading.hypotheses, fixed)
    return [
        symbol
        for symbol in constants_of(reading)
        if symbol not in fixed and symbol not in statement.definitions
    ]


def _is_size(symbol: Symbol, statement: Statement) -> bool:
    """Whether the symbol is a real number that cannot be negative."""
    for clause in statement.assumptions if symbol.sort is Sort.SCALAR else ():
        op, args = clause.conclusion.op, clause.conclusion.args
        if op is Op.SMOOTH and args[2] is symbol():
            return True
        is_floor = op in (Op.LE, Op.LT) and args[1] is symbol() and args[0].op is Op.NUMBER
        if is_floor and args[0].value >= 0 and not clause.conditions:
            return True
    return symbol.sort is Sort.SCALAR and symbol in statement.norm_bounds
