"""Prose that is not English. A few cues are translated, but such prose never lets a step be refuted."""

from __future__ import annotations

import re
from collections.abc import Sequence

OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f\u0370-\u03ff]+")
_COMMON_ENGLISH = frozenset(
    ("the", "a", "an", "of", "is", "and", "to", "we", "that", "for", "in", "by", "let", "be", "with")
)
_FEWEST_WORDS = 80  # below this, the share of common words says little
_CUES = {
    "assume": r"предположим|допустим|假设|假定",
    "let": r"пусть|设|令",
    "define": r"обозначим|определим|положим|定义|记",
    "where": r"\bгде\b|其中",
    "if": r"\bесли\b|如果|若",
    "then": r"тогда|\bто\b|следовательно|отсюда|получаем|получим|因此|所以|则|可得",
    "for all": r"для (?:всех|люб\w+)|对于?(?:任意|所有)的?",
    "strongly convex": r"сильно выпукл\w+|强凸",
    "convex": r"\bвыпукл\w+|(?<!非)凸",
    "smooth": r"\bгладк\w+|光滑",
    "lipschitz": r"липшицев\w*",
    ",": r"，|；",
}


def in_english(word: str) -> str:
    """A word in lower case, with the cues in it translated and the rest of another script dropped."""
    if word.isascii():
        return word
    for english, pattern in _CUES.items():
        word = re.sub(pattern, f" {english} ", word)
    return OTHER_SCRIPT.sub(" ", word)


def is_foreign(words: Sequence[str]) -> bool:
    if sum(bool(OTHER_SCRIPT.search(word)) for word in words) > len(words) / 5:
        return True
    return len(words) > _FEWEST_WORDS and sum(word in _COMMON_ENGLISH for word in words) < len(words) / 12
