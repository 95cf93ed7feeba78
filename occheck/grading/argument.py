"""The lines of one proof: which are justified, and which others each of them rests on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from occheck.checker.evidence import Evidence, unread
from occheck.checker.failure import Failure
from occheck.checker.premises import checking_order
from occheck.checker.results import Result, Verdict
from occheck.grading.attacks import attack, verdict_on
from occheck.grading.closing import closing_lines
from occheck.grading.facts import SUMMING, TELESCOPING, are_named, classical
from occheck.grading.inference import Depth, Inference
from occheck.grading.lines import Line, premises_for, summation
from occheck.grading.notation import Notation
from occheck.grading.results import Standing
from occheck.grading.rubric import USUAL_FACTS, Allowance, Problem
from occheck.grading.shapes import joined, opposite
from occheck.grading.statements import Statement
from occheck.prover.pool import is_parameter
from occheck.terms import ORDERS, Document, Hypothesis, Step
from occheck.terms.build import FALSE

MOST_FAILURES = 3  # of the full search, which takes seconds, in one argument


class Argument:
    """A document read as an answer to one problem."""

    def __init__(self, problem: Problem, allowance: Allowance, document: Document, text: str | None) -> None:
        """A reference proof has no `text`. It need name no fact, and its inferences are made least."""
        self.problem, self.allowance, self._text = problem, allowance, text
        self.lines: list[Line] = []
        self._failures, self._steps = 0, len(document.steps)
        notation = Notation(problem, document.steps)
        self.setting = replace(problem.setting, hypotheses=(*problem.setting.hypotheses, *notation.harmless))
        written: dict[int, Line] = {}
        for index in checking_order(document):
            step = replace(document.steps[index], skipped=None)
            readings = (self.setting.statement(notation.spelled_out(reading)) for reading in step.readings)
            line = written[index] = Line(step, tuple(readings))
            previous = written.get(index - 1) if step.continues else None
            try:
                self._judge(line, step, previous and (previous.chain or previous))
            except MemoryError:
                raise
            except Exception as error:  # it costs this step only
                line.result = Result(step, Verdict.UNCHECKED, cause=Failure.of(error).cause)
                line.fail(Standing.UNDECIDED)
            self.lines.append(line)
            if previous:
                self._extend(previous.chain or previous, line)
        self._close()
        self.written = [written[index] for index in sorted(written)]

    def reconsider(self) -> bool:
        """Try harder on what is not justified, and let a reason come after its claim. True if that helped."""
        before = len(_sound(self.lines))
        for line in reversed(self.lines):
            is_wrong = line.is_doubted or _owes(line, Standing.FALSE, Standing.ASSUMED)
            if line.step and line.readings and line.debts and not is_wrong and not line.step.assumed:
                sound = _sound(self.lines)
                if self._justify(line, sound, Depth.BRIEF) or self._justify(line, sound, Depth.WIDE):
                    for other in self.lines:
                        if other.standing is Standing.FOLLOWS:
                            other.rest_on(other.uses)
        return len(_sound(self.lines)) > before

    def states_theorem(self, statement: Statement) -> bool:
        return any(self._amounts_to(statement, goal) for goal in self.problem.goals)

    def _amounts_to(self, statement: Statement, goal: Statement) -> bool:
        """Whether this one line gives the goal by algebra."""
        quantities = self.setting.shapes.quantities
        if 2 * len(quantities(goal.claim) & quantities(statement.claim)) < len(quantities(goal.claim)):
            return False
        if self.setting.standard(statement) == self.setting.standard(goal):
            return True
        found = self.setting.by_algebra(goal, [statement])
        return bool(found and found.premises)

    def _judge(self, line: Line, step: Step, own_chain: Line | None) -> None:
        """First the cheap questions, which are also those that a class asks most often."""
        if any(reading.claim in [goal.claim for goal in self.problem.goals] for reading in line.readings):
            self._close()
        before = self.lines[: self.lines.index(_first_link(own_chain))] if own_chain else self.lines
        if not line.readings:
            line.result = unread(step)
            line.fail(Standing.UNDECIDED)
        elif not (
            (self._text is not None and self._justify(line, [], Depth.BRIEF))
            or self._justify(line, _sound(before), Depth.BRIEF)
            or (self._carry(line, before, Depth.BRIEF) and not _owes(line, Standing.UNDECIDED))
        ):
            self._examine(line, step)

    def _examine(self, line: Line, step: Step) -> None:
        """Search for both a proof and a counterexample, until one is found or all has been tried."""
        evidence, sound = Evidence(step), _sound(self.lines)
        if not self._is_true(line):
            attack(evidence, thorough=False)
        if evidence.standing and self._justify(line, sound, Depth.WIDE):
            return
        is_carried = line.standing is Standing.FOLLOWS or self._carry(line, self.lines, Depth.WIDE)
        if not self._is_true(line):
            if evidence.standing and not is_carried and self._failures < MOST_FAILURES:
                if self._justify(line, sound, Depth.FULL):
                    return
                self._failures += 1
            if not self._is_true(line):
                attack(evidence, thorough=True)
                line.result = evidence.result({})
                line.is_doubted = not line.is_false and not evidence.standing
        if is_carried and (not line.is_false or _owes(line, Standing.FALSE, Standing.ASSUMED)):
            return
        if line.is_false and not step.assumed and (assumptions := self._excuses(step)):
            line.rest_on(assumptions)
        elif line.is_false:
            line.fail(Standing.ASSUMED if step.assumed else Standing.FALSE)
        else:
            line.fail(Standing.UNDECIDED if line.result and not self._is_unprepared(line) else Standing.LEAP)

    def _excuses(self, step: Step) -> list[Line]:
        """The assumptions made so far, if no counterexample to the step meets them."""
        assumed = [line for line in self.lines if line.standing is Standing.ASSUMED]
        extra = tuple(Hypothesis(self.setting.closed(line.statement), step.span) for line in assumed)
        readings = tuple(replace(reading, hypotheses=reading.hypotheses + extra) for reading in step.readings)
        return [] if not extra or verdict_on(replace(step, readings=readings)).counterexample else assumed

    def _is_unprepared(self, line: Line) -> bool:
        """Whether it is the theorem, and has a quantity of which no other line has spoken."""
        shapes, claim = self.setting.shapes, line.statement.claim
        spoken = [shapes.quantities(other.statement.claim) for other in self.lines if other.readings]
        is_new = any(
            not is_parameter(quantity)
            and not any(quantity in some or shapes.summands(quantity) <= some for some in spoken)
            for quantity in shapes.quantities(claim)
        )
        is_all_read = all(other.readings for other in self.lines)
        return (
            is_new
            and is_all_read
            and self.setting.standard(line.statement) in map(self.setting.standard, self.problem.goals)
        )

    def _is_true(self, line: Line) -> bool:
        """Whether it is known to be true but too large a step, by a proof or by the reference proof."""
        if line.inference and line.standing is not Standing.FOLLOWS:
            return True
        sound, form = _sound(self.lines), self.setting.standard(line.readings[0])
        if form in map(self.setting.standard, self.problem.goals) and not premises_for(
            self.setting, form, sound
        ):
            return True
        had = {SUMMING, TELESCOPING}.union(*(other.ideas for other in sound))
        missing = [
            sorted(milestone.ideas.union(*(route[k].ideas for k in milestone.after)) - had)
            for route in self.problem.routes
            for milestone in route
            if self._amounts_to(line.readings[0], milestone.whole)
            if self._amounts_to(milestone.whole, line.readings[0])
        ]
        return bool(missing) and not any(map(self._fits, missing))

    def _carry(self, line: Line, lines: Sequence[Line], depth: Depth) -> bool:
        """Rest the line on these, although some are not justified."""
        is_owing = any(other.debts and other.readings for other in lines)
        return is_owing and not (line.step and line.step.assumed) and self._justify(line, lines, depth)

    def _justify(self, line: Line, lines: Sequence[Line], depth: Depth) -> bool:
        """Rest the line on some of these, if one of its readings is a small enough step from them."""
        for reading in line.readings:
            at_hand = [] if self.setting.is_identity(reading.claim) else lines
            premises = premises_for(self.setting, reading, at_hand, links=depth is not Depth.BRIEF)
            fits = self._fits if self._text is not None else _is_usual if depth is Depth.FULL else _is_empty
            found = self.setting.infer(reading, list(premises), depth, fits)
            if found and premises and self._is_bare_conclusion(found, premises):
                found = self.setting.infer(reading, list(premises), depth, _is_empty)
            if found is None:
                continue
            uses = [premises[statement] for statement in found.premises]
            is_sound = not any(used.debts for used in uses)
            if self._is_small(line, found, premises) and (is_sound or not self._proves_anything(found)):
                line.inference, line.ideas = found, frozenset([*found.facts, *summation(self.setting, found)])
                line.rest_on(uses)
                return True
            if is_sound and line.standing is not Standing.FOLLOWS:
                line.inference = found
        return False

    def _names(self, facts: Sequence[str]) -> bool:
        return self._text is None or are_named(facts, self._text)

    def _fits(self, facts: Sequence[str]) -> bool:
        return self.allowance.admits(facts, are_named=self._names(facts))

    def _is_small(self, line: Line, found: Inference, premises: Mapping[Statement, Line]) -> bool:
        if line.step and line.step.assumed and classical(found.facts):
            return False
        return self._fits(found.facts) and not self._is_bare_conclusion(found, premises)

    def _is_bare_conclusion(self, found: Inference, premises: Mapping[Statement, Line]) -> bool:
        """Whether it gets to the theorem with no real help from other lines, or by a fact left unsaid."""
        problem, uses = self.problem, [premises[statement] for statement in found.premises]
        has_help = bool(uses) and (
            not (problem.essentials and problem.essentials <= classical(found.facts))
            or any(used.debts or used.has_substance for used in uses)
        )
        if has_help and self._names(found.facts):
            return False
        if problem.is_short and self._steps > 1:
            return len(problem.goals) == 1 and {*found.statement.claim.args} == {*problem.goals[0].claim.args}
        return self.states_theorem(found.statement)

    def _proves_anything(self, found: Inference) -> bool:
        """Whether the premises give the opposite too, as a false line may."""
        denial = found.statement._replace(claim=opposite(found.statement.claim) or FALSE)
        return denial.claim.op in ORDERS and bool(
            self.setting.by_algebra(denial, found.premises, *found.facts)
        )

    def _close(self) -> None:
        """Add each goal that an induction, cases or a contradiction have given so far."""
        sound = _sound(self.lines)
        for goal in self.problem.goals:
            is_open = not any(line.statement == goal for line in sound)
            if is_open and (uses := closing_lines(self.setting, goal, sound, self._text)):
                self.lines.append(Line(None, (goal,)))
                self.lines[-1].rest_on(uses)

    def _extend(self, start: Line, line: Line) -> None:
        if (
            start.readings
            and line.readings
            and (claim := joined(start.statement.claim, line.statement.claim))
        ):
            provisos = dict.fromkeys((*start.statement.provisos, *line.statement.provisos))
            line.chain = line.longer = start.longer = Line(None, (Statement(claim, tuple(provisos)),))
            line.chain.rest_on((start, line))
            self.lines.append(line.chain)


def _sound(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if not line.debts]


def _owes(line: Line, *standings: Standing) -> bool:
    return any(debt.standing in standings for debt in line.debts)


def _first_link(chain: Line) -> Line:
    while chain.step is None:
        chain = chain.uses[0]
    return chain


def _is_usual(facts: Sequence[str]) -> bool:
    return len(facts) <= USUAL_FACTS


def _is_empty(facts: Sequence[str]) -> bool:
    return not facts
