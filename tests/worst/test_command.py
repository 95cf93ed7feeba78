import json
import runpy
from xml.etree import ElementTree

import pytest

from occheck.adversary.worst import refute
from occheck.report.plot import regret_svg
from tests.worst.conftest import EXAMPLES, reading

DESCENT = ("worst", EXAMPLES / "projected-descent.tex", "--line", 9)


def test_json_has_both_sides_the_bound_and_the_instance(occheck):
    run = occheck(*DESCENT, "--set", "T=4", "--set", "D=1/2", "--format", "json")
    report = json.loads(run.out)
    assert run.status == 0
    assert report["values"] == {"T": "4", "D": "1/2", "G": "1"}
    assert [report[name] for name in ("left", "right", "ratio", "upper")] == pytest.approx([1] * 4, abs=1e-4)
    assert report["instance"]["cells"]


def test_a_sweep_shows_that_the_leader_has_linear_regret(occheck):
    run = occheck("worst", EXAMPLES / "follow-the-leader.tex", "--line", 7, "--set", "T=4,8,12")
    header, *rows = (line.split() for line in run.out.split("\n\n")[1].splitlines())
    table = [dict(zip(header, map(float, row), strict=True)) for row in rows]
    assert [row["T"] for row in table] == [4, 8, 12]
    assert all(0.75 * row["T"] < row["left"] <= row["upper"] * row["T"] for row in table)


@pytest.mark.parametrize(
    ("horizons", "name", "start"), [("T=5", "a.png", b"\x89PNG"), ("T=2,4", "a.svg", b"<?xml")]
)
def test_a_plot_is_written_in_the_format_of_its_name(occheck, tmp_path, horizons, name, start):
    assert occheck(*DESCENT, "--set", horizons, "--plot", tmp_path / name).status == 0
    assert [path.read_bytes()[: len(start)] for path in tmp_path.iterdir()] == [start]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--set", "T"), "expected a name and numbers"),
        (("--set", "T=1e999999999"), "expected a name and numbers"),
        (("--set", "D=1/0"), "expected a name and numbers"),
        (("--set", "T=2", "--set", "T=3"), "set twice"),
        (("--set", "T=2", "--plot", "picture.gif"), "must end in"),
        (("--set", "T=2,3", "--set", "D=1,2", "--plot", "picture.png"), "one constant"),
        (("--set", "T=2", "--output", EXAMPLES / "projected-descent.tex"), "would be overwritten"),
        (("--line", 1), "nearest is on line 9"),
    ],
)
def test_wrong_usage_is_named(occheck, arguments, words):
    run = occheck(*DESCENT, *arguments)
    assert (run.status, run.out) == (2, "")
    assert words in run.err


def test_a_counterexample_is_drawn_only_if_it_has_enough_rounds():
    def drawn(horizon):
        false = reading("projected-descent", (r"\le G D", r"\le 0.9 G D"), (r"T \ge 1", f"T = {horizon}"))
        return regret_svg(false, refute(false))

    assert drawn(2) is None
    assert ElementTree.fromstring(drawn(5)).tag.endswith("svg")


def test_only_forced_losses_tell_the_two_learners_apart(capsys):
    runpy.run_path(str(EXAMPLES / "experts.py"))["main"](rounds=40, sizes=[32], draws=2)
    _, descent, random_descent, hedge, random_hedge = map(float, capsys.readouterr().out.split()[-5:])
    assert descent > 1.5 * hedge
    assert random_descent == pytest.approx(random_hedge, rel=0.3)
