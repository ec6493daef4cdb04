import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import PolynomialFeatures

from explorer.numerics.grid import Grid
from explorer.numerics.optimise.design import centred_design, scaled_design
from explorer.numerics.optimise.terms import count_terms, parse_term, polynomial_terms

shapes = st.tuples(st.integers(1, 4), st.integers(1, 5))


def test_terms_are_named_by_rising_degree():
    assert polynomial_terms(2, 2).names == ("x1", "x2", "x1^2", "x1*x2", "x2^2")
    assert parse_term("x2 * x1^2") == (0, 0, 1)
    assert [parse_term(name) for name in ("x0", "x1^0", "y", "x1*", "")] == [None] * 5


@given(shapes)
def test_the_expansion_is_scikit_learns(shape):
    n, degree = shape
    X = np.random.default_rng(0).normal(size=(6, n))
    expected = PolynomialFeatures(degree, include_bias=False).fit_transform(X)
    assert polynomial_terms(n, degree).expand(X) == pytest.approx(expected)
    assert count_terms(n, degree) == expected.shape[1]
    without_x1 = polynomial_terms(n, degree, frozenset({(0,)}))
    assert without_x1.expand(X) == pytest.approx(expected[:, 1:])
    assert without_x1.movable == (degree == 1)


@given(shapes, st.sampled_from(["standard", "mean", "max", "none"]))
def test_every_basis_holds_the_same_polynomials(shape, scaling):
    terms, random = polynomial_terms(*shape), np.random.default_rng(1)
    X, theta = random.normal(2, 1, (9, shape[0])), random.normal(size=(2, len(terms) + 1))
    expected = theta[:, 0] + terms.expand(X) @ theta[:, 1:].T
    for basis, design in scaled_design(X, terms, scaling), centred_design(X, terms, move=True):
        own = basis.from_units(theta)
        assert design @ own.T == pytest.approx(expected)
        assert basis.evaluate(own, X) == pytest.approx(expected)
        assert basis.to_units(own) == pytest.approx(theta)


def test_the_factorised_field_equals_the_plain_one():
    terms, random = polynomial_terms(3, 4), np.random.default_rng(2)
    basis, _ = centred_design(random.normal(3, 1, (20, 3)), terms, move=True)
    theta = random.normal(size=(2, len(terms) + 1))
    grid = Grid(np.array([1.0, 2, 3]), 2, 0, np.linspace(0, 4, 5), np.linspace(1, 2, 3))
    expected = basis.evaluate(theta, grid.points()).T.reshape(2, 3, 5)
    assert basis.on_grid(theta, grid) == pytest.approx(expected)
