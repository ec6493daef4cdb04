"""A slice of J over two parameters: which two, the range to show, and J's values there."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.models.common import ITERATIONS
from explorer.models.optimising import Landscape, OptimisedFit
from explorer.models.settings import Hint, Name
from explorer.notation import subscript
from explorer.numerics.grid import Grid
from explorer.numerics.optimise.costs import RegressionCost, SquaredLogisticCost
from explorer.plots.canvas.slice import machine
from explorer.plots.descent.contour_labels import round_levels
from explorer.plots.figure import Axis, Ink, Line, Mark, Points
from explorer.plots.marks import each_contour, shaded
from explorer.plots.plot import Frame, Viewport
from explorer.scene.scene import Box

# Grid nodes along each side. Where J is slow to compute, fewer are used and interpolated.
NODES = 120
FEWEST_NODES = 18
STEP_IN_MOTION = 6  # pixels between nodes
# How many single-row losses can be computed in one frame.
LOSSES_PER_FRAME = 700_000
CONTOUR_LEVELS = 11
# The picture grows to hold a path that strays, but by no more than this many times its size.
FURTHEST = 2

_OUTDATED_BY = ("model", "x", "y", "degree", "drop", "cost")
SURFACE_ACROSS = Name(
    "surface_across",
    label="surface across",
    default="",
    more=True,
    outdated_by=_OUTDATED_BY,
    help="The number j of the θⱼ on the cost surface's first axis.",
)
SURFACE_UP = replace(
    SURFACE_ACROSS,
    name="surface_up",
    label="surface up",
    help="The number j of the θⱼ on the cost surface's second axis.",
)


@dataclass(frozen=True)
class CostSlice:
    """Two parameters of one machine's J. With only one, `up` is the same as `across`."""

    fit: OptimisedFit
    machine: int
    across: int
    up: int

    @property
    def landscape(self) -> Landscape:
        return self.fit.landscape(self.machine)

    @property
    def by_hand(self) -> bool:
        """Whether the user sets θ directly, with no steps taken."""
        return self.fit.settings[ITERATIONS] == 0

    @property
    def anchor(self) -> Vector:
        """Where the other parameters are held."""
        return self.landscape.path[0] if self.by_hand else self.landscape.centre

    def theta_at(self, x: float, y: float) -> Vector:
        theta = self.anchor.copy()
        theta[self.up], theta[self.across] = y, x
        return theta

    def place(self, thetas: Matrix) -> tuple[Vector, Vector]:
        return thetas[:, self.across], thetas[:, self.up]

    def axes(self, box: Box) -> tuple[Axis, Axis]:
        suffix = " (scaled)" if self.landscape.scaled else ""
        x, y = (self.landscape.symbols[j] + suffix for j in (self.across, self.up))
        return Axis(x, box[:2]), Axis(y, box[2:])

    def notes(self) -> list[str]:
        words = [machine_words(self.fit, self.machine)]
        symbols = self.landscape.symbols
        if others := [each for j, each in enumerate(symbols) if j not in (self.across, self.up)]:
            which = " and ".join(others) if len(others) < 3 else f"the other {len(others):,} θ"
            where = "at the minimum" if self.landscape.minima else "at the lowest J found"
            words.append(f"A slice, with {which} held {'as set' if self.by_hand else where}.")
        return [text] if (text := " ".join(words).strip()) else []


def machine_of(frame: Frame) -> tuple[OptimisedFit, int]:
    """The fit, and which θ to plot: that of the class shown alone, or else the first."""
    fit = frame.fit
    assert isinstance(fit, OptimisedFit)
    return fit, machine(frame.settings, fit.data) or 0


def machine_words(fit: OptimisedFit, index: int) -> str:
    return f"Class {fit.data.classes[index]} against the rest." if fit.machines > 1 else ""


def slice_of(frame: Frame) -> CostSlice:
    fit, index = machine_of(frame)
    symbols = fit.landscape(index).symbols
    named = (f"θ{subscript(frame.settings[each])}" for each in (SURFACE_ACROSS, SURFACE_UP))
    chosen = [symbols.index(name) if name in symbols else None for name in named]
    first = 1 if len(symbols) > 2 and symbols[0] == "θ₀" else 0  # two weights say more than θ₀
    usual = [j for j in (first, first + 1) if j < len(symbols)]
    across = chosen[0] if chosen[0] is not None else next((j for j in usual if j != chosen[1]), 0)
    up = next((j for j in (chosen[1], *usual[::-1]) if j is not None and j != across), across)
    return CostSlice(fit, index, across, up)


