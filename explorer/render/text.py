"""The words around a plot: the legend, the notes below it, a notice, and the pointer's read-out."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF

from explorer.plots.figure import Colour, Ink, Line, Mark, Points, Rule, Segments, Tabulation
from explorer.render.painter import Painter
from explorer.render.theme import TEXT_SIZE, font

LINE = 20.0  # the height of a row of the legend or of a table
KEY = 20.0  # the width of a legend's sample
LONGEST_LABEL = 240.0  # in a legend; enough for a pin that is named by three settings
CELL_GAP = 14.0
NOTE_GAP = 7.0
NOTE_SIZE = 12
NARROW = 400

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
UNCLIPPED = int(Qt.TextFlag.TextDontClip)
WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop


@lru_cache(maxsize=4096)
def width_of(text: str, size: int = TEXT_SIZE, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


@lru_cache(maxsize=256)
def wrapped_size(text: str, width: float, size: int = TEXT_SIZE) -> QSizeF:
    return QFontMetricsF(font(size)).boundingRect(QRectF(0, 0, width, 1e4), WRAPPED, text).size()


def elided(text: str, width: float, size: int = TEXT_SIZE, bold: bool = False) -> str:
    text = " ".join(text.splitlines())
    if width_of(text, size, bold) <= width:
        return text
    return QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideRight, width)


def write(
    brush: Painter,
    box: QRectF,
    text: str,
    flags: int = LEFT,
    colour: Colour = Ink.TEXT,
    size: int = TEXT_SIZE,
    bold: bool = False,
) -> None:
    brush.painter.setFont(font(size, bold))
    brush.painter.setPen(brush.theme.colour(colour))
    brush.painter.drawText(box, int(flags) | UNCLIPPED, text)


def lay_out_legend(marks: Sequence[Mark], row: QRectF, taken: float) -> list[tuple[Mark, QRectF]]:
    """Entries set right in the title's row, of which so much is `taken`, and in rows below it.

    A legend that wraps starts below the title, unless starting beside it saves a row.
    """
    longest = min(LONGEST_LABEL, row.width() - KEY)
    entries = [
        (mark, KEY + min(width_of(label, NOTE_SIZE), longest) + 12)
        for label, mark in {mark.label: mark for mark in marks if mark.label}.items()
    ]

    def wrapped(room: float) -> list[list[tuple[Mark, float]]]:
        rows: list[list[tuple[Mark, float]]] = [[]]
        for mark, width in entries:
            if width > room:
                rows.append([])
                room = row.width() + 12
            rows[-1].append((mark, width))
            room -= width
        return rows

    rows = min(wrapped(0), wrapped(row.width() - taken), key=len)
    placed = []
    for index, members in enumerate(rows):
        left = row.right() + 12 - sum(width for _, width in members)
        for mark, width in members:
            placed.append((mark, QRectF(left, row.top() + index * LINE, width - 12, row.height())))
            left += width
    return placed


def paint_legend(brush: Painter, placed: Sequence[tuple[Mark, QRectF]]) -> None:
    for mark, box in placed:
        x, y, opacity = box.left() + 8, box.center().y(), max(mark.opacity, 0.45)
        across, level = np.array([x - 7, x + 7]), np.array([y, y])
        match mark:
            case Points():
                size = 13 if mark.fill is None else 10
                brush.markers(replace(mark, opacity=opacity), np.array([x]), level[:1], size)
            case Line() | Rule():
                pen = brush.theme.pen(mark.colour, min(max(mark.width, 1.2), 2.5), opacity)
                brush.line(across, level, pen, mark.dashed)
            case Segments():
                pen = brush.theme.pen(mark.colour, max(mark.width, 1.2), opacity)
                brush.line(np.array([x, x]), np.array([y - 6, y + 6]), pen)
            case _:
                swatch = QRectF(x - 5, y - 5, 10, 10)
                brush.painter.fillRect(swatch, brush.theme.colour(mark.colour, opacity))
        text = elided(mark.label, box.width() - KEY + 1, NOTE_SIZE)
        write(brush, box.adjusted(KEY, 0, 0, 0), text, LEFT, Ink.MUTED, NOTE_SIZE)


def fit_notes(notes: Sequence[str | Tabulation], room: QSizeF, most: float) -> tuple[float, float]:
    """The largest scale, up to `most`, at which the notes fit the room, and their height at it."""
    widest = max((sum(_columns(each)) for each in notes if not isinstance(each, str)), default=1)
    scale = min(most, room.width() / widest)
    while True:
        height = scale * sum(_height(note, room.width() / scale) + NOTE_GAP for note in notes)
        if height <= room.height() or scale < 0.3:
            return scale, height
        scale *= 0.95


def paint_notes(
    brush: Painter, notes: Sequence[str | Tabulation], box: QRectF, scale: float
) -> None:
    brush.painter.save()
    brush.painter.translate(box.topLeft())
    brush.painter.scale(scale, scale)
    width, top = box.width() / scale, NOTE_GAP
    for note in notes:
        height = _height(note, width)
        if isinstance(note, str):
            write(brush, QRectF(0, top, width, height), note, WRAPPED, Ink.MUTED, NOTE_SIZE)
        else:
            _paint_table(brush, note, QRectF(0, top, width, height))
        top += height + NOTE_GAP
    brush.painter.restore()


def _height(note: str | Tabulation, width: float) -> float:
    if isinstance(note, str):
        return wrapped_size(note, width, NOTE_SIZE).height()
    return (LINE - 1) * (len(note.rows) + bool(note.header) + bool(note.title))


def _columns(table: Tabulation) -> list[float]:
    """Each column's width, with the gap before it."""
    rows = [table.header, *table.rows]
    count = max(map(len, rows))
    widths = [
        max(width_of(row[index], NOTE_SIZE, True) for row in rows if index < len(row))
        for index in range(count)
    ]
    return [min(width, 420) + (CELL_GAP if index else 1) for index, width in enumerate(widths)]


