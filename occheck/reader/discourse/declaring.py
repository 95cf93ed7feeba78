"""Puts in force a declaration such as `x \\in K` or `f: K \\to R`, or any other relation that is assumed."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from occheck.reader.context.facts import is_sequence
from occheck.reader.discourse.binders import declared
from occheck.reader.discourse.giving import Giver, NotAllowedError, doubt_of
from occheck.reader.discourse.notions import is_standard_notation
from occheck.reader.discourse.shapes import declared_items, solved_for
from occheck.reader.meaning.elaborate import Elaborator
from occheck.reader.meaning.names import Written
from occheck.reader.meaning.sets import lies_in
from occheck.reader.meaning.table import LISTED, Key, Table
from occheck.reader.prose.clauses import Clause
from occheck.reader.syntax.pieces import Chain
from occheck.reader.syntax.tree import Node, UnreadError, renamed
from occheck.terms import Op, Sort, Symbol, Term
from occheck.terms.build import SPACE, TRUE, both, conjuncts, forall, member


def assume(giver: Giver, clause: Clause, chain: Chain) -> None:
    state = giver.state
    items = declared_items(state.table, chain)
    if chain.sign == ":=":
        if not is_standard_notation(chain):
            raise UnreadError("its left side is not one symbol")
        return
    if chain.sign == ":" and items:
        _function_type(giver, clause, chain, items)
        return
    claims, e = giver.read(chain.node, chain.span, partial(_claim, clause, chain, items))
    names = (e.written(item, Sort.VECTOR) for item in items)
    named = {e.used[name.key]: name for name in names if name and name.key in e.used}
    if not giver.may_assume(claims, list(named)):
        raise NotAllowedError
    e.commit()
    if sequence := solved_for(state.table, chain):
        state.scope.forget(sequence, state.epoch)
        state.table.note(sequence, introduced=True)
    for symbol, name in named.items():
        giver.introduce(
            name.key, symbol, clause.mood, whole=not name.is_member, typed=chain.sign == "\\subseteq"
        )
        if chain.sign == "\\in":
            _note_set(state.table, e, symbol, claims)
    # A declaration of these kinds says nothing about the other symbols in it.
    is_narrow = state.is_submission or chain.sign == "\\subseteq" or all(s.sort is Sort.INDEX for s in named)
    for claim in claims:
        about = tuple(symbol for symbol in named if is_narrow and symbol in claim.symbols)
        about = (sequence,) if sequence else about
        doubt = "" if named else doubt_of(e, chain)
        giver.give(replace(giver.fact(claim, chain.links[0].span), about=about, doubt=doubt))


def _claim(clause: Clause, chain: Chain, items: tuple[Node, ...], e: Elaborator) -> Term:
    counts = clause.has("integer", "horizon", "dimension")
    for item in items or (chain.first,) * clause.has("step size"):
        if item.is_letter and (counts or clause.has("step size", "real")):
            e.use(Key(item.text), Symbol(item.text, Sort.INDEX if counts else Sort.SCALAR))
    if (
        clause.has("set")
        and chain.sign == "\\in"
        and chain.first.is_letter
        and not chain.first.text.islower()
    ):
        return declared(e, chain.node.with_text("\\subseteq"))
    if chain.compares and all(e.is_bare_function(side.node) for side in chain.sides):
        e.pointwise = True
        return forall([e.point], TRUE, declared(e, chain.node))
    claim = declared(e, _of_every_member(e, chain.node))
    name = e.written(items[0], Sort.VECTOR) if len(items) == 1 and claim is TRUE else None
    if name and name.is_member and e.sort(name.key) is Sort.VECTOR:
        return member(e.vector(items[0]), SPACE)  # it says no more than where the sequence starts
    return claim


def _of_every_member(e: Elaborator, node: Node) -> Node:
    """A bound on the norm of a g that is never introduced is one on each g_t."""
    size = node.args[0].args[0] if node.args[0].form == "power" else node.args[0]
    vector = size.args[0] if size.form == "norm" else size
    is_generic = vector.is_letter and vector is not size and not e.lookup(Key(vector.text))
    if is_generic and e.sort(Key(vector.text, 1)) is Sort.VECTOR:
        return renamed(node, vector, vector.with_args((Node("name", LISTED),)))
    return node


def _note_set(table: Table, e: Elaborator, symbol: Symbol, claims: list[Term]) -> None:
    """What the set that a symbol is declared in tells about it."""
    if symbol.sort is Sort.VECTOR:
        table.note(symbol, dimension=e.dimensions[0] if e.dimensions else "")
    elif symbol.sort is Sort.SCALAR and not claims:
        table.note(symbol, any_sign=True)
    elif symbol.sort is Sort.INDEX:
        limits = [other for claim in claims for other in claim.symbols if other != symbol]
        table.note(symbol, by_coordinate=any(map(table.is_dimension, limits)))
    sets = [
        claim.args[1] for claim in claims if claim.op is Op.IN and claim.args[1].op in (Op.SIMPLEX, Op.SYMBOL)
    ]
    if sets and is_sequence(symbol) and table.domain is None:
        table.domain = sets[0]


def _function_type(giver: Giver, clause: Clause, chain: Chain, items: tuple[Node, ...]) -> None:
    table = giver.state.table
    e = Elaborator(table, chain.span)
    domain, values = (e.term(side.node, Sort.SET) for side in chain.sides[1:])
    takes, gives = (s.args[0].value if s.op is Op.WHERE else Sort.VECTOR for s in (domain, values))
    e.commit()
    for name in filter(None, (e.written(item, Sort.VECTOR) for item in items)):
        symbol = Symbol(name.name, gives, (Sort.INDEX,) * len(name.indices) + (takes,))
        if symbol in giver.state.protected:
            continue
        giver.introduce(name.key._replace(called=True), symbol, clause.mood, typed=True)
        table.note(symbol, domain=domain)
        if domain.op is Op.SYMBOL:
            table.domain = domain
        claims, _ = giver.read(chain.node, chain.span, partial(_takes_values, symbol, name, domain, values))
        for claim in claims:
            giver.give(giver.fact(claim, chain.span))


def _takes_values(symbol: Symbol, name: Written, domain: Term, values: Term, e: Elaborator) -> Term:
    with e.binding("#", symbol.params[-1]) as x:
        inside = lies_in(symbol(*map(e.index, name.indices), x), values)
        return both(*(forall([x], lies_in(x, domain), part) for part in conjuncts(inside)))
