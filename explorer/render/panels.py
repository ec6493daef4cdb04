"""Lays out and paints a figure's panels: a row or grid of plots of one size, with shared axes."""

import math
import re
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtWidgets import QGraphicsScene

from explorer.plots.figure import Figure, Ink, Panel
from explorer.render import text
from explorer.render.axes import TICK_ROW, Axes, y_ticks_width
from explorer.render.axis_labels import label_margins
from explorer.render.painter import Painter
from explorer.render.theme import Theme

GAP = 12.0  # between two panels
HEADING_ROW, EXTRA_ROW = 22.0, 16.0  # the height of a heading's first row, and of each other
MOST_TITLE_ROWS = 3
# A panel's height as a share of its width: the shape aimed for, and the tallest allowed.
BEST_SHAPE, TALLEST = 0.8, 1.25


class Placed(NamedTuple):
    panel: Panel
    axes: Axes
    heading: QRectF  # the title and the score, above the axes


class Panels:
    """The panels of one figure view. Most figures have none."""

    def __init__(self, scene: QGraphicsScene) -> None:
        self.placed: list[Placed] = []
        self._scene = scene
        self._pool: list[Axes] = []  # every one made so far; those not in use are hidden
        self.whole = Axes(scene)  # spans all the panels, and writes the two axis labels
        self.whole.show_numbers(False, False)

    @property
    def axes(self) -> list[Axes]:
        return [each.axes for each in self.placed]

    def heading_at(self, place: QPointF) -> Placed | None:
        return next((each for each in self.placed if each.heading.contains(place)), None)

    def arrange(self, figure: Figure, box: QRectF, theme: Theme) -> None:
        panels, self.placed = figure.panels, []
        self._pool += [Axes(self._scene) for _ in range(len(panels) - len(self._pool))]
        for unused in self._pool[len(panels) :]:
            unused.place(Figure(), box, QRectF(box), theme)
        if not (panels and figure.x and figure.y):
            return
        shared = all(_limits(each.figure) == _limits(panels[0].figure) for each in panels)
        ticks_width = max(y_ticks_width(each.figure.y or figure.y, box) for each in panels)
        labels = label_margins(figure, box)
        room = box.marginsRemoved(labels).adjusted(ticks_width, 0, 0, -TICK_ROW)
        gaps = QSizeF(GAP, GAP / 2) if shared else QSizeF(GAP + ticks_width, TICK_ROW)
        columns = figure.columns or _best_columns(len(panels), room.size())
        areas, heading = _areas(figure, room, columns, gaps)
        for index, (panel, area) in enumerate(zip(panels, areas, strict=True)):
            # The figure's own marks, such as a note with an arrow, go in the first panel.
            marks = [*panel.figure.marks, *(() if index else figure.marks)]
            outermost = index + columns >= len(panels), index % columns == 0
            numbered = outermost if shared else (True, True)
            axes, with_ticks = self._pool[index], area.adjusted(-ticks_width, 0, 0, TICK_ROW)
            axes.place(_unlabelled(replace(panel.figure, marks=marks)), with_ticks, area, theme)
            axes.show_numbers(*numbered)
            above = QRectF(area.left(), area.top() - heading, area.width(), heading)
            self.placed.append(Placed(panel, axes, above))
        whole = areas[0] | areas[columns - 1] | areas[-1]
        self.whole.place(Figure((), figure.x, figure.y), box, whole, theme)
        self.whole.show_numbers(False, False)

    def paint(self, painter: Painter) -> None:
        """Paint what goes with the panels' marks: headings, frames, notices and axis labels."""
        if self.placed:
            self.whole.paint_labels(painter)
        for panel, axes, heading in self.placed:
            _paint_heading(painter, panel, heading)
            painter.qt.setPen(painter.theme.pen(Ink.FAINT))
            painter.qt.setBrush(Qt.BrushStyle.NoBrush)
            painter.qt.drawRect(axes.area.adjusted(-0.5, -0.5, 0.5, 0.5))
            if notice := panel.figure.notice:
                _paint_notice(painter, notice.text, axes.area)


def _limits(figure: Figure) -> object:
    return [axis and axis.limits for axis in (figure.x, figure.y)]


