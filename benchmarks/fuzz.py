"""Fuzzes the reader with atheris: any text must give an InputError, or a result with no internal error.

    python benchmarks/fuzz.py source -max_total_time=600    # the lexer, the expander and Markdown
    python benchmarks/fuzz.py reader -max_total_time=600    # and the formula and sentence parsers

Other arguments go to libFuzzer. To replay a failure, give the file that it saved.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from occheck.errors import InputError

# Bytes past ASCII stand for these, so that mutations reach the parsers' depths quickly.
PIECES = [
    *[
        r"$",
        r"$$",
        r"\[",
        r"\]",
        r"\(",
        r"\)",
        r"{",
        r"}",
        r"\\",
        r"\begin{align}",
        r"\end{align}",
        r"\begin{theorem}",
        r"\end{theorem}",
        r"\begin{proof}",
        r"\end{proof}",
        r"\begin{algorithm}",
        r"\end{algorithm}",
        r"\begin{itemize}",
        r"\end{itemize}",
        r"\begin{cases}",
        r"\begin{array}",
        r"\begin",
        r"\end",
        r"\item",
        r"\For",
        r"\section",
        r"\caption",
        r"\footnote",
        r"\label",
        r"\ref",
        r"\proof",
        r"\qed",
        r"\textbf",
        r"\def",
        r"\let",
        r"\newcommand",
        r"\newenvironment",
        r"\newtheorem",
        r"\DeclarePairedDelimiter",
        r"\a",
        r"\b",
        r"#1",
        r"##",
        r"\ifx",
        r"\ifnum",
        r"\iffalse",
        r"\else",
        r"\fi",
        r"\ifthenelse",
        r"\ensuremath",
        r"\int_0^1",
        r" dx",
        r"\input",
        r"\frac",
        r"\sqrt",
        r"\over",
        r"\text",
        r"\tag",
        r"\mathrm",
        r"\mathbf",
        r"\cal",
        r"\left",
        r"\right",
        r"\underbrace",
        r"\stackrel",
        r"\underset",
        r"\hat",
        r"\hspace",
        r"\norm",
        r"\ip",
        r"\|",
        r"||",
        r"\le",
        r"\ge",
        r"\in",
        r":=",
        r"\sum_{t=1}^T",
        r"\min_{x}",
        r"\argmin",
        r"\nabla",
        r"\log",
        r"\exp",
        r"\eta",
        r"\cdot",
        r"\dots",
        r"\forall",
        r"\langle",
        r"\rangle",
        r"\Pi_K",
        r"\mathbb{R}^d",
        r"x_t",
        r"x_{t+1}",
        r"f_t(",
        r"g_t",
        r"^2",
        r"≤",
        r"²",
        r"ₜ",
        r"ℝ",
        r"ö",
        r"□",
        r"<!--",
        r"-->",
        r"```",
        r"**",
        r":::",
        r"---",
        r"&lt;",
    ],
    *("\n\n", "% occheck: ", "\n# ", "\n> ", "\n- ", "Theorem 1. ", "Proof: ", "Let ", "Assume ", "Then "),
    *(" be convex", " for all ", " where ", " and "),
]


def document(data: bytes) -> str:
    return "".join(chr(byte) if byte < 128 else _piece(PIECES[(byte - 128) % len(PIECES)]) for byte in data)


def _piece(text: str) -> str:
    return text + " " if text[-1].isalpha() else text


def internal_errors(result: Any) -> list[str]:
    """The reader survives its own faults, and reports them in a document's doubts or a formula's problem."""
    if isinstance(result, list):
        said = [getattr(event, "problem", "") for event in result]
    else:
        said = [doubt.cause for doubt in (*result.unread, *(d for step in result.steps for d in step.doubts))]
    return [cause for cause in said if "internal error (" in cause]


def main() -> None:
    import atheris

    targets = {"source": ("occheck.reader.source", "load_text"), "reader": ("occheck.reader", "read_text")}
    if len(sys.argv) < 2 or sys.argv[1] not in targets:
        sys.exit(__doc__)
    module, function = targets[sys.argv.pop(1)]
    with atheris.instrument_imports(include=["occheck"]):
        import_module("occheck.reader.source.markdown")
        read: Callable[..., object] = getattr(import_module(module), function)

    def one_input(data: bytes) -> None:
        for markdown in (False, True):
            with suppress(InputError):
                assert not internal_errors(read(document(data), markdown=markdown))

    atheris.Setup([sys.argv[0], "-timeout=30", "-max_len=300", *sys.argv[1:]], one_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
