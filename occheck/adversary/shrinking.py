"""From a float instance that breaks a claim to a small, exact one."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from occheck.adversary.builder import UNROUNDED, Rounding
from occheck.adversary.genes import Genes, Key
from occheck.adversary.trials import Target, Trial
from occheck.numeric.evaluator import Cell
from occheck.numeric.families import leaves, mapped
from occheck.numeric.instance import Instance
from occheck.numeric.tape import Array

MAX_DENOMINATOR = 10**5
MAX_SHRUNK_GENES = 120
MAX_SHRUNK_CELLS = 400
_PASSES = 6
_ROUNDINGS = (UNROUNDED, Rounding(1), Rounding(2), Rounding(4), Rounding(2, True), Rounding(6, True))


def simplest_first(trial: Trial) -> Array:
    """The columns that break the claim, by how simple their numbers are."""
    cost = np.zeros(len(trial.broken))
    for cell in trial.builder.built:
        for part in leaves(trial.evaluator.cells.get(cell)):
            cost = cost + _complexity(part).reshape(-1, part.shape[-1]).sum(axis=0)
    columns = np.flatnonzero(trial.broken)
    return columns[np.argsort(cost[columns], kind="stable")]


def _complexity(values: Array) -> Array:
    """0 for zero, about 1 for one, and more for larger numbers, finer fractions and minus signs."""
    fineness = sum(
        weight * (abs(values * scale - np.round(values * scale)) > 1e-9)
        for scale, weight in ((1, 1), (2, 1), (12, 2), (1200, 6))
    )
    return (values != 0) + np.log1p(abs(values)) / 2 + (values < 0) / 8 + fineness


def shrunk(target: Target, trial: Trial, column: int) -> tuple[Trial, int]:
    """A simpler instance that still breaks the claim. Each pass tries many simplifications as one batch."""
    for _ in range(_PASSES if len(trial.builder.built) <= MAX_SHRUNK_CELLS else 0):
        variants = _simpler(trial.builder.genes.columns(np.array([column])))
        attempt = target.retry(trial, variants)
        if attempt is None or not attempt.broken.any() or (best := simplest_first(attempt)[0]) == 0:
            break
        trial, column = attempt, best
    return trial, column


def _simpler(genes: Genes) -> Genes:
    """The genes as they are, all of them rounded, and each one and each whole sequence simplified."""
    smooth = [key for key in genes.known if key.smooth]
    groups: dict[object, list[Key]] = {}
    for key in smooth:
        for name in (key.part, (key.cell[0], key.part), key if len(smooth) <= MAX_SHRUNK_GENES else key.part):
            groups.setdefault(name, []).append(key)
    changes = (np.zeros_like, np.ones_like, np.sign, np.round)
    grids = (1, 2, 4, 10, 100, 10_000)
    batch = 1 + len(grids) + len(groups) * len(changes)
    result = genes.changed(batch, lambda _, gene: np.repeat(gene, batch, axis=-1))
    for key in smooth:
        result.known[key][..., 1 : 1 + len(grids)] = np.round(genes.known[key] * grids) / grids
    edits = ((keys, change) for keys in groups.values() for change in changes)
    for column, (keys, change) in enumerate(edits, 1 + len(grids)):
        for key in keys:
            result.known[key][..., column] = change(genes.known[key][..., 0])
    return result


def candidates(target: Target, trial: Trial, column: int) -> Iterator[Instance]:
    """Exact instances near a float one that breaks the claim: itself, and then ones with rounded scales."""
    genes = trial.builder.genes.columns(np.array([column]))
    itself = target.refined(trial, column)
    for rounding in _ROUNDINGS:
        attempt, place = (target.retry(trial, genes, rounding), 0) if rounding.digits else itself or (None, 0)
        if attempt is not None and attempt.broken[place]:
            instance = exported(attempt, place)
            numbers = (
                number for value in instance.cells.values() for part in leaves(value) for number in part.flat
            )
            if rounding.margin or all(number.denominator <= 10**9 for number in numbers):
                yield instance


def exported(trial: Trial, column: int) -> Instance:
    """One instance of a batch, with each float replaced by the fraction that it stands for."""
    builder, values = trial.builder, trial.evaluator.cells

    def exact(part: Array) -> Array:
        return np.frompyfunc(_fraction, 1, 1)(part[..., [min(column, part.shape[-1] - 1)]])

    ties = [cell for cell, chosen in builder.ties.items() if chosen[min(column, len(chosen) - 1)]]
    cells = {cell: mapped(values[cell], exact) for cell in (*builder.built, *ties) if cell in values}
    indices: dict[Cell, int] = {
        (symbol, ()): value for symbol, value in (*trial.layout.indices, *trial.scope.items())
    }
    return Instance(builder.dimension, {**cells, **indices}, builder.length)


def _fraction(value: float) -> Fraction:
    if not np.isfinite(value):
        return Fraction(0)
    simple = Fraction(value).limit_denominator(MAX_DENOMINATOR)
    return simple if abs(simple - value) <= 1e-14 * (1 + abs(value)) else Fraction(f"{value:.13g}")
