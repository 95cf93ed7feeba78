from collections import Counter

from benchmarks.mutants import sample
from occheck import library


def test_no_mutant_of_the_library_is_both_proved_and_refuted():
    files = library.theorem_files()
    mutants = sample(
        [files[name] for name in ("projection-inequality", "ftl-lemma", "pogd-regret")], 40, seed=0
    )
    outcomes = [mutant.work() for mutant in mutants]
    assert [m for m, outcome in zip(mutants, outcomes, strict=True) if outcome == "both"] == []
    assert min(Counter(outcomes)[side] for side in ("proved", "refuted")) >= 2
