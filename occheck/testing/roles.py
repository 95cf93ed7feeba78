"""Which symbol of a regret bound stands for which part of the game."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from occheck.adversary.limits import Kind, Limit, limits_of
from occheck.errors import InputError
from occheck.numeric.clauses import clauses
from occheck.numeric.setting import Setting, setting_of
from occheck.statements.names import python_name
from occheck.terms import ORDERS, Hypothesis, Op, Reading, Sort, Symbol, Term, build
from occheck.terms.build import ordered
from occheck.terms.latex import latex

_VECTORS, _LOSSES = (Sort.INDEX, Sort.VECTOR), (Sort.INDEX, Sort.VECTOR, Sort.SCALAR)


class Roles:
    """The learner supplies `iterate`, and the adversary `move`: the losses, or a vector for each round."""

    def __init__(self, reading: Reading) -> None:
        self.whole = setting_of(reading.hypotheses)
        gradients = [rule.symbol for rule in self.whole.origins if _is_gradient(rule.statement)]
        self.iterate, self.comparator, self.horizon = _parts_of_regret(reading.claim, self.whole, gradients)
        self.hypotheses = self.without_algorithm(reading.hypotheses)
        self.setting = setting_of(self.hypotheses)
        self.in_bound = self.setting.needs([reading.claim])
        symbols = self.setting.needs([reading.claim, *(given.claim for given in self.hypotheses)])
        free = [symbol for symbol in symbols if symbol not in self.setting.definitions]
        self.constants = [symbol for symbol in free if symbol.sort is Sort.SCALAR and not symbol.params]

        # The adversary chooses the gradients, so their limits are read as if nothing defined them.
        self._limits = dict(
            limits_of(setting_of(tuple(h for h in self.hypotheses if h.defines not in gradients)))
        )
        regions = self.limits_on(self.comparator, Kind.MEMBER)
        self.region = regions[0].bound if regions else build.SPACE
        self.free_set: Symbol | None = self.region.value if self.region.value in free else None
        known = [self.iterate, self.comparator, self.horizon, self.free_set, *self.constants]
        self.move = _only_sequence([symbol for symbol in free if symbol not in known])
        self._limits[self.move] = [
            limit for each in (self.move, *gradients) for limit in self._limits.get(each, ())
        ]

        numbers = [symbol for symbol in symbols if Sort.SCALAR.accepts(symbol.sort) and not symbol.params]
        self.numbers = [symbol for symbol in numbers if self.is_known_before(symbol())]

    @property
    def moves_are_functions(self) -> bool:
        return _shape(self.move) == _LOSSES

    def limits_on(self, symbol: Symbol | None, *kinds: Kind) -> list[Limit]:
        return [limit for limit in self._limits.get(symbol, ()) if limit.kind in kinds] if symbol else []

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


roles_of = lru_cache(64)(Roles)


def _shape(symbol: Symbol) -> tuple[Sort, ...]:
    return (*symbol.params, symbol.sort)


def _is_gradient(definition: Term) -> bool:
    return definition.op is Op.SUBGRADIENT or definition.args[1].op is Op.GRADIENT


def _parts_of_regret(claim: Term, setting: Setting, gradients: list[Symbol]) -> tuple[Symbol, Symbol, Symbol]:
    """The iterate, the comparator and the horizon of the smaller side, with its numbers unfolded."""
    found = list(ordered(claim)[0].symbols) if claim.op in ORDERS else []
    for symbol in found:
        for rule in setting.definitions.get(symbol, ()) if symbol.sort is Sort.SCALAR else ():
            found += [other for other in setting.origins[rule].claim.symbols if other not in found]
    sequences = [symbol for symbol in found if _shape(symbol) == _VECTORS and symbol not in gradients]
    free = [symbol for symbol in found if symbol not in setting.definitions]
    comparators, horizons = ([s for s in free if _shape(s) == (sort,)] for sort in (Sort.VECTOR, Sort.INDEX))
    if not sequences or len(comparators) != 1 or len(horizons) != 1:
        raise InputError(f"{latex(claim)} does not bound a learner's regret against one comparator, R_T(u)")
    computed = [symbol for symbol in sequences if symbol in setting.definitions]
    # If no algorithm is stated, a linear loss is taken to be written with its slope first.
    return (computed or sequences)[-1], comparators[0], horizons[0]


def _only_sequence(symbols: list[Symbol]) -> Symbol:
    if len(symbols) != 1 or _shape(symbols[0]) not in (_VECTORS, _LOSSES):
        names = ", ".join(map(python_name, symbols)) or "nothing"
        raise InputError(
            f"an adversary chooses one sequence of losses, but this statement leaves {names} open:"
            " write the bound for your case in LaTeX"
        )
    return symbols[0]
