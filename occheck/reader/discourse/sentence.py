"""Reads one sentence: first what it gives, then what it asserts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from occheck.reader.discourse import cases, ranges, retractions
from occheck.reader.discourse.asserting import Asserter
from occheck.reader.discourse.binders import bind, quantify, relevant
from occheck.reader.discourse.declaring import assume
from occheck.reader.discourse.defining import define
from occheck.reader.discourse.describing import Property, describe
from occheck.reader.discourse.giving import Giver, NotAllowedError
from occheck.reader.discourse.leftovers import note_leftovers
from occheck.reader.discourse.loose_words import note_loose_words
from occheck.reader.discourse.notions import check_definition
from occheck.reader.discourse.roles import Casting, Role
from occheck.reader.discourse.shapes import declared_items, name_defined, normalised, turned_round
from occheck.reader.discourse.state import State
from occheck.reader.meaning.elaborate import Elaborator
from occheck.reader.meaning.table import Key
from occheck.reader.prose import signals
from occheck.reader.prose.clauses import Clause
from occheck.reader.prose.grammar import clauses
from occheck.reader.prose.phrases import GIVING, INTRODUCING, NAMING, Mood
from occheck.reader.prose.sentences import Sentence
from occheck.reader.source.events import Block
from occheck.reader.syntax.pieces import Chain
from occheck.reader.syntax.tree import UnreadError, letters
from occheck.terms import MAY_BE_GIVEN, Doubt, Op, Origin, Sort, SortError, Term


class _Claim(NamedTuple):
    """How the links of a chain are to be made steps."""

    start: int = 0  # the first that is asserted
    assumed: bool = False
    doubt: str = ""


def read_sentence(state: State, sentence: Sentence, mood: Mood) -> None:
    cases.end_cases(state, sentence)
    state.inducting |= state.in_proof and bool(signals.INDUCTION.search(sentence.code))
    if not state.is_submission:
        retractions.retract(state, sentence)
    found, before = clauses(sentence, mood), set(state.scope.facts)
    is_notion = signals.NOTION.search(sentence.code)
    if (
        is_notion
        or state.block is Block.DEFINITION
        or any(c.mood is Mood.RESTATE and c.relation for c in found)
    ):
        check_definition(state, sentence, found)
    if is_notion and state.block is Block.THEOREM:
        leave_unread(state, sentence, "an equivalence or a criterion is not checked")
    if is_notion:
        found = [clause for clause in found[:1] if clause.mood is Mood.LET and state.block is Block.THEOREM]
    elif state.block is Block.DEFINITION:
        found = [clause for clause in found if _may_define(state, clause) or _is_remark(sentence, clause)]
    else:
        _note_moduli(state, sentence)
    for clause in found:
        clause.chain = clause.chain and normalised(state.scope, clause.chain)
        if clause.chain and clause.mood in (Mood.DEFINE, Mood.RUN):
            clause.chain = turned_round(state.table, clause.chain)
        if ranges.is_quantifier(state, clause, found):
            clause.mood = Mood.EACH
        elif clause.mood is Mood.LET and not clause.relation and signals.AS_BEFORE.search(sentence.code):
            clause.mood = Mood.PLAIN  # "let f be as in Lemma 2" does not make it new
    quantifiers = [clause.chain for clause in found if clause.mood is Mood.EACH and clause.chain]
    for part in _segments([clause for clause in found if clause.mood is not Mood.EACH]):
        _Segment(state, sentence, part, quantifiers).read()
    if not state.is_submission and not is_notion and state.block is not Block.DEFINITION:
        new = [fact for fact in state.scope.live if fact not in before]
        retractions.note_given(state, sentence, found, new)
        note_leftovers(state, sentence, found)
        note_loose_words(state, sentence, found, new)


def _note_moduli(state: State, sentence: Sentence) -> None:
    """Whatever the grammar makes of the sentence, these constants are not free."""
    for found in signals.MODULUS.finditer(sentence.code):
        constant = sentence.items[int(found[1] or found[2])]
        for name in letters(constant.node) if isinstance(constant, Chain) else ():
            if all(symbol.name != name for symbol in state.protected):  # the assignment settles those
                state.scope.moduli = {**state.scope.moduli, name: constant.span}


def leave_unread(state: State, sentence: Sentence, why: str) -> None:
    """List the sentence's displays as steps that have no reading."""
    for chain in sentence.chains:
        if chain.display and not chain.variables:
            Asserter(state, sentence, [], []).unread(chain, why)


