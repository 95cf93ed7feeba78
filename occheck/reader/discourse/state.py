"""Where the reader stands in a document, and what it has found so far."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from occheck.reader.context.facts import Fact
from occheck.reader.context.scope import Scope
from occheck.reader.context.selection import Selector
from occheck.reader.meaning.table import Table
from occheck.reader.source.events import Block
from occheck.reader.syntax.pieces import Side
from occheck.terms import Doubt, Hypothesis, Span, Step, Symbol


@dataclass
class Frame:
    """An open block. If `block` is None it is a case, which lasts for a few sentences."""

    block: Block | None
    outer: Scope
    theorem: int | None = None  # the one that it states or proves
    lasting: bool = False  # a case that only words can end, such as an induction hypothesis
    is_case: bool = False  # the author opened it with "if"; otherwise it only puts a value in for a letter
    first_step: int = 0


@dataclass
class State:
    scope: Scope
    selector: Selector = field(default_factory=Selector)
    protected: Collection[Symbol] | None = None  # in a submission, the assignment's symbols
    frames: list[Frame] = field(default_factory=list)
    epoch: int = 0
    section_epoch: int = 0
    horizon_epoch: int = 0
    inducting: bool = False
    foreign: bool = False  # the prose is in a language that the phrase table is not in
    last_side: Side | None = None  # the end of the latest chain, which a display may take up again
    skips: list[tuple[int, str]] = field(default_factory=list)  # the line of each pending `skip`, and why
    skipped: dict[Span | None, str] = field(default_factory=dict)  # by formula
    steps: list[Step] = field(default_factory=list)
    hypotheses: list[Hypothesis] = field(default_factory=list)
    unread: list[Doubt] = field(default_factory=list)
    errors: list[Doubt] = field(default_factory=list)

    @property
    def table(self) -> Table:
        return self.scope.table

    @property
    def block(self) -> Block | None:
        return next((frame.block for frame in reversed(self.frames) if frame.block), None)

    @property
    def in_case(self) -> bool:
        return bool(self.frames) and self.frames[-1].block is None

    def theorem(self, block: Block) -> int | None:
        """The theorem that the innermost theorem or proof, if it is of this kind, states or proves."""
        frame = next((f for f in reversed(self.frames) if f.block in (Block.THEOREM, Block.PROOF)), None)
        return frame.theorem if frame and frame.block is block else None

    def open(
        self, block: Block | None, theorem: int | None = None, *, lasting: bool = False, is_case: bool = False
    ) -> None:
        self.frames.append(Frame(block, self.scope, theorem, lasting, is_case, len(self.steps)))
        self.scope = self.scope.copy()

    def close_case(self) -> None:
        inner, self.scope = self.scope, self.frames.pop().outer
        self.scope.absorb(inner, definitions_last=True)

    def give(self, fact: Fact) -> Fact:
        if self.protected is None or not self.scope.holds(fact.claim):
            self.scope.add(fact)
            self.hypotheses += self.selector.alone(self.scope, fact)
        return fact

    def not_understood(self, doubt: Doubt, names: Iterable[str], *, lasting: bool = False) -> None:
        self.unread.append(doubt)
        self.scope.doubt(doubt, list(names), self.epoch, lasting=lasting)


def place(span: Span) -> str:
    return f"{span.path}:{span.line}"
