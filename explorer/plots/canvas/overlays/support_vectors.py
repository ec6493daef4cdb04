"""The marks on the support vectors of a classifier or a regression, and on SMO's current pair."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from explorer.models.svm.fit import DualFit
from explorer.plots.canvas.slice import CROWD, CanvasSlice, by_value
from explorer.plots.figure import Colour, Ink, Layer, Line, Mark, Points
from explorer.plots.marks import point_size
from explorer.plots.plot import Frame
from explorer.plots.switches import RINGS

# More than this many marks of one kind are drawn smaller and fainter.
FEW = 60
# How many pixels wider than its point a halo is, at the least α and at the greatest.
HALO = 6, 10
TINT = 0.55


def support_vectors(
    frame: Frame, canvas: CanvasSlice, fit: DualFit, machines: Sequence[int]
) -> Iterator[Mark]:
    """A halo in the point's own colour and shape, which grows with α and is outlined if α < C.

    The tint sets it apart from a hollow test point, and the colour from the grey eraser.
    """
    x, y = canvas.place(fit.data)
    alpha = fit.alpha(frame.at)[:, machines].max(axis=1)
    bound = fit.at_bound(frame.at)[:, machines].any(axis=1)
    free = (alpha > 0) & ~bound
    growth = np.interp(np.sqrt(alpha / (alpha.max() or 1)), (0, 1), HALO)
    data = by_value(fit.data, *canvas.grouping) if canvas.grouping else fit.data
    codes = data.y if data.classes else np.zeros(len(alpha))
    free_label, bound_label = _labels(frame, fit)
    kinds = [(free, free_label, 1.1)]
    if not fit.setup.hard and bound.sum() <= CROWD:  # more would be buried under their own points
        kinds.insert(0, (bound, bound_label, 0))
    # A regression's map is already shaded in the first colour, so its halos take the second.
    colours = data.colours or (int(canvas.up is not None),)
    for chosen, label, outline in kinds:
        strength = faintness(int(chosen.sum()))
        sizes = np.round(point_size(len(canvas.data)) + growth * strength)
        for code, colour in enumerate(colours):
            rows, shape = chosen & (codes == code), colour if data.classes else 0
            marks = Points(
                x[rows], y[rows], size=sizes[rows], shape=shape, switch=RINGS, symbol="αᵢ"
            )
            marks = replace(marks, rows=fit.data.rows[rows])  # so that it fades with its point
            # Opaque, so that overlapping halos are no darker than one, and behind the boundary.
            yield replace(marks, colour=colour, fill=TINT, width=0, layer=Layer.BACK)
            if outline:
                ring = replace(marks, fill=None, width=outline, opacity=strength)
                yield replace(ring, layer=canvas.line_layer)
        entry = Points(x[:0], y[:0], fill=TINT / 2, width=outline, halo=True, switch=RINGS)
        yield replace(entry, label=label, unused=not chosen.any())


def _labels(frame: Frame, fit: DualFit) -> tuple[str, str]:
    """The legend's entries for 0 < α < C and for α = C.

    A lesson says where those points lie instead. That holds only at the optimum, so a step that
    shows the timeline keeps α.
    """
    if frame.guide is None or frame.guide.shows("timeline"):
        return "α > 0" if fit.setup.hard else "0 < α < C", "α = C"
    if fit.data.classes:
        return "on the margin", "inside the margin or wrong"
    return "on the tube's edge", "outside the tube"


def moved_pairs(
    frame: Frame, canvas: CanvasSlice, fit: DualFit, machines: Sequence[int]
) -> Iterator[Mark]:
    size, none = 2 * point_size(len(canvas.data)) + 7, np.empty(0)
    ring = Points(none, none, colour=Ink.RUN, size=size, fill=None, width=2.4, layer=Layer.FRONT)
    for pair in filter(None, (fit.pairs(frame.at)[k] for k in machines)):
        x, y = (values[list(pair)] for values in canvas.place(fit.data))
        yield Line(x, y, colour=Ink.RUN, width=1.5, opacity=0.7)
        yield replace(ring, x=x, y=y)
    # The entry stays through the steps that move no pair, so that the legend holds still.
    if fit.moves_pairs and (not frame.finished or any(fit.pairs(frame.at))):
        yield replace(ring, label="SMO's pair")


def sides_of(fit: DualFit) -> list[tuple[Colour, Colour]]:
    """Each binary classifier's colours for y = −1 and y = +1. "The rest" is grey."""
    colours = fit.data.colours
    if fit.machines == 1:
        return [(colours[0], colours[1])]
    return [(Ink.MUTED, colour) for colour in colours]


def faintness(count: int) -> float:
    return float(np.clip((FEW / max(count, 1)) ** 0.3, 0.35, 1))
