from fractions import Fraction

import pytest
from latex2mathml.converter import convert

from occheck.kernel.axioms import LAWS
from occheck.terms import Op, Sort, Symbol, fresh, lam, make, number
from occheck.terms import build as b
from occheck.terms.latex import latex

t, i, T = (b.variable(name, Sort.INDEX) for name in "tiT")
a, D, G, eta = (b.variable(name, Sort.SCALAR) for name in ("a", "D", "G", r"\eta"))
x, y, star = (b.variable(name, Sort.VECTOR) for name in ("x", "y", "x^*"))
w, g = (Symbol(name, Sort.VECTOR, (Sort.INDEX,)) for name in "wg")
f = Symbol("f", Sort.SCALAR, (Sort.INDEX, Sort.VECTOR))
K, N = b.variable("K", Sort.SET), b.variable(r"\|\cdot\|", Sort.NORM)
losses = b.total(t, 1, T, f(t, x))
least = make(Op.MIN, lam(x, f(t, x)), K)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (w(t) - eta * g(t + 1), r"w_t - \eta g_{t+1}"),
        (a - (D - G), "a - (D - G)"),
        (-(a + D), "-(a + D)"),
        (a * -D, "-a D"),
        ((-a) ** 2, "(-a)^2"),
        (number(-2) ** T, "(-2)^T"),
        (a * 2 * 3, r"a \cdot 2 \cdot 3"),
        (D / (G * b.sqrt(T)), r"\frac{D}{G \sqrt{T}}"),
        (T ** Fraction(-3, 4), r"\frac{1}{T^{3/4}}"),
        ((a / D) ** 2, r"\left(\frac{a}{D}\right)^2"),
        (eta / 2 * losses, r"\frac{\eta}{2} \sum_{t=1}^{T} f_t(x)"),
        (losses**2, r"\left(\sum_{t=1}^{T} f_t(x)\right)^2"),
        (losses + f(t, x), r"\sum_{s=1}^{T} f_s(x) + f_t(x)"),
        (least + a, r"(\min_{x \in K} f_t(x)) + a"),
        (b.gradient(lam(x, f(t, x)), w(t)), r"\nabla f_t(w_t)"),
        (b.norm(x - star) ** 2, r"\|x - x^*\|_2^2"),
        (b.norm(x, b.dual(N)), r"\|x\|_*"),
        (b.total(t, 1, b.DIMENSION, b.coord(x + y, t)), r"\sum_{i=1}^{d} (x + y)(i)"),
        (b.between(0, a, 1), r"0 \le a \le 1"),
        (make(Op.CONVEX, lam(x, f(t, x)), K, 0, b.L2), r"f_t \text{ is convex} \text{ on } K"),
        (make(Op.MINIMISES, y, lam(x, f(t, x)), b.SPACE), r"y \in \operatorname{argmin}_{x} f_t(x)"),
        (
            b.forall([t], b.between(1, t, T), b.le(b.norm(g(t)), G)),
            r"\|g_t\|_2 \le G \text{ for all } t \in \{1, \dots, T\}",
        ),
        (
            b.forall([x, y], b.both(b.member(x, K), b.member(y, K)), b.le(b.norm(x - y), D)),
            r"\|x - y\|_2 \le D \text{ for all } x, y \in K",
        ),
    ],
)
def test_terms_read_as_a_mathematician_writes_them(term, expected):
    assert latex(term) == expected


def test_bracketed_shows_where_a_sum_ends():
    assert latex(losses - eta * a, bracketed=True) == r"\left(\sum_{t=1}^{T} f_t(x)\right) - (\eta a)"


def test_different_symbols_never_share_a_name():
    again = Symbol("x", Sort.VECTOR, (), 1)()
    assert latex(x + again + fresh(Sort.VECTOR)) == r"x + x^{\prime} + y"
    assert latex(b.eq(b.variable("d", Sort.INDEX), b.DIMENSION)) == r"d = \mathrm{dim}"


@pytest.mark.parametrize("bracketed", [False, True])
def test_every_law_prints_as_distinct_well_formed_latex(bracketed):
    printed = [latex(statement, bracketed=bracketed) for statement in LAWS.values()]
    assert len(set(printed)) == len(LAWS)
    for text in printed:
        assert "#" not in text
        assert text.count("{") == text.count("}")
        assert "\\" not in convert(text)