def _may_define(state: State, clause: Clause) -> bool:
    """A definition's other relations say what a word means, and are neither given nor claimed."""
    chain = clause.relation
    return (
        chain is None
        or clause.mood is Mood.EACH
        or bool(declared_items(state.table, chain) or name_defined(state.table, chain))
    )


def _is_remark(sentence: Sentence, clause: Clause) -> bool:
    return clause.mood is Mood.ASSERT and not {"if", "when", "whenever"}.intersection(sentence.code.split())


def _segments(found: list[Clause]) -> Iterator[list[Clause]]:
    """What is given between two claims is given to the second only."""
    last_claim = max((at for at, clause in enumerate(found) if clause.may_claim), default=0)
    part: list[Clause] = []
    for at, clause in enumerate(found):
        gives = clause.mood in (Mood.LET, Mood.ASSUME, Mood.IF, Mood.SET, Mood.DEFINE)
        if gives and at < last_claim and any(earlier.may_claim for earlier in part):
            yield part
            part = []
        part.append(clause)
    yield part


def _obstacle(clause: Clause, chain: Chain) -> str:
    """Why it can be neither given nor claimed, if that is so."""
    if clause.alternative:
        return "it is only one of the alternatives"
    is_condition = clause.mood in (Mood.IF, Mood.ASSUME) and not chain.links
    return chain.first.text if is_condition and chain.first.form == "unread" else ""


