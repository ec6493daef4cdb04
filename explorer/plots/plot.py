"""The record that makes a plot known to the window, the CLI and exports."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from explorer.models.fit import Fit
from explorer.models.model import Model
from explorer.models.settings import Hint, Setting
from explorer.plots.canvas.slice import CanvasSlice
from explorer.plots.figure import Figure
from explorer.plots.frame import Blank, Drag, Focus, Frame, NoResult, Result, Viewport

# A plot imports all that it needs of the contract from here.
__all__ = [
    "Blank",
    "Drag",
    "Focus",
    "Frame",
    "NoResult",
    "Plot",
    "Result",
    "Study",
    "Viewport",
    "needs",
]


@dataclass(frozen=True, eq=False)
class Study:
    """Background work that takes many fits. Its results are cached by the question asked."""

    ask: Callable[[Frame], Hashable | None]  # all that the answer depends on; None: nothing to do
    answer: Callable[[Any], Iterator[Any]]  # yields partial results, and the whole result last
    keeps_old_result: bool = (
        False  # the plot can use an old question's result until the new one has any
    )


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
    pick_beside: Callable[[Frame, float, float], Drag | None] | None = None  # in `Figure.beside`
    study: Study | None = None
    # For a plot that points can be drawn on: how the data maps to its axes.
    slice: Callable[[Frame], CanvasSlice | None] = lambda _: None
    explains: bool = False  # it says why there is no fit, or what went wrong with it
    varies_settings: bool = False  # it fits with other choices, such as another optimiser
    zooms: bool = False  # `draw` honours `frame.zoom`
    follows_focus: bool = False  # `draw` reads `frame.focus`
    follows_step: bool = True  # `draw` reads `frame.at`
    cross_validates: bool = False  # `folds` may affect it even when no setting is `auto`
    inspects_step: bool = False  # while it is open, no edit moves a paused timeline off its step


def needs(kind: type[Fit]) -> Callable[[Model], bool]:
    """`Plot.suits` for a plot that draws one kind of fit."""
    return lambda model: issubclass(model.fit, kind)
