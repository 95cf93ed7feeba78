"""A solver for long runs, in which each fact involves only a few atoms.

Eliminating the atoms in a good order covers the entries in use by small cliques. A partial Gram matrix can
be completed exactly when each clique's block is positive semidefinite, so Clarabel sees only small cones.
"""

from __future__ import annotations

from collections.abc import Iterable
from heapq import heapify, heappop, heappush

import numpy as np

from occheck.adversary.worst.program import Answer, Arrays, Floats

Cliques = dict[int, list[int]]  # in order of elimination: each atom, and its neighbours at that time


def eliminate(entries: Iterable[tuple[int, int]]) -> Cliques:
    """Eliminate the atoms in order of least degree."""
    neighbours: dict[int, set[int]] = {}
    for a, b in entries:
        neighbours.setdefault(a, set()).add(b)
        neighbours.setdefault(b, set()).add(a)
    for atom, near in neighbours.items():
        near.discard(atom)
    queue = [(len(near), atom) for atom, near in neighbours.items()]
    heapify(queue)
    cliques: Cliques = {}
    while queue:
        degree, atom = heappop(queue)
        if atom not in cliques and degree == len(neighbours[atom]):
            cliques[atom] = sorted(neighbours[atom])
            for other in cliques[atom]:
                neighbours[other] |= neighbours[atom]
                neighbours[other] -= {atom, other}
                heappush(queue, (len(neighbours[other]), other))
    return cliques


def solve(arrays: Arrays, cliques: Cliques, margin: float) -> Answer | None:
    """`margin` times the trace is added to the objective, which keeps the dual inside its cone."""
    import clarabel  # it loads SciPy, which is slow to import, and only long runs need either
    from scipy.sparse import csc_matrix

    height, width = arrays.shape
    column = {
        entry: k for k, entry in enumerate(zip(arrays.firsts.tolist(), arrays.seconds.tolist(), strict=True))
    }
    scalars = slice(len(column), width)
    blocks = _maximal(cliques)
    pairs = [(a, b) for block in blocks for place, b in enumerate(block) for a in block[: place + 1]]
    for pair in pairs:
        if pair not in column:
            column[pair], width = width, width + 1
    rows = np.concatenate([arrays.rows, height + np.arange(len(pairs))])
    columns = np.concatenate([arrays.columns, [column[pair] for pair in pairs]])
    values = np.concatenate([arrays.values, [1 if a == b else np.sqrt(2) for a, b in pairs]])
    table = csc_matrix((-values, (rows, columns)), shape=(height + len(pairs), width))
    cost = table[0].toarray()[0]
    cost[[column[atom, atom] for atom in cliques]] -= margin

    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.chordal_decomposition_enable = False, 1, False
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-9
    cones = [
        clarabel.NonnegativeConeT(height - 1),
        *(clarabel.PSDTriangleConeT(len(block)) for block in blocks),
    ]
    offsets = np.eye(1, table.shape[0] - 1)[0]
    result = clarabel.DefaultSolver(
        csc_matrix((width, width)), cost, table[1:], offsets, cones, settings
    ).solve()
    if "Solved" not in str(result.status):
        return None
    x = np.array(result.x)
    gram = {entry: x[number] for entry, number in column.items()}
    return Answer(_completed(gram, cliques), x[scalars], np.array(result.z[: height - 1]))


def _maximal(cliques: Cliques) -> list[list[int]]:
    order = {atom: place for place, atom in enumerate(cliques)}
    covered = set()
    for near in cliques.values():
        parent = min(near, key=order.__getitem__, default=None)
        if parent is not None and len(near) == len(cliques[parent]) + 1:
            covered.add(parent)
    return [sorted([atom, *near]) for atom, near in cliques.items() if atom not in covered]


def _completed(gram: dict[tuple[int, int], float], cliques: Cliques) -> Floats:
    """Vectors in few dimensions with the given inner products, placed in reverse order of elimination."""
    vectors = np.zeros((len(cliques), 1 + max(map(len, cliques.values()))))
    directions = np.random.default_rng(0).standard_normal(vectors.shape)
    for atom, near in reversed(cliques.items()):
        inverse = np.linalg.pinv(vectors[near], rcond=1e-4)
        forced = inverse @ [gram[min(atom, other), max(atom, other)] for other in near]
        free = directions[atom] - inverse @ (vectors[near] @ directions[atom])
        vectors[atom] = forced + free * np.sqrt(max(gram[atom, atom] - forced @ forced, 0) / (free @ free))
    return vectors
