"""The order in which steps are checked, and the earlier steps that each may rest on."""

from __future__ import annotations

from collections.abc import Sequence

from occheck.terms import Document, Sort, Step, Symbol

# These bound the work on one step, so that the time for a book grows only with its length.
MOST = 16
NEAREST = 6
RELATED = 4
STATEMENTS = 3
WINDOW = 40


def checking_order(document: Document) -> list[int]:
    """The order of the text, except that a statement comes after the last line of its proof."""
    steps = document.steps
    ends = {step.supports: index for index, step in enumerate(steps) if step.supports is not None}

    def place(index: int) -> tuple[int, bool]:
        theorem = steps[index].states
        return (index, False) if theorem is None else (max(index, ends.get(theorem, index)), True)

    return sorted(range(len(steps)), key=place)


def labelled(document: Document) -> dict[str, list[int]]:
    """The steps that each label stands for."""
    found: dict[str, list[int]] = {}
    for index, step in enumerate(document.steps):
        inherited = () if step.states is None else document.theorems[step.states].labels
        for label in (*step.labels, *inherited):
            found.setdefault(label, []).append(index)
    return found


def candidates(document: Document) -> dict[int, list[int]]:
    """For each readable step, in checking order, the steps before it that may help, nearest last."""
    steps, labels = document.steps, labelled(document)
    order = [index for index in checking_order(document) if is_readable(steps[index])]
    rank = {index: place for place, index in enumerate(order)}
    symbols = {index: _quantities(steps[index]) for index in order}
    statements: list[int] = []
    proofs: dict[int | None, list[int]] = {}
    chosen: dict[int, list[int]] = {}
    for place, index in enumerate(order):
        step, window = steps[index], order[max(0, place - WINDOW) : place]
        cited = [
            other for label in step.cites for other in labels.get(label, ()) if rank.get(other, place) < place
        ]
        best_first = [
            *cited,
            *reversed(window[-NEAREST:]),
            *_most_related(index, statements[-WINDOW:], symbols, STATEMENTS),
            *reversed(proofs.get(step.states, [])[-MOST:]),
            *_most_related(index, window[:-NEAREST], symbols, RELATED),
        ]
        chosen[index] = sorted(list(dict.fromkeys(best_first))[:MOST], key=rank.__getitem__)
        if step.states is not None:
            statements.append(index)
        if step.supports is not None:
            proofs.setdefault(step.supports, []).append(index)
    return chosen


def is_readable(step: Step) -> bool:
    return bool(step.readings) and step.skipped is None


def _quantities(step: Step) -> frozenset[Symbol]:
    return frozenset(symbol for symbol in step.readings[0].claim.symbols if symbol.sort is not Sort.INDEX)


def _most_related(
    index: int, others: Sequence[int], symbols: dict[int, frozenset[Symbol]], count: int
) -> list[int]:
    shared = {other: len(symbols[index] & symbols[other]) for other in others}
    return sorted((other for other in others if shared[other]), key=shared.__getitem__)[-count:]
