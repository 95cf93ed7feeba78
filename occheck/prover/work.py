"""Budgets, which count work rather than seconds so that a step always gets the same verdict."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

FACT = 12  # the work of instantiating a fact, or of summing a monomial, in monomial products


class Budget(NamedTuple):
    """What one search may spend."""

    rounds: int
    width: int  # columns that each level adds in a round
    work: int
    thorough: bool  # whether to try products of facts, shifted ranges and the semidefinite programme


QUICK = Budget(rounds=5, width=30, work=8_000, thorough=False)
THOROUGH = Budget(rounds=6, width=50, work=24_000, thorough=True)


@dataclass(eq=False)
class Meter:
    """The work that is left."""

    left: float
