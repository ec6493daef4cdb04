import datetime

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QStandardPaths, QTimer
from sklearn.linear_model import Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

import explorer
from explorer.errors import ExplorerError
from explorer.ui.window import Window

random = np.random.default_rng(0)
X, NEW = random.normal(size=(60, 3)), random.normal(size=(9, 3))
Y = X @ [1, -2, 0.5] + random.normal(size=60)


def test_an_array_has_the_frames_order_of_columns_even_if_x_reorders_them():
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    result = explorer.fit(frame, Y, x=["c", "a", "b"])
    expected = Ridge(alpha=0).fit(X, Y).predict(X)
    for rows in X, frame, frame[["b", "c", "a"]]:
        np.testing.assert_allclose(result.predict(rows), expected)


def test_a_regression_predicts_as_scikit_learn_does():
    result = explorer.fit(X.tolist(), Y.tolist(), lambda_=3, scaling="none")
    assert result.predict(NEW) == pytest.approx(Ridge(3).fit(X, Y).predict(NEW))


@pytest.mark.parametrize("labels", [["no", "yes"], [-1, 1], [7, 3, 5], ["c", "a", "b"]], ids=str)
def test_a_classifier_has_scikit_learns_shapes_and_the_callers_labels(labels):
    y = np.array(labels)[np.digitize(Y, [-1, 1]) % len(labels)]
    result = explorer.fit(X, y, sigma=1, scaling="none")
    rival = OneVsRestClassifier(SVC(gamma=0.5, tol=1e-8)).fit(X, y)
    assert result.decision_function(NEW) == pytest.approx(rival.decision_function(NEW), abs=2e-3)
    assert result.predict(NEW).tolist() == rival.predict(NEW).tolist()


def test_rows_with_a_gap_are_left_out_and_counted():
    summary = explorer.fit([1, 2, None, 3, 4], [5, 7, 8, 9, np.nan]).summary()
    assert (summary["rows"], summary["skipped_rows"]) == (3, 2)
    assert summary["theta"] == pytest.approx([3, 2])


def test_masked_values_are_gaps():
    x, y = np.ma.masked_equal([1, 2, 99, 3, 4], 99), np.ma.masked_equal([5, 7, 8, 9, 99], 99)
    summary = explorer.fit(x, y, model="linear").summary()
    assert (summary["theta"], summary["skipped_rows"]) == (pytest.approx([3, 2]), 2)


def test_numbers_spelt_out_are_numbers():
    assert explorer.fit(["1", "2", "3"], [5, 7, 9]).summary()["theta"] == pytest.approx([3, 2])


def test_predicted_booleans_can_be_used_as_a_mask():
    assert explorer.fit(X, Y > 0).predict(NEW).dtype == bool


class Frame(dict):
    """As much of a data frame as `fit` and `predict` use."""

    columns = property(list)

    def __getitem__(self, names):
        return Frame({name: self.get(name) for name in names})

    def __array__(self, dtype=None, copy=None):
        return np.column_stack(list(self.values())).astype(dtype)


def test_a_frames_columns_are_found_by_name():
    result = explorer.fit(Frame(a=X[:, 0], b=X[:, 1]), Y)
    shuffled = Frame(c=NEW[:, 2], b=NEW[:, 1], a=NEW[:, 0])
    assert result.predict(shuffled) == pytest.approx(result.predict(NEW[:, :2]))
    with pytest.raises(ValueError, match="no column 'a'"):
        result.predict(Frame(b=NEW[:, 1], c=NEW[:, 2]))


@pytest.mark.parametrize("unit", [1e-200, 1e200])
@pytest.mark.parametrize("model", ["svm", "kmeans", "kernel-pca"])
def test_standardised_features_can_be_in_any_units(model, unit):
    usual, extreme = (explorer.fit(X * each, Y > 0, model=model) for each in (1, unit))
    expected = usual.decision_function(NEW)
    assert extreme.decision_function(NEW * unit) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("degree", [6, 9, 15])
def test_powers_of_years_with_a_penalty_are_fitted_exactly(degree):
    years = np.arange(2000.0, 2021)
    y = np.sin(years / 3)
    T = years[:, None] ** np.arange(1, degree + 1)
    Z = (T - T.mean(axis=0)) / T.std(axis=0, ddof=1)
    found = explorer.fit(years, y, degree=degree, lambda_=1).predict(years)
    assert found == pytest.approx(Ridge(1).fit(Z, y).predict(Z), abs=1e-9)


