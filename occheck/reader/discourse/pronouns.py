"""The "it" of "Let f be convex. Assume that it is L-smooth."."""

from __future__ import annotations

import re
from dataclasses import replace

from occheck.reader.context.facts import functions_in
from occheck.reader.discourse.state import State
from occheck.reader.discourse.subjects import OF_FUNCTIONS
from occheck.reader.meaning.names import Names
from occheck.reader.prose.phrases import CONSTRAINING, HARMLESS, NOUNS
from occheck.reader.prose.sentences import Sentence
from occheck.reader.source.events import Word
from occheck.reader.syntax.pieces import Chain, Side
from occheck.reader.syntax.tree import Node, head_of
from occheck.terms import Doubt

_PRONOUNS = ("it", "they")
_SHAPES = (*OF_FUNCTIONS, "convex")
# Nothing before the pronoun, and nothing in the sentence before, offers it something else to stand for.
_OPENING = re.compile(
    r"(?:(?:now|we|also|further|moreover|,|assume|suppose|let|that|throughout|in all the \w+) )*"
    r"(?:it|its|they) "
)
_OTHER_TOPIC = re.compile(r"\bof [§¶]|\bits (?!minim|global)|\? $")
_GRADIENT = re.compile(r"its gradient is (?:assumed to be )?(?:§\d+ - )?lipschitz")


def with_subject(state: State, sentence: Sentence) -> Sentence:
    """The sentence with a formula for its pronoun, if only one thing fits."""
    if not (property_ := _said_of_pronoun(sentence)):
        return sentence
    before = Sentence() if sentence.starts_paragraph or state.previous is None else state.previous
    if (meant := _meant(state, sentence, before, property_)) is None:
        functions = functions_in(state.table) if property_ in _SHAPES else []
        names = [*map(_name, before.chains), *(function.name for function in functions)]
        defined = state.scope.defined_names
        if free := [name for name in names if name and name not in defined]:
            cause = f'it is not clear what line {sentence.span.line} says "{property_}" of'
            state.scope.doubt(Doubt(cause, sentence.span), free, state.epoch, lasting=True)
        return sentence
    items = list(sentence.items)
    words = [item.text.lower() if isinstance(item, Word) else "" for item in items]
    for at, word in enumerate(words):
        if word.partition("'")[0] in (*_PRONOUNS, "them", "its"):
            span, start = items[at].span, at - 2 * (at > 1 and words[at - 1 : at + 1] == ["of", "them"])
            items[start : at + 1] = [
                Chain([meant], [], span, display=False),
                *[Word("is", span)] * ("'" in word),
            ]
            break
    return replace(sentence, items=items)


def _meant(state: State, sentence: Sentence, before: Sentence, property_: str) -> Side | None:
    if any(phrase.kind == "denial" for phrase in sentence.phrases) and property_ in _SHAPES:
        functions = functions_in(state.table)  # to deny too much only costs verdicts
        return Side(Node("name", functions[0].name), "") if len(functions) == 1 else None
    is_plain = _OPENING.match(sentence.code) and not _OTHER_TOPIC.search(before.code)
    if not is_plain or any(part.form == "nabla" for chain in before.chains for part in chain.node.walk()):
        return None
    named = [chain for chain in before.chains if _names_something(state, chain)]
    if property_ in OF_FUNCTIONS:
        fitting = [chain for chain in named if _is_function(state, chain)]
    else:
        fitting = named if len(named) == len(before.chains) else []
    return Side(fitting[0].subject, _name(fitting[0])) if len({*map(_name, fitting)}) == 1 else None


def _said_of_pronoun(sentence: Sentence) -> str:
    """The property that follows "it is" or "they are", where no formula comes before those words."""
    said = sentence.phrases
    if _GRADIENT.match(sentence.code):
        return "smooth"
    for at, phrase in enumerate(said):
        if phrase.places or (phrase.text not in _PRONOUNS and {*phrase.text.split()} & {*_PRONOUNS, "its"}):
            break
        if phrase.text in _PRONOUNS:
            rest = [p for p in said[at + 1 : at + 6] if p.meaning != "nothing" and p.text not in HARMLESS]
            if len(rest) < 2 or rest[0].kind != "copula":
                break
            if rest[1].kind == "trait" and rest[1].meaning not in NOUNS:
                return str(rest[1].meaning)
            return rest[1].text if CONSTRAINING.fullmatch(rest[1].text) else ""
    return ""


def _name(chain: Chain) -> str:
    heads = {head.text if (head := head_of(item)) else "" for item in chain.subject.items}
    return heads.pop() if len(heads) == 1 else ""


def _names_something(state: State, chain: Chain) -> bool:
    is_declared = chain.sign in ("", ":", "\\in", "\\subseteq") and not chain.display
    return is_declared and bool(_name(chain)) and not Names(state.table).is_index(chain.first)


def _is_function(state: State, chain: Chain) -> bool:
    names = Names(state.table)
    name = names.written(chain.first.items[0])
    return name is not None and names.function(name) is not None
