from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from occheck.numeric.display import pair
from occheck.numeric.obstacles import Unknown
from occheck.numeric.real import Real, precision

HALF = Fraction(1, 2)
ONE, TWO, THREE = map(Real.of, (1, 2, 3))

OPERATIONS = {
    "add": (lambda a, b: a + b,) * 2,
    "subtract": (lambda a, b: a - b,) * 2,
    "multiply": (lambda a, b: a * b,) * 2,
    "divide": (lambda a, b: a / (b * b + 1),) * 2,
    "root": (lambda a, b: abs(a) ** HALF, lambda a, b: sympy.sqrt(abs(a))),
    "log": (lambda a, b: (a * a + 1).log(), lambda a, b: sympy.log(a * a + 1)),
    "exp": (lambda a, b: (-abs(a)).exp(), lambda a, b: sympy.exp(-abs(a))),
}
expressions = st.recursive(
    st.fractions(-3, 3, max_denominator=3).map(lambda q: (Real.of(q), sympy.Rational(q))),
    lambda parts: st.builds(
        lambda name, a, b: tuple(
            apply(*operands) for apply, *operands in zip(OPERATIONS[name], a, b, strict=True)
        ),
        st.sampled_from(sorted(OPERATIONS)),
        parts,
        parts,
    ),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(expressions)
def test_a_sign_is_right_or_unknown(expression):
    ours, theirs = expression
    value = theirs.evalf(60, chop=1e-50)
    try:
        with precision(192):
            sign = ours.sign()
    except Unknown:
        assert value == 0
    else:
        assert sign == sympy.sign(value)


def test_rational_roots_stay_exact():
    assert (Real.of(Fraction(9, 4)) ** HALF).fraction() == Fraction(3, 2)
    assert (Real.of(8) ** Fraction(-2, 3)).fraction() == Fraction(1, 4)


def test_ties_between_irrational_numbers_are_recognised():
    assert Real.of(6) ** HALF == TWO**HALF * THREE**HALF
    assert Real.of(Fraction(1, 8)) ** HALF * 4 == TWO**HALF
    nested = (TWO**HALF + 1) ** HALF
    assert nested * nested - 1 == TWO**HALF
    weights = [ONE.exp(), TWO.exp(), THREE.log()]
    assert sum(weight / sum(weights) for weight in weights) == 1


def test_a_near_tie_is_never_taken_for_a_tie():
    with precision(64), pytest.raises(Unknown):
        assert TWO**HALF + Real.of(Fraction(1, 2**200)) == TWO**HALF


@pytest.mark.parametrize(
    "undefined",
    [
        lambda: ONE / 0,
        lambda: ONE / (TWO**HALF * TWO**HALF - 2),
        lambda: Real.of(0).log(),
        lambda: Real.of(-1) ** HALF,
        lambda: Real.of(0) ** -1,
        lambda: TWO ** (Real.of(10) ** 30),
    ],
)
def test_what_is_undefined_or_huge_is_unknown(undefined):
    with pytest.raises(Unknown):
        undefined()


def test_floats_are_refused():
    with pytest.raises(TypeError):
        ONE + 0.5


def test_sides_are_printed_with_enough_digits_to_differ():
    with precision(192):
        left, right = pair(TWO**HALF + Real.of(Fraction(1, 10**30)), TWO**HALF)
    assert Fraction(left) > Fraction(right)
