"""The record that makes a model known to the window, the CLI and the API."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from explorer.data.dataset import Dataset, Task
from explorer.errors import Remedy
from explorer.models.fit import Fit, Progress
from explorer.models.settings import Setting, Settings


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    settings: Settings
    # The last fit, of any model, data or settings. A model goes on from it only where the optimum
    # is unique and `iterations` is not set, so that an answer never depends on the edits before it.
    previous: Fit | None = None
    # Whether anyone will look at the steps. If not, only the first and the last need be kept.
    watched: bool = False
    # Whether the answer is wanted at once, so that no step should be taken just for show.
    hurried: bool = False


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    title: str
    task: Task
    settings: tuple[Setting[Any], ...]  # in the panel's order
    solve: Callable[[Problem], Iterator[Fit | Progress]]  # the last one is the finished fit
    formulas: Callable[[Settings, Dataset], Sequence[str]]  # LaTeX, with no live numbers in it
    plots: tuple[str, str, str]  # what the window opens on: the centre, then the two at the side
    presets: tuple[Remedy, ...] = ()  # buttons that change several settings at once
    keeps_classes: bool = False  # it needs no y, but a drawing's points keep their colours
    geometric: bool = False  # it works on distances, so drawings and word counts are left unscaled
