from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QLineEdit, QMenu

from explorer.plots.compose import compose
from explorer.plots.plot import Frame, NoResult
from explorer.render.axes import TickedAxis
from explorer.render.panels import title_lines
from explorer.scene.comparison import COMPARE
from tests.drawn import labelled
from tests.driver import LEFT


def pixel(app, panel, x, y):
    return QPointF(*app.canvas.main_axes[panel].project(np.array(x), np.array(y), None)).toPoint()


def titles(app):
    return [panel.figure.title for panel in app.canvas.figure.panels]


def check_curves(app, degrees):
    x, y, _ = (column.values for column in app.scene.table.columns)
    for panel, degree in zip(app.canvas.figure.panels, degrees, strict=True):
        across, h = labelled(panel.figure, "fit").T
        assert h == pytest.approx(np.polyval(np.polyfit(x, y, degree), across), abs=1e-6)


def click_heading(app, index):
    place = app.canvas.panels.placed[index].heading.center().toPoint()
    QTest.mouseClick(app.canvas.viewport(), LEFT, pos=place)
    return app.rest()


def pick(combo, name):
    combo.showPopup()
    combo.view().setCurrentIndex(combo.model().index(combo.findData(name), 0))
    QTest.keyClick(combo.view(), Qt.Key.Key_Return)


def enter(box, text):
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)


def from_pins_menu(app, *path):
    menu = app.window.toolbar.pins
    menu.aboutToShow.emit()
    for text in path:
        (action,) = (each for each in menu.actions() if each.text() == text)
        # In PySide6 6.9, action.menu() would delete the menu once the action's wrapper is freed.
        menu = next((each for each in menu.findChildren(QMenu) if each.title() == text), None)
    action.trigger()
    return app.rest()


def test_adding_dragging_or_erasing_in_any_panel_updates_all(drive):
    app = drive("curve", compare=("degree=1,2,4",))
    count, viewport = len(app.scene.table), app.canvas.viewport()
    QTest.mouseClick(viewport, LEFT, pos=pixel(app, 2, 1.0, -2.0))
    check_curves(app.rest(), (1, 2, 4))
    app.drag(viewport, [pixel(app, 0, x, -2.0) for x in (1.0, 1.3, 2.0)]).rest()
    assert app.scene.table.columns[0].values[count:] == pytest.approx([2.0], abs=0.03)
    check_curves(app, (1, 2, 4))
    app.press(app.window.toolbar.tools["Erase"])
    QTest.mouseClick(viewport, LEFT, pos=pixel(app, 1, 2.0, -2.0))
    assert len(app.rest().scene.table) == count
    check_curves(app, (1, 2, 4))


def test_a_click_on_a_title_adopts_its_settings_and_can_be_undone(drive):
    app = click_heading(drive("moons", compare=("model=logistic,svm",)), 1)
    assert app.result["settings"]["model"] == "svm"
    assert [panel.current for panel in app.canvas.figure.panels] == [False, True]
    assert app.press(app.window.toolbar.undo).scene.model.name == "logistic"


def test_the_panel_chooses_what_to_compare(drive):
    app = drive("curve")
    app.canvas.show_plot("compare")
    control = app.rest().editor("compare")
    assert control.boxes[0].text() == "1, auto, 15"
    assert not app.window.cards[1].on_show
    enter(control.boxes[0], "2, 5")
    pick(app.rest().editor("compare").combos[1], "lambda")
    assert len(titles(app.rest())) == 6
    enter(control.boxes[1], "0, -1")
    assert "lambda must be" in control.problem.text() and len(titles(app.rest())) == 6
    enter(control.boxes[1], "0")
    assert titles(app.rest()) == ["degree 2, λ = 0", "degree 5, λ = 0"]
    app.choose("model", "kmeans")
    assert COMPARE not in app.scene.settings and titles(app)[0] == "k = 2"
    app.canvas.show_plot("canvas")
    assert app.rest().window.cards[1].on_show and not app.canvas.panels.placed


def test_sixteen_panels_have_one_size_and_do_not_overlap(drive):
    app = drive("curve", compare=("degree=1,2,3,4", "lambda=0,0.1,1,10"))
    boxes = [each.axes.area | each.heading for each in app.canvas.panels.placed]
    assert len(boxes) == 16 and all(box.size() == boxes[0].size() for box in boxes)
    assert all(app.canvas.page.contains(box) for box in boxes)
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_long_titles_go_on_more_lines_and_lose_nothing(drive):
    app = drive("moons", compare=("class_weight=none,balanced", "sigma=0.125,0.25,0.5,1"))
    placed = app.canvas.panels.placed[-1]
    title, width = placed.panel.figure.title, placed.heading.width()
    assert title_lines(title, width)[-1].endswith("σ = 1") and placed.heading.height() > 50
    assert title_lines(title, 175) == ["class weights: balanced,", "σ = 1"]
    assert " ".join(title_lines(title, 120)) == title
    assert title_lines(title * 9, 120)[2].endswith("…")


def test_a_pin_is_renamed_recalled_and_compared(drive):
    app = drive("curve", degree=3)
    theta, undo = app.result["theta"], app.window.toolbar.undo
    label = app.press(app.window.toolbar.pin).scene.pins[0].label
    from_pins_menu(app.type("degree", "1").click(1.0, -2.0), label, "Rename…")
    box = app.window.findChild(QInputDialog).findChild(QLineEdit)
    enter(box, " ")
    assert app.rest().scene.pins[0].label == label and box.isVisible()
    enter(box, "<b>cubic")
    assert app.rest().marks("<b>cubic")
    from_pins_menu(app, "<b>cubic", "Recall its settings")
    assert len(app.result["theta"]) == 4 and app.result["theta"] != pytest.approx(theta)
    assert from_pins_menu(app, "<b>cubic", "Recall its points too").result[
        "theta"
    ] == pytest.approx(theta)
    assert len(app.press(undo).press(undo).result["theta"]) == 2
    assert titles(from_pins_menu(app, "Compare side by side")) == ["Now", "<b>cubic"]
    check_curves(app, (1, 3))
    assert not app.press(undo).canvas.figure.panels
    assert app.press(undo).scene.pins[0].label == label
    assert not from_pins_menu(app, label, "Unpin").scene.pins


def test_only_the_axes_in_use_are_painted(drive):
    def shown():
        items = app.rest().window.cards[0].scene().items()
        return sum(isinstance(item, TickedAxis) and item.isVisible() for item in items)

    app = drive("curve")
    assert shown() == 2
    app.canvas.show_plot("compare")
    assert shown() == 4  # three below the row, and one at its left
    app.canvas.show_plot("canvas")
    assert shown() == 2


def test_panels_with_nothing_to_draw_yet_are_laid_out(drive):
    """Word counts have no canvas, and their projection cannot be drawn until there is a fit."""
    app = drive("messages", compare=("C=1,10",))
    assert titles(app) == ["C = 1", "C = 10"]
    app.canvas.show_figure(compose(app.canvas.plot, Frame(app.scene, NoResult.PENDING)))
    assert [placed.panel.score for placed in app.canvas.panels.placed] == ["fitting…"] * 2
