"""Setting θ by hand, while `iterations` is 0: handles on the curve, or on the boundary.

A drag asks for certain scores at certain places, and θ makes the least change that gives them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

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
# A chance is dragged no nearer than this to 0 or 1, where its logit has no bound.
SUREST = 1e-3
BOUNDARY_NODES = 10_000


def is_on(frame: Frame) -> bool:
    return frame.fit.settings[ITERATIONS] == 0


@dataclass(frozen=True, eq=False)
class Grip:
    """One machine's curve or boundary, as the hand finds it."""

    fit: RegressionFit
    machine: int
    slice: CanvasSlice
    theta: Vector  # over the scaled terms

    def rows(self, x: Vector, y: Vector) -> Matrix:
        """The design matrix of some places on the sheet."""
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
        x, y = contours(grid.xs, grid.ys, scores, [0])
        return x[np.isfinite(x)], y[np.isfinite(x)]

    def handles(self) -> tuple[Vector, Vector]:
        """As many as a curve has degrees of freedom, or two on a boundary."""
        if self.slice.up is not None:
            x, y = self.outline()
            chosen = (np.array([0.25, 0.75]) * len(x)).astype(int)[: len(x)]
            return x[chosen], y[chosen]
        powers = {0, *(term.count(self.slice.across) for term in self.fit.terms.products)}
        count, box = min(len(powers), MOST_HANDLES), self.slice.box
        x = box.left + (np.arange(count) + 0.5) / count * (box.right - box.left)
        return x, self.heights(x)

    def score_for(self, y: float) -> float:
        """The score at which the curve or the boundary passes through a place this high."""
        if self.slice.up is not None:
            return 0.0
        chance = np.clip(y, SUREST, 1 - SUREST)
        return float(np.log(chance / (1 - chance))) if self.fit.data.classes else y

    def start(self, theta: Vector) -> Mapping[str, object]:
        return {START.name: self.fit.start_at(theta, self.machine)}


def _grip(frame: Frame, canvas: CanvasSlice) -> Grip | None:
    fit, graph = frame.fit, canvas.up is None
    assert isinstance(fit, RegressionFit)
    index = machine(frame.settings, fit.data) if fit.machines > 1 else 0
    if not is_on(frame) or index is None or (fit.machines > 1 if graph else not fit.data.classes):
        return None
    theta = fit.landscape(index).path[0]
    if not graph and not theta.any():
        # θ = 0 has no boundary, so the handles offer an upright one through the middle.
        units = np.array([0, *(term == (canvas.across,) for term in fit.terms.products)], float)
        units[0] = -(canvas.box.left + canvas.box.right) / 2
        theta = fit.regression.scaled.basis.from_units(
            units * 8 / (canvas.box.right - canvas.box.left)
        )
    return Grip(fit, index, canvas, theta)


def draw(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    if grip := _grip(frame, canvas):
        x, y = grip.handles()
        y = np.clip(y, *_reachable(canvas))
        yield Points(
            x,
            y,
            colour=Ink.RUN,
            label="drag",
            layer=Layer.FRONT,
            size=HANDLE_SIZE,
            fill=0.0,
            width=2.5,
        )


def _reachable(canvas: CanvasSlice) -> tuple[float, float]:
    """A handle that would be above or below the picture waits at its edge."""
    inset = HANDLE_SIZE * canvas.unit[1]
    return canvas.box.bottom + inset, canvas.box.top - inset


def pick(frame: Frame, canvas: CanvasSlice, x: float, y: float) -> Drag | None:
    grip = _grip(frame, canvas)
    if grip is None:
        return None
    xs, ys = grip.handles()
    gaps = canvas.distances(xs, np.clip(ys, *_reachable(canvas)), x, y)
    if gaps.min(initial=np.inf) <= HANDLE_REACH:
        return _bending(grip, xs, ys, int(gaps.argmin()))
    if canvas.distances(*grip.outline(), x, y).min(initial=np.inf) <= CURVE_REACH:
        return _shifting(grip, y)
    return None


def _bending(grip: Grip, xs: Vector, ys: Vector, held: int) -> Drag:
    """One handle follows the hand, and the others stay."""
    theta, scores = grip.theta, grip.rows(xs, ys) @ grip.theta

    def drag(x: float, y: float) -> Mapping[str, object]:
        chosen = np.arange(len(xs)) == held
        rows = grip.rows(np.where(chosen, x, xs), np.where(chosen, y, ys))
        wanted = np.where(chosen, grip.score_for(y), scores)
        new = theta + least_squares(rows, wanted - rows @ theta)[0]
        if grip.slice.up is not None and new[1:].any():  # a boundary keeps its sharpness
            new *= np.linalg.norm(theta[1:]) / np.linalg.norm(new[1:])
        return grip.start(new)

    return drag


def _shifting(grip: Grip, pressed: float) -> Drag:
    """Only θ₀ changes. An S-curve slides sideways, by the height at which it was taken."""

    def drag(x: float, y: float) -> Mapping[str, object]:
        theta, score = grip.theta.copy(), grip.score_for(pressed if grip.fit.data.classes else y)
        theta[0] += score - grip.rows(np.array([x]), np.array([y]))[0] @ theta
        return grip.start(theta)

    return drag
