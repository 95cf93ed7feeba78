import math

import numpy as np
import pytest

from occheck import InputError
from occheck.testing import (
    Ball,
    Box,
    Fault,
    Simplex,
    Space,
    assert_convex,
    assert_gradient,
    assert_strongly_convex,
)


def entropy(p):
    return p @ np.log(p)


def entropy_gradient(p):
    return np.log(p) + 1


def half_square(x):
    return x @ x / 2


def single_softplus(x):
    return float(np.log(1 + np.exp(-x.astype(np.float32))).sum())


def cancelling_square(x):
    x = x.astype(np.float32)
    return float(x @ x - 200 * x.sum() + 10_000 * len(x))


CONVEX = {
    "linear": (lambda x: x.sum() + 1e6, np.ones_like, Space(3)),
    "absolute": (lambda x: abs(x).sum(), np.sign, Space(3)),
    "norm": (np.linalg.norm, lambda x: x / np.linalg.norm(x), Ball(2)),
    "maximum": (np.max, lambda x: np.eye(4)[x.argmax()], Box(4)),
    "overflowing": (lambda x: np.exp(x @ x), lambda x: 2 * x * np.exp(x @ x), Space(2)),
    "entropy": (entropy, entropy_gradient, Simplex(3)),
    "single precision": (single_softplus, lambda x: -1 / (1 + np.exp(x)), Box(1, -20, 20)),
    "cancelling": (cancelling_square, lambda x: 2 * (x - 100), Ball(2, centre=100)),
    "staircase": (lambda x: np.log(np.cosh(x.astype(np.float32))), np.tanh, Ball(1, radius=0.1)),
    "exponential": (lambda x: math.exp(x[0]), np.exp, Space(1)),
    "one point": (half_square, np.copy, Simplex(1)),
}


@pytest.mark.parametrize("name", CONVEX)
def test_a_convex_function_and_its_gradient_pass(name):
    f, gradient, domain = CONVEX[name]
    assert_convex(f, domain, gradient=gradient)
    assert_gradient(f, gradient, domain)


@pytest.mark.parametrize(
    ("f", "domain", "norm", "best"),
    [
        (half_square, Space(3), 2, 1),
        (half_square, Ball(4), 1, 1 / 4),
        (half_square, Box(3), math.inf, 1),
        (half_square, Space(4), 1.5, 4 ** (-1 / 3)),
        (entropy, Simplex(4), 1, 1),
    ],
)
def test_the_best_modulus_passes_and_a_larger_one_fails(fails, f, domain, norm, best):
    assert_strongly_convex(f, domain, best, norm=norm)
    failure = fails(assert_strongly_convex, f, domain, 1.05 * best, norm=norm)
    assert "chord criterion" in str(failure)


def test_every_criterion_accepts_entropy_in_the_l1_norm():
    assert_strongly_convex(
        entropy, Simplex(3), 1, norm=1, gradient=entropy_gradient, hessian=lambda p: np.diag(1 / p)
    )


def test_one_slightly_concave_direction_among_twenty_is_found(fails):
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(20, 20)))[0]
    curvatures = np.array([-0.01, *range(1, 20)])
    assert fails(assert_convex, lambda x: curvatures @ (rotation @ x) ** 2, Space(20)).fault is Fault.PROPERTY


def test_convexity_is_judged_on_the_set_alone(fails):
    def cube(x):
        return x[0] ** 3

    assert_convex(cube, Box(1, 0, 1))
    assert fails(assert_convex, cube, Box(1)).example["at"] in ([[-1], [0]], [[0], [-1]])


def test_curvature_across_a_flat_set_does_not_count(fails):
    options = {"gradient": lambda x: 2 * x * [1, -1], "hessian": lambda x: np.diag([2, -2])}

    def saddle(x):
        return x[0] ** 2 - x[1] ** 2

    assert_strongly_convex(saddle, Box(2, [-1, 1], [1, 1]), 2, **options)
    fails(assert_strongly_convex, saddle, Box(2, [1, -0.5], [1, 0.5]), 1, **options)


def test_a_wrong_derivative_fails_its_own_criterion(fails):
    assert "tangent" in str(fails(assert_convex, half_square, Space(2), gradient=lambda x: 2 * x))
    assert "Hessian" in str(fails(assert_convex, half_square, Space(2), hessian=lambda x: np.diag([1, -1])))


def test_a_wavy_function_has_a_gradient_too():
    assert_gradient(lambda x: np.sin(40 * x).sum(), lambda x: 40 * np.cos(40 * x), Space(1))


@pytest.mark.parametrize(
    "wrong", [lambda x: 1.01 * x, lambda x: x[::-1], lambda x: np.clip(x, -2, 2), lambda x: x * [1, 1, 0]]
)
def test_a_wrong_gradient_fails(fails, wrong):
    def gradient(x):
        return wrong(x)

    assert fails(assert_gradient, half_square, gradient, Space(3)).fault is Fault.PROPERTY


@pytest.mark.parametrize(
    ("f", "fault", "words"),
    [
        (lambda x: -np.log(x[0]), Fault.NAN, "gave NaN"),
        (lambda x: -math.log(x[0]), Fault.EXCEPTION, "raised ValueError"),
        (lambda x: x * x, Fault.SHAPE, "where a number is needed"),
        (lambda x: None, Fault.SHAPE, "gave None"),
    ],
)
def test_each_way_to_go_wrong_has_its_message(fails, f, fault, words):
    failure = fails(assert_convex, f, Box(2))
    assert failure.fault is fault
    assert words in str(failure)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: assert_convex(half_square, 3), "a domain is"),
        (lambda: assert_convex(half_square, Ball(2), at=[[0, 0], [3, 3]]), "two points of"),
        (lambda: assert_convex(half_square, Ball(2), precision=1), "relative error"),
        (lambda: assert_strongly_convex(half_square, Ball(2), -1), "not negative"),
        (lambda: assert_strongly_convex(half_square, Ball(2), 1, norm="l1"), "p-norm"),
        (lambda: assert_convex(half_square, Ball(2), at=[[0, 0], [3]]), "finite numbers"),
        (lambda: Ball(0), "dimension"),
        (lambda: Ball(2, radius=-1), "radius"),
        (lambda: Ball(2, centre=[1, 2, 3]), "shape"),
        (lambda: Box(2, 1, 0), "empty"),
        (lambda: Box(2, 0, math.inf), "finite"),
    ],
)
def test_bad_arguments_are_named(call, words):
    with pytest.raises(InputError, match=words):
        call()
