"""Each residual as the side of a square, so that the squared error is the area on show."""

from collections.abc import Iterator

import numpy as np

from explorer.models.settings import Hint, Switch
from explorer.plots.canvas.slice import CanvasSlice
from explorer.plots.figure import Area, Ink, Layer, Mark
from explorer.plots.plot import Frame

# With more points than this, the squares merge into one patch.
MOST_SQUARES = 200

SQUARES = Switch(
    "squares",
    label="squared residuals",
    default=False,
    more=True,
    help=f"Draw a square on each residual, for one feature and up to {MOST_SQUARES} points.",
)


def _applies(frame: Frame) -> bool:
    data = frame.fit.data
    return not data.classes and len(data.features) == 1 and len(data) <= MOST_SQUARES


def hints(frame: Frame) -> dict[str, Hint]:
    return {SQUARES.name: Hint(hidden=not _applies(frame))}


def draw(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    """They are square on the screen, whatever the axes' units. Each lies towards a rising h."""
    if not (frame.settings[SQUARES] and _applies(frame)):
        return
    xs, ys = canvas.place(frame.fit.data)
    hs = frame.fit.training_scores(frame.at)[:, 0]
    for x, y, h in zip(xs, ys, hs, strict=True):
        far = x + (h - y) * canvas.unit[0] / canvas.unit[1]
        corners = np.array([x, far, far, x]), np.array([y, y, h, h])
        yield Area(*corners, colour=Ink.ACCENT, opacity=0.22, layer=Layer.BACK, symbol="J")
