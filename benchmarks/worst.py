"""`occheck worst` beside PEPit with SCS, whole process against whole process.

    python benchmarks/worst.py                  # the quick cases
    python benchmarks/worst.py descent:40 descent:10000 frank-wolfe:30

A case is an algorithm and a horizon. PEPit runs only up to T = 40, where projected descent takes it about a
minute and 10 GB; a longer run is compared with its longest run of that algorithm.
"""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import NamedTuple

from processes import OCCHECK, Measurement, compile_package, run

EXAMPLES = Path(__file__).parent.parent / "examples" / "worst"
PEPIT_HORIZON = 40
AGREEMENT = 1e-3


class Algorithm(NamedTuple):
    document: str
    line: int
    pepit_example: str


ALGORITHMS = {
    "descent": Algorithm("projected-descent.tex", 9, "wc_online_gradient_descent"),
    "frank-wolfe": Algorithm("frank-wolfe.tex", 10, "wc_online_frank_wolfe"),
}


def pepit(algorithm: str, horizon: int) -> Measurement:
    """PEPit's own example, with D = G = 1. Its output is the worst regret."""
    example = ALGORITHMS[algorithm].pepit_example
    call = f"{example}(1, 1, {horizon}, solver='SCS', verbose=-1)"
    return run(
        sys.executable, "-c", f"from PEPit.examples.online_learning import {example}; print({call}[0])"
    )


def occheck(algorithm: str, horizon: int) -> Measurement:
    document, line, _ = ALGORITHMS[algorithm]
    settings = (word for setting in (f"T={horizon}", "D=1", "G=1") for word in ("--set", setting))
    return run(*OCCHECK, "worst", EXAMPLES / document, "--line", line, *settings, "--format", "json")


def case(text: str) -> tuple[str, int]:
    algorithm, _, horizon = text.partition(":")
    if algorithm not in ALGORITHMS or not horizon.isdigit():
        raise argparse.ArgumentTypeError(f"expected {' or '.join(ALGORITHMS)}, a colon and a horizon")
    return algorithm, int(horizon)


def compare(cases: list[tuple[str, int]]) -> bool:
    """Print each comparison. False unless every value agrees."""
    agrees, peers = True, {}
    for algorithm, horizon in sorted(cases):
        ours = occheck(algorithm, horizon)
        report = json.loads(ours.output)
        values = [report["left"], (report["upper"] or float("inf")) * report["right"]]
        print(f"{algorithm} at T = {horizon}\n  occheck {ours}  between {values[0]:.5f} and {values[1]:.5f}")
        if horizon <= PEPIT_HORIZON:
            peers[algorithm] = horizon, pepit(algorithm, horizon)
            values.append(float(peers[algorithm][1].output))
            print(f"  PEPit   {peers[algorithm][1]}  {values[-1]:.5f}")
        if algorithm in peers:
            reached, peer = peers[algorithm]
            ratios = f"{peer.seconds / ours.seconds:.1f} times as long ({peer.cpu / ours.cpu:.1f} in CPU)"
            print(f"  PEPit at T = {reached} takes {ratios}")
        agrees &= max(values) <= min(values) * (1 + AGREEMENT)
    return agrees


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="*", type=case, default=[("descent", 10), ("frank-wolfe", 10)])
    cases = parser.parse_args().cases
    compile_package()
    if not compare(cases):
        sys.exit(f"the values differ by more than {AGREEMENT}")


if __name__ == "__main__":
    main()
