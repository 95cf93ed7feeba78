"""Asking the prover how a claim follows from some lines, and which new facts that takes.

Every answer depends on its question alone, so the answers are shared by all the submissions that one
process judges. Most questions are put in standard form, in which a class has few different ones.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from occheck.grading.proofs.blinding import (
    explicit_functions,
    halfway_points,
    without_derivatives,
    without_updates,
)
from occheck.grading.proofs.facts import (
    DERIVATIVES,
    INDUCTION,
    MINIMISER,
    PROJECTION,
    SERIES,
    UNROLLING,
    classical,
    is_hypothesis,
)
from occheck.grading.proofs.shapes import Shapes, is_numerical_series, shapes_in
from occheck.grading.proofs.statements import NOWHERE, Statement, standard
from occheck.prover import Effort, Premise, prove
from occheck.terms import Hypothesis, Op, Origin, Reading, Sort, Symbol, Term
from occheck.terms.build import clauses, eq

Fits = Callable[[Sequence[str]], bool]  # whether one step may use these facts
_OWN = f"line {NOWHERE.line}"  # the prover's name for a proviso: using a case or a range is no new fact
_SUMMATION = "sum of inequalities"


class Depth(Enum):
    BRIEF = "in standard form, and for the setting's own comparator"
    WIDE = "as written, and for any comparator"
    FULL = "the same, with every tactic"


class Inference(NamedTuple):
    statement: Statement  # with only the provisos that it needs
    facts: tuple[str, ...]
    premises: tuple[Statement, ...]
    sums: bool  # whether inequalities were added up over a range


@dataclass(frozen=True)
class Setting:
    """What an assignment gives for one problem."""

    hypotheses: tuple[Hypothesis, ...]
    conditions: frozenset[Term] = frozenset()  # of definedness, which the assignment takes for granted

    @property
    def shapes(self) -> Shapes:
        return shapes_in(self.hypotheses)

    def statement(self, reading: Reading) -> Statement:
        given = {hypothesis.claim for hypothesis in self.hypotheses}
        own = (replace(one, span=NOWHERE) for one in reading.hypotheses if one.claim not in given)
        return Statement(reading.claim, tuple(own))

    def standard(self, statement: Statement) -> Statement:
        return standard(statement, self.hypotheses)

    def closed(self, statement: Statement, but: Iterable[Symbol] = ()) -> Term:
        """For every round and comparator."""
        return _premise(statement.term, self.hypotheses, tuple(but)).trusted

    def sides(self, claim: Term) -> frozenset[Term]:
        """In normal form, with no help from the update rule or the rules of differentiation."""
        hidden = without_derivatives(claim, explicit_functions(self.hypotheses))
        return frozenset(shapes_in(without_updates(self.hypotheses)).sides(hidden))

    def is_identity(self, claim: Term) -> bool:
        """Whether it is an equation that tells the prover nothing."""
        return claim.op is Op.EQ and len(self.sides(claim)) == 1

    def is_one_round(self, claim: Term) -> bool:
        """Whether it compares one round with the next, with the update written out."""
        return self.shapes.links_rounds(claim) and halfway_points(self.hypotheses).isdisjoint(claim.symbols)

    def by_algebra(
        self, goal: Statement, premises: Sequence[Statement], *facts: str, depth: Depth = Depth.BRIEF
    ) -> Inference | None:
        """With no facts but those named, and neither the update rule nor any derivative."""
        return _Question(self, goal, tuple(premises), depth).answer(facts)

    def infer(
        self, goal: Statement, premises: Sequence[Statement], depth: Depth, fits: Fits
    ) -> Inference | None:
        """An inference whose facts fit, or failing that, the smallest that was found."""
        for question in self._questions(_Question(self, goal, tuple(premises), depth), fits):
            if found := question.answer(None):
                return question.pared(found, fits)
        return None

    def _questions(self, question: _Question, fits: Fits) -> Iterator[_Question]:
        """With more and more in view."""
        has_updates = without_updates(self.hypotheses) != self.hypotheses
        if not (unrolls := has_updates and self.shapes.bounds_all_rounds(question.goal.claim)):
            question = replace(question, updates=True)
        yield question
        if question.hides_derivatives():
            yield (question := replace(question, derivatives=True, charged=(DERIVATIVES,)))
        if unrolls and (question.depth is not Depth.FULL or fits([UNROLLING])):
            yield replace(question, updates=True, charged=(*question.charged, UNROLLING))


class _Finding(NamedTuple):
    facts: tuple[str, ...]
    premises: frozenset[Statement]
    provisos: frozenset[int]  # by position
    conditions: tuple[Term, ...]
    sums: bool


@dataclass(frozen=True)
class _Question:
    setting: Setting
    goal: Statement
    premises: tuple[Statement, ...]
    depth: Depth
    updates: bool = False  # whether the prover sees them
    derivatives: bool = False
    charged: tuple[str, ...] = ()  # the facts that seeing them amounts to

    def hides_derivatives(self) -> bool:
        claims = (self.goal.term, *(given.claim for given in self.setting.hypotheses))
        return any(self._seen(claim) is not claim for claim in claims)

    def pared(self, found: Inference, fits: Fits) -> Inference:
        """A certificate is not minimal, so try to do without each fact in turn."""
        for fact in found.facts:
            if fits(found.facts) or (UNROLLING in self.charged and not fits([UNROLLING])):
                break
            if fact in found.facts and fact not in (DERIVATIVES, UNROLLING):
                found = self.answer(tuple(other for other in found.facts if other != fact)) or found
        return found

    def answer(self, only: tuple[str, ...] | None) -> Inference | None:
        goal, forms = self._form(self.goal), {premise: self._form(premise) for premise in self.premises}
        premises = sorted({*forms.values()}, key=lambda premise: premise.term.key)
        found = _search(replace(self, goal=goal, premises=tuple(premises), charged=()), only)
        if found is None:
            return None
        used = tuple({form: line for line, form in forms.items() if form in found.premises}.values())
        needed = [p for k, p in enumerate(self.goal.provisos) if k in found.provisos or self.goal.is_range(p)]
        needed += [Hypothesis(condition, NOWHERE, Origin.UNSTATED) for condition in found.conditions]
        charged = [fact for fact in self.charged if fact != UNROLLING or not self._shows_round(found, used)]
        unrolls = [UNROLLING] * self._hides_induction(found, used)
        facts = tuple(dict.fromkeys([*found.facts, *charged, *unrolls]))
        return Inference(Statement(self.goal.claim, tuple(needed)), facts, used, found.sums)

    def _shows_round(self, found: _Finding, used: Sequence[Statement]) -> bool:
        """Whether it adds up a line that has one round's update written out."""
        has_round = any(self.setting.is_one_round(line.claim) for line in used)
        return has_round and found.sums and PROJECTION not in found.facts

    def _hides_induction(self, found: _Finding, used: Sequence[Statement]) -> bool:
        """Whether a classical fact is applied round after round, with no line for the single round."""
        shapes = self.setting.shapes
        follows_leader = found.sums and MINIMISER in found.facts and shapes.has_leader
        is_inductive = follows_leader or (INDUCTION in found.facts and len(classical(found.facts)) > 1)
        return is_inductive and not any(line.is_inner or shapes.links_rounds(line.claim) for line in used)

    def _form(self, statement: Statement) -> Statement:
        provisos = tuple(replace(one, claim=self._seen(one.claim)) for one in statement.provisos)
        seen = Statement(self._seen(statement.claim), provisos)
        return self.setting.standard(seen) if self.depth is Depth.BRIEF else seen

    def _seen(self, term: Term) -> Term:
        return (
            term
            if self.derivatives
            else without_derivatives(term, explicit_functions(self.setting.hypotheses))
        )

    def search(self, only: tuple[str, ...] | None) -> _Finding | None:
        hypotheses, goal = self.setting.hypotheses, self.goal
        visible = hypotheses if self.updates else without_updates(hypotheses)
        given = tuple(replace(one, claim=self._seen(one.claim)) for one in visible)
        symbols = {symbol: None for one in hypotheses for symbol in one.claim.symbols if not symbol.params}
        pinned = tuple(s for s in symbols if s.sort is Sort.VECTOR and self.depth is Depth.BRIEF)
        lines = {line: _premise(line.term, hypotheses, pinned) for line in self.premises}
        is_series = is_numerical_series(goal.claim)
        found = prove(
            Reading(goal.claim, (*given, *goal.provisos)),
            list(lines.values()),
            effort=Effort.FULL if self.depth is Depth.FULL or (is_series and only is None) else Effort.QUICK,
            only=None if only is None else (*only, _OWN),
        )
        if found is None:
            return None
        facts = {SERIES if is_series and not is_hypothesis(fact) else fact for fact in found.facts}
        return _Finding(
            tuple(sorted(facts - {_OWN})),
            frozenset(line for line, premise in lines.items() if premise.name in found.premises),
            frozenset(k for k, one in enumerate(goal.provisos) if one.claim in found.proof.hypotheses),
            tuple(filter(self._is_new, found.proof.conditions)),
            _SUMMATION in found.proof.laws,
        )

    def _is_new(self, condition: Term) -> bool:
        """Whether a line that needs it to be defined has assumed more than the assignment does."""
        is_smoothness = next(clauses(condition))[2].op in (Op.DIFFERENTIABLE, Op.TWICE_DIFFERENTIABLE)
        return not is_smoothness and condition not in self.setting.conditions


_search = lru_cache(maxsize=4096)(_Question.search)


@lru_cache(maxsize=512)
def _premise(claim: Term, hypotheses: tuple[Hypothesis, ...], pinned: tuple[Symbol, ...]) -> Premise:
    """The prover takes a premise for all values of an index or a vector, unless a definition mentions it."""
    pins = (Hypothesis(eq(symbol(), symbol()), NOWHERE, defines=symbol) for symbol in pinned)
    return Premise(str(claim.key), Reading(claim, (*hypotheses, *pins)), None)
