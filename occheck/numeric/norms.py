"""The family of norms: positive multiples of l1, l2 and the maximum norm."""

from __future__ import annotations

from dataclasses import dataclass

from occheck.numeric.arrays import absolute, inner, largest, ratio, sqrt, where
from occheck.numeric.tape import Array, total

_DUALS = {"l1": "linf", "l2": "l2", "linf": "l1"}
KINDS = tuple(_DUALS)


@dataclass(frozen=True, eq=False)
class Norm:
    kind: str = "l2"
    scale: Array | None = None

    def __call__(self, vector: Array) -> Array:
        if self.kind == "l1" or len(vector) == 1:
            return self._scaled(total(absolute(vector), 0), 1)
        return self._scaled(
            sqrt(inner(vector, vector)) if self.kind == "l2" else largest(absolute(vector)), 1
        )

    def squared(self, vector: Array) -> Array:
        if self.kind == "l2" or len(vector) == 1:
            return self._scaled(inner(vector, vector), 2)
        size = self(vector)
        return size * size

    @property
    def dual(self) -> Norm:
        return Norm(_DUALS[self.kind], None if self.scale is None else 1 / self.scale)

    def least_curvature(self, diagonal: Array) -> Array:
        """The least of sum(diagonal * v^2) over unit vectors v. It has the right sign if that is negative."""
        least = -largest(-diagonal)
        if self.kind == "l1":
            least = where(least > 0, ratio(least * 0 + 1, total(ratio(diagonal * 0 + 1, diagonal), 0)), least)
        return self.dual._scaled(least, 2)

    def greatest_curvature(self, diagonal: Array) -> Array:
        """The greatest dual norm of diagonal * v over unit vectors v, for a diagonal that is not negative."""
        return self.dual._scaled(total(diagonal, 0) if self.kind == "linf" else largest(diagonal), 2)

    def _scaled(self, value: Array, times: int) -> Array:
        if self.scale is None:
            return value
        return value * (self.scale if times == 1 else self.scale * self.scale)


EUCLIDEAN = Norm()
