"""Squares of many terms, found by a semidefinite programme and then rounded for the linear one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from occheck.kernel.polynomial import Monomial, Poly
from occheck.prover.ledger import Entry, Offer
from occheck.prover.level import Level
from occheck.prover.linear import Column
from occheck.prover.squares import Root, nonnegative_square, roots
from occheck.terms import Op, Term, make
from occheck.terms.build import inner, slack

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

LARGEST_BLOCK = 12
MOST_ROOTS = 30
_DENOMINATORS = (12, 1000)
_NOISE = 1e-5


class _Block(NamedTuple):
    level: Level
    basis: list[Root]


def squares(root: Level, goal: Poly, columns: Sequence[Column]) -> Iterator[tuple[Level, Offer]]:
    blocks = [block for level in root.family() for block in _blocks(level)]
    matrices = _solve(root, goal, columns, blocks) if blocks else None
    for (level, basis), matrix in zip(blocks, matrices or (), strict=False):
        for weights in _directions(matrix):
            fact = nonnegative_square(
                make(Op.ADD, *[w * r.term() for w, r in zip(weights, basis, strict=True) if w])
            )
            poly = level.scope.context.poly(slack(fact.claim))
            yield level, Offer(Entry((fact,), poly), (), poly)


def _product(level: Level, a: Root, b: Root) -> Poly:
    term: Term = a.term() * b.term() if a.direction is None else inner(a.term(), b.term())
    return level.scope.context.poly(term)


def _blocks(level: Level) -> Iterator[_Block]:
    """The roots of spare monomials, grouped by the cross terms that the search has met."""
    context = level.scope.context
    found = [root for monomial in level.ledger.spare for root in roots(context, monomial)]
    for kind in ([r for r in found if r.direction is not None], [r for r in found if r.direction is None]):
        left = kind[:MOST_ROOTS]
        while left:
            basis = [left.pop(0)]
            for member in basis:
                for other in list(left):
                    if len(basis) < LARGEST_BLOCK and all(
                        m in level.ledger.seen for m in _product(level, member, other)
                    ):
                        left.remove(other)
                        basis.append(other)
            if len(basis) > 1:
                yield _Block(level, basis)


def _solve(
    root: Level, goal: Poly, columns: Sequence[Column], blocks: Sequence[_Block]
) -> list[NDArray[np.float64]] | None:
    import clarabel
    import numpy as np
    from scipy import sparse

    signed = sorted(columns, key=lambda column: not column.is_equation)
    free = sum(column.is_equation for column in signed)
    polys = [(column.poly, 1.0) for column in signed]
    costs = [0.0 if column.is_equation else 1.0 for column in signed]
    for level, basis in blocks:
        for j, b in enumerate(basis):
            for a in basis[: j + 1]:
                poly = _product(level, a, b)
                for outer in level.lineage():
                    poly = outer.lifted(poly)
                polys.append((poly, 1.0 if a is b else 2**0.5))
                costs.append(float(a is b))
    monomials: dict[Monomial, None] = {m: None for poly in (goal, *(p for p, _ in polys)) for m in poly}
    rows = {m: row for row, m in enumerate(sorted(monomials, key=root.ledger.absorbs))}
    entries = [
        (float(c) * weight, rows[m], k) for k, (poly, weight) in enumerate(polys) for m, c in poly.items()
    ]
    entries += [(-1.0, len(rows) + k - free, k) for k in range(free, len(polys))]
    values, at_rows, at_columns = zip(*entries, strict=True)
    matrix = sparse.csc_matrix(
        (values, (at_rows, at_columns)), shape=(len(rows) + len(polys) - free, len(polys))
    )
    right = np.array([float(goal.get(m, 0)) for m in rows] + [0.0] * (len(polys) - free))
    exact = sum(not root.ledger.absorbs(m) for m in rows)
    cones = [clarabel.ZeroConeT(exact), clarabel.NonnegativeConeT(len(rows) - exact + len(signed) - free)]
    cones += [clarabel.PSDTriangleConeT(len(block.basis)) for block in blocks]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter = False, 40
    quadratic = sparse.csc_matrix((len(polys), len(polys)))
    solution = clarabel.DefaultSolver(quadratic, np.array(costs), matrix, right, cones, settings).solve()
    if "Solved" not in str(solution.status):
        return None
    packed = iter(solution.x[len(signed) :])
    matrices = []
    for block in blocks:
        gram = np.zeros((len(block.basis),) * 2)
        for j in range(len(gram)):
            for i in range(j + 1):
                gram[i, j] = gram[j, i] = next(packed) / (1.0 if i == j else 2**0.5)
        matrices.append(gram)
    return matrices


def _directions(gram: NDArray[np.float64]) -> list[tuple[Fraction, ...]]:
    """The rows of an LDL factorisation from each starting pivot, rounded coarsely and finely."""
    found: dict[tuple[Fraction, ...], None] = {}
    for start in range(len(gram)):
        rest, pivot = gram.copy(), start
        while rest[pivot, pivot] > _NOISE * 10:
            row = rest[pivot] / rest[pivot, pivot]
            for denominator in _DENOMINATORS:
                found[tuple(Fraction(float(value)).limit_denominator(denominator) for value in row)] = None
            rest = rest - rest[pivot, pivot] * row[:, None] * row[None, :]
            pivot = int(rest.diagonal().argmax())
    return [weights for weights in found if sum(map(bool, weights)) > 1]
