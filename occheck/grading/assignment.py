"""Reading an assignment, and calibrating its rubric on its own reference proofs."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from occheck.checker import project
from occheck.checker.settings import Settings
from occheck.errors import InputError
from occheck.grading.proofs.argument import Argument
from occheck.grading.proofs.attacks import verdict_on
from occheck.grading.proofs.facts import UNROLLING, WORDS, classical
from occheck.grading.proofs.inference import Depth, Setting
from occheck.grading.proofs.lines import Line
from occheck.grading.proofs.milestones import Progress
from occheck.grading.proofs.remarks import Remarks
from occheck.grading.proofs.rubric import USUAL_FACTS, Allowance, Assignment, Milestone, Problem, Route
from occheck.grading.results import Standing, rounded
from occheck.kernel.definedness import definedness
from occheck.reader import source
from occheck.reader.source.events import Begin, Block, Comment, Event, Heading
from occheck.terms import Document, Hypothesis, Origin, Span, Step

USUAL_POINTS = 10  # for a problem whose reference proof has none
_ANY_SIZE = 1000
_ALLOW = re.compile(r"allow\s+(\d{1,2})(?:\s+facts?)?\.?")


def read_assignment(path: Path) -> Assignment:
    """Raises `InputError`, with the line, unless each reference proof gets full marks."""
    document, events = project.read(path, Settings()), source.load(path)
    for error in document.errors:
        raise _refusal(error.span, error.cause)
    asked = _asked(document)
    most, barred = _directives(events)
    size = _ANY_SIZE if most is None else most
    draft = Allowance(size, size, barred)
    problems, used = [], []
    for theorem in asked:
        problem = _problem(document, theorem, asked)
        proofs = [replace(document, steps=steps) for steps in _proofs(document, events, theorem, asked)]
        arguments = [_reference(problem, draft, proof) for proof in proofs]
        if any(map(_needs_one_step, arguments)):
            problem = replace(problem, is_short=True)
            arguments = [_reference(problem, draft, proof) for proof in proofs]
        for argument, proof in zip(arguments, proofs, strict=True):
            _require_full_marks(argument, proof)
        facts = [line.inference.facts for one in arguments for line in one.written if line.inference]
        essentials = problem.essentials or classical(fact for some in facts for fact in some)
        routes = _routes(arguments, _statement(document, theorem))
        problems.append(replace(problem, essentials=essentials, routes=routes))
        used += facts
    largest = max([1, *map(len, used)])
    calibrated = Allowance(max(USUAL_FACTS, largest), largest, barred | {UNROLLING}.difference(*used))
    title = next((event.title for event in events if isinstance(event, Heading)), path.stem)
    return Assignment(title, calibrated if most is None else draft, tuple(problems))


def _refusal(span: Span, cause: str) -> InputError:
    return InputError(f"{span}: {cause}")


def _asked(document: Document) -> list[int]:
    """The theorems that carry points, or if none does, all that have a proof."""
    stated = {step.states for step in document.steps}
    proved = sorted({step.supports for step in document.steps if step.supports is not None} & stated - {None})
    scoring = {theorem for step in document.steps if step.points for theorem in (step.states, step.supports)}
    if not proved:
        raise InputError(
            f"{document.path}: an assignment needs a theorem with a reference proof, and has none"
        )
    for step in document.steps:
        if step.points is not None and step.states not in proved and step.supports not in proved:
            raise _refusal(step.span, "points belong on a line of a theorem's reference proof")
    return [theorem for theorem in proved if theorem in scoring] or proved


def _statement(document: Document, theorem: int) -> list[Step]:
    return [step for step in document.steps if step.states == theorem]


def _problem(document: Document, theorem: int, asked: Sequence[int]) -> Problem:
    """What may be quoted joins its hypotheses: all that is stated before it, but lemmas with a proof."""
    statement = _statement(document, theorem)
    for step in (step for step in statement if not step.readings):
        raise _refusal(step.span, f"the theorem was not understood: {verdict_on(step).cause}")
    readings = [step.readings[0] for step in statement]
    given = {
        one.claim: one
        for r in readings
        for one in r.hypotheses
        if one.defines or one.origin is not Origin.RANGE
    }
    bare, quoted = Setting(tuple(given.values())), []
    private = {step.supports for step in document.steps} - {None, *asked}
    for step in document.steps[: document.steps.index(statement[0])]:
        if step.supports is None and step.states not in private and step.readings and step.skipped is None:
            if verdict_on(step).counterexample:
                raise _refusal(step.span, "this is false, and students may quote it")
            quoted.append(Hypothesis(bare.closed(bare.statement(step.readings[0])), step.span))
    defined = frozenset(c for reading in readings for c in definedness(tuple(given)).assumable(reading.claim))
    setting = Setting((*bare.hypotheses, *quoted), defined)
    titles = [document.theorems[other].title for other in asked]
    title = document.theorems[theorem].title
    title += f" {asked.index(theorem) + 1}" * (titles.count(title) > 1)
    end = statement[-1].span
    earlier = (one for one in document.hypotheses if one.span.path != end.path or one.span.line <= end.line)
    granted = frozenset(one.claim for one in earlier if one.origin is Origin.STATED)
    goals = tuple(map(setting.statement, readings))
    at_once = setting.infer(goals[-1], (), Depth.BRIEF, lambda facts: not facts)
    return Problem(title, theorem, setting, granted, goals, classical(at_once.facts if at_once else ()))


def _directives(events: Sequence[Event]) -> tuple[int | None, frozenset[str]]:
    """The step size that the assignment allows, if it says, and the facts that it forbids."""
    most, barred = None, set()
    known = {name.casefold(): name for name in WORDS}
    for comment in (event for event in events if isinstance(event, Comment)):
        word, _, rest = comment.text.strip().partition(" ")
        if word == "allow":
            if not (found := _ALLOW.fullmatch(comment.text.strip())):
                raise _refusal(comment.span, "expected a number of facts, as in `occheck: allow 3 facts`")
            most = int(found[1])
        for name in (name.strip(" .") for name in rest.split(",") if word == "forbid"):
            if name.casefold() not in known:
                raise _refusal(comment.span, f"there is no fact {name!r}; the facts are {', '.join(WORDS)}")
            barred.add(known[name.casefold()])
    return most, frozenset(barred)


def _proofs(
    document: Document, events: Sequence[Event], theorem: int, asked: Sequence[int]
) -> Iterator[tuple[Step, ...]]:
    """The steps of each proof of the theorem, after those of any lemma that is proved before it."""
    starts = [event.span for event in events if isinstance(event, Begin) and event.block is Block.PROOF]
    lemmas = {step.supports for step in document.steps}.intersection(range(theorem)).difference(asked)
    helping = [step for step in document.steps if step.states in lemmas or step.supports in lemmas]
    proofs: dict[tuple[str, int], list[Step]] = {}
    for step in document.steps:
        if step.supports == theorem:
            lines = [start.line for start in starts if start.path == step.span.path]
            proofs.setdefault((step.span.path, bisect(lines, step.span.line)), []).append(step)
    return ((*helping, *steps) for steps in proofs.values())


def _reference(problem: Problem, allowance: Allowance, proof: Document) -> Argument:
    """Judged as a submission would be."""
    argument = Argument(problem, allowance, proof, None)
    while argument.reconsider():
        pass
    return argument


def _needs_one_step(argument: Argument) -> bool:
    """Whether the theorem is so near its hypotheses that the reference proof gets there in a small step."""
    leaps = (line.inference for line in argument.written if line.standing is Standing.LEAP and line.inference)
    is_small = any(
        len(leap.facts) <= USUAL_FACTS and argument.gauge.fits(leap.facts) and UNROLLING not in leap.facts
        for leap in leaps
    )
    return is_small and not Progress(argument).is_complete


def _require_full_marks(argument: Argument, proof: Document) -> None:
    is_proved, opening = Progress(argument).is_complete, "the reference proof does not get full marks."
    scoring = {
        debt for line in argument.written if line.step and line.step.points for debt in line.whole.debts
    }
    errors = [line for line in argument.written if line.is_error or line.is_doubted]
    gaps = [line for line in argument.written if line in scoring or (line.debts and not is_proved)]
    for line in errors or gaps:
        assert line.step
        remark = Remarks(argument, Path(proof.path).parent, proof.path).on(line)
        raise _refusal(line.step.span, f"{opening} {remark.message}")
    if not is_proved:
        raise _refusal(proof.steps[-1].span, f"{opening} It stops short of the theorem.")


def _routes(arguments: Sequence[Argument], statements: Sequence[Step]) -> tuple[Route, ...]:
    marked = [
        {line: line.step.points for line in one.written if line.step and line.step.points}
        for one in arguments
    ]
    totals = {rounded(sum(points.values())) for points in marked if points}
    totals |= {rounded(stated)} if (stated := sum(step.points or 0 for step in statements)) else set()
    if len(totals) > 1:
        listed = " and ".join(map(str, sorted(totals)))
        raise _refusal(statements[0].span, f"this theorem is worth {listed} points at once")
    worth = totals.pop() if totals else USUAL_POINTS
    return tuple(
        _route(one, points or _shared_out(one, worth)) for one, points in zip(arguments, marked, strict=True)
    )


def _shared_out(argument: Argument, worth: float) -> dict[Line, float]:
    """Equal points for the last line, and for each other that brings in an idea."""
    sound = [line for line in argument.written if not line.debts]
    lines = [line for line in sound if line.ideas or line is sound[-1]]
    return dict.fromkeys(lines, worth / len(lines))


def _route(argument: Argument, points: dict[Line, float]) -> Route:
    marked, start = list(points), 0
    milestones: list[Milestone] = []
    for line, worth in points.items():
        assert line.step
        whole, end = line.whole, argument.written.index(line) + 1
        support = whole.support()
        after = [position for position, other in enumerate(marked[: len(milestones)]) if other in support]
        done = {under for k in after for under in marked[k].whole.support()}
        ideas = frozenset().union(*(under.ideas for under in support if under not in done))
        working = tuple(other.statement for other in argument.written[start:end] if other.readings)
        number, start = line.step.span.line, end
        milestones.append(
            Milestone(number, worth, line.statement, whole.statement, working, ideas, tuple(after))
        )
    return tuple(milestones)
