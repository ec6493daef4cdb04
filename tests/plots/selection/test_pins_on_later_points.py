import numpy as np
from sklearn.svm import SVC

from explorer.models.fitting import fit_table, last
from explorer.plots.plot import Frame
from explorer.plots.selection import scores
from explorer.scene import edits
from explorer.scene.pins import pinned
from tests.drawn import frame_of


def pinned_scene(source, model, **settings):
    frame = frame_of(source, model, **settings)
    return pinned(frame.scene, frame.fit)


def pins_test_error(scene):
    frame = Frame(scene, fit_table(scene.table, scene.fit_settings))
    return last(scores.answer(scores.ask(frame)))[scene.pins[0]].test


def test_a_pin_is_scored_on_test_points_drawn_later():
    scene = pinned_scene("curve", "linear", degree=3)
    x, y, _ = (column.values for column in scene.table.columns)
    later = np.array([[0.0, 1.0], [2.0, -1.0]])
    scene = edits.add_rows(scene, 2, dict(enumerate(later)), test=True)
    expected = np.mean((np.polyval(np.polyfit(x, y, 3), later[0]) - later[1]) ** 2)
    assert np.isclose(pins_test_error(scene.with_settings({"degree": 1})), expected)


def test_a_pin_is_never_tested_on_points_that_it_was_trained_on():
    scene = pinned_scene("curve", "linear")
    assert np.isnan(pins_test_error(scene.with_settings({"holdout": 0.3})))
    assert np.isnan(pins_test_error(edits.set_test(scene, 0, True)))


def test_classes_are_matched_by_name_after_one_has_gone():
    scene = pinned_scene("blobs", "svm")
    *features, y = (column.values for column in scene.table.columns)
    X = np.column_stack(features)
    later = X[y == 2].mean(axis=0)
    assert SVC(gamma=0.5).fit(X, y).predict([later]) == [2]
    scene = edits.remove_rows(scene, np.flatnonzero(y == 0))
    scene = edits.add_rows(scene, 1, dict(enumerate([*later, 2])), test=True)
    assert pins_test_error(scene) == 0
