"""The lift plot: the points mapped into feature space, with the plane that separates them."""

from collections.abc import Iterator
from dataclasses import replace

from explorer.arrays import Array
from explorer.errors import ExplorerError, Remedy
from explorer.models.common import X_COLUMNS
from explorer.models.kernels.settings import KERNEL
from explorer.models.settings import Choice, Number
from explorer.models.svm.fit import SvmFit
from explorer.numerics.expressions.language import MOST_CHARACTERS
from explorer.numerics.kernels.feature_maps import FeatureMap, read_map
from explorer.plots.canvas.overlays.support_vectors import sides_of
from explorer.plots.canvas.slice import CanvasSlice, lay_out, machine
from explorer.plots.figure import Axis, Figure, Layer, Mark, Notice
from explorer.plots.kernels.kernel_view import view_of
from explorer.plots.kernels.lift_marks import (
    CUT_NODES,
    PartialLift,
    cut,
    plane_marks,
    surface_marks,
    trace_marks,
)
from explorer.plots.kernels.lifting import Lifting, by_height, by_map
from explorer.plots.marks import data_points, point_size
from explorer.plots.plot import Frame, Plot, needs
from explorer.scene.lessons.marking import open_question

HEIGHT = "height"
MAPS = {
    "parabola": "x1, x1^2",
    "squares": "x1^2, x2^2",
    "bowl": "x1, x2, x1^2 + x2^2",
    "cone": "x1^2, sqrt(2)*x1*x2, x2^2",
}

MAP = Choice(
    "lift_map",
    label="feature map",
    default=HEIGHT,
    options={
        HEIGHT: "The height g(x)",
        **{name: f"({', '.join(read_map(text).names)})" for name, text in MAPS.items()},
    },
    typed=read_map,
    help="Where the lift takes each point. Or type two or three components, such as x1, x2, x1*x2.",
)
RISE = Number(
    "lift",
    label="lift",
    default=1.0,
    span=(0, 1),
    help="How far the points have risen, from 0 where they began to 1 in feature space.",
)
BY_HEIGHT = Remedy("Lift by g(x)", {MAP.name: None})

# The canvas's own boundary, for comparison, is traced on this many nodes along each side.
COMPARED_NODES = 49


def draw(frame: Frame) -> Figure:
    fit, canvas = frame.fit, lay_out(frame)
    assert isinstance(fit, SvmFit)
    if canvas is None and fit.data.encoding.indicators.all():
        raise ExplorerError("Categories alone have no surface to lift. See the projection.")
    if canvas is None:
        raise ExplorerError("There are too many features to lift the canvas. See the projection.")
    shown = machine(frame.settings, fit.data) or 0
    phi = _chosen_map(frame, canvas)
    if phi:
        lifting = by_map(fit, frame.at, shown, phi)
    else:
        lifting = by_height(fit, frame.at, shown, canvas, frame.time_budget)
    rough = frame.time_budget < 1
    partial_lift = PartialLift(lifting, frame.settings[RISE], fit.data.X, rough)
    colours = sides_of(fit)[shown]
    marks = [
        *plane_marks(partial_lift, colours),
        *surface_marks(partial_lift, colours),
        *_boundaries(frame, partial_lift, shown),
        *_points(frame, partial_lift),
    ]
    note = " ".join(_notes(frame, lifting, shown))
    return Figure(
        marks,
        *_axes(frame, partial_lift),
        notes=[note] if note else [],
        notice=_notice(phi) if phi and lifting.refitted else None,
        rough=rough,
    )


def _chosen_map(frame: Frame, canvas: CanvasSlice) -> FeatureMap | None:
    name, features = frame.settings[MAP], frame.fit.data.features
    if name == HEIGHT:
        return None
    phi = read_map(MAPS.get(name, name))
    if frame.fit.data.encoding.categories:
        raise ExplorerError("A map lifts numbers, and some features are categories.", BY_HEIGHT)
    if len(features) < phi.features:
        raise ExplorerError("This map uses x₂, and the points have only one feature.", BY_HEIGHT)
    if len(features) > 2 and canvas.up is not None:
        raise ExplorerError(
            f"A map lifts one feature or two, and the points have {len(features)}.",
            Remedy("Keep two", {X_COLUMNS.name: (features[canvas.across], features[canvas.up])}),
        )
    return phi


