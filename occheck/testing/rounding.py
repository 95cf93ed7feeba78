"""The allowance for floating-point error.

Correct code gives the exact answer for slightly different data. So an inequality counts as broken
only if it fails by several times as much as it moves when its data are disturbed by a rounding error.
"""

from __future__ import annotations

import numpy as np

from occheck.errors import InputError
from occheck.testing.domains import Vector

SINGLE = float(np.finfo(np.float32).eps)  # the default, because a double may hide a single inside
DOUBLE = float(np.finfo(np.float64).eps)
SAFETY = 8
DISTURBANCES = 8


def checked_precision(precision: float) -> float:
    if not 0 <= precision <= 0.01:
        raise InputError(f"`precision` is a relative error between 0 and 0.01, not {precision!r}")
    return max(precision, DOUBLE)


def errors(shape: tuple[int, ...]) -> Vector:
    """Numbers between -1 and 1, with one more axis for the disturbances. They are the same on every call."""
    return np.random.default_rng(0).uniform(-1, 1, (*shape, DISTURBANCES))


def allowance(slack: float, disturbed: Vector, size: float, precision: float) -> float:
    """How far below zero rounding could push a slack whose terms add up to `size`."""
    moves = abs(disturbed - slack)
    moves = moves[~np.isnan(moves)]
    return SAFETY * (float(moves.max()) + precision * size) if moves.size else np.inf


def reach(magnitude: Vector, dimension: int, precision: float) -> Vector:
    """How far rounding can move a vector that is computed from numbers of this magnitude."""
    return np.asarray(SAFETY * precision * np.sqrt(dimension) * magnitude)
