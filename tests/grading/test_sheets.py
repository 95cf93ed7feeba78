import csv
import io

import pytest

from occheck.errors import InputError
from occheck.grading import pages, sheets
from occheck.grading.gradebook import Entry, Gradebook
from occheck.grading.overrides import TEMPLATE, Override, entry_for, read_overrides
from occheck.grading.results import Grade, Mark, Remark, Standing, Status
from occheck.grading.submissions import Platform, Student

HOSTILE = '=HYPERLINK("x")<script>'


def book(platform=None):
    def entry(number, name, status, reached, *remarks):
        marks = (Mark("Theorem", 20, 2.5, reached), Mark("Theorem", 21, 7.5, False))
        return Entry(Student(number, name, platform), name, "abc", Grade(status, "Why.", marks, remarks))

    slip = Remark("line 3", 3, rf"\text{{{HOSTILE}}} \le 0", Standing.FALSE, HOSTILE, {"x": HOSTILE}, "kind")
    entries = (
        entry("1", HOSTILE, Status.FLAWED, True, slip),
        entry("2", "Gödel", Status.REVIEW, False),
        entry("3", "Noether", Status.FLAWED, False, slip),
    )
    return Gradebook("Homework", 10, entries)


def rows(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def filled(tmp_path, platform, text, column=None):
    (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
    table, warnings = sheets.Worksheet.read(tmp_path / "sheet.csv", column).filled(book(platform))
    return rows(table), warnings


def test_the_sheet_keeps_names_as_text_and_review_apart_from_zero():
    table = rows(sheets.grade_sheet(book()))
    assert [row[1:4] for row in table[1:]] == [
        [f"'{HOSTILE}", "flawed", "2.5"],
        ["Gödel", "review", ""],
        ["Noether", "flawed", "0"],
    ]


def test_the_import_tables_leave_review_out():
    assert rows(sheets.import_table(book(Platform.CANVAS), Platform.CANVAS, "HW (9)")) == [
        ["Student", "ID", "Section", "HW (9)"],
        ["Points Possible", "", "", "10"],
        [f"'{HOSTILE}", "1", "", "2.5"],
        ["Noether", "3", "", "0"],
    ]
    moodle = rows(sheets.import_table(book(Platform.MOODLE), Platform.MOODLE, None))
    assert [row[::2] for row in moodle] == [
        ["Identifier", "Grade"],
        ["Participant 1", "2.5"],
        ["Participant 3", "0"],
    ]


def test_a_canvas_export_has_one_column_filled(tmp_path):
    export = 'Student,ID,Section,HW 1 (8),HW 2 (9)\n  Points Possible,,,5,10.00\n"A, B",1,S,4,\nC,2,S,3,EX\n'
    table, warnings = filled(tmp_path, Platform.CANVAS, export, "HW 2")
    assert table[2:] == [["A, B", "1", "S", "4", "2.5"], ["C", "2", "S", "3", "EX"]]
    assert [warning.endswith("has no row for 3") for warning in warnings] == [True]
    with pytest.raises(InputError, match=r"--column; it has HW 1 \(8\), HW 2 \(9\)"):
        filled(tmp_path, Platform.CANVAS, export)


def test_a_moodle_worksheet_in_german_is_scaled_to_its_maximum(tmp_path):
    lines = ["\ufeffID;Name;Bewertung;Bestwertung;Zuletzt", *(f"Teilnehmer/in{k};N;;15,00;-" for k in "123")]
    table, warnings = filled(tmp_path, Platform.MOODLE, "\r\n".join(lines), "Bewertung")
    assert [row[2:] for row in table[1:]] == [["3,75", "15,00", "-"], ["", "15,00", "-"], ["0", "15,00", "-"]]
    assert ["scaled" in warning for warning in warnings] == [True]
    with pytest.raises(InputError, match="--column"):
        filled(tmp_path, Platform.MOODLE, "\n".join(lines))


@pytest.mark.parametrize(
    "export",
    [
        "Student,ID,HW (9)\nPoints\xa0Possible,,20\nA,1,",
        "Student,ID,HW (9)\nPoints Possible,,2.0E+01\nA,1.0,",
        "Student,ID,HW （9）\nPoints Possible,,２０\nA,1,",
        "Student,ID,HW (9),\nPoints Possible,,20,\nA,1,,",
        "ID,Student,HW (9)\n1,A,\n2,B,\n3,C,\n,Points Possible,20\n1,A,",
        "LastName,FirstName,ID,HW (9)\nPoints Possible,,,20\nA,B,1,",
    ],
    ids=["no-break space", "as floats", "full width", "trailing separator", "rearranged", "split names"],
)
def test_a_canvas_export_is_scaled_however_it_was_saved(tmp_path, export):
    table, _ = filled(tmp_path, Platform.CANVAS, export)
    assert table[-1][-1] == "5"


def test_a_moodle_worksheet_may_have_its_columns_in_any_order(tmp_path):
    table, _ = filled(tmp_path, Platform.MOODLE, "Grade,Identifier,Maximum Grade\n,Participant 1,20")
    assert table[1] == ["5", "Participant 1", "20"]


@pytest.mark.parametrize("most", ["", "0.00", "NaN", "#DIV/0!", "about 20"])
@pytest.mark.parametrize(
    "table",
    ["Student,ID,HW (9)\nPoints Possible,,{}\nA,1,", "Identifier,Grade,Maximum Grade\nParticipant 1,,{}"],
)
def test_a_maximum_that_cannot_be_read_is_refused(tmp_path, table, most):
    (tmp_path / "sheet.csv").write_text(table.format(most), encoding="utf-8")
    with pytest.raises(InputError, match=f"the maximum in the row of .* is '{most}'"):
        sheets.Worksheet.read(tmp_path / "sheet.csv", None)


@pytest.mark.parametrize(
    ("platform", "text"),
    [
        (Platform.CANVAS, "Student,ID,HW (9)\nA,1,"),
        (Platform.MOODLE, "Identifier,Grade,Attempt\nParticipant 1,,2"),
    ],
)
def test_a_worksheet_with_no_maximum_is_not_scaled_and_says_so(tmp_path, platform, text):
    table, warnings = filled(tmp_path, platform, text)
    assert "2.5" in table[1]
    assert "the scores are out of 10" in warnings[0]


def test_a_workbook_is_to_be_saved_as_csv(tmp_path):
    with pytest.raises(InputError, match="save it as CSV"):
        sheets.Worksheet.read(tmp_path / "grades.xlsx", None)


def test_the_pages_keep_a_students_text_as_text():
    review = pages.review(book())
    assert "2 ×" in review
    for page in (review, pages.feedback(HOSTILE, book().entries[0])):
        assert "&lt;script&gt;" in page
        assert "<script" not in page


def test_no_two_ids_share_a_feedback_page_or_leave_the_folder():
    grade = book().entries[0].grade
    places = [
        Entry(Student(name), "", "", grade).feedback for name in ("a.tex", "A.tex", "../a.tex", "é", "è")
    ]
    assert len({place.lower() for place in places}) == 5
    assert all(place.count("/") == 1 for place in places)


def overrides(tmp_path, text):
    (tmp_path / "overrides.toml").write_text(text, encoding="utf-8")
    return read_overrides(tmp_path / "overrides.toml", 10)


def test_the_entry_on_the_review_page_is_an_override_once_it_has_a_score(tmp_path):
    text = TEMPLATE + entry_for('a "b".tex', "abc")
    assert overrides(tmp_path, text.replace("\nscore = ", "\nscore = 8")) == {
        'a "b".tex': Override(8, "", "abc")
    }
    with pytest.raises(InputError, match="line"):
        overrides(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('["a"]\nscore = 1', "no version"),
        ("version = 2", "version 2"),
        ("version = 1\n[a.tex]\nscore = 1", "with quotes"),
        ('version = 1\n["a"]\nscore = 11', "from 0 to 10"),
        ('version = 1\n["a"]\nscore = nan', "from 0 to 10"),
        ('version = 1\n["a"]\nscore = "8"', "from 0 to 10"),
        ('version = 1\n["a"]\nscore = 1\ncoment = ""', "'coment'"),
        ('version = 1\n["a"]\nscore = \n', "fill in the score"),
        ('version = 1\n["a"]\nscore = 7,5', "decimal point"),
        ('version = 1\n["a"]\nscore =\xa07', "no-break"),
        ("version = 1\n[“a”]\nscore = 7", "straight quotes"),
    ],
)
def test_a_bad_overrides_file_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        overrides(tmp_path, text)


def test_an_override_lapses_when_the_files_change():
    grade = book().entries[0].grade
    same, changed = (
        Entry(Student("a"), "", digest, grade, Override(9, "", "abc")) for digest in ("abc", "new")
    )
    assert (same.score, same.concerns) == (9, ())
    assert changed.score == 2.5
    assert "have changed" in changed.concerns[0]
