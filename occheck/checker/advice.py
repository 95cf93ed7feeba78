"""What is decided by comparing steps: a withheld refutation, `follows`, repairs, gaps and tightness."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from occheck.checker import gaps
from occheck.checker.cache import Cache
from occheck.checker.evidence import place
from occheck.checker.failure import Failure
from occheck.checker.jobs import MeasureTightness, Search
from occheck.checker.lemmas import Lemma
from occheck.checker.premises import labelled
from occheck.checker.results import GAP, Result, Verdict
from occheck.checker.slips import FindRepair, SearchAssuming, TraceSlip
from occheck.checker.workers import Job, Workers
from occheck.terms import MAY_BE_GIVEN, Document, Reading, Sort, Symbol

Found = TypeVar("Found")
MOST_SLIPS = 3  # that one step may be traced to


def _is_about(reading: Reading, symbols: Collection[Symbol]) -> bool:
    return any(
        symbol in symbols
        for symbol in reading.claim.symbols
        if symbol.sort is not Sort.INDEX or symbol.name.isupper()
    )


@dataclass
class Adviser:
    document: Document
    results: list[Result]
    candidates: Mapping[int, Sequence[int]]
    premises: Callable[[int], tuple[Lemma, ...]]
    workers: Workers
    cache: Cache

    def advised(self) -> tuple[Result, ...]:
        self._withhold_on_assumptions()
        self._trace_slips()
        self._repair()
        self._note_false_support()
        self._note_weak_bounds()
        self._note_leaps()
        self._measure_tightness()
        return tuple(self.results)

    def _run(self, activity: str, jobs: Mapping[int, Job[Found | None]]) -> dict[int, Found]:
        outcomes = zip(jobs, self.workers.run(activity, list(jobs.values()), self.cache), strict=True)
        return {
            index: found for index, found in outcomes if found is not None and not isinstance(found, Failure)
        }

    def _with(self, verdict: Verdict, among: Sequence[int] | None = None) -> dict[int, Reading]:
        """The readings of the steps that have this verdict, in checking order."""
        results = ((index, self.results[index]) for index in (self.candidates if among is None else among))
        return {index: r.reading for index, r in results if r.verdict is verdict and r.reading}

    def _withhold_on_assumptions(self) -> None:
        """A relation in running text that could not be settled may have been meant as an assumption."""
        unsettled = {i: r for i, r in self._with(Verdict.UNCHECKED).items() if self.document.steps[i].inline}
        for index, source in (self._traced("weighing assumptions", unsettled) | self._lifted()).items():
            cause = f"it fails as read, but holds if {self._place(source, index)} is an assumption"
            remedy = f"Assume that ${self.document.steps[source].text}$."
            doubted = replace(self.results[index], verdict=Verdict.UNCHECKED, cause=cause, remedy=remedy)
            self.results[index] = replace(doubted, counterexample=None)

    def _lifted(self) -> dict[int, int]:
        """For each refuted step that has no counterexample once likely assumptions are made, the last."""
        steps = self.document.steps
        likely = {
            index: reading
            for index, reading in self._with(Verdict.UNCHECKED).items()
            if any(doubt.cause == MAY_BE_GIVEN for doubt in steps[index].doubts)
        }
        jobs, sources = {}, {}
        for index, reading in self._with(Verdict.REFUTED).items():
            symbols = {s for given in reading.hypotheses for s in given.claim.symbols} | {
                *reading.claim.symbols
            }
            bearing = [k for k, other in likely.items() if k < index and _is_about(other, symbols)][
                -MOST_SLIPS:
            ]
            if bearing:
                jobs[index], sources[index] = (
                    SearchAssuming(reading, tuple(likely[k] for k in bearing)),
                    bearing[-1],
                )
        found = self._run("weighing assumptions", jobs)
        return {index: source for index, source in sources.items() if not found.get(index)}

    def _trace_slips(self) -> None:
        for index, slip in self._traced("tracing slips", self._with(Verdict.REFUTED)).items():
            self._follow(index, slip)

    def _traced(self, activity: str, suspects: Mapping[int, Reading]) -> dict[int, int]:
        """For each refuted step that would be true if an earlier suspect were, that suspect."""
        refuted = self._with(Verdict.REFUTED)
        earlier = {
            i: [other for other in self.candidates[i] if other in suspects][-MOST_SLIPS:] for i in refuted
        }
        jobs = {
            index: TraceSlip(
                reading, self.premises(index), tuple(suspects[other] for other in earlier[index])
            )
            for index, reading in refuted.items()
            if earlier[index]
        }
        return {index: earlier[index][position] for index, position in self._run(activity, jobs).items()}

    def _follow(self, index: int, slip: int) -> None:
        result, source = self.results[index], self.results[slip]
        if result.step.span.path == source.step.span.path:  # `follows` is a line of the same file
            self.results[index] = replace(result, follows=source.follows or source.line)

    def _repair(self) -> None:
        jobs = {
            index: FindRepair(reading, self.premises(index), example.instance)
            for index, reading in self._with(Verdict.REFUTED).items()
            if (example := self.results[index].counterexample) and self.results[index].follows is None
        }
        repairs = self._run("looking for repairs", jobs)
        for index, repair in repairs.items():
            self.results[index] = replace(self.results[index], repair=repair)
            before = repairs.get(index - 1)
            if before and before.edit == repair.edit and self.document.steps[index].continues:
                self._follow(index, index - 1)  # one slip, in the side that the two links share

    def _note_false_support(self) -> None:
        steps, labels = self.document.steps, labelled(self.document)
        refuted = self._with(Verdict.REFUTED)
        broken_proofs = {steps[index].supports: index for index in reversed(refuted)}
        for index in self._with(Verdict.PROVED):
            step = steps[index]
            cited = [labels[label] for label in step.cites if label in labels]
            if false := [group[0] for group in cited if all(other in refuted for other in group)]:
                self._note(index, f"it is true, but it cites {self._place(false[0], index)}, which is false")
            elif step.states is not None and step.states in broken_proofs:
                slip = self._place(broken_proofs[step.states], index)
                self._note(index, f"it is true, but {slip} of its proof is false")

    def _note_weak_bounds(self) -> None:
        standing = self._with(Verdict.PROVED) | self._with(Verdict.TESTED)
        uses: dict[int, gaps.Substitution] = {}
        for index, reading in standing.items():
            earlier = {other: standing[other] for other in self.candidates[index] if other in standing}
            recent = [r.claim for other, r in earlier.items() if 0 < index - other <= gaps.RECENT]
            if use := gaps.substitution(reading, [r.claim for r in earlier.values()], recent):
                uses[index] = use
        jobs = {index: Search(use.obligation) for index, use in uses.items()}
        for index, search in self._run("looking for gaps", jobs).items():
            if search.counterexample:
                self._note(index, uses[index].shortfall)

    def _note_leaps(self) -> None:
        """Only where all of a proof was proved: a line that was not may be the one that bridges the leap."""
        steps, proved = self.document.steps, self._with(Verdict.PROVED)
        proofs = {step.supports for step in steps} - {None}
        proofs -= {step.supports for index, step in enumerate(steps) if index not in proved}
        jobs = {
            index: gaps.FindLeap(reading, self.premises(index))
            for index, reading in proved.items()
            if proofs & {steps[index].supports, steps[index].states}
            and len(self.results[index].facts) > gaps.MOST_FACTS
        }
        for index, count in self._run("looking for leaps", jobs).items():
            self._note(index, f"it is true, but needs {count} facts at once beyond the lines before it")

    def _measure_tightness(self) -> None:
        jobs = {
            index: MeasureTightness(reading, self.premises(index))
            for index, reading in self._with(Verdict.PROVED).items()
            if MeasureTightness.applies(self.document.steps[index], reading)
        }
        for index, sentence in self._run("measuring tightness", jobs).items():
            self.results[index] = replace(self.results[index], tightness=sentence)

    def _place(self, index: int, seen_from: int) -> str:
        return place(self.document.steps[index].span, self.document.steps[seen_from].span)

    def _note(self, index: int, why: str) -> None:
        result = self.results[index]
        if not result.gap:
            self.results[index] = replace(result, gap=why, notes=(*result.notes, GAP))
