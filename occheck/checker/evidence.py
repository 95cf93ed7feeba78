"""What is known about one step, and the verdict that it warrants."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from occheck import library
from occheck.checker.jobs import Proved, Searched
from occheck.checker.results import CONTRADICTORY, NO_WITNESS, SKIPPED, Result, Verdict
from occheck.terms import Hypothesis, Reading, Span, Step


@dataclass
class Evidence:
    step: Step
    proved: Proved | None = None
    searches: dict[Reading, Searched] = field(default_factory=dict)
    obstacle: str = ""  # an internal error or contradictory hypotheses, after which nothing else counts
    is_contradictory: bool = False

    @property
    def standing(self) -> tuple[Reading, ...]:
        """The readings with no counterexample."""
        found = self.searches
        return tuple(r for r in self.step.readings if r not in found or not found[r].counterexample)

    @property
    def is_open(self) -> bool:
        return not self.proved and not self.obstacle and bool(self.standing)

    @property
    def reading(self) -> Reading:
        """The reading that the verdict is about."""
        if self.proved:
            return self.proved.lemma.reading
        witnessed = [r for r in self.standing if r in self.searches and self.searches[r].instances]
        return (witnessed or self.standing or self.step.readings)[0]

    @property
    def has_witness(self) -> bool:
        search = self.searches[self.reading]
        return bool(search.instances or search.counterexample)

    def result(self, places: Mapping[str, Span]) -> Result:
        """`places` says where each premise stands, by its name."""
        step, reading = self.step, self.reading
        if self.obstacle:
            notes = (CONTRADICTORY,) if self.is_contradictory else ()
            return Result(step, Verdict.UNCHECKED, reading, cause=self.obstacle, notes=notes)
        search = self.searches[reading]
        base = Result(step, Verdict.UNCHECKED, reading, instances=search.instances, closest=search.closest)
        if self.proved:
            return _proved(base, self.proved, places)
        if search.counterexample and not step.doubts:
            return replace(base, verdict=Verdict.REFUTED, counterexample=search.counterexample)
        if search.counterexample:
            return _doubted(base, "it fails as read, but ")
        if search.instances:
            others_fail = len(self.standing) < len(step.readings)
            return replace(base, verdict=Verdict.TESTED, cause="it fails under another reading" * others_fail)
        obstacle = search.obstacle or "no instance of its hypotheses was found"
        return _doubted(base) if step.doubts else replace(base, cause=f"no proof was found, and {obstacle}")


def unread(step: Step) -> Result:
    """The verdict on a step that is skipped or has no reading."""
    if step.skipped is not None:
        return Result(step, Verdict.UNCHECKED, cause=f"skipped: {step.skipped}", notes=(SKIPPED,))
    return _doubted(Result(step, Verdict.UNCHECKED))


def place(span: Span, seen_from: Span) -> str:
    """How a message at one place names another."""
    return f"line {span.line}" if span.path == seen_from.path else library.located(span.path, span.line)


def _doubted(base: Result, prefix: str = "") -> Result:
    doubts, here = base.step.doubts, base.step.span
    causes = (d.cause if d.span[:2] == here[:2] else f"{d.cause} ({place(d.span, here)})" for d in doubts)
    remedies = (doubt.remedy for doubt in doubts if doubt.remedy)
    cause = "; ".join(dict.fromkeys(causes)) or "the step was not understood"
    return replace(base, cause=prefix + cause, remedy=" ".join(dict.fromkeys(remedies)))


def _proved(base: Result, proved: Proved, places: Mapping[str, Span]) -> Result:
    lemma, here = proved.lemma, base.step.span
    facts = [place(f.span, here) if isinstance(f, Hypothesis) else f for f in proved.facts if f not in places]
    facts += [place(places[used.name], here) for used in lemma.uses]
    return replace(
        base,
        verdict=Verdict.PROVED,
        lemma=lemma,
        facts=tuple(dict.fromkeys(facts)),
        assumed=lemma.assumed,
        notes=() if base.instances else (NO_WITNESS,),
    )
