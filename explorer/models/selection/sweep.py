"""The record by which a model tells cross-validation what to vary, and how to do so quickly."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from explorer.arrays import Matrix
from explorer.data.dataset import Dataset
from explorer.models.selection.measures import Measure
from explorer.models.settings import Names, Number, Setting, Settings

# Data in wild units spans many decades. Past this many rungs, a ladder's are set further apart.
MOST_CANDIDATES = 24


class Scores(NamedTuple):
    """One fit's `scores`, of the rows that it was trained on and of the others."""

    training: Matrix
    unseen: Matrix


# Given training rows, unseen X, the settings and values of the last dial, it yields the scores at
# each value in turn. Between them it yields None wherever it may be cancelled.
Path: TypeAlias = Callable[[Dataset, Matrix, Settings, Sequence[float]], Iterator[Scores | None]]


@dataclass(frozen=True, eq=False)
class Hyperparameter:
    """A setting that trades bias against variance."""

    setting: Setting[Any]
    # From the simplest model to the most flexible. Any dial's setting may still be `auto`.
    candidates: Callable[[Dataset, Settings], Sequence[float]]


@dataclass(frozen=True, eq=False)
class Sweep:
    hyperparameters: tuple[
        Hyperparameter, ...
    ]  # a tie goes to the simplest value of the first, then of the next
    path: Path
    measures: tuple[Measure, ...]  # the first decides, and the next settles its ties
    fixed: tuple[Setting[Any], ...]  # the other settings that the optimum depends on
    # The setting that leaves terms out, and the terms that it may name, simplest first.
    prunes: tuple[Names, Callable[[Dataset, Settings], Sequence[str]]] | None = None

    def hyperparameters_for(self, settings: Settings) -> tuple[Hyperparameter, ...]:
        return tuple(
            hyperparameter
            for hyperparameter in self.hyperparameters
            if hyperparameter.setting.when(settings)
        )

    @property
    def tunable(self) -> tuple[Setting[Any], ...]:
        """The settings whose `auto` is chosen by cross-validation."""
        return *(hyperparameter.setting for hyperparameter in self.hyperparameters), *(
            self.prunes or ()
        )[:1]


def log_range(setting: Number, low: float, high: float, per_decade: int = 2) -> list[float]:
    """Round values at about equal ratios, such as 1, 3, 10, 30, that the setting can take."""
    least, most = setting.limits
    low, high = (min(max(end, least or 1 / most), most) for end in (low, high))
    first, last = (round(per_decade * math.log10(end)) for end in (low, high))
    rungs = range(first, last + 1, 1 + (last - first) // MOST_CANDIDATES)
    return [float(f"{10 ** (rung / per_decade):.1g}") for rung in rungs]
