"""Planted bugs caught and false failures raised, by `assert_regret` and by a plain Hypothesis test.

Usage: python -m benchmarks.assertions [--seeds N] [--bug-seeds N]. For each learner, Hypothesis gets the
CPU time that `assert_regret` takes to pass the correct learner of the same theorem.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections import Counter

import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from examples.testing.bugs import BUGGY
from examples.testing.learners import CORRECT
from occheck.testing import Ball, Failure, Simplex, Space, assert_regret
from occheck.testing.learners import Learner
from occheck.testing.losses import Loss
from occheck.testing.regret import LONGEST_GAME

TOLERANCE = 1e-4
SCALES = st.floats(1 / 8, 8)


class OutOfTime(BaseException):
    """Not an Exception, which Hypothesis would take for a failure."""


def iterates(code, values, gradients, curvature):
    learner = Learner(code, values, ["t", "f"])
    predict, update = learner.calls(learner.begin(values))
    for t, gradient in enumerate(gradients, 1):
        point = np.array(predict(values), float)
        yield point
        update({**values, "t": t, "f": Loss(gradient, curvature, centre=point)}, gradient.copy())


def holds(code, theorem, directions, radius, G, free):
    """The test that a programmer would write: each bound by hand, against the best comparator."""
    T, d = directions.shape
    D, domain = 2 * radius, {"ogd-regret": Space(d), "hedge-regret": Simplex(d)}.get(theorem, Ball(d, radius))
    if theorem == "hedge-regret":
        gradients = abs(directions)
    else:
        gradients = G * directions / np.maximum(1, np.linalg.norm(directions, axis=1, keepdims=True))
    eta = D / (G * np.sqrt(T)) if theorem == "pogd-tuned" else free
    sigma = free if theorem == "strongly-convex-ogd" else 0
    values = {"d": d, "N": d, "T": T, "D": D, "G": G, "eta": eta, "sigma": sigma, "delta": free}
    values |= {"project": domain.project, "start": domain.middle}
    points = np.array(list(iterates(code, values, gradients, sigma)))
    total, squares = gradients.sum(axis=0), (gradients**2).sum()
    if sigma:
        u = domain.project(points.mean(axis=0) - total / (sigma * T))
    elif theorem == "hedge-regret":
        u = np.eye(d)[total.argmin()]
    else:
        u = -eta * total if theorem == "ogd-regret" else -radius * total / (np.linalg.norm(total) or 1)
    regret = (gradients * (points - u)).sum() - sigma / 2 * ((points - u) ** 2).sum()
    bound = {
        "pogd-tuned": D * G * np.sqrt(T),
        "strongly-convex-ogd": G**2 / (2 * free) * (1 + np.log(T)),
        "ogd-regret": u @ u / (2 * eta) + eta / 2 * squares,
        "anytime-ogd": 1.5 * D * G * np.sqrt(T),
        "adagrad-norm": D * np.sqrt(2 * (free + squares)),
        "hedge-regret": np.log(d) / eta + eta * T / 8,
    }[theorem]
    outside = abs(domain.family.project(points.T).T - points).max()
    return outside <= TOLERANCE and regret <= bound + TOLERANCE * (1 + bound)


def hypothesis_fails(code, theorem, number, seconds):
    deadline = time.process_time() + seconds
    failed = False

    @seed(number)
    @settings(
        max_examples=10**6,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(
        arrays(float, st.tuples(st.integers(1, LONGEST_GAME), st.integers(1, 8)), elements=st.floats(-1, 1)),
        SCALES,
        SCALES,
        st.floats(1 / 64, 8),
    )
    def test(directions, radius, G, free):
        nonlocal failed
        try:
            failed = not holds(code, theorem, directions, radius, G, free)
        except ArithmeticError:
            failed = True
        if failed or time.process_time() > deadline:
            raise OutOfTime

    try:
        with np.errstate(all="ignore"):
            test()
    except OutOfTime:
        return failed


def occheck_fails(code, theorem, number):
    """Whether the assertion fails, and its CPU time, shrinking included."""
    started = time.process_time()
    try:
        assert_regret(code, theorem, seed=number)
    except Failure:
        return True, time.process_time() - started
    return False, time.process_time() - started


def table(title, learners, seeds, budgets):
    print(f"\n{title}, of {seeds} seeds\n{'':28}{'occheck':>8}{'Hypothesis':>12}{'occheck s':>11}")
    totals = Counter()
    for code, theorem in learners:
        results = [occheck_fails(code, theorem, number) for number in range(seeds)]
        seconds = statistics.median(taken for _, taken in results)
        budget = budgets.setdefault(theorem, seconds)
        ours = sum(failed for failed, _ in results)
        theirs = sum(hypothesis_fails(code, theorem, number, budget) for number in range(seeds))
        totals.update(ours=ours, theirs=theirs, always_ours=ours == seeds, always_theirs=theirs == seeds)
        print(f"{code.__name__:28}{ours:8}{theirs:12}{seconds:11.2f}", flush=True)
    print(f"{f'total, of {seeds * len(learners)}':28}{totals['ours']:8}{totals['theirs']:12}")
    print(f"{f'on every seed, of {len(learners)}':28}{totals['always_ours']:8}{totals['always_theirs']:12}")
    return totals["ours"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100, help="for each correct learner")
    parser.add_argument("--bug-seeds", type=int, default=10, help="for each planted bug")
    options, budgets = parser.parse_args(), {}
    false_failures = table("False failures of correct learners", CORRECT, options.seeds, budgets)
    caught = table("Planted bugs caught", BUGGY, options.bug_seeds, budgets)
    return int(false_failures > 0 or caught < options.bug_seeds * len(BUGGY))


if __name__ == "__main__":
    raise SystemExit(main())
