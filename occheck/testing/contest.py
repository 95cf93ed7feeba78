"""The search for a play in which a learner fails, and for a smaller one that fails in the same way."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from occheck.testing.domains import Vector
from occheck.testing.failure import Fault
from occheck.testing.games import Game
from occheck.testing.play import Adversary, adversaries, play
from occheck.testing.printing import Script
from occheck.testing.referee import Finding, Referee
from occheck.testing.schedule import Schedule

SHRINKING_ROUNDS = 30_000  # the work that shrinking may do, in rounds played
JUDGING_COST = 10  # the referee's work on one round, in the same unit


@dataclass
class Contest:
    schedule: Schedule
    referee: Referee
    seed: int
    work: int = 0

    def search(self) -> Finding | None:
        """The earliest line that can be broken, in the first game that breaks it."""
        random, found = np.random.default_rng(self.seed), None
        lines = range(len(self.referee.lines))
        for game in self.schedule.games(random):
            if finding := self._tried(game, self._adversaries(game, random), lines):
                found, lines = finding, range(0 if isinstance(finding.kind, Fault) else finding.kind)
                if not lines:
                    break
        if not found and not self.referee.witnessed:
            raise self.schedule.agreed.roles.impossible(self.referee.unmet)
        return found

    def shrunk(self, found: Finding) -> Finding:
        if self.schedule.agreed.gradients is not None:
            return found
        self.work = 0
        found = self._shortened(found)
        for _ in range(len(found.play.game.constants) + 4):
            game = found.play.game
            variants = (self.schedule.variant(game, **change) for change in self.schedule.simpler(game))
            simpler = next(
                filter(None, (self._again(found, variant) for variant in variants if variant)), None
            )
            if simpler is None:
                break
            found = simpler
        found = self._shortened(found)
        self.work = 0
        return self._tidied(found)

    def _adversaries(self, game: Game, random: np.random.Generator) -> list[Adversary]:
        given = self.schedule.agreed.gradients
        return list(adversaries(game, random)) if given is None else [given]

    def _tried(self, game: Game, opponents: list[Adversary], lines: range) -> Finding | None:
        self.work += (game.horizon + JUDGING_COST) * (len(opponents) + JUDGING_COST)
        plays = [play(self.schedule.agreed.learner, game, each, self.referee.precision) for each in opponents]
        return self.referee.judge(plays, lines)

    def _again(self, found: Finding, game: Game, *scripts: Vector, fresh: bool = True) -> Finding | None:
        """The same failure in another game, or against other moves."""
        if self.work > SHRINKING_ROUNDS:
            return None
        others = self._adversaries(game, np.random.default_rng(self.seed)) if fresh else []
        lines = range(0) if isinstance(found.kind, Fault) else range(found.kind, found.kind + 1)
        again = self._tried(game, [*scripts, *others], lines)
        return again if again and again.kind == found.kind else None

    def _shortened(self, found: Finding) -> Finding:
        game, moves = found.play.game, found.play.moves
        ladder = {
            found.play.reached + 1,
            *np.round(2 ** np.arange(0, np.log2(game.horizon), 0.5)).astype(int).tolist(),
        }
        for horizon in sorted(ladder) if self.schedule.agreed.horizon is None else ():
            shorter = self.schedule.variant(game, horizon=horizon) if 0 < horizon < game.horizon else None
            if shorter and (again := self._again(found, shorter, moves[:horizon], moves[-horizon:])):
                return again
        return found

    def _tidied(self, found: Finding) -> Finding:
        """With moves that repeat and have few digits."""
        game = found.play.game
        for change in _changes(game.horizon, game.domain.dimension):
            moves = change(found.play.moves.copy())
            if _length(moves) < _length(found.play.moves):
                found = self._again(found, game, moves, fresh=False) or found
        return found


def _length(moves: Vector) -> int:
    return len(repr(Script(moves)))


def _changes(horizon: int, dimension: int) -> Iterator[Callable[[Vector], Vector]]:
    yield from (partial(_truncated, digits) for digits in range(5))
    yield from (partial(_zeroed, column) for column in range(dimension))
    for parts in (1, 2, 4, 8, 16):
        for block in np.array_split(np.arange(horizon), min(parts, horizon)):
            yield from (partial(_repeated, block, period) for period in (1, 2))


def _truncated(digits: int, moves: Vector) -> Vector:
    """Rounding towards zero keeps a move within a limit on its length."""
    return np.asarray(np.trunc(np.round(moves * 10**digits, 6)) / 10**digits)


def _zeroed(column: int, moves: Vector) -> Vector:
    moves[:, column] = 0
    return moves


def _repeated(block: NDArray[np.intp], period: int, moves: Vector) -> Vector:
    for row in block[block >= period]:
        moves[row] = moves[row - period]
    return moves
