"""True steps that do not follow from the lines they stand on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from occheck.checker.jobs import as_premises, premise_keys
from occheck.checker.lemmas import Lemma, digest, fingerprint
from occheck.terms import ORDERS, Op, Reading, Sort, SortError, Symbol, Term, make, substitute
from occheck.terms.build import le, ordered
from occheck.terms.latex import latex

RECENT = 4  # how many steps back a bound is taken to be the one that the author is using
MOST_FACTS = 3  # that one line of a proof may need, beyond definitions, algebra and the lines before it


@dataclass(frozen=True)
class FindLeap:
    """Count the facts that a step needs at once, if they are too many and none can be left out."""

    reading: Reading
    premises: tuple[Lemma, ...]

    def key(self) -> str:
        return digest("leap", fingerprint(self.reading), premise_keys(self.premises))

    def work(self) -> Any:
        from occheck.prover import Effort, prove

        premises = as_premises(self.premises)
        found = prove(self.reading, premises, effort=Effort.QUICK)
        if found is None or len(found.facts) <= MOST_FACTS:
            return None
        fewer = ([other for other in found.facts if other != fact] for fact in found.facts)
        can_do_with_fewer = any(
            prove(self.reading, premises, effort=Effort.QUICK, only=only) for only in fewer
        )
        return None if can_do_with_fewer else len(found.facts)

    def accept(self, finding: Any) -> int | None:
        return None if finding is None else int(finding)


class Bound(NamedTuple):
    """What the text says that a quantity equals or is at most."""

    symbol: Symbol
    value: Term
    is_exact: bool


class Substitution(NamedTuple):
    """The step follows by putting the bounds into an earlier estimate only if `obligation` holds."""

    bounds: tuple[Bound, ...]
    obligation: Reading

    @property
    def shortfall(self) -> str:
        used = (latex(make(Op.EQ if b.is_exact else Op.LE, b.symbol(), b.value)) for b in self.bounds)
        return (
            f"from ${'$ and $'.join(used)}$ only the bound ${latex(self.obligation.claim.args[0])}$ follows"
        )


def substitution(reading: Reading, earlier: Sequence[Term], recent: Sequence[Term]) -> Substitution | None:
    """Recognise "A <= F(G) ... G <= N, so A <= H", where G has gone from the estimate."""
    if reading.claim.op not in ORDERS:
        return None
    small, large = ordered(reading.claim)
    estimates = (ordered(claim) for claim in reversed(earlier) if claim.op in ORDERS)
    estimate = next((above for below, above in estimates if below is small), small)
    in_force = {symbol for given in reading.hypotheses for symbol in given.claim.symbols}
    bounds = {
        bound.symbol: bound
        for bound in _bounds(reading, recent)
        if bound.symbol in estimate.symbols
        and bound.symbol not in large.symbols
        and in_force.issuperset(bound.value.symbols)
    }
    if all(bound.is_exact for bound in bounds.values()) or not in_force.issuperset(estimate.symbols):
        return None
    try:
        weakened = substitute(estimate, {symbol: bound.value for symbol, bound in bounds.items()})
    except SortError:
        return None
    return Substitution(tuple(bounds.values()), replace(reading, claim=le(weakened, large)))


def _bounds(reading: Reading, claims: Sequence[Term]) -> list[Bound]:
    """Follows chains: after G = max(...), the claim max(...) <= N is a bound on G."""
    definitions = (given.claim for given in reading.hypotheses if given.defines and given.claim.op is Op.EQ)
    names = {claim.args[1]: claim.args[0].value for claim in definitions if _is_plain(claim.args[0])}
    found: list[Bound] = []
    for claim in claims:
        if claim.op in (*ORDERS, Op.EQ):
            left, right = ordered(claim)
            if symbol := left.value if _is_plain(left) else names.get(left):
                was_exact = all(b.is_exact for b in found if b.symbol == symbol and b.value is left)
                found.append(Bound(symbol, right, was_exact and claim.op is Op.EQ))
                names[right] = symbol
    return found


def _is_plain(term: Term) -> bool:
    return term.op is Op.SYMBOL and not term.args and term.sort is Sort.SCALAR
