"""Which symbol of a regret bound stands for which part of the game."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from occheck.adversary.limits import Kind, Limit, limits_of
from occheck.errors import InputError
from occheck.numeric.clauses import clauses, ordered
from occheck.numeric.setting import Setting, setting_of
from occheck.statements.names import python_name
from occheck.terms import ORDERS, Hypothesis, Op, Reading, Sort, Symbol, Term, build
from occheck.terms.latex import latex

_SEQUENCE, _LOSSES = (Sort.INDEX,), (Sort.INDEX, Sort.VECTOR)


class Roles:
    """The learner supplies `iterate`, and the adversary `move`: the losses, or a vector for each round."""

    def __init__(self, reading: Reading) -> None:
        self.whole = setting_of(reading.hypotheses)
        regret = _regret_symbols(reading.claim, self.whole)
        sequences = [symbol for symbol in regret if symbol.params == _SEQUENCE and symbol.sort is Sort.VECTOR]
        plain = [symbol for symbol in regret if not symbol.params and symbol not in self.whole.definitions]
        comparators = [symbol for symbol in plain if symbol.sort is Sort.VECTOR]
        horizons = [symbol for symbol in plain if symbol.sort is Sort.INDEX]
        if not sequences or len(comparators) != 1 or len(horizons) != 1:
            raise InputError(
                f"{latex(reading.claim)} does not bound a learner's regret against one comparator"
            )
        self.comparator, self.horizon = comparators[0], horizons[0]
        # In a linear loss, the slope is written first.
        self.iterate = next((symbol for symbol in sequences if self._is_computed(symbol)), sequences[-1])

        self.hypotheses = self.without_algorithm(reading.hypotheses)
        self.setting = setting_of(self.hypotheses)
        self.in_bound = self.setting.needs([reading.claim])
        self.symbols = self.setting.needs([reading.claim, *(given.claim for given in self.hypotheses)])
        free = [symbol for symbol in self.symbols if symbol not in self.setting.definitions]
        self.constants = [symbol for symbol in free if symbol.sort is Sort.SCALAR and not symbol.params]
        self.limits = limits_of(self.setting)
        self.region: Term = next(
            (limit.bound for limit in self.limits_on(self.comparator, Kind.MEMBER)), build.SPACE
        )
        self.free_set = self.region.value if self.region.value in free else None
        known = [self.iterate, self.comparator, self.horizon, self.free_set, *self.constants]
        others = [symbol for symbol in free if symbol not in known]
        moves = [
            s for s in others if (s.sort, s.params) in ((Sort.VECTOR, _SEQUENCE), (Sort.SCALAR, _LOSSES))
        ]
        if len(moves) != 1 or len(others) != 1:
            names = ", ".join(map(python_name, others)) or "nothing"
            raise InputError(
                f"an adversary chooses one sequence of losses, but this statement leaves {names} open:"
                " write the bound for your case in LaTeX"
            )
        self.move = moves[0]
        self.numbers = [
            symbol
            for symbol in self.symbols
            if Sort.SCALAR.accepts(symbol.sort) and not symbol.params and self.is_known_before(symbol())
        ]

    @property
    def moves_are_functions(self) -> bool:
        return self.move.params == _LOSSES

    def limits_on(self, symbol: Symbol | None, *kinds: Kind) -> list[Limit]:
        return [limit for limit in self.limits.get(symbol, ()) if limit.kind in kinds] if symbol else []

    def constants_limiting(self, symbol: Symbol, *kinds: Kind) -> list[Symbol]:
        found = self.setting.needs(limit.bound for limit in self.limits_on(symbol, *kinds))
        return [each for each in found if each in self.constants]

    def is_known_before(self, term: Term) -> bool:
        return self.setting.needs([term]).keys().isdisjoint([self.iterate, self.move, self.comparator])

    def impossible(self, unmet: Iterable[Hypothesis]) -> InputError:
        """For a test that could not have failed."""
        reasons = " and ".join(latex(given.claim) for given in unmet)
        cause = f"met the hypothesis {reasons}" if reasons else "gave the bound a value"
        return InputError(f"nothing was tested, because no game {cause}")

    def without_algorithm(self, hypotheses: Iterable[Hypothesis]) -> tuple[Hypothesis, ...]:
        """Without what computes the iterates or puts them in the set, which is the learner's business."""

        def places_iterate(claim: Term) -> bool:
            return claim.op is Op.IN and claim.args[0].value == self.iterate

        return tuple(
            given
            for given in hypotheses
            if given.defines != self.iterate
            and not all(places_iterate(clause.conclusion) for clause in clauses(given.claim))
        )

    def _is_computed(self, symbol: Symbol) -> bool:
        rules = self.whole.definitions.get(symbol, ())
        return any(
            Op.GRADIENT is not rule.statement.args[1].op and rule.statement.op is not Op.SUBGRADIENT
            for rule in rules
        )


roles_of = lru_cache(64)(Roles)


def _regret_symbols(claim: Term, setting: Setting) -> list[Symbol]:
    """The symbols of the smaller side, looking through the definitions of numbers but not of vectors."""
    found = list(ordered(claim)[0].symbols) if claim.op in ORDERS else []
    for symbol in found:
        for rule in setting.definitions.get(symbol, ()) if symbol.sort is Sort.SCALAR else ():
            found += [other for other in setting.origins[rule].claim.symbols if other not in found]
    return found
