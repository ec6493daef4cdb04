import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import loadmat
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from explorer.errors import DataError, SettingError
from explorer.models.summary import summarise
from explorer.numerics.grid import Grid
from tests.unlabelled import fit_points

BLOBS = make_blobs(200, 3, centers=4, random_state=3)[0] * [1, 10, 100]


def kmeans(X, **settings):
    return fit_points(X, "kmeans", **settings)


@given(st.integers(0, 10**6), st.integers(1, 8), st.integers(1, 5))
def test_steps_end_where_scikit_learns_do_and_never_raise_the_cost(seed, k, n):
    X = np.random.default_rng(seed).normal(size=(150, n))
    fit = kmeans(X, start=tuple(X[:k].flat), watched=True)
    rival = KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    np.testing.assert_allclose(fit.centroids(), rival.cluster_centers_, atol=1e-12)
    assert fit.results()["cost"] == pytest.approx(rival.inertia_ / len(X))
    assert (fit.predict(X) == rival.labels_).all()
    assert (np.diff(fit.curves()["J"]) < 0).all()


@pytest.mark.parametrize("seed", range(5))
def test_the_default_start_finds_the_published_answer(reference, seed):
    X = loadmat(reference / "ex7data2.mat")["X"]
    assert summarise(kmeans(X, seed=seed))["cost"] == pytest.approx(0.8888617322, rel=1e-9)


def test_the_default_start_finds_small_far_clusters():
    centres = [[0, 0], [100, 0], [0, 100], [-100, 0]]
    X, _ = make_blobs([3000, 5, 5, 5], centers=centres, random_state=0)
    assert sorted(kmeans(X, clusters=4).results()["sizes"]) == [5, 5, 5, 3000]


def test_a_bad_start_ends_in_a_poor_minimum():
    X = np.array([[0, 0], [0, 1], [10, 0], [10, 1]])
    assert kmeans(X, start=(5, 0, 5, 1)).results()["cost"] == 25
    assert kmeans(X, clusters=2).results()["cost"] == 0.25


def test_start_and_centroids_are_in_the_datas_units():
    fit = kmeans(BLOBS, scaling="standard", start=tuple(BLOBS[:4].flat))
    np.testing.assert_allclose(fit.centroids(0), BLOBS[:4])
    means = [BLOBS[fit.predict(BLOBS) == j].mean(axis=0) for j in range(4)]
    np.testing.assert_allclose(fit.centroids(), means)


def test_clusters_are_numbered_from_left_to_right():
    assert (np.diff(kmeans(BLOBS, clusters=4).centroids()[:, 0]) > 0).all()


def test_an_empty_cluster_takes_the_farthest_point_as_in_scikit_learn():
    start = np.vstack([BLOBS[:2], [1e6, 0, 0]])
    rival = KMeans(3, init=start, n_init=1, tol=0).fit(BLOBS)
    fit = kmeans(BLOBS, start=tuple(start.flat))
    assert fit.trace[0].sizes[2] == 0
    np.testing.assert_allclose(fit.centroids(), rival.cluster_centers_)


@given(st.lists(st.sampled_from([0.1, 0.7, 1e9 + 0.3, -3.3]), min_size=4, max_size=30))
def test_points_at_few_places_fill_as_many_clusters_as_they_can(xs):
    fit = kmeans(np.array(xs)[:, None], clusters=4)
    assert fit.outcome.status == "converged"
    assert np.count_nonzero(fit.results()["sizes"]) == len(set(xs))
    assert ("too few" in fit.outcome.message) == (len(set(xs)) < 4)


def test_fewer_points_than_clusters_is_explained():
    with pytest.raises(DataError, match="Add 1 more point") as refusal:
        kmeans(BLOBS[:2])
    assert refusal.value.remedy.changes["clusters"] == 2


def test_a_start_of_the_wrong_length_is_explained():
    with pytest.raises(SettingError, match="takes 6 to place 2 centroids"):
        kmeans(BLOBS, clusters=2, start=(1, 2, 3))


def test_iterations_cap_the_steps():
    fit = kmeans(BLOBS, start=tuple(BLOBS[:5].flat), iterations=1)
    assert (fit.outcome.status, fit.steps) == ("stopped", (0, 1))


def test_the_field_is_the_scores_with_a_column_for_each_of_two_clusters():
    fit = kmeans(BLOBS, clusters=2, scaling="standard")
    grid = Grid(BLOBS[0], 2, 0, np.linspace(-500, 500, 5), np.linspace(-9, 9, 4))
    np.testing.assert_allclose(fit.field(grid, 0), fit.scores(grid.points(), 0).T.reshape(2, 4, 5))
    assert fit.describe(fit.centroids()[1]) == "cluster 2"
