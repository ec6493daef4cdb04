"""Exports SVG and PDF. Marks are shapes, labels are text, and only shaded fields are images."""

import math

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QPageSize, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from explorer.render.export.job import Encoding, Job
from explorer.render.export.offscreen import Offscreen, Size, Snapshot
from explorer.render.export.svg_text import tidied

# The most pixels in a shaded field. Qt holds the GIL while it compresses an image, so this is kept
# small. Viewers enlarge the field smoothly.
FIELD_PIXELS = 600_000
PIXELS_PER_INCH = 96


def svg(offscreen: Offscreen, snapshot: Snapshot, size: Size) -> Encoding:
    yield from _set_up(offscreen, snapshot)
    page, buffer = snapshot.page.toSize(), QBuffer()
    document = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, cannot clip
    document.setOutputDevice(buffer)
    document.setResolution(PIXELS_PER_INCH)
    document.setSize(QSize(*size))
    document.setViewBox(QRect(0, 0, page.width(), page.height()))
    document.setTitle(offscreen.view.figure.title)
    document.setDescription(snapshot.plot.help)
    offscreen.paint(document, (page.width(), page.height()))
    yield from tidied(_content(buffer))


def pdf(offscreen: Offscreen, snapshot: Snapshot, size: Size) -> Encoding:
    yield from _set_up(offscreen, snapshot)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    document = QPdfWriter(buffer)
    inches, exactly = QSizeF(*size) / PIXELS_PER_INCH, QPageSize.SizeMatchPolicy.ExactMatch
    document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exactly))
    document.setPageMargins(QMarginsF())
    document.setTitle(offscreen.view.figure.title)
    document.setCreator("ML Explorer")
    offscreen.paint(document, (document.width(), document.height()))
    yield _content(buffer)


def _set_up(offscreen: Offscreen, snapshot: Snapshot) -> Job:
    return offscreen.set_up(
        snapshot, math.sqrt(FIELD_PIXELS / (snapshot.page.width() * snapshot.page.height()))
    )


def _content(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())
