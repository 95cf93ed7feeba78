import numpy as np
import pytest

from occheck.errors import InputError
from occheck.numeric.functions import Function
from occheck.numeric.runs import Run
from occheck.numeric.sets import Box
from occheck.terms.build import le, norm
from tests.numeric.settings import POGD, D, G, T, eta, g, reading, regret, t, w

HYPOTHESES = reading(le(0, 1), *POGD, le(1, t), le(t, T)).hypotheses
BOUND = le(regret, D**2 / (2 * eta) + eta * T * G**2 / 2)
DATA = {
    "T": 3,
    "D": 2,
    "G": 1,
    "eta": 0.5,
    "K": Box([-1], [1]),
    "u": [-1],
    "w": [[1]],
    "f": [Function(0, [slope]) for slope in (1, 0.5, -1)],
}


def test_the_definitions_run_from_the_data():
    run = Run(HYPOTHESES, DATA)
    outcome = run.check(BOUND)
    assert run.value(w(4)) == pytest.approx([0.75])
    assert (outcome.holds, outcome.left, outcome.right, outcome.slack) == (True, 1.5, 4.75, 3.25)
    assert all(truth.all() for truth in run.verdicts().values())


def test_a_free_round_ranges_over_the_rounds():
    outcome = Run(HYPOTHESES, DATA).check(le(G, norm(g(t))))
    assert (outcome.holds, outcome.at, outcome.slack) == (False, {"t": 2}, -0.5)


@pytest.mark.parametrize(
    ("change", "symbol"),
    [({"D": 1}, D.value), ({"G": 0.9}, G.value), ({"w": [[1], [0.5], [0.5]]}, eta.value)],
)
def test_the_violated_hypothesis_is_named(change, symbol):
    (violated,) = Run(HYPOTHESES, DATA | change).violated()
    assert symbol in violated.claim.symbols


def test_a_callable_is_differentiated_but_not_known_to_be_convex():
    run = Run(HYPOTHESES, DATA | {"f": lambda t, x: float(x @ x) / 2})
    assert run.value(w(3)) == pytest.approx([0.25])
    assert not run.violated()
    assert not all(truth.all() for truth in run.verdicts().values())


def test_a_batch_gives_an_outcome_for_each_instance():
    losses = [Function(np.zeros(1), np.array([[1.0, 9.0]]))] * 3
    data = DATA | {"K": Box(-np.ones((1, 1)), np.ones((1, 1))), "f": losses}
    assert Run(HYPOTHESES, data, batched=True).check(BOUND).holds.tolist() == [True, False]


def test_missing_data_is_named():
    run = Run(HYPOTHESES, DATA | {"T": 4})
    assert "f[4]" in run.check(BOUND).obstacle
    with pytest.raises(InputError, match="f"):
        run.value(regret)


@pytest.mark.parametrize(
    "change", [{"D": "wide"}, {"T": 2.5}, {"u": [1, 2], "w": [[1]]}, {"w": 1.0}, {"f": [1, 2, 3]}]
)
def test_data_of_the_wrong_shape_is_an_input_error(change):
    with pytest.raises(InputError):
        Run(HYPOTHESES, DATA | change).check(BOUND)
