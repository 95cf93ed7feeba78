"""The `occheck` command. Each command imports what it needs when it runs, so that `--help` is instant."""

from __future__ import annotations

import gc
import io
import os
import sys
from typing import Annotated

import typer

from occheck import __version__
from occheck.checker.failure import Failure
from occheck.cli import audit, check, grade, theorems, worst
from occheck.cli.console import complain
from occheck.collector import collect_rarely

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(check.check)
app.command()(worst.worst)
app.command()(grade.grade)
app.command()(grade.autograder)
app.command()(audit.explain)
app.command()(audit.context)
app.command()(audit.verify)
app.command()(audit.axioms)
app.command()(theorems.theorems)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"occheck {__version__}")
        raise typer.Exit


@app.callback()
def _occheck(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check derivations in online convex optimization, as written in LaTeX or Markdown."""


def main() -> None:
    # The arrays are small and the cores go to processes, so more threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        collect_rarely()
        app(prog_name="occheck")
    except Exception as error:
        complain(Failure.of(error).cause)
        sys.exit(2)
    finally:
        gc.freeze()  # or Python looks through everything for cycles on its way out
