"""The assertions about users' online learners."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from occheck.errors import InputError
from occheck.statements import Statement
from occheck.terms import Step
from occheck.testing import wording
from occheck.testing.agreement import Agreement, Wishes
from occheck.testing.contest import Contest
from occheck.testing.domains import Domain
from occheck.testing.referee import Referee
from occheck.testing.roles import roles_of
from occheck.testing.rounding import SINGLE, checked_precision
from occheck.testing.schedule import Schedule
from occheck.testing.standards import Standard, standard_of

LONGEST_GAME, LONGEST_PROOF = 400, 64  # in rounds; a broken line shows long before the bound gives way


def assert_regret(
    learner: Any,
    bound: str | Statement,
    *,
    given: str = "",
    setting: str | None = None,
    domain: Domain | type[Domain] | None = None,
    start: ArrayLike | None = None,
    gradients: ArrayLike | None = None,
    curvature: float | None = None,
    games: int | None = None,
    longest: int = LONGEST_GAME,
    seed: int = 0,
    precision: float = SINGLE,
    **constants: float,
) -> None:
    r"""Play adversaries against a learner, and fail if its regret ever exceeds the bound.

    `learner` is a class with `predict()` and `update(gradient)`, or a function `step(point, gradient)`.
    Its other parameters are filled by name: `domain`, `project`, `start`, `d`, `T`, the round `t`, the
    loss `f`, and the bound's constants, such as `D`, `G` and `eta`.

    `bound` names a theorem, such as "pogd-tuned", or is LaTeX, such as r"D G \sqrt{T}". For LaTeX,
    `given` adds hypotheses and `setting` names a setting of the library. `domain`, `start`, `gradients`,
    `curvature` and keywords such as `G=1` or `T=100` fix what would otherwise vary from game to game.
    """
    __tracebackhide__ = True
    wishes = Wishes(constants, domain, start, gradients, curvature)
    _hold(learner, standard_of(bound, given, setting), None, wishes, games, longest, seed, precision)


def assert_proof(
    learner: Any,
    theorem: str | Statement,
    *,
    domain: Domain | type[Domain] | None = None,
    start: ArrayLike | None = None,
    gradients: ArrayLike | None = None,
    curvature: float | None = None,
    games: int | None = None,
    longest: int = LONGEST_PROOF,
    seed: int = 0,
    precision: float = SINGLE,
    **constants: float,
) -> None:
    """As `assert_regret`, but hold the learner to each line of the proof, and name the first that it breaks.

    A different algorithm may meet the same bound and still fail here.
    """
    __tracebackhide__ = True
    standard, wishes = standard_of(theorem, "", None), Wishes(constants, domain, start, gradients, curvature)
    _hold(learner, standard, standard.proof(), wishes, games, longest, seed, precision)


def _hold(
    learner: Any,
    standard: Standard,
    proof: list[Step] | None,
    wishes: Wishes,
    games: int | None,
    longest: int,
    seed: int,
    precision: float,
) -> None:
    __tracebackhide__ = True
    if not all(isinstance(count, int) and count > 0 for count in (1 if games is None else games, longest)):
        raise InputError("`games` and `longest` are whole numbers, at least 1")
    roles = roles_of(standard.reading)
    agreed = Agreement(roles, learner, wishes)
    schedule = Schedule(agreed, games, longest, any_start=standard.statement is not None)
    contest = Contest(
        schedule, Referee(roles, proof or (), standard.step, checked_precision(precision)), seed
    )
    with np.errstate(all="ignore"):
        found = contest.search()
        if found is None:
            return
        found = contest.shrunk(found)
    raise wording.described(found, standard, agreed).repeated_by(
        "assert_regret" if proof is None else "assert_proof",
        f"{agreed.learner.name}, {standard.arguments}",
        wording.example(found.play, agreed),
        precision,
    )
