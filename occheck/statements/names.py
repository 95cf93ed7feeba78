"""What the symbols of a statement are called in Python."""

from __future__ import annotations

import re
from keyword import iskeyword

from occheck.terms import Sort, Symbol


def python_name(symbol: Symbol) -> str:
    r"""`\eta` is `eta`, `\bar{w}` is `bar_w`, `x^*` is `x_star`, and an abstract norm is `norm`."""
    if symbol.sort is Sort.NORM:
        return "norm"
    name = "_".join(re.findall(r"[^\W_]+", symbol.name.replace("*", " star").replace("'", " prime")))
    return f"{name}_" if iskeyword(name) else name
