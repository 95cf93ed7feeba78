"""Runs the example that holds scikit-learn's SGD to the bound of gradient descent."""

from examples.testing.test_sklearn_sgd import *  # noqa: F403
