"""The linear algebra of one interior-point step.

NumPy has no triangular solve and factors only in double precision. SciPy has both, but importing it takes
longer than most programs take to solve.
"""

from __future__ import annotations

import numpy as np

from occheck.adversary.worst.program import Floats

_BLOCK = 64


class Saddle:
    """Solves M x + B y = p and B^T x = q, for a positive definite M."""

    def __init__(self, matrix: Floats, border: Floats, ridge: float) -> None:
        """The lower triangle of `matrix` is M, and is overwritten by its Cholesky factor.

        Its diagonal is first raised by the share `ridge`, against rounding errors.
        """
        matrix[np.diag_indices_from(matrix)] *= 1 + ridge
        self.pivots = []
        for start in range(0, len(matrix), _BLOCK):
            block = slice(start, start + _BLOCK)
            panel = matrix[start:, block] - matrix[start:, :start] @ matrix[block, :start].T
            inverse = np.linalg.inv(np.linalg.cholesky(panel[:_BLOCK]))
            matrix[start:, block] = panel @ inverse.T
            self.pivots.append((block, inverse))
        self.factor = matrix
        self.basis, self.triangle = np.linalg.qr(self._forward(border))

    def solve(self, p: Floats, q: Floats) -> tuple[Floats, Floats]:
        half = self._forward(p)
        along = self.basis.T @ half - np.linalg.solve(self.triangle.T, q)
        return self._backward(half - self.basis @ along), np.linalg.solve(self.triangle, along)

    def _forward(self, values: Floats) -> Floats:
        result = np.empty_like(values, self.factor.dtype)
        for block, inverse in self.pivots:
            result[block] = inverse @ (
                values[block] - self.factor[block, : block.start] @ result[: block.start]
            )
        return result

    def _backward(self, values: Floats) -> Floats:
        result = np.empty_like(values, self.factor.dtype)
        for block, inverse in reversed(self.pivots):
            result[block] = (
                values[block] - result[block.stop :] @ self.factor[block.stop :, block]
            ) @ inverse
        return result
