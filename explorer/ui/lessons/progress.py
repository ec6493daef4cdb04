"""Checks a lesson's goals in the background, and remembers between runs which have been met."""

import hashlib
from functools import partial

from PySide6.QtCore import QObject, QSettings, Signal

from explorer.errors import SettingError
from explorer.models.fit import Fit
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.scene.lessons import goals
from explorer.scene.lessons.lesson import Lesson, Step
from explorer.scene.scene import Scene
from explorer.ui.document import Document
from explorer.ui.engine.solver import Solver
from explorer.ui.engine.worker import Report, Worker

KEYS = goals.keys_for(SETTINGS, PLOTS)
GROUP = "lessons"


def condition_error(condition: str) -> str:
    """The reason why a goal's condition is not valid, or an empty string if it is valid."""
    try:
        goals.parse(condition, KEYS)
    except SettingError as error:
        return str(error)
    return ""


class LessonProgress(QObject):
    changed = Signal()

    def __init__(self, document: Document, solver: Solver, memory: QSettings) -> None:
        super().__init__(document)
        self._document, self._solver, self._memory = document, solver, memory
        self.worker = Worker(self)
        self.worker.reported.connect(self._receive)
        document.changed.connect(self._check_goals)
        solver.changed.connect(self._check_goals)

    def is_met(self, lesson: Lesson, goal: Step) -> bool:
        return self._memory.contains(_entry(lesson, goal))

    def share_done(self, lesson: Lesson) -> float:
        return sum(self.is_met(lesson, goal) for goal in lesson.steps) / max(len(lesson.steps), 1)

    def forget(self) -> None:
        self.worker.cancel()
        self._memory.remove(GROUP)
        self.changed.emit()

    def _check_goals(self) -> None:
        scene, fit = self._document.scene, self._solver.fit
        lesson = scene.lesson
        if lesson and fit and not self._solver.busy:
            remaining = [goal for goal in lesson.steps if not self.is_met(lesson, goal)]
            if remaining:
                self.worker.call(partial(_met, remaining, scene, fit), lesson)

    def _receive(self, report: Report) -> None:
        if report.error:
            raise report.error
        if report.value:
            for goal in report.value:
                self._memory.setValue(_entry(report.ticket, goal), True)
            self.changed.emit()


def _met(remaining: list[Step], scene: Scene, fit: Fit) -> list[Step]:
    facts = goals.gather(scene, fit, SETTINGS)
    valid = [goal for goal in remaining if not condition_error(goal.goal)]
    return [goal for goal in valid if goals.is_met(goal.goal, KEYS, facts)]


def _entry(lesson: Lesson, goal: Step) -> str:
    """The key under which a met goal is stored.

    It depends only on the lesson's title and the goal's condition, so the goal stays met if its
    wording changes or the lesson's file is moved.
    """
    name = ascii((lesson.title, goal.goal)).encode()
    return f"{GROUP}/{hashlib.sha256(name).hexdigest()[:16]}"
