"""What a plot is given, and the record that makes it known to the window, the CLI and exports."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from explorer.errors import ExplorerError
from explorer.models.fit import Fit
from explorer.models.model import Model
from explorer.models.settings import Hint, Setting, Settings
from explorer.plots.figure import Figure
from explorer.scene.scene import Box, Scene

if TYPE_CHECKING:
    from explorer.plots.canvas.slice import CanvasSlice

ROOMY = 420  # pixels each way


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
    ratio: float = 1.0  # device pixels to each of these
    page: tuple[float, float] = (712.0, 740.0)  # the whole figure, which no drawing changes

    @property
    def pixels(self) -> float:
        return self.width * self.height * self.ratio**2

    @property
    def roomy(self) -> bool:
        """Whether the page has room for details, as in the centre and not at the side."""
        return min(self.page) >= ROOMY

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
    """One moment of one plot.

    The fit is always of the scene's model and features, but it may lag an edit behind: take points
    and model settings from the fit, and the plot's own choices from `settings`.
    """

    scene: Scene
    result: Result  # the fit, or why there is none
    at: int = -1  # an index into the fit's steps
    viewport: Viewport = field(default_factory=Viewport)
    focus: Focus = field(default_factory=Focus)
    zoom: Box | None = None  # the limits that the user has zoomed to, or is holding by a drag
    study: Any = None  # the newest result of the plot's study
    time_budget: float = 1.0  # how many frames' time the drawing may take
    explains: bool = False  # no plot on show explains the fit, so this one must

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


@dataclass(frozen=True, eq=False)
class Study:
    """Work of many fits, run behind the main one. Its results are cached on the question."""

    ask: Callable[[Frame], Hashable | None]  # all that the answer depends on; None: nothing to do
    answer: Callable[[Any], Iterator[Any]]  # partial results, often, and last of all the whole
    lingers: bool = False  # the plot can use an old question's result until the new one has any


@dataclass(frozen=True, eq=False)
class Plot:
    name: str
    title: str
    help: str
    draw: Callable[[Frame], Figure]  # runs on a worker; an ExplorerError becomes a notice
    suits: Callable[[Model], bool] = lambda _: True  # whether its fits have what the plot needs
    settings: tuple[Setting[Any], ...] = ()
    hints: Callable[[Frame], Mapping[str, Hint]] = lambda _: {}
    # Called at a press, on the GUI thread. The drag that it returns is called with that place and
    # with each later one.
    pick: Callable[[Frame, float, float], Drag | None] | None = None
    study: Study | None = None
    # For a plot that points can be drawn on: how the data lies there.
    slice: "Callable[[Frame], CanvasSlice | None]" = lambda _: None
    explains: bool = False  # it says why there is no fit, or what went wrong with it
    zooms: bool = False  # `draw` honours `frame.zoom`
    follows_focus: bool = False  # `draw` reads `frame.focus`
    follows_step: bool = True  # `draw` reads `frame.at`
    inspects_step: bool = False  # while it is open, no edit moves a paused timeline off its step


def needs(kind: type[Fit]) -> Callable[[Model], bool]:
    """`Plot.suits` for a plot that draws one kind of fit."""
    return lambda model: issubclass(model.fit, kind)
