import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import pairwise

from explorer.models.kernels.kernel_sum import KernelSum
from explorer.numerics.grid import Grid
from explorer.numerics.kernels.kernel import KERNELS, Gaussian, Kernel, Linear, Polynomial, Sigmoid
from explorer.numerics.kernels.low_rank import pivoted_cholesky
from explorer.numerics.scaling import fit_scaling

REFERENCES = {
    Gaussian(0.7): lambda X, Z: pairwise.rbf_kernel(X, Z, gamma=0.5 / 0.7**2),
    Linear(): pairwise.linear_kernel,
    Polynomial(5): lambda X, Z: pairwise.polynomial_kernel(X, Z, degree=5, gamma=1, coef0=1),
    Sigmoid(0.4, -1): lambda X, Z: pairwise.sigmoid_kernel(X, Z, gamma=0.4, coef0=-1),
}
seeds = st.integers(0, 2**32 - 1)


@pytest.mark.parametrize("kernel", REFERENCES, ids=repr)
def test_values_diagonal_and_sums_match_scikit_learn(kernel):
    rng = np.random.default_rng(0)
    X, Z, weights = rng.normal(size=(700, 3)), rng.normal(size=(600, 3)), rng.normal(size=(700, 2))
    K = REFERENCES[kernel](X, Z)
    assert np.allclose(kernel(X, Z), K, rtol=1e-9, atol=1e-12)
    assert kernel.diagonal(X) == pytest.approx(REFERENCES[kernel](X, X).diagonal())
    assert kernel.sums(X, weights, Z) == pytest.approx(K.T @ weights)
    assert kernel.sums(X, weights[:, 0], Z) == pytest.approx(K.T @ weights[:, 0])


@pytest.mark.parametrize("kind", KERNELS.values())
@settings(max_examples=15)
@given(seeds, st.integers(1, 4))
def test_each_fast_kernel_equals_its_formula(kind, seed, n):
    rng = np.random.default_rng(seed)
    draws = {name: (rng.uniform(*p.span), p.whole) for name, p in kind.parameters().items()}
    kernel = kind(**{name: round(x) if whole else x for name, (x, whole) in draws.items()})
    X, Z = rng.normal(size=(9, n)), rng.normal(size=(7, n))
    assert np.allclose(kernel(X, Z), Kernel.__call__(kernel, X, Z), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("sigma", [0.1, 1, 30])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_a_sum_of_many_gaussians_in_a_plane_keeps_its_digits(sigma, offset):
    rng = np.random.default_rng(0)
    X, weights = offset + rng.normal(size=(1600, 2)), rng.normal(size=1500)
    expected = weights @ pairwise.rbf_kernel(X[:1500] - offset, X - offset, gamma=0.5 / sigma**2)
    assert np.abs(Gaussian(sigma).sums(X[:1500], weights, X) - expected).max() < 1e-11


@pytest.mark.parametrize("spread", [1, 1e9])
def test_the_gaussian_is_exact_between_near_points_far_from_the_origin(spread):
    X = 1e9 + np.array([[-spread, 0], [0, 0], [0.5, 0]])
    assert Gaussian(0.5)(X, X)[1:, 1:] == pytest.approx(np.exp([[0, -0.5], [-0.5, 0]]), rel=1e-9)


@pytest.mark.parametrize("kernel", [*REFERENCES, Gaussian(0.02), Gaussian(30)], ids=repr)
@settings(max_examples=12)
@given(seeds, st.sampled_from([0, 1, 5, 300]), st.integers(2, 4), st.sampled_from([0, 1e9]))
def test_the_field_equals_the_sum_at_each_node(kernel, seed, count, n, offset):
    rng = np.random.default_rng(seed)
    units = 10.0 ** rng.integers(-2, 5, n)
    X = offset + units * rng.normal(size=(300, n))
    scaling = fit_scaling(X, "standard")
    weights = rng.normal(size=(count, 2)) * (rng.random((count, 2)) < 0.7)
    g = KernelSum(kernel, scaling, scaling(X[:count]), weights, rng.normal(size=2))
    across, up = rng.permutation(n)[:2]
    xs, ys = (offset + units[j] * np.linspace(-3, 2, k) for j, k in ((across, 90), (up, 70)))
    grid = Grid(X[0], across, up, xs, ys)
    expected = g(grid.points()).T.reshape(2, 70, 90)
    assert np.abs(g.field(grid) - expected).max() <= 3e-7 * np.abs(expected).max()


def test_the_field_survives_large_weights_that_cancel():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(200, 2))
    centres, weights = np.vstack([X, X + 1e-7]), np.repeat([1e6, -1e6], 200)[:, None]
    g = KernelSum(Gaussian(1), fit_scaling(X, "none"), centres, weights, np.zeros(1))
    grid = Grid(np.zeros(2), 0, 1, np.linspace(-3, 3, 150), np.linspace(-3, 3, 120))
    assert np.abs(g.field(grid).ravel() - g(grid.points()).ravel()).max() < 1e-5


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(1), Polynomial(4)], ids=repr)
def test_the_explicit_features_have_the_kernel_as_their_dot_product(kernel):
    X = np.random.default_rng(2).normal(size=(20, 3))
    phi = kernel.features(X)
    assert phi.shape[1] == kernel.dimension(3)
    assert phi @ phi.T == pytest.approx(kernel(X, X))


def test_pivoted_cholesky_finds_the_rank_or_gives_up():
    X = np.random.default_rng(3).normal(size=(80, 2))
    G = returned(pivoted_cholesky(Polynomial(3), X, most=50))
    assert G.shape == (80, 10)
    assert np.allclose(G @ G.T, Polynomial(3)(X, X))
    assert returned(pivoted_cholesky(Gaussian(0.1), X, most=50)) is None


def returned(generator):
    with pytest.raises(StopIteration) as end:
        while True:
            next(generator)
    return end.value.value


@pytest.mark.parametrize("sigma", [0.02, 0.5, 20])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_a_curve_of_many_gaussians_is_their_plain_sum(sigma, offset):
    random = np.random.default_rng(0)
    centres, weights = offset + random.normal(size=(700, 1)), random.normal(size=(700, 2))
    X = offset + np.linspace(-3, 3, 300)[:, None]
    expected = np.exp(-((X - centres.T) ** 2) / (2 * sigma**2)) @ weights
    np.testing.assert_allclose(Gaussian(sigma).sums(centres, weights, X), expected, atol=1e-8)
