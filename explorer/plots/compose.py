"""Draws a plot and makes its figure ready to paint: adds words, sets limits and thins marks."""

from dataclasses import replace

import numpy as np

from explorer.arrays import Array
from explorer.errors import ExplorerError
from explorer.models.catalogue import models_where
from explorer.models.common import ITERATIONS
from explorer.numerics.run import Status
from explorer.plots.figure import Axis, Bars, Figure, Image, Mark, Notice, Points, Segments
from explorer.plots.marks import around
from explorer.plots.plot import Blank, Frame, NoResult, Plot, Viewport
from explorer.plots.switches import switched
from explorer.plots.words import annotated
from explorer.scene.lessons.steps import set_up
from explorer.scene.scene import Box

# Up to this many, every point or segment of a mark is painted.
CROWD = 3000


def compose(plot: Plot, frame: Frame) -> Figure:
    try:
        if not plot.suits(frame.scene.model):
            raise ExplorerError(
                f"This plot is for these models: {', '.join(models_where(plot.suits))}."
            )
        with np.errstate(all="ignore"):  # what is not finite is left out when it is painted
            figure = _settled(plot.draw(frame), frame.viewport)
    except Blank:
        refused = isinstance(frame.result, ExplorerError) and not (plot.explains or frame.explains)
        figure = Figure(notes=["This plot appears once there is a fit."] if refused else [])
    except ExplorerError as error:
        figure = Figure(notice=Notice(str(error), error.remedy))
    explains = plot.explains or (frame.explains and not figure.panels)  # each has its own fit
    if explains and (notice := _explanation(frame)):
        if figure.notes and (figure.beside or not figure.x):  # where a banner would hide too much
            figure = replace(figure, notes=[*figure.notes, notice.text])
        else:
            figure = replace(figure, notice=figure.notice or notice)
    figure = replace(figure, title=figure.title or plot.title)
    return annotated(switched(figure, frame.settings), plot, frame)


def _explanation(frame: Frame) -> Notice | None:
    if isinstance(frame.result, ExplorerError):
        return Notice(str(frame.result), frame.result.remedy)
    if isinstance(frame.result, NoResult):
        return None
    outcome = frame.result.outcome
    if outcome.status is Status.STOPPED and _lesson_expects_stop(frame):
        return None
    if outcome.technical and frame.guide:
        return None
    if outcome.notable or outcome.status is Status.DIVERGED or outcome.remedy:
        return Notice(outcome.message, outcome.remedy)
    return None


def _lesson_expects_stop(frame: Frame) -> bool:
    """Whether the run stopped at a step's limit, or is the very run that the step describes."""
    scene = frame.scene
    if not (scene.lesson and scene.step):
        return False
    if frame.fit.steps[-1] == frame.settings[ITERATIONS]:
        return bool(frame.guide) or not scene.step.allows(ITERATIONS.name)
    opened = set_up(scene.lesson, scene.work.at)
    unchanged = (opened.table, opened.fit_settings) == (scene.table, scene.fit_settings)
    return bool(frame.guide) and unchanged


def box_of(figure: Figure) -> Box | None:
    """The limits of a composed 2-D figure."""
    if figure.x and figure.y and figure.x.limits and figure.y.limits and not figure.z:
        return Box(*figure.x.limits, *figure.y.limits)
    return None


def _settled(figure: Figure, viewport: Viewport) -> Figure:
    x, y, z = (_bounded(figure, name) for name in "xyz")
    figure = replace(figure, x=x, y=y, z=z)
    if figure.equal and x and y and (box := box_of(figure)):
        box = viewport.squared(box)
        figure = replace(figure, x=replace(x, limits=box[:2]), y=replace(y, limits=box[2:]))
    marks = [_thinned(mark, figure, viewport) for mark in figure.marks]
    return replace(figure, marks=marks).with_inner(lambda inner: _settled(inner, viewport))


def _bounded(figure: Figure, name: str) -> Axis | None:
    axis: Axis | None = getattr(figure, name)
    if axis is None:
        return None
    if axis.limits and np.isfinite(axis.limits).all() and axis.limits[0] != axis.limits[1]:
        return axis
    values = np.concatenate([np.empty(0), *(_extent(mark, name) for mark in figure.marks)])
    if axis.log:
        low, high = around(np.log10(values[values > 0]))
        return replace(axis, limits=(10.0 ** max(low, -300), 10.0 ** min(high, 300)))
    return replace(axis, limits=around(values))


def _extent(mark: Mark, name: str) -> Array:
    if isinstance(mark, Image):
        return np.array(mark.box[:2] if name == "x" else mark.box[2:])
    if isinstance(mark, Bars):
        half = mark.width / 2
        return np.r_[mark.x - half, mark.x + half] if name == "x" else np.r_[mark.y, mark.base]
    values = getattr(mark, name, None)
    return np.empty(0) if values is None else np.ravel(values)


def shares(axis: Axis, values: Array) -> Array:
    """Where values lie along a bounded axis, from 0 to 1."""
    assert axis.limits is not None
    low, high = axis.limits
    if axis.log:
        with np.errstate(all="ignore"):
            values, low, high = np.log(values), np.log(low), np.log(high)
    return (np.asarray(values, float) - low) / (high - low)


def _thinned(mark: Mark, figure: Figure, viewport: Viewport) -> Mark:
    """Of very many points, keep one in each cell half a marker wide. The rest would be hidden."""
    if not isinstance(mark, Points | Segments) or len(mark.x) <= CROWD:
        return mark
    assert figure.x and figure.y
    if isinstance(mark, Segments) or figure.z:
        kept = np.linspace(0, len(mark.x) - 1, CROWD).astype(int)
    else:
        patch = max(float(np.min(mark.size)) / 2, 2.5)
        across, up = int(viewport.width / patch) + 1, int(viewport.height / patch) + 1
        x, y = shares(figure.x, mark.x), shares(figure.y, mark.y)
        inside = np.flatnonzero((x >= 0) & (x < 1) & (y >= 0) & (y < 1))
        owner = np.full(across * up, -1)
        owner[(x[inside] * across).astype(int) * up + (y[inside] * up).astype(int)] = inside
        kept = owner[owner >= 0]
    arrays = {name: value for name, value in vars(mark).items() if isinstance(value, np.ndarray)}
    return replace(mark, **{name: value[kept] for name, value in arrays.items()})
