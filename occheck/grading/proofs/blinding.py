"""Hiding from the prover what it does unasked, so that it shows when a step needs it."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from occheck.grading.proofs.shapes import equation_of, is_shifted
from occheck.terms import Hypothesis, Op, Sort, Symbol, Term, make
from occheck.terms.build import both, clauses, eq, forall

_DERIVATIVES = (Op.DERIVATIVE, Op.GRADIENT, Op.HESSIAN)


@lru_cache(maxsize=64)
def without_updates(hypotheses: tuple[Hypothesis, ...]) -> tuple[Hypothesis, ...]:
    """The iterates no longer follow their rule, though a projected one still lies in its set."""
    return tuple(filter(None, map(_without_update, hypotheses)))


def _without_update(given: Hypothesis) -> Hypothesis | None:
    if not (equation := equation_of(given)):
        return given
    variables, left, right = equation
    looks_back = any(map(is_shifted, right.subterms())) and given.defines in right.symbols
    if left.sort is not Sort.VECTOR or not (is_shifted(left) or looks_back):
        return given
    if right.op is not Op.PROJECTION:
        return None
    if right.args[1].op is Op.SYMBOL:
        return given
    somewhere = Symbol("#point", Sort.VECTOR, tuple(v.sort for v in variables))(*variables)
    guard = both(*next(clauses(given.claim))[1])
    return replace(
        given, claim=forall(variables, guard, eq(left, make(Op.PROJECTION, right.args[0], somewhere)))
    )


def halfway_points(hypotheses: tuple[Hypothesis, ...]) -> frozenset[Symbol]:
    """The symbols that hold part of an update, as y_{t+1} does the step before it is projected."""
    hidden = (given for given in hypotheses if _without_update(given) is None)
    sides = ((given.defines, equation_of(given)) for given in hidden)
    return frozenset(s for s, equation in sides if s and equation and s not in equation[2].symbols)


@lru_cache(maxsize=64)
def explicit_functions(hypotheses: tuple[Hypothesis, ...]) -> frozenset[Symbol]:
    """Those that the setting gives by a formula, which the prover would differentiate."""
    defined = (given.defines for given in hypotheses if given.defines and equation_of(given))
    return frozenset(symbol for symbol in defined if any(sort is not Sort.INDEX for sort in symbol.params))


@lru_cache(maxsize=4096)
def without_derivatives(term: Term, functions: frozenset[Symbol], differentiated: bool = False) -> Term:
    """Under a derivative sign, each of the functions becomes one of which nothing is known."""
    if functions.isdisjoint(term.symbols):
        return term
    args = [
        without_derivatives(arg, functions, differentiated or (term.op in _DERIVATIVES and position == 0))
        for position, arg in enumerate(term.args)
    ]
    if differentiated and term.op is Op.SYMBOL and term.value in functions:
        unknown: Symbol = term.value.renamed(f"#{term.value.name}")
        return unknown(*args)
    return term.with_args(args)
