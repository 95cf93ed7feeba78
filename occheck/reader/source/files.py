"""Reads files, and finds the ones that a document inputs or is input by, under a root."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ftfy import guess_bytes

from occheck import limits
from occheck.errors import InputError

_NOT_TEXT = re.compile(r"\A%PDF-|\A\{\\rtf|\x00")
_NAMED_PARENT = re.compile(
    r"^%[ \t]*![ \t]*TeX[ \t]+root[ \t]*=(.+)|^[ \t]*\\documentclass\[([^]\n]+)\]\{subfiles\}", re.I | re.M
)
_WHOLE_DOCUMENT = re.compile(r"^[ \t]*\\documentclass", re.M)
_INPUT = re.compile(
    r"\\(?:input|include|subfile)\b[ \t]*\{?([^{}\n]+)|\\(?:sub)?import\{([^{}]*)\}\{([^{}]*)"
)
_TEX_COMMENT = re.compile(r"(?<!\\)%.*")
_USUAL_PARENTS = ("main", "book", "thesis", "notes", "paper", "master")
_CANDIDATES_PER_FOLDER = 100


def read(path: Path, limit: limits.Limit = limits.FILE_SIZE) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit.most + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    limit.check(len(data), path)
    if _NOT_TEXT.search(text := decoded(data, path)):
        raise _not_text(path)
    return text


def decoded(data: bytes, name: object) -> str:
    try:
        return with_plain_newlines(guess_bytes(data)[0])
    except UnicodeError as error:
        raise _not_text(name) from error


def _not_text(name: object) -> InputError:
    return InputError(
        f"{name}: not a text file; occheck reads plain text, such as LaTeX source saved as UTF-8"
    )


def with_plain_newlines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def is_whole(text: str) -> bool:
    return bool(_WHOLE_DOCUMENT.search(text))


def input_names(text: str) -> list[str]:
    """The names of the files that `text` inputs, as written."""
    found = _INPUT.findall(_TEX_COMMENT.sub("", text))
    return [plain.strip() or f"{folder}/{file}" for plain, folder, file in found]


def default_root(path: Path) -> Path:
    """The git repository that holds `path`, or else the folder above its own."""
    folder = path.resolve().parent
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), folder.parent)


class Root:
    """The only way to a file that a document names. A root that is a file admits nothing else."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.used: list[Path] = []  # the files that were read for a document

    def holds(self, path: Path) -> bool:
        return os.path.isfile(path) and path.resolve().is_relative_to(self.path)

    def find(self, name: str, suffix: str, folders: list[Path]) -> Path | None:
        name = name.strip().strip('"')
        paths = (folder / spelling for folder in folders for spelling in (name + suffix, name))
        return next((path for path in map(_tidy, paths) if self.holds(path)), None)

    def folders_above(self, path: Path) -> Iterator[Path]:
        """From the folder of `path` up to the root."""
        return (folder for folder in path.resolve().parents if folder.is_relative_to(self.path))

    def main_file(self, path: Path, text: str) -> Path | None:
        """The outermost file that inputs the fragment at `path`, directly or through others."""
        chain = [path.resolve()]
        while len(chain) < limits.INPUT_DEPTH.most:
            parent = self._parent(chain[-1], text)
            if parent is None or parent.resolve() in chain:
                break
            chain.append(parent.resolve())
            self.used.append(parent)
            text = read(parent)
        return chain[-1] if len(chain) > 1 else None

    def _parent(self, path: Path, text: str) -> Path | None:
        named = _NAMED_PARENT.search(text)
        if named and (parent := self.find(named[1] or named[2], ".tex", [path.parent])):
            return parent
        if is_whole(text) and not named:
            return None
        for folder in self.folders_above(path):
            candidates = sorted(
                folder.glob("*.tex"), key=lambda file: (file.stem not in _USUAL_PARENTS, file)
            )
            for candidate in candidates[:_CANDIDATES_PER_FOLDER]:
                if candidate != path and self.holds(candidate) and self._inputs(candidate, path):
                    return candidate
        return None

    def _inputs(self, candidate: Path, path: Path) -> bool:
        try:
            text = read(candidate)
        except InputError:
            return False  # a neighbour's trouble is not this document's
        if path.stem not in text:
            return False
        folders = list(self.folders_above(candidate))
        found = (self.find(name, ".tex", folders) for name in input_names(text) if path.stem in name)
        return any(file and file.resolve() == path for file in found)


def _tidy(path: Path) -> Path:
    return Path(os.path.normpath(path))
