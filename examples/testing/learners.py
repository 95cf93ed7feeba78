"""Correct online learners, each with the library theorem that it meets."""

import numpy as np


def projected_step(w, g, eta, project):
    return project(w - eta * g)


def strongly_convex_step(w, f, t, sigma, project):
    return project(w - f.gradient(w) / (sigma * t))


class GradientDescent:
    def __init__(self, d, eta):
        self.w, self.eta = np.zeros(d), eta

    def predict(self):
        return self.w

    def update(self, gradient):
        self.w -= self.eta * gradient


class AnytimeDescent:
    def __init__(self, start, project, D, G):
        self.w, self.project, self.rate, self.rounds = start, project, D / G, 0

    def predict(self):
        return self.w

    def update(self, gradient):
        self.rounds += 1
        self.w = self.project(self.w - self.rate / np.sqrt(self.rounds) * gradient)


class AdaGradNorm:
    def __init__(self, start, project, D, delta):
        self.w, self.project, self.diameter, self.squares = start, project, D, delta

    def predict(self):
        return self.w

    def update(self, gradient):
        self.squares += gradient @ gradient
        self.w = self.project(self.w - self.diameter / np.sqrt(self.squares) * gradient)


class Hedge:
    """In single precision."""

    def __init__(self, N, eta):
        self.totals, self.eta = np.zeros(N, np.float32), np.float32(eta)

    def predict(self):
        weights = np.exp(-self.eta * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def update(self, losses):
        self.totals += losses.astype(np.float32)


CORRECT = [
    (projected_step, "pogd-tuned"),
    (strongly_convex_step, "strongly-convex-ogd"),
    (GradientDescent, "ogd-regret"),
    (AnytimeDescent, "anytime-ogd"),
    (AdaGradNorm, "adagrad-norm"),
    (Hedge, "hedge-regret"),
]
