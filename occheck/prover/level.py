"""One level of a search: the goal itself, or the inside of a sum at a generic index.

A level keeps the monomials that still need cancelling, and offers multiples of facts that cancel them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from occheck.kernel.polynomial import (
    Monomial,
    Poly,
    accumulate,
    by_direction,
    inverse,
    leading,
    magnitude,
    merge,
    monomial_term,
    ratio,
    scale,
    term_of,
)
from occheck.kernel.scalars import content, multiply
from occheck.prover import classical, variants
from occheck.prover.fact import Fact, evident
from occheck.prover.pool import Pool, is_parameter
from occheck.prover.rules import Values
from occheck.prover.scope import Scope
from occheck.prover.squares import completions, is_square
from occheck.prover.work import FACT, Budget, Meter
from occheck.terms import ORDERS, Op, Sort, Term, fresh, lam, make, number
from occheck.terms.build import DIMENSION, between, le, slack
from occheck.terms.term import remembered

MOST_FACTORS = 8
GATHERING, MATCHING = 0.25, 0.1  # a level's shares of the work in one round, so that it starves no other
LAST_ADMISSION = 4  # the round from which rules are instantiated at any index
OFFERS_PER_COLUMN = 5


@dataclass(frozen=True, eq=False)
class Entry:
    """A product of facts, which may be empty, and its slack."""

    facts: tuple[Fact, ...]
    poly: Poly
    is_equation: bool
    is_about_parameters: bool


@dataclass(frozen=True, eq=False)
class Candidate:
    """A multiple of an entry."""

    level: Level
    entry: Entry
    factor: Monomial
    poly: Poly
    generation: int = 0

    @property
    def cost(self) -> float:
        return 1.0 + sum(
            1.0 if name.startswith("step ") else 4.0 for fact in self.entry.facts for name in fact.names
        )

    def multiplier(self) -> Term:
        return monomial_term(self.factor)

    def is_strict(self) -> bool:
        strict_facts = all(fact.claim.op in (Op.LT, Op.GT) for fact in self.entry.facts)
        positive = self.level.scope.context.signs.monomial(self.factor, strict=True)
        return self.level.parent is None and strict_facts and positive


class Level:
    range: tuple[Term, Term, Term]  # the index and its two ends; the root has none

    def __init__(
        self,
        scope: Scope,
        budget: Budget,
        texts: Sequence[Term],
        *,
        relation: Op = Op.LE,
        parent: Level | None = None,
    ) -> None:
        self.scope, self.budget, self.parent = scope, budget, parent
        self.meter: Meter = parent.meter if parent else Meter(budget.work)
        self.children: dict[tuple[Term, Term], Level] = {}
        self.seen: dict[Monomial, None] = {}
        self.spare: dict[Monomial, None] = {}  # nonnegative, and left over with a plus sign
        self.pool = Pool(scope.context)
        for text in texts:
            self.pool.add_text(text)
        self._equations_only = relation is Op.EQ
        self._wants_everything = relation in (Op.LT, Op.GT)  # to find a strict fact, even for what is spare
        self._demands: dict[tuple[Monomial, bool], None] = {}  # with whether the sign to cancel is plus
        self._wanted: list[tuple[Monomial, bool]] = []
        self._entries: list[Entry] = []
        self._matches: dict[Term | None, list[tuple[Entry, Monomial]]] = {}
        self._matched: dict[tuple[Monomial, bool], dict[Term | None, int]] = {}
        self._shapes: set[frozenset[object]] = set()
        self._waiting: dict[tuple[Entry, Monomial], Candidate | None] = {}
        self._lifts: dict[Monomial, Poly] = {}
        self._nonnegative: dict[Monomial, bool] = {}
        self._principal: dict[Term, bool] = {}
        self._vector_equations: dict[Term, list[Fact]] = {}
        self._gathered = -1
        self._round = 0
        self._weights: list[Entry] = []
        self._postponed: list[tuple[Entry, Monomial]] = []
        self._floor = 0.0
        self._is_numeric = False  # whether the goal is about parameters only
        self._named: list[Term] = []
        if parent:  # so that any nonnegative monomial can be summed
            self._enter((), {(): 1}, is_equation=False)

    def family(self) -> Iterator[Level]:
        yield self
        for child in list(self.children.values()):
            yield from child.family()

    def lineage(self) -> Iterator[Level]:
        yield self
        yield from self.parent.lineage() if self.parent else ()

    def absorbs(self, monomial: Monomial) -> bool:
        """Whether a positive multiple of the monomial may be left over."""
        if monomial not in self._nonnegative:
            self._nonnegative[monomial] = not self._equations_only and self.scope.context.signs.monomial(
                monomial
            )
        return self._nonnegative[monomial]

    def demand(self, poly: Poly, sign: int = 1) -> None:
        """Note that `sign * poly` is part of what is left of the goal."""
        for monomial, coefficient in poly.items():
            key = (monomial, sign * coefficient > 0)
            if key in self._demands:
                continue
            self._demands[key] = self.seen[monomial] = None
            self.pool.add_monomial(monomial)
            if key[1] and self.absorbs(monomial):
                self.spare[monomial] = None
            else:
                self._wanted.append(key)
            self._open(*key)

    def offers(self) -> list[tuple[float, Candidate]]:
        """The candidates not yet taken, each with a rank: the fewer new monomials it brings, the lower."""
        self._round += 1
        self._allow(GATHERING)
        self._gather()
        self._allow(MATCHING)
        postponed, self._postponed = self._postponed, []
        for entry, factor in postponed:
            if all(merge(monomial, factor) in self.seen for monomial in entry.poly):
                del self._waiting[entry, factor]
                self._offer(entry, factor, if_familiar=False)
            else:
                self._postponed.append((entry, factor))
        enough = len(self._waiting) + OFFERS_PER_COLUMN * self.budget.width
        for monomial, positive in (*self._wanted, *[(monomial, True) for monomial in self.spare]):
            for spelling in self._spellings(monomial):
                if len(self._waiting) < enough and self.meter.left > self._floor:
                    self._match(spelling, positive)
        return [(self._rank(candidate), candidate) for candidate in self._waiting.values() if candidate]

    def _allow(self, share: float) -> None:
        self._floor = max(0, self.meter.left - self.budget.work * share)

    def take(self, candidate: Candidate) -> Poly:
        """Adopt the candidate, and return it as a polynomial of the root level."""
        entry = candidate.entry
        self._waiting[entry, candidate.factor] = None
        if len(entry.facts) == 1 and not entry.is_equation and self.pool.first_time(entry):
            self._add_products(entry)
        poly = candidate.poly
        for level in self.lineage():
            if entry.is_equation:
                level.demand(poly)
            serves = {m for m, c in poly.items() if (m, c > 0) in level._demands and not entry.is_equation}
            level.demand({m: c for m, c in poly.items() if m not in serves or self.budget.thorough}, -1)
            poly = level.lifted(poly)
        return poly

    def lifted(self, poly: Poly) -> Poly:
        """Its sum over this level's range."""
        if self.parent is None:
            return poly
        t, low, high = self.range
        total: Poly = {}
        for monomial, coefficient in poly.items():
            if monomial not in self._lifts:
                whole = make(Op.SUM, low, high, lam(t, monomial_term(monomial)))
                self.meter.left -= FACT
                self._lifts[monomial] = self.parent.scope.context.poly(whole)
            accumulate(total, self._lifts[monomial], coefficient)
        return total

    def _rank(self, candidate: Candidate) -> float:
        novelty = 0.0
        for monomial, coefficient in candidate.poly.items():
            if monomial not in self.seen:
                novelty += (
                    0.4
                    if coefficient < 0 and not candidate.entry.is_equation and self.absorbs(monomial)
                    else 1
                )
            elif not candidate.entry.is_equation and (monomial, coefficient > 0) not in self._demands:
                novelty += 0.2
        size = len(candidate.poly)
        return (
            novelty / size
            + 0.08 * candidate.generation
            + 0.1 * (len(candidate.entry.facts) > 1)
            + 0.01 * novelty
        )

    def _admits(self, values: Values) -> bool:
        """Rounds that the goal names come first, their neighbours next, and any others last."""
        if self.meter.left <= self._floor:
            return False
        if self.parent and not any(self.range[0].value in value.symbols for value in values.values()):
            return not values
        rounds = [value for value in values.values() if value.sort is Sort.INDEX and value not in self._named]
        near = all(
            self.scope.context.canonical(k + 1) in self._named
            or self.scope.context.canonical(k - 1) in self._named
            for k in rounds
        )
        return not rounds or self._round > (1 if near else 2) + bool(self.children)

    def _gather(self) -> None:
        scope = self.scope
        if self._round == 1:
            self._is_numeric = not any(map(self._principal_atoms, self.seen))
            *inner, root = self.lineage()
            self._named = [
                *[level.range[0] for level in inner],
                *(root._named or root.pool.indices or [number(1)]),
            ]
        if self.parent:
            self.pool.inherit(self.parent.pool)
        if self._round > LAST_ADMISSION and self._gathered == len(self.pool):
            return
        self._gathered = len(self.pool)
        for rule in sorted(scope.rules, key=lambda rule: bool(rule.variables)):
            is_general = rule.variables or rule.conclusion.op is Op.EQ or is_parameter(rule.conclusion)
            if (
                rule.conclusion.op in (*ORDERS, Op.EQ)
                and scope.allows(*rule.names)
                and (is_general or not self.parent)
            ):
                for values in self.pool.instances(scope, rule, self._admits):
                    if fact := rule.at(scope, values):
                        self.add(fact)
        for fact in (
            classical.facts(scope, self.pool, lean=self.budget.lean) if self.meter.left > self._floor else ()
        ):
            self.add(fact)

    def _project_equations(self, wanted: Monomial) -> None:
        """Take the inner product of a vector equation with whatever makes it cancel this monomial."""
        for atom, exponent in wanted:
            is_square = atom.op is Op.NORM and exponent == 2
            pair = atom.args if atom.op is Op.INNER else (atom.args[1],) * 2 if is_square else ()
            for own, other in (pair, pair[::-1]) if pair else ():
                for equation in self._vector_equations.get(own, ()):
                    if self.pool.first_time(equation.claim, other):
                        self.add(variants.along(equation, other))

    def add(self, fact: Fact) -> None:
        sort, is_equation = fact.claim.args[0].sort, fact.claim.op is Op.EQ
        if sort in (Sort.SET, Sort.NORM) or not self.scope.allows(*fact.names):
            return
        if self._equations_only and not is_equation:
            return
        poly = self.scope.context.poly(slack(fact.claim))
        if not self._enter((fact,), poly, is_equation=is_equation):
            return
        if is_equation and len(poly) == 2 and () in poly:  # such as the total of a distribution
            self.pool.add_monomial(leading(poly))
        if sort is Sort.VECTOR and not self._equations_only:
            for direction in by_direction(poly):
                self._vector_equations.setdefault(direction, []).append(fact)
        for variant in variants.of(self.scope, self.pool, fact, poly):
            self.add(variant)
            if (
                self.parent and self.range[2] is not DIMENSION and is_square(variant)
            ):  # what telescoping leaves
                self.parent.add(evident(lam(self.range[0], variant.claim)(self.range[2])))

    def weigh_by(self, goal: Poly) -> None:
        """Note the goal's coefficients of the form 1 - alpha, by which facts may then be multiplied."""
        context = self.scope.context
        coefficients: dict[Monomial, Poly] = {}
        for monomial, coefficient in goal.items():
            principal = tuple(factor for factor in monomial if factor[0] in self._principal_atoms(monomial))
            coefficients.setdefault(principal, {})[merge(monomial, inverse(principal))] = coefficient
        for weight in [
            content(context, poly)[1] for key, poly in coefficients.items() if key and len(poly) == 2
        ]:
            for signed in (weight, scale(weight, -1)):
                if self.pool.first_time(term_of(signed)) and (
                    fact := self.scope.establish(le(0, term_of(signed)))
                ):
                    self._weights.append(Entry((fact,), signed, False, True))

    def _add_products(self, taken: Entry) -> None:
        """Multiply a fact that was of use by comparisons of parameters, such as of one step size with the next."""
        factors = list(self._weights)
        if self.budget.thorough:
            factors += [
                e for e in self._entries if len(e.facts) == 1 and len(e.poly) == 2 and e.is_about_parameters
            ]
        for factor in [entry for entry in factors if not entry.is_equation][:MOST_FACTORS]:
            product = multiply(self.scope.context, factor.poly, taken.poly)
            self._enter((*factor.facts, *taken.facts), product, is_equation=False)

    def _enter(self, facts: tuple[Fact, ...], poly: Poly, *, is_equation: bool) -> bool:
        """File a product of facts under the atoms that it can cancel, unless it says nothing new."""
        self.meter.left -= FACT * len(facts) + len(poly)
        if not poly:
            return False
        strict = all(fact.claim.op in (Op.LT, Op.GT) for fact in facts)
        unit = poly[leading(poly)] if is_equation else magnitude(poly[leading(poly)])
        shape = frozenset([(is_equation, strict), *[(m, ratio(c, unit)) for m, c in poly.items()]])
        if shape in self._shapes:
            return False
        self._shapes.add(shape)
        if not (is_equation or strict) and all(c > 0 and self.absorbs(m) for m, c in poly.items()):
            return False
        entry = Entry(facts, poly, is_equation, not any(map(self._principal_atoms, poly)))
        self._entries.append(entry)
        signs = self.scope.context.signs
        for monomial in poly:
            indivisible = [atom for atom, _ in monomial if not signs.positive(atom)]
            keys = (self._principal_atoms(monomial) or indivisible)[:1] or [atom for atom, _ in monomial]
            for key in keys or (None,):
                self._matches.setdefault(key, []).append((entry, monomial))
        return True

    def _principal_atoms(self, monomial: Monomial) -> list[Term]:
        for atom, _ in monomial:
            if atom not in self._principal:
                is_total = atom.op in (Op.SUM, Op.ADD) and DIMENSION not in atom.subterms()
                is_scale = is_total and self.scope.context.signs.positive(atom)  # as in an adaptive step size
                self._principal[atom] = not (is_scale or is_parameter(atom))
        return [atom for atom, _ in monomial if self._principal[atom]]

    def _spellings(self, monomial: Monomial) -> Iterator[Monomial]:
        """The monomial, and the same with |a|^2 for a^2, which a fact about |a| can cancel."""
        yield monomial
        for atom, exponent in monomial:
            if exponent == 2 and atom.sort is Sort.SCALAR and (size := make(Op.ABS, atom)) in self.pool:
                yield merge(merge(monomial, ((atom, -2),)), ((size, 2),))

    def _match(self, wanted: Monomial, positive: bool) -> None:
        done = self._matched.setdefault((wanted, positive), {})
        principal = self._principal_atoms(wanted)
        is_needed = self._wants_everything or not (positive and self.absorbs(wanted))
        if is_needed:
            self._project_equations(wanted)
        if is_needed and not self._equations_only and not self.budget.lean:
            for square in completions(self, wanted, positive):
                self.add(square)
        for key in (*[atom for atom, _ in wanted], None):
            pairs = self._matches.get(key, ())
            for entry, monomial in pairs[done.get(key, 0) :]:
                if entry.is_equation or (is_needed and (entry.poly[monomial] > 0) == positive):
                    factor = merge(wanted, inverse(monomial))
                    if key is not None and self._principal[key]:
                        if not (self.budget.lean and self._principal_atoms(factor)):
                            self._offer(entry, factor, if_familiar=not is_needed and len(entry.poly) > 2)
                    elif entry.is_about_parameters:
                        doubtful = key is None or (
                            (principal or not self._is_numeric) and not self.budget.thorough
                        )
                        self._offer(entry, factor, if_familiar=bool(doubtful))
                    elif not principal and key and (not factor or self._is_numeric):
                        self._offer(entry, factor, if_familiar=False)
            done[key] = len(pairs)

    def _offer(self, entry: Entry, factor: Monomial, *, if_familiar: bool) -> None:
        """Offer this multiple of the entry, perhaps only if it brings no new monomial."""
        key = (entry, factor)
        if key in self._waiting:
            return
        self._waiting[key] = None
        context = self.scope.context
        for atom, exponent in factor:
            if atom.sort is Sort.VECTOR or (exponent < 0 and not context.signs.nonzero(atom)):
                return
            if exponent.denominator > 1 and not context.signs.nonnegative(atom):
                return
        if entry.is_equation or context.signs.monomial(factor):
            self.meter.left -= len(entry.poly)
            poly = (
                multiply(context, multiply(context, {factor: 1}, {(): 1}), entry.poly)
                if factor
                else entry.poly
            )
            if poly and (not if_familiar or not factor or all(m in self.seen for m in poly)):
                self._waiting[key] = Candidate(self, entry, factor, poly, self._round)
            else:
                self._postponed.append(key)

    def _open(self, monomial: Monomial, positive: bool) -> None:
        """Pass the monomial on to the levels inside the sums that it contains."""
        if self._equations_only or self.meter.left <= 0:
            return
        for whole, _ in _sums_in(monomial):
            for ends in self._ranges(whole):
                if ends not in self.children:
                    self.children[ends] = self._child(*ends)
                    for earlier in list(self._demands):
                        self.children[ends]._receive(*earlier)
        for child in self.children.values():
            child._receive(monomial, positive)

    def _receive(self, monomial: Monomial, positive: bool) -> None:
        t, low, high = self.range
        context, sign = self.scope.context, 1 if positive else -1
        ends = [atom for atom, _ in leading(context.poly(high) or {(): 1})]
        for whole, summand in _sums_in(monomial):
            if [atom for atom, _ in leading(context.poly(whole.args[1]) or {(): 1})] == ends:
                self.meter.left -= FACT
                for shift in (0,) if high is DIMENSION else (0, 1):
                    self.demand(context.poly(summand(t + shift)), sign)
        if len(ends) == 1 and dict(monomial).get(ends[0], 0) >= 1:
            self.demand({merge(monomial, ((ends[0], -1),)): 1}, sign)

    def _ranges(self, whole: Term) -> list[tuple[Term, Term]]:
        context = self.scope.context
        low, high = whole.args[:2]
        if self.parent and (
            self.parent.parent or self.range[2] is high or not (self.budget.thorough or high is DIMENSION)
        ):
            return []
        ranges = [(low, high)]
        if high is not DIMENSION:
            for text in self.pool.texts:
                if text.op is Op.SUM and context.poly(text.args[1] - high).keys() <= {()}:
                    ranges.append((text.args[0], context.canonical(text.args[1])))
            if any(start is number(0) for start, _ in ranges) or self.scope.starts_at_zero:
                ranges.append((number(0), context.canonical(high - 1)))
            if self.budget.thorough and not self.parent:
                ranges.append((ranges[-1][0], context.canonical(ranges[-1][1] - 1)))
        return ranges[:4]

    def _child(self, low: Term, high: Term) -> Level:
        t = self.scope.variable(Sort.INDEX, *self.pool.texts)
        texts = [
            text.args[2](t)
            for text in self.pool.texts
            if text.op is Op.SUM and self.scope.context.poly(text.args[1] - high).keys() <= {()}
        ]
        child = Level(self.scope.supposing(between(low, t, high)), self.budget, texts, parent=self)
        child.range = (t, low, high)
        child.pool.indices[t] = None
        return child


@remembered
def _sums_in(monomial: Monomial) -> list[tuple[Term, Term]]:
    """Each sum in which the monomial is linear, and the function of the index that adds up to the monomial."""
    found = []
    for atom, exponent in monomial:
        places = [atom] if atom.op is Op.SUM else atom.args if atom.op in (Op.INNER, Op.COORD) else []
        for whole in places if exponent == 1 else ():
            if whole.op is Op.SUM:
                others = monomial_term(merge(monomial, ((atom, -1),)))
                t = fresh(Sort.INDEX, atom, others)
                summand = whole.args[2](t)
                inside = (
                    summand
                    if atom is whole
                    else atom.with_args(summand if a is whole else a for a in atom.args)
                )
                found.append((whole, lam(t, others * inside)))
    return found
