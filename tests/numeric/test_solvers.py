"""Every closed form against brute force on sampled points."""

import numpy as np
import pytest

from occheck.numeric import solvers
from occheck.numeric.arrays import FLOATS
from occheck.numeric.functions import Function, Kink
from occheck.numeric.norms import KINDS, Norm
from occheck.numeric.obstacles import Unknown
from occheck.numeric.sets import Ball, Box, Diamond, Finite, Hull, Simplex

D, BATCH, SAMPLES = 3, 40, 60
rng = np.random.default_rng(0)


def draw(*shape):
    return rng.normal(size=(*shape, BATCH))


def kink(sign):
    return Kink(abs(draw(D)) if sign else draw(D), draw(D), abs(draw()) * (draw() > -0.5))


SETS = {
    "space": Box(),
    "orthant": Box(low=np.zeros((D, 1))),
    "box": Box(-abs(draw(D)), abs(draw(D))),
    "positive box": Box(np.full((D, 1), 0.1), 0.2 + abs(draw(D))),
    "ball": Ball(draw(D), abs(draw())),
    "diamond": Diamond(draw(D), abs(draw())),
    "simplex": Simplex(np.zeros((D, 1))),
    "segment": Hull(draw(2, D)),
    "finite": Finite(draw(4, D)),
}
FUNCTIONS = {
    "linear": Function(draw(), draw(D)),
    "round": Function(draw(), draw(D), draw() * np.ones((D, 1))),
    "uneven": Function(draw(), draw(D), draw(D) + 1),
    "kinked": Function(draw(), draw(D) / 2, kinks=(kink(True), kink(True))),
    "wild": Function(draw(), draw(D), draw(D) + 1, kinks=(kink(False), kink(False))),
    "entropy": Function(draw(), draw(D), entropy=abs(draw()) * np.ones((D, 1))),
}
NORMS = [Norm(kind, abs(draw()) + 0.1) for kind in KINDS]
RAW = draw(2, SAMPLES, D) * rng.choice([0.2, 1, 5], (2, SAMPLES, 1, 1))


@pytest.fixture(autouse=True)
def quiet():
    with np.errstate(all="ignore"):
        yield


def pairs(domain):
    return [(domain.project(first), domain.project(second)) for first, second in zip(*RAW, strict=True)]


def solved(solve):
    """The results for each function that the solver can do, of which there must be one."""
    found = []
    for function in FUNCTIONS.values():
        try:
            found.append((function, solve(function)))
        except Unknown:
            continue
    assert any(np.isfinite(result).any() for _, result in found)
    return found


def never_above(left, right):
    return not (left > right + 1e-8).any()


each_set = pytest.mark.parametrize("domain", SETS.values(), ids=SETS)
each_norm = pytest.mark.parametrize("norm", NORMS, ids=KINDS)


@each_set
def test_a_projection_is_the_nearest_point_of_the_set(domain):
    target = draw(D) * 2
    nearest = domain.project(target)
    assert (domain.contains(nearest, FLOATS) > 0).all()
    assert all(never_above(Norm()(nearest - target), Norm()(point - target)) for point, _ in pairs(domain))


@each_set
def test_a_minimiser_lies_in_the_set_and_beats_every_sample(domain):
    for function, best in solved(lambda function: solvers.minimiser(function, domain, FLOATS)):
        assert (domain.contains(best, FLOATS) > 0)[np.isfinite(best).all(axis=0)].all()
        for point, _ in pairs(domain):
            assert never_above(function(best), function(point))
            assert never_above(function(best), function(domain.project(best + (point - best) / 100)))


@each_set
@each_norm
def test_a_lipschitz_constant_bounds_every_slope(domain, norm):
    for function, constant in solved(lambda function: solvers.lipschitz(function, domain, norm)):
        assert all(
            never_above(abs(function(p) - function(q)), constant * norm(p - q)) for p, q in pairs(domain)
        )


@each_set
@each_norm
def test_a_modulus_holds_on_every_chord(domain, norm):
    for function, modulus in solved(lambda function: solvers.modulus(function, domain, norm)):
        modulus = np.where(solvers.is_convex(function) > 0, modulus, np.nan)
        for p, q in pairs(domain):
            assert never_above(
                function((p + q) / 2), (function(p) + function(q)) / 2 - modulus / 8 * norm.squared(p - q)
            )


@each_norm
def test_a_smoothness_constant_bounds_every_change_of_gradient(norm):
    for function, constant in solved(lambda function: solvers.smoothness(function, norm)):
        for p, q in pairs(Box()):
            assert never_above(norm.dual(function.gradient(p) - function.gradient(q)), constant * norm(p - q))


@each_norm
@pytest.mark.parametrize("name", ["box", "ball", "diamond", "simplex", "segment", "finite"])
def test_a_diameter_is_nearly_attained_and_never_passed(name, norm):
    domain = SETS[name]
    far = [norm(domain.project(point * 1e3) - domain.project(point * -1e3)) for point in RAW[0]]
    assert never_above(np.max(far, axis=0), domain.diameter(norm) * (1 + 1e-6))
    assert never_above(domain.diameter(norm) * 0.8, np.max(far, axis=0))
