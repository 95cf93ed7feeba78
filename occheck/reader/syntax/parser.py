"""Parses one side of a relation, by precedence, into an untyped tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from occheck import limits
from occheck.reader.source.events import Kind, Token
from occheck.reader.source.spellings import ACCENTS, commands
from occheck.reader.syntax.cutting import (
    RELATIONS,
    cut,
    name_length,
    outermost,
    partners,
    relations_in,
    statements,
)
from occheck.reader.syntax.reach import summed
from occheck.reader.syntax.scripts import accented, is_mark, overflows_script, raised, transposes
from occheck.reader.syntax.tree import (
    EXPECTATION,
    NOTHING,
    Node,
    UnreadError,
    joined,
)

_LONGEST_SIDE = 2_000
_BIG = commands("sum prod min max inf sup argmin argmax")
_FUNCTIONS = commands("log exp")
_LIST_FUNCTIONS = ("diag", "Diag", "softmax")
_DIFFERENTIAL = ("d", "\\mathrm{d}")
_CLOSING = {"(": ")", "[": "]", "\\{": "\\}", "\\langle": "\\rangle", "|": "|", "\\|": "\\|"}
_CLOSERS = (")", "]", "\\}", "\\rangle")
_ENDS_PRODUCT = {"", "+", "-", ",", ";", "\\mid", "/", *RELATIONS, *_CLOSERS}
_CAUSES = {
    "\\lim": "limits are not checked",
    "\\begin{cases}": "a definition by cases is not read",
    **dict.fromkeys(("\\mathbb{P}", "\\Pr"), "probabilities are not checked"),
    **dict.fromkeys(("\\mathcal{O}", "O(", "o(", "\\Omega(", "\\Theta("), "big-O is not checked"),
}


def parse(tokens: Sequence[Token]) -> tuple[Node, bool]:
    """The tree, of form "unread" if there is none, and whether a bracket had to be added or dropped."""
    if len(tokens) == 1 and (leaf := _leaf(tokens[0])):
        return leaf, False
    mended: list[Token] = []
    try:
        if len(tokens) > _LONGEST_SIDE:
            raise UnreadError(f"one side has more than {_LONGEST_SIDE:,} symbols")
        return _Parser(tokens, mended, 0).whole(), bool(mended)
    except UnreadError as error:
        return unread(tokens, str(error)), False


def unread(tokens: Sequence[Token], why: str) -> Node:
    """It keeps the letters, since what was not read may be a hypothesis on them."""
    names = dict.fromkeys(Node("name", token.text) for token in tokens if token.kind is Kind.LETTER)
    return Node("unread", why, tuple(names))


class _Parser:
    def __init__(self, tokens: Sequence[Token], mended: list[Token], depth: int) -> None:
        self._tokens = tokens
        self._texts = [token.text for token in tokens] + ["", "", ""]  # as far as a rule looks past the end
        self._partners = partners(tokens)
        self._at = 0
        self._awaited: list[str] = []  # the closing brackets that are due, innermost last
        self._mended = mended
        self._depth = depth

    def whole(self) -> Node:
        if not self._tokens:
            raise UnreadError("something is missing")
        items = self._items()
        if self._peek():
            raise UnreadError(f"{self._peek()} was not expected")
        return joined("list", items)

    def _peek(self, ahead: int = 0) -> str:
        return self._texts[self._at + ahead]

    def _kind(self) -> Kind | None:
        return self._tokens[self._at].kind if self._peek() else None

    def _accept(self, *texts: str) -> bool:
        found = self._texts[self._at] in texts
        self._at += found
        return found

    def _enclosed(self) -> Sequence[Token]:
        """The tokens between the bracket here and its partner."""
        if self._at not in self._partners:
            raise UnreadError("a bracket is never closed")
        start, self._at = self._at, self._partners[self._at] + 1
        return self._tokens[start + 1 : self._at - 1]

    def _inside(self, tokens: Sequence[Token]) -> Node:
        if len(tokens) == 1 and (leaf := _leaf(tokens[0])):  # as most scripts are
            return leaf
        return _Parser(tokens, self._mended, self._depth + 1).whole()

    def _conditions(self, tokens: Sequence[Token]) -> Node:
        if len(tokens) == 1 and (leaf := _leaf(tokens[0])):
            return Node("list", "", (leaf,))
        tokens = [replace(token, text=",") if token.text == ";" else token for token in tokens]
        found = []
        for part in statements(tokens):
            signs = relations_in(part)
            sides = [self._inside(side) for side in cut(part, signs)]
            found.append(joined("chain", sides, " ".join(part[at].text for at in signs)))
        return Node("list", "", tuple(found))

    def _items(self) -> list[Node]:
        items = [self._sum()]
        while self._accept(",", ";", "\\mid") or self._divides_arguments():
            items.append(self._sum())
        return [part for item in items for part in _without_commas(item)]

    def _divides_arguments(self) -> bool:
        return self._is_divider() and self._accept("\\|")

    def _is_divider(self) -> bool:
        """The bars of KL(p \\| q) have no partner before the bracket closes."""
        if self._peek() != "\\|" or self._awaited[-1:] != [")"]:
            return False
        ends = [end for start, end in self._partners.items() if start < self._at < end]
        return bool(ends) and all(token.text != "\\|" for token in self._tokens[self._at + 1 : min(ends)])

    def _sum(self) -> Node:
        terms = [self._signed()]
        while self._peek() in ("+", "-"):
            terms.append(self._signed())
        return summed(terms)

    def _signed(self) -> Node:
        negative = False
        while (sign := self._peek()) in ("+", "-"):
            negative ^= sign == "-"
            self._at += 1
        term = self._product()
        return Node("minus", "", (term,)) if negative else term

    def _product(self) -> Node:
        factors, dot = [self._factor()], ""
        while True:
            if self._peek() in ("", "+", "-", ","):
                return joined("product", factors, dot)
            if self._accept("/"):
                below = [self._factor()]
                while self._starts_factor() and self._peek() not in ("\\cdot", "\\times", "*"):
                    below.append(self._factor())
                factors = [Node("slash", "", (joined("product", factors, dot), *below))]
                limits.NESTING.check(
                    sum(node.form == "slash" for node in factors[0].walk()), self._tokens[0].span
                )
            elif self._accept("\\cdot", "\\times", "*"):
                factors.append(self._signed() if self._peek() == "-" else self._factor())
                dot = "."
            elif self._starts_factor():
                factors.append(self._factor())
            else:
                return joined("product", factors, dot)

    def _starts_factor(self) -> bool:
        while self._peek() in _CLOSERS and not self._is_awaited(self._peek()):
            self._mended.append(self._tokens[self._at])
            self._at += 1
        text = self._peek()
        if text in ("|", "\\|"):
            opens = self._tokens[self._at].side == "left" and self._peek(1) not in ("^", "_", "")
            return opens or (text not in self._awaited[-1:] and not self._is_divider())
        return text not in _ENDS_PRODUCT

    def _is_awaited(self, closer: str) -> bool:
        return closer in self._awaited or (closer in (")", "]") and self._awaited[-1:] in ([")"], ["]"]))

    def _factor(self) -> Node:
        self._depth += 1
        limits.NESTING.check(self._depth, self._tokens[0].span)
        node = self._scripted(self._atom())
        self._depth -= 1
        return node

    def _atom(self) -> Node:
        text, after = self._texts[self._at : self._at + 2]
        if not text:
            raise UnreadError("something is missing at its end")
        token = self._tokens[self._at]
        if cause := _CAUSES.get(text) or _CAUSES.get(text + after):
            raise UnreadError(cause)
        if text in (EXPECTATION, "\\mathbf{E}") or text + after == "E[":
            self._at += 1
            below, above = self._limits()
            body = self._atom() if self._peek() in ("[", "(") else self._product()
            return Node("group", "{}", (Node("big", EXPECTATION, (below, above, body)),))
        if text == "{":
            return Node("group", "{}", (self._inside(self._enclosed()),))
        if text == "\\{" and (described := self._described_set()):
            return described
        self._at += 1
        if text in _CLOSING:
            return self._bracketed(token)
        if text in _BIG:
            return self._big(text)
        if text == "\\int":
            return self._integral()
        if text in _FUNCTIONS or text in _LIST_FUNCTIONS:
            return self._function(text)
        if text == "K" and (after, self._peek(1)) == ("L", "("):
            self._at += 1
            return self._name(Node("name", "\\mathrm{KL}"))
        if token.kind in (Kind.LETTER, Kind.NAME) or text == "\\infty":
            return self._name(Node("name", f"\\mathrm{{{text}}}" if text.isalpha() and text[1:] else text))
        if token.kind is Kind.NUMBER:
            if overflows_script(self._tokens[max(self._at - 5, 0) : self._at]):
                raise UnreadError("a script of several digits needs braces")
            return Node("number", text)
        if text in ACCENTS:
            return self._name(accented(text, self._inside(self._enclosed())))
        if text == "\\frac":
            return Node("fraction", "", (self._inside(self._enclosed()), self._inside(self._enclosed())))
        if text == "\\sqrt":
            degree = self._inside(self._enclosed()) if self._peek() == "[" else Node("number", "2")
            return Node("function", text, (self._inside(self._enclosed()), degree))
        if text in ("\\nabla", "\\partial"):
            return self._derivative(text)
        if text in ("\\dots", "\\cdot", "."):
            return Node("dots" if text == "\\dots" else "slot")
        if text == "\\pm" and self._kind() is Kind.NUMBER:
            size = self._atom()
            return Node("list", "", (Node("minus", "", (size,)), size))
        if text.startswith("\\begin"):
            raise UnreadError("matrices are not checked")
        raise UnreadError(f"{text} is not understood here")

    def _bracketed(self, opener: Token) -> Node:
        closer = _CLOSING[opener.text]
        self._awaited.append(closer)
        items = tuple(self._items())
        self._awaited.pop()
        if opener.text in "([" and len(items) == 2 and self._peek() in (")", "]"):
            closer = self._peek()
        if not self._accept(closer):
            if closer not in _CLOSERS:
                raise UnreadError("a bar is never closed")
            self._mended.append(opener)
        if opener.text == "\\langle" and len(items) == 2:
            return Node("inner", "", items)
        if closer == "\\|" and len(items) == 1:
            return Node("norm", "", items)
        if closer == "|" and len(items) == 1:
            return Node("abs", "", items)
        if closer in (")", "]", "\\}"):
            return Node("group", opener.text + closer, items)
        raise UnreadError(f"{opener.text} holds the wrong number of arguments")

    def _described_set(self) -> Node | None:
        inside = self._tokens[self._at + 1 : self._partners.get(self._at, 0)]
        marks = [at for at in outermost(inside) if inside[at].text in (":", "\\mid", "|")]
        if not marks and relations_in(inside):
            return Node("set", "", (NOTHING, self._conditions(self._enclosed())))
        if not marks or not relations_in(inside[marks[0] + 1 :]):
            return None
        self._enclosed()
        tests = [replace(token, text=",") if token.kind is Kind.TEXT else token for token in inside]
        return Node("set", "", (self._conditions(tests[: marks[0]]), self._conditions(tests[marks[0] + 1 :])))

    def _name(self, name: Node) -> Node:
        """A name with all its scripts, and with the brackets after it."""
        exponents: list[Node | None] = []  # None is a transpose
        times: list[Node] = []
        while (sign := self._peek()) in ("^", "_", "'"):
            self._at += 1
            script = () if sign == "'" else self._enclosed()
            texts = [token.text for token in script]
            if sign == "'":
                name = name.with_text(name.text + sign)
            elif sign == "_" and texts != ["*"]:
                name = Node(name.form, name.text, name.args + self._subscripts(script))
            elif texts[:1] == ["("] and partners(script).get(0, 0) >= len(texts) - 1 - transposes(texts):
                times += self._inside(script[: len(texts) - transposes(texts)]).args
                exponents += [None] * transposes(texts)
            elif is_mark(script):
                mark = "".join(text for text in texts if text != "\\top")
                name = name.with_text(name.text + (sign + mark if mark == "*" else f"^{{{mark}}}"))
                exponents += [None] * texts.count("\\top")
            else:
                exponents.append(None if texts == ["\\top"] else self._inside(script))
        node = name.with_args((*times, *name.args)) if times else name
        for exponent in exponents:
            node = raised(node, exponent)
        if self._peek() in ("(", "[") and node.form != "transpose":
            group = self._atom()
            return Node("call", group.text, (node, *group.args))
        return node

    def _subscripts(self, script: Sequence[Token]) -> tuple[Node, ...]:
        if len(script) == 1 and script[0].kind not in (Kind.LETTER, Kind.NUMBER):
            text = script[0].text
            return (Node("name", text if text[0] == "\\" else f"\\mathrm{{{text}}}"),)
        return tuple(item for part in self._conditions(script).args for item in part.items)

    def _scripted(self, node: Node) -> Node:
        exponent: list[Node | None] = []
        while (sign := self._peek()) in ("^", "_"):
            self._at += 1
            script = self._enclosed()
            texts = [token.text for token in script]
            if node.form == "norm" and (sign == "_" or texts == ["*"]):
                subscript = Node("name", "*") if texts == ["*"] else self._inside(script)
                node = node.with_args((*node.args, subscript))
            elif sign == "_":
                subscript = (
                    Node("list", "", (Node("name", "+"),)) if texts == ["+"] else self._conditions(script)
                )
                node = Node("entry", "", (node, subscript))
            else:
                exponent.append(None if texts == ["\\top"] else self._inside(script))
            limits.NESTING.check(len(exponent), self._tokens[0].span)
        for power in exponent:
            node = raised(node, power)
        return node

    def _limits(self) -> tuple[Node, Node]:
        below = above = NOTHING
        while self._peek() in ("^", "_"):
            if self._accept("_"):
                below = self._conditions(self._enclosed())
            else:
                self._at += 1
                above = self._inside(self._enclosed())
        return below, above

    def _big(self, operator: str) -> Node:
        below, above = self._limits()
        if operator == "\\prod" and above is NOTHING and len(below.args) == 1 and self._peek() == "(":
            onto = below.args[0]
            if onto.is_letter and not onto.text.islower():
                return self._name(Node("name", "\\Pi", (onto,)))
        if operator in ("\\min", "\\max") and below is NOTHING and self._peek() in ("(", "[", "\\{"):
            inside = self._tokens[self._at + 1 : self._partners.get(self._at, 0)]
            if any(inside[at].text == "," for at in outermost(inside)):
                return Node("function", operator, self._atom().args)
        self._accept("\\cdot")
        return Node("big", operator, (below, above, self._signed()))

    def _integral(self) -> Node:
        below, above = self._limits()
        rest = self._tokens[self._at :]
        ends = [at for at in outermost(rest[:-1]) if rest[at].text in _DIFFERENTIAL]
        end = next((at for at in ends if rest[at + 1].kind is Kind.LETTER), None)
        if end is None or len(below.args) != 1 or above is NOTHING:
            raise UnreadError("only integrals over an interval are checked")
        self._at += end + 2
        body = self._inside(rest[:end]) if end else Node("number", "1")
        variable = Node("list", "", (Node("name", rest[end + 1].text),))
        return Node("integral", "", (variable, below.args[0], above, body))

    def _function(self, name: str) -> Node:
        base, power = self._limits()
        if self._peek() in ("(", "[", "\\{", "{"):
            group = self._atom()
            node = Node("function", name, group.args)
        else:
            parts = [self._signed() if self._peek() == "-" else self._factor()]
            while self._kind() is Kind.LETTER and self._peek(1) not in ("(", "_", "^"):
                parts.append(self._factor())
            node = Node("unbracketed", name, tuple(parts))
        if base is not NOTHING:
            node = Node("fraction", "", (node, Node("function", name, base.args)))
        return node if power is NOTHING else raised(node, power)

    def _derivative(self, sign: str) -> Node:
        start = self._at
        scripts = self._tokens[start : start - 1 + name_length(self._tokens[start - 1 :])]
        if sign == "\\nabla" and any(token.text == "\\top" for token in scripts):
            return self._name(Node("name", sign))
        below, order = self._limits()
        applied = self._kind() in (Kind.LETTER, Kind.NAME) or self._peek() in (*ACCENTS, "{")
        is_vector = not (applied and self._is_called()) if below is not NOTHING else not self._peek()
        if sign == "\\nabla" and is_vector:
            self._at = start
            return self._name(Node("name", sign))
        if not self._peek():
            return Node("partial", order.text or "1")
        operand = self._atom()
        if operand.form == "group" and operand.text == "{}":
            operand = operand.args[0]
            operand = self._name(operand) if operand.form == "name" else operand
        return Node("nabla" if sign == "\\nabla" else "partial", order.text or "1", (operand,))

    def _is_called(self) -> bool:
        return self._peek(name_length(self._tokens[self._at :])) == "("


def _leaf(token: Token) -> Node | None:
    """A number or a plain letter."""
    if token.kind is Kind.NUMBER:
        return Node("number", token.text)
    return Node("name", token.text) if token.kind is Kind.LETTER and len(token.text) == 1 else None


def _without_commas(item: Node) -> tuple[Node, ...]:
    """The items of `1 \\dots T` or `\\dots T`, whose commas were left out."""
    forms = [arg.form for arg in item.args] if item.form == "product" else []
    return item.args if forms in (["dots", "name"], ["number", "dots", "name"]) else (item,)
