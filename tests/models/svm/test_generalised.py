"""Class weights, the hard margin and regression: the other uses of the SVM's dual."""

import contextlib
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.svm import SVC, SVR
from sklearn.utils.class_weight import compute_sample_weight

import explorer
from explorer.data.builtin import load
from explorer.errors import SettingError
from explorer.models.catalogue import MODELS, SETTINGS
from explorer.models.fitting import finish, fit_table
from explorer.models.settings import Settings
from explorer.models.summary import summarise
from explorer.models.svm.setup import EPSILON, PRICE
from explorer.scene.formats.json_text import laid_out
from explorer.scene.formats.scripts import PYTHON
from explorer.scene.lessons import goals
from explorer.scene.scene import Scene
from tests.models.svm.test_svm import MERCER, assert_same_answer, fitted, problem, sample, seeds

solvers = pytest.mark.parametrize("solver", ["smo", "interior-point"])
kernels = pytest.mark.parametrize("kernel", MERCER[:2] + MERCER[4:], ids=str)
sizes, features = st.sampled_from([6, 25, 150, 330]), st.integers(1, 3)


def rare(m, seed=0, n=2):
    """One row in five is of the second class."""
    X, y = sample(m, seed, n, classes=5)
    return X, (y == y.max()).astype(int)


def apart(m, seed=0, n=2):
    """Classes with a gap between them."""
    X = np.random.default_rng(seed).normal(size=(m, n))
    y = (X[:, 0] > np.median(X[:, 0])).astype(int)
    X[:, 0] += 0.3 * y
    return X, y


def wave(m, seed=0, n=2):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, n))
    return X, np.sin(2 * X[:, 0]) + X[:, -1] / 2 + 0.2 * rng.normal(size=m)


def regressed(X, y, **given):
    return fitted(X, y, model="svr", **given)


def assert_classifier_kkt(fit, C):
    """`C` holds each row's bound."""
    margins, alpha = fit.setup.Y.T * fit.scores(fit.data.X), fit.alpha()
    assert fit.outcome.status == "converged"
    assert (fit.weights() * fit.setup.Y.T >= 0).all()
    assert (alpha <= C[:, None] * (1 + 1e-12)).all()
    assert np.abs(fit.weights().sum(axis=0)).max() <= 1e-9 * alpha.max()
    assert (margins[alpha < C[:, None] * (1 - 1e-12)] >= 1 - 1e-5).all()
    assert (margins[alpha > 0] <= 1 + 1e-5).all()


def assert_regression_kkt(fit, C, epsilon):
    beta, misses = fit.weights()[:, 0], fit.data.y - fit.predict(fit.data.X)
    tolerance = 1e-5 * fit.data.y.std()
    assert fit.outcome.status == "converged"
    assert np.abs(beta).max() <= C
    assert abs(beta.sum()) <= 1e-9 * np.abs(beta).max()
    assert (misses[beta < C] <= epsilon + tolerance).all()
    assert (misses[beta > -C] >= -epsilon - tolerance).all()
    assert (misses[beta > 0] >= epsilon - tolerance).all()
    assert (misses[beta < 0] <= -epsilon + tolerance).all()
    assert fit.residuals() == pytest.approx(misses, abs=tolerance)


@solvers
@kernels
@settings(max_examples=4)
@given(seeds, sizes, features, st.sampled_from([0.05, 1.0, 10.0]))
def test_the_weighted_svm_meets_kkt_and_equals_svc(solver, kernel, seed, m, n, C):
    X, y = rare(m, seed, n)
    fit = fitted(X, y, solver=solver, C=C, class_weight="balanced", **kernel)
    assert_classifier_kkt(fit, C * compute_sample_weight("balanced", y))
    K = fit.setup.kernel(X, X)
    svc = SVC(C=C, kernel="precomputed", class_weight="balanced", tol=1e-6).fit(K, y)
    sums = svc.decision_function(K) - svc.intercept_  # b is not unique where no α is free
    assert K @ fit.weights()[:, 0] == pytest.approx(sums, abs=5e-3)


def test_with_three_classes_a_row_has_one_weight_in_every_machine():
    X, y = sample(200, classes=10)
    y = np.minimum(y, 2)
    fit = fitted(X, y, class_weight="balanced")
    assert_classifier_kkt(fit, compute_sample_weight("balanced", y))


