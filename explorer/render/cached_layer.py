"""Keeps a part of a picture as pixels while it stays the same, as a surface does under a path."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QMarginsF
from PySide6.QtGui import QImage, QPainter, QTransform

from explorer.plots.figure import Ink
from explorer.render.painter import Painter

Format = QImage.Format
OVERHANG = QMarginsF(40, 40, 40, 40)  # 3-D marks are not clipped to their area


class CachedLayer:
    """The pixels are kept only once the same picture is asked for again, since that costs time."""

    def __init__(self) -> None:
        self._key: object = None
        self._image: QImage | None = None

    def paint(
        self, painter: Painter, key: object, paint: Callable[[Painter], None], opaque: bool = False
    ) -> None:
        """`key` is all that the picture depends on, apart from the painter.

        An `opaque` layer lies on the background, and the caller has clipped it to its area.
        """
        qt, to_device = painter.qt, painter.qt.deviceTransform()
        key = key, painter.theme, painter.clip, to_device
        if key != self._key or not painter.live:
            self._key, self._image = key, None
            paint(painter)
            return
        box = to_device.mapRect(painter.clip.marginsAdded(OVERHANG)).toAlignedRect()
        if self._image is None:
            kind = Format.Format_RGB32 if opaque else Format.Format_ARGB32_Premultiplied
            self._image = QImage(box.size(), kind)
            self._image.fill(painter.theme.colour(Ink.PAPER, float(opaque)))
            with QPainter(self._image) as own:
                own.setRenderHints(qt.renderHints())
                own.setTransform(to_device * QTransform.fromTranslate(-box.left(), -box.top()))
                paint(replace(painter, qt=own))
        qt.save()
        qt.setTransform(to_device.inverted()[0], combine=True)
        qt.drawImage(box.topLeft(), self._image)
        qt.restore()
