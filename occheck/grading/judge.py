"""From the lines of a submission to its status and score."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from occheck import limits
from occheck.checker import documents
from occheck.errors import InputError
from occheck.grading.proofs.answer import Answer, marks_for
from occheck.grading.proofs.argument import Argument
from occheck.grading.proofs.lines import Line
from occheck.grading.proofs.milestones import Progress, nearness
from occheck.grading.proofs.remarks import Remarks
from occheck.grading.proofs.rubric import Assignment
from occheck.grading.results import Grade, Remark, Standing, Status
from occheck.reader.source import files
from occheck.terms import Document

# Past this much prose, the argument may well be in the words.
FREE_WORDS = 50
WORDS_PER_STEP = 12
STEPS = limits.Limit("length of one submission", 1_000, "steps")
_PICTURE = re.compile(r"^[^%\n]*(\\include(graphics|pdf)|!\[[^]\n]{0,200}\]\()", re.MULTILINE)


def judge_file(assignment: Assignment, source: Path, path: Path, root: Path) -> Grade:
    """`source` is the assignment's file. The submission can input only what is under `root`."""
    try:
        read = [
            documents.read_submission(path, source, root=root, theorem=p.theorem) for p in assignment.problems
        ]
        STEPS.check(len(read[0].steps), path)
    except InputError as error:
        return for_review(assignment, str(error).replace(f"{root}{os.sep}", ""))
    paths = dict.fromkeys([str(path), *(step.span.path for step in read[0].steps)])
    text = "\n".join(files.read(Path(one), limits.NOTEBOOK_SIZE) for one in paths)
    arguments = [
        Argument(problem, assignment.allowance, document, text)
        for problem, document in zip(assignment.problems, read, strict=True)
    ]
    for argument in arguments:
        _finish(argument)
    owners = _owners(arguments)
    remarks_of = {one: Remarks(one, root, read[0].path) for one in arguments}
    answers = [
        Answer(one, [line for line in owners if owners[line] is one], remarks_of[one]) for one in arguments
    ]
    remarks = tuple(remarks_of[argument].on(line) for line, argument in owners.items())
    status, reason = _status(answers, remarks, _unseen_work(read[0], text, root))
    marks = tuple(mark for answer in answers for mark in answer.marks)
    return Grade(status, reason, marks, remarks, () if status is Status.REVIEW else _flags(answers, remarks))


def for_review(assignment: Assignment, cause: str) -> Grade:
    marks = (marks_for(problem, problem.routes[0]) for problem in assignment.problems)
    return Grade(Status.REVIEW, f"It could not be checked: {cause}.", sum(marks, ()))


def _finish(argument: Argument) -> None:
    """Give an unfinished proof every chance, and let a finished one go on to tune its constants."""
    while not Progress(argument).is_complete and argument.reconsider():
        pass
    for line in argument.written:
        if line.standing is Standing.ASSUMED and Progress(argument, before=line).is_complete:
            line.fail(Standing.ASIDE)


def _owners(arguments: Sequence[Argument]) -> dict[Line, Argument]:
    """Each step once, as a line of the problem in whose setting it holds and that it is most like."""
    if len(arguments) == 1:
        return dict.fromkeys(arguments[0].written, arguments[0])
    versions: dict[object, list[tuple[Line, Argument]]] = {}
    for argument in arguments:
        for line in argument.written:
            versions.setdefault(line.step and (line.step.span, line.step.text), []).append((line, argument))

    def fitness(version: tuple[Line, Argument]) -> tuple[bool, bool, float]:
        line, argument = version
        milestones = (one for route in argument.problem.routes for one in route if line.readings)
        near = max((nearness(argument, line, milestone) for milestone in milestones), default=0)
        return bool(line.readings), not line.is_false and not line.is_doubted, near

    return dict(max(found, key=fitness) for found in versions.values())


def _status(answers: Sequence[Answer], remarks: Sequence[Remark], unseen: str) -> tuple[Status, str]:
    errors = [remark for remark in remarks if remark.standing.is_error]
    if first := next((error for error in errors if not error.may_be_reduction), None):
        what = "is false" if first.standing is Standing.FALSE else "assumes what was not given"
        return Status.FLAWED, f"The step on {first.place} {what}."
    if errors:
        return Status.REVIEW, _on_reduction(errors[0])
    for answer in answers:
        if doubted := [line for line in answer.lines if line.is_doubted]:
            return Status.REVIEW, f"The step on {answer.remarks.place(doubted[0])} is false, or was misread."
    unproved = [answer for answer in answers if not answer.is_proved]
    if not unproved:
        return Status.COMPLETE, "The proof is complete."
    if cause := unseen or next(filter(None, map(Answer.doubt, unproved)), ""):
        return Status.REVIEW, cause
    return Status.INCOMPLETE, unproved[0].shortfall()


def _on_reduction(remark: Remark) -> str:
    return f"Whether {remark.place} loses no generality is for a person to judge."


def _unseen_work(document: Document, text: str, root: Path) -> str:
    """Why the proof may lie where occheck cannot look, if so."""
    steps, folders = len(document.steps), [Path(document.path).parent, root]
    for name in files.input_names(text.rpartition("\\begin{document}")[2]):
        if not files.Root(root).find(name, ".tex", folders):
            return f"It inputs {name}, which is not among its files."
    if _PICTURE.search(text):
        return "It includes a picture, which may hold part of the proof."
    if not steps:
        return (
            "The argument is in words, with no formula to check." if document.prose_words else "It is empty."
        )
    if document.prose_words > FREE_WORDS + WORDS_PER_STEP * steps:
        return "Much of the argument is in words."
    return ""


def _flags(answers: Sequence[Answer], remarks: Sequence[Remark]) -> tuple[str, ...]:
    flags = []
    for answer in answers:
        definite = [line for line in answer.errors if not line.may_be_reduction]
        if definite and answer.is_proved:
            place = answer.remarks.place(definite[0])
            flags.append(f"The proof does not rest on the error on {place}: the marks could be restored.")
    # What rests on a reduction has earned nothing, although it may be sound.
    flags += dict.fromkeys(_on_reduction(remark) for remark in remarks if remark.may_be_reduction)
    if undecided := dict.fromkeys(one.place for one in remarks if one.standing is Standing.UNDECIDED):
        flags.append(f"Steps that could not be checked count for nothing: {', '.join([*undecided][:5])}.")
    return tuple(flags)
