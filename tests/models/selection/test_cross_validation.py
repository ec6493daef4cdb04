from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import model_selection
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import hinge_loss
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures, label_binarize
from sklearn.svm import SVC

import explorer
from explorer.data.builtin import load
from explorer.data.table import drawing
from explorer.errors import DataError, SettingError
from explorer.models.catalogue import MODELS
from explorer.models.fit import Progress
from explorer.models.fitting import fit_table, last, make_problem, solve
from explorer.models.selection import search
from explorer.models.selection.cross_validation import Trial, essential, learning_curve, survey
from explorer.models.selection.sweep import candidates_of
from explorer.models.settings import Count, Number, Settings
from explorer.models.summary import summarise
from explorer.models.svm import sweep as svm_sweep


class Standardise(TransformerMixin, BaseEstimator):
    """With the standard deviation over m − 1, unlike scikit-learn's."""

    def fit(self, X, y=None):
        self.mean_, self.spread_ = X.mean(axis=0), X.std(axis=0, ddof=1)
        return self

    def transform(self, X):
        return (X - self.mean_) / self.spread_


def pipeline(estimator, degree=1):
    terms = PolynomialFeatures(degree, include_bias=False)
    return Pipeline([("terms", terms), ("scale", Standardise()), ("fit", estimator)])


def trial_of(table, model, **given):
    problem = make_problem(table, Settings({"model": model, "scaling": "standard", **given}))
    return Trial(problem.data, essential(problem.settings))


def their_errors(trial, estimator):
    """Of the measure that decides: training, then cross-validated."""
    data = trial.data
    scoring = {
        "share misclassified": "accuracy",
        "mean squared error": "neg_mean_squared_error",
        "log loss": "neg_log_loss",
    }[trial.measures[0].name]
    found = model_selection.cross_validate(
        estimator, data.X, data.y, cv=trial.folds(), scoring=scoring, return_train_score=True
    )
    return [(scoring == "accuracy") - found[f"{rows}_score"].mean() for rows in ("train", "test")]


def assert_same_errors(trial, values, rival):
    found = last(survey(trial, trial.hyperparameters[-len(values) :], values))
    for place in np.ndindex(found.validation.shape):
        theirs = their_errors(trial, rival(*found.settings_at(place).values()))
        ours = found.training[place], found.validation[place]
        assert ours == pytest.approx(theirs, rel=1e-6, abs=1e-12), found.settings_at(place)


def test_ridge_errors_equal_scikit_learns():
    def rival(degree, strength):
        return pipeline(Ridge(strength) if strength else LinearRegression(), degree)

    assert_same_errors(trial_of(load("curve"), "linear"), ([1, 5], [10, 0.01, 0]), rival)


@pytest.mark.parametrize("choose_by", ["loss", "error"])
@pytest.mark.parametrize("name", ["moons", "irises"])
def test_logistic_errors_equal_scikit_learns(name, choose_by):
    def rival(degree, strength):
        one = LogisticRegression(C=1 / strength, solver="newton-cholesky", tol=1e-10)
        return pipeline(OneVsRestClassifier(one), degree)

    trial = trial_of(load(name), "logistic", choose_by=choose_by)
    assert_same_errors(trial, ([1, 3], [10, 0.03]), rival)


def rare_positives():
    """About 5% are positive. x₁ tells which are likelier, but never makes one likely."""
    random = np.random.default_rng(3)
    X = random.normal(size=(400, 2))
    return X, (random.random(400) < 1 / (1 + np.exp(3.3 - 0.9 * X[:, 0]))).astype(int)


def test_with_rare_positives_logistic_regression_chooses_by_the_log_loss():
    X, y = rare_positives()
    result = explorer.fit(X, y, model="logistic", lambda_="auto").summary()
    trial = trial_of(drawing("", *X.T, y), "logistic")
    strengths = [0.1, 0.3, 1, 3, 10, 30, 100, 10_000]
    rivals = [pipeline(LogisticRegression(C=1 / each, tol=1e-10)) for each in strengths]
    best = np.argmin([their_errors(trial, rival)[1] for rival in rivals])
    assert result["settings"]["lambda"] == strengths[best] < 100
    by_error = trial.updated({"choose_by": "error"})
    assert result["cv_error"] == pytest.approx(their_errors(by_error, rivals[best])[1])
    flat = explorer.fit(X, y, model="logistic", lambda_="auto", choose_by="error").summary()
    assert flat["settings"]["lambda"] > 1000