def slice_hints(frame: Frame) -> dict[str, Hint]:
    if not isinstance(frame.result, OptimisedFit):
        return {each.name: Hint(hidden=True) for each in (SURFACE_ACROSS, SURFACE_UP)}
    section = slice_of(frame)
    symbols = section.landscape.symbols
    first = 0 if symbols[0] == "θ₀" else 1
    options = {str(j): symbol for j, symbol in enumerate(symbols, first)}
    return {
        setting.name: Hint(options=options, value=str(j + first), hidden=len(symbols) < 3)
        for setting, j in ((SURFACE_ACROSS, section.across), (SURFACE_UP, section.up))
    }


@lru_cache(maxsize=4)
def extent(section: CostSlice, viewport: Viewport) -> Box:
    """The range to show: the minimum and the origin, widened only if the path leaves it."""
    landscape, axes = section.landscape, [section.across, section.up]
    centre, origin = landscape.centre[axes], landscape.centre.copy()
    origin[axes] = 0
    # How far along each axis alone J would take to climb as high as it is at the origin.
    climb = landscape.cost(origin)[0] - landscape.cost(landscape.centre)[0]
    reach = np.sqrt(2 * climb / landscape.hessian.diagonal()[axes])
    reach = np.fmax(np.fmin(reach, 3 * abs(landscape.centre).max()), abs(centre))
    reach[~(reach > 1e-9)] = 1
    if isinstance(landscape.cost, SquaredLogisticCost):
        reach = 1.6 * np.maximum(reach, 3 if landscape.scaled else 0)  # out to where it levels off
    if section.across == section.up:
        reach = 4 * np.maximum(reach, 1)  # leave room for a curve's other minima
    minima = [each[axes] for each in landscape.minima]
    landmarks = np.array([centre - 0.7 * reach, centre + 0.7 * reach, origin[axes], *minima])
    low, high = _padded(landmarks, 0.1)
    (low, high), span = _squared(low, high, viewport), (high - low).max()
    path = landscape.path[:, axes]
    if ((path < low) | (path > high)).any():
        near = ((path > low - FURTHEST * span) & (path < high + FURTHEST * span)).all(axis=1)
        near[0] = True
        low, high = _squared(*_padded(np.vstack([landmarks, path[near]]), 0.1), viewport)
    return Box(low[0], high[0], low[1], high[1])


def _padded(places: Matrix, share: float) -> tuple[Vector, Vector]:
    spare = share * np.ptp(places, axis=0)
    return places.min(axis=0) - spare, places.max(axis=0) + spare


def _squared(low: Vector, high: Vector, viewport: Viewport) -> tuple[Vector, Vector]:
    """Both axes get one scale, so that the contours have their true shape."""
    corners = np.reshape(viewport.squared(Box(low[0], high[0], low[1], high[1])), (2, 2))
    return corners[:, 0], corners[:, 1]