def test_texts_are_classified_by_their_words():
    result = explorer.fit(["red red sky", "red sun", "blue sea", "deep blue"], list("aabb"))
    assert result.predict(["a blue whale", "Red!"]).tolist() == ["b", "a"]


@pytest.mark.parametrize("model", ["linear", "svm", "kmeans", "kernel-pca"])
def test_a_result_does_not_change_with_the_callers_arrays(model):
    mine, y = X.copy(), (Y > 0).astype(float)
    result = explorer.fit(mine, y, model=model, scaling="none")
    expected = explorer.fit(X, Y > 0, model=model, scaling="none")
    mine[:], y[:] = 0, 0
    assert result.summary() == expected.summary()
    assert result.decision_function(NEW) == pytest.approx(expected.decision_function(NEW))


@pytest.mark.parametrize(
    ("arguments", "keywords", "cause"),
    [
        ((X, Y[:5]), {}, "60 rows but y has 5"),
        (([[1, 2], [3]], [1, 2]), {}, "one length"),
        (([1, np.inf], [1, 2]), {}, "infinite"),
        ((X,), {"model": "svm"}, "needs y"),
        ((X, Y), {"gamma": 2}, "no setting called 'gamma'"),
        ((X, Y), {"lamda": 2}, "Did you mean lambda"),
        ((X, Y), {"model": "function"}, "takes no data"),
        ((None, Y), {}, "y needs an X"),
        ((X * 1e-200, Y), {}, "too small"),
        ((X * 1e-30, Y), {"degree": 8}, "too small"),
        ((X, Y), {"model": "linear", "sigma": 2}, "does not use sigma"),
        ((X, Y), {"x": "1"}, "not for arrays"),
        ((X, Y), {"model": "svm"}, "limit is 30 classes"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(arguments, keywords, cause):
    with pytest.raises(ValueError, match=cause):
        explorer.fit(*arguments, **keywords)


def test_a_keyword_that_has_no_effect_gives_a_warning():
    with pytest.warns(UserWarning, match="alpha has no effect"):
        explorer.fit(X, Y, alpha=0.1)


def test_show_blocks_until_its_window_closes(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path))
    seen, timer = [], QTimer(interval=10)

    def close_when_fitted():
        for window in qapp.topLevelWidgets():
            if isinstance(window, Window) and window.isVisible() and window.solver.fit:
                seen.append(window.solver.fit.results()["terms"])
                window.close()

    timer.timeout.connect(close_when_fitted)
    timer.start()
    explorer.show(X[:, :2], Y > 0, model="logistic", degree=2)
    timer.stop()
    assert [list(terms) for terms in seen] == [["x1", "x2", "x1^2", "x1*x2", "x2^2"]]


@pytest.mark.parametrize(
    "day",
    [
        np.array(["2024-02-10"], "datetime64[s]"),
        np.array(["2024-02-10"], "datetime64[ns]"),
        [datetime.date(2024, 2, 10)],
        pd.Series(pd.to_datetime(["2024-02-10T02:00+02:00"])),
    ],
)
def test_a_date_means_the_same_in_any_unit(day):
    days = np.datetime64("2024-01-01") + np.arange(0, 40, 10)
    assert explorer.fit(days, [100, 120, 140, 160]).predict(day) == pytest.approx([180])


def test_pandas_rows_are_never_paired_against_their_index():
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": [5.5, 7.5, 9.5, 11.5]})
    shuffled = frame["y"].iloc[[2, 0, 3, 1]]
    with pytest.raises(explorer.DataError, match="different indexes"):
        explorer.fit(frame[["x"]], shuffled)
    theta = explorer.fit(frame[["x"]], shuffled.loc[frame.index]).summary()["theta"]
    assert theta == pytest.approx([3.5, 2])


def test_y_may_have_the_name_of_a_column_of_x_unless_it_is_that_column():
    X = pd.DataFrame({"x": Y[:12], "y": Y[12:24], "group": ["a", "b"] * 6})
    for y in 2 * X.x + 1, (2 * X.x + 1).to_numpy():
        np.testing.assert_allclose(explorer.fit(X, y, model="linear").predict(X), y, atol=1e-4)
    with pytest.raises(ExplorerError, match="both a column of X and y"):
        explorer.fit(X, X.x, model="linear")


def test_a_plot_for_a_models_other_task_says_so():
    result = explorer.fit([[0.0], [1], [2], [3]], [0.5, 1.5, 2.25, 4.5], model="tree")
    with pytest.raises(ExplorerError, match="tree model when it fits a numeric y"):
        result.plot("roc")
