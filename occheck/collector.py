"""Keeps Python's cycle collector out of the way of the searches."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS = 1_000_000  # between two collections


def collect_rarely() -> None:
    """The searches keep nearly all that they allocate, so frequent collections take a sixth of the time."""
    young, *older = gc.get_threshold()
    gc.set_threshold(max(young, _ALLOCATIONS) if young else 0, *older)


@contextmanager
def rare_collections() -> Iterator[None]:
    """The same for a while, in a process that belongs to somebody else's program."""
    usual = gc.get_threshold()
    collect_rarely()
    try:
        yield
    finally:
        gc.set_threshold(*usual)
