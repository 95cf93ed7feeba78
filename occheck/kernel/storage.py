"""Certificates as JSON values. Loading builds every term through the checked constructors."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, get_args

from occheck.kernel.certificate import Certificate
from occheck.kernel.polynomial import Rejected
from occheck.terms import Op, Sort, Symbol, Term, lam, make, number

_RULES = {rule.__name__: rule for rule in get_args(Certificate)}


def dump(value: Certificate | Term | Symbol | tuple[Any, ...] | str | int) -> Any:
    """A list that starts with its kind; a term's kind is its operation."""
    if isinstance(value, Symbol):
        return ["symbol", value.name, value.sort.name, [sort.name for sort in value.params], value.version]
    if isinstance(value, tuple):
        return ["list", *map(dump, value)]
    if isinstance(value, Term):
        own: list[Any] = {
            Op.NUMBER: lambda: [value.value.numerator, value.value.denominator],
            Op.BOUND: lambda: [value.value],
            Op.LAMBDA: lambda: [value.value.name],
            Op.SYMBOL: lambda: [dump(value.value)],
        }.get(value.op, list)()
        return [value.op.name, *own, *map(dump, value.args)]
    if isinstance(value, str | int):
        return value
    return [type(value).__name__, *map(dump, vars(value).values())]


def load(data: Any) -> Certificate:
    try:
        certificate = _load(data, ())
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise Rejected(f"the certificate is damaged: {error}") from error
    if not isinstance(certificate, Certificate):
        raise Rejected("the certificate is damaged: it is not a proof")
    return certificate


def _load(data: Any, bound: tuple[Term, ...]) -> Any:
    if isinstance(data, str | int):
        return data
    kind, *rest = data
    match kind:
        case "symbol":
            name, sort, params, version = rest
            if not isinstance(name, str) or not isinstance(version, int) or version < 0:
                raise ValueError("a symbol is malformed")
            return Symbol(name, Sort[sort], tuple(Sort[param] for param in params), version)
        case "NUMBER":
            return number(Fraction(*map(int, rest)))
        case "BOUND":
            return bound[rest[0]]
        case "LAMBDA":
            variable = Symbol("#", Sort[rest[0]], (), -1 - len(bound))()  # no stored symbol has this version
            return lam(variable, _load(rest[1], (variable, *bound)))
    parts = [_load(part, bound) for part in rest]
    if kind == "list":
        return tuple(parts)
    if kind == "SYMBOL":
        return Symbol.__call__(*parts)
    return _RULES[kind](*parts) if kind in _RULES else make(Op[kind], *parts)
