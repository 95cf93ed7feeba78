"""What adjectives and nouns say of a symbol: "a closed convex set", "G-Lipschitz", "a minimiser of f"."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack

from occheck.reader.context.cast import Cast, X, Y, objective
from occheck.reader.context.facts import ROUND, contains, functions_in, is_function, is_sequence
from occheck.reader.context.scope import Scope
from occheck.reader.discourse.subjects import symbol_of
from occheck.reader.meaning.elaborate import Elaborator
from occheck.reader.meaning.guess import likely_sorts
from occheck.reader.meaning.sets import domain_of, element_sort, lies_in
from occheck.reader.meaning.symbols import NORMS, function
from occheck.reader.meaning.table import NORM, Key, bare
from occheck.reader.prose.clauses import Clause, Trait
from occheck.reader.syntax.tree import Node, UnreadError, head_of
from occheck.terms import Op, Sort, Symbol, Term, lam, make, number
from occheck.terms.build import (
    DIMENSION,
    L2,
    SIMPLEX,
    SPACE,
    TRUE,
    ZERO,
    absolute,
    between,
    both,
    coord,
    dual,
    eq,
    forall,
    gradient,
    inner,
    le,
    lt,
    member,
    norm,
)

_SET_PROPERTIES = {
    "convex": (Op.CONVEX_SET,),
    "closed": (Op.CLOSED,),
    "bounded": (Op.BOUNDED,),
    "compact": (Op.CLOSED, Op.BOUNDED),
    "nonempty": (Op.NONEMPTY,),
}
_I = Symbol("#i", Sort.INDEX)()


class Description:
    """The claims that the traits of a clause make of one subject."""

    def __init__(self, e: Elaborator, scope: Scope, clause: Clause, node: Node, kind: Sort) -> None:
        self._e = e
        self._scope = scope
        self._clause = clause
        self._node = node
        self._kind = kind
        self.norm: Term | None = None
        self.domain: Term | None = None

    def claims(self) -> Iterator[Term]:
        if self._kind is Sort.FUNCTION:
            yield from self._of_function()
        elif self._kind is Sort.SET:
            yield from self._of_set(self._e.term(self._node, Sort.SET))
        elif self._kind is Sort.VECTOR:
            yield from self._of_vector(self._e.vector(self._node))
        elif self._kind in (Sort.SCALAR, Sort.INDEX):
            yield from self._of_number(self._e.scalar(self._node))

    def _read_modifiers(self) -> None:
        e = self._e
        for trait in self._clause.traits:
            node = trait.args[0].first if trait.args else Node("list")
            if trait.name == "in the Euclidean norm":
                self.norm = L2
            elif trait.name == "in a norm":
                self.norm = NORM()
            elif trait.name == "over the simplex":
                self.domain = SIMPLEX
            elif trait.name != "relative to":
                continue
            elif node.form == "number" and node.text in NORMS:
                self.norm = NORMS[node.text]
            elif node.form == "norm" or (bare(node.text) in ("\\ell", "l", "L") and node.args):
                self.norm = e.term(node, Sort.NORM)
            elif _may_be_set(e, node):
                self.domain = e.term(node, Sort.SET)

    def _constant(self, trait: Trait) -> Term:
        later = self._clause.traits[self._clause.traits.index(trait) :]
        chains = trait.args or next((other.args for other in later if other.name == "constant"), ())
        if not chains:
            raise UnreadError(f'"{trait.text}" comes with no constant')
        return self._e.scalar(chains[0].first)

    def _radius(self, trait: Trait) -> Term:
        return self._constant(trait) if trait.args else number(1)

    def _of_function(self) -> Iterator[Term]:
        """Of several arguments, it is the first that the traits are about."""
        name = self._e.written(self._node)
        if name is None or len(name.arguments) < 2:
            yield from self._of_unary_function()
            return
        if not all(argument.is_letter for argument in name.arguments) or "second" in self._clause.unknown:
            raise UnreadError("it is not clear which function is meant")
        with ExitStack() as stack:
            known = self._e.lookup(name.key)
            sorts = (
                known.params[-len(name.arguments) :]
                if known
                else [likely_sorts(self._e, a)[0] for a in name.arguments]
            )
            first, *others = (
                stack.enter_context(self._e.binding(a.text, s))
                for a, s in zip(name.arguments, sorts, strict=True)
            )
            fn = lam(first, self._e.scalar(self._node))
            yield from (forall(others, TRUE, claim) for claim in self._properties(fn, is_gradient=False))

    def _of_unary_function(self) -> Iterator[Term]:
        is_gradient = self._node.form == "nabla"
        symbol = symbol_of(self._e, self._node, Sort.FUNCTION)
        takes = symbol.params[-1] if symbol else Sort.VECTOR
        fn = function(self._e, self._node.args[0] if is_gradient else self._node, takes)
        return self._properties(fn, is_gradient=is_gradient)

    def _properties(self, fn: Term, *, is_gradient: bool) -> Iterator[Term]:
        self._read_modifiers()
        if fn.value is Sort.SCALAR:
            yield from self._of_real_function(fn)
            return
        domain, which = self.domain or domain_of(self._e, fn), self.norm or NORM()
        inside, is_abstract = lies_in(X, domain), self.norm is not None or self._e.table.info(NORM).introduced
        feasible = self.domain or self._feasible(fn)
        for trait in self._clause.traits:
            match trait.name:
                case "convex":
                    yield make(Op.CONVEX, fn, domain, 0, L2)
                case "concave":
                    yield make(Op.CONVEX, lam(X, -fn(X)), domain, 0, L2)
                case "strongly convex":
                    yield make(Op.CONVEX, fn, domain, self._constant(trait), which)
                case "Lipschitz" | "smooth":
                    op = Op.SMOOTH if is_gradient or trait.name == "smooth" else Op.LIPSCHITZ
                    if trait.args or self._clause.has("constant") or trait.text != "smooth":
                        is_local = op is Op.LIPSCHITZ and self._clause.has("strongly convex")
                        yield make(op, fn, feasible if is_local else domain, self._constant(trait), which)
                case "bounded by":
                    size = norm(gradient(fn, X), dual(which) if is_abstract else which)
                    yield forall([X], lies_in(X, feasible), le(size, self._constant(trait)))
                case "continuous":
                    yield make(Op.CONTINUOUS, fn, domain)
                case "differentiable" | "twice differentiable":
                    op = Op.DIFFERENTIABLE if trait.name == "differentiable" else Op.TWICE_DIFFERENTIABLE
                    yield forall([X], inside, make(op, fn, X))
                case "nonnegative" | "positive":
                    yield forall([X], inside, _signed(trait, fn(X)))
                case "at least":
                    yield forall([X], inside, le(self._constant(trait), fn(X)))
                case "values in":
                    where = lies_in(X, feasible) if self._clause.has("convex") else inside
                    yield from (forall([X], where, part) for part in self._within(fn(X), trait))
                case "linear" if not any(map(self._scope.definition, fn.symbols)):
                    yield forall([X], TRUE, eq(fn(X), inner(gradient(fn, ZERO), X)))
                case "bounded" | "nonincreasing" | "nondecreasing" | "at most" | "between":
                    raise UnreadError(f'"{trait.text}" is not read of a function')

    def _of_real_function(self, fn: Term) -> Iterator[Term]:
        domain = self.domain or domain_of(self._e, fn)
        a, b, weight = (Symbol(name, Sort.SCALAR)() for name in ("#a", "#b", "#weight"))
        has_a, has_b = (TRUE if domain is SPACE else lies_in(point, domain) for point in (a, b))
        for trait in self._clause.traits:
            if trait.name in ("convex", "concave"):
                sides = fn(weight * a + (1 - weight) * b), weight * fn(a) + (1 - weight) * fn(b)
                chord = make(Op.LE if trait.name == "convex" else Op.GE, *sides)
                yield forall([a, b, weight], both(has_a, has_b, between(0, weight, 1)), chord)
            elif trait.name in ("nonincreasing", "nondecreasing"):
                order = make(Op.GE if trait.name == "nonincreasing" else Op.LE, fn(a), fn(b))
                yield forall([a, b], both(has_a, has_b, le(a, b)), order)
            elif trait.name in ("nonnegative", "positive"):
                yield forall([a], has_a, _signed(trait, fn(a)))
            elif trait.name == "values in":
                # On the whole line, only a constant is both convex and bounded.
                is_confined = domain is SPACE and self._clause.has("convex")
                inside = between(0, a, 1) if is_confined else has_a
                yield from (forall([a], inside, part) for part in self._within(fn(a), trait))
            elif trait.name in (
                "strongly convex",
                "smooth",
                "Lipschitz",
                "bounded",
                "linear",
                "at least",
                "between",
            ):
                raise UnreadError(f'"{trait.text}" is not read of a function of one number')

    def _within(self, value: Term, trait: Trait) -> list[Term]:
        domain = self._e.term(trait.args[0].first, Sort.SET)
        if value.sort is Sort.VECTOR and element_sort(self._e, self._node, domain) is not Sort.VECTOR:
            return [forall([_I], between(1, _I, DIMENSION), lies_in(coord(value, _I), domain))]
        claim = lies_in(value, domain)
        return list(claim.args) if claim.op is Op.AND else [claim]

    def _distances(self, domain: Term, trait: Trait, bound: Term) -> Term:
        """That `bound` is at least, or exactly, the diameter."""
        length = norm(
            X - Y, L2 if "euclidean" in trait.text or self._clause.has("in the Euclidean norm") else NORM()
        )
        if trait.name in ("diameter", "has diameter"):
            return eq(bound, make(Op.SUP, lam(X, make(Op.SUP, lam(Y, length), domain)), domain))
        return forall([X, Y], both(member(X, domain), member(Y, domain)), le(length, bound))

    def _of_set(self, domain: Term) -> Iterator[Term]:
        for trait in self._clause.traits:
            if domain.op is Op.SYMBOL or not self._clause.has("set"):
                yield from (make(op, domain) for op in _SET_PROPERTIES.get(trait.name, ()))
            if trait.name in ("diameter at most", "has diameter", "bounded by"):
                yield self._distances(domain, trait, self._constant(trait))
            if domain.op is Op.SYMBOL and trait.name == "simplex":
                yield eq(domain, SIMPLEX)
            if domain.op is Op.SYMBOL and trait.name == "ball":
                yield eq(domain, make(Op.BALL, ZERO, self._radius(trait), L2))
            if trait.name == "in a ball":
                yield forall([X], member(X, domain), le(norm(X), self._radius(trait)))
            if trait.name == "contains zero":
                yield member(ZERO, domain)
            if trait.name == "equals":
                yield eq(domain, self._e.term(trait.args[0].first, Sort.SET))
            if trait.name == "relative to" and _may_be_set(self._e, trait.args[0].first):
                self._e.term(trait.args[0].first, Sort.SET)  # "in R^d" names the dimension

    def _of_vector(self, point: Term) -> Iterator[Term]:
        e = self._e
        self._read_modifiers()
        has_value = self._has_value() or point.op is not Op.SYMBOL
        for trait in self._clause.traits:
            nodes = [chain.first for chain in trait.args]
            match trait.name:
                case "minimiser" if not has_value and not self._is_argmin():
                    yield from self._minimiser(point, nodes or self._owner(trait))
                case "subgradient of" | "gradient of" if not has_value:
                    fn, at = function(e, nodes[0]), e.vector(nodes[1])
                    is_gradient = trait.name == "gradient of"
                    yield (
                        eq(point, gradient(fn, at))
                        if is_gradient
                        else make(Op.SUBGRADIENT, point, fn, domain_of(e, fn), at)
                    )
                case "projection of" if not has_value:
                    yield eq(point, make(Op.PROJECTION, e.term(nodes[1], Sort.SET), e.vector(nodes[0])))
                case "uniform" if not has_value:
                    yield eq(point, make(Op.VECTOR, lam(_I, DIMENSION**-1)))
                case "simplex" | "distribution" | "over the simplex" if (
                    not has_value and not self._clause.has("minimiser")
                ):
                    yield member(point, SIMPLEX)
                case "unit vector":
                    yield eq(norm(point), 1)
                case "ball" | "in a ball":
                    yield le(norm(point), self._radius(trait))
                case "near":
                    centre = e.vector(nodes[1]) if nodes[1:] else self._last_minimiser()
                    yield le(norm(point - centre, NORM()), self._constant(trait))
                case "positive" | "nonnegative":
                    yield forall([_I], between(1, _I, DIMENSION), _signed(trait, coord(point, _I)))
                case "output" if not has_value and not point.args:
                    if e.table.output is None:
                        raise UnreadError("it is not said what the method outputs")
                    yield eq(point, e.table.output)
                case "equals":
                    yield eq(point, e.vector(nodes[0]))
                case "values in":
                    yield from self._within(point, trait)
                case "relative to" if (
                    self.domain and trait.text.startswith("in") and not self._clause.has("minimiser")
                ):
                    yield from self._within(point, trait)
                case "bounded by" | "at most":
                    yield le(norm(point, NORM()), self._constant(trait))
                case "in the same set":
                    yield lies_in(point, self._same_set(trait))
                case "bounded" | "at least" | "between" | "either" | "at most in size":
                    raise UnreadError(f'"{trait.text}" is not read of a vector')

    def _same_set(self, trait: Trait) -> Term:
        domain = self._e.table.domain
        value = self._scope.definition(domain.value) if domain and domain.op is Op.SYMBOL else None
        if domain is None or ("ball" in trait.text and not (value and contains(value.claim, Op.BALL))):
            raise UnreadError("it is not clear which set is meant")
        return domain

    def _has_value(self) -> bool:
        chain = self._clause.chain
        return chain is not None and any(link.sign in ("=", ":=") for link in chain.links)

    def _is_argmin(self) -> bool:
        chain = self._clause.chain
        return chain is not None and any(part.text.startswith("\\arg") for part in chain.node.walk())

    def _owner(self, trait: Trait) -> list[Node]:
        """The function of "its minimiser", if that has just been defined."""
        name, latest = self._e.written(self._node, Sort.VECTOR), self._scope.live[-1:]
        if not trait.text.startswith("its") or name is None:
            return []
        for fact in latest:
            if fact.defines and is_function(fact.defines) and is_sequence(fact.defines) == bool(name.indices):
                return [Node("name", fact.defines.name, name.indices)]
        if sum(map(is_function, self._e.table.symbols.values())) > 1 and not (latest and latest[0].defines):
            raise UnreadError('it is not clear what "its" stands for')
        return []

    def _minimiser(self, point: Term, nodes: list[Node]) -> Iterator[Term]:
        e = self._e
        old = self._scope.definition(point.value)
        is_known = old is not None and old.claim.op is Op.MINIMISES and self.domain is None
        if old and is_known and (not nodes or old.claim.args[1] is function(e, nodes[0])):
            yield old.claim
            return
        if point.args and not nodes:
            raise UnreadError("it is not said what is minimised in each round")
        fn = function(e, nodes[0]) if nodes else self._usual_objective()
        chain = self._clause.chain
        stated = e.term(chain.sides[1].node, Sort.SET) if chain and chain.links else None
        yield make(Op.MINIMISES, point, fn, self.domain or stated or self._feasible(fn))

    def _last_minimiser(self) -> Term:
        points = [fact.claim.args[0] for fact in self._scope.live if fact.claim.op is Op.MINIMISES]
        if not points or points[-1].args:
            raise UnreadError('it is not clear what "it" is')
        return points[-1]

    def _feasible(self, fn: Term) -> Term:
        """Where the function is defined, or else the set of the decisions."""
        usual, own = self._e.table.domain, domain_of(self._e, fn)
        if own is SPACE and usual is not None and all(map(self._scope.is_known, usual.symbols)):
            return usual
        return own

    def _usual_objective(self) -> Term:
        """The loss, or else the function that was last said to be convex, or else the only one."""
        cast = Cast(self._scope)
        if cast.loss is not None:
            return objective(cast.loss, cast.horizon)
        convex = [fact.claim.args[0] for fact in self._scope.live if fact.claim.op is Op.CONVEX]
        functions = functions_in(self._e.table)
        if not convex and len(functions) == 1 and not is_sequence(functions[0]):
            return objective(functions[0], cast.horizon)
        if not convex or ROUND.value in convex[-1].symbols:
            raise UnreadError("it is not said what is minimised")
        return convex[-1]

    def _of_number(self, value: Term) -> Iterator[Term]:
        e, has_value = self._e, self._has_value()
        for trait in self._clause.traits:
            match trait.name:
                case "positive":
                    yield le(1, value) if value.sort is Sort.INDEX else lt(0, value)
                case "nonnegative":
                    yield le(0, value)
                case "at most":
                    yield le(value, self._constant(trait))
                case "at most in size":
                    yield le(absolute(value), self._constant(trait))
                case "at least":
                    yield le(self._constant(trait), value)
                case "between":
                    low, high = (e.scalar(chain.first) for chain in trait.args)
                    if low.op is not Op.NUMBER or high.op is not Op.NUMBER or low.value > high.value:
                        low, high = make(Op.SMALLER, low, high), make(Op.LARGER, low, high)
                    order = lt if "strictly" in trait.text else le
                    yield from (order(low, value), order(value, high))
                case "either":
                    yield make(Op.OR, *[eq(value, e.scalar(chain.first)) for chain in trait.args])
                case "equals":
                    yield eq(value, self._constant(trait))
                case "values in":
                    yield from self._within(value, trait)
                case "relative to" if trait.text.startswith("in") and trait.args[0].first.form == "group":
                    yield from self._within(value, trait)
                case "diameter" | "bounds diameter" if not has_value:
                    domain = e.term(trait.args[0].first, Sort.SET) if trait.args else e.table.domain
                    if domain is None:
                        raise UnreadError("it is not said of which set")
                    yield self._distances(domain, trait, value)
                case "bounds" if not has_value:
                    yield le(self._constant(trait), value)
                case "nonincreasing" | "nondecreasing" if (
                    value.op is Op.SYMBOL and len(value.args) == 1 and not has_value
                ):
                    now, then = value.value(ROUND), value.value(ROUND + 1)
                    yield le(then, now) if trait.name == "nonincreasing" else le(now, then)


def _signed(trait: Trait, value: Term) -> Term:
    return lt(0, value) if trait.name == "positive" else le(0, value)


def _may_be_set(e: Elaborator, node: Node) -> bool:
    head = head_of(node)
    if head is None:
        return node.form in ("group", "power", "set")
    return e.sort(Key(head.text)) is Sort.SET or (
        not bare(head.text).islower() and not e.lookup(Key(head.text)) and head.text != "T"
    )
