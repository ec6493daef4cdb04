"""The record that makes a model known to the window, the CLI and the API."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias

from explorer.data.dataset import Dataset, Task
from explorer.errors import Remedy
from explorer.models.common import FOLDS
from explorer.models.evaluation.decision import DECISION_SETTINGS
from explorer.models.fit import Fit, Progress
from explorer.models.scripts.plan import Plan
from explorer.models.selection.sweep import Sweep, is_hyperparameter
from explorer.models.settings import Setting, Settings


@dataclass(frozen=True, eq=False)
class Problem:
    """What a model's `solve` is given."""

    data: Dataset
    settings: Settings
    # The last fit, of any model, data or settings. A model may warm-start from it only where the
    # optimum is unique and `iterations` is not set, so that an answer never depends on past edits.
    previous: Fit | None = None
    # Whether anyone will look at the steps. If not, only the first and the last need be kept.
    watched: bool = False
    # Whether the answer is wanted at once, so that no step is taken only for the animation.
    hurried: bool = False
    # Whether a drag is under way. The model may then give a fit whose outcome is `Approximate`,
    # and is asked again when the drag ends.
    dragging: bool = False


def no_formulas(settings: Settings, data: Dataset) -> Sequence[str]:
    return ()


# Gives settings that depend on what is registered, such as the parameters of every kernel.
SettingGroup: TypeAlias = Callable[[], Iterable[Setting[Any]]]
# A model's settings, and its hyperparameters.
Declared: TypeAlias = tuple[tuple[Setting[Any], ...], tuple[Setting[Any], ...]]


@dataclass(frozen=True, eq=False)
class Model:
    """All that the rest of the program knows of a model. Only the first four fields are needed."""

    name: str
    title: str
    task: Task
    solve: Callable[[Problem], Iterator[Fit | Progress]]  # the last one is the finished fit
    _: KW_ONLY
    fit: type[Fit] = Fit  # the class of its fits, from which a plot tells whether it suits
    own_settings: tuple[Setting[Any] | SettingGroup, ...] = ()  # in the panel's order
    # LaTeX, with no live numbers in it.
    formulas: Callable[[Settings, Dataset], Sequence[str]] = no_formulas
    plots: tuple[str, ...] = ()  # what the window opens on: the centre, then the two at the side
    presets: tuple[Remedy, ...] = ()  # buttons that change several settings at once
    # By language: from a fit to the plan of a script that repeats it.
    scripts: Mapping[str, Callable[[Any], Plan]] = field(default_factory=dict)
    sweep: Sweep | None = None  # without one, cross-validation calls `solve` for every candidate
    # For a classifier that minimises a loss of the margin y·g(x): "log", "hinge" or "squared".
    margin_loss: Callable[[Settings], str] | None = None
    short_title: str = ""  # for a pin's label, if the title is long
    # A pin's label gives the first of these that applies. By default, the first hyperparameter.
    headlines: tuple[Setting[Any], ...] = ()
    priority: int = 0  # of the models for one task, the highest is used where none is named
    keeps_classes: bool = False  # it needs no y, but drawn points keep their class colours
    geometric: bool = False  # it works on distances, so drawings and word counts are left unscaled
    group: str = ""  # the heading that it has in the menu of models
    late_imports: bool = False  # its first fit imports a large library, so it is never warmed up
    # A classifier that also fits a numeric y has its regression here, under the same name.
    regressor: "Model | None" = None

    @property
    def forms(self) -> tuple["Model", ...]:
        """The model for each task that it can do."""
        return (self, self.regressor) if self.regressor else (self,)

    def for_task(self, task: Task) -> "Model":
        return self.regressor if self.regressor and task is Task.NUMBERS else self

    def for_data(self, data: Dataset) -> "Model":
        return self.for_task(Task.CLASSES if data.classes else Task.NUMBERS)

    @property
    def settings(self) -> tuple[Setting[Any], ...]:
        """`own_settings`, with each group replaced by its members, and those of its task."""
        return self._declared()[0]

    @property
    def hyperparameters(self) -> tuple[Setting[Any], ...]:
        """The settings that cross-validation can vary, with the one that the sweep runs along last.

        A tie goes to the earliest candidate of the first, then of the next.
        """
        return self._declared()[1]

    def _declared(self) -> Declared:
        """Both are asked for several times in a fit, and change only when a group's members do."""
        members = tuple([tuple(group()) for group in self._groups])
        if members not in self._declarations:
            groups = (each() if callable(each) else [each] for each in self.own_settings)
            deciding = DECISION_SETTINGS if self.task is Task.CLASSES else ()
            every = dict.fromkeys(chain(*groups, deciding, [FOLDS] if self.supervised else []))
            found = filter(is_hyperparameter, every if self.supervised else ())
            along = self.sweep.along if self.sweep else None
            in_order = sorted(found, key=lambda each: each is along)
            self._declarations[members] = tuple(every), tuple(in_order)
        return self._declarations[members]

    @cached_property
    def _groups(self) -> list[SettingGroup]:
        return [each for each in self.own_settings if callable(each)]

    @cached_property
    def _declarations(self) -> dict[object, Declared]:
        return {}

    def hyperparameters_for(self, settings: Settings) -> tuple[Setting[Any], ...]:
        """Those that have an effect under these settings."""
        return tuple(each for each in self.hyperparameters if each.when(settings))

    @property
    def has_data(self) -> bool:
        return self.task is not Task.NO_DATA

    @property
    def supervised(self) -> bool:
        return self.task in (Task.NUMBERS, Task.CLASSES)

    @property
    def opening_plots(self) -> tuple[str, ...]:
        usual = ("predicted", "learning") if self.supervised else ("projection", "timing")
        return self.plots or ("canvas", *usual)
