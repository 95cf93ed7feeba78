"""Checking files and folders under a project's settings."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from occheck.checker import documents
from occheck.checker.cache import Cache, default_folder
from occheck.checker.failure import Failure
from occheck.checker.jobs import Settle
from occheck.checker.premises import is_readable
from occheck.checker.results import FileReport
from occheck.checker.settings import Settings
from occheck.checker.verdicts import check_document
from occheck.checker.workers import Progress, Workers, core_count
from occheck.errors import InputError
from occheck.reader import Watch
from occheck.terms import Document, Step

STEPS_PER_WORKER = 4  # with fewer, starting a process costs more than it saves


def check_paths(
    paths: Sequence[Path],
    settings: Settings,
    *,
    context: Path | None = None,
    jobs: int | None = 1,
    cache: bool = True,
    progress: Progress | None = None,
) -> Iterator[FileReport]:
    """A file that cannot be read is reported as refused, and does not stop the others."""
    readable, caches, count = [], {}, jobs or core_count()
    with closing(Workers(count, progress)) as workers:
        for path in chosen(paths, settings):
            findings = caches[str(path)] = Cache(default_folder() if cache else None, str(path))
            # Last time's proofs are checked again while the rest of the document is being read.
            is_long = findings.size >= count * STEPS_PER_WORKER
            watch = partial(_anticipate, workers, findings) if is_long else None
            try:
                readable.append(read(path, settings, context, watch))
            except InputError as error:
                yield FileReport(str(path), Document(str(path), ()), (), refusal=str(error))
        readable = documents.outermost(readable)
        workers.limit(sum(len(document.steps) for document in readable) // STEPS_PER_WORKER)
        for document in readable:
            findings = caches.pop(document.path)
            report = check_document(document, workers, findings)
            findings.save()
            yield report


def _anticipate(workers: Workers, cache: Cache, steps: Sequence[Step]) -> None:
    for step in filter(is_readable, steps):
        workers.anticipate(Settle.of(step), cache)


def chosen(paths: Sequence[Path], settings: Settings) -> list[Path]:
    """The documents among the paths, or among the configured ones if there are none."""
    return settings.without_excluded(documents.find(paths or settings.documents()))


def read(path: Path, settings: Settings, context: Path | None = None, watch: Watch | None = None) -> Document:
    if settings.root and not os.path.exists(settings.root):
        raise InputError(f"the root {settings.root} does not exist")
    try:
        return documents.read(
            path, root=settings.root, context=context or settings.context(path), watch=watch
        )
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"cannot read {path}: {Failure.of(error).cause}") from error


def steps_on(document: Document, line: int) -> list[Step]:
    """The steps whose relation sign is on this line of the document's own file."""
    own = [step for step in document.steps if step.span.path == document.path]
    if found := [step for step in own if step.span.line == line]:
        return found
    nearest = min((step.span.line for step in own), key=lambda other: abs(other - line), default=None)
    hint = "it has none at all" if nearest is None else f"the nearest is on line {nearest}"
    raise InputError(f"{document.path} has no step on line {line}: {hint}")
