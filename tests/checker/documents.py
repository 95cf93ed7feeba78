"""Small documents that the tests of the checker, the reports and the command line share."""

SCALARS = r"""Let $a > 0$ and $b > 0$. Then
\[ 2ab \le a^2 + b^2. \]
"""

SLIP = r"""Let $a > 0$ and $b > 0$. Then
\[ 2ab \le a^2 + b^2. \]
We also have
\[ (a + b)^2 = a^2 + 2ab + b. \]
"""

UNREADABLE = r"""Let $a > 0$. Then
\[ \int_0^a e^{x^2} \, dx \le a^2. \]
"""

CONTRADICTORY = r"""Let $a > 1$.
Assume that $a < 0$.
Then
\[ a^2 \le -5. \]
"""

DESCENT = r"""Let $K \subseteq \mathbb{R}^d$ be a nonempty closed convex set. Let $T \ge 1$ and $\eta > 0$.
Let $g_1, \dots, g_T \in \mathbb{R}^d$, let $w_1 \in K$, and define $w_{t+1} := \Pi_K(w_t - \eta g_t)$.
\begin{theorem}\label{thm:descent}
For every $u \in K$,
\[ \sum_{t=1}^T \langle g_t, w_t - u \rangle
   \le \frac{\|w_1 - u\|_2^2}{2\eta} + \frac{\eta}{2} \sum_{t=1}^T \|g_t\|_2^2. \]
\end{theorem}
\begin{proof}
Fix $u \in K$. We have
\begin{align*}
\|w_{t+1} - u\|_2^2 &\le \|w_t - \eta g_t - u\|_2^2 \\
&= \|w_t - u\|_2^2 - 2 \eta \langle g_t, w_t - u \rangle + \eta^2 \|g_t\|_2^2.
\end{align*}
\end{proof}
"""
