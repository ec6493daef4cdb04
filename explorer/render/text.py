"""Lays out and paints the text around a plot: the legend, notes, a notice and the read-out."""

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

LINE_HEIGHT = 20.0  # the height of a row of the legend
SWATCH_WIDTH = 20.0  # the width of the sample marker or line in a legend's entry
LONGEST_LABEL = 240.0  # the widest legend label; enough for a pin that is named by three settings
CELL_GAP = 14.0
NOTE_SIZE = 12
NARROW = 400  # in a plot narrower than this, a notice is shortened and its button goes below it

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
    """The text on one line, cut short with an ellipsis if it is wider than `width`."""
    text = " ".join(text.splitlines())
    if width_of(text, size, bold) <= width:
        return text
    return QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideRight, width)


def broken_at_phrases(text: str, width: float, size: int) -> str:
    """The text with line breaks after commas and full stops, so that "σ = 1" stays together."""
    lines = [""]
    for phrase in re.split(r"(?<=[,.]) ", text):
        longer = f"{lines[-1]} {phrase}".lstrip()
        if lines[-1] and width_of(longer, size) >= width:
            lines.append(phrase)
        else:
            lines[-1] = longer
    return "\n".join(lines)


def write(
    painter: Painter,
    box: QRectF,
    text: str,
    flags: int = LEFT,
    colour: Colour = Ink.TEXT,
    size: int = TEXT_SIZE,
    bold: bool = False,
) -> None:
    painter.qt.setFont(font(size, bold))
    painter.qt.setPen(painter.theme.colour(colour))
    painter.qt.drawText(box, int(flags) | UNCLIPPED, text)


