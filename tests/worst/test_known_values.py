"""Both sides of the answer against worst cases that are known in closed form, or from PEPit 0.5.1."""

from math import sqrt

import pytest

from tests.worst.conftest import worst

KNOWN = [
    ("projected-descent", {"T": 7, "D": 2, "G": 3}, 6 * sqrt(7)),
    ("projected-descent", {"T": 40, "D": 1000, "G": "1/1000"}, sqrt(40)),
    ("projected-descent", {"T": 200, "D": 1, "G": 1}, sqrt(200)),
    ("lazy-projection", {"T": 9, "D": 1, "G": 2}, 6),
    ("strongly-convex", {"T": 3, "mu": 2, "G": 2}, 1 + 1 / 2 + 1 / 3),
    ("gradient-descent", {"T": 6, "L": 3, "R": 2}, 3 * 4 / (4 * 6 + 2)),
    ("gradient-descent", {"T": 50, "L": 1, "R": 1}, 1 / (4 * 50 + 2)),
    ("momentum", {"T": 6, "L": 1, "R": 1}, 2 / (6**2 + 5 * 6 + 6)),
    ("composite", {"T": 5, "L": 1, "R": 1}, 1 / (4 * 5)),
    ("averaged-subgradient", {"T": 9, "G": 2, "R": 3}, 2),
    ("stationary-point", {"T": 4, "L": 1, "Delta": 1}, 4 / (3 * 4)),
    ("frank-wolfe", {"T": 20, "D": 1, "G": 1}, 11.19035),
    ("follow-the-leader", {"T": 10}, 8.00435),
    ("conditional-gradient", {"T": 10, "L": 1, "D": 1}, 0.0782895),
]
KNOWN_RATIOS = [  # the right side depends on the instance, or a constant is left open
    ("contraction", {"T": 6, "mu": 1, "L": 10}, (9 / 11) ** 12 / 0.9**6),
    ("proximal-point", {"T": 8}, 1 / 2),
    ("optimistic", {"T": 5}, 1),
    ("gradient-descent", {"T": 3}, 6 / 14),
]


@pytest.mark.parametrize(("name", "fixed", "left"), KNOWN)
def test_the_instance_and_the_bound_enclose_the_worst_value(name, fixed, left):
    case = worst(name, **fixed)
    assert left * (1 - 5e-4) <= case.left <= left * (1 + 1e-5)
    assert left * (1 - 1e-5) <= case.upper * case.right <= left * (1 + 5e-4)


@pytest.mark.parametrize(("name", "fixed", "ratio"), KNOWN_RATIOS)
def test_the_instance_and_the_bound_enclose_the_worst_ratio(name, fixed, ratio):
    case = worst(name, **fixed)
    assert ratio * (1 - 5e-4) <= case.ratio <= ratio <= case.upper <= ratio * (1 + 5e-4)


def test_a_leader_of_general_convex_losses_is_no_worse_than_one_of_linear_losses():
    general = worst(
        "projected-descent",
        (r"w_{t+1} := \Pi_K(w_t - \eta z_t)", r"w_{t+1} \in \arg\min_{w \in K} \sum_{s=1}^t f_s(w)"),
        T=6,
    )
    assert general.is_settled
    assert general.left == pytest.approx(worst("follow-the-leader", T=6).left, rel=1e-4)


@pytest.mark.parametrize(
    "edits",
    [
        [("f(x^*) \\le", "\\min_x f(x) \\le")],
        [("let $x^* \\in \\arg\\min_x f(x)$", "assume $\\nabla f(x^*) = 0$")],
        [("let $x^* \\in \\arg\\min_x f(x)$", "assume $f(x^*) \\le f(x)$ for all $x$")],
        [("\\|x_0 - x^*\\| \\le R", "\\|x_0 - x^*\\|^2 = R^2")],
        [
            ("and $L$-smooth", "and differentiable"),
            (
                "Assume",
                r"Assume $f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2$"
                " for all $x, y$. Assume",
            ),
        ],
    ],
)
def test_other_ways_to_state_a_problem_give_the_same_bound(edits):
    assert worst("gradient-descent", *edits, T=3).upper == pytest.approx(6 / 14, rel=1e-3)
