"""Each way of holding a Gaussian Gram matrix, against scikit-learn's kernel."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from explorer.numerics.kernels.gram import Doubled, computed
from explorer.numerics.kernels.kernel import Gaussian


@pytest.mark.parametrize("m", [90, 1300])
@pytest.mark.parametrize("n", [1, 2, 3, 70])
@pytest.mark.parametrize("width", [0.002, 2])
def test_blocks_and_products_are_those_of_the_whole_matrix(m, n, width):
    rng, sigma = np.random.default_rng([m, n]), width * n**0.5
    X = rng.normal(size=(m, n))
    K, gram = rbf_kernel(X, gamma=0.5 / sigma**2), computed(Gaussian(sigma), X + 1000)
    some, every = np.sort(rng.integers(m, size=m // 7)), np.arange(m)
    for rows in some, every[9:], every[1:], every, some:  # the later ones may come from the cache
        weights = rng.normal(size=len(rows))
        product = gram.times(rows, weights, again=rows % 2 == 0)
        assert np.abs(product - weights @ K[rows]).max() < 1e-8
        assert np.abs(gram.block(rows) - K[np.ix_(rows, rows)]).max() < 1e-8


def test_a_regression_takes_each_point_twice():
    X = np.random.default_rng(0).normal(size=(40, 3))
    K, gram = rbf_kernel(X.repeat(2, axis=0), gamma=0.5), Doubled(computed(Gaussian(1.0), X))
    for rows in np.arange(80), np.arange(40), np.array([0, 1, 5, 78]):
        assert gram.block(rows) == pytest.approx(K[np.ix_(rows, rows)])
