import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.svm import SVC

from explorer.data.table import Column, Table
from explorer.models.settings import Settings
from explorer.render.theme import LIGHT
from explorer.scene.scene import Scene
from tests.driver import MIDDLE, RIGHT, drawn_scene

XOR = [(-1, -1, 0), (1, 1, 0), (-1, 1, 1), (1, -1, 1)]


def columns(driver):
    return [column.values for column in driver.scene.table.columns]


def nearest_class(colour):
    """The class whose colour, mixed with white, is most like this one."""
    palette = np.array([LIGHT.colour(place).getRgb()[:3] for place in range(10)])
    tints, seen = 255 - palette, 255 - colour
    return np.argmax(tints @ seen / np.linalg.norm(tints, axis=1))


def test_a_click_adds_a_point_and_refits_the_line(drive):
    app = drive().click(0.5, 3.0)
    x, y, _ = columns(app)
    assert len(x) == 25
    assert (x[-1], y[-1]) == pytest.approx((0.5, 3.0), abs=0.02)
    assert app.result["theta"] == pytest.approx(np.polyfit(x, y, 1)[::-1], rel=1e-4)


def test_from_the_opening_scene_a_right_click_gives_an_svm_boundary(drive):
    app = drive().choose("model", "svm")
    assert "another class" in app.canvas.figure.notice.text
    app.click(2.5, 0.0, RIGHT)
    x1, x2, classes = columns(app)
    reference = SVC(gamma=0.5, tol=1e-8).fit(np.c_[x1, x2], classes)
    assert app.result["b"] == pytest.approx(reference.intercept_[0], abs=1e-3)
    assert app.marks("boundary")
    assert app.canvas.figure.notice is None


def test_dragging_a_point_is_one_undo_and_leaves_the_view_still(drive):
    app = drive(drawn_scene(XOR, model="svm"))
    before, box = app.scene.table, app.canvas.box
    app.stroke((1, 1), (0.2, 0.6))
    assert [values[1] for values in columns(app)] == pytest.approx([0.2, 0.6, 0], abs=0.01)
    assert app.canvas.box == pytest.approx(box)
    app.press(app.window.toolbar.undo)
    assert app.scene.table is before
    app.press(app.window.toolbar.redo)
    assert columns(app)[0][1] == pytest.approx(0.2, abs=0.01)


def test_a_right_click_on_a_point_changes_its_class(drive):
    app = drive(drawn_scene(XOR, model="svm")).click(1, 1, RIGHT)
    assert columns(app)[2].tolist() == [0, 1, 1, 1]


@pytest.mark.parametrize("model", ["svm", "logistic"])
def test_with_nothing_to_fit_the_canvas_says_so_and_recovers(drive, model):
    app = drive(drawn_scene([], model=model))
    assert "no points" in app.canvas.figure.notice.text
    app.click(-1, 0)
    assert "another class" in app.canvas.figure.notice.text
    app.click(1, 0, RIGHT)
    assert app.marks("boundary")
    app.press(app.window.toolbar.tools["Erase"]).click(1, 0)
    assert not app.marks("boundary")
    assert "another class" in app.canvas.figure.notice.text
    assert not app.window.panel.readings.shown
    app.press(app.window.toolbar.tools["Point"]).click(0, 1, RIGHT)
    assert app.marks("boundary")


@pytest.mark.parametrize(
    "labels", [[-1, -1, 1, 1], [2, 2, 1, 1], ["yes", "yes", "no", "no"]], ids=str
)
def test_each_region_has_the_colour_of_the_points_that_it_predicts(drive, labels):
    x1, x2, _ = np.array(XOR, float).T
    text = isinstance(labels[0], str)
    y = Column.of_text("y", labels) if text else Column("y", np.array(labels, float))
    table = Table("XOR", (Column("x1", x1), Column("x2", x2), y))
    app = drive(Scene(table, Settings({"model": "svm", "C": 100.0})))
    seen = [nearest_class(app.colour_at(0.6 * a, 0.6 * b)) for a, b in zip(x1, x2, strict=True)]
    assert seen == [sorted(set(labels)).index(label) for label in labels]
    assert seen == [nearest_class(app.colour_at(a, b)) for a, b in zip(x1, x2, strict=True)]


def test_two_points_split_the_canvas_between_their_colours(drive):
    app = drive(drawn_scene([(-1, 0, 1), (1, 0, 0)], model="svm", kernel="linear"))
    assert [nearest_class(app.colour_at(x, 0.5)) for x in (-0.6, 0.6)] == [1, 0]


