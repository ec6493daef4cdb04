import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit

from explorer.data import builtin
from explorer.data.readers.formats import read_text
from explorer.models.fitting import fit_table, make_problem
from explorer.models.settings import Settings
from explorer.scene.lessons.course import load_lesson
from explorer.scene.scene import Scene
from explorer.ui.table.points import PointsTable
from explorer.ui.table.points_model import PointsModel

LINE = "x,y\n1,5\n2,7\n3,9\n4,11"
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def opened(qtbot):
    """A table whose edits are refitted and shown again, as the window does."""

    def open_table(table, **settings):
        qtbot.addWidget(points := PointsTable())
        points.history = []

        def show(scene, name):
            points.history.append(name)
            points.scene = scene
            points.show_scene(scene, fit_table(scene.table, scene.fit_settings), -1)

        points.edited.connect(show)
        show(Scene(table, Settings(settings)), "")
        points.resize(340, 600)
        points.show()
        return points

    return open_table


def shown(points, column):
    model = points.view.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


def click(qtbot, points, row, column, modifier=Qt.KeyboardModifier.NoModifier):
    box = points.view.visualRect(points.view.model().index(row, column))
    place = QPoint(box.left() + 10, box.center().y())
    qtbot.mouseClick(points.view.viewport(), LEFT, modifier, place)


def editor(points):
    return points.view.indexWidget(points.view.currentIndex())


def type_in(qtbot, points, row, column, text):
    click(qtbot, points, row, column)
    qtbot.keyClick(points.view, text[0])
    finish(qtbot, points, text[1:])


def finish(qtbot, points, text):
    qtbot.keyClicks(editor(points), text)
    qtbot.keyClick(editor(points), Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: editor(points) is None)


def test_a_typed_value_changes_the_predictions(qtbot, opened):
    points = opened(read_text(LINE), model="linear")
    assert shown(points, 2) == ["5", "7", "9", "11"]
    type_in(qtbot, points, 3, 1, "13,5")
    assert points.history[1:] == ["Type a value"]
    assert shown(points, 2) == ["4.5", "7.25", "10", "12.75"]


def test_a_wrong_prediction_is_marked_and_a_row_with_no_class_is_not(opened):
    points = opened(read_text("x,y\n1,a\n2,a\n3,a\n4,b\n2,b\n5,b\n6,b\n9,"), model="logistic")
    assert shown(points, 2) == ["a", "a", "✗ b", "b", "✗ a", "b", "b", "b"]


def test_what_is_no_number_is_refused(qtbot, opened):
    points = opened(read_text(LINE), model="linear")
    type_in(qtbot, points, 0, 0, "<b>")
    assert points.problem.isVisible() and points.problem.text() == "'<b>' is not a number."
    assert not points.history[1:]


def test_leaving_a_cell_as_it_was_is_no_edit(qtbot, opened):
    points = opened(builtin.load("line"), model="linear")
    click(qtbot, points, 0, 0)
    qtbot.keyClick(points.view, Qt.Key.Key_F2)
    assert float(editor(points).text()) == points.scene.table.columns[0].values[0]
    finish(qtbot, points, "")
    assert not points.history[1:]


def test_a_new_fit_leaves_half_typed_text_alone(qtbot, opened):
    points = opened(read_text(LINE), model="linear")
    click(qtbot, points, 0, 0)
    qtbot.keyClick(points.view, "8")
    points.show_scene(points.scene, None, -1)
    assert editor(points).text() == "8" and shown(points, 2) == [""] * 4


def test_a_typed_class_may_be_new(qtbot, opened):
    points = opened(builtin.load("separable"), model="svm")
    assert shown(points, 3) == shown(points, 2)
    type_in(qtbot, points, 0, 2, "odd")
    assert shown(points, 2)[:3] == ["odd", "B", "A"]


