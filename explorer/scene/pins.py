"""Pins: fits kept in the scene, to compare with later ones."""

from dataclasses import replace
from itertools import count
from typing import Any

from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL, MODELS, used_by
from explorer.models.common import POINTS
from explorer.models.cross_validation import SWEEPS
from explorer.models.fit import Fit
from explorer.models.kernel_settings import KERNEL, POWER, SIGMA
from explorer.models.regression_setup import DEGREE
from explorer.models.search import undecided
from explorer.models.settings import Setting, Settings
from explorer.notation import number, pretty
from explorer.scene.scene import Pin, Scene

# More lines than this cannot be told apart on one canvas.
MOST_PINS = 6
SHORT_TITLES = {"linear": "Linear", "logistic": "Logistic", "svm": "SVM"}
# A label always gives the first of these that applies.
HEADLINES = DEGREE, SIGMA, POWER, KERNEL


def can_pin(scene: Scene) -> bool:
    return scene.model.name in SWEEPS and len(scene.pins) < MOST_PINS


def pinned(scene: Scene, fit: Fit) -> Scene:
    """The scene with its fit kept. What `auto` chose is kept too, so it is not sought again."""
    if scene.model.name not in SWEEPS:
        raise ExplorerError("Only a regression or a classifier can be pinned.")
    settings = settled(scene, fit)
    if any(pin.table is scene.table and pin.settings == settings for pin in scene.pins):
        return scene
    if not can_pin(scene):
        raise ExplorerError(f"There can be {MOST_PINS} pins at most. Remove one first.")
    pin = Pin(_label(scene, settings, len(fit.data)), scene.table, settings)
    return replace(scene, pins=(*scene.pins, pin))


def unpinned(scene: Scene, index: int) -> Scene:
    pins = list(scene.pins)
    del pins[index]
    return replace(scene, pins=tuple(pins))


def settled(scene: Scene, fit: Fit) -> Settings:
    """The scene's settings, with the values that cross-validation chose for this fit."""
    settings = scene.fit_settings
    return settings.updated({each.name: fit.settings[each] for each in undecided(settings)})


def _label(scene: Scene, settings: Settings, rows: int) -> str:
    """The model and its main setting, and as much more as tells it from the other pins."""
    model = MODELS[settings[MODEL]]
    apply = [each for each in used_by(model) if each.when(settings) and each is not POINTS]
    told: list[Setting[Any]] = [next(each for each in HEADLINES if each in apply)]
    rivals = [pin for pin in scene.pins if pin.settings[MODEL] == model.name]
    dials = [dial.setting for dial in SWEEPS[model.name].dials if dial.setting in apply]
    told += [each for each in dials if settings[each] != each.default and each not in told]
    other_rows = False
    for pin in rivals:
        differing = [each for each in apply if pin.settings[each] != settings[each]]
        if not set(differing) & set(told):
            told += differing[:1]
            other_rows |= not differing
    parts = [SHORT_TITLES[model.name], *(stated(each, settings[each]) for each in told)]
    label = ", ".join([*parts, f"m = {rows:,}"] if other_rows else parts)
    taken = {pin.label for pin in scene.pins}
    labels = (f"{label} ({copy})" if copy > 1 else label for copy in count(1))
    return next(each for each in labels if each not in taken)


def stated(setting: Setting[Any], value: object) -> str:
    """σ = 0.5, degree 4."""
    if isinstance(value, tuple):
        return f"{setting.name} {' '.join(pretty(str(each)) for each in value) or 'none'}"
    if value is None:
        return f"usual {setting.name}"
    if setting is KERNEL:
        return str(value)
    text = number(value, 3) if isinstance(value, int | float) else value
    return f"{setting.symbol} = {text}" if setting.symbol else f"{setting.name} {text}"
