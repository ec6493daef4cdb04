import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import expit

from explorer.numerics.grid import Grid
from explorer.numerics.optimise.costs import LinearCost, LogisticCost, SquaredLogisticCost
from explorer.numerics.optimise.design import Design

# J as the textbook writes it, with y as 0 or 1.
LOSSES = {
    LinearCost: lambda z, y: (z - (2 * y - 1)) ** 2 / 2,
    LogisticCost: lambda z, y: -y * np.log(expit(z)) - (1 - y) * np.log(expit(-z)),
    SquaredLogisticCost: lambda z, y: (expit(z) - y) ** 2 / 2,
}


def posed(kind, seed, m=30):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(m, 3)), random.integers(2, size=m)
    return kind(Design(X), 2.0 * y - 1, np.array([0, 2.0, 2, 2])), X, y, random.normal(size=4)


@pytest.mark.parametrize("kind", LOSSES)
@pytest.mark.parametrize("m", [2, 30, 40_000])
def test_the_cost_is_the_textbooks(kind, m):
    cost, X, y, theta = posed(kind, 0, m)
    expected = LOSSES[kind](theta[0] + X @ theta[1:], y).mean() + theta[1:] @ theta[1:] / m
    assert cost(theta)[0] == pytest.approx(expected, rel=1e-12)
    grid = Grid(theta + np.array([9, 0, 9, 0]), 2, 0, np.array([7, theta[2]]), theta[:1])
    assert cost.on_grid(grid)[0, 1] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("kind", LOSSES)
@given(seed=st.integers(0, 10**6))
def test_derivatives_match_finite_differences(kind, seed):
    cost, _, _, theta = posed(kind, seed)
    assert cost(theta)[1] == pytest.approx(approx_fprime(theta, lambda t: cost(t)[0]), abs=1e-5)
    assert cost.hessian(theta) == pytest.approx(
        approx_fprime(theta, lambda t: cost(t)[1]), abs=1e-5
    )


@pytest.mark.parametrize("kind", LOSSES)
@given(seed=st.integers(0, 10**6))
def test_no_curvature_exceeds_the_bounds(kind, seed):
    cost, _, _, theta = posed(kind, seed)
    assert np.linalg.eigvalsh(cost.hessian(theta))[-1] <= cost.steepest * (1 + 1e-12)
    for rows in np.arange(30).reshape(-1, 3):
        assert cost.sample(rows).steepest <= cost.steepest_of_batch(3) * (1 + 1e-12)


def test_the_log_loss_is_exact_where_the_sigmoid_saturates():
    cost = LogisticCost(Design(np.array([[1.0], [1.0]])), np.array([1.0, -1.0]), np.zeros(2))
    value, gradient = cost(np.array([0, 1e4]))
    assert (value, *gradient) == (5e3, 0.5, 0.5)
