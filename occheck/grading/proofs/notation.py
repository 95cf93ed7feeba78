"""Taking a writer's own abbreviations out of their steps, so that only the mathematics is compared."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from occheck.grading.proofs.rubric import Problem
from occheck.grading.proofs.shapes import equation_of
from occheck.terms import Hypothesis, Op, Origin, Reading, Step, Symbol, Term, lam, lams, make, substitute

MOST_SUBTERMS = 2000  # abbreviations that are built on each other can double at each level


class Notation:
    def __init__(self, problem: Problem, steps: Sequence[Step]) -> None:
        readings = [reading for step in steps for reading in step.readings]
        known = {given.claim for given in problem.setting.hypotheses}
        claims = (*known, *problem.granted, *(goal.term for goal in problem.goals))
        self._meanings: dict[Symbol, Term] = {}
        recurrences: list[Hypothesis] = []
        for symbol, definitions in _own_definitions(readings, {s for claim in claims for s in claim.symbols}):
            if not (len(definitions) == 1 and self._abbreviates(symbol, definitions[0])):
                recurrences += definitions if _is_recurrence(definitions) else ()
        stated = {h.claim: h for r in readings for h in r.hypotheses if h.origin is Origin.STATED}
        granted = (
            given for claim, given in stated.items() if claim in problem.granted and claim not in known
        )
        # What the writer may take as given beyond the problem's setting, since it restricts nothing more.
        self.harmless = self._spelled((*granted, *recurrences))

    def spelled_out(self, reading: Reading) -> Reading:
        return Reading(substitute(reading.claim, self._meanings), self._spelled(reading.hypotheses))

    def _spelled(self, hypotheses: Sequence[Hypothesis]) -> tuple[Hypothesis, ...]:
        kept = (given for given in hypotheses if given.defines not in self._meanings)
        return tuple(replace(given, claim=substitute(given.claim, self._meanings)) for given in kept)

    def _abbreviates(self, symbol: Symbol, definition: Hypothesis) -> bool:
        """Adopt the definition, unless it is circular or too large."""
        if (meaning := _meaning(definition)) is None:
            return False
        meaning = substitute(meaning, self._meanings)
        if symbol in meaning.symbols or sum(1 for _ in meaning.subterms()) > MOST_SUBTERMS:
            return False
        self._meanings = {old: substitute(term, {symbol: meaning}) for old, term in self._meanings.items()}
        self._meanings[symbol] = meaning
        return True


def _own_definitions(
    readings: Sequence[Reading], given: Collection[Symbol]
) -> Iterator[tuple[Symbol, tuple[Hypothesis, ...]]]:
    """The symbols outside `given` that have the same definitions wherever they occur."""
    found: dict[Symbol, dict[tuple[Hypothesis, ...], None]] = {}
    for reading in readings:
        claims = (*(hypothesis.claim for hypothesis in reading.hypotheses), reading.claim)
        for symbol in {symbol: None for claim in claims for symbol in claim.symbols if symbol not in given}:
            own = tuple(h for h in reading.hypotheses if h.defines == symbol and h.origin is not Origin.INNER)
            found.setdefault(symbol, {})[own] = None
    return ((symbol, next(iter(versions))) for symbol, versions in found.items() if len(versions) == 1)


def _is_recurrence(definitions: Sequence[Hypothesis]) -> bool:
    """Whether they are at most a first value and one rule for the later ones, each given outright."""
    equations = [equation for equation in map(equation_of, definitions) if equation]
    shapes = {bool(variables) for variables, _, _ in equations}
    return len(shapes) == len(definitions) and not any(
        left in right.subterms() for _, left, right in equations
    )


def _meaning(definition: Hypothesis) -> Term | None:
    """The symbol as a function of its parameters, if the definition gives it at all of them."""
    if not (equation := equation_of(definition)):
        return None
    variables, left, right = equation
    if left.op is Op.COORD and left.args[1] in variables:
        left, right = left.args[0], make(Op.VECTOR, lam(left.args[1], right))
    is_general = left.op is Op.SYMBOL and len({*left.args} & {*variables}) == len(left.args)
    if not is_general or not left.sort.accepts(right.sort) or right.op is Op.PROJECTION:
        return None
    meaning = lams(left.args, right)
    return None if any(variable.value in meaning.symbols for variable in variables) else meaning