def test_dates_are_shown_and_typed(qtbot, opened):
    points = opened(read_text("day,y\n2024-01-01,1\n2024-01-02 06:30,2"), model="linear")
    type_in(qtbot, points, 0, 0, "31 Dec 2023")
    assert shown(points, 0) == ["2023-12-31", "2024-01-02 06:30"]


def test_a_tick_makes_a_test_point(qtbot, opened):
    points = opened(read_text(LINE), model="linear")
    click(qtbot, points, 1, 3)
    assert np.flatnonzero(points.scene.table.test).tolist() == [1]
    click(qtbot, points, 1, 3)
    assert points.scene.table.test is None


def test_a_point_held_out_at_random_is_ticked_and_can_be_unticked(qtbot, opened):
    points = opened(read_text(LINE), model="linear", holdout=0.25)
    ticks = [
        points.view.model().index(row, 3).data(Qt.ItemDataRole.CheckStateRole) for row in range(4)
    ]
    [row] = [row for row, tick in enumerate(ticks) if Qt.CheckState(tick) == Qt.CheckState.Checked]
    click(qtbot, points, row, 3)
    assert make_problem(points.scene.table, points.scene.settings).data.test is None


def test_an_added_row_is_predicted_before_it_has_a_y(qtbot, opened):
    points = opened(read_text(LINE), model="linear")
    qtbot.mouseClick(points.add_button, LEFT)
    finish(qtbot, points, "10")
    assert [shown(points, column)[4] for column in range(3)] == ["10", "", "23"]


def test_selected_rows_are_deleted_as_one_edit(qtbot, opened):
    points = opened(read_text(LINE), model="linear")
    assert not points.delete_button.isEnabled()
    click(qtbot, points, 0, 0)
    click(qtbot, points, 2, 1, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClick(points.view, Qt.Key.Key_Delete)
    assert (shown(points, 0), points.history[1:]) == (["2", "4"], ["Delete 2 points"])


def test_typed_inputs_are_predicted_and_empty_ones_are_the_mean(qtbot, opened):
    box = opened(read_text("a,b,y\n0,0,1\n1,0,3\n0,2,7\n1,2,9"), model="linear").predictor
    assert box.answer.text() == "h = 5"
    qtbot.keyClicks(box.fields[0], "10")
    assert box.answer.text() == "h = 24"
    qtbot.keyClicks(box.fields[1], "x")
    assert box.answer.text() == "'x' is not a number."


def test_a_typed_sentence_is_classified(qtbot, opened):
    box = opened(builtin.load("messages"), model="svm").predictor
    [field] = box.findChildren(QLineEdit)
    qtbot.keyClicks(field, "zebra")
    assert "any of these words" in box.answer.text()
    qtbot.keyClicks(field, " scored a goal")
    assert box.answer.text().startswith("sport")


def test_only_the_rows_on_show_are_predicted(opened, monkeypatch):
    points = opened(builtin.load("line", 200_000), model="linear")
    fit, asked = fit_table(points.scene.table, points.scene.fit_settings), []
    predict = type(fit).predict
    monkeypatch.setattr(
        type(fit), "predict", lambda self, X, at: asked.append(len(X)) or predict(self, X, at)
    )
    points.show_scene(points.scene, fit, -1)
    points.view.scrollToBottom()
    points.grab()
    assert 0 < sum(asked) < 200


def test_selecting_every_row_does_not_visit_every_row(qtbot, opened, monkeypatch):
    visits, flags = [], PointsModel.flags
    monkeypatch.setattr(PointsModel, "flags", lambda *args: visits.append(1) or flags(*args))
    points = opened(builtin.load("line", 20_000), model="linear")
    qtbot.keyClick(points.view, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    points.grab()
    assert points.delete_button.isEnabled() and 0 < len(visits) < 5000


def test_long_texts_do_not_push_the_predictions_out_of_view(opened):
    view = opened(load_lesson("text-similarity").table, model="svm").view
    assert view.columnViewportPosition(2) + view.columnWidth(2) <= view.viewport().width()
