"""Goes through the phrases of a sentence, and makes clauses of them."""

from __future__ import annotations

from dataclasses import replace
from enum import Enum

from occheck.reader.prose.clauses import CLAIMING, Clause, Trait
from occheck.reader.prose.moods import REACH, Moods
from occheck.reader.prose.phrases import (
    CONSTRAINING,
    GIVING,
    HARMLESS,
    INTRODUCING,
    MODIFIERS,
    NAMING,
    NOUNS,
    PREPOSITIONS,
    WHOLE_CLAUSES,
    Mood,
    Phrase,
)
from occheck.reader.prose.sentences import Sentence
from occheck.reader.syntax.pieces import Chain, Link, Side
from occheck.reader.syntax.tree import Node

_GRADED = ("strongly convex", "smooth", "Lipschitz")
_SIGNS = {"positive": ">", "nonnegative": "\\ge"}
_NARROWING = (*_GRADED, "unit vector", "distribution", "minimiser", "linear", "concave", "nonincreasing")
_BOUNDS = ("at most", "at least", "between", "in a ball", "near")
_LIMITING = (*_NARROWING, *_SIGNS, *_BOUNDS, "values in", "bounded by")
_OF_SETS = ("closed", "compact", "nonempty")
_GRANTED = {"attained", "achieved", "defined"}  # as a minimum is, wherever one is used
_BEFORE_NOUNS = {"each", "every", "all", "that", "and", "moreover", ",", ":", ";", "of"}
_CONCLUDING = ("then", "hence", "thus", "therefore")
_DEFINITE = {"the", "each", "every", "all", "our"}
_NAMES_FORMULA = {"inequality", "condition", "property"}


def clauses(sentence: Sentence, mood: Mood = Mood.PLAIN) -> list[Clause]:
    """`mood` is that of the sentence which introduced the list that this one is in."""
    walk = _Walk(sentence, mood)
    for phrase in sentence.phrases:
        walk.take(phrase)
    return walk.finish()


def final_mood(sentence: Sentence) -> Mood:
    """What a sentence such as "Assume the following:" hands on to the list after it."""
    if sentence.chains and not sentence.code.endswith(": "):
        return Mood.PLAIN  # it has said what it assumes
    moods = [phrase.meaning for phrase in sentence.phrases if isinstance(phrase.meaning, Mood)]
    if moods and moods[-1] in (Mood.ASSUME, Mood.LET, Mood.DEFINE, Mood.WHERE):
        return moods[-1]
    if sentence.code == "given : " or sentence.code.endswith("we are given : "):
        return Mood.ASSUME
    return Mood.ASSUME if "assumptions" in sentence.code and not moods else Mood.PLAIN


def denies_a_list(sentence: Sentence) -> bool:
    """As "We do not assume the following:" does."""
    cues = [phrase.kind for phrase in sentence.phrases if phrase.kind in ("cue", "denial")]
    return cues[-1:] == ["denial"] and sentence.code.endswith(": ")


def _is_derivation(chain: Chain) -> bool:
    """Nobody assumes a long chain of formulas, unless it only orders some numbers."""
    formulas = sum(side.node.form in ("add", "big") for side in chain.sides)
    return chain.display and len(chain.links) > 2 and formulas > 2 and chain.sign != ":="


def _compared_with_zero(chain: Chain, sign: str) -> Chain:
    return replace(
        chain, sides=[*chain.sides, Side(Node("number", "0"), "0")], links=[Link(sign, chain.span)]
    )


def _mention_of(subject: Clause) -> Clause:
    """The same subject, with nothing yet said of it."""
    chain = subject.chain and replace(subject.chain, sides=[Side(subject.chain.subject, "")], links=[])
    return Clause(Mood.ASSUME, chain, [trait for trait in subject.traits if trait.name in NOUNS])


class _Binding(Enum):
    """How far a quantifier has got."""

    NONE = 0
    AWAITED = 1  # just after "for all"
    BOUND = 2  # after a variable; more may follow
    RESTRICTED = 3  # after "such that"


