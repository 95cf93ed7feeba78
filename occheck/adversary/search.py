"""The search for a counterexample, and for the hardest instance."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from types import MappingProxyType

import numpy as np

from occheck.adversary.ascent import ascended, crossed
from occheck.adversary.layouts import QUICK, THOROUGH, Layout
from occheck.adversary.shrinking import candidates, exported, shrunk, simplest_first
from occheck.adversary.trials import NOISE, Target, Trial
from occheck.numeric.arrays import FLOATS, Numbers, all_of
from occheck.numeric.counterexample import Counterexample, confirm
from occheck.numeric.evaluator import Evaluator
from occheck.numeric.goals import goals
from occheck.numeric.instance import Instance, Stored
from occheck.numeric.obstacles import Obstacle
from occheck.numeric.setting import setting_of
from occheck.numeric.sides import sides
from occheck.terms import ORDERS, Reading

# Budgets count evaluated terms.
QUICK_WORK = 6_000
THOROUGH_WORK = 60_000
HARDEST_WORK = 600_000
RUN_WORK = 3_000_000  # for one run whose size the statement dictates
ROUND_WORK = 400  # for each of its rounds and coordinates
CONFIRMING_WORK = 200_000
CONFIRMATIONS = 3
LARGE_RUN = 20_000  # rounds times coordinates; only one batch of such runs is kept
NOTHING_FIXED: Mapping[str, Fraction] = MappingProxyType({})

# When the horizon is dictated and long, only a few layouts can be afforded.
_LONG = tuple(
    replace(layout, batch=1024)
    for layout in (Layout(1, 1), Layout(2, 1, "ball"), Layout(1, 1, loss="quadratic"))
)


@dataclass(frozen=True)
class Attack:
    counterexample: Counterexample | None = None
    instances: int = 0  # how many met the hypotheses and gave the claim a value
    closest: float | None = None  # the least slack, relative to the size of the sides
    obstacle: str = ""  # why there was no such instance


@dataclass(frozen=True)
class Found:
    """The two sides of a claim on an instance, in floats."""

    left: float
    right: float
    instance: Instance


def attack(
    reading: Reading, *, thorough: bool = False, fixed: Mapping[str, Fraction] = NOTHING_FIXED
) -> Attack:
    """Look for a counterexample, with the symbols that `fixed` names held at the given values."""
    counts: list[int] = []
    least, obstacle = np.inf, ""
    with np.errstate(all="ignore"):
        for goal in goals(reading):
            target, count, tries = Target(goal, fixed), 0, CONFIRMATIONS * (1 + thorough)
            for trial in _search(
                target, thorough * THOROUGH_WORK // len(goals(reading)), lambda gap: gap < -1e-4
            ):
                count, least = count + int(np.isfinite(trial.gap).sum()), min(least, trial.least)
                if trial.broken.any() and tries:
                    tries -= 1
                    if counterexample := _confirmed(reading, target, trial):
                        return Attack(counterexample, sum(counts) + count, least)
            counts.append(count)
            obstacle = obstacle or ("" if count else target.obstacle or "no indices meet the hypotheses")
    if not counts or not all(counts):
        return Attack(obstacle=obstacle or "the claim says nothing that could fail")
    return Attack(None, sum(counts), max(least, 0.0))  # a violation that was not confirmed is rounding


def _confirmed(reading: Reading, target: Target, trial: Trial) -> Counterexample | None:
    work = target.work
    simplest = int(simplest_first(trial)[0])
    worst = int(np.where(trial.broken, trial.gap, np.inf).argmin())
    try:
        for start in ((*shrunk(target, trial, simplest),), (trial, worst)):
            for instance in candidates(target, *start):
                if counterexample := confirm(reading, instance):
                    return counterexample
                if target.work > work + CONFIRMING_WORK:
                    return None
        return None
    finally:
        target.work = work


def _search(target: Target, budget: int, is_enough: Callable[[float], bool]) -> Iterator[Trial]:
    """Trials in the quick layouts and then, within the budget, in the others and from the best so far."""
    layouts = list(target.layouts(QUICK))
    is_long = bool(layouts) and layouts[0].horizon > QUICK[-1].horizon
    layouts = list(target.layouts(_LONG + QUICK)) if is_long else layouts
    is_large = is_long and layouts[0].horizon * layouts[0].dimension > LARGE_RUN
    best: list[Trial] = []
    for place, layout in enumerate([*layouts, *(target.layouts(THOROUGH) if budget else ())]):
        is_first = place < (2 if is_long and budget else 1)
        if target.work > (QUICK_WORK + budget // 2) and not is_first:
            break
        trials = []
        dictated = min(RUN_WORK, THOROUGH_WORK + ROUND_WORK * layout.horizon * layout.dimension)
        for trial in target.trials(layout, dictated if is_first else QUICK_WORK + budget // 2):
            trials.append(trial)
            yield trial
        if trials and budget and target.claim.op in ORDERS:
            best = sorted([*best, min(trials, key=_promise)], key=_promise)[: 1 if is_large else 3]
    limit = target.work + budget // 2
    for place, start in enumerate(best):
        for trial in crossed(target, start) if not place or target.work < limit - budget // 4 else ():
            best[place] = trial
            yield trial
    for trial in sorted(best, key=_promise):
        if climbed := ascended(target, trial, limit - target.work, is_enough):
            yield climbed


def _promise(trial: Trial) -> float:
    """The least gap, leaving aside equalities that say nothing, such as 0 <= 0."""
    telling = np.broadcast_to(abs(trial.sides.left) + abs(trial.sides.right) > NOISE, trial.gap.shape)
    return round(float(trial.gap[telling].min(initial=np.inf)), 6)


def hardest(reading: Reading, fixed: Mapping[str, Fraction], *, goal: float | None = None) -> Found | None:
    """The instance with the greatest ratio of the smaller side to the larger, or else the least slack.

    The search stops as soon as the ratio reaches `goal`.
    """
    enough = -np.inf if goal is None else (1 - goal) / (1 + abs(goal))
    best = None
    with np.errstate(all="ignore"):
        for part in goals(reading)[:1]:
            for trial in _search(Target(part, fixed), HARDEST_WORK, lambda gap: gap <= enough):
                best = trial if best is None or trial.least < best.least else best
                if best.least <= enough:
                    break
    if best is None:
        return None
    column = int(best.gap.argmin())
    left, right = (float(np.broadcast_to(side, best.gap.shape)[column]) for side in best.sides[1:])
    return Found(left, right, exported(best, column))


def replay(reading: Reading, instance: Instance, *, tolerance: float = 1e-7) -> Found | None:
    """The claim on an explicit instance, or None unless that meets every hypothesis within the tolerance."""
    evaluator = on_instance(goals(reading)[0], instance, Numbers(tolerance=tolerance))
    with np.errstate(all="ignore"):
        try:
            pair = sides(evaluator, goals(reading)[0].claim, {})
            valid = all_of(*(truth for _, truth in evaluator.verdicts()))
        except (Obstacle, RecursionError):
            return None
    counts = valid[0] > 0 and np.isfinite(pair.slack[0])
    return Found(float(pair.left[0]), float(pair.right[0]), instance) if counts else None


def on_instance(reading: Reading, instance: Instance, numbers: Numbers = FLOATS) -> Evaluator:
    """An evaluator for any term on the instance: `on_instance(reading, instance).value(term, {})`."""
    return Evaluator(setting_of(reading.hypotheses), Stored(instance), numbers, 100 * RUN_WORK)
