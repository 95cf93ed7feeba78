"""Enumerations for the inner loops. Before Python 3.12, `enum` takes four times as long to find a member."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from enum import Enum as Name
else:

    class _Members(type):
        def __init__(cls, title: str, bases: tuple[type, ...], body: dict[str, object]) -> None:
            cls._by_name = {name: object.__new__(cls) for name in body if name.isupper()}
            for name, member in cls._by_name.items():
                member.name, member.value = name, body[name]
                setattr(cls, name, member)

        def __iter__(cls) -> Iterator[Name]:
            return iter(cls._by_name.values())

        def __getitem__(cls, name: str) -> Name:
            return cls._by_name[name]

        def __call__(cls, value: object) -> Name:
            return {member.value: member for member in cls}[value]

    class Name(metaclass=_Members):
        def __repr__(self) -> str:
            return self.name

        def __reduce__(self) -> tuple[object, ...]:
            return getattr, (type(self), self.name)


__all__ = ["Name"]
