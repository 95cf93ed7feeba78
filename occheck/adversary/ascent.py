"""Push a batch towards breaking its claim: by exchanging genes, and by the gradient of the whole run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from occheck.adversary.genes import Genes, Key
from occheck.adversary.trials import Target, Trial
from occheck.numeric.tape import Array, Tape
from occheck.terms import Symbol

GENERATIONS = 3
STARTS = 16
STEPS = 40
MAX_TAPED_SIZE = 500_000  # numbers in the genes; the tape holds some dozens of times as many
FIRST_RATE, LAST_RATE = 0.2, 0.002


def crossed(target: Target, trial: Trial) -> Iterator[Trial]:
    """Trials in which the best instances so far take some symbols' genes from each of the others.

    The first takes their sequences, so that each is tried with the best start and comparator.
    """
    pool, rng, best = trial.builder.genes, np.random.default_rng(0), trial
    parts = {(key.cell[0], key.part): bool(key.cell[1]) for key in pool.known}
    columns = np.arange(pool.batch)
    for generation in range(GENERATIONS if parts else 0):
        leaders = np.argsort(best.gap, kind="stable")[
            rng.integers(0, 4, pool.batch) * (columns * generation > 0)
        ]
        taken = {
            part: (rng.random(pool.batch) < 1.5 / len(parts) if generation else is_sequence) & (columns > 0)
            for part, is_sequence in parts.items()
        }
        attempt = target.retry(
            best, best.builder.genes.changed(pool.batch, partial(_mixed, pool, taken, leaders))
        )
        if attempt is None:
            return
        best = attempt
        yield best


def _mixed(
    pool: Genes, taken: dict[tuple[Symbol, str], Array], leaders: Array, key: Key, gene: Array
) -> Array:
    own = gene[..., leaders]
    return np.where(taken[key.cell[0], key.part], pool.known[key], own) if key in pool.known else own


def ascended(target: Target, trial: Trial, budget: int, enough: float) -> Trial | None:
    """The best that Adam reaches from several starts, until the budget is spent or the gap is `enough`."""
    rng = np.random.default_rng(0)
    distinct = np.unique(trial.gap.round(9), return_index=True)[1]
    distinct = distinct[np.isfinite(trial.gap[distinct])]
    starts = np.concatenate([distinct[: STARTS // 2], rng.choice(distinct, STARTS)])[:STARTS]
    best = trial.builder.genes.columns(starts)
    least = trial.gap[starts]
    keys = [key for key in best.known if key.smooth]
    steps = min(STEPS, budget // (2 * trial.evaluator.work + 1))
    if not keys or steps < 4 or sum(best.known[key].size for key in keys) > MAX_TAPED_SIZE:
        return None
    built_to_fit = np.isfinite(trial.gap).all()
    edges = np.cumsum([best.known[key].size // STARTS for key in keys])[:-1]
    position = np.concatenate([best.known[key].reshape(-1, STARTS) for key in keys])
    record, mean, spread = position, 0 * position, 0 * position
    position = position + rng.normal(0, 1e-3, position.shape) * (position != 0)

    def genes_at(point: Array, wrap: Callable[[Array], Array]) -> Genes:
        moved = dict(zip(keys, np.split(point, edges), strict=True))
        return best.changed(
            STARTS, lambda key, gene: wrap(moved[key].reshape(gene.shape)) if key in moved else gene
        )

    for step, rate in enumerate(np.geomspace(FIRST_RATE, LAST_RATE, steps), 1):
        tape = Tape()
        genes = genes_at(position, tape.watch)
        attempt = target.retry(trial, genes, verify=not built_to_fit)
        if attempt is None:
            break
        target.work += attempt.evaluator.work  # for the tape
        record, least = np.where(attempt.gap < least, position, record), np.minimum(attempt.gap, least)
        if least.min() <= enough:
            break
        slopes = tape.gradients(target.relative(attempt.sides), [genes.known[key] for key in keys])
        gradient = np.nan_to_num(
            np.concatenate([slope.reshape(-1, STARTS) for slope in slopes]), posinf=0, neginf=0
        )
        mean, spread = 0.7 * mean + 0.3 * gradient, 0.9 * spread + 0.1 * gradient**2
        position = position - rate * mean / (1 - 0.7**step) / (np.sqrt(spread / (1 - 0.9**step)) + 1e-12)
    return target.retry(trial, genes_at(record, lambda gene: gene))
