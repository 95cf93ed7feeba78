"""The quantifiers of a sentence, as they bear on one of its statements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from occheck.reader.meaning.elaborate import Elaborator
from occheck.reader.meaning.sets import condition, relation
from occheck.reader.meaning.table import ROUND_LETTERS, Key
from occheck.reader.prose.clauses import variables_of
from occheck.reader.syntax.pieces import Chain
from occheck.reader.syntax.tree import Node, letters
from occheck.terms import Sort, Symbol, Term
from occheck.terms.build import conjuncts

_COUNTERS = {*"TNndkm"}


class Bound(NamedTuple):
    names: tuple[str, ...]
    conditions: tuple[Term, ...]
    restricted: tuple[str, ...]  # the names that the conditions are about


def relevant(quantifiers: Sequence[Chain], free: Sequence[str]) -> list[Chain]:
    """Those that bind one of the letters, or restrict a letter that is bound. Of two for one letter, the later."""
    chosen: list[Chain] = []
    bound: set[str] = set()
    for chain in reversed(quantifiers):
        names = {variable.text for variable in variables_of(chain)}
        if names.intersection(free) and (
            not names <= bound or not _is_membership(chain) or not any(map(_is_membership, chosen))
        ):
            chosen.insert(0, chain)
            bound |= names
    return chosen + [c for c in quantifiers if not variables_of(c) and bound.intersection(letters(c.node))]


def _is_membership(chain: Chain) -> bool:
    return any(link.sign == "\\in" for link in chain.links)


def bind(e: Elaborator, quantifiers: Sequence[Chain]) -> Bound:
    names = [variable.text for chain in quantifiers for variable in variables_of(chain)]
    conditions = [part for chain in quantifiers if chain.links for part in conjuncts(declared(e, chain.node))]
    restricted = [variable.text for chain in quantifiers if chain.links for variable in variables_of(chain)]
    return Bound(tuple(dict.fromkeys(names)), tuple(conditions), tuple(restricted))


def declared(e: Elaborator, node: Node) -> Term:
    """What a relation says that may be the first mention of its letters."""
    first, last = node.args[0], node.args[-1]
    if node.text == "\\in" and first.form == "list" and last.is_letter:  # "for all t, u \in K"
        points = tuple(item for item in first.items if item.text not in ROUND_LETTERS or item.args)
        return condition(e, node._replace(args=(first._replace(args=points), last)))
    if node.text == "=" and last.form == "list":
        return relation(e, first, "=", last)
    is_real = (node.text == ">" and last == Node("number", "0")) or (
        node.text[0] == "<" and first == Node("number", "0")
    )
    for item in (first if node.text == ">" else node.args[1]).items if is_real else ():
        if item.is_letter and item.text not in _COUNTERS:
            e.used.setdefault(Key(item.text), Symbol(item.text, Sort.SCALAR))
    return condition(e, node)
