"""Hypotheses that the text takes back without writing them out: "now drop assumption 3".

To take back too much only costs verdicts, since nothing is then refuted about those symbols either.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from occheck.reader.context.facts import FUNCTION_PROPERTIES, Fact, functions_in, is_sequence
from occheck.reader.discourse.state import State
from occheck.reader.discourse.subjects import subjects
from occheck.reader.prose import signals
from occheck.reader.prose.clauses import Clause, Trait
from occheck.reader.prose.phrases import NOUNS, Mood, phrases
from occheck.reader.prose.sentences import Sentence
from occheck.reader.syntax.pieces import Chain
from occheck.reader.syntax.tree import head_of
from occheck.terms import ORDERS, Op, Origin, Span, Term, number
from occheck.terms.build import ordered

_TAG = re.compile(
    rf"{signals.TAG}|(?<![§¶\d])\d+"
    r"|\b(?!assum|hypothes|condition|above|these|about|earlier|previous)[a-z]{5,}"
)
_UNITS = ("paragraph", "part", "section")
_PROPERTIES = {
    "convex": (Op.CONVEX,),
    "smooth": (Op.SMOOTH,),
    "lipschitz": (Op.LIPSCHITZ,),
    "differentiab": (Op.DIFFERENTIABLE, Op.TWICE_DIFFERENTIABLE, Op.SMOOTH),
}


def retract(state: State, sentence: Sentence) -> None:
    """Called before the sentence is read."""
    if state.temporary and sentence.starts_paragraph and not sentence.words[:1].islower() and sentence.words:
        is_part = sentence.starts_item or signals.PART.match(sentence.code)
        end_temporary(state, sentence.span, "part" if is_part else "paragraph")
    if dropped := signals.DROPS.search(sentence.code):
        facts = _hypotheses(state)
        named = _with_property(facts, dropped[0])
        taken = _called(state, facts, {*_tags(dropped[0]), *sentence.cites}) if named is None else named
    elif relaxed := signals.RELAXES.search(sentence.code):
        names = _subject_names(state, sentence, sentence.code[: relaxed.start()])
        about = [fact for fact in _hypotheses(state) if any(symbol.name in names for symbol in fact.subjects)]
        named = _with_property(about, relaxed[0])
        taken = [fact for fact in about if _is_range(fact)] if named is None else named
    else:
        return
    state.scope.take_back(taken, f"line {sentence.span.line} takes back", sentence.span, state.epoch)


def note_given(state: State, sentence: Sentence, found: Sequence[Clause], new: Sequence[Fact]) -> None:
    """Called once the sentence has been read, with the facts that it gave."""
    new = [fact for fact in new if fact.origin is Origin.STATED]
    if signals.NO_CONVEXITY.search(sentence.code):
        for function in functions_in(state.table):
            state.table.note(function, not_convex=True)
    if limited := signals.LIMITED.search(sentence.code):
        used = {symbol for fact in _besides(state, new) for symbol in fact.claim.symbols}
        unit = next(filter(None, limited.groups()))
        state.temporary.append((unit, [fact for fact in new if not fact.defines or fact.defines in used]))
    if not (sentence.in_list or any(clause.mood is Mood.ASSUME for clause in found)):
        return
    tags = frozenset({*_tags(sentence.code), *sentence.labels, str(state.item)})
    state.assumed.update({fact: tags for fact in new if any(symbol.params for symbol in fact.claim.symbols)})
    if signals.INSTEAD.search(sentence.code):
        bounded = {side for fact in new for side in _bounded(fact)}
        old = _besides(state, new)
        replaced = [fact for fact in old if not fact.defines and bounded.intersection(_bounded(fact))]
        state.scope.take_back(replaced, f"line {sentence.span.line} replaces", sentence.span, state.epoch)


def end_temporary(state: State, span: Span, unit: str) -> None:
    """Take back what was given for this paragraph, part or section only, or for a smaller unit."""
    ending = _UNITS[: _UNITS.index(unit) + 1]
    facts = [fact for own, given in state.temporary if own in ending for fact in given]
    state.temporary = [(own, given) for own, given in state.temporary if own not in ending]
    in_force = [fact for fact in facts if fact in state.scope.facts]
    state.scope.take_back(in_force, f"only the text before line {span.line} assumes", span, state.epoch)


def _hypotheses(state: State) -> list[Fact]:
    return [fact for fact in state.scope.live if fact.origin is Origin.STATED and not fact.defines]


def _besides(state: State, new: Sequence[Fact]) -> list[Fact]:
    return [fact for fact in state.scope.live if fact not in new]


def _tags(code: str) -> set[str]:
    """The words that could single out one assumption: "margin", "3" or "(H2)"."""
    return {word.replace(" ", "") for word in _TAG.findall(code)}


def _called(state: State, facts: Sequence[Fact], tags: set[str]) -> list[Fact]:
    """The assumptions that go by one of the tags, or else all."""
    assumed = [fact for fact in facts if fact in state.assumed]
    return [fact for fact in assumed if tags & state.assumed[fact]] or assumed


def _with_property(facts: Sequence[Fact], words: str) -> list[Fact] | None:
    """None if the words name no property."""
    ops = [op for stem, meant in _PROPERTIES.items() if stem in words for op in meant]
    found = [fact for fact in facts if fact.conclusion.op in ops]
    if "strong" in words:
        return [fact for fact in found if fact.conclusion.args[2:3] != (number(0),)]
    return found if ops else None


def _subject_names(state: State, sentence: Sentence, lead: str) -> set[str]:
    """Of the formula or noun that the words end with. "They" may be any sequence."""
    last = next(reversed(phrases(lead)), None)
    if last is not None and last.text == "they":
        return {symbol.name for symbol in state.table.symbols.values() if is_sequence(symbol)}
    if last is None or not (last.kind == "formula" or last.meaning in NOUNS):
        return set()
    chain = next((item for at in last.places if isinstance(item := sentence.items[at], Chain)), None)
    clause = Clause(Mood.PLAIN, chain, [Trait(str(last.meaning))], described=True)
    return {head.text for node in subjects(state.scope, clause) if (head := head_of(node))}


def _is_range(fact: Fact) -> bool:
    return fact.conclusion.op in (*ORDERS, Op.IN, Op.OR)


def _bounded(fact: Fact) -> list[tuple[Op, int, Term]]:
    """What it says something of, such that another fact could say more or less of the same."""
    core = fact.conclusion
    if core.op in ORDERS:
        sides = enumerate(ordered(core))
        return [(Op.LE, at, side) for at, side in sides if any(symbol.params for symbol in side.symbols)]
    return [(core.op, 0, core.args[0])] if core.op in (Op.IN, *FUNCTION_PROPERTIES) else []
