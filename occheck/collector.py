"""Keeps Python's cycle collector out of the way of the searches."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS = 200_000  # between two collections


@contextmanager
def rare_collections() -> Iterator[None]:
    """The searches keep nearly all that they allocate, so frequent collections take a sixth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(max(usual[0], _ALLOCATIONS) if usual[0] else 0, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
