"""Walks through a document: its theorems, proofs, sections and comments."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import takewhile
from pathlib import Path

from occheck.errors import INTERNAL_ERRORS, InputError
from occheck.reader.context.facts import Fact
from occheck.reader.context.scope import Scope
from occheck.reader.discourse.points import with_points
from occheck.reader.discourse.pronouns import with_subject
from occheck.reader.discourse.retractions import end_temporary
from occheck.reader.discourse.sentence import leave_unread, read_sentence
from occheck.reader.discourse.settings import Settings, method_names, renamed, setting_events
from occheck.reader.discourse.state import Frame, State
from occheck.reader.discourse.theorems import Theorems
from occheck.reader.meaning.table import Table, counters, index_letters
from occheck.reader.prose import signals
from occheck.reader.prose.grammar import denies_a_list, final_mood
from occheck.reader.prose.languages import is_foreign
from occheck.reader.prose.phrases import Mood
from occheck.reader.prose.sentences import Passage, Sentence, looking_ahead, passages
from occheck.reader.source.events import Begin, Block, Comment, End, Event, Formula, Heading, Unread, Word
from occheck.terms import Document, Doubt, Sort, Span, Step

_BLOCK_MOODS = {Block.ASSUMPTION: Mood.ASSUME, Block.ALGORITHM: Mood.RUN}  # what these say outlives them
_TASKS = ("problem", "exercise", "question")
_OPENING = 40  # how many passages of a proof show what it is about
_DEEPEST_SECTION = 3  # a heading below this level only labels a paragraph


Watch = Callable[[Sequence[Step]], None]  # is shown the steps of each sentence, which later text may change


class Walker:
    def __init__(self, settings: Settings, state: State | None = None, watch: Watch | None = None) -> None:
        self.state = state or State(Scope(Table()))
        self.theorems = Theorems()
        self._settings, self._watch = settings, watch
        self._methods: dict[str, Callable[[], tuple[Fact, ...]] | None] = {}
        self._points: list[Comment] = []
        self._skips: deque[tuple[int, str]] = deque()  # the line and reason of each that awaits its display
        self._using: list[str] = []
        self._list_mood, self._list_is_denied = Mood.PLAIN, False
        self._just_proved: int | None = None  # a theorem, from the end of its proof to a block or heading

    def document(self, path: str, events: Sequence[Event]) -> Document:
        state = self.state
        words = [
            event.text.lower() for event in events if isinstance(event, Word) and event.text[0].isalpha()
        ]
        state.foreign = is_foreign(words)
        self.walk(events)
        return Document(
            path,
            tuple(with_points(state.steps, self._points, path)),
            tuple(stated.theorem for stated in self.theorems.stated),
            tuple(dict.fromkeys(state.hypotheses)),
            tuple(dict.fromkeys(state.unread)),
            tuple(dict.fromkeys(state.errors)),
            len(words),
        )

    def walk(self, events: Sequence[Event], mood: Mood | None = None) -> None:
        table, formulas = self.state.table, [event.tokens for event in events if isinstance(event, Formula)]
        table.index_letters |= index_letters(formulas)
        if not table.index_letters.isdisjoint("ij"):
            stepped = counters(formulas)
            table.counters, table.round_letters = table.counters | stepped, table.round_letters | stepped
        for passage, ahead in looking_ahead(passages(events), _OPENING - 1):
            if isinstance(passage, Sentence):
                self._sentence(passage, mood)
            elif isinstance(passage, Begin):
                self._begin(passage, list(ahead))
            elif isinstance(passage, End):
                self._end()
            elif isinstance(passage, Heading):
                self._heading(passage)
            elif self.state.is_submission:
                continue
            elif isinstance(passage, Comment):
                self._comment(passage)
            else:
                self._unread(passage)

    def _unread(self, unread: Unread) -> None:
        state, letter = self.state, unread.about
        doubt = Doubt(f"{unread.name}, which may hold hypotheses, could not be read", unread.span)
        if not letter:
            state.not_understood(doubt, [])
        elif letter not in state.table.index_letters and not state.scope.knows_name(letter):
            state.not_understood(doubt, [letter], lasting=True)

    def _sentence(self, sentence: Sentence, mood: Mood | None) -> None:
        state = self.state
        if (index := state.theorem(Block.THEOREM)) is not None:
            self.theorems.note(index, sentence)
        if not sentence.items:
            return
        if sentence.in_list and self._list_is_denied:
            cause = f"line {sentence.span.line} is in a list of what is not assumed"
            state.not_understood(Doubt(cause, sentence.span), [])
            return
        state.epoch += sentence.starts_paragraph and not sentence.in_list
        state.item = state.item + sentence.starts_item if sentence.in_list else 0
        state.scene_step = len(state.steps) if sentence.starts_item else state.scene_step
        for formula in dict.fromkeys(chain.formula for chain in sentence.chains if chain.display):
            if formula and self._skips and self._skips[0][0] <= formula.line:
                state.skipped[formula] = self._skips.popleft()[1]
        self._name_method(sentence.words)
        earlier = self.theorems.borrowed(sentence) if signals.BORROWS.search(sentence.code) else None
        if earlier is not None and earlier.scope is not None:
            state.scope.include(earlier.scope, earlier.own)
        before = len(state.steps)
        try:
            sentence = with_subject(state, sentence)
            read_sentence(state, sentence, mood or self._usual_mood(sentence))
        except INTERNAL_ERRORS as error:
            del state.steps[before:]
            cause = f"line {sentence.span.line} was not read: internal error ({error!r})"
            state.not_understood(Doubt(cause, sentence.span), [])
            leave_unread(state, sentence, f"internal error ({error!r})")
        state.previous = sentence
        if self._watch:
            self._watch(state.steps[before:])
        if not sentence.in_list:
            self._list_is_denied = denies_a_list(sentence)
            self._list_mood = final_mood(sentence) if isinstance(sentence.items[-1], Word) else Mood.PLAIN

    def _usual_mood(self, sentence: Sentence) -> Mood:
        """Under a heading "Assumptions", only the paragraph that gives them is taken to assume."""
        state = self.state
        frame = state.block_frame
        if frame is not None and frame.block is Block.ASSUMPTION:
            has_given = state.scope.facts != frame.outer.facts
            frame.is_past |= has_given and sentence.starts_paragraph and not sentence.in_list
        if frame is not None and frame.block in _BLOCK_MOODS and not frame.is_past:
            return _BLOCK_MOODS[frame.block]
        return self._list_mood if sentence.in_list else Mood.PLAIN

    def _begin(self, begin: Begin, ahead: Sequence[Passage]) -> None:
        state = self.state
        self._close_cases()
        self._name_method(begin.title)
        if begin.block is Block.PROOF:
            inside = takewhile(lambda passage: not isinstance(passage, End), ahead)
            index = self.theorems.proved_by(begin, [p for p in inside if isinstance(p, Sentence)])
            self._begin_proof(self._just_proved if index is None else index)
        elif begin.block is Block.THEOREM:
            state.open(begin.block, self.theorems.begin(begin))
            if not begin.title.lower().startswith("corollary"):
                state.scope.start_theorem()
        else:
            state.open(begin.block)
            if begin.block is Block.ALGORITHM:
                state.scope.end_passing_doubts()
        self._just_proved = None

    def _begin_proof(self, index: int | None) -> None:
        """A proof has what held in its theorem, and what the text has added since."""
        state = self.state
        outer = state.open(Block.PROOF, index).outer
        stated = None if index is None else self.theorems.stated[index]
        if stated is not None and stated.scope is not None:
            stated.proved, state.statement = True, stated.statement
            state.scope = stated.scope.copy()
            state.scope.include(outer, [fact for fact in outer.live if fact not in stated.outside])

    def _close_cases(self) -> None:
        self.state.end_run()
        while self.state.in_case:
            self.state.close_case()

    def _end(self) -> None:
        state = self.state
        while state.block is Block.THEOREM and state.in_case:
            state.frames.pop()  # "if ..., then" in a theorem holds for its proof
        self._close_cases()
        frame = state.frames.pop()
        state.inducting = False
        state.statement = state.statement if state.is_submission else None
        is_proof = frame.block is Block.PROOF
        self._just_proved = frame.theorem if is_proof else None
        if (
            frame.block in _BLOCK_MOODS
            or (is_proof and frame.theorem is None)
            or self._only_sets_a_task(frame)
        ):
            return
        inner, state.scope = state.scope, frame.outer
        own = tuple(fact for fact in inner.live if fact not in frame.outer.facts)
        lasts = frame.block in (Block.THEOREM, Block.DEFINITION, Block.REMARK) or state.is_submission
        sets_up = frame.block is not Block.DEFINITION or any(fact.is_recurrence for fact in own)
        state.scope.absorb(inner, definitions_last=lasts, assumptions_linger=sets_up)
        if frame.block is Block.THEOREM and frame.theorem is not None:
            stated = self.theorems.stated[frame.theorem]
            last = state.steps[frame.first_step :][-1:]
            stated.statement = next((reading for step in last for reading in step.readings), None)
            stated.scope, stated.own, stated.outside = inner, own, frozenset(state.scope.facts)

    def _only_sets_a_task(self, frame: Frame) -> bool:
        """A problem that claims nothing is the setting of the answer below it."""
        if (
            frame.block is not Block.THEOREM
            or frame.theorem is None
            or len(self.state.steps) > frame.first_step
        ):
            return False
        return self.theorems.stated[frame.theorem].theorem.title.lower().startswith(_TASKS)

    def _heading(self, heading: Heading) -> None:
        state = self.state
        self._close_cases()
        self._name_method(heading.title)
        state.scene_step = len(state.steps)
        end_temporary(state, heading.span, "section" if heading.level <= _DEEPEST_SECTION else "part")
        if heading.level <= _DEEPEST_SECTION and state.block is None and not state.is_submission:
            self._just_proved = None
            state.section_epoch = state.epoch
            state.scope.end_section()

    def _comment(self, comment: Comment) -> None:
        command, _, rest = " ".join(comment.text.split()).partition(" ")
        if command == "skip":
            self._skips.append((comment.at or comment.span.line, rest))
        elif command == "points":
            self._points.append(comment)
        elif command.rstrip(".") == "complete" and not rest:
            self.state.complete = True
        elif command == "use":
            self._use(rest, comment.span)
        elif command not in ("allow", "forbid"):  # those are the grader's
            before = self.state.scope.copy()
            self._hypotheses_of(comment.events, Mood.ASSUME)
            if self.state.scope == before:
                cause = f"the comment on line {comment.span.line} gives no hypothesis"
                self.state.unread.append(Doubt(cause, comment.span))

    def _hypotheses_of(self, events: Sequence[Event], mood: Mood | None = None) -> None:
        state = self.state
        count, last_side = len(state.steps), state.last_side
        self.walk(events, mood)
        del state.steps[count:]
        state.last_side = last_side

    def _use(self, request: str, span: Span) -> None:
        name, _, renaming = request.rstrip(".").partition(" ")
        path = self._settings(name.rstrip(","))
        if path is None:
            raise InputError(f"{span}: there is no setting named {name!r}; `occheck theorems` lists them")
        if name in self._using:
            raise InputError(f"{span}: the setting {name!r} uses itself")
        self._using.append(name)
        self.state.end_run()
        self._hypotheses_of(renamed(setting_events(path), renaming, span))
        self._using.pop()

    def _name_method(self, words: str) -> None:
        for name in method_names(words):
            if name not in self._methods:
                path = self._settings(name)
                self._methods[name] = cache(partial(_recurrence, path, self._settings)) if path else None
            if method := self._methods[name]:
                self.state.scope.method = method
                return


def _recurrence(path: Path, settings: Settings) -> tuple[Fact, ...]:
    """The definitions of a setting's sequences of vectors, with that of its iterate last."""
    walker = Walker(settings)
    walker.walk(setting_events(path))
    definitions = (fact for fact in walker.state.scope.live if fact.is_general)
    return tuple(
        f for f in definitions if f.subjects[0].sort is Sort.VECTOR and f.subjects[0].params == (Sort.INDEX,)
    )
