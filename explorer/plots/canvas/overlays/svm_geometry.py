"""The linear SVM's geometry: w as an arrow from the boundary, and a bracket across the margin."""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.models.svm.fit import SvmFit
from explorer.notation import number
from explorer.plots.canvas.slice import CanvasSlice
from explorer.plots.figure import Layer, Mark, Segments, Text
from explorer.plots.marks import ARROW_HEAD, named_arrow
from explorer.plots.plot import Frame

# In pixels. w's own length is in the inverse of the axes' units, so only its direction is drawn.
ARROW, TICK = 64, 6
# About how far the bracket's label reaches from its centre, across and up, with a little to spare.
LABEL_REACH = np.array([54, 18])
# The places along the boundary that are tried for each mark, as shares of its length in view,
# from its upper end.
ARROW_PLACES, BRACKET_PLACES = np.linspace(0.58, 0.8, 7), np.linspace(0.25, 0.45, 7)


def geometry(frame: Frame, canvas: CanvasSlice, fit: SvmFit, machine: int) -> Iterator[Mark]:
    """Nothing is drawn on a slice, where w points out of the plane and the margin looks wider."""
    width = fit.widths(frame.at)[machine]
    if not fit.linear or len(fit.data.features) > 2 or np.isinf(width):
        return
    weights, b = fit.w(frame.at)[machine], fit.b(frame.at)[machine]
    w = np.array([weights[canvas.across], 0 if canvas.up is None else weights[canvas.up]])
    ends = _in_view(w, b, np.reshape(canvas.box, (2, 2)))
    if ends is None:
        return
    unit = canvas.unit
    forward, along = _direction(w / unit), _direction((ends[1] - ends[0]) / unit)

    foot = _clearest(canvas, ends, ARROW_PLACES, ARROW / 2 * forward * unit)
    yield from named_arrow("w", foot, ARROW * forward, unit)

    middle = _clearest(canvas, ends, BRACKET_PLACES, np.zeros(2))
    half, tick = width / 2 * _direction(w), TICK * along * unit
    strokes = [[middle - half, middle + half]]
    strokes += [[end - tick, end + tick] for end in strokes[0]]
    yield Segments(*np.transpose(strokes, (2, 0, 1)), width=1.5, layer=Layer.FRONT, symbol="margin")
    # The label is past whichever end leaves it further inside the view.
    beyond = forward / np.abs(forward).max() * LABEL_REACH * unit
    corners = np.reshape(canvas.box, (2, 2)).T
    places = middle + np.outer([-1, 1], half + beyond)
    gaps = np.minimum(places - corners[0], corners[1] - places) / unit
    room = (gaps - LABEL_REACH).min(axis=1)
    place = places[room.argmax()].clip(*(corners + np.outer([1, -1], LABEL_REACH * unit)))
    name = "width" if frame.guide else "2/‖w‖"  # a lesson leaves the formula for its text to derive
    yield Text(place[0], place[1], f"{name} = {number(width, 3)}", backed=True, symbol="margin")


def _direction(vector: Vector) -> Vector:
    return vector / np.hypot(*vector)


def _in_view(w: Vector, b: float, limits: Matrix) -> Matrix | None:
    """The two ends of the line w·x + b = 0 within each axis's limits, or None if it misses them."""
    centre, normal = limits.mean(axis=1), _direction(w)
    nearest = centre - (w @ centre + b) / np.hypot(*w) * normal
    along = np.array([-normal[1], normal[0]])
    with np.errstate(divide="ignore", invalid="ignore"):
        crossings = np.sort((limits - nearest[:, None]) / along[:, None])
    first, last = crossings[:, 0].max(), crossings[:, 1].min()
    ends = nearest + np.outer([first, last], along)
    return ends[np.argsort(-ends[:, 1])] if first < last else None


def _clearest(canvas: CanvasSlice, ends: Matrix, shares: Vector, offset: Vector) -> Vector:
    """Of these places along the boundary, the one whose offset has the fewest points near it."""
    places = ends[0] + np.outer(shares, ends[1] - ends[0])
    x, y = canvas.place(canvas.data)
    crowding = [
        np.exp(-canvas.distances(x, y, *each) / ARROW_HEAD).sum() for each in places + offset
    ]
    return places[int(np.argmin(crowding))]