def _unlabelled(figure: Figure) -> Figure:
    x, y = (axis and replace(axis, label="") for axis in (figure.x, figure.y))
    return replace(figure, x=x, y=y)


def _best_columns(count: int, room: QSizeF) -> int:
    """The number of columns that gives the largest well-shaped panels and the fewest gaps."""

    def merit(columns: int) -> float:
        rows = math.ceil(count / columns)
        height = room.height() / rows - HEADING_ROW
        return min(room.width() / columns, height / BEST_SHAPE) * count / (rows * columns)

    return max(range(count, 0, -1), key=merit)


def _areas(figure: Figure, room: QRectF, columns: int, gaps: QSizeF) -> tuple[list[QRectF], float]:
    """The inside of each panel's axes, and the height of the heading above each."""
    rows = math.ceil(len(figure.panels) / columns)
    width = max(int((room.width() + gaps.width()) / columns - gaps.width()), 10)
    one_line = all(_heading_width(panel) <= width for panel in figure.panels)
    title_rows = max(len(title_lines(panel.figure.title, width)) for panel in figure.panels)
    heading = HEADING_ROW + (0 if one_line else title_rows * EXTRA_ROW)
    height = (room.height() + gaps.height()) / rows - gaps.height() - heading
    height = max(int(min(height, TALLEST * width)), 10)
    across, down = width + gaps.width(), heading + height + gaps.height()
    top = room.top() + heading + max(room.height() + gaps.height() - rows * down, 0) / 2
    places = (divmod(index, columns) for index in range(len(figure.panels)))
    return [
        QRectF(round(room.left() + column * across), round(top + row * down), width, height)
        for row, column in places
    ], heading


def _heading_width(panel: Panel) -> float:
    """Every number is given the same room, so that the layout stays still as a score changes."""
    score = re.sub(r"[−\d.]+", "0.000", panel.score)
    return text.width_of(panel.figure.title, bold=True) + GAP + text.width_of(score, text.NOTE_SIZE)


def title_lines(title: str, width: float) -> list[str]:
    """A long title goes on more lines. It breaks after commas, and between words if it must."""
    lines: list[str] = []
    for phrase in re.split(r"(?<=,) ", title):
        for piece in [phrase] if text.width_of(phrase, bold=True) <= width else phrase.split():
            longer = " ".join([*lines[-1:], piece])
            if len(lines) == MOST_TITLE_ROWS or text.width_of(longer, bold=True) <= width:
                lines[-1:] = [longer]
            else:
                lines.append(piece)
    return [text.elided(line, width, bold=True) for line in lines]


def _paint_heading(painter: Painter, panel: Panel, box: QRectF) -> None:
    colour = Ink.ACCENT if panel.current and painter.live else Ink.TEXT
    row = QRectF(box.left(), box.top(), box.width(), HEADING_ROW)
    for index, line in enumerate(title_lines(panel.figure.title, box.width())):
        text.write(painter, row.translated(0, index * EXTRA_ROW), line, colour=colour, bold=True)
    if box.height() == HEADING_ROW:
        row.setLeft(row.left() + text.width_of(panel.figure.title, bold=True) + GAP)
    row.moveBottom(box.bottom())
    score = text.elided(panel.score, row.width(), text.NOTE_SIZE)
    text.write(painter, row, score, text.LEFT, Ink.MUTED, text.NOTE_SIZE)


def _paint_notice(painter: Painter, words: str, area: QRectF) -> None:
    """Write over the top of the panel as many of the notice's sentences as fit."""
    inside, sentences = area.adjusted(6, 4, -6, -4), re.split(r"(?<=[.:;]) ", words)
    for count in range(len(sentences), 0, -1):
        words = " ".join(sentences[:count]).rstrip(":;")
        height = text.wrapped_size(words, inside.width(), text.NOTE_SIZE).height()
        if height <= inside.height() / 2:
            break
    painter.qt.save()
    painter.qt.setClipRect(area, Qt.ClipOperation.IntersectClip)
    backing = QRectF(area.left(), area.top(), area.width(), height + 8)
    painter.qt.fillRect(backing, painter.theme.colour(Ink.PAPER, 0.88))
    text.write(painter, inside, words, text.WRAPPED, Ink.BAD, text.NOTE_SIZE)
    painter.qt.restore()
