"""The raw numbers from which instances are built. Whatever they are, the building meets the limits.

A batch has four quarters, in rising order of irregularity: structured sequences with unit constants,
the same with other constants, small halves, and arbitrary numbers of every size.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import lru_cache
from math import prod
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.random import Generator
from numpy.typing import DTypeLike

from occheck.adversary.sequences import OBLIVIOUS, Floats
from occheck.numeric.arrays import FLOATS, ROUGH, Numbers
from occheck.numeric.evaluator import Cell
from occheck.numeric.tape import Array

MAX_CACHED_SIZE = 20_000  # numbers in a block
_ROUGH_DIGITS = 6
_HALVES = np.array([-2, -1, -1, -1, -0.5, 0, 0, 0.5, 1, 1, 1, 2, 3])


class Menu(NamedTuple):
    """The usual values of a gene, and the further ones that irregular instances may take."""

    usual: tuple[float, ...]
    further: tuple[float, ...]
    is_smooth: bool = True


SIZES = Menu((1,), (0.5, 2, 0.5, 2, 3, 4, 0.25, 10, 0.1, 1.5))
OFFSETS = Menu(SIZES.usual, (*SIZES.further, 0, 0, 0.01, 50))
SHARES = Menu((0, 0.5, 1), (0.25, 0.75, 0.5, 0.1, 0.9))
BENDS = Menu((0, 0, 1), (0.5, 1, 1, 2, 4, 0.25))
SHIFTS = Menu((0,), (0, 0, 0, 1, -1, 2, -2, 0.5))
SELDOM = Menu((0,), (0, 1), False)
EITHER = Menu((0, 1), (), False)


class Key(NamedTuple):
    cell: Cell
    part: str
    smooth: bool  # it may take any value, so it can be rounded and follows a gradient


class Genes:
    """Each gene is drawn from its own name, so that none depends on which others were asked for first."""

    def __init__(self, batch: int, rounds: int, seed: int, numbers: Numbers) -> None:
        self.batch, self.rounds, self.seed, self.numbers = batch, rounds, seed, numbers
        self.known: dict[Key, Array] = {}
        self._blocks: dict[tuple[object, ...], Floats] = {}

    def changed(self, batch: int, change: Callable[[Key, Array], Array]) -> Genes:
        other = Genes(batch, self.rounds, self.seed, self.numbers)
        other.known = {key: change(key, gene) for key, gene in self.known.items()}
        return other

    def forked(self) -> Genes:
        other = copy(self)
        other.known = dict(self.known)
        return other

    def columns(self, columns: Array) -> Genes:
        """A few of the instances, in full precision."""
        chosen = self.changed(len(columns), lambda _, gene: gene[..., columns])
        if self.numbers is ROUGH:
            chosen = chosen.changed(len(columns), lambda _, gene: gene.astype(float).round(_ROUGH_DIGITS))
            chosen.numbers = FLOATS
        return chosen

    def vector(self, cell: Cell, part: str, dimension: int) -> Array:
        """A direction. Along a symbol's first index, the directions form a sequence."""
        return self._gene(Key(cell, part, True), _sequence if cell[1] else _point, dimension)

    def point(self, cell: Cell, part: str, dimension: int) -> Array:
        """A direction that is part of no sequence, such as that of a starting point."""
        return self._gene(Key(cell, part, True), _point, dimension)

    def entry(self, cell: Cell, dimension: int) -> Array:
        """A number. With two indices it is an entry of such a sequence."""
        key, (symbol, indices) = Key(cell, "entry", True), cell
        if key not in self.known:
            rows = dimension if len(indices) > 1 else 1
            block = self._block(
                (symbol, indices[:1] + indices[2:]), "entry", _sequence if indices else _point, rows
            )
            self.known[key] = block[(indices[1] - 1) % rows if len(indices) > 1 else 0]
        return self.known[key]

    def choice(self, cell: Cell, part: str, menu: Menu, rows: int = 1) -> Array:
        """Values from a menu, of shape (rows, batch)."""
        return self._gene(Key(cell, part, menu.is_smooth), menu, rows)

    def _gene(self, key: Key, kind: Callable[..., Floats] | Menu, rows: int) -> Array:
        if key not in self.known:
            self.known[key] = self._block(key.cell, key.part, kind, rows)
        return self.known[key]

    def _block(self, cell: Cell, part: str, kind: Callable[..., Floats] | Menu, rows: int) -> Floats:
        symbol, indices = cell
        rounds = self.rounds if indices and kind is not _point else 0
        name = symbol, part, indices[bool(rounds) :], self.seed
        if (block := self._blocks.get((name, rounds))) is None:
            draw = _cached_draw if (rounds + 1) * rows * self.batch <= MAX_CACHED_SIZE else _draw
            block = self._blocks[name, rounds] = draw(
                repr(name), kind, rounds, rows, self.batch, self.numbers
            )
        return block[(indices[0] - 1) % len(block) if indices else 0]  # type: ignore[no-any-return]


