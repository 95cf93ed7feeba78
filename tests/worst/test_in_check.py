"""What `check` gets from the program: counterexamples, and how tight a theorem is."""

from fractions import Fraction

import pytest

from occheck.adversary.worst import refute
from occheck.checker.tightness import tightness
from occheck.numeric.counterexample import confirm, dump, load
from tests.worst.conftest import reading

TIGHT = [
    ("projected-descent", r"G D \sqrt{T}", r"G D \sqrt{T}"),
    ("gradient-descent", r"\frac{L R^2}{2T}", r"\frac{L R^2}{4T + 2}"),
    ("momentum", r"\frac{2 L R^2}{(T+1)^2}", r"\frac{2 L R^2}{T^2 + 5T + 6}"),
    ("proximal-point", r"\frac{\|x_0 - x^*\|^2}{2 \eta T}", r"\frac{\|x_0 - x^*\|^2}{4 \eta T}"),
    ("averaged-subgradient", r"\frac{R G}{\sqrt{T}}", r"\frac{R G}{\sqrt{T}}"),
]


@pytest.mark.parametrize(("name", "stated", "tight"), TIGHT)
def test_a_tight_bound_stands_and_a_slightly_smaller_one_falls(name, stated, tight):
    assert refute(reading(name, (stated, tight))) is None
    false = reading(name, (stated, f"0.999 {tight}"))
    counterexample = refute(false)
    assert Fraction(counterexample.left) > Fraction(counterexample.right)
    assert confirm(false, load(dump(counterexample.instance)))


def test_a_claim_with_no_program_is_left_alone():
    assert refute(reading("experts", (r"\frac{1}{2} \sqrt", r"\frac{1}{9} \sqrt"))) is None
    assert tightness(reading("experts")) == ""


def test_a_tight_bound_is_said_to_be_attained():
    assert tightness(reading("projected-descent")).startswith("The bound is attained")


def test_a_coefficient_is_lowered_when_that_can_be_proved():
    assert r"still holds with $\frac{\eta}{2} \sum" in tightness(reading("unconstrained"))


def test_a_coefficient_is_not_lowered_on_the_evidence_of_one_horizon():
    sentence = tightness(reading("projected-descent", (r"G D \sqrt{T}", "4 G D")))
    assert "50% of the bound" in sentence
    assert "still holds" not in sentence