class _Segment:
    def __init__(
        self, state: State, sentence: Sentence, found: list[Clause], quantifiers: list[Chain]
    ) -> None:
        self._state = state
        self._sentence = sentence
        self._clauses = [clause for clause in found if not clause.denied]
        self._denied = [clause for clause in found if clause.denied]
        self._quantifiers = quantifiers
        self._giver = Giver(state, quantifiers, sentence.words)
        self._claims: dict[Clause, _Claim] = {}
        self._properties: dict[Clause, list[Property]] = {}
        self._refused: dict[Clause, list[Term]] = {}  # what a submission may not say in words
        self._has_case = False

    def read(self) -> None:
        state = self._state
        for chain in self._quantifiers:
            ranges.note_end(state, chain)
        for clause in self._clauses:
            self._giver.quantifiers += ranges.unlist(state, clause)
        for clause in sorted(self._clauses, key=self._is_statement):
            self._give(clause)
        self._giver.finish()
        if self._denied and not state.is_submission:
            self._withdraw_denied()
        for chain in self._quantifiers:
            self._keep(chain)
        before = len(state.steps)
        asserter = Asserter(state, self._sentence, self._quantifiers, list(self._doubts()))
        for clause in self._clauses:
            if clause.chain is not None and (claim := self._claims.get(clause)):
                doubt = claim.doubt or MAY_BE_GIVEN * self._describes_method(clause, claim)
                asserter.chain(clause.chain, start=claim.start, assumed=claim.assumed, doubt=doubt)
            for asserted in self._properties.get(clause, ()):
                asserter.property(asserted)
            for term in self._refused.get(clause, ()):
                asserter.claim(
                    term, (clause.chain or self._sentence).span, assumed=clause.mood in INTRODUCING
                )
        if len(state.steps) > before:
            state.end_run()

    def _withdraw_denied(self) -> None:
        """Assume it on trial, to learn which hypotheses it would be."""
        trial = self._state.on_trial()
        assumed = [replace(clause, denied=False) for clause in self._denied]
        segment = _Segment(trial, self._sentence, assumed, self._quantifiers)
        segment.read()
        self._giver.closed_over |= segment._giver.closed_over
        self._state.scope.withdraw(trial.scope, self._sentence.span, self._state.epoch)

    def _is_statement(self, clause: Clause) -> bool:
        """Declarations are read first, since they settle the sorts of the rest."""
        table, chain = self._state.table, clause.relation
        if self._state.is_submission and clause.mood is Mood.ASSUME:
            return True
        if clause.has("minimiser", "near") or (clause.mood is Mood.ASSERT and clause.described):
            return True
        return chain is not None and (
            clause.mood in (Mood.ASSERT, Mood.SINCE)
            or not declared_items(table, chain)
            or bool(name_defined(table, chain))
        )

    def _give(self, clause: Clause) -> None:
        usual = Origin.UNSTATED if self._sentence.is_foreign else Origin.STATED
        self._giver.origin = Origin.INNER if cases.is_inner(self._state, self._sentence, clause) else usual
        if clause.mood is Mood.ASSUME and clause.has("induction hypothesis"):
            cases.assume_statement(self._state, clause, self._sentence.span)
            return
        if clause.chain and (why := _obstacle(clause, clause.chain)):
            self._leave_out(clause, clause.chain, why)
            return
        if clause.relation is not None:
            self._relation(clause, clause.relation)
        if clause in self._claims and not self._claims[clause].start:
            return
        if clause.mood is Mood.IF and (clause.unknown or clause.described):
            self._open_case(clause)
        try:
            self._properties[clause] = list(describe(self._giver, clause, self._sentence.span))
        except NotAllowedError as refusal:
            self._refused[clause] = list(refusal.claims)

    def _leave_out(self, clause: Clause, chain: Chain, why: str) -> None:
        if clause.mood is Mood.IF:
            self._open_case(clause)
        if clause.mood in GIVING:
            self._giver.not_understood(chain, why, lasting=clause.mood is not Mood.IF)

    def _open_case(self, clause: Clause) -> None:
        if not self._has_case:
            is_case = clause.mood in GIVING and bool(clause.chain and (clause.relation or clause.traits))
            is_alternative = cases.starts_case(self._state, self._sentence)
            self._state.open_case(
                is_case=is_case, lasting=clause.mood is Mood.ASSUME, is_alternative=is_alternative
            )
            self._has_case = True

    def _relation(self, clause: Clause, chain: Chain) -> None:
        state, giver = self._state, self._giver
        beside_claim = any(other.may_claim for other in self._clauses if other is not clause)
        cites = bool(self._sentence.cites or signals.RESULT.search(self._sentence.code))
        if clause.mood is Mood.SOME and all(map(self._only_names, self._clauses)):
            clause.mood = Mood.WITH  # "call it R = ..., for some u in K" claims nothing of u
        role = Casting(state, clause, chain, beside_claim=beside_claim, cites=cites).role()
        if role is Role.CASE or (giver.origin is Origin.INNER and role is not Role.IGNORE):
            self._open_case(clause)
            giver.origin = Origin.INNER if state.in_proof else giver.origin
            role = Role.DEFINE if self._case_defines(chain) else Role.GIVE
        if role is Role.SETTLE and not state.is_submission:
            doubt = Doubt(f"line {chain.span.line} may be choosing a value, and not claiming one", chain.span)
            state.scope.doubt(doubt, [chain.first.text], state.epoch)
        if role in (Role.ASSERT, Role.SETTLE):
            mentioned = "it may be mentioned, and not claimed" * clause.mentioned
            self._claims[clause] = _Claim(
                doubt=MAY_BE_GIVEN if self._may_be_given(clause, chain) else mentioned
            )
        elif role is not Role.IGNORE:
            try:
                self._put_in_force(clause, chain, role)
            except NotAllowedError:
                self._claims[clause] = _Claim(assumed=clause.mood in INTRODUCING or role is Role.DEFINE)
            except (UnreadError, SortError) as error:
                if giver.is_restricted and clause.mood in GIVING:
                    self._claims[clause] = _Claim(assumed=True)
                giver.not_understood(chain, error)

    def _only_names(self, clause: Clause) -> bool:
        name = name_defined(self._state.table, clause.relation) if clause.relation else None
        is_new = name is not None and not self._state.scope.knows_name(name.name)
        return clause.relation is None or clause.mood is Mood.SOME or is_new

    def _may_be_given(self, clause: Clause, chain: Chain) -> bool:
        """A relation that no word leads up to, among the sentences that set the scene."""
        state = self._state
        is_bare = clause.mood in (Mood.PLAIN, *NAMING) or (
            clause.mood is Mood.ASSERT and not clause.cue and chain.sign != "="
        )
        if not chain.display and (chain.sign == "\\ne" or self._speaks_of_assuming(clause)):
            return True
        if chain.display or not is_bare or state.in_proof or state.block is Block.THEOREM:
            return False
        defined = {fact.defines.name for fact in state.scope.live if fact.defines}
        if chain.sign == "=" and any(part.text in defined for part in chain.first.walk()):
            return False  # what has a value already is not given another
        return not state.steps or any(fact.epoch == state.epoch for fact in state.scope.live)

    def _describes_method(self, clause: Clause, claim: _Claim) -> bool:
        """It stands beside an update rule, and no word draws it from that."""
        is_drawn = claim.start or self._state.in_proof or (clause.mood is Mood.ASSERT and clause.cue)
        return not is_drawn and self._state.block is not Block.THEOREM and self._giver.gave_recurrence

    def _speaks_of_assuming(self, clause: Clause) -> bool:
        return clause.mood is Mood.PLAIN and bool(signals.ASSUMES.search(self._sentence.code))

    def _case_defines(self, chain: Chain) -> bool:
        """In a case, an equation for what has a value already is a condition on it."""
        name = name_defined(self._state.table, chain)
        symbol = self._state.table.symbols.get(name.key) if name else None
        if name is None or symbol is None or chain.sign == ":=":
            return name is not None
        return not (name.indices or symbol.sort is Sort.INDEX or self._state.scope.definition(symbol))

    def _put_in_force(self, clause: Clause, chain: Chain, role: Role) -> None:
        name = name_defined(self._state.table, chain)
        if role is Role.GIVE or name is None:
            assume(self._giver, clause, chain)
            return
        if name.indices and not name.is_member and signals.BY_CASES.search(self._sentence.code):
            raise UnreadError("a definition by cases is not read")
        define(self._giver, clause, chain, name)
        if len(chain.links) > 1 and clause.mood in (Mood.ASSUME, Mood.IF) and chain.links[1].sign != "=":
            rest = replace(chain, sides=[chain.sides[0], *chain.sides[2:]], links=chain.links[1:])
            assume(self._giver, clause, rest)
        elif len(chain.links) == 2 and self._bounds_value(clause, chain):
            assume(self._giver, clause, replace(chain, sides=chain.sides[1:], links=chain.links[1:]))
        elif len(chain.links) > 1:
            self._claims[clause] = _Claim(start=1)

    def _bounds_value(self, clause: Clause, chain: Chain) -> bool:
        """As in "start with W_0 = c > 0", where c is free."""
        value, bound = (side.node for side in chain.sides[1:])
        symbol = self._state.table.symbols.get(Key(value.text)) if value.is_letter else None
        is_free = symbol is not None and not self._state.scope.definition(symbol)
        return is_free and bound.form == "number" and clause.mood in INTRODUCING

    def _keep(self, chain: Chain) -> None:
        """A theorem's quantifier holds for its proof. Elsewhere, a point that is new stays for a section."""
        state = self._state
        names = [variable.text for variable in chain.variables]
        is_claimed = any(c.chain and set(names).intersection(letters(c.chain.node)) for c in self._claims)
        if not names or not chain.links or (self._giver.closed_over.intersection(names) and not is_claimed):
            return
        e = Elaborator(state.table, chain.span)
        right = chain.sides[1].node
        is_index = e.is_index(chain.variables[0]) and not (right.form == "group" and len(right.args) == 2)
        symbol = e.lookup(Key(names[0]))
        is_new = symbol is None or not state.table.info(symbol).introduced
        is_stated = state.block is Block.THEOREM and not state.is_submission
        if not (is_stated and is_claimed if is_index else is_stated or is_new):
            return
        try:
            bound = bind(
                e, relevant([chain, *(other for other in self._quantifiers if not other.variables)], names)
            )
        except (UnreadError, SortError) as error:
            self._giver.not_understood(chain, error, names)
            return
        e.commit()
        own = tuple(claim for claim in bound.conditions if claim.op is not Op.IN or not claim.args[0].args)
        quantify(state, state.scope, e, bound._replace(conditions=own), chain.span)

    def _doubts(self) -> Iterator[str]:
        """What the sentence's own words say against refuting its steps."""
        code = self._sentence.code
        first = min((c.chain.span for c in self._claims if c.chain), default=None)
        items = enumerate(self._sentence.items)
        at = next((at for at, item in items if isinstance(item, Chain) and item.span == first), "")
        lead, _, rest = code.partition(f"¶{at}")
        if hedge := signals.HEDGED.search(signals.REASON.sub("", signals.CONCLUDES.split(lead)[-1]) + rest):
            yield f'the words "{hedge[0]}" may mean that it is not claimed as it stands'
        if code.endswith("? "):
            yield "it is asked, and not claimed"
        if "⟺" in code or ("⟹" in rest and "⟹" not in lead and self._starts_with_condition()):
            yield "it is one side of an implication"
        if self._state.block is Block.DEFINITION:
            yield "it may be part of the definition that it stands in"
        if any(clause.mood is Mood.SOME for clause in self._clauses):
            yield "it is claimed for some value only"

    def _starts_with_condition(self) -> bool:
        """Whether what stands before an arrow is a condition, and not a line that was reached before."""
        first = next((clause for clause in self._clauses if clause in self._claims), None)
        return first is not None and first.mood is not Mood.ASSERT and not self._state.in_proof
