"""Decides whether a relation is given or asserted, from its mood and from what is known of its symbols."""

from __future__ import annotations

from enum import Enum

from occheck.reader.context.facts import Fact
from occheck.reader.discourse.state import State
from occheck.reader.meaning.definitions import defined_name, is_argmin
from occheck.reader.meaning.guess import guess
from occheck.reader.meaning.names import Names, Written, is_regret
from occheck.reader.meaning.symbols import DIVERGENCES
from occheck.reader.meaning.table import Key, bare
from occheck.reader.prose.clauses import Clause
from occheck.reader.prose.phrases import GIVING, NAMING, Mood
from occheck.reader.source.events import Block
from occheck.reader.syntax.pieces import Chain
from occheck.reader.syntax.tree import Node, head_of, letters
from occheck.terms import Sort, Symbol

_NOT_CLAIMS = ("\\to", "\\mapsto", "\\sim", ":", "\\notin", "\\gets")
_ORDERS = ("\\le", "<", "\\ge", ">")
_RECALLING = ("using", "plugging", "substituting")
_ASSERTING = (Mood.ASSERT, Mood.SINCE)


class Role(Enum):
    DEFINE = "define"  # its first link is a definition, and any others are asserted
    GIVE = "give"
    CASE = "case"  # given for this sentence, and those that go on from it
    ASSERT = "assert"
    SETTLE = "settle"  # asserted, but of a constant that is free, so it may rather be choosing its value
    IGNORE = "ignore"


def name_defined(state: State, chain: Chain) -> Written | None:
    if not chain.links or chain.follows:
        return None
    return defined_name(state.table, chain.first, chain.links[0].sign, chain.sides[1].node)


def declared_items(state: State, chain: Chain) -> tuple[Node, ...]:
    """The names in `x, y \\in K`, `f: K \\to R`, `\\eta > 0` or `0 < a < 1`."""
    signs = [link.sign for link in chain.links]
    sides = [side.node for side in chain.sides]
    if len(signs) == 2 and set(signs) <= set(_ORDERS) and sides[0].form == "number":
        named = sides[1]
    elif signs in ([], ["\\in"], ["\\subseteq"], [":", "\\to"], [":", "\\mapsto"]) or (
        len(signs) == 1 and signs[0] in _ORDERS and sides[1].form == "number"
    ):
        named = sides[0]
    else:
        return ()
    names = Names(state.table)
    items = [part for item in named.items for part in (item.args if item.form == "group" else (item,))]
    written = [names.written(item, Sort.VECTOR) for item in items]
    return tuple(items) if all(name and (not name.arguments or not signs) for name in written) else ()


def role_of(state: State, clause: Clause, *, asserts: bool) -> Role:
    """`asserts` says that the sentence has another relation, later, that may be a claim."""
    chain, mood = clause.chain, clause.mood
    assert chain is not None
    if mood in (Mood.GOAL, Mood.RESTATE):
        return Role.IGNORE
    if chain.sides[1].node.form == "list" and chain.sides[1].node.has_dots:
        return Role.IGNORE
    if (name := name_defined(state, chain)) is not None:
        return _of_equation(state, clause, chain, name, asserts=asserts)
    sign = chain.links[0].sign
    if sign in (":=", "\\equiv") and not any(link.sign in _ORDERS for link in chain.links):
        return Role.GIVE if sign == ":=" or mood in GIVING else Role.ASSERT
    if (
        sign == "="
        and chain.first.form in ("fraction", "slash")
        and chain.text.replace(" ", "").endswith(("_0}=0", "_0=0"))
    ):
        return Role.IGNORE  # 1/eta_0 = 0, which is taken for granted
    if (
        mood is Mood.WHERE
        and state.block is Block.PROOF
        and not declared_items(state, chain)
        and not _has_new_symbol(state, chain)
    ):
        return Role.ASSERT
    if mood in GIVING:
        return Role.CASE if mood is Mood.IF else Role.GIVE
    if items := declared_items(state, chain):
        return _of_declaration(state, clause, chain, items)
    if sign in _NOT_CLAIMS or (chain.follows and not chain.display):
        return Role.GIVE if mood in NAMING and not chain.follows else Role.IGNORE
    is_bound = len(chain.links) < 3 and any(
        _is_step_size(state, clause, side.node) for side in chain.sides[:2]
    )
    if not chain.display and mood not in _ASSERTING and is_bound and sign in _ORDERS:
        return Role.GIVE
    if mood is Mood.WITH and not clause.cue.startswith(_RECALLING) and not chain.display:
        if clause.after_given or _has_new_constant(state, chain):
            return Role.GIVE
    if mood in (*NAMING, Mood.PLAIN) and (sequence := solved_for(state, chain)):
        if mood is not Mood.PLAIN or not state.scope.definition(sequence):
            return Role.GIVE
    if mood is Mood.SET and sign == "=" and not chain.display and asserts:
        return Role.CASE
    if (clause.has("assumed") and not _is_bounded_already(state, chain)) or (
        state.foreign and not chain.display and _has_new_constant(state, chain)
    ):
        return Role.GIVE
    return Role.GIVE if state.block is Block.ALGORITHM and mood not in _ASSERTING else Role.ASSERT


