"""The grade sheet, and the tables that Canvas and Moodle import. A missing score is never a zero."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from occheck.errors import InputError
from occheck.grading.gradebook import Entry, Gradebook
from occheck.grading.results import rounded
from occheck.grading.submissions import Platform
from occheck.reader.source import files

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_CANVAS_COLUMN = re.compile(r".* \(\d+\)")
# "Participant 412" in any language, 412, or a spreadsheet's 412.0
_STUDENT = re.compile(r"\D*(\d+)(?:[.,]0+)?")
_MAXIMUM = re.compile(r"\d+(?:[.,]\d+)?(?:e[+-]?\d{1,2})?")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def grade_sheet(book: Gradebook) -> str:
    """With a byte-order mark, without which Excel garbles names."""
    problems = list(book.entries[0].grade.by_problem)
    header = ["id", "name", "status", "score", "max_score", "first_error", "late", "overridden"]
    rows: list[list[object]] = [[*header, *problems, "reason", "feedback"], *map(_row, book.entries)]
    contacts = [(entry.student.sid, entry.student.email) for entry in book.entries]
    if any(map(any, contacts)):  # names alone do not tell students apart
        rows = [[*row, *more] for row, more in zip(rows, [("sid", "email"), *contacts], strict=True)]
    return "\ufeff" + _table(rows)


def _row(entry: Entry) -> list[object]:
    student, grade, error = entry.student, entry.grade, entry.grade.first_error
    earned = [None if grade.score is None else points for points in grade.by_problem.values()]
    outcome = [grade.status.value, entry.score, grade.max_score, error and error.line]
    notes = ["yes" * student.late, "yes" * bool(entry.override)]
    return [student.id, student.name, *outcome, *notes, *earned, grade.reason, entry.feedback]


def import_table(book: Gradebook, platform: Platform, column: str | None) -> str:
    """For a platform whose own worksheet was not given."""
    scored = [e for e in book.entries if e.student.platform is platform and e.score is not None]
    if platform is Platform.MOODLE:
        header = ["Identifier", "Full name", column or "Grade", "Last modified (grade)"]
        return _table(
            [header, *([f"Participant {e.student.id}", e.student.name, e.score, "-"] for e in scored)]
        )
    header = ["Student", "ID", "Section", column or book.title]
    rows = ([e.student.name, e.student.id, "", e.score] for e in scored if e.student.id.isdecimal())
    return _table([header, ["Points Possible", "", "", book.max_score], *rows])


@dataclass(frozen=True)
class Worksheet:
    """A Canvas gradebook export or a Moodle grading worksheet, to be handed back with one column filled."""

    path: Path
    platform: Platform
    rows: list[list[str]]  # the header first
    column: int

    @classmethod
    def read(cls, path: Path, column: str | None) -> Worksheet:
        sheet = cls._find(path, _rows(path), column)
        for row in filter(sheet._student, sheet.rows[1:]):
            sheet._maximum(row)  # so that a bad one is refused before the class is graded
        return sheet

    @classmethod
    def _find(cls, path: Path, rows: list[list[str]], column: str | None) -> Worksheet:
        for start, row in enumerate(rows):
            header = list(map(_plain, row))
            if "id" in header and ("student" in header or "lastname" in header):
                names = [cell.strip() for cell in row if _CANVAS_COLUMN.fullmatch(_plain(cell))]
                wanted = _plain(column or (names[0] if len(names) == 1 else ""))
                found = [k for k, cell in enumerate(header) if wanted and _is_called(cell, wanted)]
                if len(found) != 1:
                    listed = ", ".join(names) or "no assignment's column"
                    raise InputError(f"{path}: name the column with --column; it has {listed}")
                return cls(path, Platform.CANVAS, rows[start:], found[0])
            wanted = _plain(column or "Grade")
            # Unless it is named, the student's column is taken to be the first.
            if wanted in (header if "identifier" in header else header[1:]):
                return cls(path, Platform.MOODLE, rows[start:], header.index(wanted))
        raise InputError(
            f"{path} has neither Canvas's columns Student and ID nor Moodle's column {column or 'Grade'!r}; "
            "in another language, name that column with --column"
        )

    def filled(self, book: Gradebook) -> tuple[str, list[str]]:
        """The table, and warnings. A student with no score keeps what the worksheet had."""
        entries = {e.student.id: e for e in book.entries if e.student.platform is self.platform}
        rows = [list(row) for row in self.rows]
        warnings: dict[str, None] = {}
        for row in rows[1:]:
            entry = entries.get(self._student(row))
            if entry and entry.score is not None:
                most, point = self._maximum(row)
                if most is None:
                    warnings[f"{self.path} gives no maximum, so the scores are out of {book.max_score}"] = (
                        None
                    )
                elif most != book.max_score:
                    warnings[f"{self.path} marks out of {most:g}, so the scores were scaled to that"] = None
                score = rounded(entry.score * (most or book.max_score) / book.max_score)
                row[self.column] = str(score).replace(".", point)
        listed = entries.keys() & map(self._student, rows[1:])
        if missing := [e.student.id for e in book.entries if e.student.id not in listed]:
            warnings[f"{self.path} has no row for {', '.join(missing)}"] = None
        return _table(rows), list(warnings)

    def _student(self, row: Sequence[str]) -> str:
        place = self._place("id" if self.platform is Platform.CANVAS else "identifier")
        found = _STUDENT.fullmatch(_plain(row[place or 0]))
        return found[1] if found else ""

    def _maximum(self, row: Sequence[str]) -> tuple[float | None, str]:
        """With its decimal mark. One that cannot be read is refused, since it sets the scale."""
        written = self._written_maximum(row)
        if written is None:
            return None, "."
        plain = _plain(written)
        if not (_MAXIMUM.fullmatch(plain) and (most := float(plain.replace(",", ".")))):
            whose = (
                "Points Possible" if self.platform is Platform.CANVAS else f"participant {self._student(row)}"
            )
            raise InputError(
                f"{self.path}: the maximum in the row of {whose} is {written!r}; write a number above 0 there"
            )
        return most, "," if "," in plain else "."

    def _written_maximum(self, row: Sequence[str]) -> str | None:
        if self.platform is Platform.CANVAS:
            return self._points_possible
        place = self._place("maximum grade")
        if place is None and self._place("grade") is None:  # in another language, it is known by its place
            place = self.column + 1
        return row[place] if place is not None and place < len(row) else None

    @cached_property
    def _points_possible(self) -> str | None:
        possible = (row for row in self.rows[1:] if "points possible" in map(_plain, row))
        return next((row[self.column] for row in possible), None)

    @cached_property
    def _headings(self) -> list[str]:
        return list(map(_plain, self.rows[0]))

    def _place(self, heading: str) -> int | None:
        return self._headings.index(heading) if heading in self._headings else None


def _plain(cell: str) -> str:
    """Whatever its case, its spaces and the width of its characters."""
    return " ".join(normalize("NFKC", cell).casefold().split())


def _is_called(cell: str, name: str) -> bool:
    return name in (cell, cell.rpartition(" (")[0])


def _rows(path: Path) -> list[list[str]]:
    """The rows that hold anything, all of one length. Spreadsheets save with any of three separators."""
    if path.suffix.lower() in _WORKBOOKS:
        raise InputError(f"{path} is a workbook; save it as CSV")
    text = files.read(path)
    try:
        tables = [
            list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in ",;\t"
        ]
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}") from error
    rows = [row for row in max(tables, key=lambda table: sum(map(len, table[:5]))) if "".join(row).strip()]
    width = max((k + 1 for row in rows for k, cell in enumerate(row) if cell.strip()), default=0)
    return [(row + [""] * width)[:width] for row in rows]


def _table(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, rows))
    return text.getvalue()


def _as_text(row: Sequence[object]) -> Iterator[object]:
    """A spreadsheet would run a cell that starts like a formula."""
    for cell in row:
        is_formula = isinstance(cell, str) and _FORMULA.match(cell) and cell != "-"
        yield f"'{cell}" if is_formula and not _NUMBER.fullmatch(str(cell)) else cell
