"""A laptop has a trackpad, no middle button, and often no Home key."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.driver import LEFT


def limits(app):
    return np.reshape(app.rest().window.canvases[0].slice.box, (2, 2))


def test_a_pinch_zooms_and_ctrl_0_shows_all_the_points_again(drive):
    app = drive("moons")
    before, place = limits(app), QPointF(app.pixel(0.5, 0.5))
    kind, trackpad = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(kind, trackpad, 2, place, place, place, 0.25, QPointF())
    QApplication.sendEvent(app.canvas.viewport(), pinch)
    assert np.ptp(before[0]) / np.ptp(limits(app)[0]) == pytest.approx(np.exp(0.25), rel=0.04)
    app.key(Qt.Key.Key_0, Qt.KeyboardModifier.ControlModifier)
    assert limits(app) == pytest.approx(before)


def test_a_drag_with_alt_pans_and_adds_no_point(drive):
    app = drive("moons")
    before, table, viewport = limits(app), app.scene.table, app.canvas.viewport()
    start, end = app.pixel(0, 0), app.pixel(1, 0)
    QTest.mousePress(viewport, LEFT, Qt.KeyboardModifier.AltModifier, start)
    QTest.mouseMove(viewport, end)
    QTest.mouseRelease(viewport, LEFT, pos=end)
    assert limits(app)[0] == pytest.approx(before[0] - 1, abs=0.03)
    assert app.scene.table is table
