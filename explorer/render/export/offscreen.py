"""Lays out and paints pictures for export, in a figure view that is never shown.

A figure is laid out on a page (see `options`), which is then scaled to the picture's size.
"""

import math
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPaintDevice, QPainter

from explorer.arrays import Array
from explorer.errors import ExplorerError
from explorer.models.fit import Fit, Progress
from explorer.models.fitting import make_problem, solve
from explorer.plots.compose import compose
from explorer.plots.figure import Figure, MathText
from explorer.plots.plot import Blank, Frame, NoResult, Plot
from explorer.plots.switches import for_export, unused_labels
from explorer.plots.words import captioned
from explorer.render.export.job import GuiCall, Job
from explorer.render.export.options import Lengths, Size
from explorer.render.export.sweep import Sweep
from explorer.render.theme import LIGHT, Theme
from explorer.render.view import FigureView
from explorer.scene.annotations import annotations_for
from explorer.scene.scene import Scene

# The most pixels in a shaded field. It is smooth, and its boundaries are drawn as lines, so more
# would only cost memory.
FIELD_PIXELS = 4_000_000
# The most pixels painted in one call. Qt holds the GIL while it paints, which stalls the window.
BAND_PIXELS = 2_000_000
# The time allowed for a still picture's field, as a multiple of the time of a frame on the screen.
TIME_BUDGET = 200.0
# Layout is repeated until it is stable, since a legend or a longer tick label moves the axes, which
# may change the ticks again.
MOST_LAYOUTS = 4


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A plot at one moment, with the page and the colours to draw it in."""

    plot: Plot
    frame: Frame
    page: QSizeF  # in the figure's own pixels, in which text and markers are measured
    theme: Theme = LIGHT
    inches: Lengths | None = None  # the page's size in print, where the user has chosen it
    transparent: bool = False
    sweep: Sweep | None = None
    stamp: str = ""  # for one frame of many: its step or value, which follows the title
    room: QRectF | None = None  # for one frame of many: the part of the page that the axes may use
    unused: frozenset[str] | None = None  # for one frame of many: legend entries that none uses

    def stamp_after(self, title: str) -> str:
        """The stamp as part of this title. It may name a column, whose $ is not LaTeX."""
        return MathText.of(self.stamp) if isinstance(title, MathText) else self.stamp

    def unfitted(self) -> "Snapshot":
        """The snapshot without its fit, so that `with_fit` makes a new one."""
        return replace(self, frame=replace(self.frame, result=NoResult.PENDING, at=-1, study=None))


def fitted(scene: Scene, watched: bool) -> Generator[Progress, None, Fit]:
    for update in solve(replace(make_problem(scene.table, scene.fit_settings), watched=watched)):
        yield update if isinstance(update, Progress) else Progress("Fitting")
    assert isinstance(update, Fit)
    return update


def with_fit(snapshot: Snapshot) -> Generator[Progress, None, Snapshot]:
    """The snapshot, with its scene fitted if that was still to be done."""
    if snapshot.frame.result is not NoResult.PENDING:
        return snapshot
    result: Fit | ExplorerError
    try:
        result = yield from fitted(snapshot.frame.scene, watched=True)
    except ExplorerError as error:  # the canvas can still show the points
        result = error
    return replace(snapshot, frame=replace(snapshot.frame, result=result))


def with_study(snapshot: Snapshot) -> Generator[Progress, None, Snapshot]:
    """Run the plot's study to its end, unless the snapshot already has a result of it."""
    study, frame = snapshot.plot.study, snapshot.frame
    if study is None or frame.study is not None:
        return snapshot
    answer: Any = None
    question = None
    with suppress(ExplorerError, Blank):  # the figure will say why
        question = study.ask(frame)
    if question is not None:
        for answer in study.answer(question):  # noqa: B007 (the last answer is complete)
            yield Progress(f"Working out the plot: {snapshot.plot.title}")
    return replace(snapshot, frame=replace(frame, study=answer))


class _HiddenView(FigureView):
    transparent = False

    def drawBackground(self, qt: QPainter, exposed: QRectF) -> None:
        if not self.transparent:
            super().drawBackground(qt, exposed)


