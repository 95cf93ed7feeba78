"""The values that an instance can give a free symbol, as trees of arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from occheck.numeric.arrays import TRUE, UNDECIDED, Numbers, Truth, all_of
from occheck.numeric.tape import Array, Node


def mapped(value: Any, change: Callable[[Array], Array]) -> Any:
    """The value with every array in it changed."""
    if isinstance(value, np.ndarray | Node):
        return change(value)
    if isinstance(value, tuple):
        return tuple(mapped(part, change) for part in value)
    if is_dataclass(value) and not isinstance(value, type):
        return replace(
            value, **{field.name: mapped(getattr(value, field.name), change) for field in fields(value)}
        )
    return value


def leaves(value: Any) -> Iterator[Array]:
    found: list[Array] = []
    mapped(value, found.append)
    return iter(found)


def same_member(first: Any, second: Any, numbers: Numbers) -> Truth:
    """True where two sets or norms have the same kind and parameters. They may be equal elsewhere too."""
    if first is second:
        return TRUE
    if type(first) is not type(second) or not is_dataclass(first):
        return UNDECIDED
    truths = []
    for field in fields(first):
        a, b = getattr(first, field.name), getattr(second, field.name)
        if (
            isinstance(a, np.ndarray | Node)
            and isinstance(b, np.ndarray | Node)
            and a.shape[:-1] == b.shape[:-1]
        ):
            truths.append(numbers.equal(a, b))
        elif not isinstance(a, str | None) or not isinstance(b, str | None) or a != b:
            return UNDECIDED
    return np.maximum(all_of(*truths), UNDECIDED)
