"""A sweep: one slider moved through a range of values, with a frame of an export for each."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from explorer.data.dates import typed_date
from explorer.data.encoders import Dates
from explorer.errors import DataError, ExplorerError, SettingError
from explorer.models.catalogue import used_by
from explorer.models.common import FOLDS, NOISE, POINTS
from explorer.models.selection.search import undecided
from explorer.models.settings import Count, Hint, Number, Position, Setting, Settings
from explorer.notation import number
from explorer.plots.catalogue import PLOTS
from explorer.plots.compare.variants import compared_settings
from explorer.plots.plot import Blank, Frame, Plot
from explorer.scene.comparison import COMPARE

USUAL_FRAMES, MOST_FRAMES = 20, 200
SWEEP_HELP = "A frame for each value of a slider, as in sigma=0.1:3:20. For gif, pdf and html."


class Stop(NamedTuple):
    """One frame of a sweep."""

    label: str  # "σ = 0.5"
    changes: Mapping[str, object]


@dataclass(frozen=True)
class Slider:
    """A number that can be swept: a setting, or one feature's place in a `Position`."""

    setting: Number | Count
    changes: Callable[[float], Mapping[str, object]]
    dates: Dates | None = None  # the column's encoder, if the slider's values are dates

    def ends(self, settings: Settings) -> tuple[float, float]:
        """A range to offer: the slider's, or on a long scale a factor of ten around its value."""
        low, high = self.setting.span
        value = settings.given.get(self.setting.name, self.setting.default)
        if self.setting.log and isinstance(value, float) and low <= value <= high:
            return max(low, value / 10), min(high, value * 10)
        return low, high

    def sweep(self, start: object, end: object, count: int = USUAL_FRAMES) -> "Sweep":
        """Values that are evenly spaced on the slider. Whole numbers are not repeated."""
        if not 2 <= count <= MOST_FRAMES:
            raise SettingError(f"A sweep has from 2 to {MOST_FRAMES} frames, not {count:,}.")
        if self.dates:
            start, end = _date(start), _date(end)
        name, ends = self.setting.name, [self.setting.parse(each) for each in (start, end)]
        first, last = (each if isinstance(each, int | float) else np.nan for each in ends)
        if not np.isfinite([first, last]).all() or first == last:
            raise SettingError(f"To sweep {name}, give two different, finite numbers as its ends.")
        values = _spaced(self.setting, min(first, last), max(first, last), count)
        if self.dates:
            values = np.unique(self.dates.rounded(np.linspace(first, last, count))).tolist()
        values = values if first < last else values[::-1]
        texts = map(self.dates.text, values) if self.dates else _written(values)
        labels = [f"{self.setting.title} = {text}" for text in texts]
        return Sweep(self.setting.title, tuple(map(Stop, labels, map(self.changes, values))))


@dataclass(frozen=True)
class Sweep:
    title: str  # the slider's
    stops: tuple[Stop, ...]


def sliders(plot: Plot, frame: Frame) -> dict[str, Slider]:
    """The sliders that act on this plot of this scene, by name, with the model's own first."""
    scene, hints = frame.scene, dict[str, Hint]()
    shown: list[Setting[Any]] = []
    with suppress(ExplorerError, Blank):
        for each in (PLOTS["canvas"], plot) if plot.slice(frame) else (plot,):
            hints |= each.hints(frame)
            shown += each.settings
    found, idle = {}, set(compared_settings(scene) if COMPARE in plot.settings else ())
    if not scene.table.recipe:
        idle |= {POINTS, NOISE}
    if not (plot.cross_validates or undecided(scene.fit_settings)):
        idle.add(FOLDS)
    for setting in (*scene.model.hyperparameters, *used_by(scene.model), *shown):
        hint = hints.get(setting.name, Hint())
        if setting in idle or hint.hidden or not setting.when(scene.settings):
            continue
        if isinstance(setting, Number | Count):
            found[setting.name] = Slider(setting, partial(_assigned, setting.name))
        elif isinstance(setting, Position):
            for index, (title, low, high) in hint.spans.items():
                name = f"{setting.name}{index + 1}"
                part = Number(name, label=title, default=low, help="", span=(low, high))
                changes = partial(_moved, setting.name, hint.value, index)
                found[name] = Slider(
                    replace(part, bounds=(-1e300, 1e300)), changes, hint.dates.get(index)
                )
    return found


class SweepRequest(NamedTuple):
    """A sweep as it is typed, before it is checked against a scene."""

    name: str
    start: str
    end: str
    frames: int

    @classmethod
    def parse(cls, text: str) -> "SweepRequest":
        if match := re.fullmatch(r"\s*([\w-]+)\s*=([^:]+):([^:]+)(?::\s*(\d{1,9})\s*)?", text):
            frames = int(match[4] or USUAL_FRAMES)
            return cls(match[1].replace("-", "_"), match[2], match[3], frames)
        raise SettingError(
            f"A sweep is NAME=FROM:TO[:COUNT], as in sigma=0.1:3:20, not {text!r:.60}."
        )

    def sweep(self, plot: Plot, frame: Frame) -> Sweep:
        offered = sliders(plot, frame)
        if self.name not in offered:
            raise SettingError(
                f"No slider called {self.name:.60} acts on this plot with these settings. "
                f"Sweep one of: {', '.join(offered)}."
            )
        return offered[self.name].sweep(self.start, self.end, self.frames)


def _date(end: object) -> float:
    try:
        return typed_date(str(end))
    except DataError as error:
        raise SettingError(str(error)) from None


def _assigned(name: str, value: float) -> dict[str, object]:
    return {name: value}


def _moved(name: str, position: Any, index: int, value: float) -> dict[str, object]:
    return {name: (*position[:index], value, *position[index + 1 :])}


def _spaced(setting: Number | Count, low: float, high: float, count: int) -> list[float]:
    whole = isinstance(setting, Count)
    if whole and high - low < count:
        return list(range(int(low), int(high) + 1))
    if not setting.log or low < 0:
        exact = np.linspace(low, high, count)
    elif low > 0:
        exact = np.geomspace(low, high, count)
    else:  # as on the slider, 0 comes before the least value of the logarithmic scale
        least = setting.span[0] if setting.span[0] < high else high / 100
        exact = np.append(0, np.geomspace(high, least, count - 1)[::-1])
    if whole:
        return np.unique(exact.round().astype(int)).tolist()
    return [low, *_rounded(exact)[1:-1], high]


def _rounded(exact: Any) -> list[float]:
    """Round each value by at most a tenth of the gap to its neighbour, so that it reads well."""
    gaps = np.minimum(np.diff(exact, prepend=-np.inf), np.diff(exact, append=np.inf))
    places = -np.floor(np.log10(np.maximum(gaps / 5, np.finfo(float).tiny)))
    return [round(value, int(each)) for value, each in zip(exact.tolist(), places, strict=True)]


def _written(values: list[float]) -> list[str]:
    """The values as text, with enough digits to tell them apart."""
    for digits in range(4, 17):
        if len(set(texts := [number(value, digits) for value in values])) == len(values):
            return texts
    return list(map(repr, values))