def lay_out_legend(marks: Sequence[Mark], row: QRectF, taken: float) -> list[tuple[Mark, QRectF]]:
    """Place the legend's entries, right-aligned, in the title's row and in rows below it.

    `taken` is the width that the title needs. A legend that wraps starts below the title, unless
    starting beside it saves a row.
    """
    longest = min(LONGEST_LABEL, row.width() - SWATCH_WIDTH)
    entries = [
        (mark, SWATCH_WIDTH + min(width_of(label, NOTE_SIZE), longest) + 12)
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
            placed.append(
                (mark, QRectF(left, row.top() + index * LINE_HEIGHT, width - 12, row.height()))
            )
            left += width
    return placed


def paint_legend(painter: Painter, placed: Sequence[tuple[Mark, QRectF]]) -> None:
    for mark, box in placed:
        x, y, opacity = box.left() + 8, box.center().y(), max(mark.opacity, 0.45)
        across, level = np.array([x - 7, x + 7]), np.array([y, y])
        match mark:
            case Points():
                size, place = 13 if mark.fill is None or mark.halo else 10, np.array([[x], [y]])
                painter.markers(replace(mark, opacity=opacity), place[0], place[1], size)
                if mark.halo:
                    painter.markers(Points(*place, colour=Ink.MUTED), place[0], place[1], 7)
            case Line() | Rule():
                pen = painter.theme.pen(mark.colour, min(max(mark.width, 1.2), 2.5), opacity)
                painter.line(across, level, pen, mark.dashed)
            case Segments():
                pen = painter.theme.pen(mark.colour, max(mark.width, 1.2), opacity)
                painter.line(np.array([x, x]), np.array([y - 6, y + 6]), pen)
            case _:
                swatch = QRectF(x - 5, y - 5, 10, 10)
                painter.qt.fillRect(swatch, painter.theme.colour(mark.colour, opacity))
        text = elided(mark.label, box.width() - SWATCH_WIDTH + 1, NOTE_SIZE)
        write(painter, box.adjusted(SWATCH_WIDTH, 0, 0, 0), text, LEFT, Ink.MUTED, NOTE_SIZE)


class Spacing(NamedTuple):
    row: float  # the height of a table's row
    gap: float  # above each note


# From the usual to the tightest. Notes close up before their text is made smaller than usual.
SPACINGS = Spacing(19, 7), Spacing(17, 5), Spacing(15, 4), Spacing(14, 3)


class NotesLayout(NamedTuple):
    scale: float = 1.0
    height: float = 0.0
    spacing: Spacing = SPACINGS[0]


def fit_notes(notes: Sequence[str | Tabulation], room: QSizeF, most: float) -> NotesLayout:
    """The layout with the largest scale, up to `most`, at which the notes fit."""
    widest = max((sum(_columns(each)) for each in notes if not isinstance(each, str)), default=1)
    scale = min(most, room.width() / widest)
    while True:
        for spacing in SPACINGS[:1] if scale > 1 else SPACINGS:
            heights = (_height(note, room.width() / scale, spacing) for note in notes)
            height = scale * (sum(heights) + spacing.gap * len(notes))
            if height <= room.height() or scale < 0.3:
                return NotesLayout(scale, height, spacing)
        scale = max(0.95 * scale, 1) if scale > 1 else 0.95 * scale


def paint_notes(
    painter: Painter, notes: Sequence[str | Tabulation], box: QRectF, layout: NotesLayout
) -> None:
    scale, _, spacing = layout
    painter.qt.save()
    painter.qt.translate(box.topLeft())
    painter.qt.scale(scale, scale)
    width, top = box.width() / scale, spacing.gap
    for note in notes:
        height = _height(note, width, spacing)
        if isinstance(note, str):
            write(painter, QRectF(0, top, width, height), note, WRAPPED, Ink.MUTED, NOTE_SIZE)
        else:
            _paint_table(painter, note, QRectF(0, top, width, spacing.row))
        top += height + spacing.gap
    painter.qt.restore()


def _height(note: str | Tabulation, width: float, spacing: Spacing) -> float:
    if isinstance(note, str):
        return wrapped_size(note, width, NOTE_SIZE).height()
    return spacing.row * (len(note.rows) + bool(note.header) + bool(note.title))


def _columns(table: Tabulation) -> list[float]:
    """Each column's width, with the gap before it."""
    rows = [table.header, *table.rows]
    count = max(map(len, rows))
    widths = [
        max(width_of(row[index], NOTE_SIZE, True) for row in rows if index < len(row))
        for index in range(count)
    ]
    return [min(width, 420) + (CELL_GAP if index else 1) for index, width in enumerate(widths)]


def _paint_table(painter: Painter, table: Tabulation, line: QRectF) -> None:
    """Paint the table downwards from `line`, which is the rectangle of its first row."""
    natural = np.array(_columns(table))
    spare = (line.width() - natural.sum()) / max(len(natural), 1)
    edges = np.r_[0, np.cumsum(natural + spare)].tolist()
    if table.title:
        write(
            painter,
            line,
            elided(table.title, line.width(), NOTE_SIZE, True),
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
            cell = QRectF(
                edges[column], line.top(), edges[column + 1] - edges[column], line.height()
            )
            text = elided(text, cell.width(), NOTE_SIZE, strong)
            write(painter, cell, text, RIGHT if column else LEFT, colour, NOTE_SIZE, strong)
        if row < 0 and cells:
            painter.qt.setPen(painter.theme.pen(Ink.FAINT, 1, 0.7))
            painter.qt.drawLine(line.bottomLeft(), line.bottomRight())
        line.translate(0, line.height() if cells else 0)


class Banner(NamedTuple):
    """A notice with the rectangles of its frame, its text and its button."""

    box: QRectF
    text: str
    text_box: QRectF
    button_box: QRectF

    @property
    def close_button(self) -> QRectF:
        """The rectangle of the close button, which only the screen shows."""
        return QRectF(self.box.right() - 11, self.box.top() - 6, 17, 17)


def lay_out_notice(text: str, area: QRectF, centred: bool, button: QSizeF) -> Banner:
    """Place a notice at the top of `area`, or in its middle if `centred`.

    Over a narrow plot, only the first sentence is shown.
    """
    narrow = area.width() < NARROW
    if narrow and not centred:
        text = re.split(r"(?<=[.:;]) ", text)[0].rstrip(":;")
    text = text.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")  # "α = 3" stays on one line
    beside = 0 if narrow or button.isEmpty() else button.width() + 12
    below = button.height() + 6 if narrow and not button.isEmpty() else 0
    words = wrapped_size(text, max(min(area.width() - 30, 620) - beside, 90))
    width = max(words.width() + 1 + beside, button.width())
    box = QRectF(0, area.top() + 6, width + 24, max(words.height() + below, button.height()) + 16)
    box.moveCenter(QPointF(area.center().x(), (area if centred else box).center().y()))
    button_box = QRectF(QPointF(), button)
    button_box.moveCenter(box.center())
    if narrow:
        button_box.moveBottom(box.bottom() - 8)
    else:
        button_box.moveRight(box.right() - 9)
    return Banner(box, text, box.adjusted(12, 8, -12 - beside, -8 - below), button_box)


def paint_notice(painter: Painter, banner: Banner) -> None:
    _paint_bubble(painter, banner.box, 8)
    write(painter, banner.text_box, banner.text, LEFT | Qt.TextFlag.TextWordWrap)
    if painter.live:
        _paint_bubble(painter, banner.close_button, 8.5)
        write(
            painter,
            banner.close_button.translated(0, -1),
            "×",
            Qt.AlignmentFlag.AlignCenter,
            Ink.MUTED,
        )


def paint_readout(painter: Painter, text: str, pointer: QPointF, area: QRectF) -> None:
    """Paint a small label beside the pointer, keeping it inside `area`."""
    text = elided(text, area.width() - 20, NOTE_SIZE)
    box = QRectF(pointer.x() + 14, pointer.y() + 16, width_of(text, NOTE_SIZE) + 16, 24)
    box.moveRight(min(box.right(), area.right() - 2))
    if box.bottom() > area.bottom():
        box.moveBottom(pointer.y() - 14)
    _paint_bubble(painter, box, 6)
    write(painter, box, text, Qt.AlignmentFlag.AlignCenter, size=NOTE_SIZE)


def _paint_bubble(painter: Painter, box: QRectF, radius: float) -> None:
    painter.qt.setPen(painter.theme.pen(Ink.FAINT))
    painter.qt.setBrush(painter.theme.colour(Ink.PAPER, 0.94))
    painter.qt.drawRoundedRect(box, radius, radius)
