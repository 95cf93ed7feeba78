"""Looking results up, and what users can do with one."""

import numpy as np
import pytest
import sympy
from click.testing import CliRunner

import occheck
from occheck import InputError, library
from occheck.cli import app
from occheck.statements import Quadratic
from occheck.testing import Ball, Box

SLOPES = [[1.0], [-1.0]]
# On [-1, 1] from 0 with step 1/2 the points are 0 and -1/2, so the regret against 1 is 1/2.
RUN = {"K": Box(1), "f": SLOPES, "w": [[0]], "u": [1], "eta": 0.5, "D": 2, "G": 1}


def pogd(**changes):
    values = {name: value for name, value in (RUN | changes).items() if value is not None}
    return occheck.theorem("pogd-regret").numeric(**values)


def test_a_run_is_computed_from_the_setting():
    run = pogd()
    assert run
    assert (run.left, run.right, run.slack) == (0.5, 4.5, 4)
    assert run.values["w"].tolist() == [[0], [-0.5], [0]]
    assert run.violated == run.undecided == ()


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"G": 0.5}, r"\|g_t\|_2 \le G"),
        ({"D": 1}, r"\le D"),
        ({"u": [2]}, r"u \in K"),
        ({"w": [[0], [0.5]]}, r"w_{t+1} ="),
        ({"g": [[1], [1]]}, r"g_t ="),
        ({"f": Quadratic(SLOPES, curvature=[[-1], [0]])}, "is convex"),
    ],
)
def test_the_one_hypothesis_that_a_run_breaks_is_named(change, broken):
    (violated,) = pogd(**change).violated
    assert broken in violated


def test_a_learner_that_climbs_breaks_the_bound_and_the_update():
    run = pogd(f=np.ones((20, 1)), w=np.ones((20, 1)), u=[-1])
    assert not run
    assert run.slack == 9 - 40
    assert [claim[:9] for claim in run.violated] == ["w_{t+1} ="]


def test_a_python_loss_is_evaluated_but_not_taken_to_be_convex():
    run = pogd(f=lambda t, x: SLOPES[t - 1][0] * x[0], T=2)
    assert run.left == pytest.approx(0.5)
    assert any("convex" in claim for claim in run.undecided)


def test_a_statement_about_each_round_reports_the_worst():
    run = occheck.theorem("experts-gradient").numeric(ell=[[0, 1], [1, 2], [0, 0]])
    assert not run
    assert run.at == {"t": 2}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"step": 1}, "no symbol 'step'.*eta"),
        ({"u": None}, "no value is given for u"),
        ({"u": [1, 0]}, "dimensions differ"),
        ({"K": Ball(2)}, "dimensions differ"),
        ({"K": [-1, 1]}, "K is a Ball"),
        ({"f": [1, -1]}, r"shape \(rounds, dimension\)"),
        ({"f": [[1], [np.nan]]}, "not finite"),
        ({"f": Quadratic(SLOPES, curvature=[1, 2, 3])}, "does not fit"),
        ({"f": lambda t, x: 0}, "give T"),
        ({"eta": "small"}, "real numbers"),
        ({"eta": 0}, r"the run breaks \\eta > 0"),
        ({"T": 1.5}, "whole number"),
        ({"T": 3}, r"no value is given for f\[3\]"),
        ({"tolerance": -1}, "tolerance"),
    ],
)
def test_bad_values_get_a_message(change, message):
    with pytest.raises(InputError, match=message):
        pogd(**change)


def test_sympy_tunes_the_step_size():
    statement = occheck.theorem("pogd-regret")
    bound, eta = statement.symbolic.rhs, statement.symbols["eta"]
    (best,) = sympy.solve(bound.diff(eta), eta)
    assert bound.subs(eta, best) == occheck.theorem("pogd-tuned").symbolic.rhs


def test_a_statement_is_proved_and_survives_an_attack():
    statement = occheck.theorem("ftl-lemma")
    result, attack = statement.prove(), statement.attack()
    assert (result.verdict, result.line) == (occheck.Verdict.PROVED, statement.step.span.line)
    assert attack.instances
    assert attack.counterexample is None


def test_a_false_statement_of_another_document_fails_in_every_way(tmp_path):
    path = tmp_path / "notes.tex"
    path.write_text(
        r"\begin{lemma}\label{short} For all $x, y \in \mathbb{R}^d$, $\|x + y\|_2 \le \|x\|_2$. \end{lemma}"
    )
    statement = occheck.theorem("short", path)
    assert statement.prove().verdict is occheck.Verdict.REFUTED
    assert statement.attack().counterexample
    assert statement.numeric(x=[0, 0], y=[3, 4]).slack == -5


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean pogd-regret"):
        occheck.theorem("pogd_regret")


def test_a_name_is_never_a_path():
    assert library.setting_path("settings/pogd") is None
    assert library.setting_path("../README") is None


def test_the_command_lists_and_shows():
    def run(*names):
        return CliRunner().invoke(app, ["theorems", *names]).output

    assert {*library.names(), *(each.name for each in occheck.theorems())} <= set(run().split())
    assert r"\eta = \frac{D}{G \sqrt{T}}" in run("pogd-tuned")
    assert run("ogd") == library.setting_path("ogd").read_text()
