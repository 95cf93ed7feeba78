"""The exact check of a dual bound. It is trusted, and the solver that proposes the bound is not.

An expression is a weighted sum of unknowns. The key (a, b), with a <= b, stands for the inner product of
the a-th and b-th of some unknown vectors, and a key of length one stands for an unknown number.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from flint import fmpq

Expression = Mapping[tuple[Any, ...], fmpq]
_FIXED_POINT = 2**200


def bounds_ratio(
    left: Expression,
    right: Expression,
    ratio: fmpq,
    facts: Sequence[tuple[fmpq, Expression]],
    order: Sequence[int] = (),
) -> bool:
    """Whether the weighted facts show that `left <= ratio * right` wherever every fact is nonnegative.

    They do if what remains of `ratio * right - left` after subtracting them is a sum of squared norms.
    `order` suggests how to eliminate the vectors, and affects only the time taken.
    """
    if any(weight < 0 for weight, _ in facts):
        return False
    remainder: dict[tuple[Any, ...], fmpq] = {}
    for weight, expression in ((-ratio, right), (1, left), *facts):
        for key, coefficient in expression.items():
            remainder[key] = remainder.get(key, 0) - weight * coefficient
    remainder = {key: coefficient for key, coefficient in remainder.items() if coefficient}
    return all(len(key) == 2 and key[0] <= key[1] for key in remainder) and _is_positive(remainder, order)


def _is_positive(form: Expression, order: Sequence[int]) -> bool:
    """Gaussian elimination in integers, on twice the form's matrix.

    Each entry is rounded once at the start and at most once for each pivot, so what is factored differs
    from the matrix by a symmetric one of norm below n (n + 1). That much is first taken off the diagonal.
    """
    rows: dict[int, dict[int, int]] = {}
    for (a, b), coefficient in form.items():
        entry = int((coefficient * _FIXED_POINT * (2 if a == b else 1)).floor())
        rows.setdefault(a, {})[b] = rows.setdefault(b, {})[a] = entry
    allowance = len(rows) * (len(rows) + 1)
    for atom in [*order, *rows]:
        if atom in rows:
            row = rows.pop(atom)
            pivot = row.pop(atom, 0) - allowance
            if pivot <= 0:
                return False
            for a, above in row.items():
                target = rows[a]
                del target[atom]
                for b, beside in row.items():
                    target[b] = target.get(b, 0) - above * beside // pivot
    return True
