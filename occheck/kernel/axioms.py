"""Every statement that the kernel believes without proof.

The free symbols of a law are schematic: a certificate may put any term of the right sort for them.
"""

from __future__ import annotations

from typing import NamedTuple

from occheck.terms import Op, Sort, Symbol, Term, lam, make
from occheck.terms.build import (
    DIMENSION,
    L1,
    L2,
    LINF,
    SIMPLEX,
    SPACE,
    ZERO,
    absolute,
    between,
    both,
    coord,
    dual,
    eq,
    exp,
    forall,
    gradient,
    implies,
    inner,
    le,
    log,
    lt,
    member,
    norm,
    total,
    variable,
)


class Law(NamedTuple):
    name: str
    statement: Term


a, b, c, sigma = (variable(name, Sort.SCALAR) for name in ("a", "b", "c", r"\sigma"))
i, j, m, n, p, q = (variable(name, Sort.INDEX) for name in "ijmnpq")
g, x, y = (variable(name, Sort.VECTOR) for name in "gxy")
A, B = (variable(name, Sort.MATRIX) for name in "AB")
P, Q, R = (variable(name, Sort.CLAIM) for name in "PQR")
K, N = variable("K", Sort.SET), variable("N", Sort.NORM)
f = lam(x, Symbol("f", Sort.SCALAR, (Sort.VECTOR,))(x))
u, v = (Symbol(name, Sort.SCALAR, (Sort.INDEX,)) for name in "uv")
w = Symbol("w", Sort.SCALAR, (Sort.INDEX, Sort.INDEX))
z = Symbol("z", Sort.VECTOR, (Sort.INDEX,))
phi = Symbol(r"\phi", Sort.SCALAR, (Sort.SCALAR,))
H = Symbol("H", Sort.CLAIM, (Sort.INDEX,))

_always = both()
_range = make(Op.RANGE, m, n)
_x_and_y_in_K = both(member(x, K), member(y, K))
_segment = both(_x_and_y_in_K, between(0, a, 1))
_mixture = a * x + (1 - a) * y
_convex_set = make(Op.CONVEX_SET, K)
_convex = make(Op.CONVEX, f, K, sigma, N)
_subgradient = make(Op.SUBGRADIENT, g, f, K, x)
_differentiable = make(Op.DIFFERENTIABLE, f, x)
_smooth = make(Op.SMOOTH, f, K, c, N)
_chord = le(phi(c * a + (1 - c) * b), c * phi(a) + (1 - c) * phi(b))
_squared_distance = norm(y - x, N) ** 2


def _each(claim: Term) -> Term:
    return forall([i], between(m, i, n), claim)


def _sum(body: Term) -> Term:
    return total(i, m, n, body)


def _iff(left: Term, right: Term) -> Term:
    return make(Op.AND, implies(left, right), implies(right, left))


def _curved_on(where: Term) -> Term:
    curvature = inner(make(Op.MATVEC, make(Op.HESSIAN, f, x), y), y)
    return both(
        forall([x], where, make(Op.TWICE_DIFFERENTIABLE, f, x)),
        forall([x, y], where, le(sigma * norm(y, N) ** 2, curvature)),  # y is any direction, not only a point
    )


_interior = both(member(x, SIMPLEX), forall([i], between(1, i, DIMENSION), lt(0, coord(x, i))))
_weights = both(_each(le(0, u(i))), eq(_sum(u(i)), 1))
_average = both(_convex_set, _weights, _each(member(z(i), K)))

LOGIC = (
    Law("cases", implies(make(Op.AND, make(Op.OR, P, Q), implies(P, R), implies(Q, R)), R)),
    Law("order", make(Op.OR, le(a, b), lt(b, a))),
    Law("contradiction", implies(lt(0, 0), P)),
    Law(
        "induction",
        implies(
            make(Op.AND, H(m), forall([i], make(Op.AND, le(m, i), H(i)), H(i + 1))),
            forall([i], le(m, i), H(i)),
        ),
    ),
)

DEFINITIONS = (
    Law("reciprocal", implies(make(Op.NE, a, 0), eq(a * a**-1, 1))),
    Law("inner product", eq(inner(x, y), total(i, 1, DIMENSION, coord(x, i) * coord(y, i)))),
    Law("l1 norm", eq(norm(x, L1), total(i, 1, DIMENSION, absolute(coord(x, i))))),
    Law(
        "maximum norm",
        _iff(le(norm(x, LINF), c), forall([i], between(1, i, DIMENSION), le(absolute(coord(x, i)), c))),
    ),
    Law("equal vectors", implies(le(norm(x - y, N), 0), eq(x, y))),
    Law(
        "equal matrices",
        implies(forall([x], _always, eq(make(Op.MATVEC, A, x), make(Op.MATVEC, B, x))), eq(A, B)),
    ),
    Law("convex set", _iff(_convex_set, forall([x, y, a], _segment, member(_mixture, K)))),
    Law(
        "convexity",
        _iff(
            _convex,
            forall(
                [x, y, a],
                _segment,
                le(f(_mixture), a * f(x) + (1 - a) * f(y) - sigma / 2 * a * (1 - a) * _squared_distance),
            ),
        ),
    ),
    Law(
        "Lipschitz bound",
        _iff(
            make(Op.LIPSCHITZ, f, K, c, N),
            forall([x, y], _x_and_y_in_K, le(f(x) - f(y), c * norm(x - y, N))),
        ),
    ),
    Law(
        "smoothness",
        _iff(
            _smooth,
            make(
                Op.AND,
                forall([x], member(x, K), _differentiable),
                forall(
                    [x, y],
                    _x_and_y_in_K,
                    le(norm(gradient(f, x) - gradient(f, y), dual(N)), c * norm(x - y, N)),
                ),
            ),
        ),
    ),
    Law("subgradient", _iff(_subgradient, forall([y], member(y, K), le(f(x) + inner(g, y - x), f(y))))),
    Law(
        "infimum",
        implies(
            both(make(Op.NONEMPTY, K), forall([x], member(x, K), le(c, f(x)))), le(c, make(Op.INF, f, K))
        ),
    ),
    Law(
        "infimum over indices",
        implies(
            both(make(Op.NONEMPTY, _range), forall([i], member(i, _range), le(c, u(i)))),
            le(c, make(Op.INF, lam(i, u(i)), _range)),
        ),
    ),
)

