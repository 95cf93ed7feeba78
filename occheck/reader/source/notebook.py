"""Lays a notebook's Markdown cells out on the lines that they have in its file."""

from __future__ import annotations

import json
import re

from occheck import limits
from occheck.errors import InputError
from occheck.reader.source.files import with_plain_newlines

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_SOURCE = re.compile(rf'(?<!\\)"source"\s*:\s*(\[(?:\s*{_STRING}\s*,?)*\s*\]|{_STRING})')


def markdown_of(text: str, name: str) -> str:
    """Jupyter saves each line of a cell on a line of its own. If the file has no such room, lines run on."""
    try:
        cells = json.loads(text)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
    except json.JSONDecodeError as error:
        raise InputError(f"{name}:{error.lineno}: not a notebook: {error.msg}") from error
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{name}: not a notebook in format 4") from error
    limits.FILE_SIZE.check(sum(map(len, sources)), name)
    lines: list[str] = []
    saved = _SOURCE.finditer(text)
    line = position = 0
    for source in sources:
        for match in saved:
            if "".join(json.loads(match[1])) == source:
                start = match.start(1) + max(match[1].find('"'), 0)
                line, position = line + text.count("\n", position, start), start
                break
        lines += [""] * max(line - len(lines), bool(lines))
        lines += with_plain_newlines(source).split("\n")
    return "\n".join(lines).encode(errors="replace").decode()  # JSON can spell half a character
