"""Exports SVG and PDF. Marks are shapes, labels are text, and only shaded fields are images."""

import math
import re

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from explorer.render.export.film import film, painting, title_of
from explorer.render.export.job import Encoding, Job
from explorer.render.export.offscreen import Offscreen, Snapshot
from explorer.render.export.options import POINTS_PER_INCH, SCREEN_DPI, Lengths, Size
from explorer.render.export.svg_text import tidied

# The pixels in a shaded field, unless the user asks for a higher resolution. Qt holds the GIL while
# it compresses an image, so this is kept small. Viewers enlarge the field smoothly.
FIELD_PIXELS = 600_000
# Qt takes an SVG's size in whole dots. At this resolution, a dot is a hundredth of a millimetre.
SVG_DPI = 2540
MEDIA_BOX = re.compile(rb"(?<=\n/MediaBox )\[0 0 [\d.]+ ([\d.]+) ?\]")


def svg(offscreen: Offscreen, snapshot: Snapshot, size: Size) -> Encoding:
    yield from set_up(offscreen, snapshot, size)
    page, buffer = snapshot.page, QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)  # in Qt's text mode, Windows' line ends get in
    document = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, cannot clip
    document.setOutputDevice(buffer)
    document.setResolution(SVG_DPI)
    document.setSize(QSize(*(round(side * SVG_DPI) for side in _inches(snapshot, size))))
    document.setViewBox(QRectF(QPointF(), page))
    document.setTitle(offscreen.view.figure.title)
    document.setDescription(snapshot.plot.help)
    offscreen.paint(document, (page.width(), page.height()))
    yield from tidied(_content(buffer))


def pdf(offscreen: Offscreen, snapshot: Snapshot, size: Size) -> Encoding:
    if snapshot.sweep:
        yield from _pdf_pages(offscreen, snapshot, size)
        return
    yield from set_up(offscreen, snapshot, size)
    document = PdfDocument(snapshot, size, offscreen.view.figure.title)
    offscreen.paint(document.writer, document.size)
    yield document.content()


def _pdf_pages(offscreen: Offscreen, snapshot: Snapshot, size: Size) -> Encoding:
    shots = yield from film(offscreen, snapshot)
    document = PdfDocument(snapshot, size, title_of(offscreen, shots[-1]))
    with QPainter(document.writer) as painter:
        for index, shot in enumerate(shots):
            yield painting(index, shots)
            yield from set_up(offscreen, shot.snapshot, size)
            if index:
                document.writer.newPage()
            offscreen.paint_with(painter, document.size)
    yield document.content()


class PdfDocument:
    """A PDF whose pages have exactly the picture's size. Paint `size` dots of each on `writer`.

    Qt rounds a page to whole points, so we give it a larger page and trim that afterwards.
    """

    def __init__(self, snapshot: Snapshot, size: Size, title: str) -> None:
        self._inches = width, height = _inches(snapshot, size)
        self._buffer = QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self.writer = writer = QPdfWriter(self._buffer)
        points = QSizeF(*(math.ceil(side * POINTS_PER_INCH) for side in self._inches))
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
        writer.setPageMargins(QMarginsF())
        writer.setTitle(title)
        writer.setCreator("ML Explorer")
        self.size: Lengths = width * writer.resolution(), height * writer.resolution()

    def content(self) -> bytes:
        """The file, once its painter has ended."""
        return MEDIA_BOX.sub(self._trimmed, _content(self._buffer))

    def _trimmed(self, box: re.Match[bytes]) -> bytes:
        """The page's exact box. It keeps its length, since a PDF lists its objects' offsets."""
        width, height = (side * POINTS_PER_INCH for side in self._inches)
        top = float(box[1])
        return (b"[0 %.3f %.3f %d]" % (top - height, width, top)).ljust(len(box[0]))


def set_up(offscreen: Offscreen, snapshot: Snapshot, size: Size) -> Job:
    """Lay the snapshot out, with the detail that suits a vector format."""
    page = snapshot.page
    asked = size[0] / page.width() if snapshot.inches else 0
    usual = math.sqrt(FIELD_PIXELS / (page.width() * page.height()))
    return offscreen.set_up(snapshot, max(asked, usual))


def _inches(snapshot: Snapshot, size: Size) -> Lengths:
    return snapshot.inches or (size[0] / SCREEN_DPI, size[1] / SCREEN_DPI)


def _content(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())