AXIOMS = (
    Law("sum of inequalities", implies(_each(le(0, u(i))), le(0, _sum(u(i))))),
    Law("sum of vector equations", implies(_each(eq(z(i), ZERO)), eq(_sum(z(i)), ZERO))),
    Law("order of summation", eq(_sum(total(j, p, q, w(i, j))), total(j, p, q, _sum(w(i, j))))),
    Law("comparing squares", implies(both(le(0, b), le(a**2, b**2)), le(a, b))),
    Law("triangle inequality", le(norm(x + y, N), norm(x, N) + norm(y, N))),
    Law("Hoelder's inequality", le(inner(x, y), norm(x, dual(N)) * norm(y, N))),
    Law("Cauchy-Schwarz", le(_sum(u(i) * v(i)) ** 2, _sum(u(i) ** 2) * _sum(v(i) ** 2))),
    Law("tangent of exp", le(1 + a, exp(a))),
    Law("exp below zero", implies(le(a, 0), le(exp(a), 1 + a + a**2 / 2))),
    Law("exp below one", implies(le(a, 1), le(exp(a), 1 + a + a**2))),
    Law(
        "Hoeffding's lemma",
        implies(
            both(_weights, _each(between(a, v(i), b))),
            le(_sum(u(i) * exp(c * v(i))), exp(c * _sum(u(i) * v(i)) + c**2 * (b - a) ** 2 / 8)),
        ),
    ),
    Law("average in a convex set", implies(_average, member(_sum(u(i) * z(i)), K))),
    Law(
        "Jensen's inequality",
        implies(both(_convex, le(0, sigma), _average), le(f(_sum(u(i) * z(i))), _sum(u(i) * f(z(i))))),
    ),
    Law(
        "Jensen's inequality for numbers",
        implies(
            both(forall([a, b, c], between(0, c, 1), _chord), _weights),
            le(phi(_sum(u(i) * v(i))), _sum(u(i) * phi(v(i)))),
        ),
    ),
    Law(
        "nearest point",
        implies(
            both(make(Op.CLOSED, K), make(Op.NONEMPTY, K)),
            make(Op.MINIMISES, make(Op.PROJECTION, K, y), lam(x, norm(x - y, L2) ** 2), K),
        ),
    ),
    Law(
        "first-order optimality",
        implies(
            both(_convex_set, make(Op.MINIMISES, x, f, K), _differentiable, member(y, K)),
            le(0, inner(gradient(f, x), y - x)),
        ),
    ),
    Law(
        "gradient inequality",
        implies(
            both(_convex, _differentiable, _x_and_y_in_K),
            le(f(x) + inner(gradient(f, x), y - x) + sigma / 2 * _squared_distance, f(y)),
        ),
    ),
    Law(
        "subgradient inequality",
        implies(
            both(_convex, _convex_set, _subgradient, _x_and_y_in_K),
            le(f(x) + inner(g, y - x) + sigma / 2 * _squared_distance, f(y)),
        ),
    ),
    Law(
        "monotone gradient criterion",
        implies(
            both(
                _convex_set,
                forall([x], member(x, K), _differentiable),
                forall(
                    [x, y],
                    _x_and_y_in_K,
                    le(sigma * _squared_distance, inner(gradient(f, y) - gradient(f, x), y - x)),
                ),
            ),
            _convex,
        ),
    ),
    Law("Hessian criterion", implies(both(_convex_set, _curved_on(member(x, K))), _convex)),
    Law(
        "Hessian criterion on the simplex",
        implies(
            both(make(Op.CONTINUOUS, f, SIMPLEX), _curved_on(_interior)),
            make(Op.CONVEX, f, SIMPLEX, sigma, N),
        ),
    ),
    Law(
        "continuity of entropy",
        make(Op.CONTINUOUS, lam(x, total(i, 1, DIMENSION, coord(x, i) * log(coord(x, i)))), SIMPLEX),
    ),
    Law(
        "descent lemma",
        implies(
            both(_smooth, _convex_set, _x_and_y_in_K),
            le(absolute(f(y) - f(x) - inner(gradient(f, x), y - x)), c / 2 * _squared_distance),
        ),
    ),
    Law(
        "subgradients of a Lipschitz function",
        implies(
            both(make(Op.LIPSCHITZ, f, SPACE, c, N), make(Op.SUBGRADIENT, g, f, SPACE, x)),
            le(norm(g, dual(N)), c),
        ),
    ),
)

LAWS = {law.name: law.statement for law in (*LOGIC, *DEFINITIONS, *AXIOMS)}
