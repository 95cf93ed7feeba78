"""Dimensional analysis: which constants can be set to 1 by a change of units, with no loss of instances."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence

from flint import fmpq

from occheck.adversary.worst.constants import rational
from occheck.adversary.worst.forms import UNIT, combination, difference
from occheck.terms import EXTREMA, RELATIONS, Op, Reading, Sort, Symbol, Term, number

# The power of each symbol's own unit, so a quotient of units is a difference. Empty for a pure number.
Unit = dict[Hashable, fmpq]
_WITHOUT_UNIT = (Op.ZERO, Op.SPACE)  # like the number 0, these fit any unit


class Units:
    def __init__(self, reading: Reading, fixed: Collection[Symbol]) -> None:
        self._solved: dict[Hashable, Unit] = {}
        self._count = 0
        for symbol in fixed:
            self._same({symbol: UNIT}, {})
        for claim in (reading.claim, *(hypothesis.claim for hypothesis in reading.hypotheses)):
            self._unit(claim, ())

    def are_independent(self, symbols: Sequence[Symbol]) -> bool:
        """Whether each can be rescaled while the others stay, leaving the reading as it was."""
        solved = dict(self._solved)
        return all(_solve({symbol: UNIT}, solved) for symbol in symbols)

    def _same(self, first: Unit, *others: Unit) -> Unit:
        for other in others:
            _solve(difference(first, other), self._solved)
        return first

    def _any(self) -> Unit:
        self._count += 1
        return {self._count: UNIT}

    def _function(self, fn: Term, scope: tuple[Unit, ...], variable: Unit) -> Unit:
        return self._unit(
            fn.args[0], (*scope, self._same(variable, {}) if fn.value is Sort.INDEX else variable)
        )

    def _unit(self, term: Term, scope: tuple[Unit, ...]) -> Unit:
        op, args = term.op, term.args
        if term is number(0) or op in _WITHOUT_UNIT:
            return self._any()
        if op is Op.BOUND:
            return scope[-term.loose]
        if any(arg.op is Op.LAMBDA for arg in args):
            return self._with_function(term, scope)
        units = [self._unit(arg, scope) for arg in args]
        if op is Op.SYMBOL:
            for place, (unit, sort) in enumerate(zip(units, term.value.params, strict=True)):
                self._same(unit, {} if sort is Sort.INDEX else {(term.value, place): UNIT})
            return {} if term.sort in (Sort.INDEX, Sort.NORM) else {term.value: UNIT}
        if op in (Op.MUL, Op.INNER, Op.NORM):
            return combination((UNIT, unit) for unit in units)
        if op is Op.POW and args[1].op is Op.NUMBER:
            return combination([(rational(args[1].value), units[0])])
        if op in (Op.ADD, Op.ABS, Op.LARGER, Op.SMALLER, Op.PROJECTION, Op.IN, Op.BOX, *RELATIONS):
            return self._same(*units)
        if op is Op.BALL:
            return self._same(*units[:2])
        if op is Op.COORD:
            return units[0]
        return {} if term.sort is Sort.CLAIM else self._same({}, *units)

    def _with_function(self, term: Term, scope: tuple[Unit, ...]) -> Unit:
        op, variable = term.op, self._any()
        value = self._function(next(arg for arg in term.args if arg.op is Op.LAMBDA), scope, variable)
        others = [self._unit(arg, scope) for arg in term.args if arg.op is not Op.LAMBDA]
        slope = difference(value, variable)
        if op in (Op.CONVEX, Op.SMOOTH, Op.LIPSCHITZ):
            self._same(others.pop(1), slope if op is Op.LIPSCHITZ else difference(slope, variable))
            others.pop()
        elif op is Op.SUBGRADIENT:
            self._same(others.pop(0), slope)
        self._same(variable, *others)
        if op in (Op.SUM, Op.VECTOR, *EXTREMA):
            return value
        if op in (Op.GRADIENT, Op.DERIVATIVE):
            return slope
        if op in (Op.ARGMIN, Op.WHERE):
            return variable
        return {} if term.sort is Sort.CLAIM else self._same({}, value, variable)


def _solve(unit: Unit, solved: dict[Hashable, Unit]) -> bool:
    """Record that the unit is a pure number. False if that was known."""
    for name, zero in solved.items():
        if name in unit:
            unit = combination([(UNIT, unit), (-unit[name] / zero[name], zero)])
    if unit:
        solved[next(iter(unit))] = unit
    return bool(unit)
