"""Grades, as plain data that can be stored and sent between processes."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from enum import Enum
from itertools import groupby


class Status(str, Enum):
    COMPLETE = "complete"
    FLAWED = "flawed"
    INCOMPLETE = "incomplete"
    REVIEW = "review"


class Standing(str, Enum):
    """What one line of a submission is worth."""

    JUSTIFIED = "justified"
    FALSE = "false"
    ASSUMED = "assumed"  # what was not given
    ASIDE = "aside"  # a supposition made once the proof is over
    LEAP = "leap"
    FOLLOWS = "follows"  # correctly, from a line that is not justified
    UNDECIDED = "undecided"

    @property
    def is_error(self) -> bool:
        return self in (Standing.FALSE, Standing.ASSUMED)


@dataclass(frozen=True)
class Remark:
    """What the student is told about one of their lines."""

    place: str  # "line 12", or "line 3 of lemma.tex"
    line: int
    claim: str  # as LaTeX
    standing: Standing
    message: str
    example: dict[str, str]  # the values of a counterexample
    kind: str  # the same for one error in different notations
    may_be_reduction: bool = False  # an assumption that a person may find to lose no generality


@dataclass(frozen=True)
class Mark:
    """The outcome of one milestone."""

    problem: str
    line: int  # in the assignment
    points: float
    reached: bool
    charged: bool = False  # it has a slip in it, and so earns nothing

    @property
    def earned(self) -> float:
        return self.points if self.reached and not self.charged else 0


@dataclass(frozen=True)
class Grade:
    status: Status
    reason: str  # one sentence that the student may read
    marks: tuple[Mark, ...]
    remarks: tuple[Remark, ...] = ()
    flags: tuple[str, ...] = ()  # why a person should look, although there is a score

    @property
    def score(self) -> float | None:
        return None if self.status is Status.REVIEW else rounded(sum(mark.earned for mark in self.marks))

    @property
    def max_score(self) -> float:
        return rounded(sum(mark.points for mark in self.marks))

    @property
    def by_problem(self) -> dict[str, float]:
        groups = groupby(self.marks, key=lambda mark: mark.problem)
        return {problem: rounded(sum(mark.earned for mark in marks)) for problem, marks in groups}

    @property
    def first_error(self) -> Remark | None:
        errors = (one for one in self.remarks if one.standing.is_error and not one.may_be_reduction)
        return next(errors, None)

    def dumps(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def loads(cls, text: str) -> Grade:
        data = json.loads(text)
        marks = tuple(Mark(**mark) for mark in data["marks"])
        remarks = tuple(Remark(**{**r, "standing": Standing(r["standing"])}) for r in data["remarks"])
        return cls(Status(data["status"]), data["reason"], marks, remarks, tuple(data["flags"]))


def rounded(points: float) -> float:
    """To two decimals, and as an integer where it is one."""
    value = round(points, 2)
    return int(value) if value == int(value) else value