def test_ten_classes_can_be_drawn_and_no_more(drive):
    app = drive(drawn_scene([(-3, -3, 0), (3, 3, 1)], model="svm", C=100.0))
    picker = app.window.toolbar.classes
    places = [(x, y) for x in (-2, 0, 2) for y in (-2, 0, 2)][:8]
    for place in places:
        app.press(picker.add).click(*place)
    assert app.result["classes"] == list("ABCDEFGHIJ")
    assert not picker.add.isVisible()
    assert [nearest_class(app.colour_at(x + 0.45, y)) for x, y in places] == list(range(2, 10))


def test_clear_removes_points_outside_the_view_and_undo_brings_them_back(drive):
    app = drive("moons")
    before = app.scene.table
    app.wheel(app.pixel(0, 0), 8).rest()
    assert app.canvas.box.right < 1 < before.columns[0].values.max()
    app.press(app.window.toolbar.clear_points)
    assert len(app.scene.table) == 0
    app.press(app.window.toolbar.undo)
    assert app.scene.table is before
    assert app.canvas.box.right < 1


def test_one_stroke_of_spray_onto_a_crowd_is_one_undo(drive):
    app = drive("moons", points=3000)
    app.press(app.window.toolbar.tools["Spray"]).stroke((-1, -1), (1, 1), steps=30)
    assert (
        len(app.scene.table) >= 3000 + 2 * 29
    )  # two points at every move, whatever the solver does
    assert app.result["rows"] == len(app.scene.table)
    app.press(app.window.toolbar.undo)
    assert len(app.scene.table) == 3000


def test_the_read_out_under_a_resting_pointer_follows_the_model(drive):
    app = drive(drawn_scene(XOR, model="svm")).hover(0.5, 0.5)
    before = app.canvas.figure.readout
    app.window.document.set({"sigma": 0.4})
    reference = SVC(gamma=0.5 / 0.4**2).fit(np.array(XOR)[:, :2], np.array(XOR)[:, 2])
    shown = float(app.rest().canvas.figure.readout.split("=")[1].replace("−", "-"))
    assert app.canvas.figure.readout != before
    assert shown == pytest.approx(
        reference.decision_function([app.canvas.pointer_value()])[0], abs=0.01
    )


def test_the_point_under_the_pointer_is_highlighted_in_every_plot(drive):
    app = drive(drawn_scene(XOR, model="svm")).hover(-1, 1)
    assert [card.lit_row for card in app.window.cards] == [2, 2, 2]


def test_zoom_keeps_the_place_under_the_pointer_and_pan_carries_it(drive):
    app = drive("moons")
    pixel, width = app.pixel(1, 1), app.canvas.box.right - app.canvas.box.left
    app.wheel(pixel, 2).wheel(pixel, 1).rest()
    assert (app.pixel(1, 1) - pixel).manhattanLength() <= 1
    assert app.canvas.box.right - app.canvas.box.left == pytest.approx(width / 1.2**3)
    target = app.pixel(0, 0)
    app.stroke((1, 1), (0, 0), MIDDLE)
    assert (app.pixel(1, 1) - target).manhattanLength() <= 2
    assert not app.window.document.modified


def test_two_features_in_like_units_have_equal_scales(drive):
    app = drive("circles", size=(1500, 720))
    across, up = app.pixel(1, 0) - app.pixel(0, 0), app.pixel(0, 0) - app.pixel(0, 1)
    assert across.x() == pytest.approx(up.y(), abs=1)


@pytest.mark.parametrize(
    "x", [np.linspace(0, 100_000, 6), 1e9 + np.arange(6.0)], ids=["wide", "far"]
)
def test_drawing_and_picking_work_on_any_scale(drive, x):
    table = Table("Far", (Column("x", x), Column("y", np.linspace(0, 5, 6))))
    app = drive(Scene(table, Settings({"model": "linear"})))
    step = x[1] - x[0]
    app.click(x[1], 4).stroke((x[4], 4), (x[3], 1))
    xs, ys = columns(app)
    assert (xs[[4, 6]] - x[[3, 1]]) / step == pytest.approx([0, 0], abs=0.02)
    assert ys[[4, 6]] == pytest.approx([1, 4], abs=0.02)


