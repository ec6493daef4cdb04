"""Leaves out of a scene what a file must never hold: an estimator that a program supplied."""

from dataclasses import replace

from explorer.models import unlisted
from explorer.models.catalogue import MODEL, models_of
from explorer.models.evaluation.decision import THRESHOLD
from explorer.scene.comparison import COMPARE, varied
from explorer.scene.scene import Scene


def savable(scene: Scene) -> Scene:
    """The scene without an unlisted model, its settings or its pins. The usual model stands in."""
    changes: dict[str, object] = {
        name: None
        for name, value in scene.settings.given.items()
        if unlisted.owner(name) or unlisted.owner(value)
    }
    for setting, values in varied(COMPARE.parse(scene.settings[COMPARE])):
        if any(map(unlisted.owner, (setting.name, *values))):
            changes[COMPARE.name] = None
    if MODEL.name in changes:
        changes |= {MODEL.name: models_of(scene.model.task)[0], THRESHOLD.name: None}
    pins = tuple(pin for pin in scene.pins if not unlisted.owner(pin.settings[MODEL]))
    return replace(scene.with_settings(changes), pins=pins)


def unsaved_note(scene: Scene) -> str:
    """What to tell the user on saving the scene. It is empty if all of the scene is saved."""
    kept = savable(scene)
    if len(kept.pins) < len(scene.pins):
        return "The points are saved, but the estimator and its pins are not."
    if kept.settings[MODEL] != scene.settings[MODEL]:
        return "The points are saved, but the estimator is not."
    return ""
