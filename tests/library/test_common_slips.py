"""Five easy ways to misstate the library's results. Each is a claim of its own, and each is false."""

import pytest

import occheck

SLIPS = {
    "regret from round one is compared with a sum from round zero": r"""
        % occheck: use ftrl
        Define $f_0(w) := R(w)$, and let $w_0 \in K$.
        For every $u \in K$,
        \[ R_T(u) \leq \sum_{t=0}^T \left( f_t(w_t) - f_t(w_{t+1}) \right). \]
    """,
    "the Euclidean regulariser is positive at the first point": r"""
        % occheck: use ftrl-is-ogd
        Then
        \[ R(w_1) > 0. \]
    """,
    "the curvature of entropy has lost its square": r"""
        % occheck: use entropy-regulariser
        For every $w \in K$ and every $v \in \mathbb{R}^d$,
        \[ \langle \nabla^2 R(w) v, v \rangle = \sum_{i=1}^d \frac{v(i)}{w(i)}. \]
    """,
    "a gradient bound of N is taken for its root": r"""
        Let $N \geq 1$ and $T \geq 1$ be integers, let $D := \sqrt{2}$, and let $G > 0$.
        Assume that $G \leq N$. Then
        \[ D G \sqrt{T} \leq \sqrt{2 N T}. \]
    """,
    "the Hessian is tested only along points of the set": r"""
        Let $K \subseteq \mathbb{R}^d$ be a convex set, and let $\sigma > 0$.
        Let $f : \mathbb{R}^d \to \mathbb{R}$ be twice differentiable.
        Assume that $\langle \nabla^2 f(p) v, v \rangle \geq \sigma \|v\|_2^2$ for all $p, v \in K$.
        Then for all $x, y \in K$ and $\alpha \in [0, 1]$,
        \[ f(\alpha x + (1 - \alpha) y)
           \leq \alpha f(x) + (1 - \alpha) f(y) - \frac{\sigma}{2} \alpha (1 - \alpha) \|x - y\|_2^2. \]
    """,
}


@pytest.mark.parametrize("slip", SLIPS)
def test_the_wrong_form_is_refuted(slip):
    assert [result.verdict for result in occheck.check_text(SLIPS[slip]).results] == [occheck.Verdict.REFUTED]
