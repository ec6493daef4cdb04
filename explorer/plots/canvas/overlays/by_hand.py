"""Setting θ by hand, while `iterations` is 0: handles on the curve, or on the boundary.

A drag fixes the scores at the handles, and θ changes as little as it can to give those scores.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.models.common import ITERATIONS, START
from explorer.models.regression.fit import RegressionFit
from explorer.numerics.optimise.costs import sigmoid
from explorer.numerics.optimise.least_squares import least_squares
from explorer.plots.canvas.slice import CanvasSlice, machine
from explorer.plots.figure import Ink, Layer, Mark, Points
from explorer.plots.marks import contours
from explorer.plots.plot import Drag, Frame

HANDLE_SIZE = 15
# Pixels within which a press takes hold of a handle, or of the curve itself.
HANDLE_REACH = 14
CURVE_REACH = 7
MOST_HANDLES = 8
# A probability is dragged no nearer than this to 0 or 1, where its logit has no bound.
LEAST_PROBABILITY = 1e-3
BOUNDARY_NODES = 10_000


def is_on(frame: Frame) -> bool:
    return frame.fit.settings[ITERATIONS] == 0


@dataclass(frozen=True, eq=False)
class Draggable:
    """The curve or boundary of one θ, as it is when a drag begins."""

    fit: RegressionFit
    machine: int
    slice: CanvasSlice
    theta: Vector  # over the scaled terms

    @property
    def level(self) -> float:
        """The score on a boundary. With no θ₀ to take up the threshold, it is the threshold."""
        return 0.0 if self.fit.basis.intercept else self.fit.decision.cut

    def rows(self, x: Vector, y: Vector) -> Matrix:
        """The design matrix of some places on the canvas."""
        return self.fit.regression.scaled.basis.design(self.slice.points(x, y)).whole()

    def heights(self, x: Vector) -> Vector:
        scores = self.rows(x, x) @ self.theta
        return sigmoid(scores) if self.fit.data.classes else scores

    def outline(self) -> tuple[Vector, Vector]:
        """Places all along the curve or the boundary."""
        if self.slice.up is None:
            x, _ = self.slice.line()
            return x, self.heights(x)
        grid = self.slice.grid(BOUNDARY_NODES)
        scores = self.fit.regression.scaled.basis.on_grid(self.theta[None], grid)[0]
        x, y = contours(grid.xs, grid.ys, scores, [self.level])
        return x[np.isfinite(x)], y[np.isfinite(x)]

    def handles(self) -> tuple[Vector, Vector]:
        """The handles' places: one for each degree of freedom of a curve, or two on a boundary."""
        intercept = self.fit.basis.intercept
        if self.slice.up is not None:
            x, y = self.outline()
            shares = [0.25, 0.75] if intercept else [0.85]  # the origin is the other fixed place
            chosen = (np.array(shares) * len(x)).astype(int)[: len(x)]
            return x[chosen], y[chosen]
        powers = {term.count(self.slice.across) for term in self.fit.terms.products}
        powers |= {0} if intercept else set()
        count, box = min(len(powers), MOST_HANDLES), self.slice.box
        x = box.left + (np.arange(count) + 0.5) / count * (box.right - box.left)
        return x, self.heights(x)

    def score_for(self, y: float) -> float:
        """The score at which the curve or the boundary passes through a place this high."""
        if self.slice.up is not None:
            return self.level
        probability = np.clip(y, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
        return float(np.log(probability / (1 - probability))) if self.fit.data.classes else y

    def start(self, theta: Vector) -> Mapping[str, object]:
        return {START.name: self.fit.start_at(theta + _offset(self.fit, self.slice), self.machine)}


def _offset(fit: RegressionFit, canvas: CanvasSlice) -> Vector:
    """On a map, θ₀ is counted from the threshold while it is dragged, so the boundary is at 0."""
    cut = 0.0 if canvas.up is None else fit.decision.cut
    return np.append([cut] if fit.basis.intercept else [], np.zeros(len(fit.terms)))


def _draggable(frame: Frame, canvas: CanvasSlice) -> Draggable | None:
    fit, graph = frame.fit, canvas.up is None
    assert isinstance(fit, RegressionFit)
    index = machine(frame.settings, fit.data) if fit.machines > 1 else 0
    # A graph has handles if it shows one curve, and a map has them if it shows a boundary.
    has_handles = fit.machines == 1 if graph else bool(fit.data.classes)
    if not (is_on(frame) and has_handles) or index is None:
        return None
    theta = fit.landscape(index).path[0]
    if not graph and not theta.any():
        # θ = 0 has no boundary, so the handles offer an upright one through the middle.
        units = np.array([0, *(term == (canvas.across,) for term in fit.terms.products)], float)
        units[0] = -(canvas.box.left + canvas.box.right) / 2
        theta = fit.regression.scaled.basis.from_units(
            units * 8 / (canvas.box.right - canvas.box.left)
        )
        return Draggable(fit, index, canvas, theta)
    return Draggable(fit, index, canvas, theta - _offset(fit, canvas))


def draw(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    allowed = frame.guide is None or frame.guide.allows(START.name)
    if allowed and (draggable := _draggable(frame, canvas)):
        x, y = draggable.handles()
        y = np.clip(y, *_reachable(canvas))
        handles = Points(x, y, colour=Ink.RUN, size=HANDLE_SIZE, fill=0.0, width=2.5)
        yield replace(handles, label="drag", layer=Layer.FRONT)


def _reachable(canvas: CanvasSlice) -> tuple[float, float]:
    """A handle that would be above or below the picture is drawn at its edge."""
    inset = HANDLE_SIZE * canvas.unit[1]
    return canvas.box.bottom + inset, canvas.box.top - inset


def pick(frame: Frame, canvas: CanvasSlice, x: float, y: float) -> Drag | None:
    draggable = _draggable(frame, canvas)
    if draggable is None:
        return None
    xs, ys = draggable.handles()
    gaps = canvas.distances(xs, np.clip(ys, *_reachable(canvas)), x, y)
    if gaps.min(initial=np.inf) <= HANDLE_REACH:
        return _bending(draggable, xs, ys, int(gaps.argmin()))
    if canvas.distances(*draggable.outline(), x, y).min(initial=np.inf) > CURVE_REACH:
        return None
    if draggable.fit.basis.intercept:
        return _shifting(draggable, y)
    return _bending(draggable, np.array([x]), np.array([y]), 0)  # it turns about the origin


def _bending(draggable: Draggable, xs: Vector, ys: Vector, held: int) -> Drag:
    """One handle follows the pointer, and the others stay where they are."""
    theta, scores = draggable.theta, draggable.rows(xs, ys) @ draggable.theta

    def drag(x: float, y: float) -> Mapping[str, object]:
        chosen = np.arange(len(xs)) == held
        rows = draggable.rows(np.where(chosen, x, xs), np.where(chosen, y, ys))
        wanted = np.where(chosen, draggable.score_for(y), scores)
        new = theta + least_squares(rows, wanted - rows @ theta)[0]
        weights = slice(draggable.fit.basis.intercept, None)
        if draggable.slice.up is not None and not draggable.level and new[weights].any():
            # A boundary keeps its sharpness.
            new *= np.linalg.norm(theta[weights]) / np.linalg.norm(new[weights])
        return draggable.start(new)

    return drag


def _shifting(draggable: Draggable, pressed: float) -> Drag:
    """Only θ₀ changes. An S-curve slides sideways, keeping the height at which it was pressed."""

    def drag(x: float, y: float) -> Mapping[str, object]:
        theta = draggable.theta.copy()
        score = draggable.score_for(pressed if draggable.fit.data.classes else y)
        theta[0] += score - draggable.rows(np.array([x]), np.array([y]))[0] @ theta
        return draggable.start(theta)

    return drag
