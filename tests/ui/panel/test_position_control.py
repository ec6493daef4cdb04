"""The slice's menus and dates, and Predict, in the real window."""

import pytest
from PySide6.QtCore import Qt

from explorer.models.settings import parse_settings
from explorer.plots.catalogue import SETTINGS
from explorer.scene.formats.scene_file import load, save
from explorer.scene.sources import scene_of
from explorer.ui.panel.position_control import PositionControl
from explorer.ui.table.predictor import Predictor
from tests.drawn import frame_of
from tests.mixed import insurance, table_from

TABLE = table_from(insurance())
GIVEN = {"model": "linear", "x": "age,smoker,region,day", "across": "age", "up": "charges"}


def test_a_menu_and_a_typed_date_move_the_slice(qtbot, drive, tmp_path):
    app = drive(scene_of(TABLE, parse_settings(GIVEN, SETTINGS)))
    control = app.window.findChild(PositionControl)
    assert (list(control.menus), list(control.sliders)) == ([1, 2], [3])
    qtbot.keyClick(control.menus[2], Qt.Key.Key_W)
    app.rest()
    for text in "3/4/2024", "11 Jan 2024":
        assert control.problem.isHidden() == (text == "3/4/2024")
        control.boxes[3].selectAll()
        qtbot.keyClicks(control.boxes[3], text)
        qtbot.keyClick(control.boxes[3], Qt.Key.Key_Return)
        app.rest()
    assert app.scene.settings.given["slice"][1:] == ("no", "west", "2024-01-11")
    lines = [
        mark
        for mark in app.canvas.figure.marks
        if hasattr(mark, "dashed") and mark.colour in (0, 1)
    ]
    assert [mark.y[0] - mark.x[0] for mark in lines] == pytest.approx([160, 660])

    save(app.scene, tmp_path / "saved.mlscene")
    assert load(tmp_path / "saved.mlscene").settings == app.scene.settings


def test_a_drag_ends_if_its_slider_is_replaced(qtbot, drive):
    app = drive(scene_of(TABLE, parse_settings(GIVEN, SETTINGS)))
    control = app.window.findChild(PositionControl)
    qtbot.mousePress(control.sliders[3], Qt.MouseButton.LeftButton)
    assert app.window.document.in_gesture
    app.window.document.set({"across": "day"})
    qtbot.waitUntil(lambda: 3 not in control.sliders)
    assert not app.window.document.in_gesture


def test_predict_takes_dates_offers_categories_and_refuses_unseen_ones(qtbot):
    qtbot.addWidget(box := Predictor())
    box.show_fit(frame_of(TABLE, **GIVEN).fit, -1, False)
    assert box.fields[1].placeholderText() == "no (the commonest)"
    for field, text in zip(box.fields, ["30", "", "west", "2024-01-11"], strict=True):
        qtbot.keyClicks(field, text)
    assert box.answer.text() == "h = 190"
    qtbot.keyClick(box.menus[1], Qt.Key.Key_Down)
    qtbot.keyClick(box.menus[1], Qt.Key.Key_Down)
    assert box.answer.text() == "h = 690"
    qtbot.keyClicks(box.fields[2], "ern")
    assert box.answer.text().startswith("No training row has region = 'western'.")
