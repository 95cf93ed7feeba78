"""The assertion about users' projections."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from occheck.errors import InputError
from occheck.testing.domains import Domain, Space, Vector, checked, finite_array, random_vector
from occheck.testing.failure import Failure, Fault, attempt, guarded
from occheck.testing.printing import apart, literal, name_of, shown
from occheck.testing.rounding import SINGLE, checked_precision, reach

SAMPLES = 400


def assert_projection(
    project: Callable[[Vector], Any],
    domain: Domain | int,
    *,
    contains: Callable[[Vector], bool] | None = None,
    at: ArrayLike | None = None,
    seed: int = 0,
    precision: float = SINGLE,
) -> None:
    """Fail unless `project` gives the nearest point of a convex set, in the Euclidean norm.

    For a set of your own, give the dimension as `domain`, and a test of membership as `contains`.
    `at` is a list of points to test instead of searching.
    """
    __tracebackhide__ = True
    known = None if isinstance(domain, int) else checked(domain)
    if known and contains:
        raise InputError("`contains` describes a set of your own: give only its dimension as `domain`")
    region = Space(domain) if isinstance(domain, int) else domain
    judge = _Judge(project, region, known is not None, contains, checked_precision(precision))
    points = finite_array(list(_points(region, seed)) if at is None else at, 2, "`at` is a list of points")
    if points.shape[1] != region.dimension:
        raise InputError(f"`at` must be a list of points of dimension {region.dimension}")
    with np.errstate(all="ignore"):
        found = judge(points)
        if found is None:
            return
        if at is None:
            simpler = (judge(np.round(found[0], digits)) for digits in range(12))
            found = next((each for each in simpler if each and each[1].fault is found[1].fault), found)
    arguments = f"{name_of(project, 'project')}, {domain}"
    arguments += f", contains={name_of(contains, 'contains')}" if contains else ""
    raise found[1].repeated_by("assert_projection", arguments, {"at": literal(found[0])}, precision)


def _points(domain: Domain, seed: int) -> Iterator[Vector]:
    """First the points at which code divides by zero or meets a tie, then points at every scale."""
    random, ones = np.random.default_rng(seed), np.ones(domain.dimension)
    yield from (0 * ones, domain.middle, ones, -ones, 3 * ones)
    for _ in range(SAMPLES // 4):
        yield random.integers(-2, 3, domain.dimension) * random.choice([0.5, 1.0])
        for least, most in ((-1, 1), (-1, 1), (-4, 3)):
            yield domain.middle + domain.scale * random_vector(random, domain.dimension, least, most)


class _Judge:
    """Finds one or two of the given points that show a failure."""

    def __init__(
        self,
        project: Callable[[Vector], Any],
        domain: Domain,
        known: bool,
        contains: Callable[[Vector], bool] | None,
        precision: float,
    ) -> None:
        self.project = guarded(project, "the projection", domain.dimension)
        self.domain, self.known, self.contains, self.precision = domain, known, contains, precision

    def __call__(self, points: Vector) -> tuple[Vector, Failure] | None:
        images = []
        for point in points:
            try:
                images.append(self._image(point))
            except Failure as failure:
                return point[None], failure
        return None if self.known else self._nearer_image(points, np.array(images))

    def _error(self, point: Vector, image: Vector) -> Vector:
        magnitude = np.linalg.norm(point, axis=-1) + np.linalg.norm(image, axis=-1) + self.domain.scale
        return reach(magnitude, self.domain.dimension, self.precision)

    def _image(self, point: Vector) -> Vector:
        image = self.project(point)
        result, error = f"the projection of {shown(point)} is {shown(image)}", self._error(point, image)
        if not np.isfinite(image).all():
            raise Failure(Fault.NAN, f"{result}, which is not finite")
        if self.known and (distance := self.domain.distance(image)) > error:
            raise Failure(Fault.OUTSIDE, f"{result}, which is outside {self.domain} by {distance:.3g}")
        if self.contains and not self._nearly_inside(image, float(error)):
            raise Failure(Fault.OUTSIDE, f"{result}, which `contains` puts outside the set")
        if not self.known:
            if np.linalg.norm(image - point) > error and self._inside(point):
                raise Failure(Fault.PROPERTY, f"{result}, although that point is in the set already")
            if np.linalg.norm((again := self.project(image)) - image) > error:
                raise Failure(
                    Fault.PROPERTY, f"{result}, and projecting that again moves it to {shown(again)}"
                )
        elif np.linalg.norm(image - (nearest := self.domain.project(point))) > error:
            raise Failure(
                Fault.PROPERTY, f"{result}, but the nearest point of {self.domain} is {shown(nearest)}"
            )
        return image

    def _inside(self, point: Vector) -> bool:
        contains = self.contains or (lambda _: False)
        return bool(attempt(lambda: bool(contains(point.copy())), lambda: f"`contains` at {shown(point)}"))

    def _nearly_inside(self, image: Vector, error: float) -> bool:
        """Rounding leaves a point of the boundary on either side of it, so also try a step inwards."""
        if self._inside(image):
            return True
        random = np.random.default_rng(0)
        others = [
            self.project(image + random_vector(random, len(image), -1, 1)) for _ in range(16 * len(image))
        ]
        inwards = np.mean(others, axis=0) - image
        length = max(float(np.linalg.norm(inwards)), error)
        return any(self._inside(image + inwards * min(1, error * factor / length)) for factor in (1, 8, 64))

    def _nearer_image(self, points: Vector, images: Vector) -> tuple[Vector, Failure] | None:
        """On a convex set, no image makes an acute angle with the way from another image to its point."""
        errors = self._error(points, images)
        for point, image, error in zip(points, images, errors, strict=True):
            normal, chords = point - image, images - image
            lengths = np.linalg.norm(chords, axis=1)
            excess = chords @ normal - (error + errors) * (np.linalg.norm(normal) + lengths + error + errors)
            other = int(excess.argmax())
            if excess[other] > 0:
                nearer = image + chords[other] * min(1, chords[other] @ normal / lengths[other] ** 2)
                far, near = apart(float(np.linalg.norm(normal)), float(np.linalg.norm(point - nearer)))
                message = (
                    f"the projection of {shown(point)} is {shown(image)}, at distance {far}, but a convex set"
                    f" that also holds the projection of {shown(points[other])} holds {shown(nearer)},"
                    f" at distance {near}"
                )
                return np.array([point, points[other]]), Failure(Fault.PROPERTY, message)
        return None