class _Walk:
    """Adjectives wait in `_pending` for the formula after them, or go to the subjects before the verb."""

    def __init__(self, sentence: Sentence, mood: Mood) -> None:
        self._found: list[Clause] = []
        self._sentence = sentence
        self._moods = Moods(mood, has_then=" then " in sentence.code)
        self._binding = _Binding.NONE
        self._subjects: list[Clause] = []
        self._describing = False  # a verb has followed the subjects
        self._in_head = False  # and no noun or preposition has come since
        self._pending: list[Trait] = []
        self._stray: list[Trait] = []  # nouns in a description that are not what the subject is
        relations = [chain for chain in sentence.chains if chain.links]
        self._last_relation = relations[-1] if relations else None

    @property
    def _mood(self) -> Mood:
        return self._moods.current

    @property
    def _gap(self) -> list[str]:
        return self._moods.gap

    def take(self, phrase: Phrase) -> None:
        count, denied = len(self._found), self._moods.denies
        self._take(phrase)
        if denied or self._moods.denies:
            self._mark_denied(count)

    def _mark_denied(self, start: int) -> None:
        for clause in self._found[start:]:
            clause.denied = clause.mood is Mood.ASSUME

    def _take(self, phrase: Phrase) -> None:
        chains = tuple(item for at in phrase.places if isinstance(item := self._sentence.items[at], Chain))
        restricts = phrase.kind == "restriction" or phrase.text == "with"
        if restricts and self._binding is _Binding.BOUND and not self._gap:
            self._binding = _Binding.RESTRICTED
            return
        if phrase.kind not in ("formula", "trait", "word"):
            self._binding = _Binding.NONE
        match phrase.kind:
            case "formula":
                self._formula(chains[0])
            case "counted":
                self._settle()
                self._formula(chains[0])
                self._found[-1].traits = [Trait(str(phrase.meaning))]
            case "trait":
                self._trait(Trait(str(phrase.meaning), chains, phrase.text))
            case "word":
                self._word(phrase.text)
            case "copula":
                self._copula(phrase.text)
            case "quantifier":
                self._binding = _Binding.AWAITED
                self._moods.gap = [*self._gap[-1:], "each"]
            case "restriction":
                self._end_description()
                if self._mood in NAMING and "output" not in self._sentence.code:
                    self._moods.current = Mood.ASSUME
            case "denial":
                self._deny(phrase.text)
            case "holds" if self._moods.verb_asserts(phrase.text):
                is_drawn = self._moods.cue in _CONCLUDING and phrase.text.startswith("satisf")
                self._cue(Mood.ASSERT, self._moods.cue * is_drawn)
            case "cue" if isinstance(phrase.meaning, Mood):
                self._cue(phrase.meaning, phrase.text)
            case _:
                self._moods.carry_on()

    def finish(self) -> list[Clause]:
        count = len(self._found)
        self._settle()
        if self._moods.denies:
            self._mark_denied(count)
        return [Clause(Mood.IF, None, unknown=words) for words in self._moods.wordy_conditions] + self._found

    def _settle(self) -> None:
        """Give the adjectives that no formula has followed to what is being described."""
        if self._describing:
            self._note_lost_subject()
            for subject in self._subjects:
                subject.traits += [trait for trait in self._pending if trait not in self._stray]
                if subject.has("iterates") and subject.mood is Mood.LET:  # they are the method's, not fresh
                    subject.mood = Mood.RUN
            self._moods.taken += bool(self._pending)
        elif self._mood in (Mood.ASSUME, Mood.LET) and len(self._pending) > 1:  # "assume convex losses"
            self._found.append(Clause(self._mood, None, self._pending, described=True))
        self._pending, self._stray = [], []

    def _note_lost_subject(self) -> None:
        """Something is assumed, or made a condition, of a thing that has no symbol and no known noun."""
        if self._subjects or self._moods.denies or self._mood not in (Mood.ASSUME, Mood.IF):
            return
        words = [trait.text for trait in self._pending if trait.name in _LIMITING]
        if not self._moods.taken and (self._mood is Mood.IF or not self._sentence.chains):
            said = [word for word in self._gap if word.isalpha()] or [t.text for t in self._pending]
            words = words or said * _GRANTED.isdisjoint(said)
        if words and self._mood is Mood.ASSUME:
            self._found.append(Clause(self._mood, None, unknown=words))
        elif words and " then " in self._sentence.code:
            self._moods.wordy_conditions.append(words)

    def _end_description(self) -> None:
        self._settle()
        self._describing = False

    def _cue(self, mood: Mood, text: str = "") -> None:
        if text.startswith("by") and mood is Mood.ASSUME:
            mood = Mood.ASSUME if "convention" in text else Mood.SINCE
            self._mark_assumed(mood)
        if "assumed to" in text:
            for subject in self._subjects:
                subject.mood = mood
        elif mood is Mood.WITH and self._describing:
            self._settle()
        else:
            self._end_description()
        self._in_head = False
        if mood is Mood.RESTATE and not self._has_given_property():
            self._moods.carry_on()
        else:
            self._moods.switch(mood, text, after_claim=any(clause.may_claim for clause in self._found))

    def _deny(self, text: str) -> None:
        """In "let f be convex; it is not assumed to be smooth", the denial gets a clause of its own for f."""
        self._end_description()
        self._in_head = False
        self._moods.deny(text, after_claim=any(clause.may_claim for clause in self._found))
        self._subjects = [_mention_of(subject) for subject in self._subjects]
        self._found += self._subjects

    def _ends_denial(self, word: str) -> bool:
        """As in "this does not require convexity: ...", where a noun is all that is denied."""
        is_noun = bool(self._gap or self._pending) and not {"that", "following"}.intersection(self._gap)
        return word == ";" or (word in (",", ":") and is_noun and not self._moods.taken)

    def _mark_assumed(self, mood: Mood) -> None:
        """The relations before "by assumption"."""
        for clause in reversed(self._found):
            if clause.mood not in (*CLAIMING, Mood.SINCE) or (clause.chain and clause.chain.display):
                return
            clause.mood = mood
            clause.traits.append(Trait("assumed"))

    def _has_given_property(self) -> bool:
        """If the words before "that is" gave none, they give way to the formula after it."""
        described = [subject for subject in self._subjects if subject.described and self._mood in GIVING]
        if any(not s.unknown and any(trait.name not in NOUNS for trait in s.traits) for s in described):
            return True
        for subject in described:
            subject.unknown, subject.described = [], False
        return False

    def _word(self, word: str) -> None:
        follows_subject = self._subjects and self._moods.taken and not (self._gap or self._describing)
        if word in ("a", "an", "the") and follows_subject and self._mood in (Mood.LET, Mood.DEFINE, Mood.RUN):
            self._copula("is")  # "denote by x the minimiser"
        if word == "which" and self._gap[-2:] == [",", "each"] and self._follows_equation():
            self._binding = _Binding.NONE
            self._cue(Mood.ASSERT, "for which")
            return
        if word == ":" and self._is_glossed():
            self._copula("is")
            return
        if word in ("(", ")"):
            self._moods.bracket(word)
        if word in ("(", ")", "-", "`", "'"):
            return
        if self._moods.denies and self._ends_denial(word):
            self._end_description()
            self._moods.end_denial()
        if word in (",", "and", ";", ":"):
            if self._describing:
                self._settle()
            self._in_head = self._in_head and word != ","
        elif word not in HARMLESS:
            self._note_unknown(word)
            self._pass_over(word)
        if word not in ("and", "or"):
            self._moods.before_word()
        goes_on = word in (",", "and") or (self._gap[-1:] == ["and"] and word != "that")
        is_awaited = self._binding is _Binding.AWAITED
        if (word in (",", ":") and self._gap[-1:] != ["each"]) if is_awaited else not goes_on:
            self._binding = _Binding.NONE
        self._gap.append(word)

    def _follows_equation(self) -> bool:
        return any(last.relation and last.relation.sign in ("=", ":=") for last in self._found[-1:])

    def _is_glossed(self) -> bool:
        """As in "K: the unit ball", where the sentence starts with the symbol."""
        first = self._sentence.items[0]
        is_bare = isinstance(first, Chain) and not first.links and not first.display
        return is_bare and len(self._found) == 1 and self._follows_subject

    def _note_unknown(self, word: str) -> None:
        constrains = CONSTRAINING.fullmatch(word)
        if word in PREPOSITIONS:
            self._in_head = False
        elif self._describing and self._mood not in (Mood.ASSERT, Mood.GOAL):
            goes_on = self._in_head or (constrains and self._gap[-1:] == ["and"])
            for subject in self._subjects if goes_on else ():
                if constrains or (self._mood in GIVING and subject.relation is None and word.isalpha()):
                    subject.unknown.append(word)
        elif constrains and self._mood is Mood.IF and not self._moods.taken and word.startswith("coincide"):
            self._moods.wordy_conditions.append([word])
        elif constrains and self._mood is Mood.ASSUME and not self._moods.taken:
            self._found.append(Clause(self._mood, None, list(self._pending), [word]))
        elif (
            constrains
            and self._mood in (Mood.ASSUME, Mood.LET, Mood.IF)
            and self._moods.taken
            and len(self._gap) < 2
        ):
            for subject in self._subjects:
                subject.unknown.append(word)

    def _pass_over(self, word: str) -> None:
        """An unknown word parts adjectives from the next formula, and may end a description."""
        if self._describing:
            self._settle()
            qualifies = word in PREPOSITIONS and any(subject.traits for subject in self._subjects)
            self._describing = qualifies or self._mood in GIVING or self._sentence.is_foreign
            return
        self._pending = []
        if self._binding is _Binding.AWAITED and word in PREPOSITIONS:
            self._binding = _Binding.NONE

    def _copula(self, text: str) -> None:
        if self._describing:
            self._settle()
        refers_back = {",", "it", "they", "and", *["that"] * self._moods.denies}
        if any(trait.name in NOUNS for trait in self._pending):
            is_particular = self._mood in GIVING or _DEFINITE.intersection(self._gap[-2:])
            self._subjects = [Clause(self._mood, None, self._pending)] if is_particular else []
            for subject in self._subjects:
                subject.qualified = not (HARMLESS | _BEFORE_NOUNS).issuperset(self._gap[-1:])
            self._found += self._subjects
            self._pending = []
        elif set(self._gap) - refers_back and not text.startswith(("wh", "that")):
            self._subjects = []
        elif text.split()[0] == "is" and self._subjects[1:] and self._subjects[-2].relation:
            self._subjects = self._subjects[-1:]  # "for some c > 0, and u is ..."
        for subject in self._subjects:
            subject.described = True
        self._describing, self._in_head, self._moods.gap = True, True, []

    def _trait(self, trait: Trait) -> None:
        if not self._describing and not self._pending:
            self._moods.before_word()
        elif not self._describing and trait.text.startswith(("lie", "belong", "take")):  # these are verbs
            self._copula("is")
        if trait.name in _BOUNDS and self._narrows_variable(trait):
            return
        if self._has_nothing_to_modify(trait):
            for chain in trait.args:
                self._formula(chain)
            return
        if trait.name == "unknown" and trait.text.endswith(" to"):  # "summing to one"
            self._note_constraint(trait.text)
            return
        if trait.name == "induction hypothesis":
            self._found.append(Clause(self._mood, None, [trait]))
            self._moods.taken += 1
            return
        self._found += [Clause(self._mood, chain) for chain in trait.args if chain.links]
        if trait.name in WHOLE_CLAUSES:
            self._whole_clause(trait)
            return
        if self._subjects and not self._describing and self._needs_no_verb(trait):
            self._describing, self._in_head = True, False
        self._pending.append(trait)
        if self._describing and trait.name == "iterates":
            self._settle()
        elif self._describing and not self._in_head and trait.name in NOUNS:
            self._stray.append(trait)
        is_adjective = trait.name not in NOUNS and (not trait.args or trait.text.startswith("§"))
        self._in_head = self._in_head and is_adjective

    def _narrows_variable(self, trait: Trait) -> bool:
        """As in "every u in K of norm at most 1"."""
        last = self._found[-1] if self._found and not self._describing else None
        if last is None or last.mood is not Mood.EACH or not last.chain or {*self._gap} - {"of", "having"}:
            return False
        variables, nouns = last.chain.variables, [noun.text for noun in self._pending]
        if trait.name == "at most" and len(variables) == 1 and nouns in (["norm"], ["euclidean norm"]):
            size = Node("norm", "", (*variables, *[Node("number", "2")] * (nouns != ["norm"])))
            bound = trait.args[0]
            bound = replace(bound, sides=[Side(size, ""), *bound.sides], links=[Link("\\le", bound.span)])
            self._found.append(Clause(Mood.EACH, bound))
        else:
            self._moods.wordy_conditions.append([trait.text])
        self._pending, self._moods.gap = [], []
        return True

    def _note_constraint(self, words: str) -> None:
        for subject in self._subjects:
            subject.unknown.append(words)
        if not self._subjects:
            self._moods.wordy_conditions.append([words])

    def _whole_clause(self, trait: Trait) -> None:
        """A phrase with its own subject, which is its first formula of two, or else the domain."""
        *subject, value = trait.args
        said = Trait(WHOLE_CLAUSES[trait.name], (value,), trait.text)
        mood = Mood.DEFINE if said.name == "equals" else self._mood
        self._found.append(
            Clause(mood, next(iter(subject), None), [said, *[Trait("set")] * (not subject)], described=True)
        )
        self._moods.taken += 1

    @property
    def _follows_subject(self) -> bool:
        return bool(self._subjects) and not self._gap and not self._pending

    def _has_nothing_to_modify(self, trait: Trait) -> bool:
        if trait.name != "constant":
            return trait.name in MODIFIERS and not (
                self._describing or self._pending or self._follows_subject
            )
        said = [*self._pending, *(earlier for subject in self._subjects for earlier in subject.traits)]
        is_near = (len(self._gap) < 2 or bool(self._pending)) and not self._sentence.is_foreign
        return not (is_near and any(earlier.name in _GRADED for earlier in said))

    def _needs_no_verb(self, trait: Trait) -> bool:
        """As in "let f be convex and K closed", or "assume that its gradient is Lipschitz"."""
        if self._sentence.is_foreign or (trait.name == "smooth" and self._gap[-1:] in (["that"], ["and"])):
            return True
        is_attached = trait.name in ("relative to", "in the same set", "contains zero") or (
            bool(trait.args) and trait.text.startswith(("of ", "with ", "has "))
        )
        is_declared = any(
            subject.chain and subject.chain.sign in (":", "\\subseteq") for subject in self._subjects
        )
        if is_declared and self._gap == [","] and not self._pending and trait.name in _OF_SETS:
            return True  # "a set K \subseteq R^d, closed, convex"
        is_terse = self._mood in INTRODUCING or self._sentence.in_list or is_attached or is_declared
        return is_terse and self._follows_subject and trait.name not in (*NOUNS, "output")

    def _formula(self, chain: Chain) -> None:
        if self._binds(chain):
            words = [word for word in self._gap[-2:] if CONSTRAINING.fullmatch(word) and word != "small"]
            own = [] if self._describing else self._pending
            signs = [_SIGNS[trait.name] for trait in own if trait.name in _SIGNS]
            if signs and not chain.links:
                chain = _compared_with_zero(chain, signs.pop())
            words += [trait.text for trait in own if trait.name in _NARROWING]
            words += [trait.text for trait in self._pending if trait.name == "unknown"]
            if words := words + ["of one sign"] * (bool(signs) and not chain.compares):
                self._moods.wordy_conditions.append(words)
            self._found.append(Clause(Mood.EACH, chain))
            self._binding, self._moods.gap = _Binding.BOUND, []
            self._pending = self._pending if self._describing else []
        elif chain.aside:
            self._found.append(Clause(Mood.SINCE, chain))
        elif not self._is_value(chain):
            self._statement(chain)

    def _binds(self, chain: Chain) -> bool:
        if self._binding is _Binding.RESTRICTED:
            return bool(chain.links)
        if self._binding is _Binding.NONE or not chain.variables or len(self._gap) > REACH:
            return False
        if chain.display and chain.compares and self._gap[-1:] not in (["each"], [","], ["and"], []):
            return False  # "for the final answer", and then the answer
        may_be_claim = chain.compares and self._binding is _Binding.BOUND and self._gap[-1:] != ["and"]
        return not may_be_claim or (chain is not self._last_relation and not chain.display)

    def _is_value(self, chain: Chain) -> bool:
        """Whether it only completes "let x be ...". After "the step size is ...", it takes the noun."""
        if not self._describing or self._pending or self._gap not in ([], ["as"]):
            return False
        if self._subjects and self._subjects[0].chain is None:
            self._found.remove(self._subjects[0])
            self._pending, self._describing = self._subjects.pop(0).traits, False
        elif not chain.links and self._mood in GIVING:
            self._pending.append(Trait("equals", (chain,)))
            self._end_description()
            return True
        return False

    def _offers_choice(self) -> bool:
        """Between two claims, a plain "or" is rather "in other words"."""
        follows_or = self._gap[-1:] == ["or"] and any(last.relation for last in self._found[-1:])
        return follows_or and (self._mood in GIVING or "either" in self._sentence.code.split())

    def _statement(self, chain: Chain) -> None:
        after_for = self._binding is _Binding.AWAITED and self._gap[-1:] == ["each"] and not chain.display
        if after_for and chain.sign in ("=", "\\in") and self._mood not in INTRODUCING:
            self._cue(Mood.WITH if chain.sign == "=" else Mood.IF)
        elif after_for and chain.compares and self._found and self._found[-1].may_claim:
            self._cue(Mood.IF)
        self._binding = _Binding.NONE
        if self._sentence.is_foreign and self._describing and not any(t.name in NOUNS for t in self._pending):
            self._settle()
        if chain.links and _NAMES_FORMULA.intersection(self._gap[-2:]):  # the words were only its name
            for subject in self._subjects:
                subject.unknown = []
        if self._mood in GIVING and _is_derivation(chain):
            self._cue(Mood.PLAIN if chain.sign == "=" and self._mood is not Mood.ASSUME else Mood.ASSERT)
        if self._mood is Mood.WITH and "," in self._gap and not self._moods.taken:
            self._cue(Mood.PLAIN)  # "with this step size, ..."
        before = self._subjects[-1].chain if self._subjects else None
        self._moods.before_formula(
            new_display=chain.display and not (before and before.display),
            last_inline=not chain.display and chain is self._last_relation,
            described=self._describing,
        )
        clause = Clause(self._mood, chain, self._pending, cue=self._moods.cue)
        clause.after_given = any(last.described or last.mood in INTRODUCING for last in self._found[-1:])
        clause.mentioned = not chain.display and self._gap[-1:] in (["of"], ["like"], ["than"], ["between"])
        if not chain.links and self._moods.taken and self._gap[-1:] not in ([], [","], ["and"]):
            clause.mentioned = not self._pending  # "let u be a point far from x"
        if clause.relation and self._offers_choice():
            clause.alternative = self._found[-1].alternative = True
        for subject in self._subjects if self._describing and self._in_head and not self._gap else ():
            subject.traits += self._pending
        is_listed = self._moods.taken and set(self._gap) <= {",", "and"} and not chain.display
        self._subjects = (
            [*self._subjects, clause] if is_listed and not (self._describing or clause.traits) else [clause]
        )
        self._found.append(clause)
        self._pending, self._describing, self._moods.gap = [], False, []
        self._moods.taken += 1
