"""Draws a scene as a small picture without any text."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QImage

from explorer.errors import ExplorerError
from explorer.models.fit import Fit, Progress
from explorer.models.fitting import make_problem, solve
from explorer.plots.catalogue import PLOTS
from explorer.plots.figure import Axis, Figure, Text
from explorer.plots.plot import Frame
from explorer.plots.switches import CAPTION
from explorer.render.export.job import GuiCall
from explorer.render.export.offscreen import Offscreen, Snapshot
from explorer.render.theme import Theme
from explorer.scene.scene import Scene

# The page is about twice the size at which it is shown, so markers and lines appear half as large.
PAGE = QSizeF(304, 218)
TIME_BUDGET = 4.0  # as a multiple of the time of a frame on the screen


def thumbnail(
    offscreen: Offscreen, scene: Scene, theme: Theme, scale: float
) -> Generator[Progress | GuiCall, None, QImage]:
    """Draw the scene's first plot that has axes, at `scale` times the size of the page."""
    scene = replace(scene, annotations=()).with_settings({CAPTION.name: False})
    try:
        problem = make_problem(scene.table, scene.fit_settings, aside=True)
        for update in solve(replace(problem, watched=True)):
            if isinstance(update, Fit):
                frame = Frame(scene, update)
            yield Progress("Fitting")
    except ExplorerError as error:  # a lesson may start with too few points to fit
        frame = Frame(scene, error)
    for plot in map(PLOTS.__getitem__, scene.plots):
        plain = replace(plot, title="", explains=False, draw=partial(_without_text, plot.draw))
        yield from offscreen.set_up(Snapshot(plain, frame, PAGE, theme), scale, TIME_BUDGET)
        if offscreen.view.figure.x:
            break
    area, size = offscreen.view.axes.area.adjusted(1, 1, -1, -1), (PAGE * scale).toSize()
    inside = QRectF(area.topLeft() * scale, area.size() * scale).toRect()
    return offscreen.image((size.width(), size.height())).copy(inside)


def _without_text(draw: Callable[[Frame], Figure], frame: Frame) -> Figure:
    figure = draw(frame)
    marks = [replace(mark, label="") for mark in figure.marks if not isinstance(mark, Text)]
    return Figure(marks, *map(_unlabelled, (figure.x, figure.y, figure.z)), equal=figure.equal)


def _unlabelled(axis: Axis | None) -> Axis | None:
    return axis and replace(axis, label="", ticks=())
