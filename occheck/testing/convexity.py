"""Assertions about users' functions: convexity, strong convexity and gradients."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from occheck.errors import InputError
from occheck.testing.domains import Domain, Vector, checked, nonnegative
from occheck.testing.failure import guarded
from occheck.testing.pairs import Criterion, Search, Sides
from occheck.testing.printing import name_of
from occheck.testing.rounding import SINGLE, checked_precision

Code = Callable[[Vector], Any]
_Guarded = Callable[[Vector], Vector]

MOST_CURVATURES = 40  # above this dimension, a matrix of second differences costs too many calls
PIECES = 8, 257  # to search, and to confirm: a narrow bump can hide between a few nodes


def assert_convex(
    f: Code,
    domain: Domain,
    *,
    gradient: Code | None = None,
    hessian: Code | None = None,
    at: ArrayLike | None = None,
    seed: int = 0,
    precision: float = SINGLE,
) -> None:
    """Fail unless `f` is convex on the set, by every criterion that the given derivatives allow.

    `gradient` may be any subgradient. `at` is a pair of points to test instead of searching.
    """
    __tracebackhide__ = True
    criteria = _criteria(f, gradient, hessian, checked(domain), 0, 2)
    arguments = _arguments(f, domain, gradient=gradient, hessian=hessian)
    _search(f, domain, 2, seed, precision).run(criteria, at, "assert_convex", arguments)


def assert_strongly_convex(
    f: Code,
    domain: Domain,
    modulus: float,
    *,
    norm: float = 2,
    gradient: Code | None = None,
    hessian: Code | None = None,
    at: ArrayLike | None = None,
    seed: int = 0,
    precision: float = SINGLE,
) -> None:
    """As `assert_convex`, with `f` above each tangent by `modulus / 2` times the squared `norm`-norm."""
    __tracebackhide__ = True
    if isinstance(norm, str) or not norm >= 1:
        raise InputError(f"`norm` is the p of a p-norm, from 1 to math.inf, not {norm!r}")
    criteria = _criteria(f, gradient, hessian, checked(domain), nonnegative("modulus", modulus), norm)
    which = f"norm={norm}" if norm < np.inf else "norm=float('inf')"
    arguments = _arguments(f, domain, str(modulus), which, gradient=gradient, hessian=hessian)
    _search(f, domain, norm, seed, precision).run(criteria, at, "assert_strongly_convex", arguments)


def assert_gradient(
    f: Code,
    gradient: Code,
    domain: Domain,
    *,
    at: ArrayLike | None = None,
    seed: int = 0,
    precision: float = SINGLE,
) -> None:
    """Fail unless `gradient` integrates to `f` along segments of the set. `f` may have kinks."""
    __tracebackhide__ = True
    value, slope = guarded(f, "the function"), guarded(gradient, "the gradient", checked(domain).dimension)

    def integrated(x: Vector, y: Vector, pieces: int) -> Sides:
        slopes = np.array([slope(point) for point in np.linspace(x, y, pieces + 1)])
        rates, ends = slopes @ (y - x), np.array([value(x), value(y)])
        error = abs(ends[1] - ends[0] - (rates[1:] + rates[:-1]).mean() / 2)
        # Where the rate is monotone between nodes, the trapezoid rule is off by half of this at most.
        return Sides(error, abs(np.diff(rates)).mean(), abs(ends).sum() + (abs(slopes) @ abs(y - x)).max())

    coarse, fine = (partial(integrated, pieces=count) for count in PIECES)
    formula = "|f(y) - f(x) - (the integral of the gradient from x to y)| <= the error of integration"
    criterion = Criterion(f"this is not the gradient of {name_of(f, 'the function')}", formula, coarse, fine)
    search = Search(domain, checked_precision(precision), seed, lambda step: float(np.linalg.norm(step)))
    arguments = f"{name_of(f, 'f')}, {name_of(gradient, 'gradient')}, {domain}"
    search.run([criterion], at, "assert_gradient", arguments)


def _criteria(
    f: Code, gradient: Code | None, hessian: Code | None, domain: Domain, modulus: float, norm: float
) -> list[Criterion]:
    value = guarded(f, "the function")

    def curve(step: Vector) -> float:
        return float(modulus * np.linalg.norm(step, norm) ** 2)

    def chord(x: Vector, y: Vector) -> Sides:
        middle, first, last = (float(value(point)) for point in ((x + y) / 2, x, y))
        return Sides(middle + curve(y - x) / 8, (first + last) / 2, abs(middle) + abs(first) + abs(last))

    def tangent(x: Vector, y: Vector) -> Sides:
        first, last, rates = float(value(x)), float(value(y)), slope(x) * (y - x)
        return Sides(first + rates.sum() + curve(y - x) / 2, last, abs(first) + abs(last) + abs(rates).sum())

    def monotone(x: Vector, y: Vector) -> Sides:
        rates = np.array([slope(y), -slope(x)]) * (y - x)
        return Sides(curve(y - x), rates.sum(), abs(rates).sum())

    def second_order(x: Vector, y: Vector) -> Sides:
        # The directions are differences of points: across a flat set, the curvature does not matter.
        terms = curvature(x) * np.outer(y - x, y - x)
        return Sides(curve(y - x), terms.sum(), abs(terms).sum())

    def criterion(
        name: str, formula: str, share: float, sides: Callable[[Vector, Vector], Sides]
    ) -> Criterion:
        kind = f"{modulus:g}-strongly convex in the {norm:g}-norm" if modulus else "convex"
        complaint = f"{name_of(f, 'the function')} fails the {name} criterion for being {kind} on {domain}"
        margin = f"{modulus * share:g} ||y - x||^2" if modulus else "0"
        return Criterion(complaint, formula.format(margin).replace(" + 0 <=", " <="), sides)

    criteria = [criterion("chord", "f((x + y)/2) + {} <= (f(x) + f(y))/2", 1 / 8, chord)]
    if gradient is not None:
        slope = guarded(gradient, "the gradient", domain.dimension)
        criteria.append(criterion("tangent", "f(x) + <g(x), y - x> + {} <= f(y)", 1 / 2, tangent))
        criteria.append(criterion("monotone gradient", "{} <= <g(y) - g(x), y - x>", 1, monotone))
    if hessian is not None:
        curvature = guarded(hessian, "the Hessian", domain.dimension, domain.dimension)
        criteria.append(criterion("Hessian", "{} <= <H(x)(y - x), y - x>", 1, second_order))
    return criteria


def _search(f: Code, domain: Domain, norm: float, seed: int, precision: float) -> Search:
    return Search(
        domain,
        checked_precision(precision),
        seed,
        measure=lambda step: float(np.linalg.norm(step, norm) ** 2),
        hints=lambda: _flattest_pairs(guarded(f, "the function"), domain),
    )


def _flattest_pairs(value: _Guarded, domain: Domain) -> list[Vector]:
    """Pairs along the direction of least curvature at the middle, which random pairs tend to miss."""
    if domain.dimension > MOST_CURVATURES:
        return []
    middle, length = domain.middle, domain.scale / (8 * domain.dimension)
    moves = np.array([domain.project(middle + length * axis) - middle for axis in np.eye(domain.dimension)])
    _, sizes, axes = np.linalg.svd(moves)
    axes = axes[sizes > length / 2]
    curvatures = np.zeros((len(axes), len(axes)))
    for i, j in combinations_with_replacement(range(len(axes)), 2):
        corners = [
            (a * b, middle + length / 2 * (a * axes[i] + b * axes[j])) for a in (-1, 1) for b in (-1, 1)
        ]
        curvatures[i, j] = curvatures[j, i] = sum(sign * value(domain.project(x)) for sign, x in corners)
    if not len(axes) or not np.isfinite(curvatures).all():
        return []
    flattest = np.linalg.eigh(curvatures)[1][:, 0] @ axes
    directions = [flattest, np.sign(flattest) / np.sqrt(domain.dimension)]
    reaches = [length, domain.scale / 8, domain.scale / 2]
    return [middle + np.outer([-reach, reach], direction) for direction in directions for reach in reaches]


def _arguments(f: Code, domain: Domain, *others: str, **derivatives: Code | None) -> str:
    named = [f"{role}={name_of(code, role)}" for role, code in derivatives.items() if code is not None]
    return ", ".join([name_of(f, "f"), str(domain), *others, *named])
