"""What each panel of a comparison shows, and the values that are offered where none are given."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from explorer.data.table import Table
from explorer.errors import DataError, ExplorerError, Remedy, SettingError
from explorer.models.catalogue import MODEL, model_for, models_of, used_by
from explorer.models.common import TASK
from explorer.models.fit import Fit
from explorer.models.fitting import make_problem
from explorer.models.selection.sweep import candidates_of
from explorer.models.settings import AUTO, Choice, Count, Number, Setting, Settings, Switch
from explorer.notation import in_sentence
from explorer.scene.comparison import COMPARE, MOST_PANELS, PINS, Varied, varied
from explorer.scene.pins import pin_changes, stated
from explorer.scene.scene import Scene

COMPARE_USUAL = Remedy("Compare something else", {COMPARE.name: None})
# A setting that cross-validation cannot vary is shown at these shares of its slider's length.
SHARES = 0.1, 0.25, 0.7


@dataclass(frozen=True, eq=False)
class Variant:
    """One panel: the scene with a few settings changed."""

    scene: Scene
    changes: Mapping[str, object]
    named: tuple[Setting[Any], ...] = ()  # the settings that its title states
    label: str = ""  # its title, if it states none

    @property
    def key(self) -> object:
        """What stays the same while the points and the other settings are edited."""
        return self.scene.layout, Settings(self.changes)

    def title(self, fit: Fit | None) -> str:
        stating = [each for each in self.named if _applies(each, self.scene)]
        return self.label or ", ".join(self._stated(each, fit) for each in stating)

    def _stated(self, setting: Setting[Any], fit: Fit | None) -> str:
        value = self.changes[setting.name]
        if isinstance(setting, Choice) and value in setting.options:
            model = self.scene.model
            short = model.short_title if setting is MODEL and len(self.named) > 1 else ""
            option = short or setting.options[str(value)]
            return option if setting.bare else f"{setting.label}: {in_sentence(option)}"
        if value == AUTO and fit and fit.settings[setting] not in (AUTO, None):
            return f"{stated(setting, fit.settings[setting])} (auto)"
        return stated(setting, value)


def variants(scene: Scene, basis: Table) -> list[Variant]:
    """The panels, row by row. Any values that are offered are those that suit `basis`."""
    if scene.settings[COMPARE] == (PINS,):
        if not scene.pins:
            raise ExplorerError("There are no pins to compare. Pin a fit first.", COMPARE_USUAL)
        pinned = [_variant(scene, pin_changes(pin), label=pin.label) for pin in scene.pins]
        return [_variant(scene, {}, label="Now"), *pinned]
    rows = compared(scene, basis)
    named = tuple(each.setting for each in rows)
    names = [each.name for each in named]
    found = [
        _variant(scene, dict(zip(names, values, strict=True)), named=named)
        for values in product(*(each.values for each in rows))
    ]
    for setting in named:
        if not any(_applies(setting, each.scene) for each in found):
            raise SettingError(
                f"{setting.name} has no effect with these settings, so every panel would be the "
                "same. Compare another setting.",
                COMPARE_USUAL,
            )
    return found


def compared(scene: Scene, basis: Table) -> list[Varied]:
    """The settings that are varied, each with its values."""
    wanted = _wanted(scene)
    found = list(wanted)
    for index, (setting, values) in enumerate(wanted):
        if not values:
            others = [len(each.values) or 3 for each in found if each.setting is not setting]
            offered = _offered(setting, basis, scene.fit_settings)
            found[index] = Varied(setting, offered[: MOST_PANELS // max(others, default=1)])
    return found


def compared_settings(scene: Scene) -> tuple[Setting[Any], ...]:
    """The settings whose own values the panels ignore."""
    pins = scene.settings[COMPARE] == (PINS,)
    return () if pins else tuple(each.setting for each in _wanted(scene))


def _wanted(scene: Scene) -> tuple[Varied, ...]:
    return varied(scene.settings[COMPARE]) or (Varied(comparable(scene)[0], ()),)


def comparable(scene: Scene) -> list[Setting[Any]]:
    """The settings that values can be offered for, with the most instructive first."""
    model = scene.model
    headlines = [each for each in model.headlines if each in model.hyperparameters]
    numbers = [each for each in model.settings if isinstance(each, Number | Count)]
    listed = [each for each in model.settings if isinstance(each, Choice | Switch)]
    found = dict.fromkeys([*headlines, *model.hyperparameters, *numbers, *listed, MODEL])
    applying = (each for each in found if each.when(scene.settings))
    return sorted(applying, key=lambda each: each.more)


def _variant(scene: Scene, changes: Mapping[str, object], **words: Any) -> Variant:
    """A model that can do either task does the scene's, so that the panels are comparable."""
    varied = replace(scene.with_settings(changes), pins=())
    if (
        scene.model.supervised
        and varied.model.task is not scene.model.task
        and TASK.name not in changes
    ):
        varied = varied.with_settings({TASK.name: scene.model.task.value})
    return Variant(varied, changes, **words)


def _applies(setting: Setting[Any], scene: Scene) -> bool:
    return setting in used_by(scene.model) and setting.when(scene.settings)


@lru_cache(maxsize=4)
def _offered(setting: Setting[Any], table: Table, settings: Settings) -> tuple[object, ...]:
    """A hyperparameter gets its stiffest candidate, `auto`, and its most flexible candidate."""
    model = model_for(table, settings)
    if setting is MODEL:
        return tuple(dict.fromkeys([*models_of(model.task), model.name]))
    tuned = setting in model.hyperparameters
    if model.supervised and (tuned or setting.candidates) and setting.when(settings):
        problem = make_problem(table, settings)
        if len(problem.data) < 2:
            raise DataError("There are too few points to compare fits on. Add some.")
        candidates = candidates_of(setting, problem.data, problem.settings)
        middle = AUTO if tuned and setting.auto else candidates[len(candidates) // 2]
        return tuple(dict.fromkeys([candidates[0], middle, candidates[-1]]))
    if isinstance(setting, Number | Count):
        ends = np.log(setting.span) if setting.log else np.array(setting.span)
        places = np.interp(SHARES, (0, 1), ends)
        values = [float(f"{each:.1g}") for each in (np.exp(places) if setting.log else places)]
        whole = isinstance(setting, Count)
        return tuple(dict.fromkeys(round(each) if whole else each for each in values))
    if isinstance(setting, Choice):
        return tuple(setting.options)
    if isinstance(setting, Switch):
        return False, True
    raise SettingError(f"Give the values of {setting.name} to compare.", COMPARE_USUAL)
