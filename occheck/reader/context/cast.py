"""Which of the document's symbols play the usual parts: the loss, the iterate, the step size, the domain."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache

from occheck.reader.context.facts import ROUND, functions_in, is_function, is_sequence
from occheck.reader.context.scope import Scope
from occheck.reader.meaning.table import bare, is_starred
from occheck.terms import Op, Sort, Symbol, Term, lam
from occheck.terms.build import SPACE, total

LOSS_LETTERS = ("f", "\\ell", "l", "c")
X, Y, S = (
    Symbol(name, sort)() for name, sort in (("#x", Sort.VECTOR), ("#y", Sort.VECTOR), ("#s", Sort.INDEX))
)


class Cast:
    """A symbol that occurs in `terms` is preferred for its part, and then the one that was used last."""

    def __init__(self, scope: Scope, terms: Sequence[Term] = ()) -> None:
        self._scope = scope
        self._table = scope.table
        self._terms = terms
        self.present = {symbol: None for term in terms for symbol in term.symbols}

    def _latest(self, *preferences: list[Symbol]) -> Symbol | None:
        candidates = next(filter(None, preferences), [])
        return next(
            (s for s in reversed(candidates) if s in self.present), candidates[-1] if candidates else None
        )

    @cached_property
    def loss(self) -> Symbol | None:
        functions = [s for s in functions_in(self._table) if bare(s.name) in LOSS_LETTERS]
        functions = [s for s in functions if len(s.params) < 3 and not self._table.info(s).hidden]
        if not functions:  # then one of any name will do, if it is the only one
            others = [s for s in functions_in(self._table) if self._is_objective(s)]
            return others[0] if len(others) == 1 else None
        return self._latest(
            [s for s in functions if s in self.present], [*filter(is_sequence, functions)], functions
        )

    def _is_objective(self, function: Symbol) -> bool:
        """Its least value has a name of its own, such as h^*."""
        starred = (s for s in self._table.symbols.values() if is_starred(s.name) and s.sort is Sort.SCALAR)
        return function.params == (Sort.VECTOR,) and any(bare(s.name) == bare(function.name) for s in starred)

    @cached_property
    def iterate(self) -> Symbol | None:
        sequences = [
            s for s in self._table.symbols.values() if s.sort is Sort.VECTOR and s.params == (Sort.INDEX,)
        ]
        played = {
            s for term in (*self._terms, *(fact.claim for fact in self._scope.facts)) for s in played_in(term)
        }
        usual = [symbol for symbol in sequences if bare(symbol.name) in ("x", "w", "\\theta")]
        return self._latest([symbol for symbol in sequences if symbol in played], usual)

    @cached_property
    def step_size(self) -> Symbol | None:
        steps = [
            s for s in self._table.symbols.values() if s.sort is Sort.SCALAR and self._table.is_step_size(s)
        ]
        return self._latest([symbol for symbol in steps if self._scope.definition(symbol)], steps)

    @property
    def domain(self) -> Term:
        return self._table.domain or (self._table.info(self.loss).domain if self.loss else None) or SPACE

    @property
    def horizon(self) -> Term:
        return self._table.horizon or Symbol("T", Sort.INDEX)()


def objective(loss: Symbol, last: Term) -> Term:
    """The total of the losses up to a round, or the one function of an offline problem."""
    return lam(X, total(S, 1, last, loss(S, X)) if is_sequence(loss) else loss(X))


def at_round(function: Symbol, index: Term = ROUND) -> Term:
    return lam(X, function(index, X) if is_sequence(function) else function(X))


@lru_cache(maxsize=1024)
def played_in(term: Term) -> tuple[Symbol, ...]:
    """The symbols at which the term takes a function or a gradient."""
    takers = (
        p for p in term.subterms() if p.op is Op.GRADIENT or (p.op is Op.SYMBOL and is_function(p.value))
    )
    return tuple(part.args[-1].value for part in takers if part.args[-1].op is Op.SYMBOL)
