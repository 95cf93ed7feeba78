"""Certificates: plain data that says how a claim follows. Each docstring states what the kernel checks."""

from __future__ import annotations

from dataclasses import dataclass

from occheck.terms import Symbol, Term


@dataclass(frozen=True, eq=False)
class Given:
    """A hypothesis, a supposition in force, or a condition of definedness holds."""

    claim: Term


@dataclass(frozen=True, eq=False)
class Cite:
    """A law or an earlier proved step holds with any terms put for its symbols."""

    name: str
    values: tuple[tuple[Symbol, Term], ...] = ()


@dataclass(frozen=True, eq=False)
class Evident:
    """A claim holds if the normal form and the sign checker show it."""

    claim: Term


@dataclass(frozen=True, eq=False)
class Combine:
    """A relation holds if its slack is a sum of products of proved slacks, with well-signed multipliers."""

    claim: Term
    parts: tuple[tuple[Term, tuple[Certificate, ...]], ...]


@dataclass(frozen=True, eq=False)
class Restate:
    """A claim holds if it has the normal form of a proved one."""

    claim: Term
    proof: Certificate


@dataclass(frozen=True, eq=False)
class Both:
    """Proved claims hold together."""

    proofs: tuple[Certificate, ...]


@dataclass(frozen=True, eq=False)
class Part:
    """Each part of a proved conjunction holds."""

    proof: Certificate
    position: int


@dataclass(frozen=True, eq=False)
class Suppose:
    """What is proved from a supposition is implied by it."""

    claim: Term
    proof: Certificate


@dataclass(frozen=True, eq=False)
class Detach:
    """The conclusion of an implication holds once its condition is proved."""

    implication: Certificate
    condition: Certificate


@dataclass(frozen=True, eq=False)
class Fix:
    """What is proved of a variable that nothing in force mentions holds for all its values."""

    variable: Term
    proof: Certificate


@dataclass(frozen=True, eq=False)
class Specialise:
    """What holds for all values holds for any term of that sort."""

    proof: Certificate
    value: Term


@dataclass(frozen=True, eq=False)
class Using:
    """Proved claims may inform the sign checker, and proved equations the normal form."""

    known: tuple[Certificate, ...]
    rewrites: tuple[Certificate, ...]
    proof: Certificate


@dataclass(frozen=True, eq=False)
class Alone:
    """What is proved with no supposition holds under any."""

    proof: Certificate


_Leaf = Given | Cite | Evident
Certificate = _Leaf | Combine | Restate | Both | Part | Suppose | Detach | Fix | Specialise | Using | Alone
