"""A statement as a SymPy relation. The objects are built directly: no text is ever parsed.

Everything is a number. A vector is an `IndexedBase` whose last index is the coordinate, counted from 1,
and as the argument of a function it is the `Lambda` from a coordinate to its entry.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any, TypeAlias

import sympy

from occheck.errors import InputError
from occheck.statements.names import python_name
from occheck.terms import ORDERS, Op, Reading, Sort, Symbol, Term, lams, opened, substitute
from occheck.terms.build import DIMENSION, L1, L2, clauses, conjuncts, is_strict, ordered
from occheck.terms.latex import latex

Expr: TypeAlias = Any

_RELATIONS = {
    Op.LE: sympy.Le,
    Op.LT: sympy.Lt,
    Op.GE: sympy.Ge,
    Op.GT: sympy.Gt,
    Op.EQ: sympy.Eq,
    Op.NE: sympy.Ne,
}
_OPERATIONS = {
    Op.ADD: sympy.Add,
    Op.MUL: sympy.Mul,
    Op.POW: sympy.Pow,
    Op.EXP: sympy.exp,
    Op.LOG: sympy.log,
    Op.ABS: sympy.Abs,
    Op.LARGER: sympy.Max,
    Op.SMALLER: sympy.Min,
}
_COORDINATES, _ROUNDS = "ijk", "tsr"
_SERIES = {Op.SUM: sympy.Sum, Op.PRODUCT: sympy.Product}


class _Vector(sympy.Lambda):  # type: ignore[misc]
    is_commutative = True  # or else SymPy cannot expand a sum of a function's values


def relation(reading: Reading) -> Expr:
    """The claim, with the functions that have a formula written out. Vectors are compared at coordinate i."""
    claim = _unfolded(reading)
    facts = [fact for given in reading.hypotheses for fact in conjuncts(given.claim)]
    aliases = [fact.args[0].value for fact in facts if fact.op is Op.EQ and fact.args[1] is DIMENSION]
    dimension = sympy.Symbol(python_name(aliases[0]) if aliases else "d", integer=True, positive=True)
    known = {symbol: _number(symbol, facts) for symbol in claim.symbols if _is_number(symbol)}
    names = frozenset([dimension.name, *map(python_name, claim.symbols)])
    scope, i = _Scope(dimension, known | dict.fromkeys(aliases, dimension), names), None
    if claim.args[0].sort is Sort.VECTOR:
        i, scope = scope.index(_COORDINATES)
    return _RELATIONS[claim.op](*[scope.entry(side, i) for side in claim.args], evaluate=False)


def symbols_of(expression: Expr) -> dict[str, Expr]:
    numbers = [symbol for symbol in expression.free_symbols if isinstance(symbol, sympy.Symbol)]
    functions = [call.func for call in expression.atoms(sympy.core.function.AppliedUndef)]
    found = {each.name: each for each in (*numbers, *expression.atoms(sympy.IndexedBase), *functions)}
    return dict(sorted(found.items()))


def _unfolded(reading: Reading) -> Term:
    formulas: dict[Symbol, Term] = {}
    for given in reading.hypotheses:
        if given.defines and Sort.VECTOR in given.defines.params:
            *_, statement = next(clauses(given.claim))
            head = statement.args[0]
            is_general = all(arg.op is Op.SYMBOL and not arg.args for arg in head.args)
            if statement.op is Op.EQ and head.op is Op.SYMBOL and is_general:
                formulas[head.value] = lams(head.args, statement.args[1])
    claim = reading.claim
    for _ in formulas:  # one formula may use another
        claim = substitute(claim, formulas)
    return claim


def _is_number(symbol: Symbol) -> bool:
    return Sort.SCALAR.accepts(symbol.sort) and not symbol.params


def _number(symbol: Symbol, facts: list[Term]) -> Expr:
    """SymPy simplifies roots and solves equations far better when it knows what is positive."""
    lower_bounds = [(ordered(fact), is_strict(fact)) for fact in facts if fact.op in ORDERS]
    is_positive = any(
        high is symbol() and low.op is Op.NUMBER and (low.value >= 0 if strict else low.value > 0)
        for (low, high), strict in lower_bounds
    )
    kinds = ["integer" if symbol.sort is Sort.INDEX else "real", *["positive"] * is_positive]
    return sympy.Symbol(python_name(symbol), **dict.fromkeys(kinds, True))


@dataclass(frozen=True)
class _Scope:
    dimension: Expr
    known: Mapping[Symbol, Expr]  # the numbers, and the variables of enclosing sums and derivatives
    names: frozenset[str]  # those in use

    def index(self, letters: str) -> tuple[Expr, _Scope]:
        """An index with a new name, and the scope inside it."""
        candidates = chain(letters, (f"{letters[0]}{number}" for number in count(1)))
        name = next(name for name in candidates if name not in self.names)
        return sympy.Symbol(name, integer=True), replace(self, names=self.names | {name})

    def entry(self, term: Term, i: Expr | None = None) -> Expr:
        """A number, or coordinate i of a vector."""
        args = term.args
        match term.op:
            case Op.NUMBER:
                return sympy.Rational(term.value.numerator, term.value.denominator)
            case Op.SYMBOL:
                return self._symbol(term, i)
            case op if op in _OPERATIONS:
                return _OPERATIONS[op](*[self.entry(arg, i) for arg in args])
            case op if op in _SERIES:
                low, high = map(self.entry, args[:2])
                t, inside = self.index(_COORDINATES if high == self.dimension else _ROUNDS)
                return _SERIES[op](inside._body(args[2], t, i), (t, low, high))
            case Op.DIMENSION:
                return self.dimension
            case Op.ZERO:
                return sympy.S.Zero
            case Op.COORD:
                return self.entry(args[0], self.entry(args[1]))
            case Op.INNER:
                return self._total(lambda scope, j: scope.entry(args[0], j) * scope.entry(args[1], j))
            case Op.NORM if args[0] is L1:
                return self._total(lambda scope, j: abs(scope.entry(args[1], j)))
            case Op.NORM if args[0] is L2:
                return sympy.Pow(self._total(lambda scope, j: scope.entry(args[1], j) ** 2), sympy.S.Half)
            case Op.NORM:
                name = {Op.LINF: "max_norm", Op.DUAL: "dual_norm"}.get(args[0].op, "norm")
                return sympy.Function(name)(self._argument(args[1]))
            case Op.PROJECTION if args[0].op is Op.SYMBOL:
                return sympy.Function(f"Pi_{python_name(args[0].value)}")(self._argument(args[1]), i)
            case Op.GRADIENT:
                return self._derivative(args[0], args[1], [i])
            case Op.MATVEC if args[0].op is Op.HESSIAN:
                fn, point = args[0].args
                return self._total(
                    lambda scope, j: scope._derivative(fn, point, [i, j]) * scope.entry(args[1], j)
                )
        raise InputError(f"{latex(term)} has no form in SymPy")

    def _symbol(self, term: Term, i: Expr | None) -> Expr:
        symbol = term.value
        if symbol in self.known:
            return self.known[symbol][i] if term.sort is Sort.VECTOR else self.known[symbol]
        args = [*map(self._argument, term.args), *[i] * (term.sort is Sort.VECTOR)]
        if any(sort is not Sort.INDEX for sort in symbol.params):
            return sympy.Function(python_name(symbol))(*args)
        return sympy.IndexedBase(python_name(symbol), real=True)[tuple(args)]

    def _body(self, fn: Term, value: Expr, i: Expr | None = None) -> Expr:
        variable, body = opened(fn, dict.fromkeys(self.known))
        return replace(self, known={**self.known, variable.value: value}).entry(body, i)

    def _argument(self, term: Term) -> Expr:
        if term.sort is not Sort.VECTOR:
            return self.entry(term)
        j, inside = self.index(_COORDINATES)
        return _Vector(j, inside.entry(term, j))

    def _total(self, summand: Callable[[_Scope, Expr], Expr]) -> Expr:
        j, inside = self.index(_COORDINATES)
        return sympy.Sum(summand(inside, j), (j, 1, self.dimension))

    def _derivative(self, fn: Term, point: Term, coordinates: list[Expr]) -> Expr:
        """A partial derivative. SymPy takes it where there is a formula."""
        variable, body = opened(fn)
        if body.op is Op.SYMBOL and body.args[-1:] == (variable,):
            name = ("grad_", "hess_")[len(coordinates) - 1] + python_name(body.value)
            return sympy.Function(name)(*map(self._argument, (*body.args[:-1], point)), *coordinates)
        x = sympy.IndexedBase(sympy.Dummy(), real=True)
        formula = self._body(fn, x)
        if formula.has(sympy.Lambda):
            raise InputError(f"the derivative of {latex(fn)} has no form in SymPy")
        inside = replace(self, names=self.names | {symbol.name for symbol in formula.atoms(sympy.Symbol)})
        return formula.diff(*[x[coordinate] for coordinate in coordinates]).replace(
            lambda part: isinstance(part, sympy.Indexed) and part.base == x,
            lambda part: inside.entry(point, part.indices[0]),
        )
