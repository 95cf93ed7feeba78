"""In which order the ways of proving a step are tried, and how a proof found becomes a checked one."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache

from occheck.kernel import Proof, Rejected, check
from occheck.kernel.definedness import definedness
from occheck.prover import invariants, tactics
from occheck.prover.fact import Fact, given
from occheck.prover.level import QUICK, THOROUGH
from occheck.prover.pool import written
from occheck.prover.premises import Premise
from occheck.prover.scope import Scope
from occheck.prover.setting import Mode, Setting
from occheck.terms import Hypothesis, Op, Reading, Sort, SortError, Term, make
from occheck.terms.build import clauses, variable

MOST_PREMISES = 16


class Effort(Enum):
    QUICK = "quick"
    FULL = "full"


@dataclass(frozen=True)
class Derivation:
    proof: Proof
    facts: tuple[str, ...]  # beyond definitions and algebra: "convexity", or "line 12" for a hypothesis
    premises: tuple[str, ...]


def prove(
    reading: Reading,
    premises: Sequence[Premise] = (),
    *,
    effort: Effort = Effort.FULL,
    only: Collection[str] | None = None,
) -> Derivation | None:
    """A checked proof of the claim from its hypotheses, the premises, and no named facts outside `only`."""
    with suppress(Rejected, SortError, RecursionError):  # terms that the normal form refuses
        problem = _Problem(reading, premises[-MOST_PREMISES:], only)
        for mode, tactic in _plan(problem.modes, effort):
            if derivation := problem.attempt(mode, tactic):
                return derivation
    return None


def contradiction(hypotheses: Sequence[Hypothesis]) -> tuple[Hypothesis, ...]:
    """Hypotheses of which one is refuted by the others, or none if no such are found."""
    opposite = {Op.LE: Op.GT, Op.LT: Op.GE, Op.GE: Op.LT, Op.GT: Op.LE, Op.EQ: Op.NE, Op.NE: Op.EQ}
    for suspect in reversed(hypotheses):
        if suspect.claim.op in opposite and Sort.SCALAR.accepts(suspect.claim.args[0].sort):
            others = tuple(hypothesis for hypothesis in hypotheses if hypothesis is not suspect)
            denial = Reading(make(opposite[suspect.claim.op], *suspect.claim.args), others)
            if found := prove(denial, effort=Effort.QUICK):
                return tuple(h for h in hypotheses if h is suspect or h.claim in found.proof.hypotheses)
    return ()


def _plan(modes: Sequence[Mode], effort: Effort) -> Iterator[tuple[Mode, tactics.Tactic]]:
    quick = tactics.directly(QUICK)
    yield from ((mode, lambda _scope, _claim: None) for mode in modes)  # what is evident needs no search
    yield modes[0], quick
    if effort is Effort.FULL:
        yield from ((mode, quick) for mode in modes[1:])
        for tactic in (
            tactics.by_induction(quick),
            tactics.directly(THOROUGH),
            tactics.by_first_round(quick),
        ):
            yield from ((mode, tactic) for mode in modes[:2])


@lru_cache(maxsize=64)
def _setting(hypotheses: tuple[Hypothesis, ...]) -> Setting:
    setting = Setting.of(hypotheses)
    invariants.add_to(setting)
    return setting


class _Problem:
    def __init__(self, reading: Reading, premises: Sequence[Premise], only: Collection[str] | None) -> None:
        self._claim = reading.claim
        self._setting = _setting(reading.hypotheses)
        self._premises = {premise.tag: premise for premise in premises}
        self._only = None if only is None else {*only, *self._premises}
        self._scopes: dict[Mode, tuple[Scope, list[Fact]]] = {}
        texts = list(written(self._setting.scope(Mode.FOLDED).context, self._claim))
        self._projections = {text.args[0]: None for text in texts if text.op is Op.PROJECTION}
        self.modes = [Mode.FOLDED]
        if self._setting.recurrences:
            over_rounds = any(
                text.op is Op.SUM and text.args[1].sort is Sort.INDEX and not self._is_dimension(text.args[1])
                for text in texts
            )
            self.modes.insert(over_rounds, Mode.UNFOLDED)
        if self._setting.closed_forms:
            self.modes.append(Mode.SOLVED)

    def _is_dimension(self, term: Term) -> bool:
        return self._setting.scope(Mode.FOLDED).context.canonical(term).op is Op.DIMENSION

    def _scope(self, mode: Mode) -> tuple[Scope, list[Fact]]:
        """The scope, and the conditions of definedness that its context was told on top of the setting's."""
        if mode not in self._scopes:
            scope = self._setting.scope(mode)
            needed = [
                c
                for c in definedness(self._setting.hypotheses).assumable(self._claim)
                if c not in scope.facts
            ]
            assumed = [given(claim) for claim in needed if not scope.context.evident(claim)]
            known = [
                f
                for f in assumed
                if all(c.op not in (Op.EXISTS, Op.MINIMISES) for _, _, c in clauses(f.claim))
            ]
            scope = replace(scope, context=scope.context.assuming([f.claim for f in known]), only=self._only)
            domains = dict(self._projections)
            for definition in (*self._setting.definitions, *self._setting.recurrences):
                for part in definition.right.subterms():
                    if (
                        part.op is Op.PROJECTION
                        and not part.args[0].loose
                        and (
                            mode is Mode.UNFOLDED
                            or definition.right is not part
                            or definition in self._setting.definitions
                        )
                    ):
                        domains[part.args[0]] = None
            rules = [invariants.nearest_point(domain, variable("?p", Sort.VECTOR)) for domain in domains]
            scope = scope.with_facts(assumed).with_rules([*rules, *[p.rule for p in self._premises.values()]])
            self._scopes[mode] = (
                replace(scope, reserved=(*scope.reserved, self._claim), patterns=dict(scope.patterns)),
                known,
            )
        return self._scopes[mode]

    def attempt(self, mode: Mode, tactic: tactics.Tactic) -> Derivation | None:
        try:
            scope, known = self._scope(mode)
            fact = tactics.decompose(scope, self._claim, tactic)
            if fact is None:
                return None
            used = [self._premises[name] for name in fact.names if name in self._premises]
            lemmas = {premise.name: premise.proof for premise in used if premise.proof}
            trusted = [premise.trusted for premise in used if premise.proof is None]
            closed = self._setting.closed(mode, fact, known, lemmas, trusted)
            proof = check(self._claim, (*self._setting.hypotheses, *trusted), closed.proof, lemmas)
        except (Rejected, RecursionError) as error:
            import os

            if os.environ.get("PROVER_DEBUG"):
                print("   REJECTED", mode.name, str(error)[: int(os.environ["PROVER_DEBUG"])])
            return None
        facts = tuple(name for name in fact.names if name not in self._premises)
        return Derivation(proof, facts, tuple(premise.name for premise in used))
