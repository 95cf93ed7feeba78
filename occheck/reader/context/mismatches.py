"""Signs that the hypotheses which were read do not fit together as the author means them to."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from occheck.reader.context.facts import (
    ROUND,
    Fact,
    contains,
    indexed,
    is_function,
    is_sequence,
    members_reached,
)
from occheck.reader.context.scope import Scope
from occheck.reader.meaning.table import ROUND_LETTERS, Key, Table, bare, is_starred
from occheck.terms import ORDERS, Op, Origin, Sort, Symbol, Term, opened
from occheck.terms.build import DIMENSION, conjuncts, le, ordered
from occheck.terms.term import remembered

_ONE_MARK = re.compile(r"[^_]+_\{[a-z]\}")


def mismatches(scope: Scope, claim: Term, facts: Sequence[Fact]) -> Iterator[str]:
    yield from _of_method(facts)
    horizon = scope.table.horizon
    if horizon is not None and horizon.value in claim.symbols:
        for symbol, base, shift in indexed(claim):
            if base is None and shift > 2 and (symbol.sort is Sort.VECTOR or is_function(symbol)):
                yield f"${symbol.name}_{{{shift}}}$ may be meant only if there are enough rounds"
    yield from _of_ranges(scope.table, claim, facts)
    for marked in (symbol for symbol in claim.symbols if _ONE_MARK.fullmatch(symbol.name)):
        family = Key(marked.name.partition("_")[0], len(marked.params) + 1)
        if family in scope.table.symbols and not scope.table.info(marked).introduced:
            yield f"${marked.name}$ may be one of the ${family.name}$ that have another index"
    for case in (fact for fact in facts if fact.origin is Origin.INNER and contains(claim, Op.SUM)):
        if any(t.name in ROUND_LETTERS - {"T"} and t not in claim.symbols for t in case.claim.symbols):
            yield f"line {case.span.line} may be meant for every round"
    if claim.op in ORDERS:
        yield from _of_bound(scope, *ordered(claim), facts)


def _of_ranges(table: Table, claim: Term, facts: Sequence[Fact]) -> Iterator[str]:
    """An i or a j with no range is guessed to count coordinates or rounds, and may count the other."""
    terms = [claim, *(fact.claim for fact in facts)]
    rounds = (ROUND, table.horizon or ROUND)
    for fact in facts:
        for symbol, shift in _by_coordinate(fact.claim):
            members = (member for term in terms for member in members_reached(term))
            is_by_round = shift or any(used == symbol and end in rounds for used, end, _ in members)
            if is_by_round and symbol in fact.subjects:
                yield f"line {fact.span.line} was read as giving ${symbol.name}$ by coordinate only"
    for symbol, end, _ in members_reached(claim):
        if end and end not in rounds and end.op is Op.SYMBOL and table.is_dimension(end.value):
            for fact in facts:
                if not fact.defines and symbol in fact.subjects and (symbol, 0) in fact.uses:
                    yield f"line {fact.span.line} was read as giving ${symbol.name}$ by round only"


@remembered
def _by_coordinate(claim: Term) -> list[tuple[Symbol, int]]:
    """The sequences whose first index it runs up to the dimension, each with what is added to that index."""
    if claim.op is not Op.FORALL:
        return []
    index, rule = opened(claim.args[0])
    if index.sort is not Sort.INDEX or rule.op is not Op.IMPLIES:
        return []
    members = indexed(rule) if le(index, DIMENSION) in conjuncts(rule.args[0]) else ()
    return [(symbol, shift) for symbol, base, shift in members if base is index]


def _of_method(facts: Sequence[Fact]) -> Iterator[str]:
    spoken_of = {symbol for fact in facts for symbol in fact.subjects}
    updates = [fact for fact in facts if fact.defines and fact.defines.sort is Sort.VECTOR and fact.shift > 0]
    for update in updates:
        for symbol, shift in update.uses:
            if shift == update.shift and symbol.sort is Sort.VECTOR and symbol not in spoken_of:
                yield f"nothing says how ${symbol.name}_t$ is chosen"
    moves = [fact for fact in facts if fact.defines and is_sequence(fact.defines)]
    for fact in facts if updates else ():
        if fact.claim.op is Op.MINIMISES and fact.defines and is_starred(fact.defines.name):
            domain = fact.claim.args[2]
            if domain.op is Op.SYMBOL and not any(domain.value in move.claim.symbols for move in moves):
                yield f"${fact.defines.name}$ is best in a set that the method does not keep to"


def _of_bound(scope: Scope, smaller: Term, larger: Term, facts: Sequence[Fact]) -> Iterator[str]:
    spoken_of = {symbol for fact in facts for symbol in fact.subjects}
    iterates = {fact.defines.name for fact in facts if fact.defines and is_sequence(fact.defines)}
    for symbol in smaller.symbols:
        if symbol.sort is not Sort.VECTOR or symbol.params or symbol in spoken_of or symbol in larger.symbols:
            continue
        if symbol.name in iterates:
            yield f"${symbol.name}$ may be what the method outputs"
        elif bare(symbol.name) in ("p", "q") and not scope.table.info(symbol).arbitrary:
            yield f"${symbol.name}$ may be a distribution"
    ranging = (s for fact in facts if fact.origin is Origin.RANGE for s in fact.subjects)
    for point in (s for s in ranging if s.sort is Sort.VECTOR):
        users = [fact.defines for fact in facts if fact.defines and point in fact.claim.symbols]
        is_written = point in smaller.symbols or point in larger.symbols
        if users and not is_written and all(user in larger.symbols for user in users):
            yield f"the bound depends on ${point.name}$, and may be meant for the best one"
