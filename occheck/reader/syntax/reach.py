"""How far a big operator with no brackets reaches."""

from __future__ import annotations

from collections.abc import Sequence

from occheck.reader.syntax.tree import Node, bound_by, joined, letters


def summed(terms: list[Node]) -> Node:
    """An unbracketed big operator reaches at least to the last term that uses its variable."""
    for at, term in enumerate(terms[:-1]):
        variables = {letter for big in trailing(term) for letter in bound_by(big)}
        if not variables:
            continue
        variables -= {letter for earlier in terms[:at] for letter in letters(earlier)}
        using = [later for later in range(at + 1, len(terms)) if variables & {*letters(terms[later])}]
        if trailing(term)[0].text.startswith("\\arg"):
            using = [len(terms) - 1]
        if using:
            end = using[-1] + 1
            return summed([*terms[:at], extended(term, terms[at + 1 : end]), *terms[end:]])
    return joined("add", terms)


def trailing(term: Node) -> list[Node]:
    """The big operators whose bodies end where this term does, outermost first."""
    if term.form not in ("minus", "product", "big", "add", "slash"):
        return []
    return [term] * (term.form == "big") + trailing(term.args[-1])


def extended(term: Node, more: Sequence[Node]) -> Node:
    """The term with `more` added to the body of its outermost trailing operator."""
    last = term.args[-1]
    if term.form == "big":
        last = summed([*(last.args if last.form == "add" else [last]), *more])
    else:
        last = extended(last, more)
    return term.with_args((*term.args[:-1], last))
