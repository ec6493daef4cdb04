"""The penalty on the cost surface, drawn as a constraint.

The minimum of loss + penalty is also the lowest loss among all θ with no larger a penalty. Those θ
fill a diamond under L1 and a circle under L2, and a contour of the loss touches it at the minimum.
The diamond is often touched at a corner, where a θ is zero.
"""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from explorer.arrays import Matrix
from explorer.models.optimising import Landscape, OptimisedFit
from explorer.models.settings import Hint, Switch
from explorer.numerics.optimise.costs import RegressionCost
from explorer.plots.descent.cost_slice import CostGrid, CostSlice, extent, slice_of
from explorer.plots.figure import Area, Ink, Line, Mark, Points
from explorer.plots.marks import contours
from explorer.plots.plot import Frame, Viewport
from explorer.scene.scene import Box

# The picture reaches this many times as far from the origin as the shape does.
ROOM = 1.25
CIRCLE_NODES = 181

SHOW_PENALTY = Switch(
    "show_penalty",
    label="penalty's shape",
    default=False,
    help="Show the contours of the loss alone, and the penalty's diamond or circle touching one.",
)


class LossSlice(CostSlice):
    """A slice of J without its penalty. The path and the minimum are still those of J."""

    @cached_property
    def landscape(self) -> Landscape:
        whole = super().landscape
        assert isinstance(whole.cost, RegressionCost)
        return replace(whole, cost=replace(whole.cost, penalty=0 * whole.cost.penalty, l1=None))

    @cached_property
    def whole(self) -> CostSlice:
        return CostSlice(self.fit, self.machine, self.across, self.up)

    @cached_property
    def shape(self) -> tuple[bool, list[bool], float]:
        """Whether the penalty is L1, which of the two axes it acts on, and the shape's radius."""
        cost, axes = self.whole.landscape.cost, [self.across, self.up]
        assert isinstance(cost, RegressionCost)
        l1, penalised = cost.l1 is not None, (cost.penalty + cost.l1_slopes)[axes] > 0
        radius = np.linalg.norm(self.landscape.centre[axes][penalised], 1 if l1 else 2)
        return l1, penalised.tolist(), float(radius)

    def notes(self) -> list[str]:
        return [" ".join(["Contours of the loss alone.", *super().notes()])]


def hints(frame: Frame) -> dict[str, Hint]:
    offered = isinstance(frame.result, OptimisedFit) and _has_shape(slice_of(frame))
    return {SHOW_PENALTY.name: Hint(hidden=not offered)}


def _has_shape(section: CostSlice) -> bool:
    """There must be a penalty, and the slice must pass through the minimum."""
    landscape, cost = section.landscape, section.landscape.cost
    if not isinstance(cost, RegressionCost) or not (cost.penalty + cost.l1_slopes).any():
        return False
    elsewhere = section.by_hand and len(landscape.symbols) > 2
    return section.across != section.up and bool(landscape.minima) and not elsewhere


def loss_slice(frame: Frame, section: CostSlice) -> LossSlice | None:
    """The slice to draw in place of J's, if the shape is to be shown."""
    return _loss_slice(section) if frame.settings[SHOW_PENALTY] and _has_shape(section) else None


@lru_cache(maxsize=2)
def _loss_slice(section: CostSlice) -> LossSlice:
    return LossSlice(section.fit, section.machine, section.across, section.up)


@lru_cache(maxsize=4)
def extent_with_shape(section: LossSlice, viewport: Viewport) -> Box:
    """The range to show: the whole shape, and what J's own slice would show on a square page."""
    box, (_, penalised, radius) = extent(section.whole, Viewport(1, 1)), section.shape
    x, y = (ROOM * radius if each else 0 for each in penalised)
    widened = Box(min(box.left, -x), max(box.right, x), min(box.bottom, -y), max(box.top, y))
    return viewport.squared(widened)


@lru_cache(maxsize=4)
def shape_marks(sampled: CostGrid) -> list[Mark]:
    """The shape, the contour that touches it, and the point at which they touch."""
    section = sampled.section
    assert isinstance(section, LossSlice)
    landscape, (x, y) = section.landscape, _outline(section, sampled.box).T
    level = landscape.cost(landscape.centre)[0]
    touching = contours(sampled.grid.xs, sampled.grid.ys, sampled.heights, [level])
    return [
        Area(x, y, colour=Ink.GOOD, opacity=0.16, symbol="λ"),
        Line(x, y, colour=Ink.GOOD, width=1.8, label="same penalty", symbol="λ"),
        Line(*touching, colour=Ink.ACCENT, width=2, label="same loss"),
        Points(*section.place(landscape.centre[None]), shape="plus", size=14, width=0),
    ]


def _outline(section: LossSlice, box: Box) -> Matrix:
    """A closed polygon. Along θ₀, which has no penalty, it is a band across the whole picture."""
    l1, penalised, radius = section.shape
    if not all(penalised):
        reach = np.where(penalised, radius, 2 * max(map(abs, box)))
        return np.array([[1, 1], [-1, 1], [-1, -1], [1, -1], [1, 1]]) * reach
    angles = np.linspace(0, 2 * np.pi, 5 if l1 else CIRCLE_NODES)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])
