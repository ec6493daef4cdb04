"""Which goals have been met, judged behind the window and remembered between runs."""

import hashlib
from functools import partial

from PySide6.QtCore import QObject, QSettings, Signal

from explorer.errors import SettingError
from explorer.models.fit import Fit
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.scene.lessons import goals
from explorer.scene.scene import Goal, Lesson, Scene
from explorer.ui.document import Document
from explorer.ui.engine.solver import Solver
from explorer.ui.engine.worker import Report, Worker

KEYS = goals.keys_for(SETTINGS, PLOTS)
GROUP = "lessons"


def fault_in(condition: str) -> str:
    """Why it cannot be judged, or nothing."""
    try:
        goals.parse(condition, KEYS)
    except SettingError as error:
        return str(error)
    return ""


class Record(QObject):
    changed = Signal()

    def __init__(self, document: Document, solver: Solver, memory: QSettings) -> None:
        super().__init__(document)
        self._document, self._solver, self._memory = document, solver, memory
        self.worker = Worker(self)
        self.worker.reported.connect(self._receive)
        document.changed.connect(self._judge)
        solver.changed.connect(self._judge)

    def earned(self, lesson: Lesson, goal: Goal) -> bool:
        return self._memory.contains(_entry(lesson, goal))

    def share_done(self, lesson: Lesson) -> float:
        return sum(self.earned(lesson, goal) for goal in lesson.goals) / max(len(lesson.goals), 1)

    def forget(self) -> None:
        self.worker.cancel()
        self._memory.remove(GROUP)
        self.changed.emit()

    def _judge(self) -> None:
        scene, fit = self._document.scene, self._solver.fit
        lesson = scene.lesson
        if lesson and fit and not self._solver.busy:
            remaining = [goal for goal in lesson.goals if not self.earned(lesson, goal)]
            if remaining:
                self.worker.call(partial(_met, remaining, scene, fit), lesson)

    def _receive(self, report: Report) -> None:
        if report.error:
            raise report.error
        if report.value:
            for goal in report.value:
                self._memory.setValue(_entry(report.ticket, goal), True)
            self.changed.emit()


def _met(remaining: list[Goal], scene: Scene, fit: Fit) -> list[Goal]:
    facts = goals.gather(scene, fit, SETTINGS)
    sound = [goal for goal in remaining if not fault_in(goal.condition)]
    return [goal for goal in sound if goals.is_met(goal.condition, KEYS, facts)]


def _entry(lesson: Lesson, goal: Goal) -> str:
    """A tick survives a change of wording, and follows a lesson wherever its file is put."""
    name = ascii((lesson.title, goal.condition)).encode()
    return f"{GROUP}/{hashlib.sha256(name).hexdigest()[:16]}"
