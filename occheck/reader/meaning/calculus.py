"""The meaning of gradients, Hessians and derivatives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from occheck.reader.meaning.symbols import function, named
from occheck.reader.meaning.table import Key, bare
from occheck.reader.syntax.tree import Node, UnreadError
from occheck.terms import Op, Sort, Term, lam, make
from occheck.terms.build import coord

if TYPE_CHECKING:
    from occheck.reader.meaning.elaborate import Elaborator


def nabla(e: Elaborator, node: Node, want: Sort) -> Term:
    if node.text not in ("1", "2"):
        raise UnreadError("only first and second derivatives are read")
    return make(Op.GRADIENT if node.text == "1" else Op.HESSIAN, *function_and_point(e, node.args[0]))


def function_and_point(e: Elaborator, operand: Node) -> tuple[Term, Term]:
    """f and x from f(x). Of several arguments, it is the first that varies."""
    if operand.form != "call":
        return function(e, operand), e.point
    head, first, *others = operand.args
    name = e.written(head) or e.written(head, Sort.VECTOR)
    if name is None:
        raise UnreadError("it is not clear of which function the derivative is taken")
    point = e.vector(first)
    value = named(e, name.with_arguments((first, *others)), Sort.SCALAR) if not name.marks else None
    with e.binding("#", Sort.VECTOR) as variable:
        if value is not None and value.op is Op.SYMBOL:
            at = len(value.args) - len(others) - 1
            return lam(variable, value.with_args([*value.args[:at], variable, *value.args[at + 1 :]])), point
        return lam(variable, named(e, name.with_arguments((Node("name", "#"), *others)), Sort.SCALAR)), point


def derivative_in(node: Node) -> Node | None:
    """The x of a factor d/dx."""
    if node.form != "fraction":
        return None
    above, below = node.args
    if above.form == "partial" and not above.args and below.form == "partial":
        return below.args[0]
    if _is_d(above) and below.form == "product" and len(below.args) == 2 and _is_d(below.args[0]):
        return below.args[1]
    return None


def _is_d(node: Node) -> bool:
    return node.is_letter and bare(node.text) == "d"


def derivative(e: Elaborator, expression: Node, variable: Node) -> Term:
    if not variable.is_letter:
        raise UnreadError("only derivatives in one letter are read")
    with e.binding(variable.text, Sort.SCALAR) as bound:
        fn = lam(bound, e.scalar(expression))
    return make(Op.DERIVATIVE, fn, e.scalar(variable))


def quotient(e: Elaborator, above: Node, below: Node) -> Term | None:
    """A first or second partial derivative of a function of a vector."""
    if above.form != "partial" or not above.args:
        return None
    parts = list(below.args if below.form == "product" else [below])
    if len(parts) == 1 and above.text == "2":
        parts = [_unsquared(parts[0])] * 2
    if any(part.form != "partial" or not part.args for part in parts) or str(len(parts)) != above.text:
        raise UnreadError("this partial derivative is not read")
    variables = [part.args[0] for part in parts]
    if len(parts) == 1 and variables[0].is_letter and e.sort(Key(variables[0].text)) is Sort.SCALAR:
        return derivative(e, above.args[0], variables[0])
    entries = [e.scalar(variable) for variable in variables]
    if any(entry.op is not Op.COORD for entry in entries):
        raise UnreadError("only partial derivatives in the coordinates of a vector are read")
    fn, point = function_and_point(e, above.args[0])
    point = entries[0].args[0] if point is e.point else point
    if len(entries) == 1:
        return coord(make(Op.GRADIENT, fn, point), entries[0].args[1])
    column = make(Op.MATVEC, make(Op.HESSIAN, fn, point), make(Op.BASIS, entries[1].args[1]))
    return coord(column, entries[0].args[1])


def _unsquared(node: Node) -> Node:
    if node.form == "power":
        return node.args[0]
    if node.form == "partial" and node.args and node.args[0].form == "power":
        return node.with_args(node.args[0].args[:1])
    return node
