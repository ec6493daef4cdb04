"""Where pictures for export are laid out and painted: a figure view that is never shown."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from PySide6.QtCore import QSize, QSizeF
from PySide6.QtGui import QImage, QPaintDevice, QPainter

from explorer.arrays import Array
from explorer.errors import SettingError
from explorer.models.fit import Fit, Progress
from explorer.plots.compose import compose
from explorer.plots.figure import Figure
from explorer.plots.plot import Frame, Plot
from explorer.render.export.job import GuiCall, Job
from explorer.render.theme import LIGHT, Theme
from explorer.render.view import FigureView

Size: TypeAlias = tuple[int, int]  # in pixels

LONGEST_SIDE = 10_000
PAGE = 800, 600
# A page lower or narrower than this has no room between its title and its axes.
LEAST_PAGE = 300
# A field is smooth, and its boundaries are lines: more pixels than this would only cost memory.
FIELD_PIXELS = 4_000_000
# Qt keeps Python's lock while it paints, so what it fills at one go must be small.
BAND_PIXELS = 2_000_000
# The frames' time that the field of a still picture may take.
PATIENCE = 200.0
# A legend or a longer number moves the axes, which may change the numbers again.
MOST_LAYOUTS = 4


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A plot at one moment. A study that its frame has no result of is run to its end."""

    plot: Plot
    frame: Frame
    page: QSizeF  # in the figure's own pixels, in which text and markers are measured
    theme: Theme = LIGHT


def checked_size(width: int, height: int) -> Size:
    if not (0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE):
        raise SettingError(
            f"A picture cannot be {width:,} by {height:,} pixels: the limit is {LONGEST_SIDE:,} a "
            "side, and the least is 1."
        )
    return width, height


def page_for(width: int, height: int, like: Size = PAGE) -> QSizeF:
    """A page of this shape, as roomy as `like`. So all sizes of one shape show the same picture."""
    scale = math.sqrt(width * height / math.prod(like))
    scale = min(scale, min(width, height) / min(LEAST_PAGE, *like))
    return QSizeF(*(round(min(side / scale, LONGEST_SIDE)) for side in (width, height)))


def studied(snapshot: Snapshot) -> Generator[Progress, None, Snapshot]:
    study, frame = snapshot.plot.study, snapshot.frame
    if study is None or frame.study is not None or not isinstance(frame.result, Fit):
        return snapshot
    answer: Any = None
    if (question := study.ask(frame)) is not None:
        for answer in study.answer(question):  # noqa: B007 (the last is the whole)
            yield Progress(f"Working out the plot: {snapshot.plot.title}")
    return replace(snapshot, frame=replace(frame, study=answer))


class Offscreen:
    """Make and delete it on the GUI thread. It serves one job at a time.

    Its view is changed only by chores. Painting only reads it, so that can be done on a job's own
    thread, where a crowd of markers does not hold up the window.
    """

    def __init__(self) -> None:
        self.view = FigureView()

    def set_up(self, snapshot: Snapshot, scale: float, time_budget: float = PATIENCE) -> Job:
        """Lay the shot out, with its field as fine as suits a picture `scale` times its page."""
        snapshot = yield from studied(snapshot)
        page = snapshot.page.toSize()
        ratio = min(scale, math.sqrt(FIELD_PIXELS / (page.width() * page.height())))
        if self.view.size() != page:
            yield partial(self._show, snapshot, Figure())
            yield from self._settle(snapshot, min(ratio, 1), 1)  # a quick sketch finds the axes
        yield from self._settle(snapshot, ratio, time_budget)

    def paint(self, device: QPaintDevice, size: Size, top: int = 0) -> None:
        """The page, stretched to `size`, from row `top` down."""
        page = self.view.page
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            painter.translate(0, -top)
            painter.scale(size[0] / page.width(), size[1] / page.height())
            self.view.paint_onto(painter)

    def image(self, size: Size) -> QImage:
        image = QImage(QSize(*size), QImage.Format.Format_RGB32)
        self.paint(image, size)
        return image

    def bands(self, size: Size) -> Iterator[Array]:
        """The picture from the top down, some rows at a time. A pixel is the number 0xRRGGBB."""
        width, height = size
        for top in range(0, height, rows := BAND_PIXELS // width):
            band = QImage(QSize(width, min(rows, height - top)), QImage.Format.Format_RGB32)
            self.paint(band, size, top)
            yield np.frombuffer(band.constBits(), np.uint32).reshape(-1, width) & 0xFFFFFF

    def _settle(
        self, snapshot: Snapshot, ratio: float, time_budget: float
    ) -> Generator[GuiCall, None, None]:
        viewport = None
        for _ in range(MOST_LAYOUTS):
            before, viewport = viewport, self.view.plot_viewport(ratio)
            if viewport == before:
                return
            frame = replace(snapshot.frame, viewport=viewport, time_budget=time_budget)
            yield partial(self._show, snapshot, compose(snapshot.plot, frame))

    def _show(self, snapshot: Snapshot, figure: Figure) -> None:
        self.view.theme, self.view.turn = snapshot.theme, snapshot.frame.scene.view.turn
        self.view.resize(snapshot.page.toSize())
        self.view.show_figure(figure)
        # The axes consult their scene when first painted, which must happen on this thread.
        scrap = QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(scrap) as painter:
            self.view.scene().render(painter)


def channels(colours: Array) -> Array:
    """Red, green and blue bytes, along a new last axis."""
    return np.stack([(colours >> shift).astype(np.uint8) for shift in (16, 8, 0)], axis=-1)
