"""The `points` of an assignment's milestones."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from occheck.errors import InputError
from occheck.reader.source.events import Comment
from occheck.terms import Step


def with_points(steps: Sequence[Step], comments: Sequence[Comment], document: str) -> list[Step]:
    """Each comment's points go to the last step on or before its line."""
    awarded = list(steps)
    places = sorted((step.span.path, step.span.line, at) for at, step in enumerate(steps))
    for comment in comments:
        amount = comment.text.strip().removeprefix("points").strip()
        if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,6})?", amount):
            raise InputError(f"{comment.span}: `points` needs a number, as in `occheck: points 3`")
        path, line = (document, comment.at) if comment.at else comment.span[:2]
        before = bisect_right(places, (path, line, len(steps)))
        if not before or places[before - 1][0] != path:
            raise InputError(f"{comment.span}: `points` must stand on the line of a step")
        at = places[before - 1][2]
        awarded[at] = replace(awarded[at], points=float(amount) + (awarded[at].points or 0))
    return awarded
