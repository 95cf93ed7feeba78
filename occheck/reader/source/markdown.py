"""Rewrites Markdown with maths as the lexemes of the same document in TeX."""

from __future__ import annotations

import html
import re

from markdown_it import MarkdownIt

from occheck import limits
from occheck.reader.source.lexer import COMMENT, PARAGRAPH, SPACE, Lexeme, Text
from occheck.reader.source.prose import BREAK, HEADING
from occheck.reader.source.spellings import LAYOUTS
from occheck.terms import Span

_WITHIN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t>]*\n))"
# What Markdown's own rules must not see. Whichever starts first wins.
_ISLAND = re.compile(
    rf"""(?P<hidden>\A\s*(?P<rule>---|\+\+\+)[ \t]*\n(?=[\w\#"'-]+[^\n]*[:=]).*?\n(?:(?P=rule)|\.\.\.)[ \t]*$
        |<(?P<tag>script|style|pre|code)\b.*?(?:</(?P=tag)>|\Z))
    |(?P<fenced>(?P<fence>```+|~~~+)[ \t]*(?P<language>[^`\n]*)\n(?P<code>.*?)(?:^[ \t>]*(?P=fence)[`~]*|\Z))
    |<!--(?P<comment>.*?)(?:-->|\Z)
    |(?P<addressed>%[ \t]*occheck[ \t]*:[^\n]*)
    |\$`(?P<quoted>[^`]+)`\$
    |(?P<span>(?<!`)(?P<ticks>`{{1,2}})[^`\n]+(?P=ticks))
    |\$\$(?P<dollars>(?:[^$]|\$(?!\$))+)\$\$
    |\$(?P<inline>(?:\\text\{{[^{{}}]*\}}|\\.|(?![$\\]){_WITHIN_PARAGRAPH})+)\$(?![0-9])
    |\\\\?\[(?P<brackets>(?:(?!(?<!\\)\\\[).)*?)\\\\?\]
    |\\\\?\((?P<parentheses>(?:(?!\\\(){_WITHIN_PARAGRAPH})*?)\\\\?\)
    |(?P<environment>\\begin\{{(?P<name>(?:{"|".join(LAYOUTS)})\*?)\}}.*?(?:\\end\{{(?P=name)\}}|\Z))
    |\\[$`]""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_MATHS = ("quoted", "dollars", "inline", "brackets", "parentheses", "environment")
_MARKUP = re.compile(
    r"""^[ \t>]*(?:(?:[-+*]|[0-9]{1,3}[.)])[ \t]+)+|^[ \t>]+|^:::.*|^\[[^]\n]+\]:[ \t]*\S+$
    |!\[[^][\n]*\]\([^()\n]*\)|\[(?=[^][]*\]\([^()\n]*\))|\]\([^()\n]*\)|\^?\[\^[^][\n]*\]|\^\[[0-9]+\]
    |</?[a-zA-Z][a-zA-Z0-9]*(?:\s+[a-zA-Z-]+=[^<>]*)?\s*/?>|<?https?://[^\s>)]*>?|\{%[^{}\n]*%\}|\{[\#.:][^{}\n]*\}""",
    re.VERBOSE | re.MULTILINE,
)
_UNDERSCORES = re.compile(r"(?<![^\s(])_+(?=\w)|(?<=[\w.:)])_+(?![\w{\\])")
_ENTITY = re.compile(r"&(?:[a-z]+|#[0-9]{1,6});")
_QUOTE_MARKS = re.compile(r"^[ \t]*>[ \t>]*", re.MULTILINE)
_ESCAPED = re.compile(r"\\[_*]")
_DOUBLED = re.compile(r"\\\\(?=[^\s\\])|\\\\\\\\")
_NUMBERED_HEADING = re.compile(r"[0-9]+((?:\.[0-9]+)+)\.?[ \t]+[^\W\d_a-z][^\n]{0,100}(?<![.,:;])")
_ADDRESSED = re.compile(r"\s*occheck\s*:\s*", re.IGNORECASE)
_FILLER = "\0"  # stands for an island while the structure is found
_BLOCKS = MarkdownIt("commonmark", {"maxNesting": limits.NESTING.most * 2 + 4})
_BLOCKS.enable("table").disable(["code", "fence", "html_block", "reference", "inline"])


def lex_markdown(characters: str, name: str) -> list[Lexeme]:
    text = Text(characters, Span(name, 1))
    lexemes: list[Lexeme] = []
    pieces, position = [], 0
    for island in _ISLAND.finditer(characters):
        found = _island(text, island)
        lexemes += found
        visible = any(not lexeme.text.startswith(COMMENT) for lexeme in found)
        pieces += [
            characters[position : island.start()],
            _blanked(island.group(), _FILLER if visible else " "),
        ]
        position = island.end()
    masked = "".join(pieces) + characters[position:]
    lines, structure, tables = _structure(masked, name)
    prose = _MARKUP.sub(lambda markup: _blanked(markup.group()), "\n".join(lines))
    prose = _UNDERSCORES.sub(lambda marks: "*" * len(marks.group()), prose)
    prose = _ENTITY.sub(_character, prose).replace(_FILLER, " ").translate(_ORDINARY)
    words = [_restored(lexeme) for lexeme in Text(prose, text.start).lex() if lexeme.text != PARAGRAPH]
    merged = sorted([*structure, *lexemes, *words], key=lambda lexeme: lexeme.span[1:3])
    return [lexeme for lexeme in merged if lexeme.span.line not in tables]


