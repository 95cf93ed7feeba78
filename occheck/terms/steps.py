"""What the reader makes of a document: steps, each with the hypotheses in force."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from occheck.terms.names import Name
from occheck.terms.term import Symbol, Term


class Span(NamedTuple):
    """A place in a file. Lines and columns count from 1, and the end column is exclusive."""

    path: str
    line: int
    column: int = 1
    end_column: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Origin(Name):
    STATED = "stated"  # by the text, a comment, a side file or a setting
    UNSTATED = "unstated"  # a usual assumption or a conventional meaning; printed when a proof uses it
    RANGE = "range"  # the step's own quantifier, or the rounds that a free index ranges over
    INNER = "inner"  # a case, an induction hypothesis or an assumption made for contradiction


@dataclass(frozen=True)
class Hypothesis:
    claim: Term
    span: Span
    origin: Origin = Origin.STATED
    # Set when the claim gives this symbol its value: under its quantifiers, the claim is then an EQ,
    # MINIMISES or SUBGRADIENT whose first argument is the symbol applied, or a COORD of that.
    defines: Symbol | None = None

    def __hash__(self) -> int:
        return self.claim.key + self.span.line


@dataclass(frozen=True)
class Reading:
    """One way to understand a step: the claim holds wherever the hypotheses do."""

    claim: Term
    hypotheses: tuple[Hypothesis, ...] = ()
    remark: str = ""  # the choice made, where there was one: "the sum ends before the minus sign"


@dataclass(frozen=True)
class Doubt:
    """Something that was not understood."""

    cause: str
    span: Span
    remedy: str = ""  # the hypothesis sentence that would settle it, for an `occheck:` comment


MAY_BE_GIVEN = "it may be an assumption, and not a claim"  # the cause of a doubt that later steps share


@dataclass(frozen=True)
class Step:
    """One asserted relation."""

    span: Span  # of the relation sign
    text: str  # both sides and the sign, as LaTeX with the document's macros expanded
    relation: str  # "<=", "<", "=", ">=", ">", or the name of another
    readings: tuple[Reading, ...] = ()  # likeliest first; none if the step could not be read
    doubts: tuple[Doubt, ...] = ()  # why there is no reading, or else why it must not be refuted
    skipped: str | None = None  # the reason given by `occheck: skip`
    inline: bool = False  # it stands in running text, not in a display
    continues: bool = False  # its left side is the right side of the step before it
    states: int | None = None  # it is the statement of this entry of `Document.theorems`
    supports: int | None = None  # it stands in the proof of this entry
    labels: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()  # the labels that its reason refers to
    reason: str = ""  # its tag, and the words that lead up to it or follow it in the sentence
    points: float | None = None  # from `occheck: points`
    assumed: bool = False  # a submission takes it as given, which it has no right to


@dataclass(frozen=True)
class Theorem:
    """A theorem, lemma or other named statement."""

    title: str
    span: Span
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Document:
    path: str
    steps: tuple[Step, ...]  # in the order of the text, with those of the files that it inputs
    theorems: tuple[Theorem, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()  # every one that the text gives, in order
    unread: tuple[Doubt, ...] = ()  # sentences that constrain a symbol and were not understood
    errors: tuple[Doubt, ...] = ()  # such as a mistyped definition of a standard notion
    prose_words: int = 0
