"""The commands that show why a verdict can be believed: `explain`, `context`, `verify` and `axioms`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

import typer

from occheck.cli.console import ContextOption, OutputOption, RootOption, emit
from occheck.errors import InputError


def explain(
    place: Annotated[str, typer.Argument(metavar="FILE:LINE", help="The line of a relation sign.")],
    context: ContextOption = None,
    root: RootOption = None,
) -> None:
    """Show how a step was read: its claim, and each hypothesis in force."""
    from occheck import api

    path, _, line = place.rpartition(":")
    if not path or not line.isdecimal() or len(line) > 9:
        raise InputError(f"expected FILE:LINE, such as notes.tex:24, but got {place!r}")
    emit(api.explain(path, int(line), context=context, root=root))


def context(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A document.")],
    output: OutputOption = None,
    context: ContextOption = None,
    root: RootOption = None,
) -> None:
    """Draft a side file with the context that a document leaves out."""
    from occheck import api

    if output and os.path.isfile(output):
        raise InputError(f"{output} exists, and a draft would replace what was written there")
    emit(api.draft_context(path, context=context, root=root), output)


def verify(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Documents, or folders of them.")],
    certificates: Annotated[Path, typer.Option(metavar="DIR", help="As written by `check --certificates`.")],
    context: ContextOption = None,
    root: RootOption = None,
) -> None:
    """Replay certificates against their documents, with the kernel alone.

    Exit status: 0 every step is verified, 1 a certificate is rejected, 2 bad input, 3 a step has none.
    """
    from occheck import api
    from occheck.checker.certificates import exit_status
    from occheck.report.explanation import replayed

    verifications = api.verify(*paths, certificates=certificates, context=context, root=root)
    emit("".join(map(replayed, verifications)) or "no document was found\n")
    raise typer.Exit(exit_status(verifications))


def axioms() -> None:
    """Print everything that is trusted."""
    from occheck import api

    emit(api.axioms())
