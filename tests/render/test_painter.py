from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from explorer.plots.figure import Ink, Points
from explorer.render.painter import Painter
from explorer.render.theme import LIGHT

SIDE = 60


def painted(paint, live):
    """A mask of the pixels that are darker than the white background, in greyscale."""
    image = QImage(SIDE, SIDE, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(Painter(painter, LIGHT, QRectF(0, 0, SIDE, SIDE), live))
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    return np.frombuffer(grey.constBits(), np.uint8).reshape(SIDE, SIDE) < 225


@pytest.mark.parametrize("live", [True, False])
def test_ten_classes_differ_in_outline_and_so_also_in_greyscale(qapp, live):
    middle = np.array([SIDE / 2])
    marks = [Points(middle, middle, colour=colour) for colour in range(10)]
    shapes = [
        painted(lambda painter, m=mark: painter.markers(m, m.x, m.y, 36), live) for mark in marks
    ]
    for first, second in combinations(shapes, 2):
        assert (first ^ second).sum() > 0.15 * (first | second).sum()


@pytest.mark.parametrize("live", [True, False])
@pytest.mark.parametrize("reach", [100, 1e6, 1e12])
def test_a_line_from_far_outside_keeps_its_slope_and_intercept(qapp, live, reach):
    x = np.array([-reach, reach])
    rows, columns = painted(lambda b: b.line(x, 10 + x / 2, LIGHT.pen(Ink.TEXT)), live).nonzero()
    assert np.polyfit(columns + 0.5, rows + 0.5, 1) == pytest.approx([0.5, 10], abs=0.2)


@pytest.mark.parametrize("live", [True, False])
@pytest.mark.parametrize("dashed", [True, False])
@pytest.mark.parametrize("gap", [np.nan, np.inf])
def test_a_point_that_is_not_finite_leaves_a_gap_in_the_line(qapp, live, dashed, gap):
    x, y = np.array([0.0, 20, 30, 40, 60]), np.array([30, 30, gap, 30, 30])
    with np.errstate(all="ignore"):
        drawn = painted(lambda b: b.line(x, y, LIGHT.pen(Ink.TEXT, 2), dashed), live).any(axis=0)
    assert drawn[:20].any() and drawn[40:].any() and not drawn[22:38].any()
