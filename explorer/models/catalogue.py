"""Registers models, kernels and optimisers, and chooses the model for some data."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from explorer.data.dataset import Task
from explorer.data.table import Column, Table
from explorer.errors import SettingError
from explorer.models import function, kernel_pca, kmeans
from explorer.models.common import DATA_SETTINGS, SEED, Y_COLUMN
from explorer.models.kernel_settings import add_kernel
from explorer.models.model import Model
from explorer.models.optimising import add_optimiser
from explorer.models.regression import linear, logistic
from explorer.models.settings import Choice, Effect, Setting, Settings
from explorer.models.svm import classifier as svm
from explorer.models.svm import svr
from explorer.numerics.kernels.kernel import Kernel
from explorer.numerics.optimise.optimisers import Optimiser

MODELS: dict[str, Model] = {}
_titles: dict[str, str] = {}
MODEL = Choice(
    "model",
    label="model",
    default=None,
    options=_titles,
    bare=True,
    effect=Effect.REPLAY,
    help="What to fit. By default the first model that suits y and uses every setting given.",
)
# By name. MODEL_SETTINGS are those that affect a fit, and SETTINGS adds those of the plots.
MODEL_SETTINGS: dict[str, Setting[Any]] = {}
SETTINGS: dict[str, Setting[Any]] = {}
HYPERPARAMETER_TITLES: dict[str, str] = {}  # of every model, by name


def declare(settings: Iterable[Setting[Any]]) -> None:
    """Make settings known by their names. Two that share a name would share a value."""
    known = dict(SETTINGS)  # so that a refusal declares none of them
    for setting in settings:
        if known.setdefault(setting.name, setting) is not setting:
            raise ValueError(f"Two settings are called {setting.name!r}. Rename one, or share it.")
    SETTINGS.update(known)


def register_model(model: Model) -> None:
    if model.name in MODELS:
        raise ValueError(f"Two models are called {model.name!r}. Rename one.")
    _declare_for(model)
    MODELS[model.name], _titles[model.name] = model, model.title


def register_kernel(name: str, kind: type[Kernel]) -> None:
    add_kernel(name, kind, declare)
    _declare_for(*MODELS.values())


def register_optimiser(name: str, optimiser: Optimiser) -> None:
    add_optimiser(name, optimiser)
    _declare_for(*MODELS.values())


def _declare_for(*models: Model) -> None:
    for model in models:
        declare(used_by(model))
        MODEL_SETTINGS.update({setting.name: setting for setting in used_by(model)})
        HYPERPARAMETER_TITLES.update({each.name: each.title for each in model.hyperparameters})


def used_by(model: Model) -> tuple[Setting[Any], ...]:
    """Every setting that affects a model's fit."""
    return (MODEL, *model.settings, *((SEED,) if model.task is Task.NO_DATA else DATA_SETTINGS))


def models_where(test: Callable[[Model], bool]) -> tuple[str, ...]:
    """The names of the models that pass a test, in order of preference."""
    found = sorted(filter(test, MODELS.values()), key=lambda model: -model.priority)
    return tuple(model.name for model in found)


def models_of(task: Task) -> tuple[str, ...]:
    return models_where(lambda model: model.task is task)


def suited_to(target: Column | None) -> tuple[str, ...]:
    """The models for this y, in order of preference."""
    if target is None:
        return models_of(Task.UNLABELLED)
    return models_of(Task.CLASSES if target.holds_classes() else Task.NUMBERS)


def models_for(table: Table, settings: Settings) -> tuple[str, ...]:
    if settings[Y_COLUMN]:
        return suited_to(table.columns[table.find(settings[Y_COLUMN])])
    if table.drawn and not table.columns[-1].values.any():
        return models_of(Task.NUMBERS)  # all points are of one class, so they read as (x, y)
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
    """A note for each given setting that has no effect, such as σ under a linear kernel."""
    declared = MODELS[settings[MODEL]].settings
    for idle in (each for each in declared if each in given and not each.when(settings)):
        for choice in (each for each in declared if isinstance(each, Choice)):
            tried = {name: settings.updated({choice.name: name}) for name in choice.options}
            if options := [name for name in tried if idle.when(tried[name])]:
                yield (
                    f"{idle.name} has no effect when {choice.name} is {settings[choice]:.60}. "
                    f"To use it, set {choice.name} to {' or '.join(options)}."
                )


for _module in linear, logistic, svm, svr, kmeans, kernel_pca, function:
    register_model(_module.MODEL)
