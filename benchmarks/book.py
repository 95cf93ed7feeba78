"""A book of any length in which no two steps are the same. Usage: book.py STEPS > book.tex"""

import sys
from string import Template

STEPS_PER_CHAPTER = 20
# Every formula depends on the chapter's own constants. The last step is false.
CHAPTER = Template(
    r"""
\section{Chapter @c}
Let $K \subseteq \mathbb{R}^d$ be a nonempty closed convex set of diameter at most $D$, where $D > 0$.
Let $T \ge 1$, and let $f_1, \dots, f_T : \mathbb{R}^d \to \mathbb{R}$ be convex and differentiable.
Assume that $\|\nabla f_t(x)\|_2 \le G$ for all $x \in K$ and all $t$, where $G > 0$.
Let $\eta > 0$ and $x_1 \in K$. Define
\begin{align*}
g_t &:= \nabla f_t(x_t), \\
z_{t+1} &:= x_t - @c \eta g_t, \\
x_{t+1} &:= \Pi_K(z_{t+1}).
\end{align*}
\begin{theorem}
For every $u \in K$,
\[ \sum_{t=1}^T (f_t(x_t) - f_t(u)) \le \frac{D^2}{@twice \eta} + \frac{@c \eta T G^2}{2}. \]
\end{theorem}
\begin{proof}
Fix $u \in K$. We have
\begin{align*}
\|x_{t+1} - u\|_2^2 + @c &\le \|z_{t+1} - u\|_2^2 + @c \\
&= \|x_t - @c \eta g_t - u\|_2^2 + @c \\
&= \|x_t - u\|_2^2 - @twice \eta \langle g_t, x_t - u \rangle + @square \eta^2 \|g_t\|_2^2 + @c.
\end{align*}
Hence
\begin{align*}
@c (f_t(x_t) - f_t(u)) &\le @c \langle g_t, x_t - u \rangle \\
&\le \frac{\|x_t - u\|_2^2 - \|x_{t+1} - u\|_2^2}{2 \eta} + \frac{@square \eta}{2} \|g_t\|_2^2 \\
&\le \frac{\|x_t - u\|_2^2 - \|x_{t+1} - u\|_2^2}{2 \eta} + \frac{@square \eta G^2}{2}.
\end{align*}
Summing over the rounds gives
\begin{align*}
\sum_{t=1}^T (f_t(x_t) - f_t(u))
&\le \frac{\|x_1 - u\|_2^2 - \|x_{T+1} - u\|_2^2}{@twice \eta} + \frac{@c \eta T G^2}{2} \\
&\le \frac{\|x_1 - u\|_2^2}{@twice \eta} + \frac{@c \eta T G^2}{2} \\
&\le \frac{D^2}{@twice \eta} + \frac{@c \eta T G^2}{2}.
\end{align*}
\end{proof}
Let $p, q \in \mathbb{R}^d$. Let $a > 0$ and $b > 0$. Then
\[ \|p + @c q\|_2^2 = \|p\|_2^2 + @twice \langle p, q \rangle + @square \|q\|_2^2, \]
\[ \langle p, q \rangle \le \frac{\|p\|_2^2}{@twice} + \frac{@c}{2} \|q\|_2^2, \]
\[ \|p + @c q\|_2 \le \|p\|_2 + @c \|q\|_2, \]
\[ @c \langle p, q \rangle \le @c \|p\|_1 \|q\|_\infty, \]
\[ @twice a b \le a^2 + @square b^2, \]
\[ \frac{a}{b} + \frac{@square b}{a} \ge @twice, \]
\[ \log(1 + @c a) \le @c a, \]
\[ \exp(@c a) \ge 1 + @c a, \]
\[ (a - @c b)(a + @c b) = a^2 - @square b^2, \]
\[ (a + @c b)^2 = a^2 - @twice a b + @square b^2. \]
""".replace("$", "$$").replace("@", "$")
)


def book(steps: int) -> str:
    constants = range(2, 2 + steps // STEPS_PER_CHAPTER)
    chapters = "".join(CHAPTER.substitute(c=c, twice=2 * c, square=c * c) for c in constants)
    preamble = (
        "\\documentclass{article}\n\\usepackage{amsmath,amssymb,amsthm}\n\\newtheorem{theorem}{Theorem}\n"
    )
    return f"{preamble}\\begin{{document}}{chapters}\\end{{document}}\n"


if __name__ == "__main__":
    print(book(int(sys.argv[1])), end="")
