"""Keeping a document's text from acting on a terminal or a log."""

import re
from collections.abc import Iterable

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Without the characters that would act on a terminal or start a new line."""
    return _CONTROLS.sub(" ", text)


def printable_lines(lines: Iterable[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)