def _draw(
    name: str, kind: Callable[..., Floats] | Menu, rounds: int, rows: int, batch: int, numbers: Numbers
) -> Floats:
    rng = np.random.default_rng(crc32(name.encode()))
    shape = (rounds + 3 if rounds else 1, rows, batch)  # a proof may look a little past either end
    if isinstance(kind, Menu):
        return _from_menu(kind, shape, rng).astype(numbers.precision, copy=False)
    return _irregular(kind(np.empty(shape, numbers.precision), rounds, rng), rng)


_cached_draw = lru_cache(256)(_draw)


def _bytes(shape: tuple[int, ...], rng: Generator) -> Array:
    count = prod(shape)
    return rng.bit_generator.random_raw(count // 8 + 1).view(np.uint8)[:count].reshape(shape)


def _pick(values: Array, shape: tuple[int, ...], rng: Generator, dtype: DTypeLike = float) -> Array:
    return np.asarray(values, dtype)[np.arange(256) % len(values)].take(_bytes(shape, rng), mode="clip")


def _from_menu(menu: Menu, shape: tuple[int, int, int], rng: Generator) -> Floats:
    """In the first half of the batch, the value is the same in every round and row."""
    quarter, half = shape[2] // 4, shape[2] // 2
    block: Floats = _pick(menu.usual + menu.further, shape, rng)
    if menu.is_smooth:
        block[..., half + quarter :] *= 0.5 + _bytes(block[..., half + quarter :].shape, rng) / 256
    block[..., quarter:half] = block[:1, :1, quarter:half].copy()
    block[..., :quarter] = _pick(menu.usual, (quarter,), rng)
    return block


def _irregular(block: Floats, rng: Generator) -> Floats:
    """Fill the second half of the batch."""
    half, last = block.shape[2] // 2, 3 * block.shape[2] // 4
    block[..., half:last] = _pick(_HALVES, block[..., half:last].shape, rng, block.dtype)
    sizes = _pick([0.5, 2, 2, 2, 4, 8, 32], (block.shape[2] - last,), rng, block.dtype)
    np.multiply(_bytes(block[..., last:].shape, rng).view(np.int8), sizes / 256, out=block[..., last:])
    return block


def _point(block: Floats, _: int, rng: Generator) -> Floats:
    block[:] = _pick([-1, -1, 0, 1, 1], block.shape, rng)
    block[:, 1:] = _pick([0, 0, 0, 1], block.shape[2:], rng) * block[:, :1]
    return block


def _sequence(block: Floats, rounds: int, rng: Generator) -> Floats:
    half = block.shape[2] // 2
    count = half // 2 // len(OBLIVIOUS)
    for place, family in enumerate(OBLIVIOUS):
        variants = family(rounds, block.shape[1], 2 * count, rng)
        for quarter in (0, 1):
            start = (quarter * len(OBLIVIOUS) + place) * count
            block[:rounds, :, start : start + count] = variants[..., quarter * count : (quarter + 1) * count]
    block[:rounds, :, 2 * count * len(OBLIVIOUS) : half] = 1
    block[rounds:, :, :half] = block[rounds - 1, :, :half]
    return block
