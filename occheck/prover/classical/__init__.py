"""Instances of the classical inequalities at the terms of a pool. Each source yields a fact only once."""

from __future__ import annotations

from collections.abc import Iterator

from occheck.prover.classical import chords, logarithms, norms, scalars, sums
from occheck.prover.fact import Fact
from occheck.prover.pool import Pool
from occheck.prover.scope import Scope

_PLAIN = (
    scalars.written_squares,
    scalars.reciprocals,
    norms.by_coordinates,
    sums.probabilities,
    chords.chords,
    chords.of_numbers,
    sums.series,
    sums.running_totals,
    logarithms.of_sums,
)
_FURTHER = (
    norms.inner_products,
    norms.hoelder,
    norms.triangle,
    sums.cauchy_schwarz,
    sums.single_terms,
    sums.hoeffding,
    sums.swapped,
    scalars.roots,
    scalars.exponentials,
    scalars.powers,
    logarithms.entropies,
)


def facts(scope: Scope, pool: Pool, *, lean: bool) -> Iterator[Fact]:
    for source in _PLAIN if lean else (*_PLAIN, *_FURTHER):
        yield from filter(None, source(scope, pool))