class Offscreen:
    """A hidden figure view for one job at a time. Create and delete it on the GUI thread.

    The view is changed only through the `GuiCall`s that `set_up` yields. Painting only reads it, so
    a job can paint on its own thread, where a large number of markers does not stall the window.
    """

    def __init__(self) -> None:
        self.view = _HiddenView()
        self._page = QSizeF()  # unlike the view's size, it need not be in whole units

    def set_up(self, snapshot: Snapshot, scale: float, time_budget: float = TIME_BUDGET) -> Job:
        """Lay the snapshot out, with enough detail for a picture `scale` times the page's size."""
        snapshot = yield from with_study(snapshot)
        page = snapshot.page.toSize()
        ratio = min(scale, math.sqrt(FIELD_PIXELS / (page.width() * page.height())))
        if self.view.size() != page:
            yield partial(self.show, snapshot, Figure())
            yield from self._settle(snapshot, min(ratio, 1), 1)  # a coarse pass to place the axes
        yield from self._settle(snapshot, ratio, time_budget)

    def paint(self, device: QPaintDevice, size: Lengths, top: int = 0) -> None:
        """Paint the page, scaled to `size`, with pixel row `top` at the top of the device."""
        with QPainter(device) as painter:
            painter.translate(0, -top)
            self.paint_with(painter, size)

    def paint_with(self, painter: QPainter, size: Lengths) -> None:
        """Paint the page, scaled to `size`, with a painter that may go on to other pages."""
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(size[0] / self._page.width(), size[1] / self._page.height())
        self.view.paint_onto(painter)
        painter.restore()

    def image(self, size: Size) -> QImage:
        image = self._blank(*size)
        self.paint(image, size)
        return image

    def bands(self, size: Size) -> Iterator[Array]:
        """Yield the picture in bands of rows, from the top.

        A pixel is the number 0xRRGGBB, or 0xAARRGGBB in a transparent picture.
        """
        width, height = size
        for top in range(0, height, rows := BAND_PIXELS // width):
            band = self._blank(width, min(rows, height - top))
            self.paint(band, size, top)
            band.convertTo(QImage.Format.Format_ARGB32)  # whose colours are not premultiplied
            kept = 0xFFFFFFFF if self.view.transparent else 0xFFFFFF
            yield np.frombuffer(band.constBits(), np.uint32).reshape(-1, width) & kept

    def unseen_notes(self, snapshot: Snapshot) -> Iterator[str]:
        """A sentence for each of the user's notes that the last figure had no place for."""
        figure, arrows = self.view.figure, self.view.main_axes[0].arrows
        annotated = snapshot.frame.scene.annotations
        words = annotations_for(annotated, snapshot.plot.name, figure.own_labels)
        reason = "it points outside the axes" if arrows else "the plot has no 2-D axes"
        for note, arrow in zip_longest(words.notes, arrows):
            if arrow is None:
                yield f"The note {note.text!r:.60} is not in the picture, as {reason}."

    def shrunken_text(self, snapshot: Snapshot) -> Iterator[str]:
        """A sentence if the last figure's tables or remarks are smaller than its other text."""
        scale = self.view.notes_layout.scale
        if snapshot.inches and scale < 0.97:
            yield (
                f"The plot's tables and remarks fit only at {scale:.0%} of the text size. "
                "A larger picture, or --caption off, gives them more room."
            )

    def _blank(self, width: int, height: int) -> QImage:
        if not self.view.transparent:
            return QImage(QSize(width, height), QImage.Format.Format_RGB32)
        image = QImage(QSize(width, height), QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        return image

    def _settle(
        self, snapshot: Snapshot, ratio: float, time_budget: float
    ) -> Generator[GuiCall, None, None]:
        """Draw the figure for the area inside the axes, and repeat until that area is stable."""
        viewport = None
        for _ in range(MOST_LAYOUTS):
            before, viewport = viewport, self.view.plot_viewport(ratio)
            if viewport == before:
                return
            frame = replace(snapshot.frame, viewport=viewport, time_budget=time_budget)
            yield partial(self.show, snapshot, self.figure(snapshot, frame))

    def figure(self, snapshot: Snapshot, frame: Frame) -> Figure:
        with_step = snapshot.plot.follows_step and not snapshot.stamp
        figure = captioned(compose(snapshot.plot, frame), frame, with_step)
        unused = unused_labels([figure]) if snapshot.unused is None else snapshot.unused
        figure = for_export(figure, unused)
        if snapshot.stamp:
            stamp = snapshot.stamp_after(figure.title)
            title = f"{figure.title} · {stamp}" if figure.title else stamp
            figure = replace(figure, title=type(figure.title)(title))
        return figure

    def show(self, snapshot: Snapshot, figure: Figure) -> None:
        """Lay a figure out on the snapshot's page. Call this on the GUI thread."""
        self.view.most_room = snapshot.room
        self.view.theme, self.view.turn = snapshot.theme, snapshot.frame.scene.view.turn
        self.view.transparent, self._page = snapshot.transparent, snapshot.page
        self.view.resize(snapshot.page.toSize())
        self.view.show_figure(figure)
        # The axes query their QGraphicsScene when first painted, so do that here on the GUI thread.
        scratch = QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(scratch) as painter:
            self.view.scene().render(painter)


def channels(colours: Array, alpha: bool = False) -> Array:
    """Split 0xAARRGGBB numbers into red, green, blue and perhaps alpha, along a new last axis."""
    shifts = (16, 8, 0, 24) if alpha else (16, 8, 0)
    return np.stack([(colours >> shift).astype(np.uint8) for shift in shifts], axis=-1)
