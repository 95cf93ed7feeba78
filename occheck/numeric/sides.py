"""The pair of numbers that shows how nearly a claim fails."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from occheck.numeric.arithmetic import as_vector
from occheck.numeric.arrays import absolute, cheapest, require, stack
from occheck.numeric.domains import Indices, points_of
from occheck.numeric.evaluator import Evaluator, Scope
from occheck.numeric.norms import EUCLIDEAN
from occheck.numeric.tape import Array, reshape
from occheck.terms import RELATIONS, Op, Sort, Term


class Sides(NamedTuple):
    relation: Op
    left: Array
    right: Array

    @property
    def slack(self) -> Array:
        """Negative where the relation fails, and zero on its edge."""
        if self.relation in (Op.EQ, Op.NE):
            return absolute(self.right - self.left) * (-1 if self.relation is Op.EQ else 1)
        return self.left - self.right if self.relation in (Op.GE, Op.GT) else self.right - self.left


def sides(evaluator: Evaluator, claim: Term, scope: Scope) -> Sides:
    """For vectors and matrices, the entries that differ most. For membership, the distance and zero."""
    if claim.op in RELATIONS and claim.args[0].sort not in (Sort.SET, Sort.NORM):
        left, right = (evaluator.array(side, scope) for side in claim.args)
        if len(left.shape) == 1:
            return Sides(claim.op, left, right)
        count = int(np.prod(left.shape[:-1]))
        left, right = reshape(left, (count, -1)), reshape(right, (count, -1))
        agreement = -absolute(left - right)
        return Sides(claim.op, cheapest(left + right * 0, agreement), cheapest(right + left * 0, agreement))
    if claim.op is Op.IN and not isinstance(evaluator.value(claim.args[1], scope), Indices):
        element, domain = claim.args
        point = evaluator.array(element, scope)
        point = point if element.sort is Sort.VECTOR else as_vector(point)
        nearest = points_of(evaluator, domain, element.sort, scope).nearest(point, evaluator.numbers)
        return Sides(Op.LE, EUCLIDEAN(point - nearest), evaluator.lift(0))
    if claim.op is Op.OR and claim.args:
        options = [sides(evaluator, part, scope) for part in claim.args]
        slacks = stack([option.slack for option in options])
        return Sides(Op.LE, evaluator.lift(0), cheapest(slacks, -slacks))
    holds = evaluator.value(claim, scope) > 0  # with no numbers to show, a failure does not count
    return Sides(
        Op.LE, evaluator.lift(0), require(holds, evaluator.lift(1), "the claim is not about numbers")
    )
