"""The library as text for a terminal."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from occheck import library
from occheck.statements.statement import Statement, theorem, theorems
from occheck.terms.latex import latex


def listing() -> str:
    results = [(each.name, each.title) for each in theorems()]
    settings = [(name, _summary(path)) for name, path in library.setting_files().items()]
    width = max(len(name) for name, _ in (*results, *settings))
    sections = {"Results": results, "Settings, for `% occheck: use NAME`": settings}
    return "\n".join(
        _section(heading, (f"{name:{width}}  {text}" for name, text in rows))
        for heading, rows in sections.items()
    )


def shown(name: str) -> str:
    if path := library.setting_files().get(name):
        return path.read_text(encoding="utf-8")
    return _statement(theorem(name))


def _statement(statement: Statement) -> str:
    hypotheses = dict.fromkeys(latex(given.claim) for given in statement.reading.hypotheses)
    parts = [
        f"{statement.title}\n{statement.path}:{statement.step.span.line}\n",
        _section("Hypotheses", hypotheses),
        _section("Statement", [statement.latex]),
        _section("Proof", [step.text for step in statement.proof] or ["directly from the axioms"]),
    ]
    return "\n".join(parts)


def _summary(setting: Path) -> str:
    """The comment on its first line."""
    return setting.read_text(encoding="utf-8").partition("\n")[0].removeprefix("% ")


def _section(heading: str, lines: Iterable[str]) -> str:
    return f"{heading}:\n" + "".join(f"  {line}\n" for line in lines)
