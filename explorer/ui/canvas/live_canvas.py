"""One canvas on show, as a value that the pointer and the drawing tools are given."""

from dataclasses import dataclass

from explorer.plots.canvas.slice import CanvasSlice
from explorer.plots.plot import Frame
from explorer.render.axes import Axes


@dataclass(frozen=True)
class LiveCanvas:
    """Any card may show any number of these. All are of the document's points."""

    frame: Frame  # the scene and the fit that it was drawn from
    slice: CanvasSlice  # its box, and which features lie along its axes
    axes: Axes  # where it is on its card