def test_with_rare_positives_drop_auto_keeps_the_term_that_matters():
    X, y = rare_positives()
    fit = partial(explorer.fit, X[:, ::-1], y, model="logistic", drop="auto")
    assert "x2" in fit().summary()["terms"]
    assert fit(choose_by="error").summary()["terms"] == ["x1"]


@pytest.mark.parametrize("name", ["separable", "blobs"])
def test_the_hinge_loss_settles_an_svms_ties(name):
    trial = trial_of(load(name), "svm", sigma=1.0)
    X, y = trial.data.X, trial.data.y
    found = last(survey(trial, trial.hyperparameters[1:]))

    def their_hinge(C):
        rival, losses = pipeline(OneVsRestClassifier(SVC(C=C, gamma=0.5, tol=1e-8))), []
        for train, test in trial.folds():
            g = rival.fit(X[train], y[train]).decision_function(X[test])
            signs = label_binarize(y[test], classes=np.unique(y), neg_label=-1)
            losses.append(hinge_loss(signs.ravel(), g.ravel()))
        return np.mean(losses)

    theirs = np.array([their_hinge(C) for C in found.values[0]])
    assert found.held_out[1] == pytest.approx(theirs, abs=1e-3)
    ties = np.flatnonzero(np.isclose(found.validation, found.validation.min()))
    assert found.best[0] in ties[1:]
    assert theirs[found.best] == pytest.approx(theirs[ties].min(), abs=2e-3)


@pytest.mark.parametrize(("name", "m"), [("overlap", 400), ("blobs", 90)])
def test_gaussian_svm_errors_equal_scikit_learns(name, m):
    def rival(sigma, C):
        return pipeline(OneVsRestClassifier(SVC(C=C, gamma=0.5 / sigma**2, tol=1e-8)))

    assert_same_errors(trial_of(load(name, m, 0.9), "svm"), ([2, 0.3], [0.3, 3, 100]), rival)


@pytest.mark.parametrize("m", [60, 700])
@pytest.mark.parametrize(("kernel", "theirs"), [("linear", "linear"), ("polynomial", "poly")])
def test_low_rank_svm_errors_equal_scikit_learns(kernel, theirs, m):
    def rival(C):
        return pipeline(SVC(C=C, kernel=theirs, degree=2, gamma=1, coef0=1, tol=1e-8))

    assert_same_errors(trial_of(load("moons", m), "svm", kernel=kernel), ([0.3, 3],), rival)


def test_ending_a_solve_early_or_not_storing_the_kernel_changes_no_error(monkeypatch):
    trial = trial_of(load("overlap", 200), "svm")
    quick = last(survey(trial, trial.hyperparameters))
    monkeypatch.setattr(svm_sweep, "MOST_STORED", 0)
    exact = last(survey(trial, trial.hyperparameters))
    assert np.array_equal(quick.validation, exact.validation)
    assert np.array_equal(quick.training, exact.training)
    assert quick.held_out[1] == pytest.approx(exact.held_out[1], abs=1e-3)


@pytest.mark.parametrize(("name", "model"), [("curve", "linear"), ("blobs", "svm")])
def test_a_model_without_a_sweep_is_refitted_and_gets_the_same_errors(name, model, monkeypatch):
    trial, values = trial_of(load(name), model), ([2, 3], [0.3, 3])
    varied = trial.hyperparameters
    swept = last(survey(trial, varied, values))
    monkeypatch.setitem(MODELS, model, replace(MODELS[model], sweep=None))
    refitted = last(survey(trial, varied, values))
    assert refitted.validation == pytest.approx(swept.validation)
    assert refitted.training == pytest.approx(swept.training)


