"""The outcome of a run: each student's grade, with what a person decided on top."""

from __future__ import annotations

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from occheck.checker.lemmas import digest
from occheck.grading.overrides import Override
from occheck.grading.results import Grade, Status, rounded
from occheck.grading.submissions import Student
from occheck.report.model import counted
from occheck.report.terminal import printable_lines

VERSION = 1
_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,80}")


@dataclass(frozen=True)
class Entry:
    student: Student
    path: str
    digest: str
    grade: Grade
    decided: Override | None = None

    @property
    def override(self) -> Override | None:
        """The decision, unless it was made about other files."""
        return self.decided if self.decided and self.decided.files in ("", self.digest) else None

    @property
    def score(self) -> float | None:
        return rounded(self.override.score) if self.override else self.grade.score

    @property
    def concerns(self) -> tuple[str, ...]:
        """Why it is in the review queue."""
        if self.override:
            return ()
        lapsed = ["The files have changed since its override was written."] * bool(self.decided)
        return (*lapsed, *[self.grade.reason] * (self.grade.status is Status.REVIEW), *self.grade.flags)

    @property
    def feedback(self) -> str:
        """The place of its page. No two ids share one, even where file names ignore case."""
        name = self.student.id
        if not _PLAIN_NAME.fullmatch(name):
            name = f"{re.sub('[^A-Za-z0-9]+', '_', name)[-60:]}-{digest(name)[:8]}"
        return f"feedback/{name}.html"


@dataclass(frozen=True)
class Gradebook:
    title: str
    max_score: float
    entries: tuple[Entry, ...] = field(repr=False)
    warnings: tuple[str, ...] = ()

    @property
    def queue(self) -> list[Entry]:
        """Those without a score first."""
        return sorted((entry for entry in self.entries if entry.concerns), key=lambda e: e.score is not None)

    @property
    def summary(self) -> str:
        counts = Counter(entry.grade.status for entry in self.entries)
        listed = ", ".join(f"{counts[status]} {status.value}" for status in Status if counts[status])
        return f"{counted(len(self.entries), 'submission')}: {listed}; {len(self.queue)} in the review queue"

    def as_json(self) -> str:
        entries = ",\n".join(json.dumps(_data(entry)) for entry in self.entries)
        return f'{{"version": {VERSION}, "submissions": [\n{entries}\n]}}\n'

    def __str__(self) -> str:
        names = [f"{entry.student.id} {entry.student.name}".strip() for entry in self.entries]
        width = min(40, max(map(len, names)))
        rows = [
            f"{name:{width}}  {entry.grade.status.value:10} {'-' if entry.score is None else entry.score:>4}"
            f"/{self.max_score}  {'Overridden.' if entry.override else entry.grade.reason}"
            for name, entry in zip(names, self.entries, strict=True)
        ]
        return printable_lines([*rows, "", self.summary])


def _data(entry: Entry) -> dict[str, Any]:
    grade, error = entry.grade, entry.grade.first_error
    return {
        "path": entry.path,
        "id": entry.student.id,
        "name": entry.student.name or None,
        "late": entry.student.late,
        "status": grade.status.value,
        "score": entry.score,
        "max_score": grade.max_score,
        "first_error": error and error.line,
        "reason": grade.reason,
        "overridden": entry.override is not None,
        "review": entry.concerns,
        "milestones": [
            {
                "problem": mark.problem,
                "line": mark.line,
                "points": rounded(mark.points),
                "reached": mark.reached,
                "earned": None if grade.score is None else rounded(mark.earned),
            }
            for mark in grade.marks
        ],
    }
