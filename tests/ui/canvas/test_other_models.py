import threading

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from sklearn.datasets import make_moons
from sklearn.svm import SVC

import explorer
from explorer.data.dataset import Task
from explorer.plots.figure import Segments
from explorer.scene.formats import scene_file
from explorer.scene.pins import pinned
from tests.driver import RIGHT, drawn_scene, wait_until

X, Y = make_moons(60, noise=0.3, random_state=0)


@pytest.fixture
def show(drive, monkeypatch):
    def open_window(rest=True, **settings):
        opened = []
        monkeypatch.setattr("explorer.ui.launch", opened.append)
        explorer.show(X, Y, **settings)
        return drive(opened[0], rest=rest)

    return open_window


def test_a_drawing_is_a_regression_until_it_has_a_second_class(drive):
    app = drive(drawn_scene([(-2, -2, 0), (2, 2, 0)], model="tree"))
    app.click(0, 1)
    assert app.scene.model.task is Task.NUMBERS and app.result["r2"] == 1
    assert app.scene.table.columns[1].values[-1] == pytest.approx(1, abs=0.03)
    app.stroke((0, 1), (0, -1))
    assert app.scene.table.columns[1].values[-1] == pytest.approx(-1, abs=0.03)
    app.click(1, -1, RIGHT)
    assert app.result["classes"] == ["A", "B"] and app.marks("boundary")
    app.window.document.history.undo()
    assert "r2" in app.result


def test_the_menu_has_the_other_models_under_a_heading(drive):
    app = drive("moons")
    combo = app.editor("model").combo
    names = [
        combo.itemData(index) for index in range(combo.findText("OTHER MODELS"), combo.count())
    ]
    assert names == [None, "knn", "tree", "forest", "naive-bayes", "network"]
    app.choose("model", "network").type("layers", "3, 2")
    assert app.result["settings"]["layers"] == [3, 2]


def test_hovering_joins_the_pointer_to_its_nearest_points(drive):
    app = drive("moons", model="knn").hover(0.3, 1.9)
    lines = [mark for mark in app.canvas.figure.marks if isinstance(mark, Segments)]
    points = app.window.solver.fit.data.X
    nearest = np.hypot(*(points - (lines[0].x[0, 0], lines[0].y[0, 0])).T).argsort()[:5]
    assert sorted(x for line in lines for x in line.x[:, 1]) == sorted(points[nearest, 0])


def test_a_trees_boundary_lies_within_a_pixel_of_its_thresholds(drive):
    app = drive("moons", model="tree")
    (line,), nodes = app.marks("boundary"), app.window.solver.fit.estimator.tree_
    pixel = np.ptp(app.canvas.figure.x.limits) / app.canvas.drawn.frame.viewport.width
    across, up = (
        abs(places[np.isfinite(places), None] - nodes.threshold[nodes.feature == j]).min(axis=1)
        for j, places in enumerate((line.x, line.y))
    )
    assert np.minimum(across, up).max() < pixel


def test_a_comparison_of_models_follows_a_click(drive):
    app = drive("moons", compare=("model=logistic,svm,knn,tree,forest,network",))
    before = [panel.score for panel in app.canvas.figure.panels]
    canvas = app.canvas.canvases[0]

    place = QPointF(*canvas.axes.project(np.array(-2.0), np.array(1.9), None)).toPoint()
    QTest.mouseClick(app.canvas.viewport(), RIGHT, pos=place)
    after = [panel.score for panel in app.rest().canvas.figure.panels]
    assert len(after) == 6 and after[2] != before[2]


def test_an_estimators_slider_refits_and_nothing_of_it_is_saved(show, tmp_path):
    app = show(model=SVC(), sliders={"C": (0.01, 100)})
    model, document = str(app.scene.model.name), app.window.document
    app.type(f"{model}.C", "50")
    assert app.result["accuracy"] == SVC(C=50).fit(X, Y).score(X, Y)
    app.type(f"{model}.C", "auto")
    assert app.result["cv_error"] < 0.3
    document.edit(pinned(app.scene, app.window.solver.fit), "pin")
    document.set({"compare": f"{model}.C=1,2", "validation_of": f"{model}.C"})
    assert app.choose("model", "svm").choose("model", model).result["settings"]["model"] == "SVC"
    said = []
    app.window.files.said.connect(said.append)
    app.window.files.save_to(path := tmp_path / "a.mlscene")
    app.rest()
    assert "the estimator and its pins are not" in said[-1]
    assert "SVC" not in path.read_text() and len(scene_file.load(path).table) == len(X)


def test_an_estimators_error_is_a_notice(show):
    assert "SVC failed" in show(model=SVC(kernel="none")).canvas.figure.notice.text


def test_a_newer_request_does_not_wait_for_a_slow_fit(show):
    started, released = threading.Event(), threading.Event()

    class Slow(SVC):
        def fit(self, X, y):
            if self.C == 1:
                started.set()
                released.wait(100)
            return super().fit(X, y)

    app = show(rest=False, model=Slow(), sliders={"C": (1, 9.0)})
    try:
        wait_until(started.is_set)
        app.window.document.set({f"{app.scene.model.name}.C": 5})
        wait_until(lambda: app.window.solver.fit is not None, 30)
        assert app.window.solver.fit.estimator.C == 5
    finally:
        released.set()
