import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from examples.testing.learners import projected_step
from occheck import InputError
from occheck.strategies import domains, losses, points, sequences
from occheck.testing import Ball, Box, Space, assert_regret

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=40)


@SEEDED
@given(domains(), st.data())
def test_points_and_sequences_lie_in_their_set(domain, data):
    assert domain.contains(data.draw(points(domain)))
    rows = data.draw(sequences(domain, rounds=5))
    assert rows.shape == (5, domain.dimension)
    assert all(map(domain.contains, rows))


@SEEDED
@given(domains(3), losses(3, modulus=0.5), st.data())
def test_losses_have_the_constants_that_they_state(domain, loss, data):
    x, y = data.draw(points(domain)), data.draw(points(domain))
    distance = np.linalg.norm(y - x)
    assert loss.curvature >= 0.5
    assert loss(y) >= loss(x) + loss.gradient(x) @ (y - x) + loss.curvature / 2 * distance**2 - 1e-9
    assert abs(loss(y) - loss(x)) <= loss.lipschitz(domain) * distance + 1e-9 < np.inf
    assert loss.lipschitz(Space(3)) == np.inf


@SEEDED
@given(domains(2), sequences(Ball(2, radius=3), rounds=st.integers(1, 10)))
def test_the_strategies_drive_the_regret_assertion(domain, gradients):
    assert_regret(projected_step, "pogd-tuned", domain=domain, gradients=gradients, games=1)


def test_a_sequence_shrinks_to_one_round():
    found = find(sequences(Box(2, 0, 1), st.integers(1, 12)), lambda rows: rows.max() == 1, settings=SEEDED)
    assert found.shape == (1, 2)


def test_a_size_is_at_least_one():
    with pytest.raises(InputError, match="at least 1"):
        find(domains(0), bool, settings=SEEDED)