@pytest.mark.parametrize(
    ("kind", "span", "log", "expected"),
    [
        (Count, (0, 4), False, [0, 1, 2, 3, 4]),
        (Count, (1, 50), True, [1, 2, 3, 6, 10, 20, 30, 50]),
        (Number, (0.1, 1), True, [0.1, 0.2, 0.3, 0.6, 1]),
        (Number, (-0.5, 0.5), False, [tenths / 10 for tenths in range(-5, 6)]),
    ],
)
def test_candidates_come_from_the_span_by_default(kind, span, log, expected):
    setting = kind("k", label="k", help="", default=1, span=span, log=log, auto=True)
    found = candidates_of(setting, None, Settings())
    assert found == expected
    assert [type(setting.parse(value)) for value in found] == list(map(type, found))


def test_a_default_value_is_kept_where_the_data_would_otherwise_decide():
    given = {"model": "svm", "sigma": 1.0, "C": 1.0, "solver": "smo", "power": 3, "degree": 2}
    assert essential(Settings(given)).given == {"model": "svm", "sigma": 1.0}


def test_learning_curve_equals_scikit_learns():
    trial = trial_of(load("curve", 60), "linear", degree=3, **{"lambda": 0.5})
    curve = last(learning_curve(trial))
    _, training, validation = model_selection.learning_curve(
        pipeline(Ridge(0.5), 3),
        trial.data.X,
        trial.data.y,
        train_sizes=curve.sizes,
        cv=trial.folds(),
        scoring="neg_mean_squared_error",
    )
    assert curve.training == pytest.approx(-training.mean(axis=1))
    assert curve.validation == pytest.approx(-validation.mean(axis=1))


@given(st.lists(st.integers(0, 3), min_size=2, max_size=60), st.integers(2, 9), st.integers(0, 99))
def test_folds_share_out_every_row_and_every_class_evenly(classes, folds, seed):
    x = np.arange(len(classes), dtype=float)
    trial = trial_of(drawing("", x, x, np.array(classes)), "svm", folds=folds, seed=seed)
    found, y = trial.folds(), trial.data.y
    assert len(found) == min(folds, len(x))
    assert sorted(np.concatenate([test for _, test in found])) == list(x)
    assert all(sorted([*train, *test]) == list(x) for train, test in found)
    counts = np.array([np.bincount(y[test], minlength=4) for _, test in found])
    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(counts.sum(axis=1)) <= 1


def test_the_seed_decides_the_folds():
    table = load("moons")
    first, again, other = (trial_of(table, "svm", seed=s).folds()[0][1] for s in (1, 1, 2))
    assert list(first) == list(again) != list(other)


AUTOS = [
    ("curve", {"model": "linear", "degree": "auto", "lambda": "auto", "drop": "auto"}),
    ("moons", {"model": "logistic", "degree": 3, "lambda": "auto"}),
    ("moons", {"model": "svm", "C": "auto", "sigma": "auto", "scaling": "standard"}),
    ("moons", {"model": "svm", "scaling": "standard"}),
]


@pytest.mark.parametrize(("name", "given"), AUTOS)
def test_held_out_rows_cannot_change_the_fit(name, given):
    table, settings = load(name), Settings({**given, "holdout": 0.3})
    fit = fit_table(table, settings)
    x1, x2, classes = (column.values.copy() for column in table.columns)
    held = fit.data.test.rows
    x1[held], x2[held] = 50 * x2[held], x1[held] - 70
    ours, theirs = summarise(fit), summarise(fit_table(drawing("", x1, x2, classes), settings))
    score = "test_accuracy" if fit.data.classes else "test_r2"
    assert ours[score] != theirs[score]
    assert all(ours[key] == theirs[key] for key in ours if not key.startswith("test_"))


def test_auto_takes_the_least_error_and_reports_it():
    trial = trial_of(load("curve", 60), "linear")
    errors = [their_errors(trial, pipeline(LinearRegression(), d))[1] for d in range(1, 9)]
    result = explorer.fit(trial.data.X, trial.data.y, degree="auto").summary()
    assert result["settings"]["degree"] == 1 + np.argmin(errors)
    assert result["cv_error"] == pytest.approx(min(errors))
    assert "cv_error" not in explorer.fit(trial.data.X, trial.data.y).summary()


