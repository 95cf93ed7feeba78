"""Proved steps. Outside the process that made it a proof is only a certificate, to be checked again."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b

from occheck import kernel
from occheck.terms import Hypothesis, Origin, Reading
from occheck.terms.latex import latex


@dataclass(frozen=True, eq=False)
class Lemma:
    reading: Reading
    proof: kernel.Proof
    uses: tuple[Lemma, ...]

    @cached_property
    def name(self) -> str:
        return lemma_name(self.proof)

    @property
    def assumed(self) -> tuple[str, ...]:
        """What the proof needs and the text does not say, as LaTeX."""
        unstated = (given.claim for given in self.reading.hypotheses if given.origin is Origin.UNSTATED)
        needed = [*(claim for claim in unstated if claim in self.proof.hypotheses), *self.proof.conditions]
        return tuple(dict.fromkeys(map(latex, needed)))

    def __reduce__(self) -> tuple[object, ...]:
        return _receive, (self.reading, json.dumps(kernel.dump(self.proof.certificate)), self.uses)


def replay(reading: Reading, certificate: object, named: Mapping[str, Lemma]) -> Lemma:
    """Have the kernel check a dumped certificate. Raises `kernel.Rejected`."""
    proof = kernel.check(
        reading.claim,
        [hypothesis.claim for hypothesis in reading.hypotheses],
        kernel.load(certificate),
        {name: lemma.proof for name, lemma in named.items()},
    )
    return Lemma(reading, proof, tuple(named[name] for name in proof.lemmas))


def lemma_name(proof: kernel.Proof) -> str:
    """What certificates cite it by. It does not change when lines move."""
    return digest(proof.statement.key)


def by_name(lemmas: Iterable[Lemma]) -> dict[str, Lemma]:
    return {lemma.name: lemma for lemma in lemmas}


@lru_cache(maxsize=256)
def _receive(reading: Reading, certificate: str, uses: tuple[Lemma, ...]) -> Lemma:
    return replay(reading, json.loads(certificate), by_name(uses))


def fingerprint(reading: Reading) -> str:
    """The same for the same mathematics, wherever in a file it stands."""
    return digest(reading.claim.key, outline(reading.hypotheses))


def outline(hypotheses: Sequence[Hypothesis]) -> list[object]:
    """Not the lines of the hypotheses, but which share one: the prover counts those as one fact."""
    lines = [given.span.line for given in hypotheses]
    return [(h.claim.key, h.origin.value, h.defines, lines.index(h.span.line)) for h in hypotheses]


def digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=12).hexdigest()
