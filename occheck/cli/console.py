"""What the commands share: common options, output and progress."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TypeVar

import click

from occheck.errors import InputError
from occheck.files import write_atomically
from occheck.report.terminal import printable

context_option = click.option("--context", type=Path, metavar="FILE", help="A side file of occheck comments.")
root_option = click.option(
    "--root", type=Path, metavar="DIR", help="Look for input files only under this folder."
)
output_option = click.option(
    "--output", "-o", type=Path, metavar="PATH", help="Write here, not to standard output."
)
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1), metavar="N", show_default="every core", help="How many processes."
)
REDRAW_SECONDS = 0.1
Command = TypeVar("Command", bound=Callable[..., None])


def format_option(*formats: str, help: str) -> Callable[[Command], Command]:
    return click.option("--format", type=click.Choice(formats), default=formats[0], help=help)


def emit(text: str, output: Path | None = None) -> None:
    if output is None:
        click.echo(text, nl=False)
    else:
        write_atomically(output, text)


def complain(message: str) -> None:
    click.echo("\n".join(map(printable, f"error: {message}".split("\n"))), err=True)


def refuse_to_overwrite(output: Path | None, inputs: Iterable[str | Path | None]) -> None:
    if output and os.path.realpath(output) in {os.path.realpath(path) for path in inputs if path}:
        raise InputError(f"{output} is an input, and would be overwritten")


def wants_colour(output: Path | None) -> bool:
    return output is None and sys.stdout.isatty() and not os.environ.get("NO_COLOR")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    """A function of (activity, done, total) that draws a bar, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # It is redrawn by hand: a process with a second thread cannot fork its workers safely.
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task, drawn = bar.add_task("reading", total=None), monotonic()

        def show(activity: str, done: int, total: int) -> None:
            nonlocal drawn
            if done in (0, total) or monotonic() - drawn > REDRAW_SECONDS:
                bar.update(task, description=activity, completed=done, total=total, refresh=True)
                drawn = monotonic()

        yield show