def _paint_table(brush: Painter, table: Tabulation, box: QRectF) -> None:
    natural = np.array(_columns(table))
    spare = (box.width() - natural.sum()) / max(len(natural), 1)
    edges = np.r_[0, np.cumsum(natural + spare)].tolist()
    line = QRectF(0, box.top(), box.width(), LINE - 1)
    if table.title:
        write(
            brush,
            line,
            elided(table.title, box.width(), NOTE_SIZE, True),
            size=NOTE_SIZE,
            bold=True,
        )
        line.translate(0, line.height())
    for row, cells in enumerate([table.header, *table.rows], -1):
        for column, text in enumerate(cells):
            strong = (row, column) in table.strong
            colour: Colour = Ink.MUTED if row < 0 else Ink.TEXT
            own = table.colours[row] if column == 0 and 0 <= row < len(table.colours) else None
            if own is not None:
                colour, strong = own, True
            cell = QRectF(edges[column], line.top(), edges[column + 1] - edges[column], LINE - 1)
            text = elided(text, cell.width(), NOTE_SIZE, strong)
            write(brush, cell, text, RIGHT if column else LEFT, colour, NOTE_SIZE, strong)
        if row < 0 and cells:
            brush.painter.setPen(brush.theme.pen(Ink.FAINT, 1, 0.7))
            brush.painter.drawLine(line.bottomLeft(), line.bottomRight())
        line.translate(0, line.height() if cells else 0)


class Banner(NamedTuple):
    """A notice, laid out."""

    box: QRectF
    text: str
    text_box: QRectF
    button_box: QRectF

    @property
    def closer(self) -> QRectF:
        """Where its cross is, on the screen."""
        return QRectF(self.box.right() - 11, self.box.top() - 6, 17, 17)


def lay_out_notice(text: str, area: QRectF, centred: bool, button: QSizeF) -> Banner:
    """At the top of the area or in its middle. Over a small plot, only its first sentence."""
    narrow = area.width() < NARROW
    if narrow and not centred:
        text = re.split(r"(?<=[.:;]) ", text)[0].rstrip(":;")
    beside = 0 if narrow or button.isEmpty() else button.width() + 12
    below = button.height() + 6 if narrow and not button.isEmpty() else 0
    words = wrapped_size(text, max(min(area.width() - 40, 620) - beside, 90))
    width = max(words.width() + 1 + beside, button.width())
    box = QRectF(0, area.top() + 9, width + 24, max(words.height() + below, button.height()) + 16)
    box.moveCenter(QPointF(area.center().x(), (area if centred else box).center().y()))
    spot = QRectF(QPointF(), button)
    spot.moveCenter(box.center())
    if narrow:
        spot.moveBottom(box.bottom() - 8)
    else:
        spot.moveRight(box.right() - 9)
    return Banner(box, text, box.adjusted(12, 8, -12 - beside, -8 - below), spot)


def paint_notice(brush: Painter, banner: Banner) -> None:
    _paint_bubble(brush, banner.box, 8)
    write(brush, banner.text_box, banner.text, LEFT | Qt.TextFlag.TextWordWrap)
    if brush.live:
        _paint_bubble(brush, banner.closer, 8.5)
        write(brush, banner.closer.translated(0, -1), "×", Qt.AlignmentFlag.AlignCenter, Ink.MUTED)


def paint_readout(brush: Painter, text: str, pointer: QPointF, area: QRectF) -> None:
    text = elided(text, area.width() - 20, NOTE_SIZE)
    box = QRectF(pointer.x() + 14, pointer.y() + 16, width_of(text, NOTE_SIZE) + 16, 24)
    box.moveRight(min(box.right(), area.right() - 2))
    if box.bottom() > area.bottom():
        box.moveBottom(pointer.y() - 14)
    _paint_bubble(brush, box, 6)
    write(brush, box, text, Qt.AlignmentFlag.AlignCenter, size=NOTE_SIZE)


def _paint_bubble(brush: Painter, box: QRectF, radius: float) -> None:
    brush.painter.setPen(brush.theme.pen(Ink.FAINT))
    brush.painter.setBrush(brush.theme.colour(Ink.PAPER, 0.94))
    brush.painter.drawRoundedRect(box, radius, radius)
