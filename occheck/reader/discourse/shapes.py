"""The shapes by which a relation shows that it may be a definition or a declaration."""

from __future__ import annotations

from occheck.reader.meaning.definitions import defined_name
from occheck.reader.meaning.names import Names, Written
from occheck.reader.meaning.table import Table
from occheck.reader.syntax.pieces import Chain
from occheck.reader.syntax.tree import Node
from occheck.terms import Sort, Symbol

_DECLARING = (["\\in"], ["\\subseteq"], [":", "\\to"], [":", "\\mapsto"])


def name_defined(table: Table, chain: Chain) -> Written | None:
    if not chain.links or chain.follows:
        return None
    return defined_name(table, chain.first, chain.sign, chain.sides[1].node)


def declared_items(table: Table, chain: Chain) -> tuple[Node, ...]:
    """The names in `x, y \\in K`, `f: K \\to R`, `\\eta > 0` or `0 < a < 1`."""
    signs = [link.sign for link in chain.links]
    beside = chain.first if len(signs) == 2 else chain.sides[-1].node
    if signs not in _DECLARING and not (chain.compares and len(signs) <= 2 and beside.form == "number"):
        return ()
    items = [
        part for item in chain.subject.items for part in (item.args if item.form == "group" else (item,))
    ]
    written = (Names(table).written(item, Sort.VECTOR) for item in items)
    return tuple(items) if all(name and not name.arguments for name in written) else ()


def solved_for(table: Table, chain: Chain) -> Symbol | None:
    """The y of an update such as \\nabla R(y_{t+1}) = ..., which gives it no explicit value."""
    left = chain.first
    point = left.args[0].args[-1] if left.form == "nabla" and left.args[0].form == "call" else None
    name = Names(table).written(point, Sort.VECTOR) if point else None
    if name is None or chain.sign != "=" or [index.form for index in name.indices] != ["add"]:
        return None
    return Symbol(name.name, Sort.VECTOR, (Sort.INDEX,))
