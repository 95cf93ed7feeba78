"""Follows the mood of a sentence from cue to cue."""

from __future__ import annotations

from occheck.reader.prose.phrases import CONSTRAINING, GIVING, NAMING, Mood

REACH = 5  # how many words may stand between "setting", "with" or "for all" and its formula
_SUBORDINATE = (Mood.IF, Mood.WITH, Mood.SET, Mood.SINCE, Mood.SOME)


class Moods:
    """A clause such as "if ...," or "setting ...," that leads a sentence lasts until its comma."""

    def __init__(self, mood: Mood, *, has_then: bool) -> None:
        self.current = mood
        self.cue = ""
        self.taken = 0  # formulas and descriptions since the cue
        self.gap: list[str] = []  # the words since the last cue, verb or formula
        self.wordy_conditions: list[list[str]] = []  # those that hold no formula, and so are not understood
        self._before_denial: Mood | None = None  # set while a denial lasts
        self._has_then = has_then
        self._main = mood
        self._leading = False
        self._outside_brackets: list[tuple[Mood, Mood, Mood | None]] = []

    @property
    def after_comma(self) -> bool:
        return self.gap[-1:] == [","]

    @property
    def denies(self) -> bool:
        return self._before_denial is not None and self.current is Mood.ASSUME

    def deny(self, cue: str, *, after_claim: bool) -> None:
        """What is denied has the grammar of an assumption."""
        before = self._before_denial or self.current
        concedes = not {"although", "though", "while"}.isdisjoint(self.gap)
        self.switch(Mood.ASSUME, cue, after_claim=after_claim)
        self._before_denial = before
        if concedes and not after_claim:
            self._main, self._leading = before, True

    def end_denial(self) -> None:
        self.current, self._before_denial = self._before_denial or self.current, None

    def carry_on(self) -> None:
        """A phrase that changes nothing, but keeps the next formula from following a comma."""
        self.gap = ["that"]

    def switch(self, mood: Mood, cue: str, *, after_claim: bool) -> None:
        if mood is Mood.ASSERT:
            self._note_condition()
        within_given = self.current in GIVING and not (self._leading and self.taken)
        if within_given and mood in (*NAMING, Mood.SOME):  # "suppose we run ... with ..."
            self.current = mood if mood is Mood.SET and self.current is not Mood.IF else self.current
            self.carry_on()
        elif mood is Mood.RUN and self._leading:
            self.current, self.gap = mood, []
        else:
            subordinate = mood in _SUBORDINATE or cue.endswith("ing")
            if subordinate and not self._leading:
                self._main = self.current
            self._leading, self._before_denial = subordinate and not after_claim, None
            self.current, self.cue, self.taken, self.gap = mood, cue, 0, []

    def verb_asserts(self, verb: str) -> bool:
        """Whether "we have", "holds" or "satisfies" starts a claim, and is no part of an assumption."""
        if self.current not in GIVING:
            return True
        if not self.taken or "satisf" in verb:
            return False
        if self.denies and "but" in self.gap:
            return True
        return self.after_comma or (self.current is Mood.IF and self._leading)

    def bracket(self, sign: str) -> None:
        if sign == "(":
            self._outside_brackets.append((self.current, self._main, self._before_denial))
        elif self._outside_brackets:
            self.current, self._main, self._before_denial = self._outside_brackets.pop()

    def before_word(self) -> None:
        if self.after_comma and self._leading:
            self._resume()

    def before_formula(self, *, new_display: bool, last_inline: bool, described: bool) -> None:
        """End the clause that is open, if the formula is rather the statement that it leads up to."""
        mood, after_colon = self.current, self.gap[-1:] == [":"]
        awaits_condition = mood is Mood.IF and not self.taken
        if (
            self._leading
            and (self.after_comma or after_colon)
            and (new_display or last_inline or not self.taken)
        ):
            if not (awaits_condition and self._has_then):
                self._resume()
        elif mood in GIVING and self.taken and new_display and self._ends_given():
            spells_out = after_colon and described and mood is not Mood.WHERE
            self.current = Mood.RESTATE if spells_out else Mood.PLAIN
        elif awaits_condition and len(self.gap) > 2 and not self._has_then:
            self._resume()
        elif mood in (Mood.SET, Mood.WITH) and len(self.gap) > REACH:
            self.current, self._leading = self._main, False

    def _ends_given(self) -> bool:
        return self.gap in ([","], [":"]) or (self.gap[-1:] == [":"] and self.current is Mood.WHERE)

    def _resume(self) -> None:
        self._note_condition()
        self.current = Mood.ASSERT if self.current is Mood.SINCE else self._main
        self._leading = False

    def _note_condition(self) -> None:
        words = [word for word in self.gap if word[0].isalpha()]
        if self.current is not Mood.IF or self.taken or not words:
            return
        is_instruction = words[0].startswith(("we", "you", "one", "that"))  # "if we add these"
        is_occasion = self.cue.startswith("when") and not any(map(CONSTRAINING.fullmatch, words))
        if not is_instruction and not is_occasion:
            self.wordy_conditions.append(words)