def _of_equation(state: State, clause: Clause, chain: Chain, name: Written, *, asserts: bool) -> Role:
    mood, right = clause.mood, chain.sides[1].node
    names = Names(state.table)
    symbol = names.lookup(name.key)
    general = state.scope.definition(symbol) if symbol else None
    is_plain = name.key == Key(name.name)
    if chain.links[0].sign in (":=", "\\gets"):
        return Role.IGNORE if mood is Mood.SINCE and general else Role.DEFINE
    if is_plain and names.is_index(chain.first) and (names.is_index(right) or right.form == "number"):
        if mood in (Mood.IF, Mood.WITH, Mood.SET):
            return Role.CASE if asserts or mood is Mood.IF else Role.IGNORE
        return (
            Role.GIVE
            if mood in GIVING and symbol
            else Role.DEFINE
            if mood in (*GIVING, Mood.DEFINE)
            else Role.IGNORE
        )
    if mood is Mood.IF:
        return Role.CASE
    if name.indices and name.indices[0].form == "number":
        covered = general is not None and not general.shift and not _is_recurrence(general)
        started = (
            any(f.defines == symbol and f.start is not None for f in state.scope.live) and mood in _ASSERTING
        )
        later = general is not None and int(name.indices[0].text) > 1
        return (
            Role.ASSERT
            if (covered or started or later) and mood not in (*GIVING, Mood.DEFINE)
            else Role.DEFINE
        )
    is_divergence = (
        len(name.arguments) == 2 and name.marks and bare(name.name) in DIVERGENCES and symbol is None
    )
    if (
        is_divergence
        and mood not in (*GIVING, *NAMING)
        and not any(part.form == "nabla" for part in right.walk())
    ):
        return Role.ASSERT
    if mood in (*GIVING, Mood.DEFINE, Mood.RUN) or state.block in (Block.ALGORITHM, Block.DEFINITION):
        return Role.DEFINE
    if guess(names, right) is Sort.SET:
        return Role.DEFINE
    is_point = (
        is_plain and not chain.display and guess(names, chain.first) is Sort.VECTOR and not is_argmin(right)
    )
    if is_point and not general and (mood in NAMING or right.form == "name"):
        return Role.CASE if asserts else Role.DEFINE if mood in NAMING else Role.IGNORE
    if mood in NAMING and not (
        general
        and not general.specialises
        and state.block is not Block.THEOREM
        and _only_recalls(clause, chain, name)
    ):
        return Role.DEFINE
    if general is not None:
        return (
            Role.DEFINE
            if mood is Mood.PLAIN and _starts_afresh(state, clause, chain, name, general)
            else Role.ASSERT
        )
    if symbol is None or mood is Mood.PLAIN:
        return Role.DEFINE
    if is_plain and symbol.sort is Sort.SCALAR and state.scope.is_known(symbol):
        return Role.SETTLE
    info = state.table.info(symbol)
    return (
        Role.ASSERT if info.arbitrary or (info.introduced and (is_plain or name.arguments)) else Role.DEFINE
    )


def _is_recurrence(definition: Fact) -> bool:
    return any(shift < definition.shift for symbol, shift in definition.uses if symbol == definition.defines)


def _only_recalls(clause: Clause, chain: Chain, name: Written) -> bool:
    """Of a symbol that has a definition: "using x = ...", or a display that "with" merely leads up to."""
    if bare(name.name) == "\\eta":
        return False
    return clause.cue.startswith(_RECALLING) or (
        clause.cue.endswith("ing") and chain.display and bool(name.indices)
    )


