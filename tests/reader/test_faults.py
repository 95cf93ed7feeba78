from importlib import import_module

import pytest

from tests.reader.helpers import causes, read

STAGES = [
    "source.maths.resolve_bars",
    "syntax.pieces.parse",
    "syntax.pieces.statements",
]


@pytest.fixture(params=STAGES)
def fails_on_77(request, monkeypatch):
    module, name = f"occheck.reader.{request.param}".rsplit(".", 1)
    usual = getattr(import_module(module), name)

    def faulty(tokens):
        if any(token.text == "77" for token in tokens):
            raise IndexError("planted")
        return usual(tokens)

    monkeypatch.setattr(f"{module}.{name}", faulty)


def test_an_internal_error_in_a_formula_costs_its_own_step_only(fails_on_77):
    steps = read("Let $a > 0$. Then $a < 2 a$.\nAlso $a \\le 77 a$.\nHence $a < 3 a$.").steps
    assert [(step.span.line, bool(step.readings)) for step in steps] == [(1, True), (2, False), (3, True)]
    assert "internal error" in causes(steps[1])


def test_a_hypothesis_that_an_internal_error_lost_withholds_a_refutation(fails_on_77):
    (step,) = read("Let $a > 0$. Assume that $a \\ge 77$. Then $a \\ge 5$.").steps
    assert "internal error" in causes(step)


def test_so_does_a_hypothesis_whose_braces_do_not_pair_up():
    (step,) = read("Let $a > 0$. Assume that $a \\ge 77}$. Then $a \\ge 5$.").steps
    assert "do not pair up" in causes(step)
