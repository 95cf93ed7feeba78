"""The command that lists and shows the library."""

from __future__ import annotations

import click

from occheck.cli.console import emit


@click.command()
@click.argument("name", required=False)
def theorems(name: str | None) -> None:
    """List the library's results and settings, or show one."""
    from occheck.statements import catalogue

    emit(catalogue.listing() if name is None else catalogue.shown(name))
