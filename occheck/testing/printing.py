"""Values in a failure's message: short where they are read, and exact where they are pasted into a test."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from occheck.testing.domains import Vector


def shown(values: Vector) -> str:
    return np.array2string(
        values + 0.0, separator=", ", formatter={"all": "{:.6g}".format}, max_line_width=sys.maxsize
    )


def apart(left: float, right: float) -> tuple[str, str]:
    """Two numbers, with enough digits to tell them apart."""
    digits = next((n for n in range(4, 17) if f"{left:.{n - 1}g}" != f"{right:.{n - 1}g}"), 17)
    return f"{left + 0:.{digits}g}", f"{right + 0:.{digits}g}"


def literal(values: Any) -> Any:
    """Nested lists that give back exactly these floats."""
    if np.ndim(values):
        return [literal(row) for row in values]
    return int(values) if float(values).is_integer() and abs(values) < 1e15 else float(values)


class Script(list[Any]):
    """Rows whose `repr` folds repetitions, as in `[[1], [-1]] * 20 + [[1]] * 6`."""

    def __init__(self, rows: Vector) -> None:
        super().__init__(literal(rows))

    def __repr__(self) -> str:
        parts: list[tuple[list[Any], int]] = []
        start = 0
        while start < len(self):
            blocks = [self[start : start + period] for period in (1, 2, 3, 4)]
            options = [(block, self._repeats(block, start)) for block in blocks]
            block, count = max(options, key=lambda option: len(option[0]) * (option[1] - 1))
            start += len(block) * count
            if count == 1 and parts and parts[-1][1] == 1:
                block = parts.pop()[0] + block
            parts.append((block, count))
        return " + ".join(f"{block} * {count}" if count > 1 else str(block) for block, count in parts)

    def _repeats(self, block: list[Any], start: int) -> int:
        count = 1
        while self[start + count * len(block) : start + (count + 1) * len(block)] == block:
            count += 1
        return count


def name_of(code: object, otherwise: str) -> str:
    name = getattr(code, "__name__", "")
    return name if name.isidentifier() else otherwise