# Signs that are ordinary in Markdown hide from TeX's lexer as private-use characters.
_ORDINARY = {ord("%"): "\ue000", ord("$"): "\ue001"}
_RESTORED = {"\ue000": "\\%", "\ue001": "\\$"}


def _restored(lexeme: Lexeme) -> Lexeme:
    return Lexeme(_RESTORED[lexeme.text[-1]], lexeme.span) if lexeme.text[-1] in _RESTORED else lexeme


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity.group()).replace("\n", " ").ljust(len(entity.group()))


def _blanked(characters: str, filler: str = " ") -> str:
    return "\n".join(filler * len(line) for line in characters.split("\n"))


def _island(text: Text, island: re.Match[str]) -> list[Lexeme]:
    if island["comment"] and (addressed := _ADDRESSED.match(island["comment"])):
        start = island.start("comment") + addressed.end()
        body = island["comment"][addressed.end() :].rstrip()
        return [Lexeme(COMMENT + body, text.span(start, start + len(body)))]
    if island["addressed"]:
        return text.lex(*island.span())
    if island["fenced"] and island["language"].strip("{} \t") == "math":
        return _maths(text, island, "code", display=True)
    kind = next((kind for kind in _MATHS if island[kind]), None)
    if kind is None:
        return []
    display = kind in ("brackets", "environment") or (kind == "dollars" and _stands_alone(text, island))
    return _maths(text, island, kind, display=display)


def _stands_alone(text: Text, island: re.Match[str]) -> bool:
    """Some sites write all maths between double dollars, so only its place makes it a display."""
    start = text.span(island.start(), island.start())
    before = text.characters[island.start() - min(start.column - 1, _MARGIN) : island.start()]
    after = text.characters[island.end() : island.end() + _MARGIN].partition("\n")[0]
    alone = not before.strip(" \t>") and not re.sub("(%|<|{#).*", "", after).strip(" \t.,;")
    return alone or "\n" in island.group() or "\\begin" in island.group()


_MARGIN = 80  # characters


def _maths(text: Text, island: re.Match[str], group: str, *, display: bool) -> list[Lexeme]:
    """Markdown's escapes and quotation marks are padded away, so that every column stays true."""
    opening, closing = (
        text.span(island.start(), island.start() + 1),
        text.span(island.end() - 1, island.end()),
    )
    body = island[group]
    margin = text.characters[island.start() - min(opening.column - 1, _MARGIN) : island.start()]
    if margin.lstrip().startswith(">") and "\n" in body:
        first, _, rest = body.partition("\n")
        body = first + "\n" + _QUOTE_MARKS.sub(lambda marks: _blanked(marks.group()), rest)
    if island.group().startswith("\\\\"):
        body = _DOUBLED.sub(
            lambda slashes: slashes.group()[len(slashes.group()) // 2 :].rjust(len(slashes.group())), body
        )
    body = _ESCAPED.sub(lambda escape: " " + escape.group()[1], body)
    body = _ENTITY.sub(
        lambda entity: _character(entity) if entity.group() in _IN_MATHS else entity.group(), body
    )
    inside = Text(body, text.span(island.start(group), island.start(group))).lex()
    inside = [Lexeme(SPACE, lexeme.span) if lexeme.text == PARAGRAPH else lexeme for lexeme in inside]
    opener, closer = ("\\[", "\\]") if display else ("\\(", "\\)")
    return [Lexeme(opener, opening), *inside, Lexeme(closer, closing)]


_IN_MATHS = ("&lt;", "&gt;", "&amp;")


def _structure(masked: str, name: str) -> tuple[list[str], list[Lexeme], set[int]]:
    """The lines without their block markup, the lexemes that stand for it, and the lines of tables."""
    lines = masked.split("\n")
    marks: list[Lexeme] = []
    tables: set[int] = set()
    depth = 0
    for token in _BLOCKS.parse(masked):
        depth += token.nesting * token.type.startswith("list_item")
        limits.NESTING.check(depth + token.level // 3, name)
        if token.map is None:
            continue
        first, last = token.map[0], token.map[1] - 1
        start = Span(name, first + 1)
        level = int(token.tag[1]) if token.type == "heading_open" else 0
        if token.type == "paragraph_open" and first == last:
            numbered = _NUMBERED_HEADING.fullmatch(lines[first].strip())
            level = numbered[1].count(".") + 1 if numbered else 0
        if level:
            if token.markup in ("=", "-"):
                lines[last], last = "", last - 1
            lines[first] = re.sub(r"#+(?=\s|$)", lambda hashes: _blanked(hashes.group()), lines[first])
            end = Span(name, last + 1, len(lines[last]) + 1, len(lines[last]) + 1)
            marks += [Lexeme(f"{HEADING}{level}", start), Lexeme(HEADING, end)]
        elif token.type == "paragraph_open":
            marks.append(Lexeme(f"{BREAK}{depth}", start))
        elif token.type == "hr":
            lines[first] = ""
        elif token.type == "table_open":
            tables.update(range(first + 1, last + 2))
    return lines, marks, tables
