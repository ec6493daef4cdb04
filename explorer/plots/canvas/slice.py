"""How the data maps to the canvas: which columns are its axes, and where the slice is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.data.dataset import Dataset, Task
from explorer.data.encoders import Categories
from explorer.models.common import SCALING
from explorer.models.fit import Fit
from explorer.models.fitting import make_problem
from explorer.models.settings import Hint, Name, Setting, Settings
from explorer.notation import pretty
from explorer.numerics.grid import Grid
from explorer.plots.canvas.position import SLICE, origin_of, position_hint
from explorer.plots.figure import Axis, Image, Layer, Mark
from explorer.plots.frame import Drag, Frame, Viewport
from explorer.plots.marks import around, is_gradual
from explorer.scene.scene import Box

# With more columns than this, a slice says too little, and the canvas shows a projection.
MOST_SLICED = 20
# It also does with more features than this, counting each indicator, since a grid would be slow.
MOST_FEATURES = 300
# A category with up to this many values can have a colour for each.
MOST_COLOURS = 10
# Two ranges within this factor of each other are drawn to one scale, if the model measures
# distances in the data's own units. Otherwise the points fill the canvas.
LIKE_UNITS = 2.5
# Pixels between the nodes of a curve.
CURVE_STEP = 2
# Pixels between the nodes of a field that must be ready within a frame, whatever the screen's
# density. That is all a smooth field needs. A sharp one is drawn again, with a node for each pixel.
FIELD_STEP = 2
# The most nodes of a field during a drag or while a run plays. Its contours still look smooth.
NODES_IN_MOTION = 112**2
# With more points than this, lines are drawn in front of them.
CROWD = 1000

ACROSS = Name(
    "across",
    label="across",
    default="",
    outdated_by=("x", "y"),
    help="The feature on the canvas's horizontal axis.",
)
UP = Name(
    "up",
    label="up",
    default="",
    outdated_by=("x", "y"),
    help="The feature on the canvas's vertical axis, or a regression's target.",
)
MACHINE = Name(
    "machine",
    label="show",
    default="",
    outdated_by=("x", "y"),
    help="With three classes or more, the class whose own classifier is shown alone.",
)


@dataclass(frozen=True, eq=False)
class CanvasSlice:
    """A 2-D slice through the space of the features.

    It is called a map if `up` is a feature, and a graph if `up` is None and y runs upwards.
    On a graph, classes stand at the heights 0, 1, 2… of their order in `data.classes`.
    The axes are numbers or dates. A category is fixed at one value, like any other column.
    """

    data: Dataset  # as the scene has it now, which may be an edit ahead of the fit
    across: int
    up: int | None
    origin: Vector  # the value of every feature that is not on an axis
    box: Box
    viewport: Viewport
    nodes: float  # the most grid nodes that scores may be computed on
    # The category that a regression's graph has a line for each value of, and its indicators.
    grouping: tuple[Categories, slice] | None = None

    @property
    def grouped(self) -> str:
        return self.grouping[0].column if self.grouping else ""

    @property
    def on_axes(self) -> list[str]:
        return [self.data.features[index] for index in (self.across, self.up) if index is not None]

    @property
    def hidden(self) -> tuple[str, ...]:
        """The columns of x whose values the picture does not show."""
        shown = *self.on_axes, self.grouped
        return tuple(name for name in self.data.encoding.columns if name not in shown)

    def place(self, data: Dataset) -> tuple[Vector, Vector]:
        """The rows' coordinates on the canvas."""
        return _place(data, self.across, self.up)

    def points(self, x: Vector, y: Vector) -> Matrix:
        """Coordinates on the canvas, as rows of X."""
        X = np.tile(self.origin, (len(x), 1))
        X[:, self.across] = x
        if self.up is not None:
            X[:, self.up] = y
        return X

    def line(self) -> tuple[Vector, Matrix]:
        """The places along a graph at which to draw a curve, and the same as rows of X."""
        x = np.linspace(*self.box[:2], int(self.viewport.width / CURVE_STEP) + 2)
        return x, self.points(x, x)

    def grid(self, nodes: float | None = None) -> Grid:
        """A map's grid, with a node in the middle of each pixel if `nodes` allows that many."""
        assert self.up is not None
        width, height, ratio, _ = self.viewport
        density = ratio * min(1.0, ((nodes or self.nodes) / self.viewport.pixels) ** 0.5)
        xs = _centres(*self.box[:2], width * density)
        return Grid(
            self.origin, self.across, self.up, xs, _centres(*self.box[2:], height * density)
        )

    def field(self, fit: Fit, at: int) -> tuple[Grid, Array]:
        """A map's grid and the fit's scores on it, cached for the overlays to share."""
        key = self.across, self.up, tuple(self.origin), self.box, self.viewport, self.nodes
        return _field(fit.as_solved, at % len(fit.steps), *key)

    def is_rough(self, marks: Sequence[Mark], fit: Fit) -> bool:
        """Whether a field with more nodes would visibly improve on these marks."""
        if self.up is None or self.nodes >= self.viewport.pixels:
            return False
        if fit.stepped:  # its boundary has corners, however faint the steps in its shading
            return True
        images = [mark for mark in marks if isinstance(mark, Image)]
        dense = self.nodes >= usual_nodes(self.viewport)
        return not (dense and images and all(map(is_gradual, images)))

    @property
    def unit(self) -> Vector:
        """The size of a pixel, across and up."""
        return self.viewport.pixel_size(self.box)

    @property
    def line_layer(self) -> Layer:
        """Boundaries and margins lie under the points, unless so many points would hide them."""
        return Layer.FRONT if len(self.data) > CROWD else Layer.MIDDLE

    def distances(self, xs: Vector, ys: Vector, x: float, y: float) -> Vector:
        """The distance in pixels from each of (xs, ys) to (x, y)."""
        return np.hypot((xs - x) / self.unit[0], (ys - y) / self.unit[1])


