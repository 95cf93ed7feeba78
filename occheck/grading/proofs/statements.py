"""Lines as the judge compares them: apart from the setting that they share, and in a standard form."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from occheck.grading.proofs.shapes import indices_among, is_sign
from occheck.kernel import Rejected
from occheck.kernel.context import Context
from occheck.kernel.polynomial import Monomial, inverse, magnitude, ratio, scale, term_of
from occheck.kernel.scalars import multiply
from occheck.terms import ORDERS, Hypothesis, Op, Origin, Rational, Sort, Span, Symbol, Term, make, substitute
from occheck.terms.build import both, implies, slack

NOWHERE = Span("", 0)


class Statement(NamedTuple):
    """A claim, and what it is conditional on beyond the assignment's setting."""

    claim: Term
    provisos: tuple[Hypothesis, ...] = ()

    @property
    def term(self) -> Term:
        return implies(both(*(proviso.claim for proviso in self.provisos)), self.claim)

    @property
    def is_inner(self) -> bool:
        """Whether it stands in a case, an inductive step or an argument by contradiction."""
        return any(proviso.origin is Origin.INNER for proviso in self.provisos)

    def is_range(self, proviso: Hypothesis) -> bool:
        """Whether the proviso is the claim's own quantifier."""
        return proviso.origin is Origin.RANGE and not proviso.claim.symbols.keys().isdisjoint(
            self.claim.symbols
        )


@lru_cache(maxsize=4096)
def standard(statement: Statement, setting: tuple[Hypothesis, ...]) -> Statement:
    """An equivalent statement, the same however the claim is arranged and whatever its index is called."""
    given = {symbol for hypothesis in setting for symbol in hypothesis.claim.symbols}
    free = [s for s in indices_among(statement.term.symbols) if s not in given]
    names = {symbol: Symbol("#t", Sort.INDEX, (), k)() for k, symbol in enumerate(free)}
    provisos = tuple(replace(one, claim=substitute(one.claim, names)) for one in statement.provisos)
    renamed = Statement(substitute(statement.claim, names), provisos)
    claim = renamed.claim
    if claim.op in (*ORDERS, Op.EQ) and Sort.SCALAR.accepts(claim.args[0].sort):
        ranges = [proviso.claim for proviso in provisos if renamed.is_range(proviso)]
        with suppress(Rejected, RecursionError):
            claim = _scaled(claim, _signs(setting).assuming(ranges))
    return Statement(claim, provisos)


@lru_cache(maxsize=8)
def _signs(setting: tuple[Hypothesis, ...]) -> Context:
    return Context().assuming(given.claim for given in setting if is_sign(given.claim))


def _scaled(claim: Term, context: Context) -> Term:
    """As 0 <= p, where the leading term of p has no coefficient and no positive constant."""
    poly = context.poly(slack(claim))

    def constants(monomial: Monomial) -> Monomial:
        plain = (factor for factor in monomial if factor[0].op is Op.SYMBOL and not factor[0].args)
        return tuple(factor for factor in plain if context.signs.positive(factor[0]))

    def rank(monomial: Monomial) -> tuple[list[tuple[int, Rational]], ...]:
        varying = (factor for factor in monomial if factor not in constants(monomial))
        return tuple([(atom.key, power) for atom, power in factors] for factors in (varying, monomial))

    if poly:
        first = max(poly, key=rank)
        size = poly[first] if claim.op is Op.EQ else magnitude(poly[first])
        poly = scale(multiply(context, poly, {inverse(constants(first)): 1}), ratio(1, size))
    return make({Op.GE: Op.LE, Op.GT: Op.LT}.get(claim.op, claim.op), 0, term_of(poly))
