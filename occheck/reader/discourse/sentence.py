"""Reads one sentence: first what it gives, then what it asserts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from occheck.reader.context.facts import Fact
from occheck.reader.discourse.asserting import Asserter, note_horizon, quantify
from occheck.reader.discourse.binders import bind, relevant
from occheck.reader.discourse.describing import Property, describe
from occheck.reader.discourse.giving import Giver, NotAllowedError
from occheck.reader.discourse.notions import check_definition
from occheck.reader.discourse.roles import Role, declared_items, name_defined, role_of
from occheck.reader.discourse.state import State, place
from occheck.reader.meaning.elaborate import Elaborator
from occheck.reader.meaning.names import Names
from occheck.reader.meaning.table import LISTED, ROUND_LETTERS, Key
from occheck.reader.prose.clauses import Clause, clauses, variables_of
from occheck.reader.prose.phrases import (
    CONCLUDES,
    CONTRADICTION,
    ENDS_CASE,
    GIVING,
    GOES_ON,
    HEDGED,
    INDUCTION,
    NAMING,
    NOTION,
    RESULT,
    Mood,
)
from occheck.reader.prose.sentences import Sentence
from occheck.reader.source.events import Block
from occheck.reader.syntax.pieces import Chain, Link, Side
from occheck.reader.syntax.tree import Node, UnreadError, letters, renamed
from occheck.terms import Doubt, Op, Origin, Sort, SortError, Symbol, make

_EACH = Node("name", LISTED)
_NEGATIONS = {Op.LE: Op.GT, Op.LT: Op.GE, Op.GE: Op.LT, Op.GT: Op.LE, Op.EQ: Op.NE, Op.NE: Op.EQ}


def read_sentence(state: State, sentence: Sentence, mood: Mood = Mood.PLAIN) -> None:
    code = sentence.code
    _end_cases(state, sentence)
    state.inducting = state.inducting or bool(
        (INDUCTION.search(code) and state.block is Block.PROOF)
        or (INDUCTION.search(code) and state.protected is not None)
    )
    found = clauses(sentence, mood)
    if any(clause.mood is Mood.RESTATE and clause.chain and clause.chain.links for clause in found):
        check_definition(state, sentence, found)
    if NOTION.search(code) or state.block is Block.DEFINITION:
        check_definition(state, sentence, found)
        found = _of_definition(state, sentence, found)
    _mark_trailing_ranges(state, found)
    for part in _segments(found):
        _Segment(state, sentence, part, [clause for clause in found if clause.mood is Mood.EACH]).read()


def _of_definition(state: State, sentence: Sentence, found: list[Clause]) -> list[Clause]:
    """A sentence that says what a word means asserts nothing, though it may define a symbol."""
    if NOTION.search(sentence.code):
        before = [c for c in found[:1] if c.mood is Mood.LET and state.block is Block.THEOREM]
        if state.block is Block.THEOREM:
            for chain in (c.chain for c in found if c.chain and c.chain.display and c.chain.links):
                Asserter(state, sentence, [], []).unread(
                    chain, "an equivalence or a criterion is not checked"
                )
        return before
    return [
        c
        for c in found
        if not (c.chain and c.chain.links)
        or c.mood is Mood.EACH
        or declared_items(state, c.chain)
        or name_defined(state, c.chain)
    ]


def _end_cases(state: State, sentence: Sentence) -> None:
    code = sentence.code
    while state.in_case:
        frame = state.frames[-1]
        used = len(state.steps) > frame.first_step
        if state.block is Block.THEOREM:
            ends = used and code.startswith(("if ", "otherwise", "conversely"))
        elif frame.lasting:
            ends = (
                used
                and bool(ENDS_CASE.search(code))
                and not code.startswith(("if ", "case ", "otherwise", "else"))
            )
        elif state.block is Block.PROOF or state.protected is not None:
            ends = bool(ENDS_CASE.search(code)) or (
                used
                and (sentence.starts_paragraph or not frame.is_case)
                and not (frame.is_case and GOES_ON.match(code))
            )
        else:
            ends = (
                bool(ENDS_CASE.search(code))
                or sentence.starts_paragraph
                or not GOES_ON.match(code)
                or not frame.is_case
            )
        if not ends:
            break
        given = [fact for fact in state.scope.live if fact not in frame.outer.facts]
        state.close_case()
        if code.startswith(("otherwise", "else")):
            _open_other_case(state, sentence, given)
            break


def _open_other_case(state: State, sentence: Sentence, given: list[Fact]) -> None:
    state.open(None, is_case=True)
    if len(given) == 1 and given[0].claim.op in _NEGATIONS:
        negated = make(_NEGATIONS[given[0].claim.op], *given[0].claim.args)
        state.give(Fact(negated, sentence.span, Origin.INNER, epoch=state.epoch))
    else:
        state.scope.doubt(
            Doubt(f'"otherwise" on line {sentence.span.line} was not understood', sentence.span),
            [],
            state.epoch,
        )


def _mark_trailing_ranges(state: State, found: list[Clause]) -> None:
    """`t = 1, ..., T`, and `x \\in K` at the end of a display, are quantifiers with no word to say so."""
    for clause in found:
        chain = clause.chain
        if chain is None or not chain.links or not (variables := variables_of(chain)):
            continue
        beside = [
            c.chain for c in found if c.chain and c.chain is not chain and c.chain.formula == chain.formula
        ]
        used = any(variables[0].text in letters(other.node) for other in beside if not variables_of(other))
        symbol = state.table.symbols.get(Key(variables[0].text))
        is_known = (
            symbol is not None and state.table.info(symbol).introduced and symbol.sort is not Sort.INDEX
        )
        is_round = (
            variables[0].text in ROUND_LETTERS - {"T"}
            and chain.sides[1].node.form == "group"
            and chain.sides[1].node.text in ("[]", "\\{\\}")
            and len(chain.sides[1].node.args) != 2
        )
        if (
            chain.sides[1].node.form == "list"
            or (is_round and clause.mood is not Mood.LET)
            or (
                chain.display
                and used
                and not is_known
                and variables[0].text.islower()
                and (chain.links[0].sign == "\\in" or Names(state.table).is_index(variables[0]))
            )
        ):
            clause.mood = Mood.EACH


def _segments(found: list[Clause]) -> Iterator[list[Clause]]:
    """What is given between two assertions is given to the second only."""
    asserted = [
        at for at, c in enumerate(found) if c.mood in (Mood.ASSERT, Mood.PLAIN) and c.chain and c.chain.links
    ]
    start = 0
    for at, clause in enumerate(found):
        leads = clause.mood in (Mood.LET, Mood.ASSUME, Mood.IF, Mood.SET, Mood.DEFINE)
        if (
            leads
            and any(start <= before < at for before in asserted)
            and any(after > at for after in asserted)
        ):
            yield found[start:at]
            start = at
    yield found[start:]


class _Segment:
    def __init__(
        self, state: State, sentence: Sentence, found: list[Clause], quantifiers: list[Clause]
    ) -> None:
        self._state = state
        self._sentence = sentence
        self._clauses = [clause for clause in found if clause.mood is not Mood.EACH]
        self._quantifiers = [clause.chain for clause in quantifiers if clause.chain]
        self._giver = Giver(state, self._quantifiers, sentence.words)
        self._todo: dict[
            Clause, tuple[int, bool, str]
        ] = {}  # the first link asserted, whether assumed, a doubt
        self._opened = False

    def read(self) -> None:
        state = self._state
        for chain in self._quantifiers:
            self._note_rounds(chain)
        for clause in self._clauses:
            self._unlist(clause)
        properties: list[Property] = []
        for clause in sorted(self._clauses, key=self._is_statement):
            self._giver.origin = self._origin(clause)
            if clause.chain is not None and clause.chain.links:
                self._relation(clause, clause.chain)
            if clause not in self._todo or self._todo[clause][0]:
                self._open_case_for(clause) if clause.mood is Mood.IF and (
                    clause.unknown or clause.described
                ) else None
                properties += describe(self._giver, clause, self._sentence.span)
        self._giver.finish()
        self._keep_quantifiers()
        before = len(state.steps)
        asserter = Asserter(state, self._sentence, self._quantifiers, list(self._doubts()))
        for chain, claims, assumed in self._giver.refused:
            for claim in claims:
                asserter.claim(claim, chain.span, assumed=assumed)
        for clause in self._clauses:
            if clause.chain is not None and clause in self._todo:
                start, assumed, doubt = self._todo[clause]
                asserter.chain(clause.chain, start=start, assumed=assumed, doubt=doubt)
            for asserted in properties:
                if asserted.clause is clause:
                    asserter.property(asserted)
        state.epoch += len(state.steps) > before

    def _is_statement(self, clause: Clause) -> bool:
        """Declarations are read first, since they settle the sorts of the rest."""
        chain = clause.chain
        return (
            (
                chain is not None
                and bool(chain.links)
                and (
                    not declared_items(self._state, chain)
                    or bool(name_defined(self._state, chain))
                    or clause.mood in (Mood.ASSERT, Mood.SINCE)
                )
            )
            or clause.has("minimiser")
            or (clause.mood is Mood.ASSERT and clause.described)
        )

    def _origin(self, clause: Clause) -> Origin:
        state, code = self._state, self._sentence.code
        in_proof = state.block is Block.PROOF or state.protected is not None
        if clause.mood is Mood.IF and in_proof:
            return Origin.INNER
        if (
            clause.mood in GIVING
            and clause.chain
            and clause.chain.links
            and not declared_items(state, clause.chain)
        ):
            inducts = clause.mood is Mood.ASSUME and state.inducting and not name_defined(state, clause.chain)
            if clause.mood is Mood.ASSUME and (
                inducts or INDUCTION.search(code) or CONTRADICTION.search(code)
            ):
                return Origin.INNER
        if (
            clause.mood is Mood.ASSUME
            and in_proof
            and (
                CONTRADICTION.search(code)
                or code.startswith(("case ", "first suppose", "suppose first", "assume first"))
            )
        ):
            return Origin.INNER
        return Origin.UNSTATED if self._sentence.is_foreign else Origin.STATED

    def _open_case_for(self, clause: Clause) -> None:
        if not self._opened:
            self._state.open(
                None,
                is_case=clause.mood in GIVING
                and bool(clause.chain and (clause.chain.links or clause.traits)),
                lasting=clause.mood is Mood.ASSUME,
            )
            self._opened = True

    def _relation(self, clause: Clause, chain: Chain) -> None:
        state, giver = self._state, self._giver
        later = (
            self._clauses[self._clauses.index(clause) + 1 :] + self._clauses[: self._clauses.index(clause)]
        )
        asserts = any(c.mood in (Mood.ASSERT, Mood.PLAIN) and c.chain and c.chain.links for c in later)
        role = role_of(state, clause, asserts=asserts)
        applies_result = self._sentence.cites or RESULT.search(self._sentence.code)
        if (
            role is Role.DEFINE
            and clause.cue == "with"
            and asserts
            and applies_result
            and not chain.display
            and "\\eta" not in chain.first.text
        ):
            role = Role.CASE
        if role is Role.CASE or (giver.origin is Origin.INNER and role is not Role.IGNORE):
            self._open_case_for(clause)
            if role is Role.CASE and (state.block is Block.PROOF or state.protected is not None):
                giver.origin = Origin.INNER
            name = name_defined(state, chain)
            is_new = name is not None and not (
                name.key in state.table.symbols
                and (
                    state.scope.definition(state.table.symbols[name.key])
                    or state.table.symbols[name.key].sort is Sort.INDEX
                    or name.indices
                )
            )
            role = Role.DEFINE if name and (is_new or chain.links[0].sign == ":=") else Role.GIVE
        if role is Role.SETTLE and state.protected is None:
            self._todo[clause] = (0, False, "it may be choosing a value, and not claiming one")
            state.scope.doubt(
                Doubt(f"line {chain.span.line} may have chosen a value", chain.span),
                [chain.first.text],
                state.epoch,
            )
        elif role in (Role.ASSERT, Role.SETTLE):
            self._todo[clause] = (
                0,
                False,
                "it may be mentioned, and not claimed" if clause.mentioned else "",
            )
        elif role is not Role.IGNORE:
            try:
                if role is Role.DEFINE:
                    giver.definition(clause, chain)
                    self._rest_of_definition(clause, chain)
                else:
                    giver.relation(clause, chain)
            except NotAllowedError:
                self._todo[clause] = (0, clause.mood in (*GIVING, *NAMING) or role is Role.DEFINE, "")
            except (UnreadError, SortError) as error:
                if state.protected is not None and clause.mood in GIVING and giver.origin is not Origin.INNER:
                    self._todo[clause] = (0, True, "")
                giver.not_understood(chain, error)
        for fact in state.scope.facts[-3:]:
            note_horizon(state, fact.claim)

    def _rest_of_definition(self, clause: Clause, chain: Chain) -> None:
        if len(chain.links) == 1:
            return
        if clause.mood in (Mood.ASSUME, Mood.IF) and chain.links[1].sign != "=":
            self._giver.relation(
                clause, replace(chain, sides=[chain.sides[0], *chain.sides[2:]], links=chain.links[1:])
            )
        else:
            self._todo[clause] = (1, False, "")

    def _note_rounds(self, chain: Chain) -> None:
        """`t = 1, ..., T` names the horizon."""
        last = chain.sides[-1].node
        last = last.args[-1] if last.form in ("list", "group") and last.args else last
        last = last.args[0] if last.form == "add" else last
        variables = variables_of(chain)
        if (
            variables
            and variables[0].text in ("i", "j", "a")
            and last.text in ("N", "K")
            and chain.sides[-1].node.form in ("list", "group")
        ):
            self._state.table.name_dimension(last.text)
        if variables and variables[0].text in ("t", "k") and last.is_letter and last.text.isupper():
            self._name_horizon(last.text)

    def _name_horizon(self, letter: str) -> None:
        state = self._state
        is_free = state.table.horizon is None or state.horizon_epoch < state.section_epoch
        if letter not in state.table.dimensions and (is_free or letter == "T") and state.protected is None:
            state.table.horizon = Symbol(letter, Sort.INDEX)()
            state.table.enter(Key(letter), state.table.horizon.value)
            state.horizon_epoch = state.epoch

    def _unlist(self, clause: Clause) -> None:
        """Write f_1, ..., f_T as one f with an index, and a quantifier for that index."""
        chain = clause.chain
        if chain is None or chain.first.form != "list" or not chain.first.has_dots:
            return
        listed = chain.first
        first, last = (
            item.args[0] if item.form == "group" else item for item in (listed.items[0], listed.items[-1])
        )
        if first.form != "name" or first.text != last.text or len(first.args) != 1 or len(last.args) != 1:
            return
        low, high = first.args[0], last.args[0]
        generic = renamed(listed.items[0], low, _EACH)
        clause.chain = replace(chain, sides=[chain.sides[0]._replace(node=generic), *chain.sides[1:]])
        if listed.args[-1].form == "dots" or low.form != "number":
            return
        letter = high.args[0] if high.form == "add" else high
        if letter.is_letter and clause.mood not in (Mood.ASSERT, Mood.SINCE):
            if letter.text.isupper() or (self._state.table.horizon is None and letter.text != "n"):
                self._name_horizon(letter.text)
            elif letter.text == "t":
                return
        sides = [Side(low, ""), Side(_EACH, ""), Side(high, "")]
        self._giver.quantifiers.append(
            Chain(sides, [Link("\\le", chain.span)] * 2, chain.span, display=False)
        )

    def _keep_quantifiers(self) -> None:
        """A theorem's quantifiers hold for its proof. Elsewhere a letter that they introduce stays for the section."""
        state = self._state
        asserted = [letter for clause in self._todo if clause.chain for letter in letters(clause.chain.node)]
        for chain in self._quantifiers:
            names = [variable.text for variable in variables_of(chain)]
            if not names or (self._giver.closed_over.intersection(names) and not set(names) & set(asserted)):
                continue
            is_index = Names(state.table).is_index(variables_of(chain)[0]) and (
                not chain.links or chain.sides[1].node.form != "group" or len(chain.sides[1].node.args) != 2
            )
            symbol = state.table.symbols.get(Key(names[0]))
            is_new = symbol is None or not state.table.info(symbol).introduced
            in_theorem = state.block is Block.THEOREM and state.protected is None
            if not chain.links or not (
                (in_theorem and (not is_index or set(names) & set(asserted))) or (is_new and not is_index)
            ):
                continue
            e = Elaborator(state.table, place(chain.span))
            try:
                bound = bind(
                    e, relevant([chain, *(c for c in self._quantifiers if not variables_of(c))], names)
                )
            except (UnreadError, SortError) as error:
                self._giver.not_understood(chain, error, names)
                continue
            e.commit()
            plain = tuple(c for c in bound.conditions if c.op is not Op.IN or not c.args[0].args)
            bound = bound._replace(conditions=plain)
            quantify(state, state.scope, e, bound, chain.span)

    def _doubts(self) -> Iterator[str]:
        code = self._sentence.code
        if self._state.foreign:
            yield "the prose is in a language that is not read, and may hold hypotheses"
        if hedge := HEDGED.search(CONCLUDES.split(code.partition("¶")[0])[-1] + code.partition("¶")[2]):
            yield f'the words "{hedge[0]}" may mean that it is not claimed as it stands'
        leads = code.lstrip().startswith(("⟹", "hence")) or any(
            c.chain and c.chain.aside for c in self._clauses
        )
        if "⟺" in code or (
            "⟹" in code and not leads and self._state.protected is None and self._is_conditional()
        ):
            yield "it is one side of an implication"
        if any(clause.mood is Mood.SOME for clause in self._clauses):
            yield "it is claimed for some value only"

    def _is_conditional(self) -> bool:
        """Whether what stands before the arrow is a condition, rather than the line before."""
        first = next((clause for clause in self._clauses if clause in self._todo), None)
        return first is not None and first.mood is not Mood.ASSERT and self._state.block is not Block.PROOF
