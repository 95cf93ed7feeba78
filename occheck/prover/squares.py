"""Squares that pay for a cross term: the inequality of arithmetic and geometric means, in all its guises."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from occheck.kernel.context import Context
from occheck.kernel.polynomial import Monomial, inverse, merge, monomial_term, ratio
from occheck.prover.fact import Fact, evident
from occheck.terms import Op, Sort, Term
from occheck.terms.build import L2, le, norm

if TYPE_CHECKING:
    from occheck.prover.level import Level

_WEIGHTS = (1, Fraction(1, 2), 2)


class Root(NamedTuple):
    """A number, or a multiple of a vector, whose square is a monomial."""

    scale: Monomial
    direction: Term | None

    def term(self) -> Term:
        return (
            monomial_term(self.scale)
            if self.direction is None
            else monomial_term(self.scale) * self.direction
        )


def nonnegative_square(inside: Term) -> Fact:
    return evident(le(0, (norm(inside) if inside.sort is Sort.VECTOR else inside) ** 2))


def roots(context: Context, monomial: Monomial) -> Iterator[Root]:
    if all(exponent % 2 == 0 or context.signs.nonnegative(atom) for atom, exponent in monomial):
        half = tuple((atom, ratio(exponent, 2)) for atom, exponent in monomial)
        if all(
            exponent.denominator <= 2 and (exponent.denominator == 1 or atom.op is not Op.NORM)
            for atom, exponent in half
        ):
            yield Root(half, None)
            for atom, exponent in half:
                if atom.op is Op.NORM and atom.args[0] is L2 and exponent == 1:
                    yield Root(merge(half, ((atom, -1),)), atom.args[1])


def completions(level: Level, cross: Monomial, positive: bool) -> Iterator[Fact]:
    """Squares of two terms that have this cross term, and at least one end that the goal has to spare."""
    context = level.scope.context
    gram = next((atom for atom, exponent in cross if atom.op is Op.INNER and exponent == 1), None)
    for spare in list(level.spare):
        if spare == cross or not level.pool.first_time("square", cross, positive, spare):
            continue
        for root in roots(context, spare):
            rest = merge(cross, inverse(root.scale))
            if gram is None and root.direction is None:
                other = Root(rest, None)
                end = merge(rest, rest)
            elif gram is not None and root.direction in gram.args:
                other = Root(merge(rest, ((gram, -1),)), gram.args[gram.args[0] is root.direction])
                end = merge(
                    merge(other.scale, other.scale), ((norm(gram.args[gram.args[0] is root.direction]), 2),)
                )
            else:
                continue
            divides = all(exponent > 0 or context.signs.positive(atom) for atom, exponent in other.scale)
            compound = any(a.op is Op.ADD or (a.op is Op.NORM and a.args[1].op is Op.ADD) for a, _ in cross)
            plausible = end in level.seen or compound
            if divides and (plausible or (gram is not None and level.budget.thorough)):
                for weight in _WEIGHTS:
                    yield nonnegative_square(root.term() + (weight if positive else -weight) * other.term())
