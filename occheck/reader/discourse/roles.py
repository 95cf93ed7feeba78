"""Decides whether a relation is given or asserted, from its mood and from what is known of its symbols."""

from __future__ import annotations

from enum import Enum

from occheck.reader.context.facts import Fact, is_tied
from occheck.reader.discourse.shapes import declared_items, name_defined, solved_for
from occheck.reader.discourse.state import State
from occheck.reader.meaning.definitions import is_argmin
from occheck.reader.meaning.guess import guess
from occheck.reader.meaning.names import Names, Written, is_regret
from occheck.reader.meaning.symbols import is_divergence
from occheck.reader.meaning.table import ROUND_LETTERS, Key, bare
from occheck.reader.prose.clauses import Clause
from occheck.reader.prose.phrases import GIVING, INTRODUCING, NAMING, Mood
from occheck.reader.source.events import Block
from occheck.reader.syntax.pieces import COMPARISONS, Chain
from occheck.reader.syntax.tree import Node, head_of, letters, names_in
from occheck.terms import Sort, Symbol

_NOT_CLAIMS = ("\\to", "\\mapsto", "\\sim", ":", "\\notin", "\\gets")
_ASSERTING = (Mood.ASSERT, Mood.SINCE)


class Role(Enum):
    DEFINE = "define"  # its first link is a definition, and any others are asserted
    GIVE = "give"
    CASE = "case"  # given for this sentence, and those that go on from it
    ASSERT = "assert"
    SETTLE = "settle"  # asserted, but of a constant that is free, so it may rather be choosing its value
    IGNORE = "ignore"


