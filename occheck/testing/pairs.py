"""The search for two points of a set at which users' code breaks an inequality."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from occheck.errors import InputError
from occheck.testing import rounding
from occheck.testing.domains import Domain, Vector, finite_array, random_vector
from occheck.testing.failure import Failure, Fault
from occheck.testing.printing import apart, literal, shown

STARTS, CLIMBS, CLIMB_STEPS = 150, 3, 80
INSIDE = 1 - 1e-4  # a gradient need not exist on the boundary
FARTHEST = 16  # of a coordinate in the whole space, so that ordinary exponentials do not overflow


class Sides(NamedTuple):
    """The claim `left <= right`. `size` adds up the absolute values of its terms."""

    left: float
    right: float
    size: float

    @property
    def slack(self) -> float:
        return self.right - self.left


class Criterion(NamedTuple):
    complaint: str
    formula: str
    sides: Callable[[Vector, Vector], Sides]
    second_look: Callable[[Vector, Vector], Sides] | None = None  # slower, and must fail as well


@dataclass
class Search:
    """A pair is an array whose rows are the points x and y."""

    domain: Domain
    precision: float
    seed: int
    measure: Callable[[Vector], float]  # what a slack grows like, as a function of y - x
    hints: Callable[[], Sequence[Vector]] = tuple  # pairs that are likely to fail
    _typical: dict[str, float] = field(default_factory=dict)

    def run(
        self, criteria: Sequence[Criterion], at: ArrayLike | None, assertion: str, arguments: str
    ) -> None:
        """Raise the first `Failure`, at a simple pair. With `at`, test that pair alone."""
        __tracebackhide__ = True
        with np.errstate(all="ignore"):
            for criterion in criteria:
                found = self._find(criterion) if at is None else self._given(criterion, at)
                if found:
                    pair, failure = found if at is not None else self._shrink(criterion, *found)
                    raise failure.repeated_by(assertion, arguments, {"at": literal(pair)}, self.precision)

    def _given(self, criterion: Criterion, at: ArrayLike) -> tuple[Vector, Failure] | None:
        pair = finite_array(at, 2, "`at` is two points")
        if pair.shape != (2, self.domain.dimension) or not all(map(self.domain.contains, pair)):
            raise InputError(f"`at` must be two points of {self.domain}")
        failure = self._judge(criterion, pair)
        return (pair, failure) if failure else None

    def _find(self, criterion: Criterion) -> tuple[Vector, Failure] | None:
        random = np.random.default_rng(self.seed)
        pair = np.empty(0)

        def evaluate(candidate: Vector) -> Sides:
            nonlocal pair
            pair = candidate
            return criterion.sides(*candidate)

        starts = [self._random_pair(random) for _ in range(STARTS)]
        with suppress(Failure):  # the random pairs will meet it too, and can be repeated
            starts += map(self._inside, self.hints())
        try:
            scored = [(start, sides) for start in starts if np.isfinite(sides := evaluate(start)).all()]
            if not scored:
                return pair, Failure(Fault.NAN, f"no finite value was found on {self.domain}")
            self._typical[criterion.formula] = float(np.median([sides.size for _, sides in scored]))
            scored.sort(key=lambda entry: self._score(criterion, *entry))
            for start, _ in scored[:CLIMBS]:
                for candidate in self._climb(start, lambda p: self._score(criterion, p, evaluate(p)), random):
                    if failure := self._judge(criterion, candidate):
                        return candidate, failure
        except Failure as failure:
            return pair, failure
        return None

    def _random_pair(self, random: np.random.Generator) -> Vector:
        x = self.domain.sample(random)
        nearby = x + self.domain.scale * random_vector(random, self.domain.dimension, -3, 0)
        return self._inside(np.array([x, nearby if random.random() < 0.6 else self.domain.sample(random)]))

    def _inside(self, pair: Vector) -> Vector:
        middle = self.domain.middle
        extent = FARTHEST * self.domain.scale
        widened = middle + (pair - middle).clip(-extent, extent) / INSIDE
        return np.asarray(middle + (self.domain.family.project(widened.T).T - middle) * INSIDE)

    def _climb(
        self, pair: Vector, score: Callable[[Vector], float], random: np.random.Generator
    ) -> Iterator[Vector]:
        """Each pair with a negative score on a random walk that only goes downhill."""
        best, stride = score(pair), 0.5
        if best < 0:
            yield pair
        for _ in range(CLIMB_STEPS):
            moves = [random_vector(random, self.domain.dimension, -0.5, 0.5) for _ in range(2)]
            step = np.array(moves) if random.random() < 0.5 else np.array([moves[0], moves[0]])
            candidate = self._inside(pair + stride * np.linalg.norm(pair[1] - pair[0]) * step)
            value = score(candidate)
            stride = min(stride * (1.5 if value < best else 0.93), 1)
            if value < best:
                pair, best = candidate, value
                if best < 0:
                    yield pair

    def _size(self, criterion: Criterion, sides: Sides) -> float:
        """A small value may be what is left of larger ones that cancelled, as in log(1 + x)."""
        return sides.size + self._typical.get(criterion.formula, 0) + 1

    def _score(self, criterion: Criterion, pair: Vector, sides: Sides) -> float:
        room = sides.slack + rounding.SAFETY * self.precision * self._size(criterion, sides)
        measure = self.measure(pair[1] - pair[0])
        return room / measure if measure > 0 and np.isfinite(room) else np.inf

    def _judge(self, criterion: Criterion, pair: Vector) -> Failure | None:
        try:
            sides = criterion.sides(*pair)
            if not -np.inf < sides.slack < 0:
                return None
            nearby = pair[..., None] * (1 + self.precision * rounding.errors(pair.shape))
            slacks = np.array(
                [criterion.sides(*self.domain.family.project(each).T).slack for each in nearby.T]
            )
            allowed = rounding.allowance(sides.slack, slacks, self._size(criterion, sides), self.precision)
            if sides.slack < -allowed and criterion.second_look:
                sides = criterion.second_look(*pair)
        except Failure as failure:
            return failure
        if not sides.slack < -allowed:
            return None
        left, right = apart(sides.left, sides.right)
        lines = [
            criterion.complaint,
            f"  broken:  {criterion.formula}",
            f"  at:      x = {shown(pair[0])}, y = {shown(pair[1])}",
            f"  sides:   {left} > {right} (rounding could explain {allowed:.1g})",
        ]
        return Failure(Fault.PROPERTY, "\n".join(lines))

    def _shrink(self, criterion: Criterion, pair: Vector, failure: Failure) -> tuple[Vector, Failure]:
        def accept(candidate: Vector) -> bool:
            nonlocal pair, failure
            again = self._judge(criterion, candidate) if all(map(self.domain.contains, candidate)) else None
            if again is None or again.fault is not failure.fault:
                return False
            pair, failure = candidate, again
            return True

        for place in (*np.eye(self.domain.dimension, dtype=bool), *np.eye(2, dtype=bool)[..., None]):
            accept(np.where(place, self.domain.middle, pair))
        any(accept(np.array([self.domain.rounded(point, digits) for point in pair])) for digits in range(12))
        return pair, failure
