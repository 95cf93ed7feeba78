"""A dense interior-point solver, for programs with a small Gram matrix and many facts.

Clarabel factors a matrix with a row for every entry of the cone, and needs SciPy. This works with a row
for each fact instead, and its last iterate lies strictly inside both the primal and the dual cone: the
one gives an instance with no ties, the other a bound that survives an exact check. The method is
Mehrotra's predictor and corrector along the direction of Helmberg, Kojima and Monteiro.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from occheck.adversary.worst.program import Answer, Arrays, Floats, Integers
from occheck.adversary.worst.saddle import Saddle

MAX_ITERATIONS = 60
_GAP, _COSTLY_GAP = 1e-5, 2e-4  # relative, at which to stop; the second where a step is costly
_ACCEPTABLE_GAP = 1e-3  # if rounding errors stop it sooner
_RESIDUAL_PENALTY = 20
_MANY_FACTS, _ROUGH_GAP = 500, 3e-4
_FACTORINGS = ((np.float32, 2e-6), (np.float64, 4e-15), (np.float64, 1e-12), (np.float64, 1e-9))
_STALLS = 8
_DIVERGED = 1e13
_BLOCK = 48  # facts whose products fit the cache together
_CORRECTORS = 3
_STARTS = ((0.1, 1.0), (10.0, 100.0))  # primal and dual: a small start is quick, a large one is safe


class _Point(NamedTuple):
    """An iterate, or a step from one."""

    gram: Floats
    slacks: Floats
    scalars: Floats
    dual_gram: Floats
    multipliers: Floats


def answers(arrays: Arrays) -> Iterator[Answer]:
    """The answer from each start in turn. There is none if the program is unbounded."""
    solver = _Solver(arrays)
    for start in _STARTS:
        with np.errstate(all="ignore"):
            best = _converged(solver, solver.start(*start))
        if best:
            sizes, directions = np.linalg.eigh(best.gram)
            vectors = (directions * np.sqrt(np.maximum(sizes, 0)))[:, ::-1]
            yield Answer(vectors, solver.scalar_basis @ best.scalars, best.multipliers)


def _converged(solver: _Solver, point: _Point) -> _Point | None:
    best, least_error, stalls = None, _ACCEPTABLE_GAP, 0
    with suppress(np.linalg.LinAlgError):
        for _ in range(MAX_ITERATIONS):
            error = solver.error(point)
            if error < least_error:
                best, least_error = point, error
            stalls += _gap(point) < solver.enough * point.multipliers[0]
            if (
                error < solver.enough
                or stalls > _STALLS
                or not max(np.abs(part).max(initial=0) for part in point) < _DIVERGED
            ):
                break
            point = solver.advance(point)
    return best


class _Solver:
    def __init__(self, arrays: Arrays) -> None:
        self.size, self.count = arrays.size, arrays.shape[0] - 1
        self.enough = _GAP if self.count <= _MANY_FACTS else _COSTLY_GAP
        is_entry = arrays.columns < len(arrays.firsts)
        self.rows, self.values = arrays.rows[is_entry], arrays.values[is_entry]
        self.firsts, self.seconds = (
            ends[arrays.columns[is_entry]] for ends in (arrays.firsts, arrays.seconds)
        )
        scalars = np.zeros((arrays.shape[0], arrays.shape[1] - len(arrays.firsts)))
        scalars[arrays.rows[~is_entry], arrays.columns[~is_entry] - len(arrays.firsts)] = arrays.values[
            ~is_entry
        ]
        # Only some combinations of the scalars matter: adding a constant to a function changes nothing.
        sizes, directions = np.linalg.eigh(scalars.T @ scalars)
        self.scalar_basis = directions[:, sizes > 1e-11 * sizes.max(initial=0)]
        scalars = scalars @ self.scalar_basis
        self.free_gain, self.free = scalars[0], scalars[1:]
        self.offsets = np.eye(1, self.count)[0]
        owners, weights, vectors = self._squares()
        self.blocks = []
        for start in range(0, self.count, _BLOCK):
            facts = np.arange(start, min(start + _BLOCK, self.count))
            own = (owners >= start) & (owners <= facts[-1])
            self.blocks.append(
                (slice(start, start + _BLOCK), (facts[:, None] == owners[own]) * weights[own], vectors[own])
            )

    def start(self, primal: float, dual: float) -> _Point:
        """A central point, shaped so that an average fact is about as large as its slack."""
        total = sum(vectors.T * np.abs(weights).sum(axis=0) @ vectors for _, weights, vectors in self.blocks)
        shape = (total / self.count + 1e-6 * np.eye(self.size)) * self.size
        ones, scalars = np.ones(self.count), np.zeros(self.free.shape[1])
        return _Point(primal * np.linalg.inv(shape), primal * ones, scalars, dual * shape, dual * ones)

    def apply(self, gram: Floats) -> Floats:
        """The value of each fact's inner products."""
        terms = self.values * (gram + gram.T)[self.firsts, self.seconds] / 2
        return np.bincount(self.rows, terms, self.count + 1)[1:]

    def matrix(self, gain: float, multipliers: Floats) -> Floats:
        """A weighted sum of the objective and the facts."""
        terms = self.values * np.append(gain, multipliers)[self.rows] / 2
        half = np.bincount(self.firsts * self.size + self.seconds, terms, self.size**2).reshape(
            self.size, self.size
        )
        return half + half.T

    def residuals(self, point: _Point) -> tuple[Floats, Floats, Floats]:
        return (
            self.apply(point.gram) + self.free @ point.scalars + self.offsets - point.slacks,
            -self.matrix(1, point.multipliers) - point.dual_gram,
            -self.free_gain - point.multipliers @ self.free,
        )

    def error(self, point: _Point) -> float:
        """The relative gap, or more if the residuals are large enough to push the point out of the cones."""
        primal, dual, free = self.residuals(point)
        nearest = np.linalg.eigvalsh(point.dual_gram)[:1].min(initial=1)
        excesses = (
            np.linalg.norm(dual) / nearest,
            10 * np.linalg.norm(free) / nearest,
            (-primal / point.slacks).max(),
        )
        penalty = 1 + np.log10(max(1, *excesses)) * _RESIDUAL_PENALTY
        return float(_gap(point) / point.multipliers[0] * penalty)

    def advance(self, point: _Point) -> _Point:
        gram, slacks, _, dual_gram, multipliers = point
        factor = np.linalg.cholesky(gram)
        roots = np.linalg.inv(factor), np.linalg.inv(np.linalg.cholesky(dual_gram))
        inverse = roots[1].T @ roots[1]
        primal, dual, free = self.residuals(point)
        saddle = self._factored(point, factor, roots[1].T)

        def step(target: Floats, slack_target: Floats) -> tuple[_Point, float, float]:
            drift, slack_drift = target @ inverse - gram, slack_target / multipliers - slacks
            known = slack_drift - primal - self.apply(drift - gram @ dual @ inverse)
            change, scalar_change = saddle.solve(known, free)
            dual_change = dual - self.matrix(0, change)
            gram_change = drift - gram @ dual_change @ inverse
            slack_change = slack_drift - slacks / multipliers * change
            move = _Point((gram_change + gram_change.T) / 2, slack_change, scalar_change, dual_change, change)
            return (
                move,
                _reach(roots[0], move.gram, slack_change / slacks),
                _reach(roots[1], dual_change, change / multipliers),
            )

        move, *lengths = step(np.zeros_like(gram), np.zeros_like(slacks))
        progress = _gap(_moved(point, move, *lengths)) / _gap(point)
        # Aiming no lower than is needed lets the last step be a whole one, which removes the residuals.
        aim = max(max(progress**3, 0.02) * _gap(point), self.enough / 3 * multipliers[0])
        centre = aim / (len(slacks) + self.size)
        for attempt in range(_CORRECTORS):  # each costs far less than the factorisation that they share
            corrected, *further = step(
                centre * np.eye(self.size) - move.gram @ move.dual_gram,
                centre - move.slacks * move.multipliers,
            )
            if attempt and sum(further) <= sum(lengths):
                break
            move, lengths = corrected, further
        return _moved(point, move, *lengths)

    def _factored(self, point: _Point, root: Floats, inverse_root: Floats) -> Saddle:
        """Newton's equations for the multipliers. Far from the optimum, single precision is enough."""
        is_rough = self.count > _MANY_FACTS and _gap(point) > _ROUGH_GAP * point.multipliers[0]
        for precision, ridge in _FACTORINGS[not is_rough :]:
            with suppress(np.linalg.LinAlgError):
                return Saddle(self._schur(point, root, inverse_root, precision), self.free, ridge)
        raise np.linalg.LinAlgError

    def _schur(self, point: _Point, root: Floats, inverse_root: Floats, precision: DTypeLike) -> Floats:
        """The lower triangle of trace(A X B Z^-1) over pairs of facts, given factors of X and of Z^-1."""
        schur = np.zeros((self.count,) * 2, precision)
        blocks = [
            (rows, [part.astype(precision) for part in (weights, vectors @ root, vectors @ inverse_root)])
            for rows, weights, vectors in self.blocks
        ]
        for (columns, (w, x, z)), (rows, (weights, primal, dual)) in combinations_with_replacement(blocks, 2):
            schur[rows, columns] = weights @ ((primal @ x.T) * (dual @ z.T)) @ w.T
        schur[np.diag_indices_from(schur)] += point.slacks / point.multipliers
        return schur

    def _squares(self) -> tuple[Integers, Floats, Floats]:
        """The facts as weighted sums of squares: for each square, its fact, its weight and its vector."""
        is_used = np.zeros((self.count + 1, self.size), bool)
        is_used[self.rows, self.firsts] = is_used[self.rows, self.seconds] = True
        places, widths = is_used.cumsum(axis=1) - 1, is_used.sum(axis=1)
        widths[0] = 0
        parts = [(np.zeros(0, int), np.zeros(0), np.zeros((0, self.size)))]
        for width in sorted(set(widths.tolist()) - {0}):
            rows, own = np.flatnonzero(widths == width), widths[self.rows] == width
            corners = (places[self.rows[own], ends[own]] for ends in (self.firsts, self.seconds))
            halves = np.zeros((len(rows), width, width))
            np.add.at(halves, (rows.searchsorted(self.rows[own]), *corners), self.values[own] / 2)
            sizes, directions = np.linalg.eigh(halves + halves.transpose(0, 2, 1))
            row, rank = np.nonzero(np.abs(sizes) > 1e-13 * np.abs(sizes).max(axis=1, keepdims=True))
            vectors = np.zeros((len(row), self.size))
            vectors[is_used[rows[row]]] = directions[row, :, rank].ravel()
            parts.append((rows[row] - 1, sizes[row, rank], vectors))
        owners, weights, vectors = map(np.concatenate, zip(*parts, strict=True))
        return owners, weights, vectors


def _gap(point: _Point) -> float:
    return float(np.vdot(point.gram, point.dual_gram) + point.slacks @ point.multipliers)


def _reach(inverse_root: Floats, change: Floats, relative_changes: Floats) -> float:
    """How much of a step can be taken while staying well inside the cones."""
    rates = np.concatenate([np.linalg.eigvalsh(inverse_root @ change @ inverse_root.T), relative_changes])
    return 1 / max(1, -float(rates.min()) / 0.93)


def _moved(point: _Point, move: _Point, primal: float, dual: float) -> _Point:
    lengths = (primal, primal, primal, dual, dual)
    return _Point(
        *(part + length * change for part, change, length in zip(point, move, lengths, strict=True))
    )
