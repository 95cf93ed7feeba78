"""With N experts, projected descent can be forced to a regret like sqrt(N), and Hedge only like sqrt(log N).

Random losses do not show the gap. Run it from the repository's root: python examples/worst/experts.py
"""

from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np

import occheck
from occheck.adversary import replay
from occheck.numeric.instance import exact

DOCUMENT = Path(__file__).with_name("experts.tex")
LINES = {"descent": 8, "Hedge": 13}


def random_regret(case, rng):
    """The same learner against coin flips, compared with the expert that turns out best."""
    cells, experts = dict(case.instance.cells), case.instance.dimension
    losses = {cell: rng.integers(0, 2, experts) for cell in cells if cell[0].name == r"\ell"}
    best = np.eye(experts, dtype=int)[sum(losses.values()).argmin()]
    changed = {**losses, **{cell: best for cell in cells if cell[0].name == "u"}}
    cells.update({cell: exact(values.tolist()) for cell, values in changed.items()})
    return replay(case.reading, replace(case.instance, cells=cells)).left


def main(rounds=1000, sizes=(4, 16, 64, 256), draws=3):
    print("    N" + "".join(f"{f'{name}, {kind}':>17}" for name in LINES for kind in ("forced", "random")))
    for experts in sizes:
        row = []
        for line in LINES.values():
            case, rng = occheck.worst(DOCUMENT, line, {"T": rounds, "N": experts}), np.random.default_rng(0)
            row += [case.left, mean(random_regret(case, rng) for _ in range(draws))]
        print(f"{experts:5}" + "".join(f"{regret:17.1f}" for regret in row))


if __name__ == "__main__":
    main()
