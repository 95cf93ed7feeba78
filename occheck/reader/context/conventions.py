"""What the field takes for granted: the usual assumptions, and the usual meanings of some symbols."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from occheck.reader.context.facts import ROUND, Fact, contains, indexed, is_function, is_sequence
from occheck.reader.context.rounds import Rounds
from occheck.reader.context.scope import Scope, shaped
from occheck.reader.meaning.names import is_regret
from occheck.reader.meaning.table import FUNCTION_LETTERS, NORM, STEP_LETTERS, bare
from occheck.terms import ORDERS, Op, Origin, Sort, Span, Symbol, Term, lam, make, number, opened
from occheck.terms.build import (
    L2,
    SPACE,
    TRUE,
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
    total,
)
from occheck.terms.latex import latex

_CONSTANTS = {*"BCDGLMR"}
_LOSS_LETTERS = ("f", "\\ell", "l", "c")
_X, _Y, _S = (
    Symbol(name, sort)() for name, sort in (("#x", Sort.VECTOR), ("#y", Sort.VECTOR), ("#s", Sort.INDEX))
)


class Conventions:
    """Each rule looks at one symbol of a step, in the light of the facts that the step has so far."""

    def __init__(self, scope: Scope, claim: Term, facts: Sequence[Fact], span: Span, reason: str) -> None:
        self._scope = scope
        self._table = scope.table
        self._claim = claim
        self._facts = facts
        self._span = span
        self._reason = reason
        self._terms = [claim, *(fact.claim for fact in facts)]
        self._symbols = {symbol: None for term in self._terms for symbol in term.symbols}

    def meanings(self, symbol: Symbol) -> list[Fact]:
        """What a symbol that the text does not define stands for."""
        if self._is_defined(symbol) or self._table.info(symbol).arbitrary:
            return []
        rules = (self._regret, self._optimum, self._gradient, self._iterate, self._comparator, self._bound)
        return next((found for rule in rules if (found := list(rule(symbol)))), [])

    def assumptions(self, symbol: Symbol) -> list[Fact]:
        rules = (self._positive, self._good_set, self._convex, self._start, self._gradient_bound)
        if any(shaped(symbol.name, indexed=is_sequence(symbol)) in old.names for old in self._scope.unread):
            return []  # its definition, which was not understood, may say otherwise
        claims = {fact.claim for fact in self._facts}
        return [self._usual(claim) for rule in rules for claim in rule(symbol) if claim not in claims]

    def _usual(self, claim: Term) -> Fact:
        return Fact(claim, self._span, Origin.UNSTATED)

    def _guessed(self, claim: Term, symbol: Symbol, meaning: str = "", *, defines: bool = True) -> Fact:
        """With no `meaning`, the guess is safe enough to refute by."""
        fact = Fact(claim, self._span, Origin.UNSTATED, symbol if defines else None)
        if any(symbol in old.wakes for old in self._scope.facts):
            meaning = meaning or "what it usually is"
        doubt = f"${symbol.name}$ is not introduced, and was taken to be {meaning}" if meaning else ""
        return replace(fact, doubt=doubt, remedy=sentence_for(fact))

    def _is_defined(self, symbol: Symbol) -> bool:
        return any(fact.defines == symbol and fact.is_general for fact in self._facts)

    def _about(self, symbol: Symbol) -> list[Fact]:
        return [fact for fact in self._facts if symbol in fact.subjects]

    def _latest(self, candidates: list[Symbol]) -> Symbol | None:
        return next(
            (s for s in reversed(candidates) if s in self._symbols), candidates[-1] if candidates else None
        )

    def loss(self) -> Symbol | None:
        functions = [
            s for s in self._table.symbols.values() if is_function(s) and bare(s.name) in _LOSS_LETTERS
        ]
        functions = [s for s in functions if len(s.params) < 3 and not self._table.info(s).hidden]
        return self._latest(
            [s for s in functions if s in self._symbols]
            or [s for s in functions if is_sequence(s)]
            or functions
        )

    def iterate(self) -> Symbol | None:
        sequences = [
            s for s in self._table.symbols.values() if s.sort is Sort.VECTOR and s.params == (Sort.INDEX,)
        ]
        terms = [self._claim, *(fact.claim for fact in self._scope.facts)]
        played = [symbol for symbol in sequences if any(is_played(symbol, term) for term in terms)]
        return self._latest(played or [s for s in sequences if bare(s.name) in ("x", "w", "\\theta")])

    def _domain(self, loss: Symbol | None = None) -> Term:
        return self._table.domain or (self._table.info(loss).domain if loss else None) or SPACE

    def _horizon(self) -> Term:
        return self._table.horizon or Symbol("T", Sort.INDEX)()

    def _objective(self, loss: Symbol, last: Term) -> Term:
        return lam(_X, total(_S, 1, last, loss(_S, _X)) if is_sequence(loss) else loss(_X))

    def _regret(self, symbol: Symbol) -> Iterator[Fact]:
        shapes = ((), (Sort.INDEX,), (Sort.VECTOR,), (Sort.INDEX, Sort.VECTOR))
        if not is_regret(symbol.name) or symbol.sort is not Sort.SCALAR or symbol.params not in shapes:
            return
        is_plain = bare(symbol.name) == "R" and not is_sequence(symbol)
        if is_plain and (
            symbol.params or self._claim.args[:1] != (symbol(),) or self._scope.is_known(symbol)
        ):
            return
        loss, iterate = self.loss(), self.iterate()
        if loss is None or iterate is None or not is_sequence(loss):
            return
        last = ROUND if is_sequence(symbol) else self._horizon()
        arguments = [ROUND if sort is Sort.INDEX else _Y for sort in symbol.params]
        if _Y in arguments:
            value = total(_S, 1, last, loss(_S, iterate(_S)) - loss(_S, _Y))
        else:
            best = make(Op.MIN, self._objective(loss, last), self._domain(loss))
            value = total(_S, 1, last, loss(_S, iterate(_S))) - best
        yield self._guessed(
            forall([_Y] * (_Y in arguments), TRUE, eq(symbol(*arguments), value)),
            symbol,
            "the regret" if bare(symbol.name) == "R" else "",
        )

    def _optimum(self, symbol: Symbol) -> Iterator[Fact]:
        loss = self.loss()
        if not symbol.name.endswith(("^*", "_*")) or symbol.params or loss is None:
            return
        objective = self._objective(loss, self._horizon())
        if symbol.sort is Sort.VECTOR:
            yield self._guessed(make(Op.MINIMISES, symbol(), objective, self._domain(loss)), symbol)
        elif symbol.sort is Sort.SCALAR and bare(symbol.name) == bare(loss.name):
            yield self._guessed(eq(symbol(), make(Op.MIN, objective, self._domain(loss))), symbol)

    def _gradient(self, symbol: Symbol) -> Iterator[Fact]:
        if bare(symbol.name) not in ("g", "\\nabla") or "{" in symbol.name.replace("\\mathbf{", ""):
            return
        loss, iterate = self.loss(), self.iterate()
        if (
            loss is None
            or iterate is None
            or symbol.params != (Sort.INDEX,)
            or symbol.sort is not Sort.VECTOR
        ):
            return
        if not any(symbol in fact.claim.symbols and loss in fact.subjects for fact in self._scope.live):
            yield self._guessed(eq(symbol(ROUND), gradient(at_round(loss), iterate(ROUND))), symbol)

    def _iterate(self, symbol: Symbol) -> Iterator[Fact]:
        """The recurrence of a method that is only named, in the document's own symbols."""
        loss = self.loss()
        if loss is None or symbol != self.iterate() or not (method := self._scope.method()):
            return
        steps = [
            s
            for s in self._table.symbols.values()
            if self._table.info(s).step_size or bare(s.name) == "\\eta"
        ]
        step = self._latest([s for s in steps if self._scope.definition(s)] or steps)
        values: dict[Symbol, Term] = {}
        for own in {own: None for fact in method for own in fact.claim.symbols if own != ROUND.value}:
            if own.sort is Sort.SET and self._table.domain is not None:
                values[own] = self._table.domain
            elif own.sort is Sort.SCALAR and not own.params and step is not None and step.sort is Sort.SCALAR:
                values[own] = step(*[ROUND] * len(step.params))
            elif (
                is_function(own)
                and bare(own.name) in _LOSS_LETTERS
                and (is_sequence(own) or not is_sequence(loss))
            ):
                values[own] = lam(_S, at_round(loss, _S)) if is_sequence(own) else at_round(loss)
            elif own == method[-1].defines:
                values[own] = lam(_S, symbol(_S))
            elif own not in (fact.defines for fact in method):
                return
        for fact in method:
            defined = symbol if fact is method[-1] else fact.defines
            if defined and not self._is_defined(defined):
                guessed = self._guessed(
                    fact.with_values(values).claim, defined, "as in the method that is named"
                )
                yield replace(guessed, span=fact.span)

    def _comparator(self, symbol: Symbol) -> Iterator[Fact]:
        """A point that nothing introduces lies where the functions that are applied to it are defined."""
        if (
            symbol.sort is not Sort.VECTOR
            or symbol.params
            or self._scope.is_known(symbol)
            or self._about(symbol)
        ):
            return
        calls = [part for part in self._claim.subterms() if part.op is Op.SYMBOL and symbol() in part.args]
        domains = [self._table.info(call.value).domain for call in calls]
        if bare(symbol.name) == "u" and any(is_sequence(other) for other in self._claim.symbols):
            domains.append(self._table.domain)
        if domain := next((domain for domain in domains if domain not in (None, SPACE)), None):
            yield self._guessed(
                member(symbol(), domain),
                symbol,
                "" if bare(symbol.name) == "u" else "a point of the domain",
                defines=False,
            )

    def _bound(self, symbol: Symbol) -> Iterator[Fact]:
        if symbol.sort is not Sort.SCALAR or symbol.params or is_tied(symbol, self._facts):
            return
        loss, domain = self.loss(), self._domain()
        if symbol.name == "G" and loss is not None and loss in self._symbols:
            bounded = le(norm(gradient(at_round(loss), _X), dual(NORM())), symbol())
            inside = TRUE if domain is SPACE else member(_X, domain)
            yield self._guessed(
                forall([_X], inside, bounded), symbol, "a bound on the gradients", defines=False
            )
        if symbol.name == "D" and domain.op is Op.SYMBOL and domain.value in self._symbols:
            near = forall(
                [_X, _Y], both(member(_X, domain), member(_Y, domain)), le(norm(_X - _Y, NORM()), symbol())
            )
            yield self._guessed(near, symbol, "a bound on the diameter", defines=False)

    def _positive(self, symbol: Symbol) -> Iterator[Term]:
        info = self._table.info(symbol)
        if symbol.params not in ((), (Sort.INDEX,)) or any(
            _bounds_below(f, symbol) for f in self._about(symbol)
        ):
            return
        value = symbol(*[ROUND] * len(symbol.params))
        if symbol.sort is Sort.INDEX and (value is self._table.horizon or symbol.name == "T"):
            yield le(1, value)
        if symbol.sort is not Sort.SCALAR or info.any_sign:
            return
        is_step = info.step_size or bare(symbol.name) == "\\eta"
        if self._is_defined(symbol):
            yield from [lt(0, value)] * (is_step and not symbol.params)
        elif is_step or (
            not symbol.params and (is_tied(symbol, self._facts, as_bound=True) or self._is_constant(symbol))
        ):
            yield lt(0, value)
            if symbol.params and len({shift for s, _, shift in indexed(self._claim) if s == symbol}) > 1:
                monotone = any(len(fact.uses) > 1 for fact in self._about(symbol))
                yield from [le(symbol(ROUND + 1), value)] * (contains(self._claim, Op.SUM) and not monotone)

    def _is_constant(self, symbol: Symbol) -> bool:
        if symbol.name in _CONSTANTS:
            return not is_regret(symbol.name) or self._claim.args[:1] != (symbol(),)
        in_update = any(f.defines and f.shift and symbol in f.claim.symbols for f in self._facts)
        capped = any(f.claim.op in (Op.LE, Op.LT) and f.claim.args[0] is symbol() for f in self._facts)
        if symbol.name in STEP_LETTERS and (in_update or capped):
            return True
        divisors = (
            p.args[0]
            for t in self._terms
            for p in t.subterms()
            if p.op is Op.POW and p.sort is Sort.SCALAR and p.args[1] is not number(2)
        )
        return symbol.name in STEP_LETTERS and any(
            symbol() in (base, *base.args * (base.op is Op.MUL)) for base in divisors
        )

    def _good_set(self, symbol: Symbol) -> Iterator[Term]:
        if symbol.sort is Sort.SET and not self._is_defined(symbol):
            yield from (make(op, symbol()) for op in (Op.NONEMPTY, Op.CLOSED))
            yield from [make(Op.CONVEX_SET, symbol())] * (not self._table.info(symbol).not_convex)

    def _convex(self, symbol: Symbol) -> Iterator[Term]:
        info = self._table.info(symbol)
        if not is_function(symbol) or len(symbol.params) > 2 or self._is_defined(symbol) or info.not_convex:
            return
        if bare(symbol.name) not in (*FUNCTION_LETTERS, *_LOSS_LETTERS) or (
            is_regret(symbol.name) and symbol.params[1:]
        ):
            return
        said = [fact.conclusion.op for fact in self._about(symbol) if fact.origin is not Origin.UNSTATED]
        if Op.CONVEX not in said and (
            is_sequence(symbol) or not (said and info.arbitrary) or "convex" in self._reason
        ):
            yield make(Op.CONVEX, at_round(symbol), info.domain or SPACE, 0, L2)

    def _start(self, symbol: Symbol) -> Iterator[Term]:
        """A method that keeps to a set starts in it."""
        definition = next((f for f in self._facts if f.defines == symbol and f.is_general), None)
        if definition is None or symbol.params != (Sort.INDEX,) or (domain := kept_in(definition)) is None:
            return
        rounds = Rounds(self._table, self._facts, self._claim)
        stated = any(
            fact.start is not None and fact.origin is not Origin.UNSTATED for fact in self._about(symbol)
        )
        if rounds.starts_freely(symbol) and not stated and domain is not SPACE and not domain.loose:
            yield member(symbol(rounds.start(symbol)), domain)

    def _gradient_bound(self, symbol: Symbol) -> Iterator[Term]:
        """A function that is Lipschitz on a set only is meant to have bounded gradients there."""
        for fact in self._about(symbol) if is_function(symbol) else ():
            if fact.conclusion.op is not Op.LIPSCHITZ or fact.conclusion.args[1] is SPACE:
                continue
            variables, conditions, lipschitz = next(clauses(fact.claim))
            fn, domain, constant, which = lipschitz.args
            if any(
                p.op is Op.GRADIENT and symbol in p.symbols for term in self._terms for p in term.subterms()
            ):
                bounded = le(norm(gradient(fn, _X), dual(which)), constant)
                yield forall([*variables, _X], both(*conditions, member(_X, domain)), bounded)
            for other in self._facts:
                if other.claim.op is Op.SUBGRADIENT and symbol in other.claim.args[1].symbols:
                    yield le(norm(other.claim.args[0], dual(which)), constant)


