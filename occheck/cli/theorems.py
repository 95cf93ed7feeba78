"""The command that lists and shows the library."""

from __future__ import annotations

from typing import Annotated

import typer

from occheck.cli.console import emit


def theorems(
    name: Annotated[str | None, typer.Argument(help="A result or a setting to show.")] = None,
) -> None:
    """List the library's results and settings, or show one."""
    from occheck.statements import catalogue

    emit(catalogue.listing() if name is None else catalogue.shown(name))
