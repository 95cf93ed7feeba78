"""The usual meanings of symbols that the text does not define: the regret, x^*, g_t, a named method."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from occheck.reader.context.cast import LOSS_LETTERS, Cast, S, X, Y, at_round, objective
from occheck.reader.context.facts import ROUND, Fact, is_function, is_sequence, is_tied, sentence_for
from occheck.reader.context.scope import Scope
from occheck.reader.meaning.names import is_regret
from occheck.reader.meaning.table import NORM, bare, is_starred
from occheck.terms import Op, Origin, Sort, Span, Symbol, Term, lam, make
from occheck.terms.build import SPACE, TRUE, both, dual, eq, forall, gradient, le, member, norm, total

_REGRET_SHAPES = ((), (Sort.INDEX,), (Sort.VECTOR,), (Sort.INDEX, Sort.VECTOR))


class Conventions:
    """Each rule looks at one symbol of a step, in the light of the facts that the step has so far."""

    def __init__(self, scope: Scope, claim: Term, facts: Sequence[Fact], span: Span) -> None:
        self._scope = scope
        self._table = scope.table
        self._claim = claim
        self._facts = facts
        self._span = span
        self._cast = Cast(scope, [claim, *(fact.claim for fact in facts)])
        self._defined = {fact.defines for fact in facts if fact.is_general}

    def meanings(self, symbol: Symbol) -> list[Fact]:
        if symbol in self._defined or self._table.info(symbol).arbitrary:
            return []
        if loss := self._cast.loss:
            for rule in (self._regret, self._optimum, self._gradient, self._iterate, self._bound):
                if meant := list(rule(symbol, loss)):
                    return meant
        return list(self._comparator(symbol))

    def _guessed(self, claim: Term, symbol: Symbol, meaning: str = "", *, defines: bool = True) -> Fact:
        """With no `meaning`, the guess is safe enough to refute by."""
        fact = Fact(claim, self._span, Origin.UNSTATED, symbol if defines else None)
        if not meaning and any(symbol in old.wakes for old in self._scope.facts):
            meaning = "what it usually is"
        doubt = f"${symbol.name}$ is not introduced, and was taken to be {meaning}"
        return replace(fact, doubt=doubt, remedy=sentence_for(fact)) if meaning else fact

    def _regret(self, symbol: Symbol, loss: Symbol) -> Iterator[Fact]:
        if (
            not is_regret(symbol.name)
            or symbol.sort is not Sort.SCALAR
            or symbol.params not in _REGRET_SHAPES
        ):
            return
        is_letter = bare(symbol.name) == "R"  # also a radius or a regulariser
        if is_letter and not is_sequence(symbol) and not self._is_bounded_here(symbol):
            return
        if (iterate := self._cast.iterate) is None or not is_sequence(loss):
            return
        last = ROUND if is_sequence(symbol) else self._cast.horizon
        arguments = [ROUND if sort is Sort.INDEX else Y for sort in symbol.params]
        if Y in arguments:
            claim = forall(
                [Y], TRUE, eq(symbol(*arguments), total(S, 1, last, loss(S, iterate(S)) - loss(S, Y)))
            )
        else:
            best = make(Op.MIN, objective(loss, last), self._cast.domain)
            claim = eq(symbol(*arguments), total(S, 1, last, loss(S, iterate(S))) - best)
        yield self._guessed(claim, symbol, "the regret" if is_letter else "")

    def _is_bounded_here(self, symbol: Symbol) -> bool:
        return not symbol.params and self._claim.args[:1] == (symbol(),) and not self._scope.is_known(symbol)

    def _optimum(self, symbol: Symbol, loss: Symbol) -> Iterator[Fact]:
        if not is_starred(symbol.name) or symbol.params:
            return
        problem = objective(loss, self._cast.horizon), self._cast.domain
        if symbol.sort is Sort.VECTOR:
            yield self._guessed(make(Op.MINIMISES, symbol(), *problem), symbol)
        elif symbol.sort is Sort.SCALAR and bare(symbol.name) == bare(loss.name):
            yield self._guessed(eq(symbol(), make(Op.MIN, *problem)), symbol)

    def _gradient(self, symbol: Symbol, loss: Symbol) -> Iterator[Fact]:
        if symbol.name not in ("g", "\\mathbf{g}", "\\nabla") or symbol.signature != (
            Sort.VECTOR,
            (Sort.INDEX,),
        ):
            return
        is_data = any(symbol in fact.claim.symbols and loss in fact.subjects for fact in self._scope.live)
        if not is_data and (iterate := self._cast.iterate) is not None:
            yield self._guessed(eq(symbol(ROUND), gradient(at_round(loss), iterate(ROUND))), symbol)

    def _iterate(self, symbol: Symbol, loss: Symbol) -> Iterator[Fact]:
        """The recurrence of a method that is only named, in the document's own symbols."""
        if symbol.sort is not Sort.VECTOR or not is_sequence(symbol) or symbol != self._cast.iterate:
            return
        method = self._scope.method()
        renamed = {fact.subjects[0]: symbol if fact is method[-1] else fact.subjects[0] for fact in method}
        values = {own: lam(S, new(S)) for own, new in renamed.items()}
        for own in (
            own for fact in method for own in fact.claim.symbols if own not in values and own != ROUND.value
        ):
            if (value := self._counterpart(own, loss)) is None:
                return
            values[own] = value
        for fact, defined in zip(method, renamed.values(), strict=True):
            if defined not in self._defined:
                guessed = self._guessed(
                    fact.with_values(values).claim, defined, "as in the method that is named"
                )
                yield replace(guessed, span=fact.span)

    def _counterpart(self, own: Symbol, loss: Symbol) -> Term | None:
        """What the document has for a symbol of a setting."""
        step = self._cast.step_size
        if own.sort is Sort.SET:
            return self._table.domain
        if own.sort is Sort.SCALAR and not own.params and step is not None:
            return step(*[ROUND] * len(step.params))
        if not is_function(own) or bare(own.name) not in LOSS_LETTERS:
            return None
        return (
            lam(S, at_round(loss, S)) if is_sequence(own) else None if is_sequence(loss) else at_round(loss)
        )

    def _comparator(self, symbol: Symbol) -> Iterator[Fact]:
        """A point that nothing introduces lies where the functions that are applied to it are defined."""
        if symbol.sort is not Sort.VECTOR or symbol.params or self._scope.is_known(symbol):
            return
        if any(symbol in fact.subjects for fact in self._facts):
            return
        calls = [part for part in self._claim.subterms() if part.op is Op.SYMBOL and symbol() in part.args]
        domains = [self._table.info(call.value).domain for call in calls]
        is_usual = bare(symbol.name) == "u"
        if is_usual and any(map(is_sequence, self._claim.symbols)):
            domains.append(self._table.domain)
        if domain := next((domain for domain in domains if domain not in (None, SPACE)), None):
            meaning = "" if is_usual else "a point of the domain"
            yield self._guessed(member(symbol(), domain), symbol, meaning, defines=False)

    def _bound(self, symbol: Symbol, loss: Symbol) -> Iterator[Fact]:
        if symbol.sort is not Sort.SCALAR or symbol.params or is_tied(symbol, self._facts):
            return
        domain, present = self._cast.domain, self._cast.present
        if symbol.name == "G" and loss in present:
            bounded = le(norm(gradient(at_round(loss), X), dual(NORM())), symbol())
            claim = forall([X], TRUE if domain is SPACE else member(X, domain), bounded)
            yield self._guessed(claim, symbol, "a bound on the gradients", defines=False)
        if symbol.name == "D" and domain.op is Op.SYMBOL and domain.value in present:
            claim = forall(
                [X, Y], both(member(X, domain), member(Y, domain)), le(norm(X - Y, NORM()), symbol())
            )
            yield self._guessed(claim, symbol, "a bound on the diameter", defines=False)