@solvers
@kernels
@settings(max_examples=4)
@given(seeds, sizes, features)
def test_the_hard_margin_meets_kkt_and_equals_svc(solver, kernel, seed, m, n):
    X, y = apart(m, seed, n)
    fit = fitted(X, y, solver=solver, C=np.inf, **kernel)
    assert_classifier_kkt(fit, np.full(m, np.inf))
    K = fit.setup.kernel(X, X)
    svc = SVC(C=np.inf, kernel="precomputed", tol=1e-6).fit(K, y)
    assert fit.scores(X)[:, 0] == pytest.approx(svc.decision_function(K), rel=5e-3, abs=5e-3)


@solvers
@settings(max_examples=30)
@given(seeds, st.sampled_from([4, 8, 14, 40, 900]), features)
def test_the_hard_margin_stops_exactly_where_no_line_separates(solver, seed, m, n):
    X, y = sample(m, seed, n)
    sides = (1 - 2 * y)[:, None] * np.c_[X, np.ones(m)]
    separable = linprog(np.zeros(n + 1), sides, -np.ones(m), bounds=(None, None)).success
    fit = fitted(X, y, kernel="linear", C=np.inf, solver=solver)
    assert fit.outcome.status == ("converged" if separable else "stopped")
    if not separable:
        assert "separates the classes" in fit.outcome.message
        assert not fit.alpha().any()
        assert fit.steps[-1] < 40


def test_twins_of_different_classes_are_inseparable_under_any_kernel():
    X, y = apart(30)
    fit = fitted(np.r_[X, X[:1]], np.r_[y, 1 - y[0]], C=np.inf)
    assert fit.outcome.status == "stopped"
    assert fit.outcome.remedy.changes == {"C": 1.0}


@solvers
@kernels
@settings(max_examples=4)
@given(seeds, sizes, features, st.sampled_from([0.05, 1.0, 10.0]), st.sampled_from([0, 0.1, 0.6]))
def test_svr_meets_kkt_and_equals_scikit_learns(solver, kernel, seed, m, n, C, epsilon):
    X, y = wave(m, seed, n)
    fit = regressed(X, y, solver=solver, C=C, epsilon=epsilon, **kernel)
    assert_regression_kkt(fit, C, epsilon)
    K = fit.setup.kernel(X, X)
    svr = SVR(C=C, epsilon=epsilon, kernel="precomputed", tol=1e-5).fit(K, y)
    assert K @ fit.weights()[:, 0] == pytest.approx(svr.predict(K) - svr.intercept_, abs=5e-3)
    dual, primal = (curve[-1] for curve in fit.curves().values())
    assert dual == pytest.approx(primal, rel=1e-5, abs=1e-8)


@pytest.mark.parametrize("size", [1e-7, 1e9])
def test_svr_is_as_exact_whatever_the_units_of_y(size):
    X, y = wave(120)
    fit = regressed(X, size * (y + 1000), C=size, epsilon=0.1 * size)
    assert_regression_kkt(fit, size, 0.1 * size)
    assert fit.predict(X) / size - 1000 == pytest.approx(regressed(X, y).predict(X), abs=1e-6)


@solvers
def test_a_tube_that_holds_every_point_is_centred_between_the_extremes(solver):
    X, y = np.arange(4.0)[:, None], np.array([0.5, 0.6, 0.7, 9.5])
    fit = regressed(X, y, epsilon=4.6, solver=solver)
    assert fit.predict(X) == pytest.approx(SVR(epsilon=4.6).fit(X, y).predict(X))


def test_scaling_standardises_y_too():
    X, y = wave(80)
    fit = regressed(50 * X, 300 * y + 7, scaling="standard", kernel="linear")
    Z, spread = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1), y.std(ddof=1)
    svr = SVR(kernel="linear", tol=1e-8).fit(Z, (y - y.mean()) / spread)
    expected = 300 * (svr.predict(Z) * spread + y.mean()) + 7
    assert fit.predict(50 * X) == pytest.approx(expected, abs=1e-2)
    assert 50 * X @ fit.results()["w"] + fit.results()["b"] == pytest.approx(expected, abs=1e-2)
    assert fit.tube == pytest.approx(0.1 * 300 * spread)


def test_svr_with_no_slack_needs_a_tube_that_holds_every_point():
    X, y = wave(60)
    assert "within ε" in regressed(X, y, kernel="linear", C=np.inf).outcome.message
    assert_regression_kkt(regressed(X, y, kernel="linear", C=np.inf, epsilon=1.6), np.inf, 1.6)


