"""Puts a definition in force: as a fresh symbol, a new rule for an old one, or a value for a free one."""

from __future__ import annotations

from dataclasses import replace

from occheck.reader.context.facts import Fact, contains, is_sequence
from occheck.reader.context.scope import shaped
from occheck.reader.discourse import notions
from occheck.reader.discourse.closing import closed_definition, is_coordinate
from occheck.reader.discourse.giving import Giver, NotAllowedError, doubt_of
from occheck.reader.discourse.state import State
from occheck.reader.meaning.definitions import Definition, builders
from occheck.reader.meaning.elaborate import Elaborator, attempt
from occheck.reader.meaning.names import Written
from occheck.reader.meaning.table import Key
from occheck.reader.prose.clauses import Clause
from occheck.reader.prose.phrases import FRESH, Mood
from occheck.reader.syntax.pieces import Chain
from occheck.reader.syntax.tree import UnreadError
from occheck.terms import Op, Sort, Symbol, Term
from occheck.terms.build import SPACE


def define(giver: Giver, clause: Clause, chain: Chain, name: Written) -> None:
    state = giver.state
    if notions.is_standard(state.table, name):
        return
    try:
        ways = builders(state.table, name, chain.first, chain.sign, chain.sides[1].node)
        made, e = attempt(state.table, chain.span, *ways)
        made = _as_special_case(state, e, name, made)
        if _is_partial_sum(made):
            e.coordinates.pop(made.symbol, None)
        claim, low = closed_definition(e, made, chain, giver.quantifiers)
    except UnreadError as error:
        symbol = state.table.symbols.get(name.key)
        if symbol is not None and symbol not in state.protected and not name.is_member:
            state.scope.undefine(symbol)
        giver.not_understood(chain, error, [shaped(name.name, indexed=bool(name.indices))])
        return
    is_idle = made.claim.op is Op.EQ and made.claim.args[0] is made.claim.args[1]
    if is_idle or notions.is_bregman(state, name, made, chain, giver.words):
        return
    if giver.is_restricted and made.symbol in state.protected:
        if not state.scope.holds(claim):
            raise NotAllowedError
        return
    e.commit()
    fact = replace(
        giver.fact(claim, chain.links[0].span), defines=made.symbol, low=low, doubt=doubt_of(e, chain)
    )
    adopt(
        giver,
        clause,
        name.whole.key if fact.conclusion.args[0].op is Op.COORD else name.key,
        made.symbol,
        fact,
    )
    state.table.note(made.symbol, hidden=made.hidden)
    ends_in_coordinate = bool(made.indices) and is_coordinate(e, made.indices[-1], made.claim)
    if (
        made.symbol.sort is Sort.SCALAR
        and Sort.VECTOR not in made.symbol.params
        and (ends_in_coordinate or made.hidden == ("i",))
    ):
        state.table.note(made.symbol, by_coordinate=True)


def adopt(giver: Giver, clause: Clause, key: Key, symbol: Symbol, fact: Fact) -> None:
    state, scope, table = giver.state, giver.state.scope, giver.state.table
    if same := next((old for old in scope.live if old.claim is fact.claim), None):
        giver.give(replace(fact, specialises=same.specialises))
        return
    if giver.is_restricted:  # or "assume c < 0" followed by "let c = ..." would assume anything at all
        scope.facts = [old for old in scope.facts if old.defines or symbol not in old.subjects]
    old, specialises = scope.definition(symbol), _specialises(state, clause, symbol, fact)
    if fact.is_general:
        scope.settle(symbol.name, before=state.run_epoch)
        # "Let x_{t+1} = ..." after "let x_1 be in K" goes on with the same sequence.
        replaces = old is not None or (scope.is_known(symbol) and not is_sequence(symbol))
        if replaces and not specialises and clause.mood in FRESH:
            giver.renew(symbol, state.run_epoch if is_sequence(symbol) else None)
        elif old is not None and not specialises:
            dropped = scope.forget(symbol, max(state.run_epoch, old.epoch + 1))
            if clause.mood is Mood.PLAIN and fact.is_recurrence != old.is_recurrence:  # it may only restate
                scope.facts += [f.lapsed((symbol,)) for f in dropped if f.start is not None]
        elif fact.is_recurrence:  # an earlier section may have used the letter for its data
            scope.facts = [f for f in scope.facts if not _is_earlier_data(state, symbol, f)]
        if old is not None:
            table.note(symbol, domain=None)
    if symbol.sort is not Sort.INDEX and not symbol.params:
        table.dimensions = tuple(other for other in table.dimensions if other != symbol.name)
    giver.introduce(key, symbol, Mood.SET, whole=fact.is_general)
    names = (name for used in fact.claim.symbols for name in (used.name, *table.info(used).made_of))
    table.note(symbol, arbitrary=False, defined=True, made_of=frozenset(names) - {symbol.name})
    giver.give(replace(fact, specialises=specialises))
    if symbol.sort is Sort.VECTOR and symbol.params == (Sort.INDEX,):
        if fact.kept_in is not None and not fact.kept_in.loose:
            table.domain = None if fact.kept_in is SPACE else fact.kept_in
        elif fact.is_recurrence:
            table.domain = None


def _is_earlier_data(state: State, sequence: Symbol, fact: Fact) -> bool:
    is_loose = not fact.defines and fact.start is None and fact.conclusion.op is not Op.IN
    return is_loose and fact.epoch < state.section_epoch and sequence in fact.subjects


def _is_partial_sum(made: Definition) -> bool:
    """S_i = a_1 + ... + a_i has a member for each term, and not for each coordinate."""
    sums = (part for part in made.claim.subterms() if part.op in (Op.SUM, Op.PRODUCT))
    return any(part.args[1] in made.indices[-1:] and not contains(part, Op.COORD) for part in sums)


def _specialises(state: State, clause: Clause, symbol: Symbol, fact: Fact) -> bool:
    """Whether it gives a value to a symbol that stays the same symbol, so that what was built on it holds."""
    if clause.has("output") or (state.in_case and clause.mood in (Mood.IF, Mood.WITH)):
        return True
    is_run = fact.is_recurrence or (symbol.sort is Sort.VECTOR and is_sequence(symbol))
    if fact.conclusion.op is not Op.EQ or is_run:
        return False
    old = state.scope.definition(symbol)
    is_free = state.scope.is_known(symbol) and (old is None or old.specialises)
    is_parameter = symbol.sort is Sort.SCALAR and not symbol.params  # even "let" only tunes one
    is_step = state.table.is_step_size(symbol) or clause.has("step size")
    return is_step or (is_free and (is_parameter or clause.mood not in FRESH))


def _as_special_case(state: State, e: Elaborator, name: Written, made: Definition) -> Definition:
    """R_\\eta(w) := ... gives a value to the R of an earlier, general result."""
    general = state.table.symbols.get(name.key._replace(name=name.name.partition("_")[0]))
    if (
        not name.marks
        or not name.arguments
        or general is None
        or general.renamed(made.symbol.name) != made.symbol
    ):
        return made
    is_abstract = general not in made.claim.symbols and not state.scope.definition(general)
    if not is_abstract or e.sort(Key(name.marks[0].text)) is not Sort.SCALAR:
        return made
    e.used[name.key] = general
    return made._replace(symbol=general, claim=_renamed(made.claim, made.symbol, general))


def _renamed(term: Term, old: Symbol, new: Symbol) -> Term:
    args = [_renamed(arg, old, new) for arg in term.args]
    return new(*args) if term.op is Op.SYMBOL and term.value == old else term.with_args(args)
