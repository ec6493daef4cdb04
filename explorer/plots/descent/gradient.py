"""The gradient at the present θ: a tangent to J's curve, or an arrow across its contours."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from explorer.arrays import Matrix, Vector
from explorer.models.settings import Switch
from explorer.notation import number
from explorer.plots.descent.cost_slice import CostSlice
from explorer.plots.figure import Ink, Layer, Line, Mark, Text
from explorer.plots.marks import named_arrow
from explorer.plots.plot import Frame, Viewport
from explorer.scene.scene import Box

# In pixels: the arrow's least length, and its length where J is steepest in the picture.
SHORTEST_ARROW, LONGEST_ARROW = 12, 115
HALF_TANGENT = 110
LABEL_WIDTH, LABEL_GAP = 96, 14  # of the slope's label, and between it and the curve
NAME_ROOM = 24  # pixels beyond the arrow's tip
ARROWS_AVOIDED = 12  # how many of a run's arrows the contours' labels keep clear of
# A gradient that would change J by less than this share across the picture is rounding error.
FLAT = 1e-4

SHOW_GRADIENT = Switch(
    "show_gradient",
    label="show the gradient",
    default=False,
    more=True,
    help="Draw ∇J as an arrow that is longer where J is steeper. With one θ, draw the tangent.",
)


def marks(frame: Frame, section: CostSlice, box: Box) -> Iterator[Mark]:
    if not frame.settings[SHOW_GRADIENT]:
        return
    at = section.landscape.path[frame.index, [section.across, section.up]]
    unit = frame.viewport.pixel_size(box)
    if section.across != section.up:
        if (arrow := _arrow(section, at, box, frame.viewport)).any():
            yield from named_arrow("∇J", at, arrow, unit)
        return
    value, (slope, _) = _slopes(section, at)
    if np.isfinite([value, slope]).all():
        x = at[0]
        slope = slope if abs(slope) * (box.right - box.left) > FLAT * abs(value) else 0.0
        run = np.array([-HALF_TANGENT, HALF_TANGENT]) / np.hypot(1 / unit[0], slope / unit[1])
        yield Line(
            x + run, value + slope * run, colour=Ink.GOOD, width=3, layer=Layer.FRONT, symbol="∇J"
        )
        text, place = f"slope = {number(slope, 3)}", _label_place(section, x, value, unit)
        yield Text(
            *place, text, colour=Ink.GOOD, anchor=(0.5, 0), bold=True, backed=True, symbol="∇J"
        )


def _label_place(section: CostSlice, x: float, value: float, unit: Vector) -> tuple[float, float]:
    """The foot of the slope's label: above the dot or to one side, wherever the curve is lowest."""
    xs = x + np.linspace(-LABEL_WIDTH, LABEL_WIDTH, 17) * unit[0]
    curve = np.nan_to_num([_slopes(section, np.full(2, each))[0] for each in xs], nan=value)
    tops = sliding_window_view(curve, 9).max(axis=1)
    lowest = int(tops.argmin())
    rise = min(tops[lowest] - value, HALF_TANGENT * unit[1])
    return xs[lowest + 4], value + rise + LABEL_GAP * unit[1]


def covered(section: CostSlice, box: Box, viewport: Viewport) -> Matrix:
    """Places that the arrow and its name cover during the run, as rows of (x, y)."""
    path = np.column_stack(section.place(section.landscape.path))
    places = [np.empty((0, 2))]
    for at in path[np.unique(np.geomspace(1, len(path), ARROWS_AVOIDED).astype(int)) - 1]:
        arrow = _arrow(section, at, box, viewport)
        if length := np.hypot(*arrow):
            shares = np.linspace(0, 1 + NAME_ROOM / length, 10)
            places.append(at + np.outer(shares, arrow * viewport.pixel_size(box)))
    return np.vstack(places)


def _arrow(section: CostSlice, at: Vector, box: Box, viewport: Viewport) -> Vector:
    """The arrow in pixels, which is zero where J is flat or undefined.

    Its length follows the square root of ∇J's, so that it can still be seen on a valley's floor.
    Near the picture's edge it is shortened, so that its head and its name stay in view.
    """
    value, slopes = _slopes(section, at)
    rise = abs(slopes) @ [box.right - box.left, box.top - box.bottom]
    if not FLAT * abs(value) < rise < np.inf:
        return np.zeros(2)
    unit = viewport.pixel_size(box)
    size, uphill = np.hypot(*slopes), slopes / unit
    share = size / max(_steepest(section, box), size)
    direction = uphill / np.hypot(*uphill)
    edges = np.where(direction > 0, [box.right, box.top], [box.left, box.bottom])
    moving = direction != 0
    # The name's middle is half its room beyond the tip, and needs the other half on every side.
    room = np.sign(direction) * (edges - at) / unit - NAME_ROOM / 2
    longest = np.min(room[moving] / abs(direction[moving])) - NAME_ROOM / 2
    length = min(LONGEST_ARROW * np.sqrt(share), longest)
    return max(float(length), SHORTEST_ARROW) * direction


@lru_cache(maxsize=4)
def _steepest(section: CostSlice, box: Box) -> float:
    """The greatest size of ∇J at the picture's corners."""
    corners = np.array(list(product(box[:2], box[2:])))
    sizes = np.array([np.hypot(*_slopes(section, corner)[1]) for corner in corners])
    return float(sizes[np.isfinite(sizes)].max(initial=0))


def _slopes(section: CostSlice, at: Vector) -> tuple[float, Vector]:
    """J at a place in the picture, and its slopes across and up."""
    value, gradient = section.landscape.cost(section.theta_at(*at))
    return value, gradient[[section.across, section.up]]
