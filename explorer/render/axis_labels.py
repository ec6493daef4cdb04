"""Measures and paints the labels of 2-D axes."""

from PySide6.QtCore import QMarginsF, QRectF, Qt

from explorer.plots.figure import Figure, MathText
from explorer.render.painter import Painter
from explorer.render.text import elided, width_of, write
from explorer.render.theme import TEXT_SIZE
from explorer.render.typesetting import math_text

LABEL_ROW = 20.0  # the height of a label of one line
# About how much of a plot's width and height its other axis takes, less what a label may overhang.
OTHER_AXIS = 50.0, 30.0


def label_margins(figure: Figure, whole: QRectF) -> QMarginsF:
    """The room for the labels, at the left and the bottom of a plot that takes the box `whole`."""

    def thickness(upright: bool) -> float:
        if not (label := _label(figure, upright)):
            return 0
        lines = len(_wrapped(label, upright, whole).rows) if isinstance(label, MathText) else 1
        return LABEL_ROW + round((lines - 1) * math_text.LINE_SPACING * TEXT_SIZE)

    return QMarginsF(thickness(True), 0, 0, thickness(False))


def paint_label(
    painter: Painter, figure: Figure, upright: bool, box: QRectF, whole: QRectF
) -> None:
    """Write the x label, or the y label if `upright`, in `box`.

    The user's own label wraps. Any other that is too long is set smaller, and shortened if need be.
    """
    label = _label(figure, upright)
    painter.qt.save()
    if upright:
        painter.qt.translate(box.bottomLeft())
        painter.qt.rotate(-90)
        box = QRectF(0, 0, box.height(), box.width())
    if isinstance(label, MathText):
        _wrapped(label, upright, whole).paint(painter, box)
    else:
        room = box.width() + 20
        size = TEXT_SIZE if width_of(label) <= room else 11
        write(painter, box, elided(label, room, size), Qt.AlignmentFlag.AlignCenter, size=size)
    painter.qt.restore()


def _label(figure: Figure, upright: bool) -> str:
    axis = figure.y if upright else figure.x
    return axis.label if axis else ""


def _wrapped(label: MathText, upright: bool, whole: QRectF) -> math_text.Block:
    room = (whole.height() if upright else whole.width()) - OTHER_AXIS[upright]
    return math_text.lay_out(label, room, TEXT_SIZE)
