"""Definitions of standard notions: they add nothing, but a mistyped one is reported."""

from __future__ import annotations

from occheck.reader.discourse.state import State
from occheck.reader.meaning.names import Names, Written
from occheck.reader.syntax.pieces import Chain


def is_standard_notation(chain: Chain) -> bool:
    """A norm, an inner product or 1/\\eta_0, defined as everybody defines it."""
    return chain.first.form in ("norm", "inner", "fraction", "slash", "partial", "nabla")


def is_standard(state: State, name: Written, chain: Chain) -> bool:
    names = Names(state.table)
    return (
        bool(name.arguments)
        and bool(name.marks)
        and names.is_projection(name)
        or name.name.startswith("\\Delta_")
        and not name.arguments
    )
