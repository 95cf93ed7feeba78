"""The files of theorems/ and the two example documents."""

from pathlib import Path

import pytest

import occheck
from occheck import Verdict, library
from occheck.terms import Origin

ROOT = Path(__file__).parents[2]


def uses_an_unstated_assumption(result):
    unstated = (given for given in result.reading.hypotheses if given.origin is Origin.UNSTATED)
    return any(given.claim in result.proof.hypotheses for given in unstated)


@pytest.mark.parametrize("name", library.theorem_files())
def test_every_line_is_proved_from_what_the_file_states(name):
    report = occheck.check(library.theorem_files()[name], require="proved", cache=False)
    (file,) = report.files
    assert [result.line for result in file.results if result.verdict is not Verdict.PROVED] == []
    assert not file.errors
    assert not file.document.unread
    if any(map(uses_an_unstated_assumption, file.results)):
        assert occheck.theorem(name).prove().verdict is Verdict.PROVED  # which goes without them


def test_every_result_is_a_statement_with_a_name_of_its_own():
    results = occheck.theorems()
    names = [result.name for result in results]
    documents = {result.path: result.document for result in results}
    assert len(set(names)) == len(names) == sum(len(document.theorems) for document in documents.values())
    assert set(library.theorem_files()) <= set(names)
    assert set(names).isdisjoint(library.setting_files())


def test_the_manual_lists_every_result_and_setting():
    page = (ROOT / "docs" / "theorems.md").read_text(encoding="utf-8")
    names = [*library.names(), *(result.name for result in occheck.theorems())]
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.parametrize("name", library.names())
def test_a_setting_is_understood_and_asserts_nothing(name):
    (file,) = occheck.check_text(f"% occheck: use {name}\n").files
    assert file.document.hypotheses
    assert not file.document.unread
    assert not file.results


def test_the_example_lecture_is_proved():
    report = occheck.check(ROOT / "examples" / "lecture.tex", cache=False)
    assert {result.verdict for result in report.results} == {Verdict.PROVED}


def test_the_example_slips_are_found_and_repaired():
    report = occheck.check(ROOT / "examples" / "slips.tex", cache=False)
    refuted = [result for result in report.results if result.verdict is Verdict.REFUTED]
    assert [result.line for result in refuted] == [9, 13, 18]
    assert all(result.repair for result in refuted)
