"""Properties that a sentence speaks of and no hypothesis has, whatever the grammar made of the sentence."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from occheck.reader.context.cast import Cast
from occheck.reader.context.facts import Fact, contains, is_function, is_tied
from occheck.reader.discourse.state import State
from occheck.reader.meaning.table import Key
from occheck.reader.prose.clauses import Clause
from occheck.reader.prose.phrases import Mood, Phrase
from occheck.reader.prose.sentences import Sentence
from occheck.reader.source.events import Word
from occheck.reader.syntax.pieces import Chain
from occheck.reader.syntax.tree import head_of
from occheck.terms import ORDERS, Doubt, Op, Sort, Symbol, Term, number


def _has(*ops: Op) -> Callable[[Term], bool]:
    return lambda claim: contains(claim, *ops)


def _is_strong(claim: Term) -> bool:
    return any(part.op is Op.CONVEX and part.args[2] is not number(0) for part in claim.subterms())


_BOUNDS = ("at most", "at least", "bounded by", "diameter at most", "in a ball")
# For each property, the sorts that can have it, and how to tell a hypothesis that gives it.
_TRACES: dict[str, tuple[tuple[Sort, ...], Callable[[Term], bool]]] = {
    "strongly convex": ((Sort.FUNCTION,), _is_strong),
    "smooth": ((Sort.FUNCTION,), _has(Op.SMOOTH)),
    "Lipschitz": ((Sort.FUNCTION,), _has(Op.LIPSCHITZ, Op.SMOOTH, Op.NORM)),
    "linear": ((Sort.FUNCTION,), _has(Op.INNER)),
    "nonnegative": ((Sort.FUNCTION, Sort.VECTOR, Sort.SCALAR), _has(*ORDERS, Op.SIMPLEX, Op.BOX)),
    "positive": ((Sort.VECTOR, Sort.SCALAR), _has(*ORDERS)),
    "values in": ((Sort.FUNCTION, Sort.VECTOR, Sort.SCALAR), _has(*ORDERS, Op.IN, Op.OR)),
    "ball": ((Sort.SET, Sort.VECTOR), _has(Op.BALL, Op.NORM)),
    "in a ball": ((Sort.SET, Sort.VECTOR), _has(Op.BALL, Op.NORM)),
    "in the same set": ((Sort.VECTOR,), _has(Op.IN, *ORDERS)),
    "contains zero": ((Sort.SET,), _has(Op.ZERO)),
    "between": ((Sort.FUNCTION, Sort.VECTOR, Sort.SCALAR), _has(*ORDERS)),
    "near": ((Sort.VECTOR,), _has(Op.NORM)),
    "subgradient": ((Sort.VECTOR,), _has(Op.SUBGRADIENT, Op.GRADIENT, *ORDERS)),
    "unit vector": ((Sort.VECTOR,), _has(Op.NORM)),
    "simplex": ((Sort.SET, Sort.VECTOR), _has(Op.SIMPLEX)),
    "over the simplex": ((Sort.SET, Sort.VECTOR), _has(Op.SIMPLEX)),
    "distribution": ((Sort.VECTOR, Sort.SCALAR), _has(Op.SIMPLEX, Op.SUM)),
    "minimiser": ((Sort.VECTOR,), _has(Op.MINIMISES)),
    "nonincreasing": ((Sort.SCALAR,), _has(*ORDERS)),
    "nondecreasing": ((Sort.SCALAR,), _has(*ORDERS)),
}


def note_leftovers(state: State, sentence: Sentence, found: Sequence[Clause]) -> None:
    """Withhold refutations on a symbol if the sentence may have given it a property that was lost."""
    if any(clause.mood is Mood.GOAL for clause in found):
        return
    said = sentence.phrases
    for at, phrase in enumerate(said):
        name = phrase.text if phrase.text in ("ball", "subgradient") else phrase.meaning
        if name in _BOUNDS and phrase.places and not _is_concluded(said[:at]):
            _note_bound(state, sentence.items[phrase.places[-1]])
        if name not in _TRACES:
            continue
        sorts, gives = _TRACES[str(name)]
        before, after = (
            _subjects(state, sentence, side, sorts) for side in (said[:at][::-1], said[at + 1 :])
        )
        possible = [*next(before, ()), *next(after, ())]
        if any(_settles(fact, possible, gives) for fact in state.scope.live):
            continue
        if free := [symbol.name for symbol in possible if not state.scope.definition(symbol)]:
            cause = f'line {sentence.span.line} may say "{name}" of ${free[0]}$, and no hypothesis does'
            state.scope.doubt(Doubt(cause, sentence.span), free, state.epoch, lasting=not state.steps)


def _is_concluded(before: Sequence[Phrase]) -> bool:
    moods = [phrase.meaning for phrase in before if isinstance(phrase.meaning, Mood)]
    return Mood.ASSERT in moods and Mood.ASSUME not in moods


def _note_bound(state: State, bound: Word | Chain) -> None:
    if isinstance(bound, Chain) and bound.first.is_letter:
        symbol = state.table.symbols.get(Key(bound.first.text))
        if symbol is None or not (symbol.sort is Sort.INDEX or is_tied(symbol, state.scope.live)):
            cause = f"it was not understood what ${bound.text}$ bounds on line {bound.span.line}"
            state.not_understood(Doubt(cause, bound.span), [bound.first.text], lasting=True)


def _settles(fact: Fact, symbols: Sequence[Symbol], gives: Callable[[Term], bool]) -> bool:
    """The formula for a function says nothing of the data in it."""
    is_formula = fact.defines is not None and is_function(fact.defines)
    about = [symbol for symbol in fact.claim.symbols if is_function(symbol) or not is_formula]
    return any(symbol in about for symbol in symbols) and gives(fact.conclusion)


def _subjects(
    state: State, sentence: Sentence, said: Sequence[Phrase], sorts: Collection[Sort]
) -> Iterator[list[Symbol]]:
    """For each of the phrases that names or declares symbols of these sorts, those symbols."""
    for phrase in said:
        chains = (item for at in phrase.places if isinstance(item := sentence.items[at], Chain))
        nouns = (chain for chain in chains if chain.sign in ("", ":", "\\in", "\\subseteq"))
        heads = (head_of(item) for chain in nouns if not chain.display for item in chain.first.items)
        names = {(head.text, len(head.args)) for head in heads if head}
        symbols = [symbol for key, symbol in state.table.symbols.items() if key[:2] in names]
        if phrase.meaning == "loss" and (loss := Cast(state.scope).loss):
            symbols.append(loss)
        if fitting := [s for s in symbols if (Sort.FUNCTION if is_function(s) else s.sort) in sorts]:
            yield fitting
