"""`occheck grade` and `occheck autograder`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import typer

from occheck.cli.console import emit, progress_bar, refuse_to_overwrite
from occheck.files import write_atomically

AssignmentArgument = Annotated[
    Path, typer.Argument(metavar="ASSIGNMENT", help="The setting, the theorem and a reference proof.")
]


def grade(
    assignment: AssignmentArgument,
    submissions: Annotated[
        list[Path],
        typer.Argument(metavar="SUBMISSION...", help="Files, folders, or a course platform's zip."),
    ],
    format: Annotated[Literal["text", "json"], typer.Option(help="The form of what is printed.")] = "text",
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Write the grade sheet and the feedback here, and resume from here."
        ),
    ] = None,
    overrides: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Scores that a person set.", show_default="overrides.toml in --out"
        ),
    ] = None,
    worksheet: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="A Canvas gradebook export or a Moodle worksheet to fill in."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The platform's column for these grades.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, help="How many processes.", show_default="every core")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    seconds: Annotated[int, typer.Option(min=1, max=86_400, help="The time cap on each submission.")] = 120,
    megabytes: Annotated[
        int, typer.Option(min=300, max=1_000_000, help="The memory cap on each submission.")
    ] = 2000,
) -> None:
    """Grade a class's proofs against an assignment.

    Exit status: 0 the batch was graded, 2 bad input.
    """
    from occheck.grading import run
    from occheck.report.terminal import printable

    with progress_bar() as progress:
        book = run.grade(
            assignment,
            *submissions,
            out=out,
            overrides=overrides,
            worksheet=worksheet,
            column=column,
            jobs=jobs,
            scheduler=scheduler,
            seconds=seconds,
            megabytes=megabytes,
            progress=progress,
        )
    emit(book.as_json() if format == "json" else str(book))
    for warning in book.warnings:
        typer.echo(f"warning: {printable(warning)}", err=True)


def autograder(
    assignment: AssignmentArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="ZIP", help="Write here.")] = Path(
        "autograder.zip"
    ),
    review_score: Annotated[
        float | None,
        typer.Option(help="What a submission shows while it waits for a person.", show_default="no score"),
    ] = None,
) -> None:
    """Build a Gradescope autograder for an assignment."""
    from occheck.grading import gradescope

    refuse_to_overwrite(output, [assignment])
    write_atomically(output, gradescope.build(assignment, review_score))
    typer.echo(f"wrote {output}", err=True)
