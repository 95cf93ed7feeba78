"""Tables are not read, but a row that starts with a symbol may say what that symbol is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile

from occheck.reader.source.lexer import END_OF_MATHS, INLINE, ROW_HEAD, Lexeme

_CLOSERS = {"$": "$", "\\(": "\\)", INLINE: END_OF_MATHS}


def row_heads(rows: Iterable[Sequence[Lexeme]], divider: str) -> Iterator[Lexeme]:
    """The formula in the first cell of each row, if there is one, after a mark."""
    for row in (row for row in rows if any(lexeme.text == divider for lexeme in row)):
        first = next((at for at, lexeme in enumerate(row) if lexeme.text.strip(" |")), 0)
        cell = takewhile(lambda lexeme: lexeme.text != divider, row[first:])
        if opener := next((lexeme for lexeme in cell if lexeme.text in _CLOSERS), None):
            body = takewhile(lambda lexeme: lexeme.text not in _CLOSERS.values(), cell)
            yield from (Lexeme(ROW_HEAD, opener.span), *body, Lexeme(END_OF_MATHS, opener.span))


def latex_rows(table: Sequence[Lexeme]) -> Iterator[list[Lexeme]]:
    return (list(row) for _, row in groupby(table, lambda lexeme: lexeme.text == "\\\\"))
