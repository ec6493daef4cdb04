import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_circles
from sklearn.decomposition import KernelPCA

import explorer
from explorer.errors import DataError, SettingError
from explorer.models.fit import Progress
from explorer.models.fitting import last, make_problem, solve
from explorer.models.model import Problem
from explorer.models.settings import Settings
from explorer.numerics.grid import Grid
from explorer.numerics.kernels import lanczos
from explorer.numerics.run import Approximate
from tests.unlabelled import fit_points, table_of

RINGS, RING = make_circles(400, noise=0.04, factor=0.3, random_state=0)


def pca(X, **settings):
    return fit_points(X, "kernel-pca", **settings)


@pytest.mark.parametrize("m", [30, 600])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"sigma": 0.5}, {"kernel": "rbf", "gamma": 2}),
        ({"kernel": "gaussian(0.5)"}, {"kernel": "rbf", "gamma": 2}),
        ({"kernel": "linear"}, {"kernel": "linear"}),
        ({"kernel": "polynomial", "power": 3}, {"kernel": "poly", "gamma": 1}),
        ({"kernel": "sigmoid"}, {"kernel": "sigmoid", "gamma": 1, "coef0": 0}),
    ],
)
def test_eigenvalues_and_components_match_scikit_learn_signs_included(m, ours, theirs):
    X, fresh = np.split(np.random.default_rng(m).normal(0.3, size=(m + 9, 3)), [m])
    fit, rival = pca(X, components=3, **ours), KernelPCA(3, eigen_solver="dense", **theirs).fit(X)
    np.testing.assert_allclose(fit.results()["eigenvalues"], rival.eigenvalues_, rtol=1e-9)
    np.testing.assert_allclose(fit.predict(fresh), rival.transform(fresh), atol=1e-5)
    np.testing.assert_allclose(fit.training_scores(), rival.transform(X), atol=1e-5)


@given(st.integers(0, 10**6), st.integers(5, 300), st.floats(0.05, 20))
def test_components_are_centred_and_uncorrelated_with_the_eigenvalues_as_squares(seed, m, sigma):
    X = np.random.default_rng(seed).normal(size=(m, 2))
    fit = pca(X, sigma=sigma)
    Z = fit.predict(X)
    np.testing.assert_allclose(Z.mean(axis=0), 0, atol=1e-8)
    np.testing.assert_allclose(Z.T @ Z, np.diag(fit.eigenvalues), atol=1e-6 * fit.eigenvalues[0])


def test_rings_come_apart():
    first = pca(RINGS, sigma=0.25).training_scores()[:, 0]
    low, high = sorted([first[RING == 0], first[RING == 1]], key=np.mean)
    assert low.max() < high.min()


def test_equal_eigenvalues_are_both_found():
    angles = np.linspace(0, 2 * np.pi, 300, endpoint=False)
    first, second = pca(np.column_stack([np.cos(angles), np.sin(angles)])).eigenvalues
    assert first == pytest.approx(second, rel=1e-10)


def test_the_linear_kernel_is_exact_far_from_the_origin():
    exact = np.linalg.svd(RINGS - RINGS.mean(axis=0), compute_uv=False) ** 2
    np.testing.assert_allclose(pca(RINGS + 1e9, kernel="linear").eigenvalues, exact, rtol=1e-6)


@pytest.mark.parametrize("m", [5, 400])
@pytest.mark.parametrize(("spread", "directions"), [(1, 2), (0, 0)])
def test_components_that_do_not_exist_are_zero_and_said_to_be(m, spread, directions):
    fit = pca(1 + spread * RINGS[:m], kernel="linear", components=4)
    assert not fit.eigenvalues[directions:].any()
    assert not fit.predict(RINGS)[:, directions:].any()
    assert f"vary in {directions} directions" in fit.outcome.message


def test_tiles_that_are_not_kept_give_the_same_answer(monkeypatch):
    kept = pca(RINGS).training_scores()
    monkeypatch.setattr("explorer.numerics.kernels.gram.KEPT_TILES", 1)
    np.testing.assert_allclose(pca(RINGS).training_scores(), kept, atol=1e-9)


def test_running_out_of_passes_is_not_called_converged(monkeypatch):
    monkeypatch.setattr(lanczos, "MOST_PASSES", 2)
    assert pca(RINGS, sigma=0.05).outcome.status == "stopped"


def test_watching_changes_no_result():
    watched, unwatched = pca(RINGS, watched=True), pca(RINGS)
    np.testing.assert_allclose(watched.eigenvalues, unwatched.eigenvalues)
    np.testing.assert_allclose(watched.predict(RINGS), unwatched.predict(RINGS), atol=1e-5)


def test_it_can_be_cancelled_from_the_first_tile(monkeypatch):
    monkeypatch.setattr("explorer.models.fit.SNAPSHOT_INTERVAL", -1)
    work = solve(make_problem(table_of(RINGS), Settings({"model": "kernel-pca"})))
    *progress, _ = work
    assert all(isinstance(each, Progress) for each in progress)
    shares = [each.share for each in progress]
    assert shares == sorted(shares) and shares[0] == 0 < shares[-1] <= 1


def test_the_field_is_the_components():
    fit = pca(RINGS, scaling="standard")
    grid = Grid(RINGS[0], 0, 1, np.linspace(-1, 1, 5), np.linspace(-1, 2, 4))
    expected = fit.scores(grid.points()).T.reshape(2, 4, 5)
    np.testing.assert_allclose(fit.field(grid), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("X", "settings", "error", "said"),
    [
        (RINGS, {"sigma": "auto"}, SettingError, "cannot be auto"),
        (RINGS[:1], {}, DataError, "Add 1 more point"),
        (np.zeros((100_001, 1)), {}, DataError, "100,000"),
        (RINGS, {"kernel": "x1*z2"}, SettingError, "not symmetric"),
        (RINGS * 1e30, {"kernel": "polynomial", "power": 4}, SettingError, "overflow"),
    ],
)
def test_what_cannot_be_done_is_explained(X, settings, error, said):
    with pytest.raises(error, match=said):
        pca(X, **settings)


@pytest.mark.parametrize("sigma", [0.05, 1, 300])
def test_many_points_in_the_plane_match_scikit_learn_whatever_the_rank(sigma):
    X = np.random.default_rng(1).normal(size=(3000, 2)) * [1, 0.6]
    ours = explorer.fit(X, model="kernel-pca", sigma=sigma, scaling="none")
    rival = KernelPCA(2, kernel="rbf", gamma=0.5 / sigma**2, eigen_solver="arpack").fit(X)
    assert ours.summary()["eigenvalues"] == pytest.approx(rival.eigenvalues_, rel=1e-8)
    assert np.abs(ours.predict(X[:20])) == pytest.approx(np.abs(rival.transform(X[:20])), abs=1e-5)


@pytest.mark.parametrize(
    "settings", [{"sigma": 0.3}, {"sigma": 1.0}, {"sigma": 30.0}, {"kernel": "linear"}]
)
def test_the_components_shown_in_a_drag_are_close_to_the_exact_ones(settings):
    X = make_circles(900, noise=0.1, factor=0.3, random_state=0)[0] * [1.5, 1]
    exact = pca(X, **settings)
    rough = last(solve(Problem(exact.data, exact.settings, dragging=True)))
    assert isinstance(rough.outcome, Approximate) and not isinstance(exact.outcome, Approximate)
    np.testing.assert_allclose(rough.eigenvalues, exact.eigenvalues, rtol=2e-3)
    assert abs(rough.scores(X) - exact.scores(X)).max() < 0.01 * abs(exact.scores(X)).max()
