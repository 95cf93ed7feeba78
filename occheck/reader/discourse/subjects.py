"""What a clause's words are about, and what sort of thing that is."""

from __future__ import annotations

from occheck.reader.context.cast import Cast
from occheck.reader.context.facts import functions_in, is_sequence
from occheck.reader.context.scope import Scope
from occheck.reader.meaning.guess import guess, likely_sorts
from occheck.reader.meaning.names import Names, Written
from occheck.reader.meaning.table import FUNCTION_LETTERS, bare
from occheck.reader.prose.clauses import Clause
from occheck.reader.syntax.tree import Node, head_of, ungrouped
from occheck.terms import Op, Sort, Symbol

OF_FUNCTIONS = (
    "strongly convex",
    "smooth",
    "Lipschitz",
    "differentiable",
    "twice differentiable",
    "continuous",
    "concave",
    "linear",
)
_OF_SETS = ("closed", "compact", "nonempty", "diameter at most", "has diameter", "contains zero")
_OF_POINTS = (
    "minimiser",
    "subgradient of",
    "gradient of",
    "projection of",
    "uniform",
    "unit vector",
    "near",
    "in the same set",
    "data",
    "output",
    "vector",
    "iterates",
)
_NOUN_SORTS = {
    Sort.INDEX: ("integer", "horizon", "dimension"),
    Sort.SCALAR: ("step size", "real", "diameter", "bounds", "bounds diameter"),
}
_USUAL_LOSS = Symbol("f", Sort.SCALAR, (Sort.INDEX, Sort.VECTOR))


def subjects(scope: Scope, clause: Clause) -> list[Node]:
    chain = clause.chain
    if chain is None:
        return _called_for(scope, clause) if clause.described or clause.unknown else []
    nodes = [ungrouped(item) for item in chain.subject.items]
    is_class = len(nodes) == 1 and nodes[0].text.startswith("\\mathcal{F")
    if is_class and clause.has("function", "loss"):
        return _called_for(scope, clause)
    return [node for node in nodes if node.form != "unread" and (head_of(node) or not chain.links)]


def called_before(scope: Scope, clause: Clause) -> list[Node]:
    """What the text has called by the clause's noun, unless a usual letter for the losses has the part."""
    if clause.has("loss") and Cast(scope).loss:
        return []
    return [node for (noun, _), node in scope.table.nouns.items() if noun in clause.nouns]


def _called_for(scope: Scope, clause: Clause) -> list[Node]:
    """The symbol that a noun such as "the losses" stands for."""
    found, domain = None, scope.table.domain
    if len(named := called_before(scope, clause)) == 1 and not clause.qualified:
        return named
    if clause.has("loss", "function"):
        others = functions_in(scope.table)
        only = others[0] if len(others) == 1 and not (clause.has("loss") or clause.qualified) else _USUAL_LOSS
        found = Cast(scope).loss or only
    elif clause.has("set") and domain is not None and domain.op is Op.SYMBOL:
        found = domain.value
    elif clause.has("data"):
        vectors = (s for s in scope.table.symbols.values() if s.sort is Sort.VECTOR and is_sequence(s))
        found = next((s for s in vectors if bare(s.name) == "x" and not scope.definition(s)), None)
    elif clause.has("step size"):
        found = Cast(scope).step_size
    return [Node("name", found.name, (Node("name", "t"),) * is_sequence(found))] if found else []


def name_of(names: Names, node: Node, kind: Sort) -> Written | None:
    """As the subject is entered in the table: a function is called, even where no argument is written."""
    name = names.written(
        node.args[0] if node.form == "nabla" else node, Sort.VECTOR if kind is Sort.VECTOR else None
    )
    return name.with_arguments(name.arguments or (Node("slot"),)) if name and kind is Sort.FUNCTION else name


def symbol_of(names: Names, node: Node, kind: Sort) -> Symbol | None:
    name = name_of(names, node, kind)
    return names.lookup(name.key) if name else None


def kind_of(names: Names, clause: Clause, node: Node) -> Sort | None:
    """A function, a set, a norm, a vector or a number. None if nothing tells, or nothing need be said."""
    sign = clause.chain.sign if clause.chain else ""
    name = names.written(node, Sort.VECTOR if clause.has(*_OF_POINTS) else None)
    if node.form == "norm" and node.args[0].form == "slot":
        return Sort.NORM
    if name and (names.is_projection(name) or clause.has("projection")) and not clause.has("projection of"):
        return None
    if sign == ":" or (clause.has(*OF_FUNCTIONS) and sign not in ("\\subseteq", ">", "\\ge")):
        return Sort.FUNCTION
    if sign == "\\subseteq" or (clause.has(*_OF_SETS) and not clause.has("function", "loss")):
        return Sort.SET
    if clause.has("convex", "not convex", "bounded by") and sign in ("", "=", ":="):
        return _function_or_set(names, clause, name)
    if name is None or name.arguments:
        return Sort.FUNCTION if name and clause.has("function", "loss") and not sign else guess(names, node)
    return _by_noun(names, clause, name, sign) or names.sort(name.key) or _by_letter(names, clause, node)


def _function_or_set(names: Names, clause: Clause, name: Written | None) -> Sort:
    if clause.has("set"):
        return Sort.SET
    if name is None or name.arguments or names.function(name):
        return Sort.FUNCTION
    is_usual = bare(name.name) in FUNCTION_LETTERS or name.indices or clause.has("function", "loss")
    return Sort.FUNCTION if is_usual and names.sort(name.key) is not Sort.SET else Sort.SET


def _by_noun(names: Names, clause: Clause, name: Written, sign: str) -> Sort | None:
    is_small = bare(name.name).islower()
    if clause.has("distribution"):
        return Sort.VECTOR if is_small else None
    if clause.has("simplex", "ball", "in a ball") and sign != "\\in" and not clause.has("vector"):
        return Sort.VECTOR if is_small else Sort.SET
    if clause.has(*_OF_POINTS) and not (clause.has("minimiser") and names.function(name)):
        return Sort.VECTOR
    if sort := next((sort for sort, nouns in _NOUN_SORTS.items() if clause.has(*nouns)), None):
        return sort
    if clause.has("set") and not sign:
        return Sort.SET
    is_new = not sign and not names.sort(name.key) and len(name.indices) < 2
    return Sort.FUNCTION if clause.has("function", "loss") and is_new else None


def _by_letter(names: Names, clause: Clause, node: Node) -> Sort | None:
    values = [trait.args[0].first for trait in clause.traits if trait.name == "equals"]
    is_bounded = clause.has("positive", "nonnegative", "values in", "at least", "at most")
    name = names.written(node)
    if is_bounded and name and not clause.relation and names.function(name):
        return Sort.FUNCTION
    is_said = values or clause.has(
        "positive", "nonnegative", "values in", "between", "either", "at most in size"
    )
    return likely_sorts(names, node, *values)[0] if is_said else None
