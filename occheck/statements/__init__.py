"""The library's results as objects. Each statement is one term, which SymPy, NumPy and the prover read."""

from occheck.statements.statement import Statement, theorem, theorems
from occheck.statements.supplied import Quadratic

__all__ = ["Quadratic", "Statement", "theorem", "theorems"]
