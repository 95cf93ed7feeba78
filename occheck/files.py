"""Writing files so that an interruption or a full disk leaves the old content or the new, never a part."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from occheck.errors import InputError


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace the file, creating its folders. Text is written as UTF-8, with its line ends unchanged."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must be written to, not replaced
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".occheck-{os.urandom(8).hex()}.tmp")
    try:
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
