"""Time `occheck grade` on classes of different submissions, and report its peak memory.

    python benchmarks/grade.py 300 3000

Each submission proves the regret bound of projected descent with its own letters, order of terms and
step sizes. About a quarter have a slip, and about a quarter stop short or leap.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

ASSIGNMENT = r"""\documentclass{article}
\begin{document}
The norm is Euclidean. Let $K \subseteq \mathbb{R}^d$ be nonempty, closed and convex.
Assume that $\|x - y\| \le D$ for all $x, y \in K$.
Let $f_1, \dots, f_T \colon \mathbb{R}^d \to \mathbb{R}$ be convex and differentiable.
Let $\eta > 0$, $u \in K$ and $w_1 \in K$. For $t = 1, \dots, T$ define
\[ g_t := \nabla f_t(w_t), \qquad w_{t+1} := \Pi_K(w_t - \eta g_t). \]
Assume that $\|g_t\| \le G$ for all $t$.
\begin{theorem}
\[ \sum_{t=1}^T (f_t(w_t) - f_t(u)) \le \frac{D^2}{2\eta} + \frac{\eta G^2 T}{2}. \]
\end{theorem}
\begin{proof}
We have
\[ f_t(w_t) - f_t(u) \le \langle g_t, w_t - u \rangle. \] % occheck: points 2
Also
\[ \|w_{t+1} - u\|^2
   \le \|w_t - u\|^2 - 2\eta \langle g_t, w_t - u \rangle + \eta^2 \|g_t\|^2. \] % occheck: points 3
Hence
\begin{align*}
\sum_{t=1}^T (f_t(w_t) - f_t(u))
 &\le \frac{\|w_1 - u\|^2}{2\eta} + \frac{\eta}{2} \sum_{t=1}^T \|g_t\|^2 \\ % occheck: points 3
 &\le \frac{D^2}{2\eta} + \frac{\eta G^2 T}{2}. % occheck: points 2
\end{align*}
\end{proof}
\end{document}
"""
# The children's peak is that of the largest one, and would hide the command's own.
MEASURED = """
import resource, sys
from occheck.cli import main
try:
    main()
finally:
    print(*(resource.getrusage(who).ru_maxrss // 1024 for who in (0, -1)), file=sys.stderr)
"""


class Student:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.t, self.gap = self.random.choice("tsk"), self.random.choice(["", "", "a", r"\delta", r"\Phi"])
        self.kind = self.random.choice(["complete", "complete", "flawed", "incomplete"])
        self.wrong = self.random.choice(["3", "4", r"\frac{5}{2}", r"\frac{1}{2}", "", r"\frac{3}{2}"])

    def maybe(self, text: str) -> str:
        return self.random.choice([text, ""])

    def plus(self, *terms: str) -> str:
        return " + ".join(self.random.sample(terms, len(terms))).replace("+ -", "-")

    def over(self, top: str, bottom: str) -> str:
        forms = [rf"\frac{{{top}}}{{{bottom}}}", rf"\frac{{1}}{{{bottom}}} \left({top}\right)"]
        return self.random.choice(forms)

    def distance(self, round: str) -> str:
        if self.gap:
            return f"{self.gap}_{{{round}}}"
        return self.random.choice([rf"\|w_{{{round}}} - u\|^2", rf"\|u - w_{{{round}}}\|^2"])

    def slope(self) -> str:
        g, w = f"g_{self.t}", f"w_{self.t}"
        forms = [rf"\langle {g}, {w} - u \rangle", rf"\langle {w} - u, {g} \rangle", rf"{g}^\top ({w} - u)"]
        return self.random.choice(forms)

    def chain(self, first: str, *links: str) -> str:
        rows = " \\\\\n".join(f" &{link}" for link in links if link)
        return f"\\begin{{align*}}\n{first}\n{rows}\n\\end{{align*}}"

    def proof(self) -> str:
        t, distance, plus, over = self.t, self.distance, self.plus, self.over
        two = self.wrong if self.kind == "flawed" else "2"
        norm, each = rf"\|g_{t}\|^2", rf"\sum_{{{t}=1}}^T"
        size, sizes = self.random.choice([(norm, f"{each} {norm}"), ("G^2", "G^2 T")])
        regret, halves = f"f_{t}(w_{t}) - f_{t}(u)", rf"{two}\eta"
        expanded = [distance(t), rf"-{two}\eta {self.slope()}"]
        convexity = rf"By convexity, ${regret} \le {self.slope()}$."
        projection = "Projecting brings no point further from $u$, so\n" + self.chain(
            distance(f"{t}+1"),
            rf"\le \|w_{t} - \eta g_{t} - u\|^2",
            self.maybe(rf"= \|(w_{t} - u) - \eta g_{t}\|^2"),
            "= " + plus(*expanded, rf"\eta^2 {norm}"),
            (size != norm) * (r"\le " + plus(*expanded, r"\eta^2 G^2")),
        )
        fall = over(f"{distance(t)} - {distance(f'{t}+1')}", halves)
        rearranged = "Thus\n" + self.chain(
            self.slope(), r"\le " + plus(fall, over(rf"\eta {size}", two or "1"))
        )
        noise = over(rf"\eta {sizes}", two or "1")
        bound = r"\le " + plus(over("D^2", halves), over(r"\eta G^2 T", two or "1"))
        total = "Summing over the rounds,\n" + self.chain(
            f"{each} ({regret})",
            self.maybe(rf"\le {each} {self.slope()}"),
            r"\le " + plus(over(f"{distance('1')} - {distance('T+1')}", halves), noise),
            self.maybe(r"\le " + plus(over(distance("1"), halves), noise)),
            bound,
        )
        parts = [*self.random.sample([convexity, projection], 2), self.maybe(rearranged), total]
        if self.kind == "incomplete":
            leap = "Clearly\n" + self.chain(f"{each} ({regret})", bound)
            parts = self.random.choice([parts[:-1], [convexity, leap]])
        opening = rf"Let ${self.gap}_{t} := \|w_{t} - u\|^2$." if self.gap else ""
        return "\n".join([opening, *parts, ""])


def measure(size: int, folder: Path, options: list[str]) -> None:
    (folder / "class").mkdir()
    (folder / "assignment.tex").write_text(ASSIGNMENT)
    kinds: dict[str, str] = {}
    for student in map(Student, range(100 * size)):
        if len(kinds) < size:
            kinds.setdefault(student.proof(), student.kind)
    for number, text in enumerate(kinds):
        (folder / "class" / f"{number:05}.tex").write_text(text)
    command = [sys.executable, "-c", MEASURED, "grade", "assignment.tex", "class", "--out", "out", *options]
    start = time.perf_counter()
    done = subprocess.run([*command, "--format", "json"], cwd=folder, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr)
    statuses = [entry["status"] for entry in json.loads(done.stdout)["submissions"]]
    wrong = Counter(f"{a} as {b}" for a, b in zip(kinds.values(), statuses, strict=True) if a != b)
    command_peak, worker_peak = done.stderr.split()[-2:]
    print(f"{size} submissions: {seconds:.1f} s; peak {command_peak} MB, and {worker_peak} MB in a worker")
    print(f"  {dict(Counter(statuses))}; misjudged: {dict(wrong) or 'none'}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[300])
    parser.add_argument("--jobs", help="how many processes; by default every core")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            measure(size, Path(scratch), ["--jobs", arguments.jobs] if arguments.jobs else [])
