"""Choose the atoms: independent vectors of which every node is a short combination.

Two changes are made to the free nodes. Points become offsets from one of them, as do the gradients of a
smooth function, so that what nothing bounds (where the run lies, a linear term in the function) is a
single atom. And a state such as x_{t+1} = x_t - eta g_t takes the place of the newest atom in it, so that
each round involves only its neighbours.
"""

from __future__ import annotations

from collections.abc import Iterator

from occheck.adversary.worst.forms import UNIT, Vector, combination, expanded
from occheck.adversary.worst.model import Model
from occheck.terms import Op

_SHORT, _LONG = 2, 8  # a state with more atoms than the first and no more than the second becomes an atom


def expansions(model: Model) -> list[Vector]:
    """Each node in terms of the atoms, which are numbered after the nodes they came from."""
    origins = {node: group[0] for group in _groups(model) for node in group[1:]}
    bases = set(origins.values())
    result: list[Vector] = []
    users: dict[int, list[int]] = {}
    for number, node in enumerate(model.nodes):
        if node.equation is not None:
            vector = expanded(node.equation, result.__getitem__)
        else:
            vector = {number: UNIT, origins.get(number, number): UNIT}
        moving = {atom: weight for atom, weight in vector.items() if atom not in bases}
        if node.is_state and _SHORT < len(moving) <= _LONG:
            old = max(moving)
            change = combination([(1 / moving[old], {number: UNIT}), (-1 / moving[old], moving)])
            vector = combination([(UNIT, vector), (moving[old], change)])
            for user in users.pop(old):
                if old in result[user]:
                    result[user] = combination([(UNIT, result[user]), (result[user][old], change)])
                    for atom in change:
                        users.setdefault(atom, []).append(user)
        result.append(vector)
        for atom in vector:
            users.setdefault(atom, []).append(number)
    return result


def _groups(model: Model) -> Iterator[list[int]]:
    nodes = model.nodes
    solutions = {minimiser.point for minimiser in model.minimisers}
    points = [number for number, node in enumerate(nodes) if node.is_point and node.equation is None]
    yield sorted(points, key=lambda point: (nodes[point].round is not None, point not in solutions))
    for function in model.functions.values():
        gradients = list(dict.fromkeys(function.gradients.values()))
        are_free = all(nodes[node].equation is None and not nodes[node].is_point for node in gradients)
        if Op.SMOOTH in function.properties and are_free:
            yield gradients
