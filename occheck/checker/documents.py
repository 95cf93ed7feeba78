"""Finding the documents that the user means, and reading them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from occheck import library, reader
from occheck.reader.source import SUFFIXES
from occheck.terms import Document


def find(paths: Iterable[Path]) -> list[Path]:
    """The files, and the documents in the folders, each once."""
    found: dict[str, Path] = {}
    for path in paths:
        for file in _within(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def read(
    path: Path, *, root: Path | None = None, context: Path | None = None, watch: reader.Watch | None = None
) -> Document:
    return reader.read(path, root=root, context=context, settings=library.setting_path, watch=watch)


def read_submission(path: Path, assignment: Path, *, root: Path, theorem: int) -> Document:
    return reader.read_submission(path, assignment, root=root, theorem=theorem, settings=library.setting_path)


def read_text(text: str, *, markdown: bool = False) -> Document:
    return reader.read_text(text, markdown=markdown, settings=library.setting_path)


def outermost(documents: Iterable[Document]) -> list[Document]:
    """Without the documents that another one inputs, whose steps would be reported twice."""
    kept = {os.path.realpath(document.path): document for document in documents}
    for path, document in list(kept.items()):
        if path in kept:
            for part in map(os.path.realpath, dict.fromkeys(step.span.path for step in document.steps)):
                if part != path:
                    kept.pop(part, None)
    return list(kept.values())


def _within(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_foreign(Path(parent, name)))
        files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in files if file.suffix.lower() in SUFFIXES and os.path.isfile(file))


def _is_foreign(folder: Path) -> bool:
    return (
        folder.name.startswith(".") or folder.name == "node_modules" or os.path.exists(folder / "pyvenv.cfg")
    )
