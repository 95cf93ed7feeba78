"""Decides which neighbouring bars are a norm's: those of ||x||, but not those of |a||b| or ||a|-|b||."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from occheck.reader.source.events import Kind, Token
from occheck.reader.source.spellings import RELATIONS

_BEFORE_OPERANDS = RELATIONS | {"+", "-", "(", "[", "{", ",", "/", "\\cdot", "&", "\\\\"}
_DEEPEST = 3  # pairs of bars within each other
_LONGEST_RUN = 6

_Widths = tuple[int, ...]


class _Reading(NamedTuple):
    """The choices made so far, last first."""

    bars: int
    position: int = 0
    cut: _Widths = ()
    earlier: _Reading | None = None


def resolve_bars(tokens: list[Token]) -> list[Token]:
    """Bars with nothing between them arrive as one token, and leave as single and double bars."""
    if not any(token.text[:2] == "||" and _is_run(token) for token in tokens):
        return tokens
    widths = _balanced(tokens)
    resolved = []
    for index, token in enumerate(tokens):
        if not _is_run(token):
            resolved.append(token)
            continue
        doubles, single = divmod(len(token.text), 2)
        for width in widths.get(index) or (2,) * doubles + (1,) * single:
            kind, text = (Kind.SIGN, "|") if width == 1 else (Kind.COMMAND, "\\|")
            resolved.append(Token(kind, text, token.span, token.side))
    return resolved


def _is_run(token: Token) -> bool:
    return token.kind is Kind.SIGN and token.text[0] == "|"


def _balanced(tokens: list[Token]) -> dict[int, _Widths]:
    """How to cut each run into the fewest bars that all pair up; empty if there is no way."""
    readings: dict[_Widths, _Reading] = {(): _Reading(0)}  # by the bars left open
    for position, token in enumerate(tokens):
        if not _is_run(token):
            continue
        if len(token.text) > _LONGEST_RUN:
            return {}
        may_close = (
            position > 0 and tokens[position - 1].text not in _BEFORE_OPERANDS and token.side != "left"
        )
        extended = [
            (still_open, _Reading(reading.bars + len(cut), position, cut, reading))
            for unclosed, reading in readings.items()
            for still_open, cut in _cuts(len(token.text), unclosed, may_close, token.side != "right")
            if len(still_open) <= _DEEPEST
        ]
        readings = dict(sorted(extended, key=lambda pair: -pair[1].bars))  # the best for each key comes last
    widths = {}
    chosen = readings.get(())
    while chosen and chosen.earlier:
        widths[chosen.position] = chosen.cut
        chosen = chosen.earlier
    return widths


def _cuts(bars: int, unclosed: _Widths, may_close: bool, may_open: bool) -> Iterator[tuple[_Widths, _Widths]]:
    if bars == 0:
        yield unclosed, ()
        return
    if may_close and unclosed and unclosed[-1] <= bars:
        for still_open, cut in _cuts(bars - unclosed[-1], unclosed[:-1], True, may_open):
            yield still_open, (unclosed[-1], *cut)
    for width in (2, 1):
        if may_open and width <= bars:
            for still_open, cut in _cuts(bars - width, (*unclosed, width), False, True):
                yield still_open, (width, *cut)
