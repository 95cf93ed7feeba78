"""scikit-learn's SGD, held to the regret bound of online gradient descent and to its proof."""

import numpy as np
import pytest
from sklearn.linear_model import SGDRegressor

from occheck.testing import Failure, assert_proof, assert_regret

# A call of partial_fit takes far longer than a step in NumPy, so these games are few and short.
EFFORT = {"games": 6, "longest": 30}


class SklearnSGD:
    """For a target far below any prediction, the absolute error is linear, and its gradient is the sample."""

    penalty = None

    def __init__(self, d, eta):
        self.origin = np.zeros(d)
        self.model = SGDRegressor(
            loss="epsilon_insensitive",
            penalty=self.penalty,
            alpha=0.01,
            learning_rate="constant",
            eta0=eta,
            fit_intercept=False,
        )

    def predict(self):
        return getattr(self.model, "coef_", self.origin)

    def update(self, gradient):
        self.model.partial_fit([gradient], [-1e9])


class RegularisedSGD(SklearnSGD):
    penalty = "l2"


def test_sgd_meets_the_bound():
    assert_regret(SklearnSGD, "ogd-regret", **EFFORT)


def test_sgd_follows_the_proof():
    assert_proof(SklearnSGD, "ogd-regret", **EFFORT)


def test_weight_decay_makes_it_another_algorithm():
    with pytest.raises(Failure, match="breaks ogd-regret"):
        assert_regret(RegularisedSGD, "ogd-regret", **EFFORT)
