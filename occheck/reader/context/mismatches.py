"""Signs that the hypotheses which were read do not fit together as the author means them to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from occheck.reader.context.facts import Fact, indexed, is_function, is_sequence, ordered
from occheck.reader.context.scope import Scope
from occheck.reader.meaning.table import bare, is_starred
from occheck.terms import ORDERS, Op, Origin, Sort, Term


def mismatches(scope: Scope, claim: Term, facts: Sequence[Fact]) -> Iterator[str]:
    yield from _of_method(facts)
    horizon = scope.table.horizon
    if horizon is not None and horizon.value in claim.symbols:
        for symbol, base, shift in indexed(claim):
            if base is None and shift > 2 and (symbol.sort is Sort.VECTOR or is_function(symbol)):
                yield f"${symbol.name}_{{{shift}}}$ may be meant only if there are enough rounds"
    if claim.op in ORDERS:
        yield from _of_bound(scope, *ordered(claim), facts)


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