def at_round(function: Symbol, index: Term = ROUND) -> Term:
    return lam(_X, function(index, _X) if is_sequence(function) else function(_X))


def kept_in(definition: Fact) -> Term | None:
    """The set that a definition by projection or by minimising keeps its symbol in."""
    core = definition.conclusion
    if core.op is Op.MINIMISES:
        return core.args[2]
    return core.args[1].args[0] if core.op is Op.EQ and core.args[1].op is Op.PROJECTION else None


def is_played(sequence: Symbol, term: Term) -> bool:
    """Whether a function or a gradient is taken at a member of the sequence."""
    takers = (
        part
        for part in term.subterms()
        if part.op is Op.GRADIENT or (part.op is Op.SYMBOL and is_function(part.value))
    )
    return any(part.args[-1].op is Op.SYMBOL and part.args[-1].value == sequence for part in takers)


def is_tied(symbol: Symbol, facts: Sequence[Fact], *, as_bound: bool = False) -> bool:
    """Whether a hypothesis says more of a constant than its sign. With `as_bound`: that it bounds a size."""
    for fact in facts:
        core = fact.conclusion
        if symbol not in fact.subjects or not (core.loose or len(core.symbols) > 1 or fact.defines):
            continue
        sizes = core.op in ORDERS and contains(core.args[core.op in (Op.GE, Op.GT)], Op.NORM, Op.ABS)
        if not as_bound or sizes or core.op in (Op.CONVEX, Op.LIPSCHITZ, Op.SMOOTH):
            return True
    return False


