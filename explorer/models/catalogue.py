"""Registers models, kernels and optimisers, and chooses the model for some data."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from explorer.data.dataset import Task
from explorer.data.table import Column, Table
from explorer.errors import ExplorerError, SettingError
from explorer.models import function, kmeans
from explorer.models.common import DATA_SETTINGS, SEED, TASK, Y_COLUMN
from explorer.models.estimators import builtin as estimators
from explorer.models.fit import Fit
from explorer.models.kernels import kernel_pca
from explorer.models.kernels.settings import add_kernel
from explorer.models.model import Model
from explorer.models.optimising import add_optimiser
from explorer.models.regression import linear, logistic
from explorer.models.settings import Choice, Effect, Setting, Settings
from explorer.models.svm import classifier as svm
from explorer.models.svm import svr
from explorer.models.unlisted import Catalogue
from explorer.numerics.kernels.kernel import Kernel
from explorer.numerics.optimise.optimisers import Optimiser

MODELS = Catalogue(lambda model: {model.name: model})
_titles = Catalogue(lambda model: {model.name: model.title})


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelChoice(Choice):
    def _parse(self, value: Any) -> str:
        """The model's own name is returned, since that keeps an unlisted model alive."""
        return MODELS[super()._parse(value)].name


def _own_settings(model: Model) -> dict[str, Setting[Any]]:
    return {each.name: each for each in model.settings}


MODEL = ModelChoice(
    "model",
    label="model",
    default=None,
    options=_titles,
    bare=True,
    effect=Effect.REPLAY,
    help="What to fit. By default the first model that suits y and uses every setting given.",
)
# By name. MODEL_SETTINGS are those that affect a fit, and SETTINGS adds those of the plots.
MODEL_SETTINGS = Catalogue(_own_settings)
SETTINGS = Catalogue(_own_settings)
# Of every model, by name.
HYPERPARAMETER_TITLES = Catalogue(
    lambda model: {each.name: each.title for each in model.hyperparameters}
)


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
    found = (model for model in MODELS.values() if any(map(test, model.forms)))
    return tuple(model.name for model in sorted(found, key=lambda model: -model.priority))


def models_of(task: Task) -> tuple[str, ...]:
    return _models_of(task, *MODELS.values())


@lru_cache(maxsize=8)
def _models_of(task: Task, *_registered: Model) -> tuple[str, ...]:
    """Every fit asks for this. The registered models only key the cache."""
    return models_where(lambda model: model.task is task)


def task_of(target: Column | None) -> Task:
    if target is None:
        return Task.UNLABELLED
    return Task.CLASSES if target.holds_classes() else Task.NUMBERS


@lru_cache(maxsize=4)  # every part of the window asks, and a long y takes time to read
def _usual_task(table: Table, y: str) -> Task:
    if y:
        return task_of(table.columns[table.find(y)])
    if table.drawn and not table.columns[-1].values.any():
        return Task.NUMBERS  # all points are of one class, so they read as (x, y)
    return task_of(None if table.target is None else table.columns[table.target])


def models_for(table: Table, settings: Settings) -> tuple[str, ...]:
    return models_of(_usual_task(table, settings[Y_COLUMN]))


def model_for(table: Table, settings: Settings) -> Model:
    """The model named, in its form for the `task` that is set or that the table's y suggests."""
    model = MODELS[settings[MODEL]]
    if model.regressor is None:
        return model
    if TASK in settings:
        return model.for_task(Task(settings[TASK]))
    if table.drawn and not settings[Y_COLUMN]:
        classes = table.columns[-1].values
        return model if (classes != classes[:1]).any() else model.regressor
    try:
        return model.for_task(_usual_task(table, settings[Y_COLUMN]))
    except ExplorerError:  # there is no such y, which the fit will report
        return model


def model_of(fit: Fit) -> Model:
    return MODELS[fit.settings[MODEL]].for_data(fit.data)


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
for _model in estimators.MODELS:
    register_model(_model)
