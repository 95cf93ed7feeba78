"""Where the reader stands in a document, and what it has found so far."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from occheck.reader.context.facts import Fact, indexed, is_sequence
from occheck.reader.context.scope import Scope
from occheck.reader.context.selection import Selector
from occheck.reader.meaning.table import Table
from occheck.reader.prose.sentences import Sentence
from occheck.reader.source.events import Block
from occheck.reader.syntax.pieces import Side
from occheck.terms import Doubt, Hypothesis, Reading, Span, Step, Symbol


@dataclass
class Frame:
    """An open block. If `block` is None it is a case, which lasts for a few sentences."""

    block: Block | None
    outer: Scope
    first_step: int
    theorem: int | None = None  # the one that it states or proves
    is_past: bool = False  # the paragraph that the block's title is about has ended
    is_case: bool = False  # the author opened it with "if"; otherwise it only puts a value in for a letter
    lasting: bool = False  # only words can end it, as with an induction hypothesis
    is_alternative: bool = False  # the next case ends it


@dataclass
class State:
    scope: Scope
    selector: Selector = field(default_factory=Selector)
    is_submission: bool = False
    protected: frozenset[Symbol] = frozenset()  # the assignment's symbols, which a submission cannot change
    foreign: bool = False  # the prose is in a language that the phrase table is not in
    complete: bool = False  # a comment says that such prose holds no hypothesis that the comments lack
    frames: list[Frame] = field(default_factory=list)
    epoch: int = 0  # counts the runs of text that steps, paragraphs and headings divide
    run_epoch: int = 0  # the first since the last step, heading or block
    section_epoch: int = 0
    horizon_epoch: int = 0
    scene_step: int = 0  # the first since the latest heading or list item
    previous: Sentence | None = None
    left_case: bool = False  # the sentence that is being read has ended a case
    statement: Reading | None = None  # of the theorem that is being proved
    inducting: bool = False
    last_side: Side | None = None  # the end of the latest chain, which a display may take up again
    skipped: dict[Span | None, str] = field(default_factory=dict)  # the reason, by formula
    item: int = 0  # the number of the list item that is being read
    assumed: dict[Fact, frozenset[str]] = field(default_factory=dict)  # each with what the text may call it
    temporary: list[tuple[str, list[Fact]]] = field(default_factory=list)  # each for this "part" only
    steps: list[Step] = field(default_factory=list)
    hypotheses: list[Hypothesis] = field(default_factory=list)
    unread: list[Doubt] = field(default_factory=list)
    errors: list[Doubt] = field(default_factory=list)

    @property
    def table(self) -> Table:
        return self.scope.table

    @property
    def block_frame(self) -> Frame | None:
        """The innermost that is not a case."""
        for frame in reversed(self.frames):
            if frame.block:
                return frame
        return None

    @property
    def block(self) -> Block | None:
        return frame.block if (frame := self.block_frame) else None

    @property
    def in_case(self) -> bool:
        return bool(self.frames) and self.frames[-1].block is None

    @property
    def in_proof(self) -> bool:
        return self.is_submission or self.block is Block.PROOF

    def on_trial(self) -> State:
        """A copy in which text can be read to no effect."""
        return State(self.scope.copy(), frames=list(self.frames), epoch=self.epoch, run_epoch=self.run_epoch)

    def end_run(self) -> None:
        self.epoch += 1
        self.run_epoch = self.epoch

    def theorem(self, block: Block) -> int | None:
        """The theorem that the innermost theorem or proof, if it is of this kind, states or proves."""
        frame = next((f for f in reversed(self.frames) if f.block in (Block.THEOREM, Block.PROOF)), None)
        return frame.theorem if frame and frame.block is block else None

    def open(self, block: Block | None, theorem: int | None = None) -> Frame:
        self.frames.append(Frame(block, self.scope, len(self.steps), theorem))
        self.scope = self.scope.copy()
        return self.frames[-1]

    def open_case(self, *, is_case: bool, lasting: bool = False, is_alternative: bool = False) -> None:
        if len(self.frames) > _DEEPEST_CASE and self.in_case:
            self.close_case()
        frame = self.open(None)
        frame.is_case, frame.lasting, frame.is_alternative = is_case, lasting, is_alternative

    def close_case(self) -> None:
        frame = self.frames.pop()
        inner, self.scope = self.scope, frame.outer
        new = [fact for fact in inner.live if fact not in frame.outer.facts]
        by_round = frame.is_case and any(indexed(fact.claim) for fact in new if not fact.defines)
        partial = [fact for fact in new if by_round and fact.is_general and is_sequence(fact.subjects[0])]
        inner.facts = [fact for fact in inner.facts if fact not in partial]
        self.scope.absorb(inner, definitions_last=True)
        for fact in [fact for fact in partial if not self.scope.definition(fact.subjects[0])]:
            name = fact.subjects[0].name
            cause = f"line {fact.span.line} says what ${name}_t$ is in one case only"
            self.not_understood(Doubt(cause, fact.span), [name], lasting=True)

    def give(self, fact: Fact) -> None:
        if not (self.is_submission and self.scope.holds(fact.claim)):
            self.scope.add(fact)
            self.hypotheses += self.selector.alone(self.scope, fact)
            self.table.notice_horizon(fact.claim)

    def not_understood(self, doubt: Doubt, names: Iterable[str], *, lasting: bool = False) -> None:
        self.unread.append(doubt)
        self.scope.doubt(doubt, list(names), self.epoch, lasting=lasting)


_DEEPEST_CASE = 12
