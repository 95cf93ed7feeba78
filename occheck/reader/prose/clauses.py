"""A formula or a noun in a sentence, with whether it is given or asserted and what the words add to it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from occheck.reader.prose.phrases import Mood
from occheck.reader.syntax.pieces import Chain

CLAIMING = (Mood.ASSERT, Mood.PLAIN)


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
    alternative: bool = False  # it is one of several, of which only one need hold
    qualified: bool = False  # an unknown word stands before its noun, as in "the estimated losses"
    denied: bool = False  # the text says that it does not assume this

    @property
    def relation(self) -> Chain | None:
        return self.chain if self.chain is not None and self.chain.links else None

    @property
    def may_claim(self) -> bool:
        return self.relation is not None and self.mood in CLAIMING

    @property
    def nouns(self) -> list[str]:
        """Those by which the text may later call its subject."""
        return ["loss" if t.name == "loss" else t.text for t in self.traits if t.name in ("loss", "data")]

    def has(self, *names: str) -> bool:
        return any(trait.name in names for trait in self.traits)
