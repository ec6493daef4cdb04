"""The table of models, and the choice among them."""

from collections.abc import Iterator
from typing import Any

from explorer.data.dataset import Task
from explorer.data.table import Column, Table
from explorer.errors import SettingError
from explorer.models import function, kernel_pca, kmeans
from explorer.models.common import DATA_SETTINGS, SEED, Y_COLUMN
from explorer.models.model import Model
from explorer.models.regression import linear, logistic
from explorer.models.settings import Choice, Effect, Setting, Settings
from explorer.models.svm import classifier as svm

MODELS = {
    module.MODEL.name: module.MODEL
    for module in (linear, logistic, svm, kmeans, kernel_pca, function)
}

MODEL = Choice(
    "model",
    label="model",
    default=None,
    options={name: model.title for name, model in MODELS.items()},
    bare=True,
    effect=Effect.REPLAY,
    help="What to fit. By default the first model that suits y and uses every setting given.",
)
MODEL_SETTINGS: dict[str, Setting[Any]] = {
    setting.name: setting
    for settings in ((MODEL,), *(model.settings for model in MODELS.values()), DATA_SETTINGS)
    for setting in settings
}


def used_by(model: Model) -> tuple[Setting[Any], ...]:
    """Every setting that bears on a model's fit."""
    return (MODEL, *model.settings, *((SEED,) if model.task is Task.NO_DATA else DATA_SETTINGS))


def suited_to(target: Column | None) -> tuple[str, ...]:
    """The models for this y, in order of preference."""
    if target is None:
        return "kmeans", "kernel-pca"
    return ("svm", "logistic") if target.holds_classes() else ("linear",)


def models_for(table: Table, settings: Settings) -> tuple[str, ...]:
    if settings[Y_COLUMN]:
        return suited_to(table.columns[table.find(settings[Y_COLUMN])])
    if table.drawn and not table.columns[-1].values.any():
        return ("linear",)  # every point is of the first class, so the drawing reads as (x, y)
    return suited_to(None if table.target is None else table.columns[table.target])


def choose_model(candidates: tuple[str, ...], settings: Settings) -> Model:
    """The model named, or the first candidate. Either way it must use every setting given."""
    if MODEL in settings:
        candidates = (settings[MODEL],)
    given = [MODEL_SETTINGS[name] for name in settings.given if name in MODEL_SETTINGS]
    for name in candidates:
        if set(given) <= set(used_by(MODELS[name])):
            return MODELS[name]
    unused = next(each for each in given if each not in used_by(MODELS[candidates[0]]))
    users = ", ".join(name for name, model in MODELS.items() if unused in used_by(model))
    raise SettingError(
        f"The {candidates[0]} model does not use {unused.name}. The models that do: {users}."
    )


def idle_notes(given: Settings, settings: Settings) -> Iterator[str]:
    """Of each setting given that the others in force leave idle, as a linear kernel does σ."""
    declared = MODELS[settings[MODEL]].settings
    for idle in (each for each in declared if each in given and not each.when(settings)):
        for choice in (each for each in declared if isinstance(each, Choice)):
            tried = {name: settings.updated({choice.name: name}) for name in choice.options}
            if options := [name for name in tried if idle.when(tried[name])]:
                yield (
                    f"{idle.name} has no effect when {choice.name} is {settings[choice]:.60}. "
                    f"To use it, set {choice.name} to {' or '.join(options)}."
                )
