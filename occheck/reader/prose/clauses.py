"""Says of each formula in a sentence whether it is given or asserted, and what the words add to it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from occheck.reader.prose.phrases import (
    CONSTRAINING,
    GIVING,
    HARMLESS,
    MODIFIERS,
    NAMING,
    NOUNS,
    PREPOSITIONS,
    Mood,
    Phrase,
    phrases,
)
from occheck.reader.prose.sentences import Sentence
from occheck.reader.syntax.pieces import Chain
from occheck.reader.syntax.tree import Node

_LONGEST_REACH = 5  # how many words may stand between "setting" or "with" and its formula
_BOUNDS = ("\\le", "<", "\\ge", ">")


class Trait(NamedTuple):
    name: str
    args: tuple[Chain, ...] = ()
    text: str = ""


@dataclass(eq=False)
class Clause:
    mood: Mood
    chain: Chain | None  # None where the subject is only a noun, such as "the losses"
    traits: list[Trait] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # words that may constrain it and were not understood
    described: bool = False  # a verb says what it is
    mentioned: bool = False  # it is the object of a preposition, as in "a special case of a = b"
    cue: str = ""  # the words that set its mood
    after_given: bool = False  # it follows something that was given

    def has(self, *names: str) -> bool:
        return any(trait.name in names for trait in self.traits)


def clauses(sentence: Sentence, mood: Mood = Mood.PLAIN) -> list[Clause]:
    """`mood` is that of the sentence which introduced the list that this one is in."""
    walk = _Walk(sentence, mood)
    for phrase in phrases(sentence.code):
        walk.take(phrase)
    walk.settle()
    return walk.found


def final_mood(sentence: Sentence) -> Mood:
    """What a sentence such as "Assume the following:" hands on to the list after it."""
    moods = [phrase.meaning for phrase in phrases(sentence.code) if phrase.kind == "cue" and phrase.meaning]
    if moods and moods[-1] in (Mood.ASSUME, Mood.LET, Mood.DEFINE, Mood.WHERE):
        assert isinstance(moods[-1], Mood)
        return moods[-1]
    return Mood.ASSUME if "assumptions" in sentence.code and not moods else Mood.PLAIN


def variables_of(chain: Chain) -> tuple[Node, ...]:
    """The plain letters that `x, y \\in K`, `t = 1, \\dots, T`, `1 \\le t \\le T` or `t` would bind."""
    signs = [link.sign for link in chain.links]
    if len(signs) == 2 and set(signs) <= set(_BOUNDS):
        named = chain.sides[1].node
    elif (
        not signs
        or (signs[1:] == [] and signs[0] in ("\\in", *_BOUNDS))
        or (signs == ["="] and chain.sides[1].node.form == "list")
    ):
        named = chain.first
    else:
        return ()
    plain = tuple(item for item in named.items if item.is_letter)
    return plain if all(item.form == "name" for item in named.items) else ()


class _Walk:
    def __init__(self, sentence: Sentence, mood: Mood) -> None:
        self.found: list[Clause] = []
        self._sentence = sentence
        self._mood = self._main = mood  # `_main` comes back after a clause that starts with "if" or "with"
        self._cue_text = ""
        self._leading = False  # that clause stands before the statement
        self._taken = 0  # formulas and descriptions since the last cue
        self._gap: list[str] = []  # the words since the last cue or formula
        self._binding = ""  # "first", "more" or "condition" while a quantifier is being read
        self._subjects: list[Clause] = []
        self._predicate = False
        self._in_head = False  # no preposition has come since the verb
        self._pending: list[Trait] = []
        self._stray: list[Trait] = []  # nouns in a description that are not what the subject is
        self._outer: list[tuple[Mood, Mood]] = []

    def take(self, phrase: Phrase) -> None:
        chains = tuple(item for at in phrase.places if isinstance(item := self._sentence.items[at], Chain))
        if phrase.kind == "formula":
            self._formula(chains[0])
        elif phrase.kind == "counted":
            self._binding = ""
            self.settle()
            self._formula(chains[0])
            self.found[-1].traits = [Trait(str(phrase.meaning))]
        elif phrase.kind == "trait":
            self._trait(Trait(str(phrase.meaning), chains, phrase.text))
        elif phrase.kind == "word":
            self._word(phrase.text)
        elif phrase.kind == "copula":
            self._copula(phrase.text)
        elif phrase.kind == "quantifier":
            self._binding = "first"
            self._gap = [*self._gap[-1:], "each"]
        elif (
            self._binding == "more"
            and not self._gap
            and (phrase.kind == "restriction" or phrase.text == "with")
        ):
            self._binding = "condition"
        elif phrase.kind == "restriction":
            self._end_description()
            self._mood = (
                Mood.ASSUME if self._mood in NAMING and "output" not in self._sentence.code else self._mood
            )
        elif phrase.kind == "holds":
            self._binding = ""
            assumed = self._mood in GIVING and (
                not self._taken or "satisf" in phrase.text or self._gap[-1:] != [","]
            )
            self._cue(
                None
                if assumed
                and (
                    self._mood is not Mood.IF
                    or not self._leading
                    or not self._taken
                    or "satisf" in phrase.text
                )
                else Mood.ASSERT
            )
        elif isinstance(phrase.meaning, Mood):
            self._cue(phrase.meaning, phrase.text)

    def settle(self) -> None:
        """Give the adjectives that no formula has followed to what is being described."""
        if self._predicate:
            for subject in self._subjects:
                subject.traits += [trait for trait in self._pending if trait not in self._stray]
                if subject.has("iterates") and subject.mood is Mood.LET:
                    subject.mood = Mood.RUN
            self._taken += bool(self._pending)
        elif self._mood in (Mood.ASSUME, Mood.LET) and len(self._pending) > 1:
            self.found.append(Clause(self._mood, None, self._pending, described=True))
        self._pending, self._stray = [], []

    def _end_description(self) -> None:
        self.settle()
        self._predicate = False

    def _cue(self, mood: Mood | None, text: str = "") -> None:
        self._binding = ""
        if mood is None:
            self._gap = ["that"]
            return
        if text.startswith("by") and mood is Mood.ASSUME:
            for clause in reversed(self.found):  # "... by assumption"
                if clause.mood not in (Mood.ASSERT, Mood.SINCE, Mood.PLAIN) or (
                    clause.chain and clause.chain.display
                ):
                    break
                clause.mood = Mood.ASSUME if "convention" in text else Mood.SINCE
                clause.traits.append(Trait("assumed"))
            mood = mood if "convention" in text else Mood.SINCE
        if "assumed to" in text:
            for subject in self._subjects:
                subject.mood = mood
        elif mood is Mood.WITH and self._predicate:
            self.settle()
        else:
            self._end_description()
        self._in_head = False
        if mood is Mood.ASSERT:
            self._note_condition()
        if mood is Mood.RESTATE and not self._is_understood():
            return
        if mood in (*NAMING, Mood.SOME) and self._mood in GIVING and not (self._leading and self._taken):
            if mood is Mood.SET and self._mood is not Mood.IF:
                self._mood = mood
            self._gap = ["that"]
            return
        if mood is Mood.RUN and self._leading:
            self._mood, self._gap = mood, []
            return
        subordinate = mood in (Mood.IF, Mood.WITH, Mood.SET, Mood.SINCE, Mood.SOME) or text.endswith("ing")
        if subordinate and not self._leading:
            self._main = self._mood
        self._leading = subordinate and not any(
            c.chain and c.chain.links and c.mood in (Mood.ASSERT, Mood.PLAIN) for c in self.found
        )
        self._mood, self._cue_text, self._taken, self._gap = mood, text, 0, []

    def _is_understood(self) -> bool:
        """Whether words have just given a property. If they failed to, the formula after "that is" gives it."""
        described = [subject for subject in self._subjects if subject.described and self._mood in GIVING]
        if any(not s.unknown and any(t.name not in NOUNS for t in s.traits) for s in described):
            return True
        for subject in described:
            subject.unknown, subject.described = [], False
        self._gap = ["that"]
        return False

    def _word(self, word: str) -> None:
        if (
            word in ("a", "an", "the")
            and self._subjects
            and self._taken
            and not (self._gap or self._predicate)
        ):
            if self._mood in (Mood.LET, Mood.DEFINE, Mood.RUN):  # "denote by x the minimiser"
                self._copula("is")
        if word == "(":
            self._outer.append((self._mood, self._main))
        elif word == ")" and self._outer:
            self._mood, self._main = self._outer.pop()
        if word in ("(", ")", "-", "`", "'"):
            return
        if word in (",", "and", ";", ":"):
            if self._predicate:
                self.settle()
            self._in_head = self._in_head and word != ","
        elif word not in HARMLESS:
            self._unknown(word)
        if self._gap[-1:] == [","] and word not in ("and", "or") and self._leading:
            self._resume()
        if self._binding in ("more", "condition") and word not in (",", "and"):
            self._binding = "" if self._gap[-1:] != ["and"] else self._binding
        self._gap.append(word)

    def _note_condition(self) -> None:
        """A condition that is all in words, unless it only says what to do next: "if we add these"."""
        words = [word for word in self._gap if word[0].isalpha()]
        if (
            self._mood is Mood.IF
            and not self._taken
            and words
            and not words[0].startswith(("we", "you", "one"))
            and (not self._cue_text.startswith("when") or any(map(CONSTRAINING.fullmatch, words)))
        ):
            self.found.append(Clause(Mood.IF, None, unknown=words))

    def _resume(self) -> None:
        self._note_condition()
        self._mood, self._leading = Mood.ASSERT if self._mood is Mood.SINCE else self._main, False

    def _unknown(self, word: str) -> None:
        if word in PREPOSITIONS:
            self._in_head = False
        elif self._predicate and self._mood not in (Mood.ASSERT, Mood.GOAL):
            for subject in self._subjects:
                undeclared = subject.chain is None or not subject.chain.links
                if self._in_head and (
                    CONSTRAINING.fullmatch(word) or (undeclared and self._mood in GIVING and word.isalpha())
                ):
                    subject.unknown.append(word)
        elif self._mood in (Mood.ASSUME, Mood.LET, Mood.IF) and CONSTRAINING.fullmatch(word):
            near = self._subjects if self._taken and len(self._gap) < 2 else []
            if not near and self._mood is Mood.ASSUME and not self._taken:
                near = [Clause(self._mood, None, list(self._pending))]
                self.found += near
            for subject in near:
                subject.unknown.append(word)
        if self._predicate:
            self.settle()
            self._predicate = self._mood in GIVING or (
                word in PREPOSITIONS and any(c.traits for c in self._subjects)
            )
            self._predicate = self._predicate or self._sentence.is_foreign
        else:
            self._pending = []
            self._binding = "" if self._binding == "first" and word in PREPOSITIONS else self._binding

    def _copula(self, text: str) -> None:
        self._binding = ""
        if self._predicate:
            self.settle()
        nouns = [trait for trait in self._pending if trait.name in NOUNS]
        if (
            nouns
            and self._mood not in GIVING
            and not {"the", "each", "every", "all", "our"}.intersection(self._gap[-2:])
        ):
            self._subjects, self._pending = [], []  # "a smooth function is ..."
        elif nouns:
            self._subjects = [Clause(self._mood, None, self._pending)]
            self.found += self._subjects
            self._pending = []
        elif any(word not in (",", "it", "they", "and") for word in self._gap) and not text.startswith(
            ("wh", "that")
        ):
            self._subjects = []
        for subject in self._subjects:
            subject.described = True
        self._predicate, self._in_head, self._gap = True, True, []

    def _trait(self, trait: Trait) -> None:
        if self._gap[-1:] == [","] and self._leading and not self._predicate and not self._pending:
            self._resume()
        follows_subject = bool(self._subjects) and not self._gap and not self._pending
        if trait.name in MODIFIERS and not (self._predicate or self._pending or follows_subject):
            for chain in trait.args:
                self._formula(chain)
            return
        is_near = len(self._gap) < 2 and not self._sentence.is_foreign
        if trait.name == "constant" and not any(
            is_near and t.name in ("strongly convex", "smooth", "Lipschitz") for t in self._said()
        ):
            self._formula(trait.args[0])
            return
        self.found += [Clause(self._mood, chain) for chain in trait.args if chain.links]
        if trait.name == "diameter of at most":
            self.found.append(
                Clause(self._mood, trait.args[0], [Trait("diameter at most", trait.args[1:], trait.text)])
            )
        elif (
            not self._predicate
            and self._subjects
            and (
                self._sentence.is_foreign
                or (
                    follows_subject
                    and trait.name not in (*NOUNS, "output")
                    and (
                        self._mood in (*GIVING, *NAMING)
                        or self._sentence.in_list
                        or trait.name == "relative to"
                    )
                )
                or (trait.name == "smooth" and self._gap[-1:] == ["that"])
            )
        ):
            self._predicate, self._in_head = True, False
            self._pending.append(trait)
        else:
            self._pending.append(trait)
        if self._predicate and not self._in_head and trait.name in NOUNS and trait.name != "iterates":
            self._stray.append(trait)
        if self._predicate and trait.name == "iterates":
            self.settle()
        self._in_head = self._in_head and not trait.args and trait.name not in NOUNS

    def _said(self) -> list[Trait]:
        return [*self._pending, *(trait for subject in self._subjects for trait in subject.traits)]

    def _formula(self, chain: Chain) -> None:
        if chain.aside:
            self.found.append(Clause(Mood.SINCE, chain))
            return
        if self._binds(chain):
            self.found.append(Clause(Mood.EACH, chain))
            self._binding, self._gap = "more", []
            self._pending = self._pending if self._predicate else []
            return
        if self._binding == "first" and chain.links and self._gap[-1] == "each" and not chain.display:
            if chain.links[0].sign in ("=", "\\in") and self._mood not in (*GIVING, *NAMING):
                self._cue(Mood.WITH if chain.links[0].sign == "=" else Mood.IF)
        self._binding = ""
        is_value = self._predicate and not self._pending and self._gap in ([], ["as"])
        if is_value and self._subjects and self._subjects[0].chain is None:  # "the step size is ..."
            self._pending = self.found.pop(self.found.index(self._subjects[0])).traits
            self._predicate = False
        elif is_value and not chain.links and self._mood in GIVING:
            self._pending.append(Trait("equals", (chain,)))
            self._end_description()
            return
        if self._sentence.is_foreign and self._predicate and not any(t.name in NOUNS for t in self._pending):
            self.settle()
        mood = self._mood_of(chain)
        previous = self.found[-1] if self.found else None
        clause = Clause(
            mood,
            chain,
            cue=self._cue_text,
            after_given=previous is not None and (previous.described or previous.mood in (*GIVING, *NAMING)),
        )
        clause.mentioned = not chain.display and self._gap[-1:] in (["of"], ["like"], ["than"], ["between"])
        if self._predicate and not self._gap and self._in_head:
            for subject in self._subjects:
                subject.traits += self._pending
        clause.traits, self._pending = self._pending, []
        together = (
            not self._predicate and not clause.traits and set(self._gap) <= {",", "and"} and self._taken
        )
        self._subjects = [*self._subjects, clause] if together and not chain.display else [clause]
        self.found.append(clause)
        self._predicate, self._gap = False, []
        self._taken += 1

    def _binds(self, chain: Chain) -> bool:
        if self._binding == "condition":
            return bool(chain.links)
        if not self._binding or not variables_of(chain) or len(self._gap) > _LONGEST_REACH:
            return False
        compares = any(link.sign in _BOUNDS for link in chain.links)
        is_claim = compares and self._binding == "more" and self._gap[-1:] != ["and"]
        return not is_claim or (chain is not self._sentence.chains[-1] and not chain.display)

    def _mood_of(self, chain: Chain) -> Mood:
        after_comma = self._gap[-1:] in ([","], [":"])
        is_last = not any(
            later.links for later in self._sentence.chains[self._sentence.chains.index(chain) + 1 :]
        )
        starts_display = chain.display and not (
            self._subjects and self._subjects[-1].chain and self._subjects[-1].chain.display
        )
        if (
            self._leading
            and after_comma
            and (starts_display or (is_last and not chain.display) or not self._taken)
        ):
            if self._taken or self._mood is not Mood.IF or " then " not in self._sentence.code:
                self._resume()
        elif (
            self._mood in GIVING
            and self._taken
            and (
                self._gap == [","]
                or (self._gap[-1:] == [":"] and (self._mood is Mood.WHERE or not self._gap[1:]))
            )
            and starts_display
        ):
            spells_out = self._gap == [":"] and self._predicate and self._mood is not Mood.WHERE
            self._mood = Mood.RESTATE if spells_out else Mood.PLAIN
        elif (
            self._mood is Mood.IF
            and not self._taken
            and len(self._gap) > 2
            and " then " not in self._sentence.code
        ):
            self._resume()
        elif self._mood in (Mood.SET, Mood.WITH) and len(self._gap) > _LONGEST_REACH:
            self._mood, self._leading = self._main, False
        return self._mood
