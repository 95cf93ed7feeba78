"""The grade sheet, and the tables that Canvas and Moodle import. A missing score is never a zero."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from occheck.errors import InputError
from occheck.grading.gradebook import Entry, Gradebook
from occheck.grading.results import rounded
from occheck.grading.submissions import Platform
from occheck.reader.source import files

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_CANVAS_COLUMN = re.compile(r".* \(\d+\)")
_PARTICIPANT = re.compile(r"\D*(\d+)")  # "Participant 412", in any language


def grade_sheet(book: Gradebook) -> str:
    """With a byte-order mark, without which Excel garbles names."""
    problems = list(book.entries[0].grade.by_problem)
    header = ["id", "name", "status", "score", "max_score", "first_error", "late", "overridden"]
    return "\ufeff" + _table([[*header, *problems, "reason", "feedback"], *map(_row, book.entries)])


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
        rows = _rows(path)
        for start, row in enumerate(rows):
            header = [cell.strip().casefold() for cell in row]
            platform = Platform.CANVAS if header[:2] == ["student", "id"] else Platform.MOODLE
            if platform is Platform.CANVAS:
                names = [cell.strip() for cell in row if _CANVAS_COLUMN.fullmatch(cell.strip())]
                wanted = column or (names[0] if len(names) == 1 else "")
                found = [k for k, cell in enumerate(header) if wanted and _is_called(cell, wanted)]
                if len(found) != 1:
                    raise InputError(f"{path}: name the column with --column; it has {', '.join(names)}")
                return cls(path, platform, rows[start:], found[0])
            if (wanted := (column or "Grade").casefold()) in header[1:]:
                return cls(path, platform, rows[start:], header.index(wanted))
        raise InputError(
            f"{path} starts neither with Canvas's Student,ID nor has Moodle's column {column or 'Grade'!r}; "
            "in another language, name that column with --column"
        )

    def filled(self, book: Gradebook) -> tuple[str, list[str]]:
        """The table, and warnings. A student with no score keeps what the worksheet had."""
        waiting = {e.student.id: e for e in book.entries if e.student.platform is self.platform}
        rows = [list(row) for row in self.rows]
        warnings: dict[str, None] = {}
        for row in rows[1:]:
            entry = waiting.pop(self._student(row), None)
            if entry and entry.score is not None:
                written = self._maximum(row)
                most = float(written.replace(",", ".")) if _NUMBER.fullmatch(written) else book.max_score
                if most != book.max_score:
                    warnings[f"{self.path} marks out of {written}, so the scores were scaled to that"] = None
                score = str(rounded(entry.score * most / book.max_score))
                row[self.column] = score.replace(".", ",") if "," in written else score
        missing = [*waiting, *(e.student.id for e in book.entries if e.student.platform is not self.platform)]
        if missing:
            warnings[f"{self.path} has no row for {', '.join(missing)}"] = None
        return _table(rows), list(warnings)

    def _student(self, row: Sequence[str]) -> str:
        if self.platform is Platform.CANVAS:
            return row[1].strip()
        found = _PARTICIPANT.fullmatch(self._cell(row, "identifier", 0))
        return found[1] if found else ""

    def _maximum(self, row: Sequence[str]) -> str:
        if self.platform is Platform.MOODLE:
            return self._cell(row, "maximum grade", self.column + 1)
        possible = (other for other in self.rows[:4] if other[0].strip().casefold() == "points possible")
        return next((other[self.column].strip() for other in possible), "")

    def _cell(self, row: Sequence[str], heading: str, usual: int) -> str:
        """Under Moodle's heading in English, or in another language, at its usual place."""
        header = [cell.strip().casefold() for cell in self.rows[0]]
        place = header.index(heading) if heading in header else usual
        return row[place].strip() if place < len(row) else ""


def _is_called(cell: str, name: str) -> bool:
    return name.casefold() in (cell, cell.rpartition(" (")[0])


def _rows(path: Path) -> list[list[str]]:
    """The rows that hold anything, all of one length. Spreadsheets save with any of three separators."""
    text = files.read(path)
    try:
        tables = [
            list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in ",;\t"
        ]
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}") from error
    rows = [row for row in max(tables, key=lambda table: sum(map(len, table[:5]))) if "".join(row).strip()]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _table(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, rows))
    return text.getvalue()


def _as_text(row: Sequence[object]) -> Iterator[object]:
    """A spreadsheet would run a cell that starts like a formula."""
    for cell in row:
        is_formula = isinstance(cell, str) and _FORMULA.match(cell) and cell != "-"
        yield f"'{cell}" if is_formula and not _NUMBER.fullmatch(str(cell)) else cell
