import numpy as np
import pytest
from PySide6.QtCore import QTimer
from sklearn.linear_model import Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

import explorer
from explorer.ui.window import Window

random = np.random.default_rng(0)
X, NEW = random.normal(size=(60, 3)), random.normal(size=(9, 3))
Y = X @ [1, -2, 0.5] + random.normal(size=60)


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
        ((X, Y), {"sigma": 2}, "does not use sigma"),
        ((X, Y), {"x": "1"}, "not for arrays"),
        ((X, Y), {"model": "svm"}, "limit is 30 classes"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(arguments, keywords, cause):
    with pytest.raises(ValueError, match=cause):
        explorer.fit(*arguments, **keywords)


def test_show_blocks_until_its_window_closes(qapp, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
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
