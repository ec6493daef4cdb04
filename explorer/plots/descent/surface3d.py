"""The plot of J as a surface in 3-D, with the optimiser's path on it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from explorer.arrays import Array, Vector
from explorer.models.optimising import OptimisedFit
from explorer.notation import number
from explorer.numerics.optimise.typed_cost import TypedCost
from explorer.plots.descent.cost_slice import (
    SURFACE_ACROSS,
    SURFACE_UP,
    CostGrid,
    cost_grid,
    extent,
    slice_hints,
    slice_of,
)
from explorer.plots.descent.surface import draw_curve, path_marks
from explorer.plots.figure import Axis, Figure, Ink, Layer, Mark, Mesh
from explorer.plots.marks import quantised
from explorer.plots.plot import Frame, Plot, Viewport, needs

MESH_NODES, MESH_NODES_IN_MOTION = 27, 19
SHADES = tuple((Ink.ACCENT, 0.2 + 0.55 * level / 31) for level in range(32))
# Where contours need a lower power of J than this, the steep sides would hide the minimum. The
# height is then logarithmic above KNEE, which is a share of J's range.
STEEP = 0.36
KNEE = 0.04
# The surface is drawn above its contours by this share of its height.
GAP = 0.25
FLOOR = Viewport(300, 300)  # the floor is square, whatever the plot's shape


@dataclass(frozen=True, eq=False)
class Bowl:
    marks: list[Mark]
    z: Axis
    path: tuple[Vector, Vector, Vector]


def draw(frame: Frame) -> Figure:
    section = slice_of(frame)
    if section.across == section.up:
        return draw_curve(frame, section)
    sampled = cost_grid(section, extent(section, FLOOR), frame.time_budget)
    rough = frame.time_budget < 1
    bowl = _bowl(sampled, MESH_NODES_IN_MOTION if rough else MESH_NODES)
    return Figure(
        [*bowl.marks, *path_marks(*bowl.path, frame.index, sampled.box, FLOOR)],
        *section.axes(sampled.box),
        bowl.z,
        notes=section.notes(),
        rough=rough or sampled.rough,
    )


@lru_cache(maxsize=2)
def _bowl(sampled: CostGrid, nodes: int) -> Bowl:
    section, grid, (low, span, power) = sampled.section, sampled.grid, sampled.scale
    # A regression's bowl keeps its true shape: a logarithm would hide that it is convex.
    steep = power < STEEP and isinstance(section.landscape.cost, TypedCost)

    def height(values: Array) -> Array:
        return np.log1p(np.maximum(values - low, 0) / (KNEE * span)) if steep else values

    kept = np.linspace(0, len(grid.xs) - 1, nodes).round().astype(int)
    values = sampled.heights[np.ix_(kept, kept)]
    middles = (values[1:, 1:] + values[:-1, :-1] + values[1:, :-1] + values[:-1, 1:]) / 4
    faces = quantised(sampled.depth(middles), len(SHADES))
    xs, ys = np.meshgrid(grid.xs[kept], grid.ys[kept])
    mesh = Mesh(xs, ys, height(values), faces=faces, shades=SHADES, opacity=0.88, symbol="J")

    bottom, top = height(np.array([low, np.fmax.reduce(values, axis=None, initial=low + span)]))
    z = Axis("J(θ)", (bottom - GAP * (top - bottom), top))
    if steep:
        marked = np.array([float(f"{low + share * span:.2g}") for share in (0.02, 0.16, 1)])
        ticks = list(zip(height(marked).tolist(), map(number, marked), strict=True))
        z = replace(z, label="J (log)", ticks=ticks)
    shadow = [replace(mark, opacity=0.4, layer=Layer.BACK) for mark in sampled.background[1:]]
    x, y = section.place(section.landscape.path)
    return Bowl([*shadow, mesh], z, (x, y, height(sampled.height_at(x, y))))


PLOT = Plot(
    "surface3d",
    "Cost surface in 3-D",
    "J as a bowl, with the path running down it. Drag to turn it.",
    draw,
    suits=needs(OptimisedFit),
    settings=(SURFACE_ACROSS, SURFACE_UP),
    hints=slice_hints,
)
