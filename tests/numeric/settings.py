"""Hand-built hypotheses of the usual methods, so that these tests do not depend on the reader."""

from occheck.terms import Hypothesis, Op, Reading, Sort, Span, Symbol, lam, make
from occheck.terms.build import (
    L2,
    SPACE,
    TRUE,
    ZERO,
    between,
    both,
    eq,
    forall,
    gradient,
    inner,
    le,
    lt,
    member,
    norm,
    sqrt,
    total,
    variable,
)

T, t, s, i = (variable(name, Sort.INDEX) for name in "Ttsi")
a, b, D, G, eta, sigma = (variable(name, Sort.SCALAR) for name in (*"abDG", r"\eta", r"\sigma"))
u, x, y = (variable(name, Sort.VECTOR) for name in "uxy")
K = variable("K", Sort.SET)
w, g, z = (Symbol(name, Sort.VECTOR, (Sort.INDEX,)) for name in "wgz")
f = Symbol("f", Sort.SCALAR, (Sort.INDEX, Sort.VECTOR))
R = Symbol("R", Sort.SCALAR, (Sort.VECTOR,))
loss = lam(x, f(t, x))
regret = total(t, 1, T, f(t, w(t)) - f(t, u))
linear_regret = total(t, 1, T, inner(z(t), w(t) - u))


def defining(symbol, claim):
    return Hypothesis(claim, Span("", 1), defines=symbol if isinstance(symbol, Symbol) else symbol.value)


def reading(claim, *hypotheses):
    parts = (part if isinstance(part, Hypothesis) else Hypothesis(part, Span("", 1)) for part in hypotheses)
    return Reading(claim, tuple(parts))


def each_round(claim):
    return forall([t], between(1, t, T), claim)


def from_round_one(symbol, claim):
    return defining(symbol, forall([t], le(1, t), claim))


CONSTANTS = (le(1, T), lt(0, D), lt(0, G), lt(0, eta))
DOMAIN = (
    make(Op.CONVEX_SET, K),
    make(Op.CLOSED, K),
    forall([x, y], both(member(x, K), member(y, K)), le(norm(x - y), D)),
    member(w(1), K),
    member(u, K),
)
CONVEX_LOSSES = (each_round(make(Op.CONVEX, loss, SPACE, 0, L2)),)
GRADIENTS = (
    each_round(forall([x], TRUE, make(Op.DIFFERENTIABLE, loss, x))),
    from_round_one(g, eq(g(t), gradient(loss, w(t)))),
    each_round(le(norm(g(t)), G)),
)
TUNED = defining(eta, eq(eta, D / (G * sqrt(T))))
POGD = (
    *CONSTANTS,
    *DOMAIN,
    *CONVEX_LOSSES,
    *GRADIENTS,
    from_round_one(w, eq(w(t + 1), make(Op.PROJECTION, K, w(t) - eta * g(t)))),
)
OGD = (
    *CONSTANTS,
    *CONVEX_LOSSES,
    *GRADIENTS,
    le(norm(u), D),
    defining(w, eq(w(1), ZERO)),
    from_round_one(w, eq(w(t + 1), w(t) - eta * g(t))),
)
LIPSCHITZ = each_round(make(Op.LIPSCHITZ, loss, SPACE, G, L2))


def leader(regulariser):
    objective = lam(x, regulariser + total(s, 1, t, f(s, x)))
    return from_round_one(w, make(Op.MINIMISES, w(t + 1), objective, K))


FTL = (*CONSTANTS, *DOMAIN, *CONVEX_LOSSES, LIPSCHITZ, leader(0))
FTRL = (*CONSTANTS, *DOMAIN, *CONVEX_LOSSES, LIPSCHITZ, leader(norm(x - w(1)) ** 2 / (2 * eta)))
