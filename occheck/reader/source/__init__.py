"""Turns LaTeX, Markdown and notebooks into a stream of events.

The lexer cuts the text up, the expander resolves macros and inputs, `prose` and `maths` make the
events, and `outline` finds the theorems and proofs that have no environment.
"""

from __future__ import annotations

from pathlib import Path

from occheck import limits
from occheck.reader.source import files
from occheck.reader.source.events import Event
from occheck.reader.source.expander import Expander
from occheck.reader.source.lexer import Lexeme, Text
from occheck.reader.source.macros import USUAL, Definitions
from occheck.reader.source.notebook import markdown_of
from occheck.reader.source.outline import outline
from occheck.reader.source.prose import Prose
from occheck.reader.source.side_file import read_side_file, with_comments
from occheck.terms import Span

__all__ = ["SUFFIXES", "files_read", "load", "load_text"]

_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd", ".txt", ".ipynb")
SUFFIXES = (".tex", *_MARKDOWN)
_SITE_MACROS = ("config.md", "macros.md", "_macros.md", "_macros.qmd", "macros.tex", "_macros.tex")


def load(
    path: Path, *, root: Path | None = None, context: Path | None = None, macros_from: Path | None = None
) -> list[Event]:
    """Other files are sought only under `root`. With `macros_from`, no parent file is sought at all."""
    text = _text_of(path)
    confines = files.Root(root or files.default_root(path))
    definitions = _definitions_from(macros_from)
    if macros_from is None:
        _inherit(path, text, definitions, confines)
    prose = Prose(_expander(path, text, definitions, confines))
    events = outline(prose.read())
    if context is None:
        return events
    return with_comments(events, list(read_side_file(context, prose)), str(path), text.count("\n") + 1)


def load_text(
    text: str, *, name: str = "<text>", markdown: bool = False, macros_from: Path | None = None
) -> list[Event]:
    """The text can input no file."""
    limits.FILE_SIZE.check(len(text), name)
    source = Expander(_definitions_from(macros_from))
    source.push(_lex(files.with_plain_newlines(text), name, markdown=markdown))
    return outline(Prose(source).read())


def files_read(path: Path, *, root: Path | None = None) -> list[Path]:
    """The files needed to load `path` elsewhere: itself first, then its parents, packages and inputs."""
    text, confines = _text_of(path), files.Root(root or files.default_root(path))
    definitions = Definitions()
    _inherit(path, text, definitions, confines)
    Prose(_expander(path, text, definitions, confines)).read()
    return list(dict.fromkeys(file.resolve() for file in (path, *confines.used)))


def _text_of(path: Path) -> str:
    if path.suffix.lower() == ".ipynb":
        return markdown_of(files.read(path, limits.NOTEBOOK_SIZE), str(path))
    return files.read(path)


def _is_markdown(path: Path, text: str) -> bool:
    """A whole LaTeX document is sometimes handed in as a .txt file."""
    return path.suffix.lower() in _MARKDOWN and not (path.suffix.lower() == ".txt" and files.is_whole(text))


def _lex(text: str, name: str, *, markdown: bool) -> list[Lexeme]:
    if not markdown:
        return Text(text, Span(name, 1)).lex()
    from occheck.reader.source.markdown import lex_markdown  # its library is slow to import

    return lex_markdown(text, name)


def _expander(path: Path, text: str, definitions: Definitions, root: files.Root) -> Expander:
    source = Expander(definitions, root)
    source.open(path, _lex(text, str(path), markdown=_is_markdown(path, text)))
    return source


def _parents(path: Path, text: str, root: files.Root) -> list[Path]:
    """The files that define macros for `path` without its naming them, outermost first."""
    if not _is_markdown(path, text):
        main = root.main_file(path, text)
        return [main] if main else []
    candidates = [folder / name for folder in root.folders_above(path) for name in _SITE_MACROS]
    return [file for file in reversed(candidates) if root.holds(file) and file != path.resolve()]


def _inherit(path: Path, text: str, definitions: Definitions, root: files.Root) -> None:
    for parent in _parents(path, text, root):
        _expander(parent, _text_of(parent), definitions, root).take_definitions(stop_at=path.resolve())


def _definitions_from(path: Path | None) -> Definitions:
    definitions = Definitions(dict(USUAL))
    if path is not None:
        text, root = _text_of(path), files.Root(files.default_root(path))
        _inherit(path, text, definitions, root)
        _expander(path, text, definitions, root).take_definitions()
    return definitions
