"""The report as one HTML page that needs no network and runs no script."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from occheck.checker.results import Result, Verdict
from occheck.report.mathml import mathml
from occheck.report.model import Outcome, Page
from occheck.report.wording import details, headline
from occheck.terms import Theorem

MARKS = {Verdict.PROVED: "✓", Verdict.REFUTED: "✗", Verdict.TESTED: "≈", Verdict.UNCHECKED: "?"}


class Row(NamedTuple):
    anchor: str
    heading: str  # set on the first step of a theorem, of its proof, and of the text after them
    result: Result


def render(outcome: Outcome, *, standalone: bool = True) -> str:
    """Without `standalone`, a fragment for a notebook."""
    theorems = {id(r): file.document.theorems for file in outcome.files for r in file.results}
    pages = [(page, list(_rows(page, number, theorems))) for number, page in enumerate(outcome.pages(), 1)]
    template = environment().get_template("page.html" if standalone else "report.html")
    return template.render(outcome=outcome, pages=pages)


def _rows(page: Page, number: int, theorems: dict[int, tuple[Theorem, ...]]) -> Iterator[Row]:
    before = ""
    for position, result in enumerate(page.results, 1):
        step, titles = result.step, theorems[id(result)]
        if step.states is not None:
            part = titles[step.states].title
        else:
            part = "" if step.supports is None else f"Proof of {titles[step.supports].title}"
        yield Row(f"step-{number}-{position}", (part or "In the text") if part != before else "", result)
        before = part


@cache
def environment(*packages: str) -> Environment:
    """For the report's templates, and those of other packages that extend them."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, "occheck.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["math"] = mathml
    templates.globals.update(marks=MARKS, headline=headline, details=details)
    return templates
