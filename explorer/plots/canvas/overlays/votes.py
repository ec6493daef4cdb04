"""Under the pointer, the neighbours that vote on the prediction there."""

from collections.abc import Iterator

import numpy as np

from explorer.models.estimators.neighbours import NeighboursFit
from explorer.plots.canvas.slice import CanvasSlice, Overlay
from explorer.plots.figure import Colour, Ink, Layer, Mark, Points, Segments, Text
from explorer.plots.marks import point_size
from explorer.plots.plot import Frame


def draw(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    """A line to each voter and a ring around it, in its class's colour, and the count of votes."""
    fit, data = frame.fit, frame.fit.data
    assert isinstance(fit, NeighboursFit) and data.y is not None
    if frame.focus.at is None:
        return
    x, y = frame.focus.at
    here = canvas.points(np.array([x]), np.array([y]))
    rows, shares = fit.voters(here[0])
    if canvas.up is None:
        y = float(fit.predict(here)[0])
    xs, ys = canvas.place(data.take(rows))
    codes = data.y[rows] if data.classes else np.zeros(len(rows), int)
    widths = np.round(1 + 1.5 * np.minimum(shares * len(rows), 3)) * 0.8
    for code in np.unique(codes):
        colour: Colour = data.colours[code] if data.classes else Ink.RUN
        own, ring = codes == code, point_size(len(data)) + 8
        for width in np.unique(widths[own]):
            ends = np.flatnonzero(own & (widths == width))
            across, up = (np.c_[np.full(len(ends), a), b[ends]] for a, b in ((x, xs), (y, ys)))
            yield Segments(across, up, colour=colour, width=float(width), opacity=0.8)
        yield Points(xs[own], ys[own], colour=colour, size=ring, fill=None, width=1.8)
    yield Points(np.array([x]), np.array([y]), size=7, layer=Layer.FRONT)
    if data.classes:
        counts = np.bincount(codes)
        order = [code for code in np.argsort(-counts, kind="stable") if counts[code]]
        tally = ", ".join(f"{counts[code]} for {data.classes[code]}" for code in order[:3])
        tally += ", …" if len(order) > 3 else ""
        yield Text(x, y, tally, anchor=(0.5, -0.9), bold=True, backed=True)


OVERLAY = Overlay(NeighboursFit, draw)
