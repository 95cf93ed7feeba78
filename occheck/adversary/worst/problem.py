"""One statement at fixed values as a sequence of programs, each with more facts than the last."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import fmpq

from occheck.adversary.worst import chordal, interior
from occheck.adversary.worst.assume import assume_all
from occheck.adversary.worst.basis import expansions
from occheck.adversary.worst.certify import certified
from occheck.adversary.worst.forms import (
    ONE,
    UNIT,
    Form,
    NoForm,
    Root,
    Row,
    Unknown,
    comparable,
    weighted_sum,
)
from occheck.adversary.worst.interpolation import Detail, Instantiation, Interpolation
from occheck.adversary.worst.program import Floats, Program, Solution
from occheck.adversary.worst.statement import Statement, inequality
from occheck.adversary.worst.unroll import MAX_WORK, Unroller
from occheck.terms import Reading, Symbol

_FEW_FACTS = 400  # with no more than this, the band is not worth trying
_MANY_FACTS = 40_000  # with more than this, the band is not widened
_SPARE, _SPARE_FACTS = 3, 50  # facts that nearly break would break next, so they come in too
_WIDENINGS = 8
_ROUNDED_UP = 1 + 1e-12
_SMALL_GRAM = 130  # atoms
_DENSE_LIMIT = 3200  # rows or columns
_CHORDAL_LIMIT = 4e9  # the sum of the sixth powers of the cliques' sizes
_MARGINS = (1e-7, 1e-6, 1e-5)
_AFFORDABLE = 2e-4  # the share of a bound that its margin may cost, where the dense solver needs none


class Run(NamedTuple):
    """A solution as values of the nodes and of the scalar unknowns."""

    atoms: dict[int, Floats]
    vectors: Floats  # of the nodes
    scalars: dict[Unknown, float]

    def value(self, form: Form) -> float:
        total = sum(float(weight) * self.scalars.get(key, 0.0) for key, weight in form.scalars.items())
        return total + sum(
            float(weight) * float(self.vector(a) @ self.vector(b)) for weight, a, b in form.products
        )

    def vector(self, vector: Mapping[int, fmpq]) -> Floats:
        weights: Floats = np.array([float(weight) for weight in vector.values()])
        return weights @ self.vectors[list(vector)]


class Stage(NamedTuple):
    """One program, solved."""

    estimate: float  # of the largest ratio that its facts allow
    upper: float | None  # a bound on that which was checked exactly
    run: Run


class Problem:
    def __init__(
        self, reading: Reading, values: Mapping[Symbol, Fraction], detail: Detail, budget: int = MAX_WORK
    ) -> None:
        """Raises `NoForm` if the claim, or a definition that it uses, has no form."""
        self.unroller = Unroller(Statement(reading.hypotheses, values), values, budget)
        self.reading, self.model = reading, self.unroller.model
        sides = [self.unroller.value(side) for side in inequality(reading)]
        self.is_squared = any(isinstance(side, Root) for side in sides)
        self.left, self.right = comparable(*sides)
        assume_all(self.unroller)
        self.interpolation = Interpolation(
            self.model, weighted_sum([(UNIT, self.left), (-UNIT, self.right)]), detail
        )
        self.expansions = expansions(self.model, (self.right, *self.model.facts))
        self.can_be_widened = self.interpolation.size() <= _MANY_FACTS

    def row(self, form: Form) -> Row:
        return form.entries(self.expansions.__getitem__)

    def stages(self) -> Iterator[Stage]:
        """Solve with the facts of neighbouring rounds, then again with those that the solution breaks."""
        interpolation = self.interpolation
        plain = [Form({ONE: UNIT}), *map(interpolation.resolved, self.model.facts)]
        left, right, *facts = map(self.row, (*map(interpolation.resolved, (self.left, self.right)), *plain))
        used: set[Instantiation] = set()
        new = list(interpolation.instantiations(None if interpolation.size() <= _FEW_FACTS else 1))
        for _ in range(_WIDENINGS):
            used.update(new)
            facts += [self.row(interpolation.form(use)) for use in new]
            if stage := self._stage(left, right, facts):
                yield stage
            if not self.can_be_widened:
                return
            new = [use for use in interpolation.instantiations() if use not in used]
            if stage:
                slacks = {use: stage.run.value(interpolation.form(use)) for use in new}
                broken = sum(slack < 0 for slack in slacks.values())
                new = sorted(new, key=slacks.__getitem__)[: broken and _SPARE * broken + _SPARE_FACTS]
            if not new:
                return

    def _stage(self, left: Row, right: Row, facts: list[Row]) -> Stage | None:
        program, solution, bound = Program(left, right, facts), None, None
        for solution in _solutions(program):
            if self.interpolation.detail is Detail.LINEAR or (bound := certified(program, solution)):
                break
        if solution and program.unbounded:
            solution = next(_solutions(Program(left, right, facts, program.unbounded)), solution)
        if solution is None:
            return None
        power = 0.5 if self.is_squared else 1
        upper = float(bound) ** power * _ROUNDED_UP if bound else None
        return Stage(solution.ratio**power, upper, self._run(solution))

    def _run(self, solution: Solution) -> Run:
        scalars = {key: value for key, value in solution.scalars.items() if isinstance(key, Unknown)}
        one = scalars.setdefault(ONE, 1.0)
        atoms = {atom: vector / np.sqrt(one) for atom, vector in solution.vectors.items()}
        vectors = np.zeros((len(self.expansions), max(map(len, atoms.values()), default=1)))
        for node, expansion in enumerate(self.expansions):
            for atom, weight in expansion.items():
                if atom in atoms:
                    vectors[node] += float(weight) * atoms[atom]
        return Run(atoms, vectors, {key: value / one for key, value in scalars.items()})


def first_problem(
    reading: Reading,
    choices: Iterable[Mapping[Symbol, Fraction]],
    budget: int = MAX_WORK,
    retry: type[NoForm] = NoForm,
) -> Problem:
    """The relaxed problem at the first choice of values that has one. Raises the first `NoForm` otherwise."""
    obstacles = []
    for values in choices:
        try:
            return Problem(reading, values, Detail.RELAXED, budget)
        except RecursionError:
            raise NoForm("a definition is nested too deeply") from None
        except retry as obstacle:
            obstacles.append(obstacle)
    raise obstacles[0]


def all_stages(problem: Problem) -> Iterator[tuple[Problem, Stage]]:
    """The stages of a relaxed problem, and then of more detailed ones if it left anything out."""
    stage = None
    for stage in problem.stages():
        yield problem, stage
    if not problem.interpolation.is_exact and problem.can_be_widened:
        for detail in (Detail.LINEAR, Detail.EXACT) if stage else (Detail.EXACT,):
            detailed = Problem(problem.reading, problem.unroller.fixed, detail)
            if detailed.can_be_widened:
                yield from ((detailed, stage) for stage in detailed.stages())


def _solutions(program: Program) -> Iterator[Solution]:
    """Solutions to try for a bound, quickest first."""
    arrays = program.arrays
    is_dense = max(arrays.shape) <= _DENSE_LIMIT
    if arrays.size > _SMALL_GRAM or not is_dense:
        cliques = chordal.eliminate(zip(arrays.firsts.tolist(), arrays.seconds.tolist(), strict=True))
        is_sparse = sum((1 + len(near)) ** 6 for near in cliques.values()) <= _CHORDAL_LIMIT
        for margin in _MARGINS[: 1 if is_dense else None] if is_sparse else ():
            if not (answer := chordal.solve(arrays, cliques, margin)):
                break
            if not is_dense or margin * (answer.vectors**2).sum() < _AFFORDABLE * answer.multipliers[0]:
                yield program.solution(answer)
    if is_dense:
        yield from map(program.solution, interior.answers(arrays))
