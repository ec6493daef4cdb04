import gc
import pickle
import warnings
import weakref

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.multiclass import OutputCodeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import explorer
from explorer.models.catalogue import MODELS, SETTINGS
from explorer.scene.formats import scene_file

X, CODES = make_blobs(90, centers=4, cluster_std=4, random_state=0)
NEW = np.random.default_rng(0).uniform(-10, 10, (400, 2))
LABELS = np.array(["ant", "bee", "cat", "dog"])


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "estimator",
    [
        SVC(),
        SVC(decision_function_shape="ovo"),
        DecisionTreeClassifier(max_depth=3, class_weight={"ant": 5}, random_state=0),
        make_pipeline(StandardScaler(copy=False), LogisticRegression()),
        OutputCodeClassifier(LogisticRegression(), code_size=4, random_state=0),
    ],
)
def test_a_classifier_predicts_as_it_does_alone_and_is_not_changed(estimator, classes):
    y, before = LABELS[CODES % classes], pickle.dumps(estimator)
    result = explorer.fit(X, y, model=estimator)
    assert pickle.dumps(estimator) == before
    assert (result.predict(NEW) == clone(estimator).fit(X.copy(), y).predict(NEW.copy())).all()


def test_an_estimators_own_threshold_decides():
    estimator = FixedThresholdClassifier(LogisticRegression(), threshold=0.7)
    result = explorer.fit(X, CODES % 2, model=estimator)
    estimator.fit(X, CODES % 2)
    assert (result.predict(NEW) == estimator.predict(NEW)).all()
    np.testing.assert_allclose(result.predict_proba(NEW), estimator.predict_proba(NEW))


def test_a_regressor_takes_whole_numbers_and_sliders_named_like_our_settings():
    result = explorer.fit(X, CODES, model=Ridge(alpha=7.0), sliders={"alpha": (0.01, 100)})
    np.testing.assert_allclose(result.predict(NEW), Ridge(alpha=7).fit(X, CODES).predict(NEW))
    settings = result.summary()["settings"]
    assert (settings["model"], settings["Ridge.alpha"]) == ("Ridge", 7) and "alpha" not in settings


def test_a_pipeline_gets_a_data_frames_own_columns():
    frame = pd.DataFrame({"size": X[:, 0], "kind": LABELS[CODES]})
    columns = make_column_transformer((OneHotEncoder(), ["kind"]), (StandardScaler(), ["size"]))
    pipeline = make_pipeline(columns, Ridge())
    ours = explorer.fit(frame, X[:, 1], model=pipeline).predict(frame)
    np.testing.assert_allclose(ours, pipeline.fit(frame, X[:, 1]).predict(frame))


def test_a_pipeline_gets_true_and_false_as_booleans():
    frame = pd.get_dummies(pd.DataFrame({"size": X[:, 0], "kind": LABELS[CODES]}))
    pipeline = make_pipeline(StandardScaler(), Ridge())
    ours = explorer.fit(frame, X[:, 1], model=pipeline).predict(frame)
    np.testing.assert_allclose(ours, pipeline.fit(frame, X[:, 1]).predict(frame))


def test_its_errors_and_warnings_are_reported():
    with pytest.raises(explorer.ExplorerError, match=r"SVC failed: The 'C' parameter"):
        explorer.fit(X, CODES, model=SVC(C=-1))
    before = warnings.showwarning, list(warnings.filters)
    with pytest.warns(UserWarning, match="LogisticRegression warns: lbfgs failed"):
        result = explorer.fit(X, CODES, model=LogisticRegression(max_iter=1))
    assert result.summary()["status"] == "stopped"
    assert before == (warnings.showwarning, warnings.filters)


@pytest.mark.parametrize(
    ("model", "sliders", "message"),
    [
        (SVC, None, "an instance"),
        (KMeans(), None, "classifier, regressor"),
        (SVC(), {"depth": (1, 2)}, "no parameter 'depth'"),
        (SVC(), {"C": (2, 1)}, "two ends"),
        (SVC(), ["C"], "dictionary"),
        ("svm", {"C": (1, 2)}, "Pass one as model"),
    ],
)
def test_what_cannot_be_used_is_refused(model, sliders, message):
    with pytest.raises(explorer.SettingError, match=message):
        explorer.fit(X, CODES, model=model, sliders=sliders)


def test_it_is_never_listed_and_is_forgotten_with_its_result():
    listed = list(MODELS), list(SETTINGS)
    result = explorer.fit(X, CODES, model=SVC(), sliders={"C": (0.1, 10)})
    name = str(result._fit.settings.given["model"])
    gc.collect()
    model = weakref.ref(MODELS[name])
    assert f"{name}.C" in SETTINGS and listed == (list(MODELS), list(SETTINGS))
    del result
    gc.collect()
    assert model() is None and name not in MODELS and f"{name}.C" not in SETTINGS


def test_a_saved_scene_has_the_points_and_no_trace_of_the_estimator(tmp_path, qapp):
    picture = explorer.fit(X, CODES, model=SVC(), sliders={"C": (0.1, 10)}).plot()
    with pytest.warns(UserWarning, match="the estimator is not"):
        picture.save(path := tmp_path / "a.mlscene")
    assert "SVC" not in path.read_text()
    assert (scene_file.load(path).table.columns[0].values == X[:, 0]).all()
