"""What the field assumes without saying so: positive constants, a convex domain, a start in it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from occheck.reader.context.cast import LOSS_LETTERS, S, X, at_round
from occheck.reader.context.facts import (
    ROUND,
    Fact,
    contains,
    indexed,
    is_function,
    is_sequence,
    is_tied,
    sentence_for,
)
from occheck.reader.context.rounds import Rounds
from occheck.reader.context.scope import Scope, shaped
from occheck.reader.meaning.names import is_regret
from occheck.reader.meaning.table import FUNCTION_LETTERS, STEP_LETTERS, bare
from occheck.terms import ORDERS, Op, Origin, Sort, Span, Symbol, Term, lam, make, number, opened
from occheck.terms.build import (
    DIMENSION,
    L2,
    SPACE,
    between,
    both,
    clauses,
    dual,
    eq,
    forall,
    gradient,
    le,
    lt,
    member,
    norm,
    ordered,
)
from occheck.terms.term import remembered

_CONSTANTS = {*"BCDGLMR"}


class Assumptions:
    """Each rule looks at one symbol of a step, in the light of the facts that the step has so far."""

    def __init__(
        self, scope: Scope, claim: Term, facts: Sequence[Fact], reason: str, *, convexity: bool
    ) -> None:
        self._scope = scope
        self._table = scope.table
        self._claim = claim
        self._facts = facts
        self._reason = reason
        self._convexity = convexity
        self._terms = [claim, *(fact.claim for fact in facts)]
        self._definitions = {fact.defines: fact for fact in facts if fact.is_general}
        self._bounded_losses = {loss for fact in facts for loss in _bounded_on_fractions(fact.claim)}

    def about(self, symbol: Symbol, span: Span) -> list[Fact]:
        unread = self._scope.unread
        if unread and any(shaped(symbol.name, indexed=is_sequence(symbol)) in old.names for old in unread):
            return []  # its definition, which was not understood, may say otherwise
        claims = [claim for rule in _RULES.get(symbol.sort, ()) for claim in rule(self, symbol)]
        facts = [Fact(claim, span, Origin.UNSTATED) for claim in claims if claim not in self._terms[1:]]
        return [*facts, *self._first_weights(symbol, span)]

    def about_dimension(self, span: Span) -> list[Fact]:
        """There are at least two experts."""
        claim, table = le(2, DIMENSION), self._table
        symbols = [symbol for term in self._terms for symbol in term.symbols if table.is_dimension(symbol)]
        is_said = any(
            f.claim.op is not Op.EQ or not f.defines
            for symbol in symbols
            for f in self._own(symbol)
            if len(f.claim.symbols) == 1
        )
        has_experts = any(s.name in ("N", "K") for s in symbols) or any(
            contains(t, Op.SIMPLEX) for t in self._terms
        )
        return [Fact(claim, span, Origin.UNSTATED)] * (
            has_experts and not is_said and claim not in self._terms
        )

    def _own(self, symbol: Symbol) -> list[Fact]:
        return [fact for fact in self._facts if symbol in fact.subjects]

    def _positive(self, symbol: Symbol) -> Iterator[Term]:
        is_number = symbol.params in ((), (Sort.INDEX,))
        if not is_number or any(_settles_sign(fact, symbol) for fact in self._own(symbol)):
            return
        value = symbol(*[ROUND] * len(symbol.params))
        if symbol.sort is Sort.INDEX:
            yield from [le(1, value)] * (value is self._table.horizon or symbol.name == "T")
        elif self._table.info(symbol).any_sign:
            return
        elif symbol.params and self._table.is_step_size(symbol) and symbol not in self._definitions:
            yield lt(0, value)
            yield from self._shrinking(symbol)
        elif not symbol.params and (self._table.is_step_size(symbol) or self._is_constant(symbol)):
            yield lt(0, value)

    def _shrinking(self, step: Symbol) -> Iterator[Term]:
        """A sum that weighs neighbouring step sizes against each other takes them not to grow."""
        shifts = {shift for symbol, _, shift in indexed(self._claim) if symbol == step}
        is_said = any(len(fact.uses) > 1 for fact in self._own(step))
        if len(shifts) > 1 and contains(self._claim, Op.SUM) and not is_said:
            yield le(step(ROUND + 1), step(ROUND))

    def _is_constant(self, symbol: Symbol) -> bool:
        """A bound, a modulus, or a small parameter that the text divides by, caps or steps by."""
        if symbol in self._definitions:  # a diameter is not that of a single point
            value = self._definitions[symbol].conclusion.args[1]
            return value.op in (Op.MAX, Op.SUP) and contains(value, Op.NORM) and self._tunes_a_step(symbol)
        if is_tied(symbol, self._facts, as_bound=True):
            return True
        if symbol.name in _CONSTANTS:
            return not is_regret(symbol.name) or self._claim.args[:1] != (symbol(),)
        if symbol.name not in STEP_LETTERS:
            return False
        if any(fact.defines and fact.shift and symbol in fact.claim.symbols for fact in self._facts):
            return True
        if any(fact.claim.op in ORDERS and ordered(fact.claim)[0] is symbol() for fact in self._facts):
            return True
        powers = (part for term in self._terms for part in term.subterms() if part.op is Op.POW)
        divisors = (
            power.args[0]
            for power in powers
            if power.args[1].sort is not Sort.INDEX or power.args[1] is number(-1)
        )
        return any(symbol() in (base.args if base.op is Op.MUL else (base,)) for base in divisors)

    def _tunes_a_step(self, constant: Symbol) -> bool:
        steps = (fact for s, fact in self._definitions.items() if s and self._table.is_step_size(s))
        return any(constant in fact.claim.symbols for fact in steps)

    def _good_set(self, symbol: Symbol) -> Iterator[Term]:
        if symbol not in self._definitions:
            yield from (make(op, symbol()) for op in (Op.NONEMPTY, Op.CLOSED))
            yield from [make(Op.CONVEX_SET, symbol())] * (not self._table.info(symbol).not_convex)

    def _convex(self, symbol: Symbol) -> Iterator[Term]:
        """One function that "let" describes otherwise, as smooth for instance, is not taken to be convex."""
        info, letter = self._table.info(symbol), bare(symbol.name)
        if (
            not is_function(symbol)
            or len(symbol.params) > 2
            or symbol in self._definitions
            or info.not_convex
        ):
            return
        if letter not in (*FUNCTION_LETTERS, *LOSS_LETTERS) or (
            is_regret(symbol.name) and is_sequence(symbol)
        ):
            return
        said = [fact.conclusion.op for fact in self._own(symbol) if fact.origin is not Origin.UNSTATED]
        is_described = (
            bool(said) and info.arbitrary and not is_sequence(symbol) and "convex" not in self._reason
        )
        if Op.CONVEX not in said and not is_described and self._convexity:
            yield make(Op.CONVEX, at_round(symbol), info.domain or SPACE, 0, L2)

    def _start(self, symbol: Symbol) -> Iterator[Term]:
        """A method that keeps to a set starts in it."""
        domain = self._definitions[symbol].kept_in if symbol in self._definitions else None
        if domain is None or domain is SPACE or domain.loose or symbol.params != (Sort.INDEX,):
            return
        if any(fact.start is not None and fact.origin is not Origin.UNSTATED for fact in self._own(symbol)):
            return
        rounds = Rounds(self._table, self._facts, self._claim)
        if rounds.starts_freely(symbol):
            yield member(symbol(rounds.start(symbol)), domain)

    def _first_weights(self, symbol: Symbol, span: Span) -> Iterator[Fact]:
        """Weights that are multiplied in each round start at one, though some authors normalise them."""
        update = self._definitions.get(symbol)
        if update is None or not update.is_recurrence or symbol.params != (Sort.INDEX, Sort.INDEX):
            return
        if update.conclusion.args[1].op is Op.MUL and all(f.start is None for f in self._own(symbol)):
            start = Rounds(self._table, self._facts, self._claim).start(symbol)
            claim = forall([S], between(1, S, DIMENSION), eq(symbol(start, S), 1))
            fact = Fact(claim, span, Origin.UNSTATED, symbol)
            yield replace(fact, doubt=f"nothing says where ${symbol.name}$ starts", remedy=sentence_for(fact))

    def _label(self, symbol: Symbol) -> Iterator[Term]:
        """The y_t of a margin y_t <w, x_t> is 1 or -1."""
        if (
            symbol.name != "y"
            or symbol.signature != (Sort.SCALAR, (Sort.INDEX,))
            or symbol in self._definitions
        ):
            return
        own = [fact.conclusion for fact in self._own(symbol)]
        products = (p.args for core in own if core.op in ORDERS for p in core.args if p.op is Op.MUL)
        has_margin = any(symbol(ROUND) in args and Op.INNER in {a.op for a in args} for args in products)
        if has_margin and all(contains(core, Op.INNER) for core in own):
            yield make(Op.OR, eq(symbol(ROUND), -1), eq(symbol(ROUND), 1))

    def _fraction(self, symbol: Symbol) -> Iterator[Term]:
        """Predictions lie where their loss is bounded."""
        if not (losses := self._bounded_losses) or symbol in self._definitions or len(symbol.params) > 2:
            return
        calls = (part for term in self._terms for part in term.subterms() if part.op is Op.SYMBOL)
        arguments = (arg for call in calls if call.value in losses for arg in call.args)
        if any(arg.value == symbol for arg in arguments) and set(symbol.params) <= {Sort.INDEX}:
            experts = [S] * (len(symbol.params) == 2)
            value = symbol(*[ROUND, *experts][: len(symbol.params)])
            among = both(*(between(1, i, DIMENSION) for i in experts))
            yield from (forall(experts, among, bound) for bound in (le(0, value), le(value, 1)))

    def _gradient_bound(self, symbol: Symbol) -> Iterator[Term]:
        """A function that is Lipschitz on a set only is meant to have bounded gradients there."""
        for fact in self._own(symbol) if is_function(symbol) else ():
            if fact.conclusion.op is not Op.LIPSCHITZ or fact.conclusion.args[1] is SPACE:
                continue
            variables, conditions, lipschitz = next(clauses(fact.claim))
            fn, domain, constant, which = lipschitz.args
            if any(
                p.op is Op.GRADIENT and symbol in p.symbols for term in self._terms for p in term.subterms()
            ):
                bounded = le(norm(gradient(fn, X), dual(which)), constant)
                yield forall([*variables, X], both(*conditions, member(X, domain)), bounded)
            for other in self._facts:
                if other.claim.op is Op.SUBGRADIENT and symbol in other.claim.args[1].symbols:
                    yield le(norm(other.claim.args[0], dual(which)), constant)


_RULES: dict[Sort, tuple[Callable[[Assumptions, Symbol], Iterator[Term]], ...]] = {
    Sort.SET: (Assumptions._good_set,),
    Sort.VECTOR: (Assumptions._start,),
    Sort.INDEX: (Assumptions._positive, Assumptions._start),
    Sort.SCALAR: (
        Assumptions._positive,
        Assumptions._convex,
        Assumptions._start,
        Assumptions._gradient_bound,
        Assumptions._fraction,
        Assumptions._label,
    ),
}


@remembered
def _bounded_on_fractions(claim: Term) -> list[Symbol]:
    """The functions of one number that the claim bounds from above between 0 and 1."""
    found: list[Symbol] = []
    for variables, conditions, core in clauses(claim) if claim.op is Op.FORALL else ():
        if core.op is Op.LE and core.args[0].op is Op.SYMBOL:
            points = (a for a in core.args[0].args if a in variables and a.sort is Sort.SCALAR)
            found += (core.args[0].value for a in points if (le(0, a), le(a, 1)) == conditions[-2:])
    return found


def _settles_sign(fact: Fact, symbol: Symbol) -> bool:
    core = fact.conclusion
    if core.op not in ORDERS:
        return core.op is Op.OR
    smaller, larger = ordered(core)
    if smaller.value == symbol:
        return larger.op is Op.NUMBER and larger.value <= 0
    return larger.value == symbol and not smaller.symbols and not smaller.loose


def with_first_reciprocal_zero(claim: Term, scope: Scope) -> Term:
    """Read 1/\\eta_0 as 0 in a sum, by setting the first term apart."""
    if not contains(claim, Op.SUM):
        return claim
    if claim.op is Op.SUM and claim.args[0] is number(1) and not claim.loose:
        variable, body = opened(claim.args[2])
        for reciprocal in (
            part for part in body.subterms() if part.op is Op.POW and part.args[1] is number(-1)
        ):
            for symbol, index, shift in indexed(reciprocal.args[0]):
                has_start = any(fact.start == 0 and symbol in fact.subjects for fact in scope.live)
                if index is variable and shift == -1 and bare(symbol.name) in STEP_LETTERS and not has_start:
                    first = lam(variable, _replaced(body, reciprocal, number(0)))(1)
                    return first + claim.with_args([number(2), *claim.args[1:]])
    return claim.with_args(with_first_reciprocal_zero(arg, scope) for arg in claim.args)


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term is old else term.with_args(_replaced(arg, old, new) for arg in term.args)
