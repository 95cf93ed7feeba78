"""Reverse-mode differentiation of arrays. Tapes nest, which gives second derivatives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, TypeAlias

import numpy as np

from occheck.numeric.obstacles import AT_A_KINK, OUTSIDE, Unknown

Array: TypeAlias = Any  # a NumPy array of floats or of `Real`s, or a `Node` that holds one
Pull = Callable[..., Array]  # (the result's gradient, the result, *arguments) -> one argument's gradient

_LEVELS = count()


class Symbolic:
    """A value that stands for a whole function of a variable, and does its own arithmetic."""

    __array_ufunc__ = None


class Tape:
    def __init__(self) -> None:
        self.level = next(_LEVELS)  # a later tape is nested inside an earlier one
        self.steps: list[tuple[Node, list[tuple[Node, Pull]], list[Array]]] = []

    def watch(self, value: Array) -> Node:
        return Node(value, self)

    def gradients(self, output: Array, inputs: Sequence[Node]) -> list[Array]:
        """The gradient of the sum of `output` in each input. This uses the tape up."""
        found: dict[int, Array] = {}
        if isinstance(output, Node) and output.tape is self:
            found[id(output)] = raw(output) * 0 + 1
        while self.steps:
            node, parents, arguments = self.steps.pop()
            if (gradient := found.pop(id(node), None)) is not None:
                for parent, pull in parents:
                    share = _unbroadcast(pull(gradient, node.value, *arguments), parent.shape)
                    found[id(parent)] = found[id(parent)] + share if id(parent) in found else share
        return [found.get(id(node), raw(node) * 0) for node in inputs]


class Node:
    """An array whose history is on a tape."""

    __slots__ = ("shape", "tape", "value")
    __array_ufunc__ = None

    def __init__(self, value: Array, tape: Tape) -> None:
        self.value, self.tape, self.shape = value, tape, value.shape

    def __len__(self) -> int:
        return len(self.value)

    def __add__(self, other: Array) -> Array:
        return NotImplemented if isinstance(other, Symbolic) else _add(self, other)

    def __mul__(self, other: Array) -> Array:
        return NotImplemented if isinstance(other, Symbolic) else _multiply(self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Array:
        return self * -1

    def __sub__(self, other: Array) -> Array:
        return self + -other

    def __rsub__(self, other: Array) -> Array:
        return -self + other

    def __truediv__(self, other: Array) -> Array:
        return _divide(self, other)

    def __rtruediv__(self, other: Array) -> Array:
        return _divide(other, self)

    def __getitem__(self, row: int) -> Array:
        return _row(self, row)

    def __lt__(self, other: Array) -> Array:
        return untied(self, other) < 0

    def __le__(self, other: Array) -> Array:
        return untied(self, other) <= 0

    def __gt__(self, other: Array) -> Array:
        return untied(self, other) > 0

    def __ge__(self, other: Array) -> Array:
        return untied(self, other) >= 0

    def __eq__(self, other: Array) -> Array:
        return untied(self, other) == 0

    def __ne__(self, other: Array) -> Array:
        return untied(self, other) != 0


def raw(value: Array) -> Array:
    """The array without its history."""
    while isinstance(value, Node):
        value = value.value
    return value


def untied(left: Array, right: Array) -> Array:
    """The difference on which a branch is taken. At a tie, no derivative is certain."""
    difference = raw(left) - raw(right)
    if difference.dtype == object and (difference == 0).any():
        raise Unknown(AT_A_KINK)
    return difference


def record(operation: Callable[..., Array], pulls: Sequence[Pull | None], arguments: Sequence[Array]) -> Node:
    """Apply an operation to arguments among which is a `Node`."""
    tape = max((a.tape for a in arguments if isinstance(a, Node)), key=lambda tape: tape.level)
    values, parents = list(arguments), []
    for position, (argument, pull) in enumerate(zip(arguments, pulls, strict=True)):
        if isinstance(argument, Node) and argument.tape is tape:
            values[position] = argument.value
            if pull:
                parents.append((argument, pull))
    node = Node(operation(*values), tape)
    tape.steps.append((node, parents, values))
    return node


def primitive(*pulls: Pull | None) -> Callable[[Callable[..., Array]], Callable[..., Array]]:
    """Make a function of plain arrays differentiable, given one pull for each argument."""

    def decorate(forward: Callable[..., Array]) -> Callable[..., Array]:
        def operation(*arguments: Array) -> Array:
            taped = False
            for argument in arguments:
                if isinstance(argument, Symbolic):
                    raise Unknown(OUTSIDE)
                taped = taped or isinstance(argument, Node)
            return record(operation, pulls, arguments) if taped else forward(*arguments)

        return operation

    return decorate


def one_hot(rows: Array, shape: tuple[int, ...]) -> Array:
    """A mask of the given shape that marks `rows` along the first axis."""
    return np.arange(shape[0]).reshape(-1, *[1] * (len(shape) - 1)) == rows


def _spread(gradient: Array, _: Array, value: Array, axis: int) -> Array:
    shape = list(value.shape)
    shape[axis] = 1
    return reshape(gradient, tuple(shape)) * np.ones(value.shape, int)


def _unbroadcast(gradient: Array, shape: tuple[int, ...]) -> Array:
    if gradient.shape == shape:
        return gradient
    while len(gradient.shape) > len(shape):
        gradient = total(gradient, 0)
    for axis, size in enumerate(shape):
        # The batch axis is kept: its instances are separate, and each has its own derivative.
        if size == 1 and axis < len(shape) - 1 and gradient.shape[axis] > 1:
            gradient = reshape(
                total(gradient, axis), (*gradient.shape[:axis], 1, *gradient.shape[axis + 1 :])
            )
    return gradient


_add = primitive(lambda g, *_: g, lambda g, *_: g)(lambda a, b: a + b)
_multiply = primitive(lambda g, _, a, b: g * b, lambda g, _, a, b: g * a)(lambda a, b: a * b)
_divide = primitive(lambda g, _, a, b: g / b, lambda g, y, a, b: -g * y / b)(lambda a, b: a / b)
_row = primitive(lambda g, _, a, row: one_hot(row, a.shape) * g, None)(lambda a, row: a[row])
total = primitive(_spread, None)(lambda a, axis: a.sum(axis))
reshape: Callable[..., Array] = primitive(lambda g, _, a, shape: reshape(g, a.shape), None)(
    lambda a, shape: a.reshape(*shape[:-1], -1)  # the batch axis keeps its length
)
