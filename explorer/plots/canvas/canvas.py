"""The canvas: the points, the usual picture for the model's task, and its fit's overlays."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.data.dataset import Task
from explorer.models.fit import Fit
from explorer.models.settings import Hint, Switch
from explorer.notation import number
from explorer.plots.canvas import curve, fading, field, groups, mistakes, points
from explorer.plots.canvas.overlays import (
    kernel_pca,
    kmeans,
    reference_curves,
    regression,
    svm,
    svr,
    votes,
)
from explorer.plots.canvas.position import SLICE, position_words
from explorer.plots.canvas.slice import (
    ACROSS,
    MACHINE,
    UP,
    CanvasSlice,
    Overlay,
    axes,
    lay_out,
    slice_hints,
)
from explorer.plots.descent import surface
from explorer.plots.figure import Figure, Image, Ink, Mark, Points, Text
from explorer.plots.kernels import projection, trick
from explorer.plots.plot import Drag, Frame, Plot, Viewport

# Each is drawn for the fits of its class, in front of the reference curves.
OVERLAYS = tuple(each.OVERLAY for each in (regression, svm, svr, kmeans, kernel_pca, votes))

SHOW_FIT = Switch(
    "show_fit",
    label="show the fit",
    default=True,
    more=True,
    help="Turn this off to see only the points and any pins, and guess the fit before it is shown.",
)


def picked_pair(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    """Names the two points that the kernel trick is worked on, while that plot is open."""
    if trick.PLOT.name in frame.scene.plots and len(canvas.data) > 1:
        x, y = canvas.place(canvas.data.take(trick.pair(canvas.data, frame.scene.view.picked)))
        yield Points(x, y, colour=Ink.RUN, fill=None, size=22, width=2)
        for name, across, up in zip("xz", x, y, strict=True):
            yield Text(
                across, up, name, colour=Ink.RUN, anchor=(-0.9, -0.3), bold=True, backed=True
            )


def _overlays(frame: Frame) -> list[Overlay]:
    overlays = reference_curves.OVERLAY, *OVERLAYS
    return [each for each in overlays if isinstance(frame.result, each.fit)]


def _usual_picture(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    """What can be drawn of any fit, from its task and its scores alone."""
    if frame.scene.model.task is not Task.NUMBERS:
        return field.regions(frame, canvas)
    return curve.draw(frame, canvas) if canvas.up is None else field.heights(frame, canvas)


def stand_in(frame: Frame) -> Plot:
    """The plot that takes the canvas's place where there is no slice to show."""
    if frame.scene.model.task is Task.NO_DATA:
        return surface.PLOT
    return groups.PLOT if groups.suits(frame) else projection.PLOT


def _prediction(frame: Frame, canvas: CanvasSlice, x: float, y: float) -> str:
    """Any date under the pointer, and the prediction there or on the nearest of several lines."""
    point, dates = canvas.points(np.array([x]), np.array([y]))[0], canvas.data.encoding.dates
    said = []
    for index in canvas.across, canvas.up:
        if index is not None and index in dates:
            point[index] = dates[index].rounded(point[index])
            said.append(dates[index].text(point[index]))
    if canvas.grouping:
        encoder, span = canvas.grouping
        values, rows = zip(
            *curve.each_value(canvas, point[[canvas.across]], encoder, span), strict=True
        )
        nearest = int(abs(frame.fit.predict(np.vstack(rows), frame.at) - y).argmin())
        point = rows[nearest][0]
        said.append(f"{encoder.column} = {values[nearest]}")
    return "   ".join([*said, frame.fit.describe(point, frame.at)])


def draw(frame: Frame) -> Figure:
    canvas = lay_out(frame)
    if canvas is None:
        figure = stand_in(frame).draw(frame)
        return replace(figure, title=figure.title or stand_in(frame).title)
    overlays, usual = _overlays(frame), False
    marks: list[Mark] = []
    readout = ""
    if isinstance(frame.result, Fit) and not frame.settings[SHOW_FIT]:
        marks += reference_curves.OVERLAY.draw(frame, canvas)
    elif isinstance(frame.result, Fit):
        if usual := not any(overlay.replaces(frame, canvas) for overlay in overlays):
            marks += _usual_picture(frame, canvas)
        if any(overlay.shades(frame, canvas) for overlay in overlays):
            marks = [mark for mark in marks if not isinstance(mark, Image)]
        for overlay in overlays:
            marks += overlay.draw(frame, canvas)
        if frame.fit.classifies:
            marks += mistakes.draw(frame, canvas)
        if frame.focus.at:
            readout = _readout(frame, canvas, *frame.focus.at)
    levels = fading.levels_of(frame, canvas)
    shown = [*fading.attached(marks, levels), *points.draw(frame, canvas, levels, usual)]
    return Figure(
        _to_scale([*shown, *picked_pair(frame, canvas)], frame.viewport),
        *axes(frame, canvas),
        title=title(frame, canvas),
        held=position_words(canvas.data, canvas.origin, canvas.hidden),
        grid=not any(isinstance(mark, Image) for mark in marks),
        readout=readout,
        rough=bool(marks) and canvas.is_rough(marks, frame.fit),
    )


def _readout(frame: Frame, canvas: CanvasSlice, x: float, y: float) -> str:
    """The fit's own numbers for the training point under the pointer, or else the prediction.

    A lesson's step leaves those numbers out, unless it shows the run that finds them.
    """
    fit, detailed = frame.fit, frame.guide is None or frame.guide.shows("timeline")
    if detailed and fit.row_titles and (hovered := fit.data.rows == frame.focus.row).any():
        values = zip(fit.row_titles, fit.row_values(frame.at)[hovered][0], strict=True)
        return "    ".join(f"{name} = {number(value, 3)}" for name, value in values)
    return _prediction(frame, canvas, x, y)


def title(frame: Frame, canvas: CanvasSlice) -> str:
    return frame.scene.table.name + (", a slice" if canvas.hidden else "")


def _to_scale(marks: list[Mark], viewport: Viewport) -> list[Mark]:
    """In a small plot, such as one at the side, the markers are smaller."""
    if viewport.roomy:
        return marks
    return [replace(m, size=m.size * 0.65) if isinstance(m, Points) else m for m in marks]


def hints(frame: Frame) -> dict[str, Hint]:
    found = {setting.name: Hint(hidden=True) for setting in PLOT.settings}
    if canvas := lay_out(frame):
        found |= slice_hints(frame, canvas) | {SHOW_FIT.name: Hint()}
        for overlay in _overlays(frame):
            found |= {setting.name: Hint() for setting in overlay.settings}
            found |= overlay.hints(frame)
    elif groups.suits(frame):
        found |= groups.hints(frame)
    return found


def pick(frame: Frame, x: float, y: float) -> Drag | None:
    if not isinstance(frame.result, Fit):
        return None
    if canvas := lay_out(frame):
        drags = (overlay.pick(frame, canvas, x, y) for overlay in _overlays(frame))
        return next(filter(None, drags), None)
    other = stand_in(frame).pick
    return other(frame, x, y) if other else None


PLOT = Plot(
    "canvas",
    "Canvas",
    "The points, and what the model makes of them.",
    draw,
    settings=(
        ACROSS,
        UP,
        SLICE,
        MACHINE,
        SHOW_FIT,
        *(each for one in OVERLAYS for each in one.settings),
        *reference_curves.OVERLAY.settings,
    ),
    hints=hints,
    pick=pick,
    study=reference_curves.STUDY,
    slice=lay_out,
    explains=True,
    follows_focus=True,
)
