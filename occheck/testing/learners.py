"""Users' learners behind one interface. Like a pytest fixture, each argument is chosen by its name."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Mapping
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

from occheck.errors import InputError
from occheck.testing.domains import Vector
from occheck.testing.games import START
from occheck.testing.printing import name_of

ROUND, FUNCTION = "t", "f"
SHAPES = (
    "a learner is a class with the methods predict() and update(gradient), a function that makes one,"
    " or a step function (point, gradient) -> point"
)


class Call:
    """A function, with the parameters that take the point and the gradient, and those that take names."""

    def __init__(self, function: Callable[..., Any], leading: int, offered: Collection[str]) -> None:
        self.function = function
        parameters = _parameters(function)
        if len(parameters) < leading:
            raise InputError(f"{name_of(function, 'the function')} has too few parameters: {SHAPES}")
        self.leading = [FUNCTION if each.name == FUNCTION else "" for each in parameters[:leading]]
        self.named = [each.name for each in parameters[leading:] if each.name in offered]
        required = [each.name for each in parameters[leading:] if each.default is each.empty]
        for name in filter(None, (*required, *self.leading)):
            if name not in offered:
                raise InputError(
                    f"{name_of(function, 'the learner')} has a parameter `{name}`, but this game offers only"
                    f" {', '.join(offered)}: rename it, or give it a value with functools.partial"
                )

    @property
    def asks(self) -> list[str]:
        return [name for name in (*self.leading, *self.named) if name]

    def __call__(self, values: Mapping[str, Any], *leading: Vector) -> Any:
        arguments = (values[name] if name else each for name, each in zip(self.leading, leading, strict=True))
        return self.function(*arguments, **{name: values[name] for name in self.named})


class Calls(NamedTuple):
    predict: Callable[[Mapping[str, Any]], Any]
    update: Callable[[Mapping[str, Any], Vector], Any]


class Learner:
    """`once` names what is known before the game, and `each_round` what changes during it."""

    def __init__(self, code: Any, once: Collection[str], each_round: Collection[str]) -> None:
        self.name = name_of(code, "learner")
        self._offered = [*once, *each_round]
        self._step: Call | None = None
        target = code.func if isinstance(code, partial) else code
        if hasattr(code, "update") and not inspect.isclass(code):
            self._make, target = Call(lambda: deepcopy(code), 0, once), type(code)
        elif not callable(code):
            raise InputError(f"{SHAPES}, not {code!r}")
        elif inspect.isclass(target) or _is_factory(code, once):
            self._make = Call(code, 0, once)
        else:
            self._make = self._step = Call(code, 2, self._offered)
        self.asks = dict.fromkeys([*self._make.asks, *[START] * bool(self._step)])
        if inspect.isclass(target):
            for method in _methods(target):
                self.asks.update(
                    {each.name: None for each in _parameters(method) if each.name in self._offered}
                )

    def begin(self, values: Mapping[str, Any]) -> Any:
        """A fresh learner, for `calls`."""
        return _Stepper(self._step, values) if self._step else self._make(values)

    def calls(self, state: Any) -> Calls:
        if isinstance(state, _Stepper):
            return Calls(lambda _: state.point, state.update)
        methods = _methods(state)
        predict = Call(methods[0], 0, [name for name in self._offered if name != FUNCTION])
        update = Call(methods[1], 1, self._offered)
        self.asks.update(dict.fromkeys(update.asks))  # what a factory makes is not known before
        return Calls(predict, update)


class _Stepper:
    def __init__(self, step: Call, values: Mapping[str, Any]) -> None:
        self.step, self.point = step, values[START].copy()

    def update(self, values: Mapping[str, Any], gradient: Vector) -> None:
        self.point = self.step(values, self.point, gradient)


def _methods(owner: Any) -> tuple[Callable[..., Any], Callable[..., Any]]:
    for name in ("predict", "update"):
        if not callable(getattr(owner, name, None)):
            raise InputError(f"{name_of(owner, type(owner).__name__)} has no method `{name}`: {SHAPES}")
    return owner.predict, owner.update


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """Those that are still open: a value that `partial` has given is never replaced."""
    taken = function.keywords if isinstance(function, partial) else {}
    return [
        each
        for each in inspect.signature(function).parameters.values()
        if each.name not in taken and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def _is_factory(function: Callable[..., Any], once: Collection[str]) -> bool:
    """A step function begins with a point and a gradient, which have no names in the game."""
    required = [each.name for each in _parameters(function) if each.default is each.empty]
    return len(required) < 2 or any(name in once for name in required[:2])
