"""Walks through a document: its theorems, proofs, sections and comments."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from occheck.errors import InputError
from occheck.reader.context.facts import Fact
from occheck.reader.context.scope import Scope
from occheck.reader.discourse.sentence import read_sentence
from occheck.reader.discourse.settings import Settings, method_names, renamed, setting_events
from occheck.reader.discourse.state import State, place
from occheck.reader.meaning.table import Table, index_letters
from occheck.reader.prose.clauses import final_mood
from occheck.reader.prose.phrases import Mood
from occheck.reader.prose.sentences import Passage, Sentence, passages
from occheck.reader.source.events import Begin, Block, Comment, End, Event, Formula, Heading, Unread, Word
from occheck.terms import Document, Doubt, Sort, Span, Theorem

_DEFAULT_MOODS = {Block.ASSUMPTION: Mood.ASSUME, Block.ALGORITHM: Mood.RUN}
_ENGLISH = frozenset(
    ["the", "a", "an", "of", "is", "and", "to", "we", "that", "for", "in", "by", "let", "be", "with"]
)
_BORROWS = re.compile(
    r"\b(?:as in|(?:assumptions|conditions|hypotheses|setting) (?:of|as in|in)) (?:the )?(?:previous |above )?(?:theorem|lemma|proposition|[.,])|\bsame (?:assumptions|conditions|hypotheses|setting)"
)


@dataclass
class Stated:
    """A theorem, with the scope that held at its end."""

    theorem: Theorem
    names: frozenset[str] = frozenset()
    scope: Scope | None = None
    own: tuple[Fact, ...] = ()  # the facts that it added
    outside: frozenset[Fact] = frozenset()  # those in force just after it
    proved: bool = False


class Walker:
    def __init__(self, settings: Settings, state: State | None = None) -> None:
        self.state = state or State(Scope(Table()))
        self.stated: list[Stated] = []
        self._settings = settings
        self._methods: dict[str, Callable[[], tuple[Fact, ...]] | None] = {}
        self._points: list[tuple[Span, float]] = []
        self._list_mood = Mood.PLAIN
        self._using: list[str] = []
        self._labelled: dict[str, int] = {}

    def document(self, path: str, events: Sequence[Event]) -> Document:
        state = self.state
        words = [
            event.text.lower() for event in events if isinstance(event, Word) and event.text[0].isalpha()
        ]
        foreign = sum(not word.isascii() and len(word) > 1 for word in words) > len(words) / 5
        state.foreign = foreign or (
            len(words) > 80 and sum(word in _ENGLISH for word in words) < len(words) / 12
        )
        self.walk(events)
        self._award_points()
        theorems = tuple(stated.theorem for stated in self.stated)
        unread, errors = (tuple(dict.fromkeys(doubts)) for doubts in (state.unread, state.errors))
        hypotheses = tuple(dict.fromkeys(state.hypotheses))
        return Document(path, tuple(state.steps), theorems, hypotheses, unread, errors, len(words))

    def walk(self, events: Sequence[Event], mood: Mood | None = None) -> None:
        inner = [part for event in events if isinstance(event, Comment) for part in event.events]
        table = self.state.table
        table.index_letters |= index_letters(e.tokens for e in (*events, *inner) if isinstance(e, Formula))
        found = passages(events)
        for at, passage in enumerate(found):
            if isinstance(passage, Sentence):
                self._sentence(passage, mood)
            elif isinstance(passage, Begin):
                self._begin(passage, found[at + 1 : at + 40])
            elif isinstance(passage, End):
                self._end()
            elif isinstance(passage, Heading):
                self._heading(passage)
            elif isinstance(passage, Comment):
                self._comment(passage)
            else:
                self._missing(passage)

    def _sentence(self, sentence: Sentence, mood: Mood | None) -> None:
        state = self.state
        if (index := state.theorem(Block.THEOREM)) is not None:
            stated = self.stated[index]
            stated.theorem = replace(stated.theorem, labels=(*stated.theorem.labels, *sentence.labels))
            self._labelled.update(dict.fromkeys(sentence.labels, index))
            stated.names |= _names(sentence)
        if not sentence.items:
            return
        state.epoch += sentence.starts_paragraph and not sentence.in_list
        for chain in sentence.chains:
            if chain.display and chain.formula and state.skips and state.skips[0][0] <= chain.formula.line:
                state.skipped[chain.formula] = state.skips.pop(0)[1]
        self._name_method(sentence.words)
        if _BORROWS.search(sentence.code) and state.protected is None:
            self._borrow(sentence.cites)
        usual = _DEFAULT_MOODS.get(
            state.block or Block.REMARK, self._list_mood if sentence.in_list else Mood.PLAIN
        )
        read_sentence(state, sentence, mood or usual)
        if not sentence.in_list:
            self._list_mood = final_mood(sentence) if isinstance(sentence.items[-1], Word) else Mood.PLAIN

    def _cited(self, labels: Sequence[str]) -> int | None:
        return next((self._labelled[label] for label in labels if label in self._labelled), None)
        if earlier is not None and earlier.scope is not None:
            self.state.scope.include(earlier.scope, earlier.own)

    def _borrow(self, labels: Sequence[str]) -> None:
        """Take on the assumptions of an earlier theorem."""
        index = self._cited(labels)
        finished = (stated for stated in reversed(self.stated) if stated.scope)
        earlier = next(finished, None) if index is None else self.stated[index]
        if earlier is not None and earlier.scope is not None:
            self.state.scope.include(earlier.scope, earlier.own)

    def _begin(self, begin: Begin, ahead: Sequence[Passage]) -> None:
        state = self.state
        self._close_cases()
        state.epoch += 1
        self._name_method(begin.title)
        if begin.block is Block.THEOREM:
            self.stated.append(Stated(Theorem(begin.title, begin.span)))
            state.open(begin.block, len(self.stated) - 1)
            if not begin.title.lower().startswith("corollary"):
                state.scope.start_theorem()
        elif begin.block is Block.PROOF:
            index = self._proved_by(begin, ahead)
            outer = state.scope
            state.open(begin.block, index)
            if index is not None and (scope := self.stated[index].scope) is not None:
                stated = self.stated[index]
                stated.proved = True
                state.scope = scope.copy()
                state.scope.include(outer, [fact for fact in outer.live if fact not in stated.outside])
        else:
            if begin.block is Block.ALGORITHM:
                state.scope.unread = [old for old in state.scope.unread if old.lasting]
            state.open(begin.block)

    def _proved_by(self, begin: Begin, ahead: Sequence[Passage]) -> int | None:
        """The theorem that a proof names, or else the one among the latest unproved that it shares most with."""
        if (cited := self._cited(begin.references)) is not None:
            return cited
        number = re.search(r"of (\w+ [\d.]*\d)", begin.title)
        for at, stated in enumerate(self.stated) if number else ():
            if number and re.match(
                rf"{re.escape(number[1])}(?![\d.]*\d)", stated.theorem.title, re.IGNORECASE
            ):
                return at
        waiting = []
        for at in range(len(self.stated) - 1, max(len(self.stated) - 4, -1), -1):
            if (
                not self.stated[at].proved
                and self.stated[at].scope
                and self.stated[at].theorem.span.line >= 0
            ):
                waiting.append(at)
        end = next((at for at, passage in enumerate(ahead) if isinstance(passage, End)), len(ahead))
        names = frozenset().union(
            *(_names(passage) for passage in ahead[:end] if isinstance(passage, Sentence))
        )

        def fit(at: int) -> float:
            own = self.stated[at].names
            return len(own & names) / (len(own | names) or 1) * (1.5 if at == len(self.stated) - 1 else 1)

        return max(waiting, key=fit, default=None)

    def _close_cases(self) -> None:
        while self.state.in_case:
            self.state.close_case()

    def _end(self) -> None:
        state = self.state
        if state.block is Block.THEOREM:
            while state.in_case:  # "If ..., then" in a theorem holds for its proof
                state.frames.pop()
        self._close_cases()
        if not state.frames:
            return
        frame = state.frames.pop()
        state.epoch += 1
        state.inducting = False
        if frame.block in _DEFAULT_MOODS or (frame.block is Block.PROOF and frame.theorem is None):
            return
        inner, state.scope = state.scope, frame.outer
        own = tuple(fact for fact in inner.live if fact not in frame.outer.facts)
        lasts = frame.block in (Block.THEOREM, Block.DEFINITION, Block.REMARK) or state.protected is not None
        state.scope.absorb(
            inner, definitions_last=lasts, assumptions_linger=frame.block is not Block.DEFINITION
        )
        if frame.block is Block.THEOREM and frame.theorem is not None:
            stated = self.stated[frame.theorem]
            stated.scope, stated.own, stated.outside = inner, own, frozenset(state.scope.facts)

    def _heading(self, heading: Heading) -> None:
        state = self.state
        self._close_cases()
        state.epoch += 1
        self._name_method(heading.title)
        if heading.level <= 3 and state.block is None and state.protected is None:
            state.section_epoch = state.epoch
            state.scope.end_section()

    def _missing(self, unread: Unread) -> None:
        if self.state.protected is None:
            doubt = Doubt(f"{unread.name}, which may hold hypotheses, could not be read", unread.span)
            self.state.not_understood(doubt, [])

    def _comment(self, comment: Comment) -> None:
        state = self.state
        if state.protected is not None:
            return
        command, _, rest = comment.text.strip().partition(" ")
        line = comment.at or comment.span.line
        if command == "skip":
            state.skips.append((line, rest.strip()))
        elif command == "points":
            if not re.fullmatch(r"\d{1,6}(\.\d{1,6})?", rest.strip()):
                raise InputError(f"{place(comment.span)}: `points` needs a number, as in `occheck: points 3`")
            self._points.append(
                (comment.span._replace(line=line, path="" if comment.at else comment.span.path), float(rest))
            )
        elif command in ("allow", "forbid"):
            return  # for the grader
        elif command == "use":
            self._use(rest.strip(), comment.span)
        else:
            before = (
                len(state.steps),
                len(state.unread),
                state.scope.facts,
                state.table.infos.copy(),
                state.table.horizon,
            )
            self.walk(comment.events, Mood.ASSUME)
            del state.steps[before[0] :]
            if before[1:] == (
                len(state.unread),
                state.scope.facts,
                state.table.infos,
                state.table.horizon,
            ) and not any(isinstance(e, Formula) for e in comment.events):
                state.not_understood(
                    Doubt(f"the comment on line {comment.span.line} was not understood", comment.span), []
                )

    def _use(self, request: str, span: Span) -> None:
        name, _, renaming = request.rstrip(".").partition(" ")
        path = self._settings(name.rstrip(","))
        if path is None:
            raise InputError(
                f"{place(span)}: there is no setting named {name!r}; `occheck theorems` lists them"
            )
        if name in self._using:
            raise InputError(f"{place(span)}: the setting {name!r} uses itself")
        self._using.append(name)
        count = len(self.state.steps)
        self.walk(renamed(setting_events(path), renaming, span))
        del self.state.steps[count:]
        self._using.pop()

    def _name_method(self, words: str) -> None:
        for name in method_names(words):
            if name not in self._methods:
                path = self._settings(name)
                self._methods[name] = partial(_recurrence, path, self._settings, {}) if path else None
            if method := self._methods[name]:
                self.state.scope.method = method
                return

    def _award_points(self) -> None:
        """Points go to the last step on or before their line."""
        steps = self.state.steps
        lines: dict[str, list[tuple[int, int]]] = {}
        for at, step in enumerate(steps):
            for path in ("", step.span.path):
                lines.setdefault(path, []).append((step.span.line, at))
        for places in lines.values():
            places.sort()
        for span, points in self._points:
            places = lines.get(span.path, [])
            before = bisect_right(places, (span.line, len(steps)))
            if not before:
                raise InputError(f"{place(span)}: `points` must stand on the line of a step")
            at = places[before - 1][1]
            steps[at] = replace(steps[at], points=points + (steps[at].points or 0))


def _names(sentence: Sentence) -> frozenset[str]:
    return frozenset(
        part.text for chain in sentence.chains for part in chain.node.walk() if part.form == "name"
    )


def _recurrence(path: Path, settings: Settings, known: dict[Path, tuple[Fact, ...]]) -> tuple[Fact, ...]:
    """The definitions of a setting's sequences of vectors, with that of its iterate last."""
    if path not in known:
        walker = Walker(settings)
        walker.walk(setting_events(path))
        live = walker.state.scope.live
        known[path] = tuple(
            f for f in live if f.is_general and f.defines and f.defines[1:3] == (Sort.VECTOR, (Sort.INDEX,))
        )
    return known[path]
