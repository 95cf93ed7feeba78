from collections import Counter
from pathlib import Path

from benchmarks.mutants import sample


def test_no_mutant_of_the_library_is_both_proved_and_refuted():
    mutants = sample([Path(__file__).parents[2] / "theorems"], 40, seed=0)
    outcomes = [mutant.work() for mutant in mutants]
    assert [m for m, outcome in zip(mutants, outcomes, strict=True) if outcome == "both"] == []
    assert min(Counter(outcomes)[side] for side in ("proved", "refuted")) >= 5
