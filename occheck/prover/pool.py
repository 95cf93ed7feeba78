"""The terms that a search has met, at which rules are instantiated."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

from occheck.kernel.context import Context
from occheck.kernel.matching import head, match
from occheck.kernel.polynomial import Monomial
from occheck.prover.rules import Rule, Values
from occheck.terms import EXTREMA, Op, Sort, Symbol, Term, make
from occheck.terms.term import remembered

if TYPE_CHECKING:
    from occheck.prover.scope import Scope

MOST_POINTS = 7
MOST_INSTANCES = 48  # of one rule in one round
_TRIGGERS = (Op.SYMBOL, Op.GRADIENT, Op.COORD, Op.SUM, Op.PROJECTION, Op.POW, Op.LOG, Op.EXP, *EXTREMA)
_POINTS = (Op.SYMBOL, Op.PROJECTION, Op.ARGMIN, Op.BASIS)


def written(context: Context, term: Term) -> Iterator[Term]:
    """The subterms as the author would write them out: definitions unfolded, nothing multiplied out."""
    seen: dict[Term, None] = {}
    stack = [term]
    while stack:
        part = stack.pop()
        if part in seen or part.op is Op.LAMBDA:
            continue
        seen[part] = None
        yield part
        stack.extend(reversed(part.args))
        if part.op is Op.SYMBOL and (
            value := context.rewritten(part.with_args(map(context.canonical, part.args)))
        ):
            stack.append(value)


@remembered
def is_parameter(term: Term) -> bool:
    """Whether the term is about plain numbers only, as a step size or a horizon is."""
    return all(part.sort in (Sort.INDEX, Sort.SCALAR, Sort.FUNCTION, Sort.CLAIM) for part in term.subterms())


class Pool:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._by_head: dict[object, list[Term]] = {}
        self._members: set[Term] = set()
        self._asked: set[Hashable] = set()
        self.texts: dict[Term, None] = {}  # subterms of the goal, as written
        self.points: dict[Term, None] = {}
        self.directions: dict[Term, None] = {}  # the vector atoms
        self.indices: dict[Term, None] = {}
        self.exponents: dict[Term, None] = {}  # each a such that exp(a) is a factor of some monomial
        self.unsquared: dict[Term, None] = {}  # norms to an odd power
        self.squared: dict[Term, None] = {}  # sums and inner products to a higher power than the first
        self.radicals: dict[Term, None] = {}
        self.denominators: dict[Term, None] = {}

    @property
    def _kinds(self) -> tuple[dict[Term, None], ...]:
        return self.texts, self.exponents, self.unsquared, self.squared, self.radicals, self.denominators

    def __len__(self) -> int:
        return len(self._members) + len(self.points) + sum(map(len, self._kinds))

    def __contains__(self, term: Term) -> bool:
        return term in self._members

    def of(self, kind: object) -> list[Term]:
        """The terms with this operation, or this symbol at their head."""
        return list(self._by_head.get(kind, ()))

    def first_time(self, *key: Hashable) -> bool:
        size = len(self._asked)
        self._asked.add(key)
        return len(self._asked) > size

    def add_text(self, term: Term) -> None:
        for part in written(self._context, term):
            self.texts[part] = None
            if part.op is Op.SYMBOL and part.sort is Sort.VECTOR:
                point = self._context.canonical(part)
                self.add(point)
                if point.op is not Op.GRADIENT:
                    self.points[point] = None

    def add_monomial(self, monomial: Monomial) -> None:
        if powers := [exponent * atom.args[0] for atom, exponent in monomial if atom.op is Op.EXP]:
            self.exponents[self._context.canonical(make(Op.ADD, *powers))] = None
        for atom, exponent in monomial:
            self.add(atom)
            if exponent.denominator == 2:
                self.radicals[atom] = None
            if atom.op is Op.ADD and exponent < 0:
                self.denominators[atom] = None
            if atom.op is Op.NORM and exponent % 2:
                self.unsquared[atom] = None
            if atom.op in (Op.SUM, Op.INNER) and exponent > 1:
                self.squared[atom] = None

    def add(self, term: Term) -> None:
        if term in self._members or term.op is Op.NUMBER:
            return
        if not term.loose:
            self._members.add(term)
            self._by_head.setdefault(head(term), []).append(term)
            if term.sort is Sort.VECTOR and term.op not in (Op.ADD, Op.MUL, Op.ZERO):
                self.directions[term] = None
            if term.sort is Sort.VECTOR and term.op in _POINTS:
                self.points[term] = None
        for arg in term.args:
            if not arg.loose and term.op in (Op.SYMBOL, Op.COORD, Op.GRADIENT):
                if arg.sort is Sort.INDEX:
                    self.indices[arg] = None
                elif arg.sort is Sort.VECTOR and term.op is not Op.COORD:
                    self.points[arg] = None
            if term.op is not Op.ARGMIN and term.op not in EXTREMA:
                self.add(arg)

    def instances(self, scope: Scope, rule: Rule) -> Iterator[Values]:
        """New values for the rule's variables at which it says something about the pool."""
        partial: list[Values] = []
        for pattern in _patterns(scope, rule):
            for term in self.of(head(pattern)):
                found = match(pattern, term, rule.variables, self._context.canonical)
                if found is not None and found not in partial:
                    partial.append(found)
        starts: list[Values] = partial if rule.anchor and not self._is_explicit(scope, rule) else [{}]
        count = 0
        for start in starts:
            for values in self._completed(scope, rule, start, [] if rule.anchor else partial):
                if self.first_time(rule, *[values[variable] for variable in rule.variables]):
                    yield values
                    if (count := count + 1) == MOST_INSTANCES:
                        return

    def _is_explicit(self, scope: Scope, rule: Rule) -> bool:
        """Whether the anchor has been rewritten into a formula, which no one term of the pool stands for."""
        return _patterns(scope, rule)[0].op in (Op.ADD, Op.MUL, Op.ZERO)

    def _completed(self, scope: Scope, rule: Rule, values: Values, partial: list[Values]) -> Iterator[Values]:
        missing = next((variable for variable in rule.variables if variable not in values), None)
        if missing is None:
            yield values
            return
        options = [
            found
            for found in partial
            if missing in found and all(values.get(key, term) is term for key, term in found.items())
        ]
        if not options or missing in scope.context.symbols:
            options += [{missing: term} for term in self._anything(scope, rule, missing, bool(options))]
        for option in options:
            yield from self._completed(scope, rule, {**values, **option}, partial)

    def _anything(self, scope: Scope, rule: Rule, variable: Symbol, matched: bool) -> list[Term]:
        itself = [] if variable.name.startswith("?") else [variable()]
        triggered = not rule.anchor and any(
            variable in p.symbols and _is_strong(p) for p in _patterns(scope, rule)
        )
        if matched or triggered or variable.sort is Sort.SCALAR:
            return itself
        others = self.points if variable.sort is Sort.VECTOR else self.indices
        return [*itself, *list(others)[:MOST_POINTS]]


def _is_strong(pattern: Term) -> bool:
    """Whether an instance is of no use unless the pool has a term like this one."""
    return (
        pattern.op in (Op.SYMBOL, Op.GRADIENT)
        and pattern.sort is not Sort.INDEX
        and any(arg.sort is Sort.VECTOR for arg in pattern.args)
    )


def _patterns(scope: Scope, rule: Rule) -> list[Term]:
    if rule not in scope.patterns:
        ranges = [c for c in rule.conditions if is_parameter(c)] if rule.variables else []
        generic = scope.context.assuming(ranges)
        if rule.anchor:
            found = [generic.canonical(rule.anchor)]
        else:
            found = [
                part
                for part in (generic.canonical(rule.conclusion).subterms() if rule.variables else ())
                if part.op in _TRIGGERS and part.args and not part.loose
                if any(variable in part.symbols for variable in rule.variables)
            ]
        scope.patterns[rule] = found
    return scope.patterns[rule]
