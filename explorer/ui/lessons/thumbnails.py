"""A scene as a small picture with no words in it."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QImage

from explorer.models.fit import Fit, Progress
from explorer.models.fitting import make_problem, solve
from explorer.plots.catalogue import PLOTS
from explorer.plots.figure import Axis, Figure, Text
from explorer.plots.plot import Frame
from explorer.render.export.job import GuiCall
from explorer.render.export.offscreen import Offscreen, Snapshot
from explorer.render.theme import Theme
from explorer.scene.scene import Scene

# Drawn at about twice the size at which it is shown, which halves its markers and lines.
PAGE = QSizeF(304, 218)
PATIENCE = 4.0


def thumbnail(
    offscreen: Offscreen, scene: Scene, theme: Theme, scale: float
) -> Generator[Progress | GuiCall, None, QImage]:
    """Of its first plot that is more than text, with `scale` pixels to each of the page's."""
    problem = make_problem(scene.table, scene.fit_settings, aside=True)
    for news in solve(replace(problem, watched=True)):
        if isinstance(news, Fit):
            frame = Frame(scene, news)
        yield Progress("Fitting")
    for plot in map(PLOTS.__getitem__, scene.plots):
        wordless = replace(plot, title="", explains=False, draw=partial(_wordless, plot.draw))
        yield from offscreen.set_up(Snapshot(wordless, frame, PAGE, theme), scale, PATIENCE)
        if offscreen.view.figure.x:
            break
    area, size = offscreen.view.panel.area.adjusted(1, 1, -1, -1), (PAGE * scale).toSize()
    inside = QRectF(area.topLeft() * scale, area.size() * scale).toRect()
    return offscreen.image((size.width(), size.height())).copy(inside)


def _wordless(draw: Callable[[Frame], Figure], frame: Frame) -> Figure:
    figure = draw(frame)
    marks = [replace(mark, label="") for mark in figure.marks if not isinstance(mark, Text)]
    return Figure(marks, *map(_bare, (figure.x, figure.y, figure.z)), equal=figure.equal)


def _bare(axis: Axis | None) -> Axis | None:
    return axis and replace(axis, label="", ticks=())
