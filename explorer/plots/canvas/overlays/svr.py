"""Support vector regression on the canvas: the ε-tube, the support vectors and their slack."""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Vector
from explorer.models.svm.svr import SvrFit
from explorer.plots.canvas import curve
from explorer.plots.canvas.overlays.support_vectors import moved_pairs, support_vectors
from explorer.plots.canvas.slice import CanvasSlice, Overlay
from explorer.plots.figure import Area, Colour, Ink, Layer, Line, Mark, Segments
from explorer.plots.plot import Frame


def draw(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    fit = frame.fit
    assert isinstance(fit, SvrFit)
    yield from support_vectors(frame, canvas, fit, [0])
    if canvas.up is None:
        yield from _tube(frame, canvas, fit)
    yield from moved_pairs(frame, canvas, fit, [0])


def _tube(frame: Frame, canvas: CanvasSlice, fit: SvrFit) -> Iterator[Mark]:
    (x, X), at = canvas.line(), frame.at
    h = fit.predict(X, at)
    if canvas.grouping:
        for code, (_, rows) in enumerate(curve.each_value(canvas, x, *canvas.grouping)):
            yield from _band(canvas, x, fit.predict(rows, at), fit.tube, code, "")
    else:
        yield from _band(canvas, x, h, fit.tube, Ink.RUN, "ε-tube")
    yield from curve.lines(frame, canvas, x, h)

    xi = fit.slack(at)[:, 0] * fit.y_unit
    outside = xi > 1e-4 * fit.setup.output.spread
    # On a slice, a point's h is not on the curve.
    if not canvas.hidden and outside.sum() <= curve.MOST_RESIDUALS:
        across, y = canvas.place(fit.data)
        ends = np.c_[y, y - np.sign(fit.residuals(at)) * xi][outside]
        places = np.c_[across, across][outside]
        yield Segments(
            places, ends, colour=Ink.MUTED, label="slack ξ", layer=Layer.BACK, symbol="ξ"
        )


def _band(
    canvas: CanvasSlice, x: Vector, h: Vector, tube: float, colour: Colour, label: str
) -> Iterator[Mark]:
    # A polynomial may run far out of view, where a polygon is slow to fill.
    bottom, top = canvas.box[2:]
    outline = np.r_[h + tube, (h - tube)[::-1]].clip(2 * bottom - top, 2 * top - bottom)
    yield Area(np.r_[x, x[::-1]], outline, colour=colour, opacity=0.13, label=label)
    for edge in h - tube, h + tube:
        yield Line(x, edge, colour=colour, width=1, dashed=True, layer=canvas.line_layer)


OVERLAY = Overlay(SvrFit, draw, replaces=lambda _, canvas: canvas.up is None)
