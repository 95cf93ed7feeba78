"""Structured loss sequences, as directions of Euclidean length at least 1 for the caller to scale.

An oblivious sequence is a function of (rounds, dimension, count, rng) that gives `count` variants in
an array of shape (rounds, dimension, count). An adaptive one is a function of the current iterate.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Floats = NDArray[Any]
Oblivious = Callable[[int, int, int, Generator], Floats]


def _signs(rng: Generator, *shape: int) -> Floats:
    signs: Floats = rng.integers(0, 2, shape, np.int8) * 2 - 1
    return signs


def _times(rounds: int) -> NDArray[np.intp]:
    return np.arange(rounds)[:, None]


def _along(sizes: Floats, dimension: int, rng: Generator) -> Floats:
    """Sizes of shape (rounds, count), along the first axis or along a diagonal."""
    directions = np.ones((dimension, sizes.shape[1])) * _signs(rng, sizes.shape[1])
    directions[1:] *= rng.integers(0, 3, sizes.shape[1]) == 0
    return sizes[:, None] * directions


def _tails(rounds: int, count: int, rng: Generator) -> Floats:
    """Lengths for a last phase: mostly near a multiple of the root of the horizon."""
    near_root = np.sqrt(rounds) * rng.choice([0.5, 1, 1, 1, 2**0.5, 2], count) + rng.integers(-1, 2, count)
    return np.round(np.where(rng.integers(0, 4, count), near_root, rng.random(count) * rounds))


def constant(rounds: int, dimension: int, count: int, rng: Generator) -> Floats:
    return _along(np.ones((rounds, count)), dimension, rng)


def alternating(rounds: int, dimension: int, count: int, rng: Generator) -> Floats:
    """Back and forth. Half the variants start with half a step, so that the leader changes every round."""
    sizes = np.where(_times(rounds) % 2, -1.0, np.ones(count))
    sizes[0] /= rng.integers(1, 3, count)
    return _along(sizes, dimension, rng)


def switching(rounds: int, dimension: int, count: int, rng: Generator) -> Floats:
    """One way and then the other, in blocks."""
    block = np.maximum(1, rounds - _tails(rounds, count, rng)).astype(int)
    return _along(np.where(_times(rounds) // block & 1, -1.0, 1), dimension, rng)


def feinting(rounds: int, dimension: int, count: int, rng: Generator) -> Floats:
    """Back and forth, and then one way to the end."""
    phase = _times(rounds) + rng.integers(0, 2, count)
    return _along(
        np.where(_times(rounds) < rounds - _tails(rounds, count, rng), 1.0 - 2 * (phase % 2), 1),
        dimension,
        rng,
    )


def drifting(rounds: int, dimension: int, count: int, rng: Generator) -> Floats:
    """A zigzag across a steady drift, which adds up to about the root of the horizon."""
    drift = np.minimum(1, rng.choice([1, 1, 1, 0.5, 2**0.5, 2], count) / np.sqrt(rounds))
    result = np.zeros((rounds, dimension, count))
    result[:, -1] = np.sqrt(1 - drift**2) * np.where(_times(rounds) % 2, -1, 1)
    result[:, 0] += drift * _signs(rng, count)
    return result if dimension > 1 else np.sign(result.round(9))


def rotating(rounds: int, dimension: int, count: int, rng: Generator) -> Floats:
    """Each axis in turn, so that nearby losses are orthogonal."""
    axes = _times(rounds) % dimension == np.arange(dimension)
    signs = np.where(rng.integers(0, 2, count), _signs(rng, rounds, 1, count), _signs(rng, count))
    return np.where(axes[..., None], signs, 0)


def halving(rounds: int, dimension: int, count: int, rng: Generator) -> Floats:
    """For experts, with 1 a loss and -1 none: two halves lose in turn, but towards the end one is spared."""
    experts, times = np.arange(dimension)[:, None], _times(rounds)[..., None]
    tails = np.where(rng.integers(0, 2, count), _tails(rounds, count, rng), rounds * rng.random(count) ** 3)
    # Projected descent and exponential weights take about this long to settle on one expert.
    tails[:2] = np.sqrt(rounds * np.array([0.85 * dimension, 1.2 * np.log(dimension)]))[:count]
    halves = np.where((experts + times) % 2, 1.0, -1.0)
    return np.where((experts == 0) & (times >= rounds - tails), -1.0, halves)


def coin_flips(rounds: int, dimension: int, count: int, rng: Generator) -> Floats:
    return _signs(rng, rounds, dimension, count)


OBLIVIOUS: tuple[Oblivious, ...] = (
    constant,
    alternating,
    switching,
    feinting,
    drifting,
    rotating,
    halving,
    coin_flips,
)


def greedy(offset: Floats) -> Floats:
    """The direction in which the iterate loses most, from its offset (d, ...) from the middle of the set."""
    size = np.sqrt((offset * offset).sum(axis=0))
    first_axis = (np.arange(len(offset)) == 0).reshape(-1, *[1] * (offset.ndim - 1))
    return np.where(size > 0, offset / np.where(size > 0, size, 1), first_axis)


def orthogonal(offset: Floats) -> Floats:
    """A direction at right angles to the offset, where there is one."""
    if len(offset) == 1:
        return greedy(offset)
    turned = np.zeros_like(offset)
    turned[0], turned[1] = -offset[1], offset[0]
    return greedy(turned)


ADAPTIVE: tuple[Callable[[Floats], Floats], ...] = (greedy, orthogonal)
