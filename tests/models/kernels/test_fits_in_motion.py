"""The approximate fits that kernel models give during a drag, against their exact ones."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.data.dataset import Dataset
from explorer.models.fitting import finish, make_problem
from explorer.models.model import Problem
from explorer.models.settings import Settings
from explorer.numerics.grid import Grid
from explorer.numerics.kernels.cells import cells_of
from explorer.numerics.kernels.kernel import Gaussian
from explorer.numerics.run import Approximate
from explorer.scene.sources import open_source

GRID = Grid(np.zeros(2), 0, 1, np.linspace(-2.5, 2.5, 80), np.linspace(-1.6, 1.6, 60))


def problem_of(source, **settings):
    scene = open_source(source, Settings(settings))
    return replace(make_problem(scene.table, scene.solver_settings), watched=True, hurried=True)


def dragged(problem, name, end):
    """The last fit of a drag that ends at this value, and the problem that follows its release."""
    fit = None
    for value in 1.3 * end, 1.1 * end, end:
        problem = replace(problem, settings=problem.settings.updated({name: value}), previous=fit)
        fit = finish(replace(problem, dragging=True))
    assert isinstance(fit.outcome, Approximate)
    return fit, replace(problem, previous=fit)


@pytest.mark.parametrize(
    ("source", "m", "name", "value", "settings"),
    [
        ("moons", 2000, "sigma", 0.15, {}),
        ("moons", 12_000, "sigma", 0.25, {}),
        ("moons", 12_000, "sigma", 4.0, {}),
        ("moons", 12_000, "C", 100.0, {}),
        ("blobs", 12_000, "sigma", 1.0, {"class_weight": "balanced", "scaling": "standard"}),
    ],
)
def test_an_svm_in_motion_looks_like_the_exact_one(source, m, name, value, settings):
    rough, released = dragged(problem_of(source, points=m, **settings), name, value)
    exact, fresh = finish(released), finish(replace(released, previous=None))
    assert (rough.merged is not None) == (m > 2000)
    assert not isinstance(exact.outcome, Approximate)
    np.testing.assert_allclose(exact.field(GRID), fresh.field(GRID), atol=1e-4)
    assert exact.results()["support_vectors"] == fresh.results()["support_vectors"]

    seen, true = (fit.field(GRID).clip(-2, 2) for fit in (rough, fresh))
    assert np.abs(seen - true).mean() < 0.015
    assert np.mean((seen > 0) != (true > 0)) < 0.005
    assert np.abs(rough.training_scores() - rough.scores(rough.data.X)).max() < 0.03
    assert rough.alpha().sum() == pytest.approx(fresh.alpha().sum(), rel=0.03)
    assert (rough.at_bound() & fresh.at_bound()).sum() > 0.9 * fresh.at_bound().sum()


@pytest.mark.parametrize("epsilon", [0.02, 0.6])
def test_a_regression_in_motion_looks_like_the_exact_one(epsilon):
    problem = problem_of("curve", model="svr", points=9000, scaling="standard")
    rough, released = dragged(problem, "epsilon", epsilon)
    exact, fresh = finish(released), finish(replace(released, previous=None))
    assert rough.merged
    np.testing.assert_allclose(exact.training_scores(), fresh.training_scores(), atol=1e-6)
    for scores in rough.training_scores(), rough.scores(rough.data.X):
        assert np.abs(scores - fresh.training_scores()).max() < 0.03 * rough.data.y.std()
    assert np.mean(np.sign(rough.weights()) != np.sign(fresh.weights())) < 0.03


@pytest.mark.parametrize(("sigma", "error"), [(0.2, 0.1), (0.5, 0.02), (8.0, 0.01)])
def test_kernel_pca_in_motion_looks_like_the_exact_one(sigma, error):
    rough, released = dragged(problem_of("moons", model="kernel-pca", points=3000), "sigma", sigma)
    exact = finish(released)
    assert len(rough.z.centres) < 1500
    np.testing.assert_allclose(rough.found.eigenvalues, exact.found.eigenvalues, rtol=0.03)
    assert rough.found.total == pytest.approx(exact.found.total, rel=0.01)
    size = np.abs(exact.training_scores()).max()
    assert np.abs(rough.field(GRID) - exact.field(GRID)).max() < error * size
    assert np.abs(rough.training_scores() - exact.training_scores()).max() < error * size


def test_a_run_that_is_cut_short_or_held_at_a_step_is_never_approximated():
    problem = replace(problem_of("moons", points=1500), dragging=True)
    cut_short = replace(problem, settings=problem.settings.updated({"iterations": 2}))
    for each in cut_short, replace(problem, hurried=False):
        assert not isinstance(finish(each).outcome, Approximate)


@given(st.integers(0, 999), st.integers(1, 2), st.floats(0.05, 50), st.sampled_from([0, 1e9]))
def test_a_cell_holds_close_points_of_one_kind(seed, n, widest, offset):
    random = np.random.default_rng(seed)
    X, kinds = offset + random.normal(size=(300, n)).round(seed % 3), random.integers(3, size=300)
    cells = cells_of(X, widest, 40, 300, kinds).with_sparse_split(50)
    assert (cells.counts == np.bincount(cells.of)).all()
    assert (cells.of[cells.first] == np.arange(len(cells))).all()
    assert (kinds[cells.first][cells.of] == kinds).all()
    assert np.abs(X - cells.means(X)[cells.of]).max() <= widest


@given(st.integers(0, 999), st.integers(1, 2), st.floats(0.02, 50), st.booleans())
def test_rough_sums_have_two_digits(seed, n, sigma, flat):
    random, kernel = np.random.default_rng(seed), Gaussian(sigma)
    X, weights = random.normal(size=(400, n)), random.normal(size=(200, 2))
    X[:, -1] *= not flat
    exact = kernel(X, X[:200]) @ weights
    assert np.abs(kernel.rough_sums(X[:200], weights, X) - exact).max() < 0.02 * np.abs(exact).max()


def awkward_points(kind, n):
    X = np.random.default_rng(5).normal(size=(7200, n))
    if kind == "repeated":
        return X.round()
    if kind == "on a line":
        X[:, 1:] = 3
    if kind == "outlier":
        X[0] = 1e7
    return X + 1e9 if kind == "far away" else X


@pytest.mark.parametrize("kind", ["repeated", "on a line", "outlier", "far away"])
@pytest.mark.parametrize(("model", "n"), [("svm", 1), ("svm", 2), ("svr", 1), ("kernel-pca", 2)])
def test_awkward_points_can_be_dragged_over(model, n, kind):
    X = awkward_points(kind, n)
    y = np.sin(X[:, 0] - X[1, 0]) + np.random.default_rng(6).normal(0, 0.2, len(X))
    y = {"svm": (y > 0).astype(int), "svr": y, "kernel-pca": None}[model]
    classes = (0, 1) if model == "svm" else ()
    data = Dataset(X, y, ("a", "b")[:n], np.arange(len(X)), classes=classes, colours=classes)
    problem = Problem(data, Settings({"model": model, "scaling": "none"}), hurried=True)
    rough, released = dragged(problem, "sigma", 1.0)
    seen, true = (fit.training_scores().clip(-2, 2) for fit in (rough, finish(released)))
    assert np.abs(seen - true).mean() < 0.03
