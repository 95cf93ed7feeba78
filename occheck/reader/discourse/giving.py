"""Puts in force the declarations, definitions and assumptions of one sentence."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from occheck.reader.context.conventions import kept_in
from occheck.reader.context.facts import FUNCTION_PROPERTIES, ROUND, Fact, is_sequence
from occheck.reader.context.rounds import runs_over_coordinates
from occheck.reader.context.scope import shaped
from occheck.reader.discourse import notions
from occheck.reader.discourse.binders import Bound, bind, declared, relevant
from occheck.reader.discourse.roles import declared_items, name_defined, solved_for
from occheck.reader.discourse.state import State, place
from occheck.reader.meaning.definitions import Definition, builders
from occheck.reader.meaning.elaborate import POINT, Elaborator, attempt
from occheck.reader.meaning.ellipsis import offset
from occheck.reader.meaning.names import Names, Written
from occheck.reader.meaning.sets import domain_of, lies_in
from occheck.reader.meaning.table import NORM, ROUND_LETTERS, Key, bare
from occheck.reader.prose.clauses import Clause
from occheck.reader.prose.phrases import Mood
from occheck.reader.source.events import Block
from occheck.reader.syntax.pieces import Chain
from occheck.reader.syntax.tree import Node, UnreadError, head_of, letters
from occheck.terms import ORDERS, Doubt, Op, Origin, Sort, Span, Symbol, Term, substitute
from occheck.terms.build import DIMENSION, SPACE, TRUE, between, both, conjuncts, forall, le, member

_FRESH = (Mood.LET, Mood.DEFINE)


class NotAllowedError(Exception):
    """A submission assumes something, or redefines a symbol of the assignment."""


class Giver:
    def __init__(self, state: State, quantifiers: Sequence[Chain], words: str) -> None:
        self.state = state
        self.quantifiers = list(quantifiers)
        self.origin = Origin.STATED
        self._words = words
        self.closed_over: set[str] = set()  # the letters that the quantifiers have bound
        self.refused: list[tuple[Chain, list[Term], bool]] = []  # what a submission assumes in words
        self._given: list[Fact] = []
        self._dropped: dict[Symbol, list[Fact]] = {}

    def finish(self) -> None:
        """To introduce a symbol again in the same words changes nothing. Otherwise it hides what depended on it."""
        scope = self.state.scope
        for symbol, dropped in self._dropped.items():
            if not all(scope.holds(fact.claim) for fact in dropped):
                scope.hide_dependents(symbol, self.state.epoch, self._general())

    def _general(self) -> list[Fact]:
        """A theorem or an example is about the methods and quantities that were defined before it."""
        frame = next((frame for frame in reversed(self.state.frames) if frame.block), None)
        is_result = frame is not None and frame.block in (Block.THEOREM, Block.EXAMPLE)
        return (
            [
                fact
                for fact in frame.outer.facts
                if fact.head is not None or fact.conclusion.op in FUNCTION_PROPERTIES
            ]
            if frame and is_result
            else []
        )

    def not_understood(
        self, chain: Chain, why: object, names: Sequence[str] = (), *, lasting: bool = True
    ) -> None:
        known = Names(self.state.table)
        heads = (
            head.text for part in chain.node.walk() if (head := head_of(part)) and not known.is_index(head)
        )
        doubt = Doubt(f"${chain.text}$ on line {chain.span.line} was not understood: {why}", chain.span)
        first = head_of(chain.first)
        if (
            first
            and chain.links
            and chain.links[0].sign == "="
            and not any(
                s.name == first.text and self.state.scope.is_known(s)
                for s in self.state.table.symbols.values()
            )
        ):
            names = names or [first.text]  # it only says what a new symbol is
        if names := names or list(heads):
            self.state.not_understood(
                doubt, names, lasting=lasting and self.state.block is not Block.ALGORITHM
            )

    def introduce(
        self, key: Key, symbol: Symbol, mood: Mood, *, whole: bool = True, typed: bool = False
    ) -> None:
        """`whole` is false where only one member of a sequence is meant."""
        state, scope = self.state, self.state.scope
        if state.protected is not None and symbol in state.protected:
            return
        if self.origin is Origin.INNER and scope.is_known(symbol) and mood not in _FRESH:
            return
        is_fresh = mood in _FRESH or (typed and mood is Mood.ASSUME)
        if whole and symbol not in self._dropped:
            old = scope.definition(symbol)
            if is_fresh:
                self._dropped[symbol] = scope.forget(symbol, state.epoch)
                scope.forget_optima(symbol, state.epoch)
                scope.settle(symbol.name)
                if symbol.params and not any(symbol in fact.subjects for fact in scope.live):
                    state.table.note(symbol, domain=None, hidden=(), not_convex=False)
            if old and old not in self._given and (is_fresh or mood in (Mood.WITH, Mood.PLAIN, Mood.WHERE)):
                if is_fresh or (old.epoch < state.epoch and (typed or old.specialises)):
                    scope.undefine(symbol)
        if whole and Sort.VECTOR in symbol.params and mood is not Mood.SINCE:
            scope.settle(symbol.name, before=state.epoch)
        state.table.enter(key, symbol)
        state.table.note(symbol, introduced=True)
        if whole and (mood in (Mood.LET, Mood.EACH) or (typed and mood is Mood.ASSUME)):
            state.table.note(symbol, arbitrary=True)
        if symbol.sort is Sort.SET:
            state.table.domain = symbol()

    def add(self, claim: Term, span: Span, **more: object) -> None:
        for part in conjuncts(claim):
            fact = replace(Fact(part, span, self.origin, epoch=self.state.epoch), **more)  # type: ignore[arg-type]
            self._given.append(self.state.give(fact))

    def read(
        self, chain: Chain, *builds: Callable[[Elaborator], Term], free: Sequence[str] = ()
    ) -> tuple[list[Term], Elaborator]:
        """The claims that a statement makes, each closed over its own variables."""
        quantifiers = relevant(self.quantifiers, [*letters(chain.node), *free])

        def closing(build: Callable[[Elaborator], Term]) -> Callable[[Elaborator], list[Term]]:
            def closed(e: Elaborator) -> list[Term]:
                bound = bind(e, quantifiers)
                self.closed_over.update(bound.names)
                return [notions.as_property(self._closed(e, part, bound)) for part in conjuncts(build(e))]

            return closed

        return attempt(self.state.table, place(chain.span), *map(closing, builds))

    def _closed(self, e: Elaborator, claim: Term, bound: Bound) -> Term:
        table, inner = self.state.table, self.origin is Origin.INNER
        variables = [symbol() for symbol in claim.symbols if not symbol.params and symbol.name in bound.names]
        if claim.op in ORDERS:  # "for all x, y and L > 0" does not mean every L
            shared = {*claim.args[0].symbols} & {*claim.args[1].symbols}
            variables = [
                v
                for v in variables
                if v.sort is not Sort.SCALAR or v.value in shared or not v.value.name.isupper()
            ]
        conditions = [
            c for c in bound.conditions if any(variable.value in c.symbols for variable in variables)
        ]
        calls = [
            part
            for part in claim.subterms()
            if part.op is Op.GRADIENT or (part.op is Op.SYMBOL and part.args)
        ]
        rounds = []
        for symbol in (
            symbol for symbol in claim.symbols if not symbol.params and symbol.name not in bound.restricted
        ):
            value, is_bound = symbol(), symbol.name in bound.names
            is_loose = not inner and not table.info(symbol).introduced
            if symbol.sort is Sort.INDEX and (is_bound or self._ranges_freely(e, claim, symbol)):
                if runs_over_coordinates(table, value, claim) or _is_family_index(e, value, claim):
                    variables.append(value)
                    conditions.append(between(1, value, DIMENSION))
                else:
                    rounds.append(value)
            elif symbol.sort is Sort.VECTOR and (is_bound or is_loose or symbol == POINT):
                takers = [call for call in calls if value in call.args]
                if takers and (
                    is_bound or not (symbol.name.endswith("^*") or self.state.scope.is_known(symbol))
                ):
                    variables.append(value)
                    conditions.append(lies_in(value, domain_of(e, takers[0])))
        horizon = table.horizon
        for other in rounds[1:]:
            variables.append(other)
            conditions.append(le(1, other) if horizon is None else between(1, other, horizon))
        variables = [variable for variable in dict.fromkeys(variables) if variable not in rounds[:1]]
        variables.sort(key=lambda variable: variable.sort is not Sort.INDEX)
        closed = forall(variables, both(*conditions), claim)
        return substitute(closed, {rounds[0].value: ROUND}) if rounds else closed

    def _ranges_freely(self, e: Elaborator, claim: Term, index: Symbol) -> bool:
        table = self.state.table
        if (
            self.origin is Origin.INNER
            or index() is table.horizon
            or table.is_dimension(index)
            or index.name in e.dimensions
        ):
            return False
        is_subscript = any(
            offset(arg)[0] is index()
            for part in claim.subterms()
            if part.op in (Op.SYMBOL, Op.COORD)
            for arg in part.args
        )
        return (
            is_subscript
            and (not index.name.isupper() or _is_family_index(e, index(), claim))
            and (not table.info(index).introduced or index.name == "t")
        )

    def relation(self, clause: Clause, chain: Chain) -> None:
        """A declaration such as `x \\in K`, or any other relation that is assumed."""
        if chain.links[0].sign == ":=":
            if not notions.is_standard_notation(chain):
                self.not_understood(chain, "its left side is not one symbol")
            return
        items = declared_items(self.state, chain)
        if chain.links[0].sign == ":" and items:
            self._function_type(clause, chain, items)
            return

        def build(e: Elaborator) -> Term:
            for item in items:
                if item.is_letter and clause.has("integer", "horizon", "dimension", "step size", "real"):
                    counts = clause.has("integer", "horizon", "dimension")
                    e.use(Key(item.text), Symbol(item.text, Sort.INDEX if counts else Sort.SCALAR))
            if chain.first.is_letter and clause.has("step size"):
                e.used.setdefault(Key(chain.first.text), Symbol(chain.first.text, Sort.SCALAR))
            if (
                clause.has("set")
                and chain.links[0].sign == "\\in"
                and chain.first.is_letter
                and not chain.first.text.islower()
            ):
                return declared(e, chain.node._replace(text="\\subseteq"))
            claim = declared(e, chain.node)
            name = e.written(items[0], Sort.VECTOR) if len(items) == 1 and claim is TRUE else None
            is_start = (
                name and name.indices and name.indices[0].form == "number" and e.sort(name.key) is Sort.VECTOR
            )
            return member(e.vector(items[0]), SPACE) if is_start else claim

        claims, e = self.read(chain, build)
        named = [
            (name, e.used[name.key]) for item in items if (name := self._name(e, item)) and name.key in e.used
        ]
        self._check_allowed(claims, [symbol for _, symbol in named], is_declaration=bool(named))
        e.commit()
        if sequence := solved_for(self.state, chain):
            self.state.scope.forget(sequence, self.state.epoch)
            self.state.table.note(sequence, introduced=True)
        for name, symbol in named:
            whole = not any(index.form == "number" for index in name.indices)
            self.introduce(
                name.key, symbol, clause.mood, whole=whole, typed=chain.links[0].sign == "\\subseteq"
            )
            self._note_declared(e, chain, symbol, claims)
        doubt = "" if named else _doubt_of(e, chain)
        for claim in claims:
            about = tuple(symbol for _, symbol in named if symbol in claim.symbols)
            self.add(
                claim,
                chain.links[0].span,
                doubt=doubt,
                about=about
                if self.state.protected is not None
                or chain.links[0].sign == "\\subseteq"
                or all(s.sort is Sort.INDEX for s in about)
                else (),
            )

    def _name(self, e: Elaborator, item: Node) -> Written | None:
        name = e.written(item, Sort.VECTOR)
        return name if name and not name.arguments else None

    def _note_declared(self, e: Elaborator, chain: Chain, symbol: Symbol, claims: list[Term]) -> None:
        table = self.state.table
        if chain.links[0].sign != "\\in":
            return
        if symbol.sort is Sort.VECTOR:
            table.note(symbol, dimension=e.dimensions[0] if e.dimensions else "")
        if symbol.sort is Sort.SCALAR and not claims:
            table.note(symbol, any_sign=True)
        if symbol.sort is Sort.INDEX:
            limits = [other for claim in claims for other in claim.symbols if other != symbol]
            table.note(symbol, by_coordinate=any(map(table.is_dimension, limits)))
        for claim in claims:
            played = claim.op is Op.IN and is_sequence(symbol) and claim.args[1].op in (Op.SIMPLEX, Op.SYMBOL)
            if played and table.domain is None:
                table.domain = claim.args[1]

    def _check_allowed(
        self, claims: Sequence[Term], named: Sequence[Symbol], *, is_declaration: bool
    ) -> None:
        protected = self.state.protected
        if protected is None or self.origin is Origin.INNER:
            return
        own = is_declaration and not any(symbol in protected for symbol in named)
        if not own and not all(map(self.state.scope.holds, claims)):
            raise NotAllowedError

    def _function_type(self, clause: Clause, chain: Chain, items: tuple[Node, ...]) -> None:
        e = Elaborator(self.state.table, place(chain.span))
        domain, values = (e.term(side.node, Sort.SET) for side in chain.sides[1:])
        takes, gives = (s.args[0].value if s.op is Op.WHERE else Sort.VECTOR for s in (domain, values))
        e.commit()
        for item in items:
            name = e.written(item) or e.written(item, Sort.VECTOR)
            assert name is not None
            symbol = Symbol(name.name, gives, (Sort.INDEX,) * len(name.indices) + (takes,))
            if self.state.protected is not None and symbol in self.state.protected:
                continue
            self.introduce(name.key._replace(called=True), symbol, clause.mood, typed=True)
            self.state.table.note(symbol, domain=domain if takes is Sort.VECTOR else None)
            if domain.op is Op.SYMBOL:
                self.state.table.domain = domain

            def bounded(
                e: Elaborator, item: Node = item, symbol: Symbol = symbol, name: Written = name
            ) -> Term:
                with e.binding("#x", takes) as x:
                    inside = lies_in(symbol(*map(e.index, name.indices), x), values)
                    return both(*(forall([x], lies_in(x, domain), part) for part in conjuncts(inside)))

            for claim in self.read(chain, bounded)[0]:
                self.add(claim, chain.span)

    def definition(self, clause: Clause, chain: Chain) -> None:
        state = self.state
        name = name_defined(state, chain)
        assert name is not None
        left, sign, right = chain.first, chain.links[0].sign, chain.sides[1].node
        if notions.is_standard(state.table, name):
            return
        try:
            made, e = attempt(state.table, place(chain.span), *builders(state.table, name, left, sign, right))
            claim, low = self._closed_definition(e, made, chain)
        except UnreadError as error:
            self._unread_definition(chain, name, error)
            return
        if made.claim.op is Op.EQ and made.claim.args[0] is made.claim.args[1]:
            return
        if notions.is_bregman(state, name, made, chain, self._words):
            return
        made = self._as_special_case(e, name, made)
        claim = (
            substitute(claim, {})
            if made.symbol in claim.symbols
            else self._closed_definition(e, made, chain)[0]
        )
        if state.protected is not None and made.symbol in state.protected and self.origin is not Origin.INNER:
            if not state.scope.holds(claim):
                raise NotAllowedError
            return
        doubt = _doubt_of(e, chain)
        fact = Fact(claim, chain.links[0].span, self.origin, made.symbol, low, doubt=doubt, epoch=state.epoch)
        self.adopt(
            e, clause, name.whole.key if fact.conclusion.args[0].op is Op.COORD else name.key, made, fact
        )

    def _unread_definition(self, chain: Chain, name: Written, error: UnreadError) -> None:
        symbol = self.state.table.symbols.get(name.key)
        if symbol is not None and (self.state.protected is None or symbol not in self.state.protected):
            if not any(index.form == "number" for index in name.indices):
                self.state.scope.undefine(symbol)
        self.not_understood(chain, error, [shaped(name.name, indexed=bool(name.indices))])

    def _as_special_case(self, e: Elaborator, name: Written, made: Definition) -> Definition:
        """R_\\eta(w) := ... gives a value to the R of an earlier, general result."""
        general = self.state.table.symbols.get(name.key._replace(name=name.name.partition("_")[0]))
        if not name.marks or not name.arguments or general is None or general[1:] != made.symbol[1:]:
            return made
        if (
            general in made.claim.symbols
            or self.state.scope.definition(general)
            or e.sort(Key(name.marks[0].text)) is not Sort.SCALAR
        ):
            return made
        e.used[name.key] = general
        return made._replace(symbol=general, claim=_renamed(made.claim, made.symbol, general))

    def adopt(self, e: Elaborator, clause: Clause, key: Key, made: Definition, fact: Fact) -> None:
        state, scope, symbol = self.state, self.state.scope, made.symbol
        if same := next((old for old in scope.live if old.claim is fact.claim), None):
            self._given.append(state.give(replace(fact, specialises=same.specialises)))
            return
        old = scope.definition(symbol)
        is_value = not (symbol.sort is Sort.VECTOR and is_sequence(symbol)) and fact.conclusion.op is Op.EQ
        is_step = (
            bare(symbol.name) == "\\eta" or state.table.info(symbol).step_size or clause.has("step size")
        )
        was_free = scope.is_known(symbol) and (old is None or old.specialises)
        is_parameter = symbol.sort is Sort.SCALAR and Sort.VECTOR not in symbol.params and state.epoch > -1
        specialises = is_value and (
            is_step or (was_free and (clause.mood not in _FRESH or (is_parameter and len(symbol.params) < 1)))
        )
        specialises = (
            specialises or clause.has("output") or (state.in_case and clause.mood in (Mood.IF, Mood.WITH))
        )
        e.commit()
        if symbol.sort is not Sort.INDEX and not symbol.params:
            state.table.dimensions = tuple(other for other in state.table.dimensions if other != symbol.name)
        if fact.start is None:
            scope.settle(symbol.name)
            if old is not None and not specialises:
                scope.forget(symbol, state.epoch)
        mood = (
            clause.mood
            if (
                clause.mood in _FRESH
                and not specialises
                and old is None
                and was_free
                and not is_sequence(symbol)
            )
            or (old is not None and not specialises)
            else Mood.SET
        )
        if old is not None and mood in _FRESH and fact.start is None:
            self._dropped[symbol] = [old]
        self.introduce(key, symbol, mood, whole=fact.start is None)
        state.table.note(symbol, hidden=made.hidden, arbitrary=False, defined=True)
        if made.hidden == ("i",) and len(symbol.params) == 1:
            state.table.note(symbol, by_coordinate=True)
        if old is not None and fact.start is None and symbol not in self._dropped:
            state.table.note(symbol, domain=None)
        self._given.append(state.give(replace(fact, specialises=specialises)))
        if symbol.sort is Sort.VECTOR and symbol.params == (Sort.INDEX,):
            domain = kept_in(fact)
            if domain is not None and not domain.loose:
                state.table.domain = None if domain is SPACE else domain
            elif any(used == symbol for used, _ in fact.uses):
                state.table.domain = None

    def _closed_definition(self, e: Elaborator, made: Definition, chain: Chain) -> tuple[Term, int | None]:
        claim, low = made.claim, None
        parameters = [arg.text for arg in chain.first.args[1:]] if chain.first.form == "call" else []
        for quantifier in relevant(self.quantifiers, parameters):
            signs = [link.sign for link in quantifier.links]
            if (
                signs
                and signs != ["\\in"]
                and (signs, quantifier.sides[1].text) != ([">"], "0")
                and not Names(e.table).is_index(quantifier.first)
            ):
                raise UnreadError("a definition by cases is not read")
        rounds = []
        for index in made.indices:
            if runs_over_coordinates(e.table, index, claim) or _is_family_index(e, index, claim):
                claim = forall([index], between(1, index, DIMENSION), claim)
            else:
                rounds.append(index)
        for index in rounds[1:]:
            claim = forall([index], le(1, index), claim)
        if not rounds:
            return claim, None
        bound = bind(Elaborator(e.table, e.where), relevant(self.quantifiers, [rounds[0].value.name]))
        for condition in bound.conditions:
            smaller = condition.args[condition.op in (Op.GE, Op.GT)]
            if smaller.op is Op.NUMBER and smaller.sort is Sort.INDEX:
                low = smaller.value + (condition.op in (Op.LT, Op.GT))
        return substitute(claim, {rounds[0].value: ROUND}), low

    def declare_norm(self, mood: Mood) -> None:
        if self.state.protected is None:
            self.state.scope.declare_norm(self.state.epoch)
            if mood is Mood.LET:
                self.state.scope.undefine(NORM)
                self.state.table.note(NORM, arbitrary=True)


def _doubt_of(e: Elaborator, chain: Chain) -> str:
    causes = [*e.doubts, *("its brackets do not match" for side in chain.sides if side.mended)]
    return f"on line {chain.span.line}, {causes[0]}" if causes else ""


def _is_family_index(e: Elaborator, index: Term, claim: Term) -> bool:
    if index.value.name in ROUND_LETTERS or not (e.table.dimensions or e.dimensions):
        return False
    return any(
        part.op is Op.SYMBOL
        and (part.value in e.coordinates or e.table.info(part.value).by_coordinate)
        and part.args[-1:] == (index,)
        for part in claim.subterms()
    )


def _renamed(term: Term, old: Symbol, new: Symbol) -> Term:
    args = [_renamed(arg, old, new) for arg in term.args]
    return new(*args) if term.op is Op.SYMBOL and term.value == old else term.with_args(args)
