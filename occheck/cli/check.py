"""`occheck check`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from occheck.cli.console import (
    ContextOption,
    OutputOption,
    RootOption,
    complain,
    emit,
    progress_bar,
    refuse_to_overwrite,
    wants_colour,
)
from occheck.errors import InputError


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="Files or folders. By default, those set in pyproject.toml."),
    ] = None,
    format: Annotated[
        Literal["text", "json", "html", "sarif", "github"], typer.Option(help="The form of the report.")
    ] = "text",
    output: OutputOption = None,
    require: Annotated[
        Literal["proved", "tested", "unrefuted"] | None,
        typer.Option(help="The least that every step must reach.", show_default="tested"),
    ] = None,
    context: ContextOption = None,
    root: RootOption = None,
    certificates: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the proofs here, for `occheck verify`.")
    ] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Do not fail on the problems that this file lists.")
    ] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help="Record today's problems in the baseline.")
    ] = False,
    allow_empty: Annotated[bool, typer.Option("--allow-empty", help="Pass when no step is found.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show only the steps that fail.")] = False,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, help="How many processes.", show_default="every core")
    ] = None,
    cache: Annotated[bool, typer.Option(help="Reuse the searches of the last run, checked again.")] = True,
) -> None:
    """Prove or refute each step of a derivation.

    Exit status: 0 passed, 1 a step is refuted, 2 bad input, 3 a step falls short of --require.
    """
    from occheck import api
    from occheck.checker.settings import find_settings
    from occheck.report import text

    settings = find_settings()
    baseline = baseline or settings.baseline
    if update_baseline and baseline is None:
        raise InputError("--update-baseline needs --baseline FILE, or `baseline` under [tool.occheck]")
    refuse_to_overwrite(output, [*(paths or ()), context, baseline])
    with progress_bar() as progress:
        report = api.check(
            *(paths or ()),
            context=context,
            root=root,
            require=require,
            jobs=jobs,
            cache=cache,
            progress=progress,
            settings=replace(settings, baseline=None if update_baseline else baseline),
        )
    refuse_to_overwrite(output, [page.path for page in report.pages() if page.results])
    if update_baseline and baseline:
        report.write_baseline(baseline)
        report = report.excused(baseline)
    if certificates:
        report.write_certificates(certificates)
    report = replace(report, allow_empty=allow_empty)
    if format == "text":
        emit(text.render(report, colour=wants_colour(output), quiet=quiet), output)
    else:
        emit(report.render(format), output)
    if output or format != "text":
        for file in report.files:
            if file.refusal:
                complain(file.refusal)
    if output:
        typer.echo(report.summary, err=True)
    raise typer.Exit(report.exit_status)
