"""Respells the characters outside ASCII that stand for TeX markup, such as ℝ, 𝐱 and ²."""

from __future__ import annotations

import re
import unicodedata

from occheck.reader.source.lexer import Lexeme, Stream, Text, part

_RAISED = "⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱᵀᵗᵈᵏ"
_LOWERED = "₀-₉₊₋₌ₜₛₖₙᵢⱼ"
_SCRIPT = re.compile(f"([{_RAISED}]+)|[{_LOWERED}]+")
_PIECE = re.compile(rf"[a-zA-Z]+|{_SCRIPT.pattern}|.[\u0302-\u0305]?")
_FONTS = {"DOUBLE-STRUCK": "\\mathbb", "SCRIPT": "\\mathcal", "BOLD": "\\mathbf"}
_ACCENTS = {"\u0302": "\\hat", "\u0303": "\\tilde", "\u0304": "\\bar", "\u0305": "\\bar"}


def respelled(lexeme: Lexeme, following: Stream) -> list[Lexeme] | None:
    """What to read in place of `lexeme`, or None if it is one character with no other spelling."""
    text, span = lexeme
    pieces = list(_PIECE.finditer(text))
    if len(pieces) > 1:
        return [Lexeme(piece.group(), part(lexeme, *piece.span())) for piece in pieces]
    source = _script(text, following) if _SCRIPT.match(text) else _styled(text)
    return [Lexeme(found.text, span) for found in Text(source, span).lex()] if source else None


def _script(text: str, following: Stream) -> str:
    """The lexer parts a script at its signs, as in xₜ₊₁, so the rest of it is taken from what follows."""
    raised = re.match(f"[{_RAISED}]", text)
    same_height = re.compile(f"[{_RAISED if raised else _LOWERED}]")
    characters = [text]
    while same_height.match(following.peek()):
        characters.append(following.single().text)
    plain = unicodedata.normalize("NFKC", "".join(characters))
    return "^\\top" if plain == "T" else f"{'^' if raised else '_'}{{{plain}}}"


def _styled(text: str) -> str:
    decomposed = unicodedata.normalize("NFD", text)
    if decomposed[1:] in _ACCENTS:
        return f"{_ACCENTS[decomposed[1:]]}{{{decomposed[0]}}}"
    plain = unicodedata.normalize("NFKC", text)
    if plain == text or len(plain) > 1 or not plain.isalnum():
        return "\\frac12" if text == "½" else ""
    words = unicodedata.name(text[0], "").split()
    font = next((font for word, font in _FONTS.items() if word in words), "")
    return f"{font}{{{plain}}}"