def _bounds_below(fact: Fact, symbol: Symbol) -> bool:
    core = fact.conclusion
    if core.op not in ORDERS:
        return core.op is Op.OR
    smaller, larger = core.args[:: -1 if core.op in (Op.GE, Op.GT) else 1]
    negative = core.op in (Op.LT, Op.GT) and larger is number(0) and smaller.value == symbol
    return negative or (larger.value == symbol and not smaller.symbols and not smaller.loose)


def sentence_for(fact: Fact) -> str:
    """A hypothesis sentence that says the same as the fact."""
    claim = fact.with_values({ROUND.value: Symbol("t", Sort.INDEX)()}).claim
    if not fact.defines:
        return f"Assume that ${latex(claim)}$."
    while claim.op is Op.FORALL:
        claim = opened(claim.args[0], claim)[1]
        claim = (
            Fact(claim, fact.span)
            .with_values({s: Symbol("u", s.sort)() for s in claim.symbols if s.name == "#"})
            .claim
        )
    return f"Let ${latex(claim)}$."


def with_first_reciprocal_zero(claim: Term, scope: Scope) -> Term:
    """Read 1/\\eta_0 as 0 in a sum, by setting the first term apart."""
    if claim.op is Op.SUM and claim.args[0] is number(1) and not claim.loose:
        variable, body = opened(claim.args[2])
        for part in body.subterms():
            base = part.args[0] if part.op is Op.POW and part.args[1] is number(-1) else None
            for symbol, index, shift in indexed(base) if base is not None else ():
                has_start = any(fact.start == 0 and symbol in fact.subjects for fact in scope.live)
                if index is variable and shift == -1 and bare(symbol.name) in STEP_LETTERS and not has_start:
                    first = lam(variable, _replaced(body, part, number(0)))(1)
                    return first + claim.with_args([number(2), *claim.args[1:]])
    return claim.with_args(with_first_reciprocal_zero(arg, scope) for arg in claim.args)


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term is old else term.with_args(_replaced(arg, old, new) for arg in term.args)
