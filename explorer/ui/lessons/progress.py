"""Judges the present step's goal in the background, and remembers work on the course."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from importlib.resources import files
from typing import NamedTuple

from PySide6.QtCore import QObject, QSettings, Signal

from explorer.errors import ExplorerError, SettingError
from explorer.models.fit import Fit
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.scene.formats.json_text import Node, laid_out
from explorer.scene.formats.lesson_json import work_to_json
from explorer.scene.formats.work_by_id import entries_by_id, outline, record_for
from explorer.scene.lessons import goals
from explorer.scene.lessons.lesson import Lesson, Record, Work
from explorer.scene.lessons.marking import Marker, record_of, share_done
from explorer.scene.scene import Scene
from explorer.ui.document import Document
from explorer.ui.engine.fit_schedule import Cancelled
from explorer.ui.engine.solver import Solver
from explorer.ui.engine.worker import Report, Worker

KEYS = goals.keys_for(SETTINGS, PLOTS)
MARKER = Marker(SETTINGS, PLOTS)
# The groups in the window's memory. Version 1 kept a key for each goal that had been met.
COURSE, VERSION_1 = "course", "lessons"


def condition_error(condition: str) -> str:
    """The reason why a goal's condition is not valid, or an empty string if it is valid."""
    try:
        goals.parse(condition, KEYS)
    except SettingError as error:
        return str(error)
    return ""


class _Stored(NamedTuple):
    """A scene file's `work`, but with each step given by its id."""

    name: str
    at: str | None
    steps: dict[str, object]


