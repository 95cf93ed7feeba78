"""An exception as one line for a user, who is never shown a traceback."""

from __future__ import annotations

import traceback
from dataclasses import dataclass
from pathlib import Path

from occheck.errors import InputError


@dataclass(frozen=True)
class Failure:
    cause: str

    @classmethod
    def of(cls, error: Exception) -> Failure:
        if isinstance(error, InputError | OSError):
            return cls(str(error))
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}:{frame.lineno}"
        return cls(f"internal error: {type(error).__name__} at {place}: {str(error)[:200]}")
