"""What a plot is given to draw: the scene, its fit, the step on show, the size and the pointer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from explorer.arrays import Vector
from explorer.errors import ExplorerError
from explorer.models.fit import Fit
from explorer.models.settings import Settings
from explorer.scene.lessons.lesson import Step
from explorer.scene.scene import Box, Scene

ROOMY = 420  # the least width and height, in pixels, at which a plot shows its details


class NoResult(Enum):
    """Why a fit or a study has neither a result nor an error for the user to read."""

    PENDING = "pending"
    CRASHED = "crashed"


Result: TypeAlias = Fit | ExplorerError | NoResult


class Blank(Exception):
    """The plot has no fit to draw. It stays empty, and the canvas gives the reason."""


class Viewport(NamedTuple):
    """The area inside the axes."""

    width: float = 700.0
    height: float = 600.0
    ratio: float = 1.0  # device pixels for each logical pixel
    page: tuple[float, float] = (712.0, 740.0)  # the whole figure, whatever is drawn in it

    @property
    def pixels(self) -> float:
        return self.width * self.height * self.ratio**2

    @property
    def roomy(self) -> bool:
        """Whether the page has room for details, as in the centre and not at the side."""
        return min(self.page) >= ROOMY

    def pixel_size(self, box: Box) -> Vector:
        """How far one pixel reaches across and up, in the units of the `box` on show."""
        return np.array([(box.right - box.left) / self.width, (box.top - box.bottom) / self.height])

    def squared(self, box: Box) -> Box:
        """`box`, widened until a unit is as long across as up."""
        unit = max((box.right - box.left) / self.width, (box.top - box.bottom) / self.height)
        x, y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
        across, up = unit * self.width / 2, unit * self.height / 2
        return Box(x - across, x + across, y - up, y + up)


class Focus(NamedTuple):
    """What the pointer is on. The renderer rings the row in every plot by itself."""

    row: int | None = None
    at: tuple[float, float] | None = None  # where it is, if it is in this plot


@dataclass(frozen=True, eq=False)
class Frame:
    """All that a plot needs to draw itself once.

    The fit is always of the scene's model and features, but it may be one edit behind. Take points
    and model settings from the fit, and the plot's own choices from `settings`.
    """

    scene: Scene
    result: Result  # the fit, or why there is none
    at: int = -1  # an index into the fit's steps
    viewport: Viewport = field(default_factory=Viewport)
    focus: Focus = field(default_factory=Focus)
    # The limits that the user has zoomed to, or that stay fixed during a drag.
    zoom: Box | None = None
    study: Any = None  # the newest result of the plot's study
    time_budget: float = 1.0  # how many frames' time the drawing may take
    explains: bool = False  # no plot on show explains the fit, so this one must
    guide: Step | None = None  # the lesson's step, while the window shows only what it needs

    @property
    def fit(self) -> Fit:
        if not isinstance(self.result, Fit):
            raise Blank
        return self.result

    @property
    def settings(self) -> Settings:
        return self.scene.settings

    @property
    def index(self) -> int:
        """`at`, counted from the start."""
        return self.at % len(self.fit.steps)

    @property
    def finished(self) -> bool:
        return self.index == len(self.fit.steps) - 1


Drag: TypeAlias = Callable[[float, float], Mapping[str, object]]  # from a place to new settings
