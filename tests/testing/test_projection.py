import numpy as np
import pytest

from occheck import InputError
from occheck.testing import Ball, Box, Fault, Simplex, assert_projection


def onto_ball(y):
    return y / max(1, np.linalg.norm(y))


def onto_simplex_by_bisection(y):
    low, high = y.min() - 1, y.max()
    for _ in range(40):
        shift = (low + high) / 2
        low, high = (shift, high) if np.maximum(y - shift, 0).sum() > 1 else (low, shift)
    return np.maximum(y - shift, 0)


def onto_half_space(y):
    y -= max(0, y.sum() - 1) / len(y)
    return y


def in_ball(x):
    return np.linalg.norm(x) <= 1


def clip_and_rescale(y):
    y = np.maximum(y, 1e-9)
    return y / y.sum()


@pytest.mark.parametrize(
    ("project", "domain", "contains"),
    [
        (onto_ball, Ball(3), None),
        (lambda y: onto_ball(y.astype(np.float32)), Ball(30), None),
        (lambda y: y.clip([0, 1], [2, 1]), Box(2, [0, 1], [2, 1]), None),
        (onto_simplex_by_bisection, Simplex(4), None),
        (onto_simplex_by_bisection, 4, None),
        (onto_ball, 3, in_ball),
        (onto_half_space, 3, lambda x: x.sum() <= 1),
    ],
)
def test_a_projection_passes(project, domain, contains):
    assert_projection(project, domain, contains=contains)


@pytest.mark.parametrize(
    ("project", "domain", "options", "fault", "words"),
    [
        (clip_and_rescale, Simplex(3), {}, Fault.PROPERTY, "the nearest point"),
        (clip_and_rescale, 3, {}, Fault.PROPERTY, "a convex set that also holds"),
        (lambda y: y.clip(-1, 1), Ball(2), {}, Fault.OUTSIDE, "outside Ball"),
        (lambda y: y.clip(-1, 1), 2, {"contains": in_ball}, Fault.OUTSIDE, "outside the set"),
        (lambda y: y.clip(-0.5, 0.5), 2, {"contains": in_ball}, Fault.PROPERTY, "in the set already"),
        (lambda y: y / 2, 2, {}, Fault.PROPERTY, "projecting that again"),
        (
            lambda y: y * min(1, np.linalg.norm(y)) / np.linalg.norm(y),
            Ball(2),
            {},
            Fault.NAN,
            "[0, 0] gave NaN",
        ),
        (lambda y: y[5], Ball(2), {}, Fault.EXCEPTION, "IndexError"),
    ],
)
def test_a_wrong_projection_fails(fails, project, domain, options, fault, words):
    failure = fails(assert_projection, project, domain, **options)
    assert failure.fault is fault
    assert words in str(failure)


def test_a_set_is_given_in_one_way():
    with pytest.raises(InputError, match="only its dimension"):
        assert_projection(onto_ball, Ball(2), contains=in_ball)
