"""Gives a series of frames of one plot the same axes, so that only what changes moves."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from explorer.errors import ExplorerError
from explorer.plots.figure import Axis, Figure, Points
from explorer.plots.plot import Frame, Plot
from explorer.scene.scene import Box

# A part's index in `Figure.parts`, and x, y or z.
Place: TypeAlias = tuple[int, str]


def on_shared_axes(
    plot: Plot, frames: Sequence[Frame], figures: Sequence[Figure]
) -> tuple[Plot, list[Frame]]:
    """The plot and the frames, changed so that the axes hold all of these composed figures."""
    if boxes := _canvas_boxes(plot, frames):
        return plot, list(frames) if len(boxes) == 1 else _on_one_canvas(frames, boxes)
    shared = _widest(figures)
    if plot.zooms and (x := shared.get((0, "x"))) and (y := shared.get((0, "y"))):
        assert x.limits and y.limits
        frames = [replace(frame, zoom=Box(*x.limits, *y.limits)) for frame in frames]

    def draw(frame: Frame) -> Figure:
        return _with_axes(plot.draw(frame), shared)

    return replace(plot, draw=draw), list(frames)


def _canvas_boxes(plot: Plot, frames: Sequence[Frame]) -> set[Box]:
    """What a canvas shows in each frame, which differs only if the points do."""
    boxes = set()
    for frame in frames:
        with suppress(ExplorerError):
            if canvas := plot.slice(frame):
                boxes.add(canvas.box)
    return boxes


def _on_one_canvas(frames: Sequence[Frame], boxes: set[Box]) -> list[Frame]:
    left, right, bottom, top = zip(*boxes, strict=True)
    box = Box(min(left), max(right), min(bottom), max(top))
    return [replace(frame, scene=frame.scene.with_view(box=box)) for frame in frames]


def _widest(figures: Sequence[Figure]) -> dict[Place, Axis]:
    """For each axis, one that covers its range in all of the figures."""
    found: dict[Place, list[Axis]] = {}
    for figure in figures:
        for index, part in enumerate(figure.parts):
            for name in "xyz":
                if (axis := getattr(part, name)) and axis.limits:
                    found.setdefault((index, name), []).append(axis)
    return {place: _covering(axes) for place, axes in found.items()}


def _covering(axes: list[Axis]) -> Axis:
    ends = np.array([axis.limits for axis in axes])
    low, high = float(ends.min()), float(ends.max())
    limits = (low, high) if ends[0, 0] < ends[0, 1] else (high, low)
    return Axis(limits=limits, log=all(axis.log for axis in axes))


def _with_axes(figure: Figure, shared: dict[Place, Axis], index: int = 0) -> Figure:
    changes = {
        name: replace(axis, limits=common.limits, log=common.log)
        for name in "xyz"
        if (axis := getattr(figure, name)) and (common := shared.get((index, name)))
    }
    figure = replace(figure, **changes)
    if len(changes) == 3:
        # The camera fits what is drawn, so an unseen point at a top corner keeps it still.
        x, y, z = (np.array(axis.limits[1:]) for axis in changes.values())
        figure = replace(figure, marks=[*figure.marks, Points(x, y, z, opacity=0)])
    return replace(figure, beside=figure.beside and _with_axes(figure.beside, shared, 1))
