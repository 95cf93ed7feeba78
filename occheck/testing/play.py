"""The adversaries, and one play of a game against a learner."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from occheck.adversary.sequences import ADAPTIVE, OBLIVIOUS, greedy
from occheck.testing.domains import Vector
from occheck.testing.failure import Failure, Fault, as_array, attempt
from occheck.testing.games import Game
from occheck.testing.learners import FUNCTION, ROUND, Learner
from occheck.testing.losses import Loss
from occheck.testing.printing import shown
from occheck.testing.rounding import reach

_Map = Callable[[Vector], Vector]
Adversary = Vector | _Map  # a row for each round, or else the move that answers the points so far


@dataclass(frozen=True, eq=False)
class Play:
    """A move is the gradient at the point played. One more point follows the last move, and may be NaN."""

    game: Game
    moves: Vector
    points: Vector
    reached: int  # how many of the points are the learner's
    failure: Failure | None  # what stopped the learner


def adversaries(game: Game, random: np.random.Generator) -> Iterator[Adversary]:
    patterns = [pattern(game.horizon, game.domain.dimension, 1, random)[..., 0].T for pattern in OBLIVIOUS]
    # Small moves or none, and then large ones, for a learner that adapts its step size.
    early = np.arange(game.horizon) < game.horizon * random.random()
    patterns.append(np.where(early, random.choice([0, 2**-6]), 1) * patterns[random.integers(len(patterns))])
    yield from (game.moves(pattern).T for pattern in patterns)
    middle, target = game.domain.middle, game.domain.sample(random)
    yield from (_adaptive(game, direction, lambda points: points[-1] - points[0]) for direction in ADAPTIVE)
    yield _adaptive(game, greedy, lambda points: points[-1] - middle)
    yield _adaptive(game, greedy, lambda points: points[-1] - target)
    yield _adaptive(game, greedy, lambda points: points[-1] - points[-2:][0])


def _adaptive(game: Game, direction: _Map, offset: _Map) -> Adversary:
    def move(points: Vector) -> Vector:
        chosen = direction(offset(points)[:, None])
        return game.moves(chosen if game.box is None else np.where(chosen > 0, 1.0, -1.0))[:, 0]

    return move


def play(learner: Learner, game: Game, adversary: Adversary, precision: float) -> Play:
    dimension, horizon = game.domain.dimension, game.horizon
    moves = game.moves(np.zeros((dimension, horizon))).T.copy() if callable(adversary) else adversary
    points = np.tile(game.first_point, (horizon + 1, 1))
    values, reached, failure = game.offered(), 0, None

    def predicting() -> str:
        return f"{learner.name}, for round {reached + 1},"

    def predict() -> None:
        nonlocal reached
        values[ROUND] = reached + 1
        point = as_array(attempt(lambda: calls.predict(values), predicting), (dimension,), predicting)
        if not np.isfinite(point).all():
            raise Failure(Fault.NAN, f"{predicting()} gave a point that is not finite: {shown(point)}")
        points[reached], reached = point, reached + 1

    def update() -> None:
        if callable(adversary):
            moves[reached - 1] = adversary(points[:reached])
        move = moves[reached - 1].copy()
        if FUNCTION in learner.asks:
            values[FUNCTION] = Loss(move.copy(), game.curvature, centre=points[reached - 1].copy())
        attempt(lambda: calls.update(values, move), lambda: f"{learner.name}, in round {reached},")

    updates = 0
    try:
        calls = learner.calls(attempt(lambda: learner.begin(values), lambda: f"making {learner.name}"))
        while updates < horizon:
            predict()
            update()
            updates += 1
        predict()
    except Failure as stopped:
        failure = stopped if updates < horizon else None
    distances = _distances_outside(game, points[:reached], precision)
    if distances.any():
        reached = int(distances.nonzero()[0][0])
        where = f"{shown(points[reached])}, which is outside the set by {distances[reached]:.3g}"
        failure = Failure(Fault.OUTSIDE, f"{predicting()} gave {where}") if reached < horizon else failure
    # Proofs speak of a point after the last round, but a learner owes none.
    points[reached:] = game.first_point if failure else np.nan
    return Play(game, moves, points, reached, failure)


def _distances_outside(game: Game, points: Vector, precision: float) -> Vector:
    """Zero where rounding explains it. A projection may cancel a long step and lose half of the digits."""
    domain = game.domain
    distances = np.linalg.norm(domain.family.project(points.T).T - points, axis=1)
    allowed = np.sqrt(precision) * domain.scale + reach(abs(domain.middle).max(), domain.dimension, precision)
    return np.where(distances <= allowed, 0, distances)
