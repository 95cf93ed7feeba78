"""The learners of `learners.py`, each with one planted bug that makes its bound false."""

import numpy as np

from examples.testing.learners import AdaGradNorm, AnytimeDescent, GradientDescent, Hedge


def wrong_sign(w, g, eta, project):
    return project(w + eta * g)


def no_projection(w, g, eta, project):
    return w - eta * g


def projects_before_stepping(w, g, eta, project):
    return project(w) - eta * g


def step_lacks_root(w, g, D, G, T, project):
    return project(w - D / (G * T) * g)


def step_lacks_gradient_bound(w, g, D, G, T, project):
    return project(w - D / np.sqrt(T) * g)


def step_three_times_too_long(w, g, eta, project):
    return project(w - 3 * eta * g)


def skips_last_coordinate(w, g, eta, project):
    w[:-1] -= eta * g[:-1]
    return project(w)


def step_shrinks_too_slowly(w, f, t, sigma, project):
    return project(w - f.gradient(w) / (sigma * np.sqrt(t)))


def gradient_at_the_start(w, f, t, sigma, project, start):
    return project(w - f.gradient(start) / (sigma * t))


def rounds_count_from_zero(w, f, t, sigma, project):
    return project(w - f.gradient(w) * (1 / (sigma * (t - 1))))


class StaleGradient(GradientDescent):
    last = 0

    def update(self, gradient):
        super().update(self.last)
        self.last = gradient


class GradientNeverReset(GradientDescent):
    total = 0

    def update(self, gradient):
        self.total = self.total + gradient
        super().update(self.total)


class UnwantedWeightDecay(GradientDescent):
    def update(self, gradient):
        self.w *= 0.99
        super().update(gradient)


class ClipsGradients(GradientDescent):
    def update(self, gradient):
        super().update(gradient.clip(-1, 1))


class RoundNeverAdvances(AnytimeDescent):
    def update(self, gradient):
        super().update(gradient)
        self.rounds = 0


class ForgetsPastGradients(AdaGradNorm):
    def update(self, gradient):
        super().update(gradient)
        self.squares = gradient @ gradient


class WeightsOverflow(Hedge):
    def predict(self):
        weights = np.exp(self.eta * (self.totals.max() - self.totals), dtype=float)
        return weights / weights.sum()


class WeightsUnderflow(Hedge):
    def predict(self):
        weights = np.exp(-self.eta * self.totals)
        return weights / weights.sum()


class WeightsNotNormalised(Hedge):
    def predict(self):
        return np.exp(-self.eta * self.totals) / len(self.totals)


class RemembersOneRound(Hedge):
    def update(self, losses):
        self.totals = losses.astype(np.float32)


BUGGY = [
    (wrong_sign, "pogd-tuned"),
    (no_projection, "pogd-tuned"),
    (projects_before_stepping, "pogd-tuned"),
    (step_lacks_root, "pogd-tuned"),
    (step_lacks_gradient_bound, "pogd-tuned"),
    (step_three_times_too_long, "pogd-tuned"),
    (skips_last_coordinate, "pogd-tuned"),
    (step_shrinks_too_slowly, "strongly-convex-ogd"),
    (gradient_at_the_start, "strongly-convex-ogd"),
    (rounds_count_from_zero, "strongly-convex-ogd"),
    (StaleGradient, "ogd-regret"),
    (GradientNeverReset, "ogd-regret"),
    (UnwantedWeightDecay, "ogd-regret"),
    (ClipsGradients, "ogd-regret"),
    (RoundNeverAdvances, "anytime-ogd"),
    (ForgetsPastGradients, "adagrad-norm"),
    (WeightsOverflow, "hedge-regret"),
    (WeightsUnderflow, "hedge-regret"),
    (WeightsNotNormalised, "hedge-regret"),
    (RemembersOneRound, "hedge-regret"),
]