class Casting:
    """Finds the role of one relation. `beside_claim`: the sentence has another that may be a claim."""

    def __init__(
        self, state: State, clause: Clause, chain: Chain, *, beside_claim: bool, cites: bool
    ) -> None:
        self._state = state
        self._scope = state.scope
        self._names = Names(state.table)
        self._clause = clause
        self._mood = clause.mood
        self._chain = chain
        self._right = chain.sides[1].node
        self._beside_claim = beside_claim
        self._cites = cites  # the sentence applies an earlier result
        self._recalls = clause.cue.startswith(("using", "plugging", "substituting"))

    def role(self) -> Role:
        table, chain, mood = self._state.table, self._chain, self._mood
        is_list = self._right.form == "list" and self._right.has_dots
        if mood in (Mood.GOAL, Mood.RESTATE) or is_list or self._sets_first_reciprocal():
            return Role.IGNORE
        if (name := name_defined(table, chain)) is not None:
            return self._of_equation(name)
        items = declared_items(table, chain)
        if chain.sign == "\\in" and self._right.is_letter and any(map(self._names.is_bare_function, items)):
            return Role.IGNORE  # it names the class that the losses come from
        if chain.sign == ":=" and not any(link.sign in COMPARISONS for link in chain.links):
            return Role.GIVE
        if (
            mood is Mood.WHERE
            and self._state.block is Block.PROOF
            and not items
            and not self._has_new_symbol()
        ):
            return Role.ASSERT
        if self._clause.cue.startswith("from") and mood is Mood.ASSUME and self._is_about_a_value():
            return Role.ASSERT  # "from now on" may speak of the later rounds
        if mood in GIVING:
            return Role.CASE if mood is Mood.IF else Role.GIVE
        return self._of_declaration(items) if items else self._of_relation()

    def _is_about_a_value(self) -> bool:
        return not self._scope.defined_names.isdisjoint(name.text for name in names_in(self._chain.first))

    def _sets_first_reciprocal(self) -> bool:
        """1/eta_0 = 0, which is taken for granted."""
        is_quotient = self._chain.first.form in ("fraction", "slash")
        return is_quotient and self._chain.text.replace(" ", "").endswith(("_0}=0", "_0=0"))

    def _of_relation(self) -> Role:
        state, clause, chain, mood = self._state, self._clause, self._chain, self._mood
        if chain.sign in _NOT_CLAIMS or (chain.follows and not chain.display):
            return Role.GIVE if mood in NAMING and not chain.follows else Role.IGNORE
        if not chain.display and self._is_given_in_passing():
            return Role.GIVE
        sequence = solved_for(state.table, chain)
        if sequence and (mood in NAMING or (mood is Mood.PLAIN and not self._scope.definition(sequence))):
            return Role.GIVE
        if mood is Mood.SET and chain.sign == "=" and not chain.display and self._beside_claim:
            return Role.CASE
        if clause.has("assumed") and not self._is_bounded_already():
            return Role.GIVE
        is_instruction = state.block is Block.ALGORITHM and mood is Mood.RUN and not chain.compares
        return Role.GIVE if is_instruction else Role.ASSERT

    def _is_given_in_passing(self) -> bool:
        """As in "a step size eta <= 1/L", or "with ||g|| <= G"."""
        mood = self._mood
        if mood not in _ASSERTING and self._caps_step_size():
            return True
        is_with = mood is Mood.WITH and not self._recalls
        qualifies = self._clause.cue == "with" and self._chain.compares and not self._state.in_proof
        if is_with and (self._clause.after_given or qualifies):
            return True
        is_led_up_to = mood in _ASSERTING and bool(self._clause.cue) and not self._state.foreign
        return not is_led_up_to and self._has_new_bound()

    def _caps_step_size(self) -> bool:
        chain, step = self._chain, self._chain.subject
        if not chain.compares or len(chain.links) > 2 or not self._is_step_size(step):
            return False
        symbol = self._names.lookup(Key(step.text, len(step.args)))
        parts = (part for side in chain.sides if side.node != step for part in side.node.walk())
        is_constant = not any(part.text == step.text or part.form in ("norm", "inner") for part in parts)
        return is_constant and (
            self._clause.has("step size") or not (symbol and self._scope.definition(symbol))
        )

    def _of_equation(self, name: Written) -> Role:
        chain, mood, names = self._chain, self._mood, self._names
        symbol = names.lookup(name.key)
        general = self._scope.definition(symbol) if symbol else None
        is_loop = chain.sign == "\\gets" or self._state.block is Block.ALGORITHM
        if is_loop and name.is_plain and name.name.islower() and self._counts(chain.first):
            return Role.IGNORE
        if chain.sign in (":=", "\\gets"):
            return Role.IGNORE if mood is Mood.SINCE and general else Role.DEFINE
        if (
            name.is_plain
            and names.is_index(chain.first)
            and (names.is_index(self._right) or self._right.form == "number")
        ):
            return self._of_index(is_new=symbol is None)
        if mood is Mood.IF:
            return Role.CASE
        if name.is_member:
            return self._of_member(int(name.indices[0].text), symbol, general)
        if symbol is None and is_divergence(name) and mood not in INTRODUCING:
            return Role.DEFINE if any(part.form == "nabla" for part in self._right.walk()) else Role.ASSERT
        if (
            mood in _ASSERTING
            and self._clause.cue
            and names.is_projection(name)
            and not is_argmin(self._right)
        ):
            return Role.ASSERT  # "then Pi_K(x) = x" says something of the projection, and does not define it
        if mood in (*GIVING, Mood.DEFINE, Mood.RUN) or self._state.block in (
            Block.ALGORITHM,
            Block.DEFINITION,
        ):
            return Role.DEFINE
        if self._puts_in_a_value(name, general):
            return Role.CASE if self._beside_claim else Role.DEFINE if mood in NAMING else Role.IGNORE
        if guess(names, self._right) is Sort.SET:
            return Role.DEFINE
        if general is not None:
            return Role.DEFINE if self._replaces(name, general) else Role.ASSERT
        return (
            Role.DEFINE
            if symbol is None or mood in (*NAMING, Mood.PLAIN)
            else self._of_undefined(name, symbol)
        )

    def _counts(self, letter: Node) -> bool:
        """As in "for t <- 1 to T", or "k <- k + 1"."""
        return self._names.is_index(letter) and self._names.is_index(self._right)

    def _of_index(self, *, is_new: bool) -> Role:
        """ "For T = 1" is a case, and "from t = 1" is nothing."""
        if self._mood is Mood.IF or (self._mood in (Mood.WITH, Mood.SET) and self._beside_claim):
            return Role.CASE
        if self._mood in GIVING and not is_new:
            return Role.GIVE
        return Role.DEFINE if self._mood in (*GIVING, Mood.DEFINE) else Role.IGNORE

    def _of_member(self, index: int, symbol: Symbol | None, general: Fact | None) -> Role:
        """x_1 = 0 gives a start, unless the value is settled already."""
        starts = [f.start for f in self._scope.live if symbol in f.subjects] + [general and general.low]
        is_later = index > (0 if 0 in starts and self._mood in _ASSERTING else 1)
        covered = general is not None and (is_later or not (general.shift or general.is_recurrence))
        started = self._mood in _ASSERTING and any(
            f.defines == symbol and f.start is not None for f in self._scope.live
        )
        return (
            Role.ASSERT if (covered or started) and self._mood not in (*GIVING, Mood.DEFINE) else Role.DEFINE
        )

    def _puts_in_a_value(self, name: Written, general: Fact | None) -> bool:
        """As in "taking y = x^*", or "by the lemma with F = ...": it holds for the sentence only."""
        if self._chain.display or bare(name.name) == "\\eta":
            return False
        if self._clause.cue == "with" and self._cites and self._beside_claim:
            return True
        is_point = (
            name.is_plain
            and guess(self._names, self._chain.first) is Sort.VECTOR
            and not is_argmin(self._right)
        )
        return is_point and not general and (self._mood in NAMING or self._right.form == "name")

    def _replaces(self, name: Written, general: Fact) -> bool:
        """Whether an equation for a symbol that has a definition gives it another."""
        state, clause, chain = self._state, self._clause, self._chain
        if self._mood in NAMING:
            leads_up = clause.cue.endswith("ing") and chain.display and bool(name.indices)
            is_free = general.specialises or state.block is Block.THEOREM or bare(name.name) == "\\eta"
            return is_free or not (self._recalls or leads_up)
        if self._mood is not Mood.PLAIN:
            return False
        if clause.has("function", "loss", "set", "step size") and not chain.display:
            return True
        is_update = is_argmin(self._right) or any(
            part.text == name.name and part.args for part in self._right.walk()
        )
        is_elsewhere = general.epoch < state.section_epoch and state.block is not Block.PROOF
        return is_elsewhere and (is_update or general.specialises) and not self._restates(general)

    def _restates(self, general: Fact) -> bool:
        """A plain recurrence in nothing but the terms of a closed form, as for a running mean."""
        terms = dict(general.claim.symbols)
        for fact in reversed(self._scope.live):
            terms.update(fact.claim.symbols if fact.defines in terms else {})
        known = {symbol.name for symbol in terms}
        is_plain = all(part.form not in ("big", "call") for part in self._right.walk())
        is_familiar = all(name.text in known or self._names.is_index(name) for name in names_in(self._right))
        return is_plain and is_familiar and not general.is_recurrence

    def _of_undefined(self, name: Written, symbol: Symbol) -> Role:
        """An asserted equation for a symbol that is in use and has no definition."""
        if name.is_plain and symbol.sort is Sort.SCALAR and self._scope.is_known(symbol):
            return Role.DEFINE if self._clause.cue.endswith("use") else Role.SETTLE
        info = self._state.table.info(symbol)
        return (
            Role.ASSERT
            if info.arbitrary or (info.introduced and (name.is_plain or name.arguments))
            else Role.DEFINE
        )

    def _of_declaration(self, items: tuple[Node, ...]) -> Role:
        chain, mood = self._chain, self._mood
        written = [name for item in items if (name := self._names.written(item, Sort.VECTOR))]
        symbols = [symbol for name in written if (symbol := self._names.lookup(name.key))]
        if chain.sign in (":", "\\subseteq") and mood is not Mood.ASSERT:
            return Role.GIVE
        if chain.sign == ":" or (mood is Mood.SOME and chain.sign == "\\in"):
            return Role.IGNORE
        if mood in (*NAMING, Mood.SOME) and not self._recalls:
            return Role.GIVE
        if any(map(self._scope.definition, symbols)):
            if mood is Mood.PLAIN and all(map(self._is_step_size, items)):
                return Role.GIVE
            is_claim = chain.sign != "\\in" or mood in _ASSERTING or self._state.block is Block.THEOREM
            return Role.ASSERT if is_claim else Role.IGNORE
        if chain.compares and (chain.display or any(map(self._is_derived, written))):
            return Role.ASSERT
        if chain.compares and self._beside_claim and chain.subject.text in ROUND_LETTERS - {"T"}:
            return Role.CASE
        is_named = self._clause.has("vector", "function", "loss", "set", "step size") or chain.sign == "\\in"
        is_unheard_of = not symbols and not self._clause.cue
        is_news = not any(map(self._scope.is_known, symbols)) and (
            is_named or is_unheard_of or mood is Mood.SINCE
        )
        return Role.GIVE if mood is Mood.PLAIN or is_news else Role.ASSERT

    def _is_derived(self, name: Written) -> bool:
        """A regret, or a coordinate of a known vector: its sign is a claim, and not a declaration."""
        if is_regret(name.name):
            return bool(name.indices) or self._chain.sign in ("\\le", "<")
        return (
            bool(name.indices)
            and self._names.lookup(name.whole.key) is not None
            and self._mood is not Mood.WITH
        )

    def _is_step_size(self, node: Node) -> bool:
        symbol = self._names.lookup(Key(node.text, len(node.args))) or Symbol(node.text, Sort.SCALAR)
        return node.form == "name" and (
            self._clause.has("step size") or self._state.table.is_step_size(symbol)
        )

    def _has_new_symbol(self) -> bool:
        names = names_in(self._chain.node)
        return not all(self._names.is_index(name) or self._scope.knows_name(name.text) for name in names)

    def _has_new_bound(self) -> bool:
        """As in ||g|| <= G, where nothing has been said of G: it could not be claimed."""
        size, last = self._chain.first, self._chain.sides[-1].node
        bound = last.args[0] if last.form in ("product", "power") else last
        forms = {part.form for part in size.walk()}
        if not self._chain.compares or "big" in forms or forms.isdisjoint(("norm", "abs", "inner")):
            return False
        if bound.form == "number":
            data = head_of(size.args[0]) if size.form in ("norm", "abs") and bound.text != "0" else None
            return data is not None and bool(data.args) and not self._scope.knows_name(data.text)
        symbol = self._names.lookup(Key(bound.text)) if bound.is_letter else None
        is_idle = symbol is None or not (symbol.sort is Sort.INDEX or is_tied(symbol, self._scope.live))
        members = [name.text for name in names_in(size) if name.args]
        is_derived = self._state.steps or len(members) > len(set(members))  # as the length of a move is
        if is_derived and any(f.defines and symbol in f.claim.symbols for f in self._scope.live):
            return False  # it tunes the method, which may well keep to the bound
        may_be_known = self._mood not in _ASSERTING and last.form != "product" and not self._state.in_proof
        is_new = is_idle and (may_be_known or not self._scope.knows_name(bound.text))
        return bound.is_letter and is_new and bound.text not in letters(size)

    def _is_bounded_already(self) -> bool:
        left = {name.text for name in names_in(self._chain.first)}
        right = set(letters(self._chain.sides[-1].node))
        spoken_of = ({symbol.name for symbol in fact.subjects} for fact in self._scope.live)
        return any(names & left and names & right for names in spoken_of)
