"""A scene: the data, the settings and the view. Every edit makes a new one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from explorer.data.table import Table
from explorer.models.catalogue import MODEL, model_for, used_by
from explorer.models.common import SKIP, X_COLUMNS, Y_COLUMN
from explorer.models.evaluation.decision import without_decision
from explorer.models.model import Model
from explorer.models.settings import Settings
from explorer.scene.annotations import Annotated
from explorer.scene.lessons.lesson import Lesson, Step, Work


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


@dataclass(frozen=True)
class View:
    plots: tuple[str, ...] = ()  # the centre plot and the two at the side; none: the model's own
    box: Box | None = None  # what the canvas shows; None: all the points
    turn: tuple[float, float] = (-55.0, 24.0)  # the 3-D camera's azimuth and elevation, in degrees
    picked: tuple[int, ...] = ()  # the rows last clicked, two at most, the newest last


@dataclass(frozen=True)
class Pin:
    """A fit kept for comparison, stored as the table and settings that reproduce it."""

    label: str
    table: Table
    settings: Settings


@dataclass(frozen=True)
class Scene:
    table: Table
    settings: Settings  # always names the model; keeps other models' settings for a switch back
    view: View = field(default_factory=View)
    pins: tuple[Pin, ...] = ()
    lesson: Lesson | None = None
    annotations: Annotated = ()
    work: Work = field(default_factory=Work)  # the student's, on the lesson
    # Whether a presenter is showing the step's answer. It is neither saved nor an edit.
    revealed: bool = field(default=False, compare=False)

    @property
    def step(self) -> Step | None:
        """The step of the lesson that is on show."""
        return self.lesson.steps[self.work.at] if self.lesson else None

    @cached_property
    def model(self) -> Model:
        return model_for(self.table, self.settings)

    @cached_property
    def fit_settings(self) -> Settings:
        """Only the settings that affect the fit. With the table, they determine it."""
        return self.settings.only(used_by(self.model))

    @cached_property
    def solver_settings(self) -> Settings:
        """`fit_settings`, without the threshold and the positive class, which need no new fit."""
        return without_decision(self.fit_settings)

    @cached_property
    def layout(self) -> object:
        """The model and its columns. While they are unchanged, an older fit can be shown."""
        table, chosen = self.table, self.settings.only((MODEL, SKIP, X_COLUMNS, Y_COLUMN))
        columns = tuple((column.name, bool(column.labels)) for column in table.columns)
        return table.name, table.drawn, table.target, columns, chosen, self.model.task

    @property
    def plots(self) -> tuple[str, ...]:
        return self.view.plots or self.model.opening_plots

    def with_settings(self, changes: Mapping[str, object]) -> "Scene":
        return replace(self, settings=self.settings.updated(changes))

    def with_view(self, **changes: Any) -> "Scene":
        return replace(self, view=replace(self.view, **changes))