@pytest.mark.parametrize(
    ("points", "given", "changes"),
    [
        (rare, {"class_weight": "balanced"}, [{}, {"C": 3.0}, {"class_weight": "none"}]),
        (apart, {"C": np.inf}, [{}, {"C": 0.5}, {"C": np.inf}, {"sigma": 0.8}]),
        (wave, {"model": "svr"}, [{}, {"C": 3.0}, {"epsilon": 0.2}, {"scaling": "standard"}]),
    ],
)
def test_a_warm_start_gives_the_answer_of_a_fresh_fit(points, given, changes):
    X, y = points(150)
    fit = fitted(X[2:-3], y[2:-3], **given)
    for change in changes:
        given = given | change
        fit = fitted(X[3:], y[3:], previous=fit, **given)
        assert fit.continued
        assert_same_answer(fit, fitted(X[3:], y[3:], **given))


@pytest.mark.parametrize("kernel", ["gaussian", "linear"])
@pytest.mark.parametrize(
    ("points", "given", "last"),
    [(rare, {"class_weight": "balanced"}, 9.0), (apart, {}, np.inf), (wave, {"model": "svr"}, 9.0)],
)
def test_the_cross_validation_path_equals_separate_fits(points, given, last, kernel):
    X, y = points(120)
    task, values = problem(X[:90], y[:90], kernel=kernel, **given), [0.3, 1.0, last]
    path = MODELS[task.settings.given["model"]].sweep.path(task.data, X[90:], task.settings, values)
    for C, scores in zip(values, filter(None, path), strict=True):
        fit = finish(replace(task, settings=task.settings.updated({"C": C})))
        assert scores.training == pytest.approx(fit.scores(X[:90]), abs=0.01)
        assert scores.unseen == pytest.approx(fit.scores(X[90:]), abs=0.01)


def test_auto_chooses_svrs_settings():
    X, y = wave(60, n=1)
    result = explorer.fit(X, y, model="svr", C="auto", epsilon="auto", sigma="auto")
    grid = np.linspace(-1.5, 1.5, 20)
    assert result.predict(grid[:, None]) == pytest.approx(np.sin(2 * grid) + grid / 2, abs=0.25)


def test_only_C_takes_inf():
    assert {PRICE.parse(each) for each in ("inf", " Inf", "∞", np.inf)} == {np.inf}
    for setting, value in (PRICE, "-inf"), (PRICE, "nan"), (EPSILON, "inf"):
        with pytest.raises(SettingError):
            setting.parse(value)


def test_inf_is_a_word_in_json_and_a_number_in_goals():
    scene = Scene(load("moons"), Settings({"model": "svm", "C": np.inf}))
    fit = fit_table(scene.table, scene.fit_settings)
    assert json.loads(json.dumps(summarise(fit), allow_nan=False))["settings"]["C"] == "inf"
    assert json.loads("".join(laid_out(dict(scene.settings.given))))["C"] == "inf"
    keys, facts = goals.keys_for(SETTINGS, ()), goals.gather(scene, fit, SETTINGS)
    assert goals.is_met("C == inf and C > 1e12 and C != 5", keys, facts)
    assert not goals.is_met("C < inf", keys, facts)


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("penguins", {"model": "svm", "class_weight": "balanced", "holdout": 0.2}),
        ("penguins", {"model": "svm", "class_weight": "balanced", "kernel": "linear"}),
        ("moons", {"model": "svm", "C": np.inf, "sigma": 0.2}),
        ("moons", {"model": "svm", "C": np.inf, "kernel": "linear"}),
        ("curve", {"model": "svr", "holdout": 0.2}),
        ("curve", {"model": "svr", "kernel": "exp(-dist)", "scaling": "none"}),
        ("curve", {"model": "svr", "kernel": "sigmoid"}),
        ("houses", {"model": "svr", "kernel": "linear"}),
        ("houses", {"model": "svr", "kernel": "linear", "iterations": 5}),
    ],
    ids=str,
)
def test_the_script_prints_the_apps_result(name, given):
    fit = fit_table(load(name), Settings(given))
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec("".join(PYTHON.script(fit)), {})
    printed = {}
    for key, value in (line.split(": ") for line in output.getvalue().splitlines()):
        printed.setdefault(key, []).append(json.loads(value))
    assert {"b", "support_vectors", *fit.quality()} & set(printed) > {"b", "support_vectors"}
    for key, values in printed.items():
        assert np.ravel(values) == pytest.approx(np.ravel(summarise(fit)[key]), 2e-3, 2e-3), key