def test_a_tie_goes_to_the_simpler_model():
    x = np.linspace(2000, 2020, 30)
    exact = explorer.fit(x[:, None], (x - 2003) ** 2, degree="auto", lambda_="auto").summary()
    assert (exact["settings"]["degree"], exact["settings"]["lambda"]) == (2, 0)
    trial = trial_of(load("separable"), "svm", choose_by="error")
    found = last(survey(trial, trial.hyperparameters))
    perfect = [found.settings_at(place) for place in np.argwhere(found.validation == 0)]
    assert len(perfect) > 1
    assert found.settings_at(found.best) == min(perfect, key=lambda s: (-s["sigma"], s["C"]))


@pytest.mark.parametrize(
    ("given", "name", "power"),
    [
        ({"model": "svm", "sigma": "auto"}, "sigma", 1),
        ({"model": "svm", "kernel": "linear", "C": "auto"}, "C", -2),
        ({"model": "logistic", "lambda": "auto"}, "lambda", 2),
    ],
)
def test_candidates_follow_the_datas_scale(given, name, power):
    data = trial_of(load("moons"), "svm").data
    near, far = (
        explorer.fit(data.X * unit, data.y, scaling="none", **given).summary() for unit in (1, 1000)
    )
    assert far["settings"][name] == pytest.approx(near["settings"][name] * 1000**power)
    assert far["cv_error"] == near["cv_error"]


def test_drop_auto_keeps_just_the_terms_that_matter():
    X = np.random.default_rng(0).normal(size=(40, 2))
    result = explorer.fit(X, 1 + 2 * X[:, 0] * X[:, 1] - X[:, 1], degree=3, drop="auto").summary()
    assert result["terms"] == ["x2", "x1*x2"]
    assert result["theta"] == pytest.approx([1, -1, 2])
    assert len(result["settings"]["drop"]) == 7


def test_drop_auto_stops_when_every_term_is_missed():
    X = np.random.default_rng(0).normal(size=(40, 3))
    assert explorer.fit(X, X.sum(axis=1), drop="auto").summary()["settings"]["drop"] == []


def test_limits_on_terms_bound_the_search():
    X = np.random.default_rng(0).normal(size=(300, 120))
    assert explorer.fit(X, X[:, 0], degree="auto").summary()["settings"]["degree"] == 1
    with pytest.raises(SettingError, match="120 terms"):
        explorer.fit(X, X[:, 0], drop="auto")


@pytest.mark.parametrize("classes", ["ab", "aab", "aaaaaab", "aaabbbc"])
@pytest.mark.parametrize(
    "given", [{"C": "auto", "sigma": "auto"}, {"degree": "auto", "lambda_": "auto"}]
)
def test_a_class_of_one_point_is_always_missed(classes, given):
    X = np.array([[5.0 * ord(name) + row / 10] for row, name in enumerate(classes)])
    alone = sum(classes.count(name) == 1 for name in classes)
    result = explorer.fit(X, list(classes), folds=10, **given).summary()
    assert result["cv_error"] == pytest.approx(alone / len(classes))


def test_one_point_is_too_few():
    with pytest.raises(DataError, match="at least two points"):
        explorer.fit([[1.0]], [2.5], degree="auto")


def test_an_unrelated_setting_does_not_repeat_the_search(monkeypatch):
    surveys = []

    def counted(*given, **named):
        surveys.append(given)
        return survey(*given, **named)

    monkeypatch.setattr(search, "survey", counted)
    table, settings = load("curve"), Settings({"model": "linear", "degree": "auto"})
    for changes in {}, {"optimizer": "gd", "alpha": 0.01, "iterations": 5}, {"lambda": 0.0}:
        fit_table(table, settings.updated(changes))
    assert len(surveys) == 1
    fit_table(table, settings.updated({"lambda": 1.0}))
    fit_table(replace(table), settings)
    assert len(surveys) == 3


def test_a_search_reports_progress_and_can_be_abandoned(monkeypatch):
    monkeypatch.setattr("explorer.models.fit.SNAPSHOT_INTERVAL", 0)
    table, settings = load("moons"), Settings({"model": "svm", "C": "auto"})
    abandoned = solve(make_problem(table, settings))
    assert next(abandoned) == Progress("Choosing C by cross-validation", 0)
    abandoned.close()
    *news, fit = solve(make_problem(table, settings))
    shares = [each.share for each in news if isinstance(each, Progress)]
    assert len(shares) > 50
    assert shares == sorted(shares)
    assert fit.cv_error < 0.1
