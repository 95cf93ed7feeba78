"""A user's numbers and arrays, checked and laid out for the evaluator."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from occheck.errors import InputError
from occheck.numeric.definitions import index_count, is_function
from occheck.numeric.evaluator import Cell, Evaluator, Source, Value
from occheck.numeric.functions import Function
from occheck.numeric.norms import Norm
from occheck.numeric.obstacles import Unknown
from occheck.numeric.sets import Set
from occheck.numeric.setting import Setting
from occheck.statements.names import python_name
from occheck.terms import Reading, Sort, Symbol

HORIZON = "T"
_NORMS: dict[float, str] = {1: "l1", 2: "l2", np.inf: "linf"}


@dataclass(frozen=True, eq=False)
class Quadratic:
    """The function `constant + slope @ x + curvature @ x**2 / 2`. With rows of slopes, one for each round."""

    slope: ArrayLike
    curvature: ArrayLike = 0.0
    constant: ArrayLike = 0.0


class Supplied(Source):
    """Row 0 of a sequence is its value at index 1."""

    ends = True

    def __init__(self, reading: Reading, setting: Setting, values: Mapping[str, object]) -> None:
        everything = setting.needs([reading.claim, *(given.claim for given in reading.hypotheses)])
        self.symbols = {
            python_name(symbol): symbol
            for symbol in everything
            if not (is_function(symbol) and symbol in setting.definitions)
        }
        self.cells: dict[Cell, Value] = {}
        self._dimensions: dict[int, str] = {}
        self._rows: dict[Symbol, int] = {}
        for name, value in values.items():
            if name not in self.symbols:
                raise InputError(f"there is no symbol {name!r} to give: they are {', '.join(self.symbols)}")
            self._add(self.symbols[name], value)
            if self.symbols[name] in setting.dimension_names:
                self._dimensions.setdefault(self.cells[self.symbols[name], ()], name)
        if len(self._dimensions) > 1:
            listed = ", ".join(f"{size} for {name}" for size, name in self._dimensions.items())
            raise InputError(f"the dimensions differ: {listed}")
        self.dimension = next(iter(self._dimensions), 1)
        free = [count for symbol, count in self._rows.items() if symbol not in setting.definitions]
        self.length = min(free or self._rows.values(), default=0)
        if self.length and HORIZON in self.symbols:
            self.cells.setdefault((self.symbols[HORIZON], ()), self.length)

    def free(self, evaluator: Evaluator, cell: Cell) -> Value:
        if cell not in self.cells:
            symbol, indices = cell
            place = f" at index {', '.join(map(str, indices))}" if symbol in self._rows else ""
            raise Unknown(f"{python_name(symbol)} is not given{place}")
        return self.cells[cell]

    def given(self, evaluator: Evaluator, cell: Cell) -> Value | None:
        return self.cells.get(cell)

    def _add(self, symbol: Symbol, value: object) -> None:
        name = python_name(symbol)
        if symbol.sort is Sort.SET:
            self.cells[symbol, ()] = self._set(name, value)
        elif symbol.sort is Sort.NORM:
            if not isinstance(value, int | float) or value not in _NORMS:
                raise InputError(f"{name} is 1, 2 or numpy.inf, not {value!r}")
            self.cells[symbol, ()] = Norm(_NORMS[value])
        elif is_function(symbol):
            self._add_functions(
                symbol, value if isinstance(value, Quadratic) else Quadratic(np.asarray(value))
            )
        else:
            array = self._array(symbol, value, of_vectors=symbol.sort is Sort.VECTOR)
            if symbol.sort is Sort.INDEX and (array % 1).any():
                raise InputError(f"{name} is a whole number, not {value!r}")
            for place in np.ndindex(array.shape[: index_count(symbol)]):
                entry = array[place]
                self._store(symbol, place, int(entry) if symbol.sort is Sort.INDEX else entry[..., None])

    def _set(self, name: str, domain: object) -> Set:
        family, dimension = getattr(domain, "family", None), getattr(domain, "dimension", 0)
        if not isinstance(family, Set):
            raise InputError(
                f"{name} is a Ball, a Box, a Simplex or a Space of occheck.testing, not {domain!r}"
            )
        self._dimensions.setdefault(dimension, name)
        return family

    def _add_functions(self, symbol: Symbol, functions: Quadratic) -> None:
        name = python_name(symbol)
        slopes = self._array(symbol, functions.slope, of_vectors=True)
        try:
            curvatures = np.broadcast_to(_finite(name, functions.curvature), slopes.shape)
            constants = np.broadcast_to(_finite(name, functions.constant), slopes.shape[:-1])
        except ValueError:
            raise InputError(
                f"the curvature or constant of {name} does not fit {slopes.shape} slopes"
            ) from None
        for place in np.ndindex(constants.shape):
            curvature = curvatures[place][:, None] if curvatures[place].any() else None
            self._store(symbol, place, Function(constants[place][None], slopes[place][:, None], curvature))

    def _array(self, symbol: Symbol, value: object, *, of_vectors: bool) -> NDArray[np.float64]:
        name, axes = python_name(symbol), ["rounds"] * index_count(symbol) + ["dimension"] * of_vectors
        array = _finite(name, value)
        if array.ndim != len(axes) or not array.size:
            wanted = f"an array of shape ({', '.join(axes)})" if axes else "a number"
            raise InputError(f"{name} is {wanted}, but what was given has shape {array.shape}")
        if of_vectors:
            self._dimensions.setdefault(array.shape[-1], name)
        if index_count(symbol):
            self._rows[symbol] = len(array)
        return array

    def _store(self, symbol: Symbol, place: tuple[int, ...], value: Value) -> None:
        self.cells[symbol, tuple(row + 1 for row in place)] = value


def _finite(name: str, value: object) -> NDArray[np.float64]:
    try:
        array = np.array(value, float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"{name} must be given as real numbers, not as this {type(value).__name__}"
        ) from None
    if not np.isfinite(array).all():
        raise InputError(f"{name} has an entry that is not finite")
    return array
