import contextlib
import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.class_weight import compute_sample_weight

import explorer
from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL_SETTINGS
from explorer.models.estimators import forest, neighbours, network
from explorer.models.fitting import fit_table, last, make_problem, solve
from explorer.models.settings import parse_settings
from explorer.models.summary import summarise
from explorer.numerics.grid import Grid
from explorer.scene.formats.scripts import PYTHON
from explorer.scene.sources import open_source
from tests.driver import drawn_scene

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

GROWTH = {"max_depth": 4, "random_state": 0}
NETWORK = {"hidden_layer_sizes": (5, 3), "activation": "tanh", "alpha": 0.01, "max_iter": 25}
NETWORK |= {"learning_rate_init": 0.03, "n_iter_no_change": 30, "random_state": 0}
# By name: our settings, and scikit-learn's classifier and regressor.
CASES = {
    "knn": ({"neighbours": 4, "scaling": "none"}, KNeighborsClassifier(4), KNeighborsRegressor(4)),
    "tree": ({"depth": 4}, DecisionTreeClassifier(**GROWTH), DecisionTreeRegressor(**GROWTH)),
    "forest": (
        {"depth": 4, "trees": 6},
        RandomForestClassifier(6, **GROWTH),
        RandomForestRegressor(6, **GROWTH),
    ),
    "naive-bayes": ({"scaling": "none"}, GaussianNB(), None),
    "network": (
        {"layers": "5,3", "epochs": 25, "scaling": "none"},
        MLPClassifier(**NETWORK),
        MLPRegressor(**NETWORK),
    ),
}
REGRESSORS = [name for name in CASES if CASES[name][2] is not None]


