"""The scores that a person has decided. occheck reads this file and never rewrites it."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

from occheck.errors import InputError
from occheck.reader.source import files

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

VERSION = 1
TEMPLATE = f"""\
version = {VERSION}

# Scores set here replace occheck's on every later run. review.html has an entry to copy for each
# submission in its queue. `comment` is shown to the student. With `files`, the entry lapses if the
# student hands in something else.
#
# ["alice.tex"]
# score = 8
# comment = "The argument in words is sound."
"""
_SLIPS = {
    r"^\s*score *= *(#|$)": "fill in the score",
    r"^\s*score *= *\d+ *[,/]": "write the score as one number with a decimal point, such as 7.5",
    r'^[^"]*[“”„‘’]': 'use straight quotes (")',
    r'^[^"]*[\xa0\u202f\u3000]': "replace the no-break or wide space with a plain one",
    r"^```": "remove the code fence",
}


class Override(NamedTuple):
    score: float
    comment: str = ""
    files: str = ""  # the digest of the submission that was looked at


def read_overrides(path: Path, max_score: float) -> dict[str, Override]:
    text = files.read(path)
    try:
        entries = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}{_advice(text, error)}") from error
    version = entries.pop("version", None)
    if version != VERSION:
        found = "no version" if version is None else f"version {version!r}"
        raise InputError(f"{path} has {found}; this occheck reads files that start with version = {VERSION}")
    return {name: _override(entry, f"{path}: {name!r}", max_score) for name, entry in entries.items()}


def _advice(text: str, error: Exception) -> str:
    """TOML's own message gives a place, where a word processor's characters look like the right ones."""
    found = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(found[1]) - 1] if found else text.rpartition("\n")[2]
    return next((f"; {advice}" for slip, advice in _SLIPS.items() if re.search(slip, line)), "")


def entry_for(name: str, digest: str) -> str:
    """Text to paste into the file. It is refused until a score is filled in."""
    lines = [f"[{json.dumps(name, ensure_ascii=False)}]", "score = ", 'comment = ""']
    return "\n".join(lines + [f'files = "{digest}"'] * bool(digest))


def _override(entry: Any, where: str, max_score: float) -> Override:
    if not isinstance(entry, dict) or "score" not in entry:
        raise InputError(f'{where} has no score; an entry is ["alice.tex"], with quotes, then score = 8')
    for key, value in entry.items():
        if key not in Override._fields:
            raise InputError(f"{where} has {key!r}; an entry takes {', '.join(Override._fields)}")
        if key != "score" and not isinstance(value, str):
            raise InputError(f"{where}: its {key} must be text in quotes")
    if type(entry["score"]) not in (int, float) or not 0 <= entry["score"] <= max_score:
        raise InputError(f"{where}: the score {entry['score']!r} is not a number from 0 to {max_score}")
    return Override(**entry)
