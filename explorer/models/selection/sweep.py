"""Hyperparameters and their candidate values, and a model's faster way to try them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from explorer.arrays import Matrix
from explorer.data.dataset import Dataset
from explorer.models.selection.measures import Measure
from explorer.models.settings import Count, Names, Number, Setting, Settings

# The most candidate values to try. A wider range gets a coarser spacing.
MOST_CANDIDATES = 24


class Scores(NamedTuple):
    """One fit's `scores`, of the rows that it was trained on and of the others."""

    training: Matrix
    unseen: Matrix


# Takes the training rows, the unseen X, the settings, and values for the setting `Sweep.along`.
# Yields the scores at each value in turn, and None between them wherever it may be cancelled.
Path: TypeAlias = Callable[[Dataset, Matrix, Settings, Sequence[float]], Iterator[Scores | None]]


@dataclass(frozen=True, eq=False)
class Sweep:
    """A faster way to fit at many values of one setting than to solve afresh at each."""

    along: Setting[Any]
    path: Path
    measures: tuple[Measure, ...]  # `auto` chooses by the first, and the next breaks its ties
    # Whether the path serves these settings at this value. If not, the model is refitted.
    covers: Callable[[Settings, float], bool] = lambda *_: True
    # The setting that leaves terms out, and the terms that it may name, simplest first.
    prunes: tuple[Names, Callable[[Dataset, Settings], Sequence[str]]] | None = None


def is_hyperparameter(setting: Setting[Any]) -> bool:
    """Whether cross-validation has candidate values to try for it."""
    spanned = isinstance(setting, Number | Count) and setting.auto and setting.affects_optimum
    return spanned or setting.candidates is not None


def candidates_of(setting: Setting[Any], data: Dataset, settings: Settings) -> Sequence[float]:
    """A hyperparameter's own candidates or, by default, rising values across its slider's span."""
    if setting.candidates:
        return setting.candidates(data, settings)
    assert isinstance(setting, Number | Count)
    low, high = setting.span
    if setting.log:
        values = np.clip(log_range(setting, low, high, per_decade=4), low, high)
    elif isinstance(setting, Count):
        values = np.arange(low, high + 1, 1 + (high - low) // MOST_CANDIDATES)
    else:
        values = np.array([float(f"{value:.12g}") for value in np.linspace(low, high, 11)])
    return list(np.unique(values.astype(int if isinstance(setting, Count) else float)).tolist())


def log_range(setting: Number | Count, low: float, high: float, per_decade: int = 2) -> list[float]:
    """Round values at about equal ratios, such as 1, 3, 10, 30, that the setting can take."""
    least, most = setting.limits
    low, high = (min(max(end, least or 1 / most), most) for end in (low, high))
    first, last = (round(per_decade * math.log10(end)) for end in (low, high))
    exponents = range(first, last + 1, 1 + (last - first) // MOST_CANDIDATES)
    return [float(f"{10 ** (exponent / per_decade):.1g}") for exponent in exponents]
