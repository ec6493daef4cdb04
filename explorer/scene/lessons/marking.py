"""Decides whether a student's record meets a step, for the window and for marking alike."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL_SETTINGS
from explorer.models.fit import Fit
from explorer.models.fitting import fit_table
from explorer.models.settings import Setting
from explorer.scene.changes import generate, is_as_generated
from explorer.scene.lessons import goals
from explorer.scene.lessons.lesson import Changes, Lesson, Record, Step, Work
from explorer.scene.lessons.steps import (
    applied,
    checked_changes,
    difference,
    generate_alike,
    set_up,
)
from explorer.scene.scene import Scene


def is_right(step: Step, answer: float | None) -> bool:
    """Whether this answers a choice or a number. With no answer to compare, any answer does."""
    if answer is None or step.answer is None:
        return answer is not None
    error, tolerance = abs(answer - step.answer), step.tolerance or 0.0
    return error <= tolerance or math.isclose(error, tolerance)  # 2.05 is within 0.05 of 2


def is_done(step: Step, record: Record | None) -> bool:
    """Whether the window ticks a step. A choice may be a prediction, so a wrong one will do."""
    if record is None or step.goal:
        return record is not None
    return record.answer is not None if step.choices else is_right(step, record.answer)


def is_missed(step: Step, record: Record | None) -> bool:
    """Whether a wrong choice was made."""
    answer = record.answer if record and step.choices else None
    return answer is not None and not is_right(step, answer)


def open_question(scene: Scene) -> Step | None:
    """The scene's step, while its question is unanswered. Plots then leave out the answer."""
    step = scene.step
    if step and (step.choices or step.asks_number) and not scene.revealed:
        return None if is_done(step, scene.work.record(scene.work.at)) else step
    return None


def share_done(lesson: Lesson, work: Work) -> float:
    """The share that is done of the steps that ask something."""
    done = [is_done(step, work.record(at)) for at, step in enumerate(lesson.steps) if step.asks]
    return sum(done) / max(len(done), 1)


def record_of(scene: Scene) -> Record:
    """The student's present state, as changes to what the present step set up."""
    assert scene.lesson
    start = set_up(scene.lesson, scene.work.at)
    changes = difference(start, scene)
    if not generate_alike(start.settings, scene.settings) and is_as_generated(scene):
        changes = replace(changes, table=None)  # the settings make it again
    return Record(changes=replace(changes, annotations=None))


@dataclass(frozen=True)
class Marker:
    """Marks records, given every setting and the plots' names: `Marker(SETTINGS, PLOTS)`."""

    declared: Mapping[str, Setting[Any]]
    plots: Collection[str]

    def meets(
        self, lesson: Lesson, index: int, record: Record | None, fit: Fit | None = None
    ) -> bool:
        """Whether the record meets the step. It is fitted again, unless its `fit` is given."""
        step = lesson.steps[index]
        if record is None or not step.goal:
            return record is not None and (not step.asks or is_right(step, record.answer))
        try:
            if self.broken_rule(lesson, index, record):
                return False
            scene = self.scene_of(lesson, index, record)
            facts = goals.gather(
                scene, fit or fit_table(scene.table, scene.fit_settings), self.declared
            )
            return goals.is_met(step.goal, goals.keys_for(self.declared, self.plots), facts)
        except ExplorerError:
            return False

    def broken_rule(self, lesson: Lesson, index: int, record: Record) -> str:
        """A sentence on what the record changes that the step forbids, or an empty string."""
        step, given = lesson.steps[index], set_up(lesson, index).settings
        changes = checked_changes(record.changes, self.declared, self.plots)
        if step.locked and changes.table is not None:
            return "The points were edited, and this step locks them."
        for name, value in changes.settings.items():
            setting = self.declared[name]
            same = (setting.default if value is None else value) == given[setting]
            if name in MODEL_SETTINGS and not (same or self._may_change(step, name, value)):
                return f"“{setting.label}” was changed, and this step does not offer it."
        return ""

    def scene_of(self, lesson: Lesson, index: int, record: Record) -> Scene:
        """The scene that a record stands for, without any changes that the step does not offer."""
        step, start = lesson.steps[index], set_up(lesson, index)
        changes = checked_changes(record.changes, self.declared, self.plots)
        settings = {
            name: value
            for name, value in changes.settings.items()
            if self._may_change(step, name, value)
        }
        scene = applied(start, replace(changes, settings=settings))
        regenerated = not generate_alike(start.settings, scene.settings)
        if regenerated and changes.table is None and start.table.recipe:
            table = generate(start.table.recipe, scene.settings)
            scene = applied(scene, Changes(view=changes.view, table=table))
        return scene

    def _may_change(self, step: Step, name: str, value: object) -> bool:
        """A setting may also go back to its default because a control on offer outdates it."""
        outdated = value is None and any(map(step.allows, self.declared[name].outdated_by))
        return step.allows(name) or outdated
