"""Pins: fits kept in the scene, to compare with later ones."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL, MODEL_SETTINGS, MODELS, used_by
from explorer.models.common import DATA_SETTINGS, POINTS
from explorer.models.fit import Fit
from explorer.models.kernels.settings import KERNEL
from explorer.models.selection.search import undecided
from explorer.models.settings import Choice, Setting, Settings
from explorer.models.unlisted import readable
from explorer.notation import number, pretty
from explorer.scene.changes import change
from explorer.scene.scene import Pin, Scene

# More lines than this cannot be told apart on one canvas.
MOST_PINS = 6


def can_pin(scene: Scene) -> bool:
    return scene.model.supervised and len(scene.pins) < MOST_PINS


def pinned(scene: Scene, fit: Fit) -> Scene:
    """The scene with its fit pinned. The pin stores what `auto` chose, to save a new search."""
    if not scene.model.supervised:
        raise ExplorerError("Only a regression or a classifier can be pinned.")
    settings = _settled(scene, fit)
    if any(pin.table is scene.table and pin.settings == settings for pin in scene.pins):
        return scene
    if not can_pin(scene):
        raise ExplorerError(f"There can be {MOST_PINS} pins at most. Remove one first.")
    taken = {pin.label for pin in scene.pins}
    label = next(each for each in _labels(scene, settings, fit) if each not in taken)
    return replace(scene, pins=(*scene.pins, Pin(label, scene.table, settings)))


def unpinned(scene: Scene, index: int) -> Scene:
    pins = list(scene.pins)
    del pins[index]
    return replace(scene, pins=tuple(pins))


def renamed(scene: Scene, index: int, label: str) -> Scene:
    pin, label = scene.pins[index], " ".join(label.split())
    if label == pin.label:
        return scene
    if not label:
        raise ExplorerError("A pin needs a name. Type one.")
    if any(other.label == label for other in scene.pins):
        raise ExplorerError("Another pin has that name. Choose a different one.")
    pins = *scene.pins[:index], replace(pin, label=label), *scene.pins[index + 1 :]
    return replace(scene, pins=pins)


def recalled(scene: Scene, index: int, with_points: bool = False) -> Scene:
    """The scene with a pin's model and settings. With its points too, it has the pinned fit."""
    pin = scene.pins[index]
    changes = pin_changes(pin)
    if with_points:
        changes |= {each.name: pin.settings.given.get(each.name) for each in DATA_SETTINGS}
    changed = change(scene, changes, MODEL_SETTINGS.values())
    if with_points and pin.table is not scene.table:
        changed = replace(changed, table=pin.table).with_view(picked=())
    return scene if changed == scene else changed


def pin_changes(pin: Pin) -> dict[str, object]:
    """The changes that give a scene a pin's model and settings. None restores a default."""
    settings = MODEL, *MODELS[pin.settings[MODEL]].settings
    return {each.name: pin.settings.given.get(each.name) for each in settings}


def _settled(scene: Scene, fit: Fit) -> Settings:
    """The scene's settings, with the values that cross-validation chose for this fit."""
    settings = scene.fit_settings
    return settings.updated({each.name: fit.settings[each] for each in undecided(settings)})


def _labels(scene: Scene, settings: Settings, fit: Fit) -> Iterator[str]:
    """Possible labels: the model with its main settings, then with what tells it from others."""
    model = scene.model
    apply = [each for each in used_by(model) if each.when(settings) and each is not POINTS]
    hyperparameters = model.hyperparameters_for(settings)
    headlines = [each for each in (*model.headlines, *hyperparameters) if each in apply]
    # A labelled choice that is not folded away, such as the penalty, changes what λ means.
    choices = [each for each in apply if isinstance(each, Choice) and not (each.bare or each.more)]
    changed = [each for each in (*hyperparameters, *choices) if settings[each] != each.default]
    mentioned = dict.fromkeys([*headlines[:1], *changed])
    title = model.short_title or model.title
    label = ", ".join([title, *(stated(each, fit.settings[each]) for each in mentioned)])
    yield label
    namesakes = [pin for pin in scene.pins if pin.label == label]
    for each in apply:
        if each not in mentioned and any(pin.settings[each] != settings[each] for pin in namesakes):
            yield f"{label}, {stated(each, fit.settings[each])}"
    if any(len(pin.table) != len(scene.table) for pin in namesakes):
        yield f"{label}, m = {len(fit.data):,}"
    yield from (f"{label} ({copy})" for copy in count(2))


def stated(setting: Setting[Any], value: object) -> str:
    """A setting and its value in words, such as "σ = 0.5" or "degree 4"."""
    if isinstance(value, tuple):
        return f"{setting.name} {' '.join(pretty(str(each)) for each in value) or 'none'}"
    if value is None:
        return f"usual {setting.name}"
    if isinstance(value, bool):
        return f"{setting.name} {'on' if value else 'off'}"
    if setting is KERNEL:
        return str(value)
    if isinstance(setting, Choice) and not setting.bare:
        return f"{setting.label} {value}"
    text = number(value, 3) if isinstance(value, int | float) else value
    return f"{setting.symbol} = {text}" if setting.symbol else f"{readable(setting.name)} {text}"