def _boundaries(frame: Frame, partial_lift: PartialLift, shown: int) -> Iterator[Mark]:
    """Where the plane cuts the surface, and the canvas's boundary for comparison."""
    lifting, n = partial_lift.lifting, len(partial_lift.lifting.features)
    places = cut(lifting.extent, lifting.g, partial_lift.node_count(CUT_NODES))
    # When two features map to two, the separating line is already drawn and is itself the cut.
    if not (n == 2 and len(lifting.names) == 2 and partial_lift.plane):
        yield trace_marks(partial_lift.shown(places), n, "cut" if lifting.refitted else "boundary")
    if lifting.refitted:

        def g(places: Array) -> Array:
            scores = frame.fit.scores(places.reshape(-1, n), frame.at)
            return scores[:, shown].reshape(places.shape[:-1])

        places = cut(lifting.extent, g, COMPARED_NODES)
    label = "the kernel's boundary" if lifting.refitted else "boundary before lifting"
    if lifting.upright:
        below = trace_marks(partial_lift.flat(places), n, label, faint=True)
        yield replace(below, layer=Layer.BACK)
    elif lifting.refitted:
        yield trace_marks(partial_lift.shown(places), n, label, faint=True)


def _points(frame: Frame, partial_lift: PartialLift) -> Iterator[Mark]:
    data, lifting = frame.fit.data, partial_lift.lifting
    size = point_size(len(data), 11 if frame.viewport.roomy else 8)
    for part in (data, data.test) if data.test else (data,):
        risen = partial_lift.risen(part.X[:, lifting.features], lifting.lift_rows(part.X))
        yield from data_points(part, *risen.T, size=size, test=part is not data)


def _axes(frame: Frame, partial_lift: PartialLift) -> Iterator[Axis]:
    """An axis has no ticks until the points have reached their true coordinates on it.

    Nor is it named while a lesson's question is open, since the map may be the answer, or in a
    step that does not offer the lift.
    """
    unnamed = open_question(frame.scene) or (frame.guide and not frame.guide.allows(RISE.name))
    lifting = partial_lift.lifting
    dated = {each.column for each in frame.fit.data.encoding.dates.values()}
    for index, name in enumerate(lifting.names):
        true = partial_lift.rise == 1 or (lifting.upright and index < len(lifting.features))
        label = name if true else "" if unnamed else f"→ {name}"
        (low, high), dates = partial_lift.view[:, index], lifting.upright and name in dated
        yield Axis(label, (low, high), ticks=None if true else (), dates=dates)


def _notes(frame: Frame, lifting: Lifting, shown: int) -> Iterator[str]:
    data = frame.fit.data
    if lifting.refitted:
        yield "A linear SVM on φ; the canvas's kernel differs."
    if len(data.classes) > 2:
        yield f"{data.classes[shown]} against the rest."
    if len(data.features) > len(lifting.features):
        yield "The surface is the canvas's slice, so points lie off it."
    if frame.settings[MAP] != HEIGHT and view_of(frame.fit).scaled:
        yield "The map takes the scaled features, as the kernel does."


def _notice(phi: FeatureMap) -> Notice:
    remedy = Remedy("Use this φ", {KERNEL.name: phi.kernel})
    fits = len(phi.kernel) <= MOST_CHARACTERS
    return Notice("This cut is not the canvas's boundary.", remedy if fits else None)


PLOT = Plot(
    "lift",
    "Lift",
    "The points in feature space, and the plane whose cut is the boundary.",
    draw,
    suits=needs(SvmFit),
    settings=(MAP, RISE),
)