def test_a_point_drawn_on_a_slice_takes_the_slices_values(drive):
    app = drive("irises", slice=(7.5, 4.25, 0.0, 0.0)).click(2.5, 1.5)
    assert [values[-1] for values in columns(app)] == pytest.approx(
        [7.5, 4.25, 2.5, 1.5, 0], abs=0.02
    )


def test_a_drawn_test_point_is_scored_and_leaves_the_fit_alone(drive):
    app = drive("moons")
    before = app.result
    app.press(app.window.toolbar.classes.test).click(0.5, -1.9)
    assert app.result["dual"] == pytest.approx(before["dual"], rel=1e-6)
    assert (app.result["rows"], app.result["test_accuracy"]) == (90, 0)


def test_points_can_be_drawn_with_the_keyboard_alone(drive):
    app = drive(drawn_scene([], model="svm"))
    app.key(Qt.Key.Key_Left).key(Qt.Key.Key_Return)
    app.key(Qt.Key.Key_Right).key(Qt.Key.Key_Right)
    app.key(Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    x1, _, classes = columns(app)
    assert x1[0] == pytest.approx(-x1[1]) and x1[0] < 0
    assert classes.tolist() == [0, 1]


def test_one_stroke_erases_every_point_on_its_way_and_is_one_undo(drive):
    app = drive(drawn_scene([(-1, 0, 0), (0, 1, 1), (0, 0, 1), (1, 0, 0), (0, -1, 0)], model="svm"))
    app.press(app.window.toolbar.tools["Erase"]).stroke((-1, 0), (1, 0), steps=21)
    assert columns(app)[1].tolist() == [1, -1]
    assert len(app.press(app.window.toolbar.undo).scene.table) == 5


def test_a_dismissed_notice_is_shown_again_when_its_cause_comes_back(drive):
    app = drive(drawn_scene([(-1, 0, 0), (1, 1, 0)], model="svm"))
    app.drag(app.canvas.viewport(), [app.canvas.banner.close_button.center().toPoint()])
    assert app.rest().canvas.figure.notice is None
    app.click(0, 0, RIGHT).press(app.window.toolbar.undo)
    assert "another class" in app.canvas.figure.notice.text


def test_a_canvas_in_a_side_card_takes_every_gesture(drive):
    app = drive(drawn_scene(XOR, model="svm").with_view(plots=("margins", "cost", "canvas")))
    side = app.window.cards[2]
    box = side.box
    app.click(0, 0, RIGHT, side).stroke((1, 1), (0.4, 0.6), card=side)
    expected = [(-1, -1, 0), (0.4, 0.6, 0), (-1, 1, 1), (1, -1, 1), (0, 0, 1)]
    assert np.transpose(columns(app)) == pytest.approx(np.array(expected), abs=0.02)
    assert side.box == pytest.approx(box) and len(side.drawn.frame.fit.data) == 5
    app.wheel(app.pixel(0, 0, side), 1, side).rest()
    assert app.scene.view.box.top - app.scene.view.box.bottom == pytest.approx(
        np.ptp(box[2:]) / 1.2
    )


def test_clear_keeps_the_limits_of_a_canvas_in_a_side_card(drive):
    app = drive(drawn_scene(XOR, model="svm").with_view(plots=("margins", "canvas", "cost")))
    box = app.window.cards[1].box
    app.press(app.window.toolbar.clear_points)
    assert app.scene.view.box == box and len(app.scene.table) == 0


def test_with_two_canvases_a_point_drawn_in_either_is_in_both(drive):
    app = drive(drawn_scene(XOR, model="svm").with_view(plots=("canvas", "cost", "canvas")))
    centre, _, side = app.window.cards
    app.click(0, 0.5, card=centre)
    boxes = np.array([centre.box, side.box])
    app.click(0, -0.5, RIGHT, side).click(0.5, 0, card=centre)
    app.stroke((0, 0.5), (-0.5, 0), card=side)
    expected = np.array([(-0.5, 0), (0, -0.5), (0.5, 0)])
    assert len(app.window.canvases) == 2
    for canvas in app.window.canvases:
        assert canvas.frame.fit.data.X[4:] == pytest.approx(expected, abs=0.02)
    assert np.array([centre.box, side.box]) == pytest.approx(boxes)


def test_with_no_canvas_the_centre_plot_says_why_there_is_no_fit(drive):
    app = drive(drawn_scene(XOR, model="svm").with_view(plots=("margins", "cost", "gram")))
    app.press(app.window.toolbar.clear_points)
    assert not app.window.canvases
    assert "no points" in app.window.cards[0].figure.notice.text
