"""The reasons for which a counterexample to a step might be a false alarm."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from occheck.reader.context.cast import played_in
from occheck.reader.context.facts import (
    ROUND,
    Fact,
    contains,
    indexed,
    is_function,
    is_sequence,
    is_tied,
    symbols_of,
)
from occheck.reader.context.mismatches import mismatches
from occheck.reader.context.rounds import Rounds
from occheck.reader.context.scope import Scope, spellings_of
from occheck.reader.meaning.table import STEP_LETTERS, bare, is_starred
from occheck.terms import ORDERS, RELATIONS, Doubt, Op, Sort, Span, Symbol, Term, number
from occheck.terms.build import has_square_root, ordered
from occheck.terms.latex import latex

_MARKED = re.compile(r"\\(?:bar|hat|tilde)|\^\{|_\{")
_LONGEST_MEMORY = 100  # lines after which a plain letter for a point may have been reused


def doubts(scope: Scope, claim: Term, facts: Sequence[Fact], rounds: Rounds, span: Span) -> Iterator[Doubt]:
    symbols = symbols_of(claim, facts)
    names = spellings_of(symbols) if scope.unread else set()
    defined = {fact.defines for fact in facts if fact.is_general}
    has_vectors = any(symbol.sort is Sort.VECTOR or Sort.VECTOR in symbol.params for symbol in symbols)
    yield from (
        old.doubt
        for old in scope.unread
        if old.names & names or (not old.names and any(s.sort is not Sort.INDEX for s in symbols))
    )
    for fact in (fact for fact in facts if fact.doubt):
        is_carried = claim.op is Op.EQ and all(
            symbol in claim.symbols and _is_only_carried(scope, symbol, claim) for symbol in fact.wakes
        )
        if not (fact.wakes and is_carried):
            yield Doubt(fact.doubt, fact.span, fact.remedy)
    for symbol in symbols:
        if symbol.sort in (Sort.INDEX, Sort.NORM) or symbol in defined:
            continue
        if (
            not scope.is_known(symbol)
            and not any(symbol in f.subjects and f.doubt for f in facts)
            and not (symbol.name == "u" and any(symbol in f.subjects for f in facts))
        ):
            is_carried = _is_only_carried(scope, symbol, claim) and not _needs_sign(symbol, claim, facts)
            if symbol in claim.symbols and not is_carried:
                yield Doubt(f"${_written(symbol)}$ is never introduced", span, _introduction(scope, symbol))
        elif claim.op in ORDERS and _is_only_in_definitions(scope, symbol, facts):
            yield Doubt(f"${_written(symbol)}$ is never introduced", span, _introduction(scope, symbol))
        elif _is_iterate(scope, symbol, claim, facts):
            yield Doubt(f"nothing says how ${_written(symbol)}$ is chosen", span)
        elif is_starred(symbol.name) and not any(symbol in fact.subjects for fact in facts):
            is_hidden = symbol not in claim.symbols and claim.op in ORDERS
            if is_hidden or not _is_only_carried(scope, symbol, claim):
                yield Doubt(f"nothing says what ${_written(symbol)}$ is the optimum of", span)
        elif not scope.table.info(symbol).introduced and _is_bounded_by_constants(symbol, claim, facts):
            yield Doubt(f"nothing says how large ${_written(symbol)}$ is", span, _introduction(scope, symbol))
        elif has_vectors and _is_idle_constant(scope, symbol, claim, facts):
            remedy = "" if symbol.name.islower() and scope.is_known(symbol) else _introduction(scope, symbol)
            yield Doubt(f"nothing says what ${symbol.name}$ bounds", span, remedy)
        elif function := _lost_function(symbol, claim, facts):
            yield Doubt(f"nothing relates ${_written(symbol)}$ to ${_written(function)}$", span)
    for symbol in symbols:
        if (said := scope.moduli.get(symbol.name)) and _has_lost_its_function(symbol, symbols, facts):
            yield Doubt(f"what line {said.line} says of ${symbol.name}$ is not among the hypotheses", said)
        if cause := _point_in_doubt(scope, symbol, claim, facts, span):
            yield Doubt(cause, span, _introduction(scope, symbol))
        if _is_untuned(symbol, claim, facts):
            yield Doubt(f"nothing here gives ${_written(symbol)}$ a value", span)
        if _is_displaced(scope, symbol):
            yield Doubt(f"${_written(symbol)}$ has been defined with another kind of argument", span)
    for symbol in rounds.states:
        if _lacks_start(symbol, claim, facts):
            start = latex(symbol(rounds.start(symbol)))
            yield Doubt(f"nothing says where ${_written(symbol)}$ starts", span, f"Let ${start} = 0$.")
    for fact in facts:
        if later := _later_step_size(scope, fact, symbols):
            yield Doubt(
                f"the update on line {fact.span.line} may not be the one that ${_written(later)}$ is for",
                span,
            )
    yield from (Doubt(cause, span) for cause in mismatches(scope, claim, facts))
    if _has_unrelated_sides(claim, facts):
        yield Doubt("no hypothesis relates its two sides", span)
    for symbol, index in dict.fromkeys(rounds.outside(claim)):
        yield Doubt(f"nothing is said of ${symbol.name}_{{{latex(index)}}}$", span)


def _has_unrelated_sides(claim: Term, facts: Sequence[Fact]) -> bool:
    """Nobody derives such a relation, even by mistake: it is an assumption, or stands on a lost one."""
    is_about_a_run = any(s.params or s.sort is Sort.INDEX for s in symbols_of(claim, facts))
    if claim.op not in RELATIONS or not is_about_a_run:
        return False
    reached, other = (set(side.symbols) for side in claim.args)
    links = [set(fact.claim.symbols) for fact in facts]
    if any(ROUND.value in link for link in links):  # the rounds end at any of the counts
        links.append({ROUND.value, *(s for s in claim.symbols if s.sort is Sort.INDEX)})
    while more := [link for link in links if link & reached and not link <= reached]:
        reached.update(*more)
    return bool(reached and other) and reached.isdisjoint(other)


def _later_step_size(scope: Scope, update: Fact, used: Collection[Symbol]) -> Symbol | None:
    """A step size that was chosen after the update was given, and that the update has no place for."""
    if not (update.defines and update.shift and any(map(scope.table.is_step_size, update.claim.symbols))):
        return None
    chosen = (fact.defines for fact in scope.live if fact.defines and fact.epoch > update.epoch)
    return next((step for step in chosen if scope.table.is_step_size(step) and step not in used), None)


def _is_untuned(symbol: Symbol, claim: Term, facts: Sequence[Fact]) -> bool:
    """A bound with a square root and no step size in it is meant for one value of the step size."""
    if symbol.sort is not Sort.SCALAR or is_function(symbol) or symbol in claim.symbols:
        return False
    if claim.op not in ORDERS or not has_square_root(claim):
        return False
    updates = (
        f
        for f in facts
        if f.is_recurrence and (f.subjects[0].sort is Sort.VECTOR or len(f.subjects[0].params) > 1)
    )
    is_free = all(number(0) in fact.conclusion.args for fact in facts if symbol in fact.subjects)
    return is_free and any(symbol in f.claim.symbols for f in updates)


def _point_in_doubt(scope: Scope, symbol: Symbol, claim: Term, facts: Sequence[Fact], span: Span) -> str:
    """Letters for points are reused without a word, and often lie in a set that goes without saying."""
    if symbol.sort is not Sort.VECTOR or symbol not in claim.symbols:
        return ""
    own = [fact for fact in facts if symbol in fact.subjects]
    definitions = [fact.span for fact in own if fact.defines == symbol]
    if claim.op is Op.MINIMISES and symbol in claim.args[0].symbols and not definitions:
        return f"nothing else says how ${_written(symbol)}$ is chosen"
    if symbol.params or is_starred(symbol.name) or scope.table.info(symbol).arbitrary:
        return ""
    if any(place.path == span.path and span.line - place.line > _LONGEST_MEMORY for place in definitions):
        return f"${symbol.name}$ may no longer mean what it did on line {definitions[0].line}"
    has_entropy = any(
        contains(term, Op.LOG) and contains(term, Op.COORD) for term in (claim, *(f.claim for f in facts))
    )
    is_argument = any(part.op is Op.SYMBOL and symbol() in part.args for part in claim.subterms())
    if claim.op in ORDERS and has_entropy and is_argument and not own:
        return f"nothing says where ${symbol.name}$ lies"
    return ""


def _has_lost_its_function(modulus: Symbol, symbols: Collection[Symbol], facts: Sequence[Fact]) -> bool:
    """The step is about some function, and no hypothesis relates the constant to a function or a gradient."""
    if modulus.params or modulus.sort is not Sort.SCALAR or not any(map(is_function, symbols)):
        return False
    about = (fact for fact in facts if not fact.defines or is_function(fact.defines))
    bounds = (fact.claim for fact in about if modulus in fact.claim.symbols)
    return not any(symbol.params for claim in bounds for symbol in claim.symbols)


def _lost_function(vector: Symbol, claim: Term, facts: Sequence[Fact]) -> Symbol | None:
    """A vector that is compared with a constant of a function is meant to be its gradient, or such like."""
    if vector.sort is not Sort.VECTOR or claim.op not in ORDERS or any(map(is_function, claim.symbols)):
        return None
    if vector not in claim.symbols or any(vector in fact.claim.symbols for fact in facts):
        return None
    moduli = (fact.conclusion for fact in facts if fact.conclusion.op in (Op.LIPSCHITZ, Op.SMOOTH))
    shared = (said for said in moduli if not said.args[2].symbols.keys().isdisjoint(claim.symbols))
    return next((symbol for said in shared for symbol in said.symbols if is_function(symbol)), None)


def _is_displaced(scope: Scope, symbol: Symbol) -> bool:
    if is_sequence(symbol) and not any(symbol in f.subjects and not f.expired for f in scope.facts):
        others = (fact.subjects[0] for fact in scope.live if fact.is_general)
        return any(other.name == symbol.name and _places(other) == _places(symbol) for other in others)
    if not is_function(symbol):
        return False
    defined = (fact.subjects[0] for fact in scope.live if fact.is_general)
    return any(s.name == symbol.name and s != symbol and len(s.params) == len(symbol.params) for s in defined)


def _places(symbol: Symbol) -> int:
    return len(symbol.params) + (symbol.sort is Sort.VECTOR)


def _written(symbol: Symbol) -> str:
    return symbol.name + "_t" * is_sequence(symbol)


def _introduction(scope: Scope, symbol: Symbol) -> str:
    name = _written(symbol)
    domain = latex(scope.table.domain) if scope.table.domain is not None else "\\mathbb{R}^d"
    if is_function(symbol):
        return f"Let ${name}$ be convex."
    if symbol.sort is Sort.VECTOR:
        return f"Let ${name} \\in {domain}$."
    if symbol.sort is Sort.SET:
        return f"Let ${name}$ be a nonempty closed convex set."
    if symbol.name in ("G", "L"):
        return f"Assume that the losses are ${name}$-Lipschitz."
    if symbol.name == "D":
        return f"Assume that ${domain}$ has diameter at most $D$."
    return f"Let ${name} > 0$." if bare(name) in STEP_LETTERS else ""


def _is_only_carried(scope: Scope, symbol: Symbol, claim: Term) -> bool:
    """A plain number or vector that both sides share: the step rearranges it, whatever it stands for."""
    if claim.op not in RELATIONS or any(sort is not Sort.INDEX for sort in symbol.params):
        return False
    left, right = (
        {p for p in side.subterms() if p.op is Op.SYMBOL and p.value == symbol} for side in claim.args
    )
    if left != right:
        return False
    if symbol.sort is Sort.SCALAR:
        return claim.op is Op.EQ or not contains(claim, Op.EXP, Op.LOG)
    if claim.op is Op.EQ:
        return not contains(claim, Op.PROJECTION)
    if contains(claim, Op.SUM) and len({shift for s, _, shift in indexed(claim) if s == symbol}) > 1:
        return False  # a sum over consecutive members is about a run
    inside = symbols_of(claim, filter(None, map(scope.definition, filter(is_function, claim.symbols))))
    explicit = all(scope.definition(other) or not is_function(other) for other in inside)
    return explicit and not contains(claim, Op.LOG, Op.PROJECTION)


def _needs_sign(symbol: Symbol, claim: Term, facts: Sequence[Fact]) -> bool:
    """Whoever divides by a symbol in an inequality takes its sign for granted."""
    return claim.op in ORDERS and _divides_by(claim, symbol) and not any(symbol in f.subjects for f in facts)


def _divides_by(term: Term, symbol: Symbol) -> bool:
    powers = (part.args for part in term.subterms() if part.op is Op.POW)
    return any(symbol in base.symbols and exponent is number(-1) for base, exponent in powers)


def _is_only_in_definitions(scope: Scope, point: Symbol, facts: Sequence[Fact]) -> bool:
    """A marked letter, such as a bar over u, stands for some particular point."""
    is_marked = point.sort is Sort.VECTOR and not point.params and bool(_MARKED.search(point.name))
    return (
        is_marked and not scope.table.info(point).introduced and all(point not in f.subjects for f in facts)
    )


def _is_label(symbol: Symbol, terms: Iterable[Term]) -> bool:
    """It is the second argument of a loss, which the method does not choose."""
    calls = (part.args for term in terms for part in term.subterms() if part.op is Op.SYMBOL)
    arguments = ([arg for arg in args if arg.sort is not Sort.INDEX] for args in calls)
    return {
        args[0].value == symbol
        for args in arguments
        if len(args) == 2 and any(a.value == symbol for a in args)
    } == {False}


def _is_iterate(scope: Scope, symbol: Symbol, claim: Term, facts: Sequence[Fact]) -> bool:
    if not is_sequence(symbol) or scope.table.info(symbol).arbitrary:
        return False
    own = [fact for fact in facts if symbol in fact.subjects]
    if any(fact.conclusion.op is Op.EQ and fact.start is None for fact in own):
        return False
    is_data = any(fact.conclusion.op is Op.IN and fact.start is None for fact in own)
    is_data |= bare(symbol.name) in ("g", "\\ell") and all(fact.start != 1 for fact in own)  # g_0 = 0
    inside = (fact.conclusion.args[1] for fact in own if fact.conclusion.op is Op.IN)
    if any(fact.start is not None for fact in own) and not (is_function(symbol) or is_data):
        return True
    chosen = any(domain is scope.table.domain or domain.op is Op.SIMPLEX for domain in inside)
    terms = (claim, *(fact.claim for fact in facts))
    is_played = symbol.sort is Sort.VECTOR and any(symbol in played_in(term) for term in terms)
    return is_played or (chosen and not _is_label(symbol, terms))


def _is_bounded_by_constants(symbol: Symbol, claim: Term, facts: Sequence[Fact]) -> bool:
    if claim.op not in ORDERS or not is_sequence(symbol) or any(symbol in fact.subjects for fact in facts):
        return False
    smaller, larger = ordered(claim)
    return symbol in smaller.symbols and not any(other.params for other in larger.symbols)


def _is_idle_constant(scope: Scope, symbol: Symbol, claim: Term, facts: Sequence[Fact]) -> bool:
    """A capital, or a modulus, on one side only, of which no more than the sign is known."""
    if symbol.params or symbol.sort is not Sort.SCALAR or is_tied(symbol, facts) or claim.op not in RELATIONS:
        return False
    if sum(symbol in side.symbols for side in claim.args) != 1 or scope.table.info(symbol).step_size:
        return False
    if any(
        fact.defines and symbol in fact.claim.symbols and (fact.kept_in or fact.defines.sort is Sort.SET)
        for fact in facts
    ):
        return False
    moduli = ("\\beta", "\\mu", "\\sigma")
    is_modulus = symbol.name in moduli and any(map(is_function, claim.symbols))
    return symbol.name.isupper() or is_modulus or _only_enlarges_a_bound(symbol, claim, facts)


def _only_enlarges_a_bound(constant: Symbol, claim: Term, facts: Sequence[Fact]) -> bool:
    """Such a bound on a run fails when the constant is small, so something must keep it large."""
    methods = (f for f in facts if f.defines and (f.defines.sort is Sort.VECTOR or is_function(f.defines)))
    if claim.op not in ORDERS or any(constant in method.claim.symbols for method in methods):
        return False
    smaller, larger = ordered(claim)
    enlarges = constant in larger.symbols and not _divides_by(larger, constant)
    bounded = symbols_of(smaller, (fact for fact in facts if fact.defines in smaller.symbols))
    return enlarges and any(map(is_sequence, bounded))


def _lacks_start(symbol: Symbol, claim: Term, facts: Sequence[Fact]) -> bool:
    """An unconstrained method often starts at zero without saying so."""
    own = [fact for fact in facts if symbol in fact.subjects]
    if any(fact.start is not None or fact.kept_in for fact in own if fact.head is not None):
        return False
    steps_itself = any(used == symbol for fact in own if fact.defines for used, _ in fact.uses)
    terms = (claim, *(fact.claim for fact in own if not fact.defines))
    shows_start = any(used == symbol and base is None for term in terms for used, base, _ in indexed(term))
    totals = (claim, *(fact.claim for fact in facts if fact.defines in claim.symbols))
    rounds = {(base, shift) for used, base, shift in indexed(claim) if used == symbol}
    whole_run = any(contains(term, Op.SUM, Op.PRODUCT) for term in totals) or (
        len(rounds) == 1 and any(s.name.isupper() for base, _ in rounds if base for s in base.symbols)
    )
    return len(symbol.params) == 1 and steps_itself and not shows_start and whole_run
