"""The exact check, on |<a, b>| <= 1 for unit vectors and on random matrices."""

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from occheck.numeric.dual import bounds_ratio

ONE = ("one",)
LEFT, RIGHT = {(0, 1): fmpq(1)}, {ONE: fmpq(1)}
UNIT_BALLS = [{ONE: fmpq(1), (atom, atom): fmpq(-1)} for atom in (0, 1)]
TINY = fmpq(1, 10**30)


def check(ratio, *weights):
    return bounds_ratio(LEFT, RIGHT, fmpq(ratio), list(zip(map(fmpq, weights), UNIT_BALLS, strict=True)))


def test_a_valid_bound_is_accepted():
    assert check(1 + 2 * TINY, fmpq(1, 2) + TINY, fmpq(1, 2) + TINY)


@pytest.mark.parametrize(
    "forgery",
    [
        (1 - 2 * TINY, fmpq(1, 2) - TINY, fmpq(1, 2) - TINY),  # not quite a sum of squares
        (2 - TINY, 1, 1),  # the constant does not cancel
        (0, 0, 0),  # a product with no squares
    ],
)
def test_a_bound_that_is_false_by_a_hair_is_rejected(forgery):
    assert not check(*forgery)


def test_a_fact_cannot_be_used_backwards():
    assert not bounds_ratio({(0, 0): fmpq(1)}, {}, fmpq(0), [(fmpq(-2), {(0, 0): fmpq(1)})])


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.integers(-3, 3), min_size=16, max_size=16), st.integers(-3, 3), st.permutations(range(4)))
def test_a_form_is_accepted_exactly_when_its_eigenvalues_are_positive(entries, shift, order):
    factor = np.reshape(entries, (4, 4))
    matrix = 2 * factor @ factor.T + (2 * shift + 1) * np.eye(4, dtype=int)
    form = {(a, b): fmpq(int(matrix[a, b]) * (1 if a == b else 2)) for a in range(4) for b in range(a, 4)}
    assert bounds_ratio({}, form, fmpq(1), [], order) == (np.linalg.eigvalsh(matrix)[0] > 0)
