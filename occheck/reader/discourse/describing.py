"""Puts in force, or asserts, what the words of a clause say of its subject."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from occheck.reader.context.facts import FUNCTION_PROPERTIES, Fact, conclusion
from occheck.reader.discourse.descriptions import Description, kind_of, subject_for
from occheck.reader.discourse.giving import Giver
from occheck.reader.discourse.state import State, place
from occheck.reader.meaning.definitions import Definition
from occheck.reader.meaning.elaborate import Elaborator, attempt
from occheck.reader.meaning.names import Names
from occheck.reader.meaning.table import NORM, STEP_LETTERS, Key, bare
from occheck.reader.prose.clauses import Clause
from occheck.reader.prose.phrases import GIVING, NAMING, NOUNS, Mood
from occheck.reader.source.events import Block
from occheck.reader.syntax.pieces import Chain, Side
from occheck.reader.syntax.tree import Node, UnreadError, head_of, ungrouped
from occheck.terms import Doubt, Op, Origin, Sort, Span, Symbol, Term
from occheck.terms.build import L2, SPACE, both, eq

_CHECKED = ("convex", "strongly convex", "concave", "smooth", "Lipschitz")


class Property(NamedTuple):
    """Something that the text asserts in words."""

    clause: Clause
    subject: Node
    kind: Sort
    span: Span


def describe(giver: Giver, clause: Clause, span: Span) -> Iterator[Property]:
    """Gives what the clause gives, and yields what it asserts."""
    state = giver.state
    if clause.mood in (Mood.GOAL, Mood.RESTATE):
        return
    for node in _subjects(state, clause):
        chain = clause.chain or Chain([Side(node, node.text)], [], span, display=False)
        kind = kind_of(Names(state.table), clause, node)
        if kind is Sort.NORM:
            _norm(giver, clause, node, chain)
        elif kind is not None and _is_asserted(state, clause, node, kind):
            if clause.has(*_CHECKED) and (clause.described or clause.mood is Mood.ASSERT) and clause.chain:
                yield Property(clause, node, kind, chain.span)
        elif clause.has("output") and not head_of(node):
            _note_output(giver, chain)
        elif (
            kind is not None
            and (clause.traits or clause.mood is Mood.LET)
            and _is_meant(state, clause, node, kind)
        ):
            try:
                _give(giver, clause, node, kind, chain)
            except UnreadError as error:
                if clause.mood in (*GIVING, *NAMING) or clause.described:
                    giver.not_understood(
                        chain,
                        error,
                        [head.text] if (head := head_of(node)) else [],
                        lasting=clause.mood in GIVING,
                    )
    _note_unknown(state, clause, span)


def _is_meant(state: State, clause: Clause, node: Node, kind: Sort) -> bool:
    """A passing mention, such as "at an optimum x" or "a convex function is ...", gives nothing."""
    if clause.mood in (Mood.LET, Mood.DEFINE):
        return True
    if (
        kind is Sort.FUNCTION
        and node.is_letter
        and not _symbol_of(state, node, kind)
        and _symbol_of(state, node, Sort.SCALAR)
    ):
        return clause.has("function", "loss") and bare(node.text) not in STEP_LETTERS
    is_bare = clause.chain is not None and not clause.chain.links and not clause.described
    return clause.mood in (*GIVING, *NAMING) or not (is_bare and kind is Sort.VECTOR)


def _note_output(giver: Giver, chain: Chain) -> None:
    try:
        giver.state.table.output = attempt(
            giver.state.table, place(chain.span), lambda e: e.vector(chain.first)
        )[0]
    except UnreadError:
        giver.state.table.output = None


def _subjects(state: State, clause: Clause) -> list[Node]:
    chain = clause.chain
    if chain is None:
        return (
            [node]
            if (node := subject_for(state.scope, clause)) and (clause.described or clause.unknown)
            else []
        )
    middle = len(chain.links) == 2 and chain.first.form == "number"
    nodes = [ungrouped(item) for item in (chain.sides[1].node if middle else chain.first).items]
    if (
        len(nodes) == 1 and nodes[0].text.startswith("\\mathcal{F") and clause.has("function", "loss")
    ):  # a class of losses
        return [node] if (node := subject_for(state.scope, clause)) else []
    return [node for node in nodes if node.form != "unread" and (head_of(node) or not chain.links)]


def _symbol_of(state: State, node: Node, kind: Sort) -> Symbol | None:
    names = Names(state.table)
    name = names.written(
        node.args[0] if node.form == "nabla" else node, Sort.VECTOR if kind is Sort.VECTOR else None
    )
    return names.lookup(name.key._replace(called=kind is Sort.FUNCTION)) if name else None


def _is_asserted(state: State, clause: Clause, node: Node, kind: Sort) -> bool:
    """A property of something that has a definition is a claim. That of an abstract symbol is news."""
    symbol = _symbol_of(state, node, kind)
    is_explicit = (symbol is None and not head_of(node) and node.form != "nabla") or (
        symbol is not None and state.scope.definition(symbol) is not None
    )
    if clause.mood in GIVING and not (
        is_explicit and clause.chain and clause.chain.links and kind is Sort.FUNCTION
    ):
        return False
    if kind not in (Sort.FUNCTION, Sort.SET):
        return (is_explicit and not (clause.chain and clause.chain.links)) or (
            clause.mood is Mood.ASSERT and clause.described
        )
    return is_explicit or (clause.mood is Mood.ASSERT and clause.described) or state.protected is not None


def _give(giver: Giver, clause: Clause, node: Node, kind: Sort, chain: Chain) -> None:
    state, table = giver.state, giver.state.table
    name = Names(table).written(
        node.args[0] if node.form == "nabla" else node, Sort.VECTOR if kind is Sort.VECTOR else None
    )
    is_named = (
        name is not None
        and not (kind is Sort.SET and "Delta" in name.name)
        and not name.name.startswith("\\mathbb")
    )
    if name is not None and is_named and not chain.links and clause.mood is not Mood.ASSERT:
        key = name.key._replace(called=kind is Sort.FUNCTION)
        params = (Sort.INDEX,) * len(name.indices) + (Sort.VECTOR,) * key.called
        symbol = Symbol(name.name, Sort.SCALAR if key.called else kind, params)
        old = table.symbols.get(key)
        if old is not None and (
            old.sort is symbol.sort or (kind is Sort.SCALAR and not clause.has("step size", "real"))
        ):
            symbol = old
        is_entry = (
            name.indices and table.symbols.get(name.whole.key) and kind is not Sort.VECTOR and not key.called
        )
        if (
            (clause.mood in (*GIVING, *NAMING) or clause.described or kind is Sort.INDEX)
            and len(name.arguments) < 2
            and not is_entry
        ):
            whole = not any(index.form == "number" for index in name.indices) and not clause.has("minimiser")
            if kind is Sort.VECTOR and not name.indices and clause.mood not in GIVING:
                whole = False
            giver.introduce(key, symbol, clause.mood if clause.chain else Mood.ASSUME, whole=whole)
    descriptions: list[Description] = []

    def build(e: Elaborator) -> Term:
        descriptions.append(Description(e, state.scope, clause, node, kind))
        return both(*descriptions[-1].claims())

    free = [part.text for part in node.walk() if part.is_letter]
    claims, e = giver.read(Chain([Side(node, "")], [], chain.span, display=False), build, free=free)
    e.commit()
    symbol_now = _symbol_of(state, node, kind)
    if (
        state.protected is not None
        and giver.origin is not Origin.INNER
        and any(s in state.protected for c in claims for s in Fact(c, chain.span).subjects)
    ):
        new = [claim for claim in claims if not is_in_force(state, claim)]
        if new and not (symbol_now and symbol_now not in state.protected):
            giver.refused.append((chain, new, clause.mood in (*GIVING, *NAMING)))
            return
    if symbol_now is not None:
        _note(giver, clause, symbol_now, descriptions[-1])
    if descriptions[-1].names_norm is NORM():
        giver.declare_norm(Mood.ASSUME)
    elif descriptions[-1].names_norm is not None and clause.has("strongly convex"):
        table.named_norm = descriptions[-1].names_norm
    for claim in claims:
        core = conclusion(claim)
        head = core.args[0] if core.op in (Op.EQ, Op.MINIMISES, Op.SUBGRADIENT) else None
        if head is not None and head.op is Op.SYMBOL and not clause.has("linear"):
            own = (
                Names(table).written(node, Sort.VECTOR if kind is Sort.VECTOR else None)
                if head.value == symbol_now
                else None
            )
            made = Definition(head.value, claim, (), ())
            fact = Fact(claim, chain.span, giver.origin, head.value, epoch=state.epoch)
            giver.adopt(e, clause, own.key if own else Key(head.value.name), made, fact)
        else:
            giver.add(claim, chain.span)


def is_in_force(state: State, claim: Term) -> bool:
    """Whether a hypothesis says the same of the same symbols, whatever it says of the rounds."""
    core = conclusion(claim)

    def outline(term: Term) -> tuple[object, ...]:
        symbols = [symbol for symbol in term.args[0].symbols if symbol.sort is not Sort.INDEX]
        return term.op, symbols, term.args[2:3]

    if core.op not in FUNCTION_PROPERTIES:
        return state.scope.holds(claim)
    return any(
        fact.conclusion.op is core.op and outline(fact.conclusion) == outline(core)
        for fact in state.scope.live
    )


def _note(giver: Giver, clause: Clause, symbol: Symbol, description: Description) -> None:
    table = giver.state.table
    if clause.has("step size") and symbol.sort is Sort.SCALAR:
        table.note(symbol, step_size=True)
    if clause.has("real") and not clause.has("positive"):
        table.note(symbol, any_sign=True)
    if clause.has("not convex"):
        table.note(symbol, not_convex=True)
    if symbol.sort is Sort.INDEX and not symbol.params:
        if clause.has("horizon"):
            table.horizon = symbol()
        if clause.has("dimension"):
            table.name_dimension(symbol.name)
    domain = description.names_domain
    if domain is not None and Sort.VECTOR in symbol.params and table.info(symbol).domain is None:
        table.note(symbol, domain=domain)
        table.domain = table.domain if domain is SPACE else domain


def _norm(giver: Giver, clause: Clause, node: Node, chain: Chain) -> None:
    state = giver.state
    if (
        state.protected is not None
        or (len(node.args) > 1 and node.args[1].text != "*")
        or clause.mood is Mood.ASSERT
    ):
        return
    if clause.has("Euclidean norm") and len(node.args) == 1:
        state.scope.add(Fact(eq(NORM(), L2), chain.span, defines=NORM, epoch=state.epoch))
    elif clause.has("norm", "nothing"):
        is_any = clause.has("norm") and len(node.args) == 1 and clause.mood in (*GIVING, *NAMING)
        giver.declare_norm(Mood.LET if is_any else Mood.ASSUME)


def _note_unknown(state: State, clause: Clause, span: Span) -> None:
    words = [*clause.unknown, *(trait.text for trait in clause.traits if trait.name == "unknown")]
    assumes = clause.mood in (Mood.ASSUME, Mood.IF)
    if clause.mood is Mood.IF and clause.described and all(trait.name in NOUNS for trait in clause.traits):
        words = words or ["if"]
    recalls = clause.mood in (Mood.ASSERT, Mood.SINCE) and not clause.has("unknown")
    if not words or recalls or clause.has("iterates") or state.block is Block.DEFINITION:
        return
    names = Names(state.table)
    heads = [head for node in _subjects(state, clause) if (head := head_of(node))]
    written = [name for head in heads if (name := names.written(head))]
    symbols = [names.lookup(name.key) or names.lookup(name.key._replace(called=True)) for name in written]
    if not assumes and all(symbol and state.scope.definition(symbol) for symbol in symbols):
        return
    where = clause.chain.span if clause.chain else span
    doubt = Doubt(f'"{" ".join(dict.fromkeys(words))}" on line {where.line} was not understood', where)
    if clause.mood is Mood.IF:
        state.scope.doubt(doubt, [], state.epoch)  # for this case only
    else:
        state.not_understood(
            doubt, [head.text for head in heads], lasting=clause.mood in (Mood.LET, Mood.ASSUME)
        )