@dataclass(frozen=True, eq=False)
class Overlay:
    """What one class of fit adds to the canvas. Its middle layer lies under the data's points."""

    fit: type[Fit]
    draw: Callable[[Frame, CanvasSlice], Iterable[Mark]]
    settings: tuple[Setting[Any], ...] = ()
    hints: Callable[[Frame], Mapping[str, Hint]] = lambda _: {}
    pick: Callable[[Frame, CanvasSlice, float, float], Drag | None] = lambda *_: None
    # Whether it draws its own background just now, in place of the field's shading.
    shades: Callable[[Frame, CanvasSlice], bool] = lambda *_: False
    # Whether it draws the whole fit just now, in place of the usual picture for the model's task.
    replaces: Callable[[Frame, CanvasSlice], bool] = lambda *_: False


def machine(settings: Settings, data: Dataset) -> int | None:
    """The index of the class whose own classifier is shown alone, if there is one."""
    names = [str(name) for name in data.classes]
    return names.index(settings[MACHINE]) if len(names) > 2 and settings[MACHINE] in names else None


@lru_cache(maxsize=1)  # a frame's figure, its hints and its gestures all ask
def lay_out(frame: Frame) -> CanvasSlice | None:
    """The slice that the canvas shows, or None if the data cannot be shown as one."""
    scene, settings = frame.scene, frame.settings
    problem = make_problem(scene.table, settings)
    data = shown_data(frame, problem.data)
    features, encoding = data.features, data.encoding
    few = len(encoding.columns) <= MOST_SLICED and len(features) <= MOST_FEATURES
    if not (few and encoding.drawable and (measured := measured_features(data))):
        return None
    across = next((index for index in measured if features[index] == settings[ACROSS]), measured[0])
    others = [index for index in measured if index != across]
    up = next((index for index in others if features[index] == settings[UP]), None)
    if up is None and others and not (_is_regression(frame) and settings[UP] == data.target):
        up = others[0]
    origin, box = origin_of(data, settings), scene.view.box or _box(data, across, up)
    shape = (box.right - box.left) / (box.top - box.bottom)
    unscaled = scene.model.geometric and problem.settings[SCALING] == "none"
    one_scale = scene.table.drawn or (unscaled and 1 / LIKE_UNITS <= shape <= LIKE_UNITS)
    if up is not None and one_scale:
        box = frame.viewport.squared(box)
    nodes = frame.result.finest_field() if isinstance(frame.result, Fit) else 1
    sharp = frame.time_budget > 1 or (frame.time_budget == 1 and nodes == np.inf)
    most = frame.viewport.pixels if sharp else usual_nodes(frame.viewport)
    nodes = frame.time_budget * min(nodes, most)
    if frame.time_budget < 1:
        nodes = min(nodes, NODES_IN_MOTION)
    grouping = few_valued(data) if up is None and _is_regression(frame) else None
    if grouping and not grouping[0].value_at(origin[span := grouping[1]]):
        origin = np.r_[origin[: span.start], encoding.typical(origin)[span], origin[span.stop :]]
    return CanvasSlice(data, across, up, origin, box, frame.viewport, nodes, grouping)


def usual_nodes(viewport: Viewport) -> float:
    """How many nodes a field has when it is drawn within one frame, if the fit is quick enough."""
    return min(viewport.width * viewport.height / FIELD_STEP**2, viewport.pixels)


def shown_data(frame: Frame, latest: Dataset) -> Dataset:
    """The scene's data, or the fit's while an edit has changed which indicators there are."""
    fit = frame.result
    if isinstance(fit, Fit) and fit.data.encoding.columns == latest.encoding.columns:
        return latest if fit.data.features == latest.features else fit.data
    return latest


