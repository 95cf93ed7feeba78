"""Hypothesis strategies for convex sets, their points, losses and adversarial sequences.

They need `occheck[hypothesis]`. Examples shrink towards low dimensions, few rounds and round numbers.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from occheck.adversary.sequences import OBLIVIOUS
from occheck.errors import InputError
from occheck.testing.domains import Ball, Box, Domain, Simplex, Vector, checked, nonnegative
from occheck.testing.losses import Loss

try:
    from hypothesis import strategies as st
    from hypothesis.extra.numpy import arrays
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("occheck.strategies needs Hypothesis: install occheck[hypothesis]") from error

__all__ = ["domains", "losses", "points", "sequences"]

_GRID = 1024  # numbers are multiples of its reciprocal, so that none is lost in rounding


def _numbers(low: float, high: float) -> st.SearchStrategy[float]:
    whole = st.integers(int(low), int(high)).map(float)
    return whole | st.integers(int(low * _GRID), int(high * _GRID)).map(lambda count: count / _GRID)


def _vectors(shape: int | tuple[int, int], size: float) -> st.SearchStrategy[Vector]:
    return arrays(np.float64, shape, elements=_numbers(-size, size))


def _counts(value: int | st.SearchStrategy[int] | None, most: int) -> st.SearchStrategy[int]:
    if isinstance(value, int) and value < 1:
        raise InputError(f"a dimension or a number of rounds is at least 1, not {value}")
    return st.integers(1, most) if value is None else st.just(value) if isinstance(value, int) else value


@st.composite
def domains(
    draw: st.DrawFn,
    dimension: int | st.SearchStrategy[int] | None = None,
    *,
    kinds: Sequence[type[Domain]] = (Ball, Box, Simplex),
) -> Domain:
    """Closed convex sets, in up to 8 dimensions unless told otherwise. A box may be flat."""
    size, kind = draw(_counts(dimension, 8)), draw(st.sampled_from(kinds))
    if kind is Ball:
        return Ball(size, draw(st.sampled_from([1.0, 2.0, 0.5, 8.0, 0.125])), draw(_vectors(size, 4)))
    if kind is Box:
        low = draw(_vectors(size, 4))
        return Box(size, low, low + abs(1 + draw(_vectors(size, 4))))
    return kind(size)


def points(domain: Domain) -> st.SearchStrategy[Vector]:
    """Points of a set, in its interior and on its boundary."""
    offsets = _vectors(checked(domain).dimension, 1)
    reaches = st.sampled_from([1.0, 1 / 8, 8.0])
    return st.builds(
        lambda offset, reach: domain.project(domain.middle + domain.scale * reach * offset), offsets, reaches
    )


@st.composite
def losses(draw: st.DrawFn, dimension: int, *, modulus: float = 0.0, smooth: bool = False) -> Loss:
    """Losses that are `modulus`-strongly convex: linear, quadratic and, unless `smooth`, with kinks."""
    nonnegative("modulus", modulus)
    vectors, weights = _vectors(draw(_counts(dimension, 1)), 4), st.just(0.0) | _numbers(0, 4)
    slope, centre = draw(vectors).tolist(), draw(vectors).tolist()
    return Loss(slope, modulus + draw(weights), 0.0 if smooth else draw(weights), centre)


@st.composite
def sequences(draw: st.DrawFn, within: Domain, rounds: int | st.SearchStrategy[int] | None = None) -> Vector:
    """Gradients or loss vectors, a row for each of up to 200 rounds: free-form, or a known hard pattern.

    Each row lies in `within`, such as `Ball(3, radius=G)`, or `Box(N, 0, 1)` for experts.
    """
    shape = draw(_counts(rounds, 200)), checked(within).dimension
    if draw(st.booleans()):
        pattern, random = draw(st.sampled_from(OBLIVIOUS)), np.random.default_rng(draw(st.integers(0, 2**16)))
        directions = pattern(*shape, 1, random)[..., 0]
    else:
        directions = draw(_vectors(shape, 1))
    reach = within.scale / 2 if within.diameter < np.inf else 1
    return np.asarray(within.family.project((within.middle + reach * directions).T).T)
