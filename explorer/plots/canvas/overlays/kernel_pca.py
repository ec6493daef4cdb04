"""Kernel PCA on the canvas: one component's value everywhere, as shading and contours."""

from collections.abc import Iterator

import numpy as np

from explorer.models.kernels.kernel_pca import COMPONENTS, KernelPCAFit
from explorer.models.settings import Hint, Name
from explorer.notation import subscript
from explorer.plots.canvas.field import scores_on
from explorer.plots.canvas.slice import CanvasSlice, Overlay
from explorer.plots.figure import Ink, Line, Mark
from explorer.plots.marks import contours, two_sided
from explorer.plots.plot import Frame

COMPONENT = Name(
    "component",
    label="show",
    default="1",
    help="The kernel principal component that the canvas shows, counted from 1.",
)

# The contours on each side of 0, as shares of the component's largest size on the points.
LEVELS = np.array([0.2, 0.4, 0.6, 0.8, 1.0])


def _options(frame: Frame) -> dict[str, str]:
    return {str(j): f"Component {j}" for j in range(1, frame.fit.settings[COMPONENTS] + 1)}


def _chosen(frame: Frame) -> str:
    return frame.settings[COMPONENT] if frame.settings[COMPONENT] in _options(frame) else "1"


def draw(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    fit, j = frame.fit, int(_chosen(frame)) - 1
    name, reach = f"PC{subscript(j + 1)}", np.abs(fit.training_scores()[:, j]).max()
    if not reach:
        return
    grid, scores = scores_on(canvas, fit, frame.at)
    x, y, shares = grid.xs, grid.ys, scores[j] / np.float32(reach)
    # Not the first classes' colours: the component knows nothing of the classes.
    yield two_sided(shares, canvas.box, Ink.MUTED, Ink.GOOD, 0.38)
    for sign, colour, label in ((1, Ink.GOOD, f"{name} > 0"), (-1, Ink.MUTED, f"{name} < 0")):
        lines = contours(x, y, shares, sign * LEVELS)
        yield Line(*lines, colour=colour, width=1.1, dashed=sign < 0, opacity=0.8, label=label)
    yield Line(*contours(x, y, shares, [0]), width=1.8, label=f"{name} = 0")


def hints(frame: Frame) -> dict[str, Hint]:
    options = _options(frame)
    return {COMPONENT.name: Hint(options=options, value=_chosen(frame), hidden=len(options) < 2)}


OVERLAY = Overlay(KernelPCAFit, draw, (COMPONENT,), hints, replaces=lambda *_: True)