def few_valued(data: Dataset) -> tuple[Categories, slice] | None:
    """The first category that can have a colour for each value, and its indicators."""
    few = (each for each in data.encoding.categories if 1 < len(each[0].values) <= MOST_COLOURS)
    return next(few, None)


def measured_features(data: Dataset) -> list[int]:
    """The features that can be on an axis: numbers and dates."""
    return [int(index) for index in np.flatnonzero(~data.encoding.indicators)]


def feature_axis(data: Dataset, feature: int, limits: tuple[float, float] | None = None) -> Axis:
    return Axis(pretty(data.features[feature]), limits, dates=feature in data.encoding.dates)


_decoded: WeakKeyDictionary[Dataset, dict[str, Indices]] = WeakKeyDictionary()


def decoded(data: Dataset, encoder: Categories, span: slice) -> Indices:
    """Each row's value of a category. It is kept, since a million rows take a frame to decode."""
    known = _decoded.setdefault(data, {})
    if encoder.column not in known:
        known[encoder.column] = encoder.decode(data.X[:, span])
    return known[encoder.column]


def by_value(data: Dataset, encoder: Categories, span: slice) -> Dataset:
    """The rows with a category's values as their classes, which gives each value a colour."""
    names = tuple(f"{encoder.column} = {value}" for value in encoder.values)
    codes = decoded(data, encoder, span)
    return replace(data, y=codes, classes=names, colours=tuple(range(len(names))))


def axes(frame: Frame, canvas: CanvasSlice) -> tuple[Axis, Axis]:
    data = canvas.data
    x, y = feature_axis(data, canvas.across, canvas.box[:2]), pretty(data.target)
    if canvas.up is not None:
        return x, feature_axis(data, canvas.up, canvas.box[2:])
    if frame.scene.table.drawn and data.target == frame.scene.table.names[1]:
        x, y = replace(x, label="x"), "y"
    ticks = None
    if data.classes or data.y is None:
        ticks = [(float(code), str(name)) for code, name in enumerate(data.classes)]
    return x, Axis(y, canvas.box[2:], ticks=ticks)


def slice_hints(frame: Frame, canvas: CanvasSlice) -> dict[str, Hint]:
    data = canvas.data
    names = {data.features[j]: pretty(data.features[j]) for j in measured_features(data)}
    ups = {name: title for name, title in names.items() if name != data.features[canvas.across]}
    ups |= {data.target: pretty(data.target)} if _is_regression(frame) else {}
    alone = {str(name): f"{name} against the rest" for name in data.classes}
    return {
        ACROSS.name: Hint(options=names, value=data.features[canvas.across], hidden=len(ups) < 2),
        UP.name: Hint(
            options=ups,
            value=data.target if canvas.up is None else data.features[canvas.up],
            hidden=len(ups) < 2,
        ),
        SLICE.name: position_hint(data, canvas.origin, canvas.on_axes, canvas.grouped),
        MACHINE.name: Hint(
            options={"": "The winning class", **alone},
            hidden=len(alone) < 3 or frame.scene.model.task is not Task.CLASSES,
        ),
    }


def _is_regression(frame: Frame) -> bool:
    return frame.scene.model.task is Task.NUMBERS


def _place(data: Dataset, across: int, up: int | None) -> tuple[Vector, Vector]:
    if up is not None:
        return data.X[:, across], data.X[:, up]
    return data.X[:, across], np.zeros(len(data)) if data.y is None else np.asarray(data.y, float)


@lru_cache(maxsize=2)
def _box(data: Dataset, across: int, up: int | None) -> Box:
    """The box that holds every point with room to add more."""
    x, y = np.hstack([_place(part, across, up) for part in (data, data.test) if part is not None])
    if not len(x):
        return Box(-3, 3, -3, 3)
    box = Box(*around(x, 0.12), *around(y, 0.12))
    if up is None and data.classes:
        box = box._replace(bottom=-0.35, top=max(len(data.classes), 2) - 0.65)
    return box


def _centres(low: float, high: float, count: float) -> Vector:
    """The middles of equal cells, but with the outer two at the ends, so that lines reach those."""
    cells = max(round(count), 2)
    nodes = low + (np.arange(cells) + 0.5) * (high - low) / cells
    nodes[0], nodes[-1] = low, high
    return nodes


@lru_cache(maxsize=2)
def _field(
    fit: Fit,
    index: int,
    across: int,
    up: int,
    origin: tuple[float, ...],
    box: Box,
    viewport: Viewport,
    nodes: float,
) -> tuple[Grid, Array]:
    grid = CanvasSlice(fit.data, across, up, np.array(origin), box, viewport, nodes).grid()
    return grid, fit.field(grid, index)
