"""SVG and PDF. Marks are shapes and words are text; only a field is an image."""

import math

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QPageSize, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from explorer.render.export.job import Encoding, Job
from explorer.render.export.offscreen import Easel, Shot, Size
from explorer.render.export.svg_text import tidied

# Qt compresses an image in one call that keeps Python's lock. Viewers enlarge a field smoothly.
FIELD_PIXELS = 600_000
PIXELS_AN_INCH = 96


def svg(easel: Easel, shot: Shot, size: Size) -> Encoding:
    yield from _set_up(easel, shot)
    page, buffer = shot.page.toSize(), QBuffer()
    document = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, cannot clip
    document.setOutputDevice(buffer)
    document.setResolution(PIXELS_AN_INCH)
    document.setSize(QSize(*size))
    document.setViewBox(QRect(0, 0, page.width(), page.height()))
    document.setTitle(easel.view.figure.title)
    document.setDescription(shot.plot.help)
    easel.paint(document, (page.width(), page.height()))
    yield from tidied(_content(buffer))


def pdf(easel: Easel, shot: Shot, size: Size) -> Encoding:
    yield from _set_up(easel, shot)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    document = QPdfWriter(buffer)
    inches, exactly = QSizeF(*size) / PIXELS_AN_INCH, QPageSize.SizeMatchPolicy.ExactMatch
    document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exactly))
    document.setPageMargins(QMarginsF())
    document.setTitle(easel.view.figure.title)
    document.setCreator("ML Explorer")
    easel.paint(document, (document.width(), document.height()))
    yield _content(buffer)


def _set_up(easel: Easel, shot: Shot) -> Job:
    return easel.set_up(shot, math.sqrt(FIELD_PIXELS / (shot.page.width() * shot.page.height())))


def _content(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())
