"""k-means on the canvas: the centroids and their trails. Dragging one sets the start."""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Array, Vector
from explorer.models.common import START
from explorer.models.kmeans import KMeansFit
from explorer.plots.canvas.slice import CanvasSlice, Overlay
from explorer.plots.figure import Ink, Layer, Line, Mark, Points
from explorer.plots.plot import Drag, Frame

CENTROID_SIZE = 24


def draw(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    fit = frame.fit
    assert isinstance(fit, KMeansFit)
    xs, ys = _place(np.array([fit.centroids(at) for at in range(frame.index + 1)]), canvas)
    for cluster, (x, y) in enumerate(zip(xs.T, ys.T, strict=True)):
        yield Line(x, y, width=1.6, opacity=0.8, layer=Layer.FRONT)
        yield Points(x[:-1], y[:-1], size=7, fill=0.0, width=1.5, layer=Layer.FRONT)
        here = x[-1:], y[-1:]
        yield Points(*here, size=CENTROID_SIZE, fill=0.0, width=2, layer=Layer.FRONT)
        yield Points(*here, colour=cluster, shape="plus", size=18, width=0, layer=Layer.FRONT)
    yield Points(np.empty(0), np.empty(0), colour=Ink.MUTED, shape="plus", label="centroid")


def pick(frame: Frame, canvas: CanvasSlice, x: float, y: float) -> Drag | None:
    """The other centroids stay where they are seen, so that together they are the new start."""
    assert isinstance(frame.fit, KMeansFit)
    centroids = frame.fit.centroids(frame.at)
    distances = canvas.distances(*_place(centroids, canvas), x, y)
    if distances.min() > CENTROID_SIZE / 2 + 1:
        return None
    held = distances.argmin()

    def drag(to_x: float, to_y: float) -> dict[str, object]:
        start = centroids.copy()
        start[held, canvas.across] += to_x - x
        if canvas.up is not None:
            start[held, canvas.up] += to_y - y
        return {START.name: tuple(start.ravel().tolist())}

    return drag


def _place(centroids: Array, canvas: CanvasSlice) -> tuple[Vector, Vector]:
    x = centroids[..., canvas.across]
    return x, np.zeros_like(x) if canvas.up is None else centroids[..., canvas.up]


OVERLAY = Overlay(KMeansFit, draw, pick=pick)