def sample(seed, classes=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(260, 3))
    y = X[:60, 0] * X[:60, 1] + random.normal(size=60) / 2
    if classes:
        y = np.array(list("abcd"))[y.argsort().argsort() * classes // 60]
    return X[:60], y, X[60:]


def fitted(source, **settings):
    scene = open_source(source, parse_settings(settings, MODEL_SETTINGS))
    return fit_table(scene.table, scene.fit_settings, watched=True)


@given(st.sampled_from(list(CASES)), st.integers(0, 999), st.integers(2, 4))
def test_classes_and_probabilities_are_scikit_learns(name, seed, classes):
    (X, y, new), (settings, rival, _) = sample(seed, classes), CASES[name]
    ours, rival = explorer.fit(X, y, model=name, **settings), clone(rival).fit(X, y)
    assert (ours.predict(new) == rival.predict(new)).all()
    np.testing.assert_allclose(ours.predict_proba(new), rival.predict_proba(new), atol=1e-12)


@pytest.mark.parametrize("name", REGRESSORS)
def test_regressions_are_scikit_learns(name):
    (X, y, new), (settings, _, rival) = sample(1), CASES[name]
    ours, rival = explorer.fit(X, y, model=name, **settings), clone(rival).fit(X, y)
    np.testing.assert_allclose(ours.predict(new), rival.predict(new), atol=1e-12)
    assert ours.summary()["r2"] == pytest.approx(rival.score(X, y))
    assert "threshold" not in ours.summary()["settings"]


@pytest.mark.parametrize("name", ["tree", "forest", "naive-bayes", "network"])
def test_balanced_classes_are_scikit_learns_sample_weights(name):
    (X, y, new), (settings, rival, _) = sample(2), CASES[name]
    y = y > 0.8
    ours = explorer.fit(X, y, model=name, class_weight="balanced", **settings)
    rival = clone(rival).fit(X, y, sample_weight=compute_sample_weight("balanced", y))
    np.testing.assert_allclose(ours.predict_proba(new), rival.predict_proba(new), atol=1e-9)


def test_task_makes_a_regression_of_whole_numbers():
    x, y = np.arange(12), np.arange(12) // 4
    assert explorer.fit(x, y, model="knn", neighbours=4).predict([3.5]) == [0]
    assert explorer.fit(x, y, model="knn", neighbours=4, task="numbers").predict([3.5]) == [0.5]


def test_naive_bayes_refuses_a_continuous_y():
    with pytest.raises(explorer.DataError, match="different values"):
        explorer.fit(np.arange(500), np.arange(500) / 7, model="naive-bayes")


@pytest.mark.parametrize("layers", ["", "0", "2.5", "513", "1,1,1,1,1,1,1"])
def test_bad_layers_are_refused(layers):
    with pytest.raises(explorer.SettingError, match="layers must be"):
        explorer.fit([1, 2], [1.5, 2.5], model="network", layers=layers)


def test_with_fewer_points_than_neighbours_all_vote():
    result = explorer.fit([1, 2, 3], [1.5, 2.5, 5], model="knn")
    assert result.predict([0]) == [3] and "every point votes" in result.summary()["message"]


@pytest.mark.parametrize(
    ("model", "limit", "step"),
    [("tree", "depth", 2), ("forest", "trees", 3), ("network", "epochs", 9)],
)
@pytest.mark.parametrize("source", ["moons", "curve"])
def test_a_stage_is_the_fit_that_stops_there(source, model, limit, step):
    whole, short = (
        fitted(source, model=model, **{limit: 12}),
        fitted(source, model=model, **{limit: step}),
    )
    X = whole.data.X + 0.01
    np.testing.assert_allclose(whole.scores(X, whole.steps.index(step)), short.scores(X))
    assert not np.allclose(whole.scores(X), short.scores(X))


@given(
    st.integers(0, 999),
    st.sampled_from([0, 2, 4]),
    st.sampled_from([1, 4, 10]),
    st.integers(1, 12),
    st.sampled_from([1, 3, 30]),
    st.booleans(),
)
def test_a_forest_has_scikit_learns_trees(seed, classes, n, depth, leaf, balanced):
    X, new = np.random.default_rng(seed).normal(size=(2, 60, n)).round(1)
    y = np.digitize(X[:, 0] + new[:, 0], [-1, 0.5, 1]) % classes if classes else (X * new).sum(1)
    weighted = {"class_weight": "balanced"} if classes and balanced else {}
    ours = explorer.fit(
        X, y, model="forest", trees=4, depth=depth, leaf=leaf, seed=seed, **weighted
    )
    kind = RandomForestClassifier if classes else RandomForestRegressor
    rival = kind(4, max_depth=depth, min_samples_leaf=leaf, random_state=seed)
    rival.fit(X, y, compute_sample_weight("balanced", y) if weighted else None)
    method = "predict_proba" if classes else "predict"
    np.testing.assert_allclose(getattr(ours, method)(new), getattr(rival, method)(new), atol=1e-12)
    np.testing.assert_allclose(ours.summary()["importances"], rival.feature_importances_)


@pytest.mark.parametrize("model", ["tree", "forest"])
def test_trees_refuse_values_beyond_single_precision(model):
    with pytest.raises(ExplorerError, match="too large"):
        explorer.fit([1, 2, 1e60], [1.5, 2.5, 5], model=model)


@pytest.mark.parametrize(("model", "most_wrong"), [("tree", 0), ("forest", 0), ("knn", 0.003)])
@pytest.mark.parametrize("source", ["moons", "irises", "houses"])
def test_the_field_is_the_scores_at_its_nodes(source, model, most_wrong):
    fit = fitted(source, model=model)
    low, high = fit.data.X.min(axis=0), fit.data.X.max(axis=0)
    xs, ys = np.linspace(low[1], high[1], 230), np.linspace(low[0], high[0], 101)
    grid = Grid(fit.data.X.mean(axis=0), 1, 0, xs, ys)
    direct = fit.scores(grid.points()).T.reshape(-1, *grid.shape)
    assert np.mean(~np.isclose(fit.field(grid), direct)) <= most_wrong


@pytest.mark.parametrize("k", [1, 4, 60])
def test_the_field_breaks_ties_between_neighbours_as_the_estimator_does(k):
    points = np.random.default_rng(0).integers(0, 3, (60, 3))
    scene = drawn_scene(points, model="knn", neighbours=k)
    fit = fit_table(scene.table, scene.fit_settings)
    grid = Grid(np.zeros(2), 0, 1, np.linspace(0, 2, 41), np.linspace(0, 2, 21))
    direct = fit.scores(grid.points()).T.reshape(-1, *grid.shape)
    np.testing.assert_allclose(fit.field(grid), direct)


@pytest.mark.parametrize("model", ["naive-bayes", "network"])
@pytest.mark.parametrize("source", ["moons", "blobs"])
def test_a_smooth_field_gives_the_probabilities_at_its_nodes(source, model):
    fit = fitted(source, model=model)
    grid = Grid(np.zeros(2), 0, 1, np.linspace(-2, 2, 400), np.linspace(-2, 2, 171))
    direct = fit.scores(grid.points()).T.reshape(-1, *grid.shape)
    np.testing.assert_allclose(np.tanh(fit.field(grid) / 2), np.tanh(direct / 2), atol=0.02)


def test_auto_prefers_many_neighbours_on_noisy_classes():
    fit = fitted("overlap", model="knn", neighbours="auto", noise=1.2)
    assert summarise(fit)["settings"]["neighbours"] > 3


@pytest.mark.parametrize(
    ("source", "model", "settings"),
    [
        *(("penguins", name, {"x": "bill_length_mm,island"}) for name in CASES),
        *(("curve", name, {}) for name in REGRESSORS),
        ("patients", "forest", {"class_weight": "balanced", "threshold": 0.3, "trees": 5}),
    ],
)
def test_the_script_repeats_the_fit(source, model, settings):
    fit, printed = fitted(source, model=model, holdout=0.3, **settings), io.StringIO()
    with contextlib.redirect_stdout(printed):
        exec("".join(PYTHON.script(fit)), {})
    found = {
        key: float(text)
        for key, text in (line.split(":") for line in printed.getvalue().splitlines())
    }
    assert found == pytest.approx(fit.quality())


def test_the_window_and_our_own_models_import_no_scikit_learn():
    program = """
import sys, explorer.cli, explorer.ui.application
from explorer.models.catalogue import MODELS
from explorer.models.fitting import fit_table
from explorer.models.settings import Settings
from explorer.scene.sources import open_source
from tests.driver import drawn_scene
from explorer.models.warm_up import warm_up
list(warm_up())
for name in MODELS:
    if not MODELS[name].late_imports:
        scene = open_source(None, Settings({"model": name}))
        fit_table(scene.table, scene.fit_settings)
assert "sklearn" not in sys.modules
explorer.fit([1, 2], [1.5, 3], model="tree")
assert "sklearn" in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_neighbours_among_many_features_are_found_without_a_tree_up_to_a_limit(monkeypatch):
    X = np.random.default_rng(0).normal(size=(100, 8))
    y = X[:, 0] > 0
    monkeypatch.setattr(neighbours, "MANY_ROWS", 50)
    predicted = explorer.fit(X, y, model="knn", scaling="none").predict(-X)
    assert (predicted == KNeighborsClassifier().fit(X, y).predict(-X)).all()
    monkeypatch.setattr(neighbours, "MOST_ROWS", 99)
    explorer.fit(X[:, :7], y, model="knn")
    with pytest.raises(ExplorerError, match="99 rows at most"):
        explorer.fit(X, y, model="knn")


def test_a_forest_that_would_be_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(forest, "MOST_BYTES", 20_000)
    fitted("moons", model="forest", trees=20, depth=2)
    with pytest.raises(ExplorerError, match="Use fewer trees"):
        fitted("moons", model="forest", trees=20)


def test_a_larger_network_keeps_fewer_epochs(monkeypatch):
    monkeypatch.setattr(network, "DENSITY_TIMES_WEIGHTS", 300)
    kept = []
    for layers in "2", "16,16":
        given = {"model": "network", "layers": layers, "epochs": 20}
        scene = open_source("moons", parse_settings(given, MODEL_SETTINGS))
        problem = make_problem(scene.table, scene.fit_settings)
        kept.append(last(solve(replace(problem, watched=True))).steps)
    assert kept == [tuple(range(1, 21)), (1, 2, 3, 5, 9, 17, 20)]
