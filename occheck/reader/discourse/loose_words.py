"""Words for a size, a sign or a shape that no hypothesis came of, in text that sets the scene."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from occheck.reader.context.cast import LOSS_LETTERS
from occheck.reader.context.facts import Fact, functions_in, is_sequence
from occheck.reader.discourse.state import State
from occheck.reader.meaning.names import Names
from occheck.reader.meaning.table import bare
from occheck.reader.prose.clauses import Clause
from occheck.reader.prose.phrases import Mood, Phrase
from occheck.reader.prose.sentences import Sentence
from occheck.reader.source.events import Block
from occheck.reader.syntax.tree import Node, names_in
from occheck.terms import Doubt, Op

_SIZES = re.compile(
    r"(?:negative(?! entropy| gradient| log)|exceeds?|lengths|apart|admissible|feasible|coincides?|identical"
    r"|binary|origin|interval|null|nonzero|normali[sz]ed|(?:larg|small|bigg|long|short|great)er than) "
    r"|(?:between|either|most|least|within) (?:[§\d]|zero |one [.,;)])"
)
_BOUNDS = ("at most", "at least", "at most in size", "between", "bounded by", "diameter at most")
_PLACES = ("in a ball", "in the same set", "contains zero", "values in", "unit vector", "either")
_LIMITS = (*_BOUNDS, *_PLACES, "positive", "nonnegative")
_SHAPES = {"convex": Op.CONVEX, "strongly convex": Op.CONVEX, "smooth": Op.SMOOTH, "Lipschitz": Op.LIPSCHITZ}
_OTHER_SUBJECTS = ("regret", "closed", "compact")  # these show that it is about a method or a set
_ARGUING = (Mood.ASSERT, Mood.SINCE, Mood.GOAL)


def note_loose_words(state: State, sentence: Sentence, found: Sequence[Clause], new: Sequence[Fact]) -> None:
    """Withhold refutations on what they may be about. `new` are the facts that the sentence gave."""
    for phrase in _unused(state, sentence, found, new):
        near = _free_names(state, sentence)
        if phrase.meaning in _SHAPES:
            near = _shapeless(state, [*near, *_free_names(state, state.previous)], phrase)
        elif not any(name.args for name in near):
            near += _free_names(state, state.previous)
        if near:
            words = " ".join(re.findall("[a-z]+", phrase.text))
            doubt = Doubt(f'"{words}" on line {sentence.span.line} was not understood', sentence.span)
            state.scope.doubt(doubt, [name.text for name in near], state.epoch, lasting=True)


def _unused(
    state: State, sentence: Sentence, found: Sequence[Clause], new: Sequence[Fact]
) -> Iterator[Phrase]:
    attached = {trait.text for clause in found for trait in clause.traits}
    gave_limit = any(not fact.defines for fact in new)
    is_claim = any(clause.may_claim and clause.chain and clause.chain.display for clause in found)
    sets_scene = not is_claim and state.block is not Block.PROOF and len(state.steps) == state.scene_step
    is_given = sets_scene and state.block is not Block.THEOREM
    said = sentence.phrases
    for at, phrase in enumerate(said):
        if isinstance(phrase.meaning, Mood):
            gives = phrase.meaning is Mood.ASSUME or (sets_scene and phrase.meaning in (Mood.LET, Mood.RUN))
            is_given = gives or (is_given and phrase.meaning not in _ARGUING)
        elif not is_given or any(near.text in _OTHER_SUBJECTS for near in said[max(at - 2, 0) : at]):
            continue
        elif phrase.kind == "word":
            if _SIZES.match("".join(f"{later.text} " for later in said[at : at + 3])):
                yield phrase
        elif phrase.meaning in (*_LIMITS, *_SHAPES) and not (gave_limit and phrase.text in attached):
            yield phrase


def _free_names(state: State, sentence: Sentence | None) -> list[Node]:
    defined, known = state.scope.defined_names, Names(state.table)
    names = (name for chain in (sentence.chains if sentence else ()) for name in names_in(chain.node))
    return [name for name in names if name.text not in defined and not known.is_index(name)]


def _shapeless(state: State, near: Sequence[Node], shape: Phrase) -> list[Node]:
    """The functions that lack the shape, or if there are no functions, the names that could be new ones."""
    functions = [s for s in functions_in(state.table) if any(name.text == s.name for name in near)]
    if not functions:
        return [name for name in near if not state.scope.knows_name(name.text)]
    having = {
        s for f in state.scope.live if f.conclusion.op is _SHAPES[str(shape.meaning)] for s in f.subjects
    }
    if shape.meaning == "convex":  # as losses are taken to be
        having.update(s for s in functions if is_sequence(s) and bare(s.name) in LOSS_LETTERS)
    return [] if having.intersection(functions) else [Node("name", s.name) for s in functions]
