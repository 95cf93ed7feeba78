"""A Gradescope autograder: building its zip, and what runs inside it."""

from __future__ import annotations

import io
import json
import stat
import sys
import zipfile
from collections.abc import Iterator
from contextlib import closing
from importlib import metadata
from pathlib import Path
from typing import Any

from occheck import library
from occheck.checker.stored import Format
from occheck.errors import InputError
from occheck.files import write_atomically
from occheck.grading.assignment import read_assignment
from occheck.grading.batch import Examiner
from occheck.grading.judge import for_review
from occheck.grading.results import Grade, Remark, Standing, Status
from occheck.grading.sandbox import Caps, Sandbox, Stopped
from occheck.grading.sources import Sources
from occheck.grading.uploads import in_folder

# Within the stock 10 minutes and 768 MB. Gradescope's own limits would score a zero.
CAPS = Caps(seconds=420, megabytes=550)
_PACKAGE = Path(__file__).parents[1]
_SCRIPTS = ("setup.sh", "run_autograder")
_UNIX = 3  # the system under which a zip records permissions
_SETTINGS = Format("autograder", 1, {"assignment": str, "review_score": object})


def build(assignment: Path, review_score: float | None = None) -> bytes:
    """The zip. It holds this copy of occheck, so the marks are those that `occheck grade` gives here."""
    max_score, sources = read_assignment(assignment).max_score, Sources.of_document(assignment)
    if review_score is not None and not 0 < review_score <= max_score:
        raise InputError(f"--review-score must be above 0 and at most {max_score}")
    needed = [line for line in metadata.requires("occheck") or () if "extra ==" not in line]
    settings = _SETTINGS.dumps([{"assignment": sources.main, "review_score": review_score}])
    members = {
        **{name: (_PACKAGE / "grading/templates" / name).read_bytes() for name in _SCRIPTS},
        "requirements.txt": "\n".join([*needed, ""]).encode(),
        "autograder.json": settings.encode(),
        **{f"assignment/{name}": content for name, content in sources.files.items()},
        **_contents(_PACKAGE, "occheck"),
        **_contents(library.FOLDER, "occheck/theorems"),
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            member, is_script = zipfile.ZipInfo(name), name in _SCRIPTS
            member.create_system = _UNIX
            member.external_attr = (stat.S_IFREG | (0o755 if is_script else 0o644)) << 16
            archive.writestr(
                member, content.replace(b"\r", b"") if is_script else content, zipfile.ZIP_DEFLATED
            )
    return buffer.getvalue()


def _contents(folder: Path, under: str) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {f"{under}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}


def run(home: Path) -> None:
    """Grade `home`/submission. `home` is /autograder."""
    (settings,) = _SETTINGS.read(home / "source/autograder.json")
    path = home / "source/assignment" / settings["assignment"]
    examiner = Examiner(read_assignment(path), Sources.of_document(path), CAPS)
    try:
        with closing(Sandbox(examiner, CAPS)) as sandbox:
            grade = Grade.loads(sandbox.call(Sources.of_uploads(list(in_folder(home / "submission")))))
    except (InputError, Stopped) as error:
        grade = for_review(examiner.assignment, str(error))
    write_atomically(
        home / "results/results.json", json.dumps(results(grade, settings["review_score"]), indent=1)
    )


def results(grade: Grade, review_score: float | None) -> dict[str, Any]:
    """Everything is plain text, since formulas are full of < and students write what they like."""
    if grade.status is Status.REVIEW:
        score = review_score
        headline = "A person will grade this. Until then, any score shown means nothing."
    else:
        score, headline = grade.score, f"{grade.score} of {grade.max_score}."
    return {
        **({} if score is None else {"score": score}),
        "output": "\n".join([f"{headline} {grade.reason}", *_faults(grade.remarks)]),
        "output_format": "text",
        "tests": [],
        "extra_data": {"status": grade.status.value, "review": grade.flags},
    }


def _faults(remarks: tuple[Remark, ...]) -> Iterator[str]:
    for remark in remarks:
        if remark.standing is not Standing.JUSTIFIED:
            yield f"\n{remark.place}: {remark.claim}\n  {remark.message}"
            if remark.example:
                yield f"  For example with {', '.join(map(' = '.join, remark.example.items()))}."


if __name__ == "__main__":
    run(Path(sys.argv[1]).resolve())
