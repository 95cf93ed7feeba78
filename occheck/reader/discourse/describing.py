"""Puts in force, or asserts, what the words of a clause say of its subject."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from occheck.reader.context.cast import LOSS_LETTERS, Cast
from occheck.reader.context.facts import conclusion, is_sequence
from occheck.reader.discourse.defining import adopt
from occheck.reader.discourse.descriptions import Description
from occheck.reader.discourse.giving import Giver, NotAllowedError
from occheck.reader.discourse.state import State
from occheck.reader.discourse.subjects import called_before, kind_of, name_of, subjects, symbol_of
from occheck.reader.meaning.definitions import is_argmin
from occheck.reader.meaning.elaborate import Elaborator, attempt
from occheck.reader.meaning.names import Names
from occheck.reader.meaning.table import NORM, STEP_LETTERS, Key, bare
from occheck.reader.prose.clauses import Clause
from occheck.reader.prose.phrases import FRESH, GIVING, INTRODUCING, NOUNS, Mood
from occheck.reader.source.events import Block
from occheck.reader.syntax.pieces import Chain, Side
from occheck.reader.syntax.tree import Node, UnreadError, head_of
from occheck.terms import Doubt, Op, Sort, Span, Symbol, Term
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
    if clause.chain is None and clause.has("loss") and clause.has("values in", "at most"):
        _note_unnamed_losses(state, span)
    if clause.chain is None and clause.described:
        _note_unclear_noun(state, clause, span)
    for node in subjects(state.scope, clause):
        if is_argmin(node) and clause.has("nonempty"):  # a minimiser is taken to exist wherever one is used
            continue
        chain = clause.chain or Chain([Side(node, node.text)], [], span, display=False)
        kind = kind_of(Names(state.table), clause, node)
        _note_noun(state, clause, node)
        if clause.has("projection") and node.is_letter and not clause.relation and not state.is_submission:
            state.table.projection = node.text
        elif clause.has("output") and not head_of(node):
            _note_output(state, chain)
        elif kind is Sort.NORM:
            _norm(giver, clause, node, chain.span)
        elif kind is not None and _is_asserted(state, clause, node, kind):
            if clause.chain and clause.has(*_CHECKED) and (clause.described or clause.mood is Mood.ASSERT):
                yield Property(clause, node, kind, chain.span)
        elif kind is not None and _is_meant(state, clause, node, kind):
            try:
                _give(giver, clause, node, kind, chain.span)
            except UnreadError as error:
                if clause.mood in INTRODUCING or clause.described:
                    names = [head.text] if (head := head_of(node)) else []
                    giver.not_understood(chain, error, names, lasting=clause.mood in GIVING)
    _note_unknown(state, clause, clause.chain.span if clause.chain else span)


def _note_noun(state: State, clause: Clause, node: Node) -> None:
    """The text may later speak of "the losses" or "the features", and write no symbol."""
    head, is_declared = head_of(node), clause.chain is not None and clause.chain.sign in ("", ":", "\\in")
    if is_declared and head and head.args and head.args[0].is_letter and clause.mood is not Mood.ASSERT:
        said = [(noun, head.text) for noun in clause.nouns]
        state.table.nouns = {**state.table.nouns, **dict.fromkeys(said, node)}


def _note_unclear_noun(state: State, clause: Clause, span: Span) -> None:
    names = [head.text for node in called_before(state.scope, clause) if (head := head_of(node))]
    if len(names) > 1 - clause.qualified and clause.mood not in (Mood.ASSERT, Mood.SINCE):
        doubt = Doubt(f"it is not clear whether line {span.line} speaks of ${names[0]}$", span)
        state.scope.doubt(doubt, names, state.epoch, lasting=True)


def _note_unnamed_losses(state: State, span: Span) -> None:
    """They may turn out to be numbers or vectors, and not the usual functions."""
    loss = Cast(state.scope).loss
    spoken_of = (symbol for fact in state.scope.live if not fact.defines for symbol in fact.subjects)
    has_name = any(symbol.name in LOSS_LETTERS[1:] for symbol in spoken_of)
    if not has_name and (loss is None or not is_sequence(loss)):
        doubt = Doubt(f"line {span.line} bounds the losses before they have a name", span)
        state.scope.doubt(doubt, LOSS_LETTERS[1:], state.epoch, lasting=not state.steps)


def _is_asserted(state: State, clause: Clause, node: Node, kind: Sort) -> bool:
    """A property of something that has a definition is a claim. That of an abstract symbol is news."""
    symbol = symbol_of(Names(state.table), node, kind)
    is_formula = not head_of(node) and node.form != "nabla"
    is_explicit = bool(state.scope.definition(symbol)) if symbol else is_formula
    is_new = symbol is None and not is_formula and not state.is_submission
    concludes = clause.mood is Mood.ASSERT and clause.described and not is_new
    if clause.mood in GIVING:
        return is_explicit and clause.relation is not None and kind is Sort.FUNCTION
    if kind in (Sort.FUNCTION, Sort.SET):
        return is_explicit or concludes or state.is_submission
    return concludes or (is_explicit and clause.relation is None and not _has_new_bound(state, clause))


def _has_new_bound(state: State, clause: Clause) -> bool:
    """As in "each g_t has norm at most G", where nothing has been said of G: it could not be claimed."""
    bounds = (trait.args[0].first for trait in clause.traits if trait.name == "at most")
    is_new = any(bound.is_letter and not state.scope.knows_name(bound.text) for bound in bounds)
    return is_new and clause.has("norm", "Euclidean norm") and not state.is_submission


def _is_meant(state: State, clause: Clause, node: Node, kind: Sort) -> bool:
    """A passing mention, such as "at an optimum x", gives nothing."""
    if clause.has("output") and kind is Sort.VECTOR:
        return state.table.output is not None
    if clause.mood in FRESH or not clause.traits:
        return (clause.mood is Mood.LET and not clause.mentioned) or bool(clause.traits)
    names = Names(state.table)
    if (
        kind is Sort.FUNCTION
        and node.is_letter
        and names.lookup(Key(node.text))
        and not symbol_of(names, node, kind)
    ):
        return clause.has("function", "loss") and bare(node.text) not in STEP_LETTERS
    is_first = clause.has("unit vector", "minimiser", "distribution") and not symbol_of(names, node, kind)
    is_bare = clause.chain is not None and clause.relation is None and not (clause.described or is_first)
    is_bare &= not clause.has("in the same set")
    return clause.mood in INTRODUCING or not (is_bare and kind is Sort.VECTOR)


def _note_output(state: State, chain: Chain) -> None:
    try:
        state.table.output, _ = attempt(state.table, chain.span, lambda e: e.vector(chain.first))
    except UnreadError:
        state.table.output = None


def _give(giver: Giver, clause: Clause, node: Node, kind: Sort, span: Span) -> None:
    state = giver.state
    is_new = symbol_of(Names(state.table), node, kind) is None
    if clause.relation is None and (clause.mood is not Mood.ASSERT or is_new):
        _introduce(giver, clause, node, kind)
    _introduce_moduli(giver, clause)
    descriptions: list[Description] = []

    def build(e: Elaborator) -> Term:
        descriptions.append(Description(e, state.scope, clause, node, kind))
        return both(*descriptions[-1].claims())

    claims, e = giver.read(node, span, build, of_all=clause.chain is None)
    e.commit()
    name, symbol = name_of(e, node, kind), symbol_of(e, node, kind)
    if not giver.may_assume(claims, [symbol] if symbol else []):
        raise NotAllowedError([claim for claim in claims if not state.scope.implies_in_words(claim)])
    if symbol is not None:
        _note(state, clause, symbol, descriptions[-1])
        if symbol.sort is Sort.VECTOR and clause.has("values in") and e.dimensions:
            state.table.note(symbol, dimension=e.dimensions[0])
    for claim in claims:
        core = conclusion(claim)
        head = core.args[0] if core.op in (Op.EQ, Op.MINIMISES, Op.SUBGRADIENT) else None
        if head is None or head.op is not Op.SYMBOL or clause.has("linear"):
            giver.give(giver.fact(claim, span))
        else:
            key = name.key if name and head.value == symbol else Key(head.value.name)
            adopt(giver, clause, key, head.value, replace(giver.fact(claim, span), defines=head.value))


def _introduce(giver: Giver, clause: Clause, node: Node, kind: Sort) -> None:
    """Enter a subject that no formula declares."""
    table = giver.state.table
    name = name_of(Names(table), node, kind)
    if (
        name is None
        or len(name.arguments) > 1
        or not (clause.mood in INTRODUCING or clause.described or kind is Sort.INDEX)
    ):
        return
    is_standard = name.name.startswith("\\mathbb") or (kind is Sort.SET and "Delta" in name.name)
    is_entry = name.indices and name.whole.key in table.symbols and kind not in (Sort.VECTOR, Sort.FUNCTION)
    if is_standard or is_entry:
        return
    params = (Sort.INDEX,) * len(name.indices) + (Sort.VECTOR,) * len(name.arguments)
    symbol = Symbol(name.name, Sort.SCALAR if name.arguments else kind, params)
    old = table.symbols.get(name.key)
    if old and (old.sort is symbol.sort or (kind is Sort.SCALAR and not clause.has("step size", "real"))):
        symbol = old
    in_passing = kind is Sort.VECTOR and not name.indices and clause.mood not in GIVING
    whole = not (name.is_member or in_passing or clause.has("minimiser"))
    giver.introduce(name.key, symbol, clause.mood if clause.chain else Mood.ASSUME, whole=whole)


def _introduce_moduli(giver: Giver, clause: Clause) -> None:
    """The m of "m-strongly convex" is no count, whatever it was before."""
    table = giver.state.table
    for node in (chain.first for trait in clause.traits if trait.name in _CHECKED for chain in trait.args):
        old = table.symbols.get(Key(node.text)) if node.is_letter else None
        if old is not None and old.sort is Sort.INDEX and node.text != "t" and clause.mood in FRESH:
            table.dimensions = tuple(name for name in table.dimensions if name != old.name)
            giver.introduce(Key(old.name), Symbol(old.name, Sort.SCALAR), Mood.SET)


def _note(state: State, clause: Clause, symbol: Symbol, description: Description) -> None:
    """What a description tells that is no hypothesis."""
    table = state.table
    if symbol in state.protected:
        return
    if clause.has("step size") and symbol.sort is Sort.SCALAR:
        table.note(symbol, step_size=True)
    if clause.has("real") and not clause.has("positive"):
        table.note(symbol, any_sign=True)
    if clause.has("not convex"):
        table.note(symbol, not_convex=True)
    if symbol.is_plain_index and not state.is_submission:
        if clause.has("horizon"):
            table.horizon = symbol()
        if clause.has("dimension"):
            table.name_dimension(symbol.name)
    if description.domain is not None and Sort.VECTOR in symbol.params and table.info(symbol).domain is None:
        table.note(symbol, domain=description.domain)
        table.domain = table.domain if description.domain is SPACE else description.domain
    if description.norm is NORM() and not state.is_submission:
        state.scope.declare_norm(state.epoch)
    elif description.norm is not None and clause.has("strongly convex"):
        table.named_norm = description.norm


def _norm(giver: Giver, clause: Clause, node: Node, span: Span) -> None:
    """What is said of the norm with no subscript, or of its dual."""
    state, scripts = giver.state, [script.text for script in node.args[1:]]
    if state.is_submission or scripts not in ([], ["*"]) or clause.mood is Mood.ASSERT:
        return
    if clause.has("Euclidean norm") and not scripts:
        state.scope.add(replace(giver.fact(eq(NORM(), L2), span), defines=NORM))
    elif clause.has("norm", "nothing"):
        state.scope.declare_norm(state.epoch)
        if clause.has("norm") and not scripts and clause.mood in INTRODUCING:
            state.scope.undefine(NORM)
            state.table.note(NORM, arbitrary=True)


def _note_unknown(state: State, clause: Clause, span: Span) -> None:
    words = [*clause.unknown, *(trait.text for trait in clause.traits if trait.name == "unknown")]
    if clause.mood is Mood.IF and clause.described and all(trait.name in NOUNS for trait in clause.traits):
        words = words or ["if"]
    recalls = clause.mood in (Mood.ASSERT, Mood.SINCE) and not clause.has("unknown")
    if not words or recalls or clause.has("iterates") or state.block is Block.DEFINITION:
        return
    names = Names(state.table)
    heads = [head for node in subjects(state.scope, clause) if (head := head_of(node))]
    symbols = [symbol_of(names, head, Sort.SCALAR) or symbol_of(names, head, Sort.FUNCTION) for head in heads]
    is_defined = all(symbol and state.scope.definition(symbol) for symbol in symbols)
    written = re.sub(r"[§¶]\d+", "...", " ".join(dict.fromkeys(words)))
    doubt = Doubt(f'"{written}" on line {span.line} was not understood', span)
    if clause.mood is Mood.IF:
        state.scope.doubt(doubt, [], state.epoch)  # for this case only
    elif clause.mood is Mood.ASSUME or not is_defined:
        lasts = clause.mood in (Mood.LET, Mood.ASSUME) or not (state.steps or any(map(names.is_index, heads)))
        state.not_understood(doubt, [head.text for head in heads], lasting=lasts)
