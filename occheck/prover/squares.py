"""Squares that pay for a cross term: the inequality of arithmetic and geometric means, in all its guises."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from occheck.kernel.context import Context
from occheck.kernel.polynomial import Monomial, Poly, add, inverse, merge, monomial_term, ratio
from occheck.prover.fact import Fact, evident
from occheck.terms import Op, Sort, Term, make, number
from occheck.terms.build import L2, le, norm

if TYPE_CHECKING:
    from occheck.prover.level import Level

MOST_STARTS = 4
MOST_SPARE = 24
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


def is_square(fact: Fact) -> bool:
    zero, value = fact.claim.args
    return zero is number(0) and value.op is Op.POW and value.args[1] is number(2)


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


def completed(context: Context, goal: Poly) -> Iterator[Fact]:
    """The squares that come of completing the goal's own, one variable after another."""
    for start in [m for m, coefficient in goal.items() if coefficient > 0][:MOST_STARTS]:
        rest, pivots = goal, [start]
        for pivot in pivots:
            root = next(reversed(list(roots(context, pivot))), None) if rest.get(pivot, 0) > 0 else None
            if root and (others := _partners(context, rest, pivot, root)):
                square = nonnegative_square(root.term() + make(Op.ADD, *others) / (2 * rest[pivot]))
                yield square
                rest = add(rest, context.poly(square.claim.args[1]), -rest[pivot])
                pivots += [m for m, coefficient in rest.items() if coefficient > 0 and m not in pivots][:2]
                del pivots[MOST_STARTS:]


def _partners(context: Context, poly: Poly, pivot: Monomial, root: Root) -> list[Term]:
    """What multiplies the root in the other monomials."""
    found = []
    for monomial, coefficient in poly.items():
        other = _partner(context, monomial, root) if monomial != pivot else None
        squared = other and context.poly(nonnegative_square(other.term()).claim.args[1])
        if other and squared and (root.direction or all(m in poly for m in squared)):
            found.append(coefficient * other.term())
    return found


def _partner(context: Context, cross: Monomial, root: Root) -> Root | None:
    """What the root must be multiplied by to give this monomial."""
    gram = next((atom for atom, exponent in cross if atom.op is Op.INNER and exponent == 1), None)
    rest = merge(cross, inverse(root.scale))
    if root.direction is None:
        other = Root(rest, None) if gram is None else None
    elif gram is not None and root.direction in gram.args:
        other = Root(merge(rest, ((gram, -1),)), gram.args[gram.args[0] is root.direction])
    else:
        other = None
    if other and all(exponent > 0 or context.signs.positive(atom) for atom, exponent in other.scale):
        return other
    return None


def completions(level: Level, cross: Monomial, positive: bool) -> Iterator[Fact]:
    """Squares of two terms that have this cross term, and at least one end that the goal has to spare."""
    context = level.scope.context
    compound = any(atom.op is Op.NORM and atom.args[1].op is Op.ADD for atom, _ in cross)
    for spare in list(level.ledger.spare)[
        : MOST_SPARE if any(atom.op is Op.INNER for atom, _ in cross) else MOST_SPARE // 3
    ]:
        if spare == cross or not level.pool.first_time("square", cross, positive, spare):
            continue
        for root in roots(context, spare):
            if other := _partner(context, cross, root):
                length = ((norm(other.direction), 2),) if other.direction else ()
                end = merge(merge(other.scale, other.scale), length)
                if end in level.ledger.seen or compound or (other.direction and level.budget.thorough):
                    for weight in _WEIGHTS:
                        yield nonnegative_square(
                            root.term() + (weight if positive else -weight) * other.term()
                        )
