"""`confirm` accepts real counterexamples and nothing else."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from occheck.numeric.counterexample import confirm, dump, load
from occheck.numeric.functions import Function, Kink, MaxAffine
from occheck.numeric.instance import Instance, exact
from occheck.numeric.norms import Norm
from occheck.numeric.sets import Ball, Box, Finite, Hull
from occheck.terms import Op, Sort, Symbol, lam, make
from occheck.terms.build import (
    L2,
    SPACE,
    TRUE,
    absolute,
    both,
    eq,
    exp,
    forall,
    gradient,
    inner,
    le,
    lt,
    member,
    norm,
    sqrt,
    variable,
)
from tests.numeric.settings import (
    FTL,
    POGD,
    D,
    G,
    K,
    R,
    T,
    a,
    b,
    defining,
    eta,
    f,
    from_round_one,
    g,
    reading,
    regret,
    t,
    u,
    w,
    x,
    y,
)

FALSE_CLAIM = le(1, 0)
INTERVAL = Box(exact([-1]), exact([1]))
c = Symbol("c", Sort.SCALAR, (Sort.INDEX,))
regulariser = lam(x, R(x))


def line(slope, bend=None):
    return Function(exact(0), exact([slope]), None if bend is None else exact([bend]))


def instance(values, dimension=1, **options):
    cells = {
        (term.value, tuple(arg.value for arg in term.args if arg.op is Op.NUMBER)): value
        for term, value in values.items()
    }
    return Instance(dimension, cells, **options)


RUN = {
    T: 1,
    D: exact(2),
    G: exact(1),
    eta: exact(1),
    K: INTERVAL,
    w(1): exact([1]),
    u: exact([-1]),
    f(1, x): line(1),
}
TOO_STRONG = reading(le(regret, D * G / 2), *POGD)


def test_a_counterexample_shows_both_sides_and_its_values():
    found = confirm(TOO_STRONG, instance(RUN))
    assert (found.left, found.right) == ("2", "1")
    assert {"T": "1", "K": "[-1, 1]", "u": "-1", "f_1(x)": "x"}.items() <= found.values.items()


@pytest.mark.parametrize(
    "change",
    [
        {D: exact(Fraction(2) - Fraction(1, 10**40))},
        {G: exact(Fraction(99, 100))},
        {u: exact([-2])},
        {w(1): exact([2])},
        {eta: exact(0)},
        {f(1, x): line(1, -1)},
        {
            f(1, x): replace(line(1), kinks=(Kink(exact([1]), exact([5]), exact(0)),)),
            G: exact(1),
            D: exact(2),
            w(1): exact([1]),
        },
        {K: Finite(exact([[-1], [1]]))},
        {K: Box()},
        {g(1): exact([0])},
        {T: 2},
        {u: exact([-1, 0])},
        {u: exact(-1)},
        {K: Box(exact([1]), exact([-1]))},
        {K: Ball(exact([0]), exact(-1))},
        {K: Norm()},
    ],
)
def test_an_instance_that_breaks_a_hypothesis_or_does_not_fit_is_refused(change):
    assert confirm(TOO_STRONG, instance(RUN | change)) is None


def test_a_true_claim_is_not_refuted_at_its_edge():
    assert confirm(reading(le(regret, D * G), *POGD), instance(RUN)) is None


def test_a_strict_inequality_is_refuted_by_equality_even_of_roots():
    found = confirm(reading(lt(sqrt(a) * sqrt(b), sqrt(a * b))), instance({a: exact(2), b: exact(3)}))
    assert found.left == found.right


def test_a_tie_that_cannot_be_recognised_refutes_nothing():
    assert confirm(reading(lt(exp(a) * exp(a), exp(2 * a))), instance({a: exact(1)})) is None


@pytest.mark.parametrize(
    "statement",
    [
        reading(le(1, 0 / a)),
        reading(FALSE_CLAIM, le(0, 1 / a)),
        reading(FALSE_CLAIM, defining(b, eq(b, 1 / a))),
    ],
)
def test_an_undefined_term_refutes_nothing(statement):
    assert confirm(statement, instance({a: exact(0)})) is None
    assert confirm(statement, instance({a: exact(1)}))


def test_a_second_definition_is_a_hypothesis():
    statement = reading(le(b, 0), defining(b, eq(b, a)), defining(b, eq(b, a**2)))
    assert confirm(statement, instance({a: exact(2)})) is None
    assert confirm(statement, instance({a: exact(1)}))


def test_a_minimiser_must_exist_even_if_the_claim_does_not_use_it():
    statement = reading(FALSE_CLAIM, defining(u, make(Op.MINIMISES, u, regulariser, SPACE)))
    assert confirm(statement, instance({R(x): line(1)})) is None
    assert confirm(statement, instance({R(x): line(1, 1)}))


def test_a_given_minimiser_is_verified():
    statement = reading(le(norm(w(2)), 0), *FTL)
    assert confirm(statement, instance(RUN | {f(1, x): line(0), w(2): exact([Fraction(1, 3)])})).left == "1/3"
    assert confirm(statement, instance(RUN | {w(2): exact([Fraction(1, 3)])})) is None


def test_given_subgradients_and_projections_on_a_polytope_are_verified():
    corner = Function(
        exact(0), exact([0, 0]), pieces=((exact(1), MaxAffine(exact([[1, 0], [0, 1]]), exact([0, 0]))),)
    )
    statement = reading(
        le(norm(u), 0),
        defining(g, make(Op.SUBGRADIENT, g(1), regulariser, SPACE, w(1))),
        defining(u, eq(u, make(Op.PROJECTION, K, 2 * g(1)))),
    )
    values = {
        K: Hull(exact([[0, 0], [1, 0], [0, 1]])),
        R(x): corner,
        w(1): exact([0, 0]),
        g(1): exact([0, 1]),
        u: exact([0, 1]),
    }
    assert confirm(statement, instance(values, 2))
    assert confirm(statement, instance(values | {u: exact([1, 0])}, 2)) is None
    assert confirm(statement, instance(values | {w(1): exact([1, 0])}, 2)) is None


def for_pairs(claim):
    return forall([x, y], both(member(x, K), member(y, K)), claim)


@pytest.mark.parametrize(
    ("hypothesis", "good", "bad"),
    [
        (for_pairs(le(norm(x - y) ** 2, b)), 4, 3),
        (for_pairs(le(R(x) - R(y), b)), 1, 0.9),
        (for_pairs(le(absolute(R(x) - R(y)), b * norm(y - x))), 2, 1.9),
        (for_pairs(le(norm(gradient(regulariser, x) - gradient(regulariser, y)), b * norm(x - y))), 2, 1.9),
        (
            forall(
                [x, y, a],
                both(le(0, a), le(a, 1)),
                le(R(a * x + (1 - a) * y) + b * a * (1 - a) * norm(x - y) ** 2, a * R(x) + R(y) - a * R(y)),
            ),
            1,
            1.1,
        ),
        (forall([x], member(x, K), lt(norm(gradient(regulariser, x)), b)), 2.1, 2),
        (forall([x], TRUE, le(b, R(x) + 1)), 1, 1.1),
        (
            forall(
                [x, y], both(member(x, K), make(Op.SUBGRADIENT, y, regulariser, SPACE, x)), le(norm(y), b)
            ),
            2,
            1.9,
        ),
        (make(Op.CONVEX, regulariser, K, b, L2), 2, 2.1),
        (for_pairs(le(R(x) - R(y) + inner(y - x, gradient(regulariser, y)), b)), 4, 3.9),
    ],
)
def test_a_hypothesis_about_all_points_is_verified_with_its_exact_constant(hypothesis, good, bad):
    def confirms(constant):
        return confirm(
            reading(FALSE_CLAIM, hypothesis), instance({K: INTERVAL, R(x): line(0, 2), b: exact(constant)})
        )

    assert confirms(good)
    assert not confirms(bad)


@pytest.mark.parametrize(
    "hypothesis",
    [
        forall([x], TRUE, le(R(x), exp(R(x)))),
        forall([x, y, a], TRUE, le(R(a * x + (1 - a) * y), a * R(x) + (1 - a) * R(y))),
        forall([x, y], both(member(x, K), make(Op.SUBGRADIENT, y, regulariser, K, x)), le(norm(y), 2)),
        forall([t], le(1, t), le(t, 10**9)),
        forall([t], le(1, t), le(t * c(t), 100)),
        forall([t], TRUE, le(0, c(t))),
    ],
)
def test_a_hypothesis_that_cannot_be_verified_blocks_the_refutation(hypothesis):
    values = {K: INTERVAL, R(x): line(0, 2), c(1): exact(1)}
    assert confirm(reading(FALSE_CLAIM, hypothesis), instance(values, length=1)) is None


def test_a_hypothesis_about_endless_rounds_holds_if_it_does_once_the_sequence_is_constant():
    values = instance({c(1): exact(2), c(2): exact(1)}, length=2)
    assert confirm(reading(FALSE_CLAIM, forall([t], le(1, t), le(c(t + 1), c(t)))), values)
    assert confirm(reading(FALSE_CLAIM, forall([t], le(1, t), lt(c(t + 1), c(t)))), values) is None
    assert confirm(reading(FALSE_CLAIM, forall([t], le(2, t), lt(c(t), c(t - 1)))), values) is None


def test_a_hypothesis_about_an_endless_recurrence_must_hold_wherever_it_could_go():
    def confirms(step, hypothesis, loss):
        endless = forall([t], le(1, t), hypothesis)
        definitions = (
            from_round_one(g, eq(g(t), gradient(regulariser, w(t)))),
            from_round_one(w, eq(w(t + 1), step)),
        )
        values = instance({K: INTERVAL, R(x): loss, w(1): exact([0])}, length=1)
        return confirm(reading(FALSE_CLAIM, endless, *definitions), values)

    free = w(t) - g(t) / 100
    projected = make(Op.PROJECTION, K, free)
    assert confirms(projected, member(w(t), K), line(1))
    assert not confirms(free, member(w(t), K), line(1))
    assert confirms(free, le(norm(g(t)), 2), line(1))
    assert confirms(projected, le(norm(g(t)), 2), line(1, -1))
    assert not confirms(free, le(norm(g(t)), 2), line(1, -1))


def test_an_instance_survives_json():
    found = confirm(TOO_STRONG, instance(RUN))
    again = confirm(TOO_STRONG, load(json.loads(json.dumps(dump(found.instance)))))
    assert (again.values, again.left, again.right) == (found.values, found.left, found.right)


@pytest.mark.parametrize(
    "edit",
    [
        ('"version": 1', '"version": 2'),
        ('"Box"', '"Code"'),
        ('"low"', '"lo"'),
        ('"-1"', "-1.0"),
        ('"2"', '"2/0"'),
        ('"2"', '"1e999999999"'),
    ],
)
def test_a_damaged_instance_is_refused(edit):
    with pytest.raises(ValueError, match=r"instance|literal"):
        load(json.loads(json.dumps(dump(instance(RUN))).replace(*edit)))


def test_names_stay_text_in_a_notebook():
    name = variable("<script>", Sort.SCALAR)
    assert "&lt;script&gt;" in confirm(reading(le(name, 0)), instance({name: exact(1)}))._repr_html_()
