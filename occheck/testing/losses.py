"""Convex losses that users' code can call."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from occheck.numeric import solvers
from occheck.numeric.functions import Function, Kink
from occheck.numeric.norms import EUCLIDEAN
from occheck.numeric.obstacles import Unknown
from occheck.testing.domains import Domain, Vector


@dataclass(frozen=True, eq=False)
class Loss:
    """`slope @ x + curvature / 2 * ||x - centre||_2^2 + kink * ||x - centre||_1`.

    `curvature` is its modulus of strong convexity in the Euclidean norm.
    """

    slope: ArrayLike
    curvature: float = 0.0
    kink: float = 0.0
    centre: ArrayLike = 0.0

    def __call__(self, point: ArrayLike) -> float:
        return float(self._family(_column(point))[0])

    def gradient(self, point: ArrayLike) -> Vector:
        """At a kink, a subgradient."""
        return np.array(self._family.subgradient(_column(point))[:, 0])

    def lipschitz(self, domain: Domain) -> float:
        """A Lipschitz constant on the set, in the Euclidean norm. It is infinite if there is none."""
        try:
            constant = float(solvers.lipschitz(self._family, domain.family, EUCLIDEAN)[0])
        except Unknown:
            return np.inf
        return np.inf if np.isnan(constant) else constant

    @cached_property
    def _family(self) -> Function:
        slope = _column(self.slope)
        return family(slope, _column(self.centre) + 0 * slope, self.curvature, self.kink)


def family(slopes: Vector, centres: Vector, curvature: float, kink: float = 0.0) -> Function:
    """A batch of such losses, one for each column."""
    ones = np.ones((len(slopes), 1))
    kinks = (Kink(kink * ones, centres, np.zeros(1)),) if kink else ()
    if not curvature:
        return Function(np.zeros(1), slopes, kinks=kinks)
    constant = curvature / 2 * (centres * centres).sum(axis=0)
    return Function(constant, slopes - curvature * centres, curvature * ones, kinks=kinks)


def _column(values: ArrayLike) -> Vector:
    return np.asarray(values, float).reshape(-1, 1)
