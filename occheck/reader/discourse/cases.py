"""Inner scopes: a case, an induction hypothesis, or an assumption made for contradiction."""

from __future__ import annotations

from occheck.reader.context.facts import Fact
from occheck.reader.discourse.shapes import declared_items, name_defined
from occheck.reader.discourse.state import Frame, State
from occheck.reader.meaning.elaborate import attempt
from occheck.reader.prose import signals
from occheck.reader.prose.clauses import Clause
from occheck.reader.prose.phrases import Mood
from occheck.reader.prose.sentences import Sentence
from occheck.reader.source.events import Block
from occheck.reader.syntax.tree import UnreadError
from occheck.terms import Doubt, Op, Origin, Sort, Span, Term, substitute
from occheck.terms.build import both, forall, opposite


def is_inner(state: State, sentence: Sentence, clause: Clause) -> bool:
    """Whether what the clause gives has to be discharged before the proof ends."""
    code = sentence.code
    if clause.mood is not Mood.ASSUME:
        return clause.mood is Mood.IF and state.in_proof
    if state.in_proof and (signals.CONTRADICTION.search(code) or starts_case(state, sentence)):
        return True
    chain = clause.relation
    if chain is None or declared_items(state.table, chain):
        return False
    inducts = state.inducting and not name_defined(state.table, chain)
    return inducts or bool(signals.INDUCTION.search(code) or signals.CONTRADICTION.search(code))


def starts_case(state: State, sentence: Sentence) -> bool:
    """Whether it opens one of several cases."""
    code = sentence.code
    return bool(signals.STARTS_CASE.match(code) or (state.left_case and signals.FURTHER_CASE.match(code)))


def assume_statement(state: State, clause: Clause, span: Span) -> None:
    """ "Assume that the claim holds for T - 1": the theorem at that index, and for all its points."""
    chain = next(trait.args[0] for trait in clause.traits if trait.name == "induction hypothesis")
    state.open_case(is_case=True, lasting=True)
    try:
        index, e = attempt(
            state.table, span, lambda e: e.index(chain.sides[-1 if chain.sign == "=" else 0].node)
        )
        claim = _statement_at(state, index)
    except UnreadError as error:
        state.scope.doubt(
            Doubt(f"the induction hypothesis was not understood: {error}", span), [], state.epoch
        )
        return
    e.commit()
    state.give(Fact(claim, span, Origin.INNER, epoch=state.epoch))


def _statement_at(state: State, index: Term) -> Term:
    if state.statement is None:
        raise UnreadError("there is no theorem that it could be about")
    claim = state.statement.claim
    indices = [s for s in claim.symbols if s.sort is Sort.INDEX and not state.table.is_dimension(s)]
    indices = [symbol for symbol in indices if symbol in index.symbols] or indices
    if len(indices) != 1:
        raise UnreadError("it is not clear which index the induction is on")
    ranges = [given.claim for given in state.statement.hypotheses if given.origin is Origin.RANGE]
    points = [given for given in ranges if given.op is Op.IN and given.args[0].op is Op.SYMBOL]
    return forall([given.args[0] for given in points], both(*points), substitute(claim, {indices[0]: index}))


def end_cases(state: State, sentence: Sentence) -> None:
    """Close those that this sentence is no longer in."""
    state.left_case = False
    while state.in_case and _ends(state, state.frames[-1], sentence):
        state.left_case |= state.frames[-1].is_case
        outer = state.frames[-1].outer.facts
        given = [fact for fact in state.scope.live if fact not in outer]
        state.close_case()
        if signals.OTHERWISE.match(sentence.code):
            _open_other_case(state, sentence, given)
            return


def _ends(state: State, frame: Frame, sentence: Sentence) -> bool:
    code, used = sentence.code, len(state.steps) > frame.first_step
    says_so, goes_on = bool(signals.ENDS_CASE.search(code)), frame.is_case and signals.GOES_ON.match(code)
    if state.block is Block.THEOREM:
        return used and bool(signals.NEXT_CASE.match(code))
    if frame.lasting and not frame.is_alternative:
        return used and says_so and not signals.NEXT_CASE.match(code)
    if state.in_proof:
        return says_so or (
            used and not goes_on and (sentence.starts_paragraph or not frame.is_case) and not frame.lasting
        )
    is_awaited = (
        frame.is_case
        and not used
        and any(chain is sentence.items[0] and chain.display for chain in sentence.chains)
    )
    return says_so or (not is_awaited and (sentence.starts_paragraph or not goes_on))


def _open_other_case(state: State, sentence: Sentence, given: list[Fact]) -> None:
    state.open_case(is_case=True)
    if len(given) == 1 and (negated := opposite(given[0].claim)):
        state.give(Fact(negated, sentence.span, Origin.INNER, epoch=state.epoch))
    else:
        doubt = Doubt(f'"otherwise" on line {sentence.span.line} was not understood', sentence.span)
        state.scope.doubt(doubt, [], state.epoch)
