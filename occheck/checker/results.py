"""Verdicts, as every interface reports them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

from occheck.terms import Document, Doubt, Reading, Step

if TYPE_CHECKING:
    from occheck.kernel import Proof
    from occheck.numeric.counterexample import Counterexample


class Verdict(str, Enum):
    PROVED = "proved"
    REFUTED = "refuted"
    TESTED = "tested"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Repair:
    """A small edit after which a refuted step is proved."""

    edit: str  # "x(i)^2 for x(i)"
    claim: str  # the repaired step, as LaTeX


@dataclass(frozen=True)
class Result:
    """The verdict on one step, and what comes with it."""

    step: Step
    verdict: Verdict
    reading: Reading | None = None  # the one that the verdict is about
    proof: Proof | None = None
    facts: tuple[str, ...] = ()  # what the proof used, by name: "convexity", "line 12"
    assumed: tuple[str, ...] = ()  # unstated assumptions and conditions of definedness, as LaTeX
    counterexample: Counterexample | None = None
    repair: Repair | None = None
    follows: int | None = None  # the line of the earlier slip that this one comes from
    instances: int = 0  # how many the search tried
    closest: float | None = None  # its closest approach: the least slack, relative to the sides' size
    cause: str = ""  # why the step is `unchecked`, or why a refutation was withheld
    remedy: str = ""  # the comment that would settle it
    tightness: str = ""  # for a theorem's bound: how near the worst case comes, and any better constant
    notes: tuple[str, ...] = ()  # "gap", "no-witness", "skipped"


@dataclass(frozen=True)
class FileReport:
    path: str
    document: Document
    results: tuple[Result, ...]  # one for each step, in order
    errors: tuple[Doubt, ...] = ()  # contradictory hypotheses and mistyped definitions