@dataclass(frozen=True, eq=False)
class CostGrid:
    """J's values over a box, and the marks that do not change from step to step."""

    section: CostSlice
    box: Box
    grid: Grid
    heights: Matrix  # NaN where J is not defined
    rough: bool

    @cached_property
    def scale(self) -> tuple[float, float, float]:
        """The lowest J, the range above it, and the power of it that spaces contours evenly."""
        finite = self.heights[np.isfinite(self.heights)]
        if not finite.size:
            return 0, 1, 1
        ranked = np.sort(finite[:: max(finite.size // 2000, 1) | 1])
        low, middle, high = finite.min(), ranked[len(ranked) // 2], ranked[int(0.995 * len(ranked))]
        span = high - low or 1.0
        share = np.clip((middle - low) / span, 1e-9, 0.5)
        return float(low), float(span), max(float(np.log(0.5) / np.log(share)), 0.2)

    def depth(self, values: Matrix) -> Matrix:
        """1 at the lowest J, and 0 at the highest."""
        low, span, power = self.scale
        return 1 - np.clip((values - low) / span, 0, 1) ** power

    @cached_property
    def levels(self) -> dict[float, Matrix]:
        """Each contour's value, and its vertices as rows of (x, y)."""
        low, span, power = self.scale
        even = low + span * ((np.arange(CONTOUR_LEVELS) + 0.7) / CONTOUR_LEVELS) ** (1 / power)
        levels = round_levels(even).tolist()
        traced = each_contour(self.grid.xs, self.grid.ys, self.heights, levels)
        return dict(zip(levels, traced, strict=True))

    @cached_property
    def contour_lines(self) -> Line:
        x, y = np.concatenate(list(self.levels.values())).T
        return Line(x, y, colour=Ink.ACCENT, width=1, opacity=0.45, symbol="J")

    @cached_property
    def background(self) -> list[Mark]:
        """The shading, the contours and the minima, in that order."""
        minima = np.reshape(self.section.landscape.minima, (-1, len(self.grid.origin)))
        shading = shaded(self.depth(self.heights) ** 1.4, self.box, strength=0.4)
        return [
            shading,
            self.contour_lines,
            Points(*self.section.place(minima), shape="plus", size=14, width=0),
        ]

    def height_at(self, x: Vector, y: Vector) -> Vector:
        """By interpolation. NaN outside the box."""
        weights = [_cubic(nodes, at) for nodes, at in ((self.grid.xs, x), (self.grid.ys, y))]
        inside = (self.box.left <= x) & (x <= self.box.right)
        inside &= (self.box.bottom <= y) & (y <= self.box.top)
        found = (weights[1] @ np.nan_to_num(self.heights) * weights[0]).sum(axis=1)
        return np.where(inside, found, np.nan)


def cost_grid(section: CostSlice, box: Box, time_budget: float, detail: int = NODES) -> CostGrid:
    """J on `detail` nodes a side, interpolated from as many as the time allows."""
    effort, budget = section.landscape.cost.effort, LOSSES_PER_FRAME * time_budget
    nodes = int(np.clip(np.sqrt(budget / effort), FEWEST_NODES, detail))
    return _cached_grid(section, box, detail, nodes, int(min(budget / nodes**2, effort)))


def detail_for(frame: Frame) -> int:
    """The nodes along each side of a flat plot. In motion, a small plot has fewer."""
    side = max(frame.viewport.width, frame.viewport.height)
    in_motion = int(np.clip(side / STEP_IN_MOTION, FEWEST_NODES, NODES))
    return in_motion if frame.time_budget < 1 else NODES


@lru_cache(maxsize=6)
def _cached_grid(section: CostSlice, box: Box, detail: int, nodes: int, rows: int) -> CostGrid:
    cost = section.landscape.cost
    fine, coarse = (
        Grid(
            section.anchor,
            section.across,
            section.up,
            np.linspace(*box[:2], n),
            np.linspace(*box[2:], n),
        )
        for n in (detail, nodes)
    )
    if isinstance(cost, RegressionCost) and rows < 0.9 * cost.effort:
        heights = _estimate(cost, coarse, rows)
    else:
        heights = cost.on_grid(coarse)
    if nodes < detail:
        heights = _cubic(coarse.ys, fine.ys) @ heights @ _cubic(coarse.xs, fine.xs).T
    heights = np.where(np.isfinite(heights), heights, np.nan)
    return CostGrid(section, box, fine, heights, rough=nodes < NODES / 2 or detail < NODES)


def _estimate(cost: RegressionCost, grid: Grid, rows: int) -> Matrix:
    """J from some of the rows, tilted so that its height and slope at the anchor are exact."""
    sample = cost.sample(np.random.default_rng(0).choice(cost.effort, rows, replace=False))
    (value, slope), (rough_value, rough_slope) = cost(grid.origin), sample(grid.origin)
    tilt, at = slope - rough_slope, grid.origin
    across, up = (tilt[j] * (ts - at[j]) for j, ts in ((grid.across, grid.xs), (grid.up, grid.ys)))
    return sample.on_grid(grid) + (value - rough_value) + across + up[:, None]


def _cubic(nodes: Vector, places: Vector) -> Matrix:
    """The matrix that takes values at even nodes to those at the places, by the nearest four."""
    along = np.clip((places - nodes[0]) / (nodes[1] - nodes[0]), 0, len(nodes) - 1)
    first = np.clip(along.astype(int) - 1, 0, len(nodes) - 4)
    lagrange = np.vander(along - first, 4) @ np.linalg.inv(np.vander(np.arange(4), 4))
    weights = np.zeros((len(places), len(nodes)))
    np.put_along_axis(weights, first[:, None] + np.arange(4), lagrange, axis=1)
    return weights
