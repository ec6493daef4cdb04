import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

import explorer
from explorer.errors import SettingError
from explorer.models.evaluation.metrics import Assessment, Scored
from explorer.models.fit import ProbabilityFit
from explorer.models.settings import Settings
from tests.drawn import frame_of

RATES = "precision", "recall", "f1"


def problem(seed, classes=2, m=60):
    random = np.random.default_rng(seed)
    y = np.append(np.arange(classes).repeat(5), random.integers(classes, size=m) // 2)
    return random.normal(size=(len(y), 2)) + y[:, None], y


def expected(y, predicted, own_scores, codes):
    """scikit-learn's metrics of the classes `codes`, given a column of scores for each."""
    rates = metrics.precision_recall_fscore_support(y, predicted, labels=codes, zero_division=0)
    aucs = [metrics.roc_auc_score(y == k, own) for k, own in zip(codes, own_scores.T, strict=True)]
    return {**dict(zip(RATES, rates, strict=False)), "auc": aucs}


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.integers(0, 999),
    st.sampled_from(["logistic", "svm"]),
    st.integers(0, 1),
    st.sampled_from([0.1, 0.5, 0.8]),
)
def test_two_class_metrics_equal_scikit_learns(seed, model, positive, threshold):
    X, y = problem(seed, m=40)
    y[-9:] = 1
    result = explorer.fit(X, y, model=model, positive=positive, threshold=threshold, holdout=0.3)
    own = result.decision_function(X) * (2 * positive - 1)
    compared = result.predict_proba(X)[:, positive] if model == "logistic" else own
    predicted = np.where(compared > threshold, positive, 1 - positive)
    assert (result.predict(X) == predicted).all()
    summary, data = result.summary(), result._fit.data
    assert summary["settings"]["positive"] == positive
    for prefix, rows in ("", data.rows), ("test_", data.test.rows):
        for key, values in expected(y[rows], predicted[rows], own[rows, None], [positive]).items():
            assert summary[prefix + key] == pytest.approx(values[0])
        confusion = metrics.confusion_matrix(y[rows], predicted[rows])
        assert summary[prefix + "confusion"] == confusion.tolist()
        assert summary[prefix + "accuracy"] == np.mean((predicted == y)[rows])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(3, 5))
def test_metrics_of_many_classes_with_tied_scores_and_an_unknown_class(seed, classes):
    random = np.random.default_rng(seed)
    y = np.append(np.arange(-1, classes), random.integers(-1, classes, 20))
    scores = random.integers(4, size=(len(y), classes)).astype(float)
    predicted, codes = scores.argmax(axis=1), list(range(classes))
    found = Assessment(Scored(y, scores), predicted, 1).results()
    for key, values in expected(y, predicted, scores, codes).items():
        assert found[key] == pytest.approx(values)
    assert (found["confusion"] == metrics.confusion_matrix(y, predicted, labels=codes)).all()


def test_predict_proba_equals_scikit_learns():
    X, y = problem(0)
    ours = explorer.fit(X, y, model="logistic", lambda_=2, scaling="none", positive=0)
    theirs = LogisticRegression(C=0.5, tol=1e-10).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-6)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-5)


def test_one_vs_rest_probabilities_sum_to_one_even_far_from_the_data():
    X, y = problem(1, classes=3)
    result = explorer.fit(X, y, model="logistic", lambda_=1)
    h = 1 / (1 + np.exp(-result.decision_function(X)))
    assert result.predict_proba(X) == pytest.approx(h / h.sum(axis=1, keepdims=True))
    assert result.predict_proba(1e9 * X).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("threshold", [0, 0.3, 0.5, 0.6, 0.7, 1])
def test_a_probability_equal_to_the_threshold_is_not_above_it(threshold, positive):
    data = frame_of("overlap").fit.data
    votes = KNeighborsClassifier(10).fit(data.X, data.y).predict_proba
    chosen = Settings({"threshold": threshold, "positive": data.classes[positive]})
    fit, own = ProbabilityFit(data, chosen, votes), votes(data.X)[:, positive]
    assert ((fit.predict(data.X) == positive) == (own > threshold)).all()
    auc = metrics.roc_auc_score(data.y == positive, own)
    assert fit.assessments()[0].results()["auc"] == pytest.approx(auc)


def test_the_summary_survives_changes_to_the_callers_arrays_and_pickling():
    X, y = problem(2)
    wanted = explorer.fit(X.copy(), y.copy(), holdout=0.2).summary()
    result = explorer.fit(X, y, holdout=0.2)
    X[:], y[:] = 0, 0
    assert result.summary() == pickle.loads(pickle.dumps(result)).summary() == wanted


def test_settings_that_do_not_suit_the_fit_are_refused_or_noted():
    X, y = problem(3)
    with pytest.raises(SettingError, match="from 0 to 1"):
        explorer.fit(X, y, model="logistic", threshold=2)
    with pytest.raises(SettingError, match="Set positive to 0 or 1"):
        explorer.fit(X, y, positive="ill")
    with pytest.raises(SettingError, match="no probabilities"):
        explorer.fit(X, y, model="svm").predict_proba(X)
    notes = explorer.fit(*problem(3, classes=3), threshold=0.2).summary()["notes"]
    assert notes == ["threshold has no effect with more than two classes."]