def _starts_afresh(state: State, clause: Clause, chain: Chain, name: Written, general: Fact) -> bool:
    """Whether an equation with no cue defines anew a symbol that has a definition."""
    if clause.has("function", "loss", "set", "step size") and not chain.display:
        return True
    right = chain.sides[1].node
    is_update = is_argmin(right) or any(
        part.form == "name" and part.text == name.name and part.args for part in right.walk()
    )
    is_choice = general.specialises or (general.defines is not None and general.defines.sort is Sort.SET)
    return general.epoch < state.section_epoch and (is_update or is_choice) and state.block is not Block.PROOF


def _of_declaration(state: State, clause: Clause, chain: Chain, items: tuple[Node, ...]) -> Role:
    names = Names(state.table)
    symbols = [
        name and names.lookup(name.key) for name in (names.written(item, Sort.VECTOR) for item in items)
    ]
    sign = chain.links[0].sign
    if sign in (":", "\\subseteq") and clause.mood is not Mood.ASSERT:
        return Role.GIVE
    if sign == ":" or (clause.mood is Mood.SOME and sign == "\\in"):
        return Role.IGNORE
    if clause.mood in (*NAMING, Mood.SOME) and not clause.cue.startswith(_RECALLING):
        return Role.GIVE
    if any(symbol and state.scope.definition(symbol) for symbol in symbols):
        is_claim = sign != "\\in" or clause.mood in _ASSERTING or state.block is Block.THEOREM
        is_step = all(_is_step_size(state, clause, item) for item in items) and clause.mood is Mood.PLAIN
        return Role.GIVE if is_step else Role.ASSERT if is_claim else Role.IGNORE
    if any(
        item.form == "name" and is_regret(item.text) and sign in _ORDERS and (item.args or sign in "\\le<")
        for item in items
    ):
        return Role.ASSERT
    is_new = not any(symbol and state.scope.is_known(symbol) for symbol in symbols)
    is_entry = any(
        name and name.indices and names.lookup(name.whole.key) for name in map(names.written, items)
    )
    if sign in _ORDERS and is_entry and clause.mood is not Mood.WITH:
        return Role.ASSERT
    if clause.mood is Mood.PLAIN and not (chain.display and sign in _ORDERS):
        return Role.GIVE
    is_named = clause.has("vector", "function", "loss", "set", "step size")
    return Role.GIVE if is_new and (clause.mood is Mood.SINCE or is_named or sign == "\\in") else Role.ASSERT


def _is_step_size(state: State, clause: Clause, node: Node) -> bool:
    if node.form != "name":
        return False
    symbol = state.table.symbols.get(Key(node.text, len(node.args)))
    return (
        clause.has("step size")
        or bare(node.text) == "\\eta"
        or bool(symbol and state.table.info(symbol).step_size)
    )


def _known(state: State, name: str) -> list[Symbol]:
    return [s for s in state.table.symbols.values() if s.name == name and state.scope.is_known(s)]


def _has_new_symbol(state: State, chain: Chain) -> bool:
    names = Names(state.table)
    heads = (head for part in chain.node.walk() if (head := head_of(part)) and not names.is_index(head))
    return any(not _known(state, head.text) for head in heads)


def _has_new_constant(state: State, chain: Chain) -> bool:
    """As in "with ||g|| <= G", where this is the first that is heard of G."""
    last = chain.sides[-1].node
    if not any(part.form in ("norm", "abs") for part in chain.first.walk()):
        return False
    constants = [
        part.text for part in (last, *last.args[:1]) if part.is_letter and last.form in ("name", "product")
    ]
    return chain.links[0].sign in _ORDERS and any(not _known(state, name) for name in constants)


def _is_bounded_already(state: State, chain: Chain) -> bool:
    left = {head.text for part in chain.first.walk() if (head := head_of(part))}
    right = set(letters(chain.sides[-1].node))
    spoken_of = ({symbol.name for symbol in fact.subjects} for fact in state.scope.live)
    return any(names & left and names & right for names in spoken_of)


def solved_for(state: State, chain: Chain) -> Symbol | None:
    """The y of an update such as \\nabla R(y_{t+1}) = ..., which gives it no explicit value."""
    left = chain.first
    point = left.args[0].args[-1] if left.form == "nabla" and left.args[0].form == "call" else None
    name = Names(state.table).written(point, Sort.VECTOR) if point else None
    if name is None or chain.links[0].sign != "=" or [index.form for index in name.indices] != ["add"]:
        return None
    return Symbol(name.name, Sort.VECTOR, (Sort.INDEX,))