class LessonProgress(QObject):
    changed = Signal()  # what is remembered of the course
    judged = Signal()  # `obstacle` has changed

    def __init__(self, document: Document, solver: Solver, memory: QSettings) -> None:
        super().__init__(document)
        self._document, self._solver, self._memory = document, solver, memory
        self.obstacle = ""  # why the present state cannot count towards the goal
        self._names: Mapping[object, str] = {}  # of the course's lessons, by their `_identity`
        self._stored: tuple[Lesson, Work] | None = None
        self.worker = Worker(self)
        self.worker.reported.connect(self._receive)
        document.changed.connect(self._store)
        document.changed.connect(self._judge)
        solver.changed.connect(self._judge)

    def set_course(self, lessons: Mapping[str, Lesson]) -> None:
        self._names = {_identity(lesson): name for name, lesson in lessons.items()}
        self._store()

    def in_course(self, lesson: Lesson) -> str | None:
        """The lesson's name in the course, if it is one of the course's."""
        return self._names.get(_identity(lesson))

    def remembered(self, lesson: Lesson) -> Work:
        """Earlier work on a lesson of the course, and the ticks earned in version 1."""
        stored, ids = self._read(lesson), lesson.ids
        entries = {id: Node(entry) for id, entry in stored.steps.items()}
        work = Work(stored.name, at=ids.index(stored.at) if stored.at in ids else 0)
        for index, step in enumerate(lesson.steps):
            ticked = self._memory.contains(_version_1_key(lesson.title, step.goal))
            try:
                record = record_for(entries, lesson, index)
            except ExplorerError:  # the step's scene has changed, and the state no longer fits it
                record, ticked = None, True
            if record or (step.goal and ticked):
                work = work.with_record(index, record or Record())
        return work

    def share_done(self, lesson: Lesson) -> float:
        finished = self._finishing_keys(lesson)
        if finished and all(map(self._memory.contains, finished)):
            return 1.0
        return share_done(lesson, self.remembered(lesson))

    def forget_lesson(self, lesson: Lesson) -> None:
        ticks = [_version_1_key(lesson.title, step.goal) for step in lesson.steps]
        for key in self._memory_key(lesson), *ticks, *self._finishing_keys(lesson):
            self._memory.remove(key)
        self.changed.emit()

    def forget(self) -> None:
        self.worker.cancel()
        scene = self._document.scene
        if scene.lesson and self.in_course(scene.lesson):
            self._document.note(replace(scene.work, steps=()))
        self._memory.remove(COURSE)
        self._memory.remove(VERSION_1)
        self.changed.emit()

    def _finishing_keys(self, lesson: Lesson) -> list[str]:
        """The keys that version 1 stored for its lesson of the same name, once it was finished."""
        hashes = _version_1_course().get(self.in_course(lesson) or "", ())
        return [f"{VERSION_1}/{each}" for each in hashes]

    def _memory_key(self, lesson: Lesson) -> str:
        """Nothing is ever stored under the key of a lesson that is not in the course."""
        return f"{COURSE}/{self.in_course(lesson)}"

    def _read(self, lesson: Lesson) -> _Stored:
        try:
            stored = Node(json.loads(str(self._memory.value(self._memory_key(lesson)))))
            name, steps = stored["name"].of(str, ""), stored["steps"].mapping()
        except (ValueError, ExplorerError):  # nothing is stored, or it is damaged
            return _Stored("", None, {})
        return _Stored(name, stored["at"].value, steps)

    def _store(self) -> None:
        """Add to what is stored. Work in a file stays there, since it may be someone else's."""
        lesson, work = self._document.scene.lesson, self._document.scene.work
        if lesson is None or work == Work() or self._stored == (lesson, work):
            return
        if self.in_course(lesson) and not self._document.origin.path:
            self._stored = lesson, work
            written = work_to_json(work, lesson)
            entries = entries_by_id(Node(written), outline(lesson))
            steps = self._read(lesson).steps
            steps |= {id: entry.value for id, entry in entries.items()}
            written |= {"at": lesson.ids[work.at], "steps": steps}
            self._memory.setValue(self._memory_key(lesson), "".join(laid_out(written)))
            self.changed.emit()

    def _judge(self) -> None:
        """A tick from version 1 has no recorded state, so its goal is still judged."""
        scene, fit = self._document.scene, self._solver.fit
        unmet = (
            scene.step and scene.step.goal and scene.work.record(scene.work.at) in (None, Record())
        )
        settled = not (self._solver.busy or self._document.in_gesture)
        if not unmet or self._document.authoring:
            self._show_obstacle("")
        elif fit and settled and not isinstance(fit.outcome, Cancelled):
            # A warm-started run is not the one that marking would judge, so it is run again.
            whole = None if self._solver.fits.abridged else fit
            self.worker.call(partial(_judged, scene, whole), scene)

    def _receive(self, report: Report) -> None:
        if report.error:
            raise report.error
        judged, scene = report.ticket, self._document.scene
        # Start again makes another Work, so an answer that arrives after it is dropped.
        if report.finished and judged.lesson is scene.lesson and judged.work is scene.work:
            record, obstacle = report.value
            self._show_obstacle(obstacle)
            if record:
                self._document.note(scene.work.with_record(scene.work.at, record))

    def _show_obstacle(self, obstacle: str) -> None:
        if obstacle != self.obstacle:
            self.obstacle = obstacle
            self.judged.emit()


def _judged(scene: Scene, fit: Fit | None) -> tuple[Record | None, str]:
    """The record of this state if it meets the goal, and any rule of the step that it breaks."""
    assert scene.lesson
    arguments = scene.lesson, scene.work.at, (record := record_of(scene))
    return record if MARKER.meets(*arguments, fit) else None, MARKER.broken_rule(*arguments)


def _identity(lesson: Lesson) -> object:
    """A lesson with the same title and questions as one of the course's is taken to be that one."""
    return lesson.title, *((step.goal, len(step.choices), step.answer) for step in lesson.steps)


def _version_1_key(title: str, condition: str) -> str:
    return f"{VERSION_1}/{hashlib.sha256(ascii((title, condition)).encode()).hexdigest()[:16]}"


@cache
def _version_1_course() -> Mapping[str, Sequence[str]]:
    path = files("explorer.resources") / "progress" / "version-1.json"
    return dict(json.loads(path.read_bytes()))
