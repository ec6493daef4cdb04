import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.driver import LEFT


def changes_of(app):
    scenes = []
    app.window.document.changed.connect(lambda _: scenes.append(app.scene))
    return scenes


@pytest.mark.parametrize("released", [True, False])
def test_many_moves_within_one_frame_make_two_edits_and_end_at_the_last_place(drive, released):
    app = drive("moons")
    canvas, start = app.canvas.viewport(), app.pixel(-2, 1.8)
    QTest.mousePress(canvas, LEFT, pos=start)
    scenes, end = changes_of(app.rest()), start + QPoint(60, 0)
    for across in range(10, 61):
        QTest.mouseMove(canvas, start + QPoint(across, 0))
    assert len(scenes) == 1
    if released:
        QTest.mouseRelease(canvas, LEFT, pos=end)
    x, y = (column.values[-1] for column in app.rest().scene.table.columns[:2])
    assert app.pixel(x, y) == end
    assert len({id(scene.table) for scene in scenes}) == 2
    assert all(card.drawn.frame.result is app.window.present_fit for card in app.window.cards)
    QTest.mouseRelease(canvas, LEFT, pos=end)


def test_a_quickly_dragged_slider_ends_at_its_handle_and_is_one_step_of_undo(drive):
    app = drive("moons")
    before, control = app.scene, app.editor("sigma")
    bar = control.bar
    start = QPoint(8 + (bar.width() - 16) * bar.value() // bar.maximum(), bar.height() // 2)
    QTest.mousePress(bar, LEFT, pos=start)
    for across in range(1, 40):
        QTest.mouseMove(bar, start - QPoint(across, 0))
    position = bar.value()
    QTest.mouseRelease(bar, LEFT, pos=start - QPoint(39, 0))
    assert app.rest().scene.settings.given["sigma"] == control._scale.value(position) < 1
    app.window.document.history.undo()
    assert app.scene.settings == before.settings


def test_the_eraser_acts_at_every_place_that_it_passes(drive):
    app = drive("moons")
    app.press(app.window.toolbar.tools["Erase"])
    xs, ys = (column.values for column in app.scene.table.columns[:2])
    canvas, places = app.canvas.viewport(), [app.pixel(xs[row], ys[row]) for row in range(5)]
    QTest.mousePress(canvas, LEFT, pos=places[0])
    for place in places[1:]:
        QTest.mouseMove(canvas, place)
    QTest.mouseRelease(canvas, LEFT, pos=places[-1])
    assert not set(xs[:5]) & set(app.scene.table.columns[0].values)
