"""What `upper` may and may not claim."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from occheck.adversary import hardest, replay
from occheck.adversary.worst import worst_case
from occheck.errors import InputError, LimitError
from occheck.numeric.instance import dump, load
from occheck.terms import Origin
from tests.worst.conftest import reading, worst

quarters = st.integers(1, 8).map(lambda count: Fraction(count, 4))


@settings(max_examples=6, derandomize=True, deadline=None)
@given(step=quarters, momentum=quarters, horizon=st.integers(1, 4))
def test_the_search_never_exceeds_the_bound_of_an_unheard_of_method(step, momentum, horizon):
    edits = (
        (r"\frac{1}{L} \nabla", rf"\frac{{{step}}}{{L}} \nabla"),
        (r"\frac{k}{k+3}", rf"\frac{{{momentum}}}{{2}}"),
    )
    case = worst("momentum", *edits, T=horizon, L=1, R=1)
    found = hardest(case.reading, {"T": Fraction(horizon), "L": Fraction(1), "R": Fraction(1)})
    assert case.is_settled
    assert found.left / found.right <= case.upper


def test_a_claim_written_the_other_way_round_has_the_same_ratio():
    case = worst("decreasing-steps", T=4)
    assert case.is_settled
    assert case.right == pytest.approx(3, rel=1e-3)
    assert case.left < case.right


def test_a_constant_that_no_change_of_units_removes_leaves_no_bound():
    case = worst("contraction", T=2)
    assert case.upper is None
    assert "mu" in case.obstacle
    assert 0 < case.ratio <= 1


def test_a_constant_is_not_set_to_one_when_the_claim_has_no_units():
    case = worst("projected-descent", (r"G D \sqrt{T}", r"G D^2 \sqrt{T}"), T=2)
    assert case.upper is None
    assert "not fixed: " in case.obstacle


def test_a_claim_about_coordinates_is_answered_by_the_search_alone():
    case = worst("experts", step=1, T=10, N=2)
    assert case.upper is None
    assert 0.8 < case.ratio <= 1


def test_a_regret_that_nothing_bounds_has_no_bound():
    case = worst("projected-descent", (" of diameter at most $D$", ""), T=2, D=1, G=1)
    assert case.upper is None
    assert case.is_violated


def test_a_lipschitz_constant_on_the_set_does_not_bound_a_subgradient_at_its_edge():
    read = reading("projected-descent", (r"\mathbb{R}^d \to", r"K \to"))
    stated = tuple(part for part in read.hypotheses if part.origin is not Origin.UNSTATED)
    assert worst_case(replace(read, hypotheses=stated), {"T": Fraction(2)}).upper is None


def test_an_equation_has_a_slack_and_no_ratio():
    case = worst("unconstrained", (r"\le \frac", r"= \frac"), T=2, eta=1)
    assert (case.ratio, case.upper) == (None, None)
    assert case.slack < 0


def test_the_stored_instance_replays_to_the_same_value():
    case = worst("conditional-gradient", T=3)
    assert replay(case.reading, load(dump(case.instance))).left == pytest.approx(case.left)


@pytest.mark.parametrize(
    ("fixed", "error", "words"),
    [
        ({"T": 2}, InputError, "hypothesis on line 2"),
        ({"T": 5, "D": -1}, InputError, "hypothesis on line 2"),
        ({"T": 5, "Q": 1}, InputError, "no constant called Q"),
        ({"T": "7/2"}, InputError, "whole number"),
        ({"T": 10**9}, LimitError, "limited"),
        ({"T": 5, "D": 10**99}, LimitError, "in size"),
    ],
)
def test_values_that_cannot_be_used_are_refused(fixed, error, words):
    with pytest.raises(error, match=words):
        worst("frank-wolfe", **fixed)
