import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.svm import SVC

import explorer
from explorer.data.builtin import load
from explorer.models.evaluation.advice import accuracy_caution, class_readings
from explorer.models.selection.cross_validation import Trial, essential
from tests.drawn import frame_of


def caution(source, **settings):
    frame = frame_of(source, **settings)
    return accuracy_caution(frame.fit, frame.scene.model.settings)


def test_an_accuracy_that_guessing_would_match_is_pointed_out():
    found = caution("patients")
    assert found.text == "Always guessing healthy scores 95.0%."
    assert found.remedy.changes == {"class_weight": "balanced"}
    assert caution("patients", class_weight="balanced") is None
    assert caution(load("patients", noise=0.2)) is None


def test_weights_are_not_offered_for_classes_of_equal_size():
    found = caution("circles", model="logistic", start="1,0,0", iterations=0)
    assert "50.0%" in found.text and found.remedy is None


def test_a_weighted_fit_reports_its_balanced_accuracy():
    frame = frame_of("patients", class_weight="balanced")
    fit = frame.fit
    wanted = balanced_accuracy_score(fit.data.y, fit.predict(fit.data.X))
    readings = dict(class_readings(fit, -1, frame.scene.model.settings))
    assert readings["Balanced accuracy"] == f"{wanted:.1%}"


def test_with_weights_auto_chooses_by_the_balanced_error():
    fit = frame_of("patients", class_weight="balanced", kernel="linear", C="auto").fit
    X, y, scores = fit.data.X, fit.data.y, []
    for train, test in Trial(fit.data, essential(fit.settings)).folds():
        Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0, ddof=1)
        svm = SVC(C=fit.settings.given["C"], kernel="linear", class_weight="balanced", tol=1e-6)
        scores.append(
            balanced_accuracy_score(y[test], svm.fit(Z[train], y[train]).predict(Z[test]))
        )
    assert fit.cv_error == pytest.approx(1 - np.mean(scores))
    assert fit.cv_error < 0.35  # predicting that nobody is ill would score 0.5


@pytest.mark.parametrize("positive", [False, 0, 0.0, "0", np.int64(0)])
def test_the_positive_class_can_be_named_as_y_has_it(positive):
    X, y = np.arange(6.0), np.array([0, 0, 1, 0, 1, 1], bool)
    assert explorer.fit(X, y, positive=positive).summary()["settings"]["positive"] == 0
