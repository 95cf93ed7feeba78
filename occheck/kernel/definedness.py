"""What must hold for a statement's terms to be defined. A proof may assume these, and then says so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from occheck.terms import EXTREMA, Op, Sort, Symbol, Term, fresh, lam, make, opened, substitute
from occheck.terms.build import DIMENSION, TRUE, between, both, clauses, forall, le, lt, member

Definition = tuple[tuple[Term, ...], tuple[Term, ...], Term]  # parameters, conditions on them, value


def conditions(claim: Term, hypotheses: Sequence[Term]) -> list[Term]:
    """Conditions that hold on every instance on which the claim and its hypotheses mean anything."""
    walk = _Walk(hypotheses)
    found = [condition for term in (*hypotheses, claim) for condition in walk.closed(term)]
    return list(dict.fromkeys(found))


class _Walk:
    def __init__(self, hypotheses: Sequence[Term]) -> None:
        self._symbols = {symbol: None for hypothesis in hypotheses for symbol in hypothesis.symbols}
        self._definitions: dict[Symbol, list[Definition]] = {}
        self._by_convention: set[Symbol] = set()  # as eta is, after "1/eta_0 = 0"
        for hypothesis in hypotheses:
            for variables, guards, claim in clauses(hypothesis, self._symbols):
                left = claim.args[0] if claim.op is Op.EQ else TRUE
                if left.op is Op.SYMBOL:
                    definitions = self._definitions.setdefault(left.value, [])
                    if any(arg in variables and arg.sort is not Sort.INDEX for arg in left.args):
                        definitions.append((left.args, guards, claim.args[1]))
                elif left.op in (Op.POW, Op.MUL) and not variables:
                    self._by_convention.update(s for s in left.symbols if s.params)

    def closed(self, term: Term) -> Iterator[Term]:
        self._symbols.update(term.symbols)
        return self._visit(term, (), (), ())

    def _visit(
        self, term: Term, bound: tuple[Term, ...], guards: tuple[Term, ...], unfolding: tuple[Symbol, ...]
    ) -> Iterator[Term]:
        yield from self._own(term, bound, guards)
        args = term.args
        if term.op is Op.IMPLIES:
            yield from self._visit(args[0], bound, guards, unfolding)
            yield from self._visit(args[1], bound, (*guards, args[0]), unfolding)
            return
        if term.op is Op.OR:  # one side may be there to excuse the other
            return
        for arg in args:
            if arg.op is not Op.LAMBDA:
                yield from self._visit(arg, bound, guards, unfolding)
                continue
            x, body = opened(arg, self._symbols, *bound)
            yield from self._visit(body, (*bound, x), (*guards, _range(term, x)), unfolding)
            if term.op in (Op.GRADIENT, Op.HESSIAN, Op.DERIVATIVE):
                yield from self._visit(arg(args[1]), bound, guards, unfolding)
                yield from self._smoothness(body, x, twice=term.op is Op.HESSIAN)
        if term.op is Op.SYMBOL and term.value not in unfolding:
            for parameters, needs, value in self._definitions.get(term.value, ()):
                if len(set(parameters)) == len(args) and all(_is_plain(p, self._symbols) for p in parameters):
                    values = {p.value: arg for p, arg in zip(parameters, args, strict=True)}
                    if all(s in values or s in self._symbols for s in both(*needs, le(0, 0)).symbols):
                        inside = (*guards, *(substitute(need, values) for need in needs))
                        yield from self._visit(
                            substitute(value, values), bound, inside, (*unfolding, term.value)
                        )

    def _own(self, term: Term, bound: tuple[Term, ...], guards: tuple[Term, ...]) -> Iterator[Term]:
        for claim in _needs(term):
            if claim.op in (Op.LE, Op.LT, Op.NE):
                # A formula in a bound vector or number is meant wherever it is defined, not everywhere.
                varies = any(x.sort is not Sort.INDEX and x.value in claim.symbols for x in bound)
                if varies or self._by_convention.intersection(claim.symbols):
                    continue
            yield _closure(claim, bound, guards)

    def _smoothness(self, body: Term, x: Term, *, twice: bool) -> Iterator[Term]:
        """A function that has no formula is taken to be differentiable if its gradient is written."""
        for part in body.subterms():
            if part.op is Op.SYMBOL and x in part.args and part.sort is Sort.SCALAR is not x.sort:
                if part.value in self._definitions or part.args.count(x) > 1:
                    continue
                others: list[Term] = []
                for sort in part.value.params:
                    others.append(fresh(sort, self._symbols, *others))
                at = others[part.args.index(x)]
                for op in (Op.DIFFERENTIABLE, Op.TWICE_DIFFERENTIABLE)[: 1 + twice]:
                    yield forall(others, TRUE, make(op, lam(at, part.value(*others)), at))


def _is_plain(parameter: Term, taken: dict[Symbol, None]) -> bool:
    return parameter.op is Op.SYMBOL and parameter.value not in taken


def _needs(term: Term) -> list[Term]:
    if term.op is Op.LOG:
        return [lt(0, term.args[0])]
    if term.op is Op.POW and term.args[1].op is Op.NUMBER and term.args[0].op is not Op.NUMBER:
        base, exponent = term.args[0], term.args[1].value
        return [le(0, base)] * (exponent.denominator > 1) + [make(Op.NE, base, 0)] * (exponent < 0)
    if term.op in EXTREMA:
        return [make(Op.EXISTS, term)]
    if term.op is Op.ARGMIN:
        return [make(Op.MINIMISES, term, *term.args)]
    return []


def _range(term: Term, x: Term) -> Term:
    """Where the function inside `term` is evaluated."""
    if term.op in (Op.SUM, Op.PRODUCT):
        return between(term.args[0], x, term.args[1])
    if term.op is Op.VECTOR:
        return between(1, x, DIMENSION)
    domains = [arg for arg in term.args if arg.sort is Sort.SET]
    return member(x, domains[0]) if domains else TRUE


def _closure(claim: Term, bound: tuple[Term, ...], guards: tuple[Term, ...]) -> Term:
    return forall(bound, both(*guards), claim)
