import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from explorer.data.builtin import DATASETS, load
from explorer.data.dataset import Task, select
from explorer.errors import DataError

GENERATED = [name for name, entry in DATASETS.items() if entry.points]


def matrix(table):
    return np.column_stack([column.values for column in table.columns])


@pytest.mark.parametrize("name", GENERATED)
def test_generated_points_depend_only_on_their_settings(name):
    table = load(name)
    assert (table.name, table.recipe, len(table)) == (
        DATASETS[name].title,
        name,
        DATASETS[name].points,
    )
    assert (matrix(load(name, 500))[: len(table)] == matrix(table)).all()
    assert (matrix(load(name, seed=1)) != matrix(table)).any()
    assert np.isfinite(matrix(load(name, 1, 0))).all()


@pytest.mark.parametrize("name", [name for name in GENERATED if DATASETS[name].draw])
def test_noise_moves_the_same_points_along_straight_lines(name):
    none, some, more = (matrix(load(name, noise=noise)) for noise in (0, 0.5, 1))
    assert some == pytest.approx((none + more) / 2)
    assert (none != more).any()


@pytest.mark.parametrize("name", ["line", "curve"])
def test_regressions_scatter_around_their_truth(name):
    data = select(load(name, 4000, 0.3), Task.NUMBERS)
    assert np.std(data.y - DATASETS[name].truth(data.X[:, 0])) == pytest.approx(0.3, rel=0.05)


@pytest.mark.parametrize(
    "name", ["blobs", "separable", "circles", "moons", "xor", "spirals", "band"]
)
def test_the_default_gaussian_suits_the_classes(name):
    data = select(load(name), Task.CLASSES)
    assert SVC(gamma=0.5).fit(data.X, data.y).score(data.X, data.y) > 0.95


@pytest.mark.parametrize(
    ("name", "parted"), [("separable", True), ("overlap", False), ("exam", False)]
)
def test_a_line_separates_only_what_is_meant_to_be_separable(name, parted):
    data = select(load(name), Task.CLASSES)
    assert (SVC(kernel="linear", C=100).fit(data.X, data.y).score(data.X, data.y) == 1) == parted


def test_real_data_has_species_as_y():
    irises, penguins = (select(load(name), Task.CLASSES) for name in ("irises", "penguins"))
    assert (load_iris().data == irises.X).all() and (irises.y == load_iris().target).all()
    assert penguins.classes == ("Adelie", "Chinstrap", "Gentoo")
    assert (penguins.X.shape, penguins.skipped) == ((342, 4), 2)


def test_messages_can_be_told_apart_by_their_words():
    data = select(load("messages"), Task.CLASSES)
    assert cross_val_score(SVC(kernel="linear"), data.X, data.y).mean() > 0.75


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(DataError, match="moons"):
        load("moon")
