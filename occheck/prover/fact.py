"""Claims together with their certificates, and the logical steps that make new ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from occheck.kernel import Certificate
from occheck.kernel import certificate as rule
from occheck.kernel.axioms import LAWS
from occheck.terms import Op, Rational, Term, as_term, lam, make, substitute
from occheck.terms.build import TRUE, between, le

Names = tuple[str, ...]
PREMISE = "step "  # how the name of an earlier step begins


class Fact(NamedTuple):
    claim: Term
    proof: Certificate
    names: Names = ()  # of the ideas that it rests on, as users are told them

    def named(self, *names: str) -> Fact:
        return Fact(self.claim, self.proof, tuple(dict.fromkeys((*self.names, *names))))

    def citing_only(self) -> Fact:
        """The fact, known by no names but those of the earlier steps that its certificate cites."""
        return self._replace(names=tuple(name for name in self.names if name.startswith(PREMISE)))


Facts = Iterator[Fact | None]  # None stands for an instance whose conditions could not be met


def named(fact: Fact | None, name: str) -> Fact | None:
    return fact and fact.named(name)


def _names(facts: Iterable[Fact]) -> Names:
    return tuple({name: None for fact in facts for name in fact.names})


def given(claim: Term, *names: str) -> Fact:
    return Fact(claim, rule.Given(claim), names)


def evident(claim: Term) -> Fact:
    return Fact(claim, rule.Evident(claim))


def law(name: str, **terms: Term | Rational) -> Fact:
    """The law with a term for each of its symbols, named without any backslash."""
    values = {symbol: as_term(terms[symbol.typed_name]) for symbol in LAWS[name].symbols}
    return Fact(substitute(LAWS[name], values), rule.Cite(name, tuple(values.items())))


def combine(claim: Term, parts: Sequence[tuple[Term | Rational, Sequence[Fact]]]) -> Fact:
    proofs = tuple((as_term(factor), tuple(fact.proof for fact in facts)) for factor, facts in parts)
    return Fact(claim, rule.Combine(claim, proofs), _names(fact for _, facts in parts for fact in facts))


def restate(claim: Term, fact: Fact) -> Fact:
    return fact if claim is fact.claim else Fact(claim, rule.Restate(claim, fact.proof), fact.names)


def together(*facts: Fact) -> Fact:
    claim = make(Op.AND, *[fact.claim for fact in facts])
    return Fact(claim, rule.Both(tuple(fact.proof for fact in facts)), _names(facts))


def part(fact: Fact, position: int) -> Fact:
    return Fact(fact.claim.args[position], rule.Part(fact.proof, position), fact.names)


def suppose(condition: Term, fact: Fact) -> Fact:
    return Fact(make(Op.IMPLIES, condition, fact.claim), rule.Suppose(condition, fact.proof), fact.names)


def detach(implication: Fact, condition: Fact) -> Fact:
    proof = rule.Detach(implication.proof, condition.proof)
    return Fact(implication.claim.args[1], proof, _names((implication, condition)))


def fix(variable: Term, fact: Fact) -> Fact:
    return Fact(make(Op.FORALL, lam(variable, fact.claim)), rule.Fix(variable, fact.proof), fact.names)


def generalise(variables: Sequence[Term], condition: Term, fact: Fact) -> Fact:
    """For all values of the variables that meet the condition, which the fact's proof supposes."""
    fact = fact if condition is TRUE else suppose(condition, fact)
    for variable in reversed(variables):
        fact = fix(variable, fact)
    return fact


def specialise(fact: Fact, value: Term) -> Fact:
    return Fact(fact.claim.args[0](value), rule.Specialise(fact.proof, value), fact.names)


def using(known: Sequence[Fact], rewrites: Sequence[Fact], fact: Fact) -> Fact:
    if not known and not rewrites:
        return fact
    proof = rule.Using(tuple(f.proof for f in known), tuple(f.proof for f in rewrites), fact.proof)
    return Fact(fact.claim, proof, _names((fact, *known, *rewrites)))


def alone(fact: Fact) -> Fact:
    return fact._replace(proof=rule.Alone(fact.proof))


def summed(index: Term, low: Term, high: Term, nonnegative: Fact) -> Fact:
    """From 0 <= u(index), proved with the index in its range, that the sum is nonnegative."""
    whole = law("sum of inequalities", m=low, n=high, u=lam(index, nonnegative.claim.args[1]))
    return detach(whole, fix(index, suppose(between(low, index, high), nonnegative)))


def by_steps(k: Term, statement: Term, step: Callable[[Fact, Term], Fact]) -> Fact:
    """The statement for every k from 0, where it is evident. `step` proves each case from the one before."""
    before = given(make(Op.AND, le(0, k), statement(k)))
    onwards = generalise([k], before.claim, step(part(before, 1), statement(k + 1)))
    return detach(law("induction", m=0, H=statement), together(evident(statement(0)), onwards))


def by_cases(either: Fact, first: Fact, second: Fact) -> Fact:
    """The claim of `first` and `second`, which each suppose one side of `either`."""
    p, q = either.claim.args
    return detach(
        law("cases", P=p, Q=q, R=first.claim), together(either, suppose(p, first), suppose(q, second))
    )
