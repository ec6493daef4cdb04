"""Rings around the points that a classifier puts in the wrong class."""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Mask
from explorer.models.evaluation.metrics import Assessment
from explorer.plots.canvas.slice import CanvasSlice, machine
from explorer.plots.figure import Ink, Mark, Points
from explorer.plots.marks import point_size
from explorer.plots.plot import Frame

# More rings than FEW are drawn fainter. More than MOST would hide the points, and none is drawn.
FEW, MOST = 25, 500


def draw(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    fit = frame.fit
    parts = zip(filter(None, (fit.data, fit.data.test)), fit.assessments(frame.at), strict=True)
    wrong = [(data, np.flatnonzero(_wrong(frame, part))) for data, part in parts]
    count = sum(len(rows) for _, rows in wrong)
    if count > MOST:
        return
    x, y = np.hstack([canvas.place(data.take(rows)) for data, rows in wrong])
    yield Points(
        x,
        y,
        colour=Ink.BAD,
        size=point_size(len(canvas.data)) + 10,
        fill=None,
        width=1.4,
        opacity=float(np.clip(0.8 * (FEW / max(count, 1)) ** 0.4, 0.3, 0.8)),
        label="wrong",
        unused=not count,
    )


def _wrong(frame: Frame, part: Assessment) -> Mask:
    """Where one class's classifier is shown alone, the mistakes are that classifier's."""
    alone = machine(frame.settings, frame.fit.data)
    if alone is None:
        return part.wrong
    wrong: Mask = (part.scored.scores[:, alone] > 0) != (part.scored.y == alone)
    return wrong
