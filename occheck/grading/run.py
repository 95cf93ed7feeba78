"""Grading a class, from the paths that were given to the files that are written."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from occheck.checker.cache import build
from occheck.checker.workers import Progress, core_count
from occheck.errors import InputError
from occheck.files import write_atomically
from occheck.grading import batch, pages, sheets
from occheck.grading.assignment import read_assignment
from occheck.grading.gradebook import Entry, Gradebook
from occheck.grading.journal import Journal
from occheck.grading.overrides import TEMPLATE, read_overrides
from occheck.grading.sandbox import Caps
from occheck.grading.sources import Sources
from occheck.grading.submissions import Platform, collect

PathLike = str | os.PathLike[str]
OVERRIDES = "overrides.toml"
JOURNAL = ".journal.sqlite"
_IMPORTS = {Platform.CANVAS: "canvas-import.csv", Platform.MOODLE: "moodle-import.csv"}


def grade(
    assignment: PathLike,
    *submissions: PathLike,
    out: PathLike | None = None,
    overrides: PathLike | None = None,
    worksheet: PathLike | None = None,
    column: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    seconds: float = Caps().seconds,
    megabytes: int = Caps().megabytes,
    progress: Progress | None = None,
) -> Gradebook:
    """Grade files, folders or a platform's zip. With `out`, write everything there, and resume from it."""
    path, folder = Path(assignment), None if out is None else Path(out)
    if worksheet is not None and folder is None:
        raise InputError("--worksheet needs --out, the folder to write the filled copy to")
    sheet = None if worksheet is None else sheets.Worksheet.read(Path(worksheet), column)
    if overrides is None and folder and (folder / OVERRIDES).exists():
        overrides = folder / OVERRIDES
    warnings: list[str] = []
    with ExitStack() as stack:
        ours = [path, *([folder, folder / "feedback", folder / "review.html"] if folder else [])]
        handed_in = collect([Path(one) for one in submissions], stack, without=ours, warn=warnings.append)
        examiner = batch.Examiner(read_assignment(path), Sources.of_document(path), Caps(seconds, megabytes))
        title, max_score = examiner.assignment.title, examiner.assignment.max_score
        decided = {} if overrides is None else read_overrides(Path(overrides), max_score)
        if folder and overrides is None:
            write_atomically(folder / OVERRIDES, TEMPLATE)
        elif folder:
            folder.mkdir(parents=True, exist_ok=True)
        journal = stack.enter_context(
            closing(Journal(folder and folder / JOURNAL, build() + examiner.sources.digest))
        )
        pool = stack.enter_context(
            batch.on_cluster(examiner, scheduler)
            if scheduler
            else batch.on_this_machine(examiner, jobs or core_count())
        )
        entries: dict[int, Entry] = {}
        for position, digest, result in batch.judge_all(examiner, handed_in, pool, journal):
            student = handed_in[position].student
            # macOS spells an accent in a file name otherwise than a keyboard does.
            override = decided.pop(student.id, None) or decided.pop(normalize("NFC", student.id), None)
            entry = Entry(student, handed_in[position].path, digest, result, override)
            if folder:
                write_atomically(folder / entry.feedback, pages.feedback(title, entry))
            entries[position] = _abridged(entry)
            if progress:
                progress("grading", len(entries), len(handed_in))
    warnings += (f"{overrides}: no submission has the id {name!r}" for name in decided)
    book = Gradebook(title, max_score, tuple(entry for _, entry in sorted(entries.items())), tuple(warnings))
    return replace(book, warnings=(*warnings, *_write(book, folder, sheet, column))) if folder else book


def _abridged(entry: Entry) -> Entry:
    """Once its feedback is written, only the first error of a submission is needed."""
    error = entry.grade.first_error
    return replace(entry, grade=replace(entry.grade, remarks=(error,) if error else ()))


def _write(
    book: Gradebook, folder: Path, sheet: sheets.Worksheet | None, column: str | None
) -> Iterator[str]:
    """Write the files about the whole class, and yield any warnings."""
    write_atomically(folder / "grades.csv", sheets.grade_sheet(book))
    write_atomically(folder / "grades.json", book.as_json())
    write_atomically(folder / "review.html", pages.review(book))
    for platform, name in _IMPORTS.items():
        if sheet and sheet.platform is platform:
            table, warnings = sheet.filled(book)
            write_atomically(folder / name, table)
            yield from warnings
        elif any(entry.student.platform is platform for entry in book.entries):
            write_atomically(folder / name, sheets.import_table(book, platform, column))
