"""The scene being worked on, with its undo history and the file that it came from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from explorer.models.catalogue import MODEL, MODEL_SETTINGS
from explorer.models.settings import Effect, Settings
from explorer.plots.catalogue import SETTINGS
from explorer.scene.changes import AXIS_SETTINGS, change
from explorer.scene.formats.overwriting import Stamp, stamp_of
from explorer.scene.lessons.lesson import Step, Work
from explorer.scene.lessons.marking import record_of
from explorer.scene.lessons.steps import at_step, begun, free_since
from explorer.scene.scene import Box, Scene
from explorer.scene.sources import is_scene_file
from explorer.ui.engine.fit_schedule import Change
from explorer.ui.engine.throttle import Throttle

MOST_UNDO = 200
LOCKED = "The points are locked in this step."
NOT_OFFERED = "This step does not let you change that. Whole app does."


@dataclass(eq=False)
class Origin:
    """Where a piece of work came from, and where it is saved."""

    path: Path | None  # its scene file
    saved: Scene | None  # as last opened or saved; None for work that never was
    stamp: Stamp | None = None  # of the scene file, as last opened or saved
    data_file: Path | None = None  # the file that its table was read from

    @classmethod
    def of(cls, scene: Scene, path: Path | None) -> "Origin":
        """For a scene that has just been read from a scene file, a data file or neither."""
        if path and is_scene_file(path):
            return cls(path, scene, stamp_of(path))
        return cls(None, scene, data_file=path)

    def differs(self, scene: Scene) -> bool:
        """Whether the scene has unsaved changes. A change of view or of step does not count."""
        if self.saved is None:
            return True
        work = replace(self.saved.work, at=scene.work.at)
        unchanged = [replace(self.saved, work=work)]
        if scene.lesson and scene.lesson is self.saved.lesson:
            unchanged.append(begun(scene.lesson, work))
        return all(replace(each, view=scene.view) != scene for each in unchanged)


class Document(QObject):
    changed = Signal(Change)
    shelving = Signal(object)  # a scene that is about to be replaced, and that needs a draft
    relabelled = Signal()  # it has been saved, so its name or its modified mark may have changed
    refused = Signal(str)  # why the lesson's step did not allow an edit

    def __init__(self, scene: Scene, path: Path | None, parent: QObject) -> None:
        super().__init__(parent)
        self.scene, self.origin = scene, Origin.of(scene, path)
        self.history = QUndoStack(self)
        self.history.setUndoLimit(MOST_UNDO)
        self.in_gesture = False
        self.throttle = Throttle(self)
        self.authoring = False  # the lesson is being edited, so its step limits nothing
        self.whole_app = False  # it is on show, though the lesson's step may need less
        self._gesture_edit: _Edit | None = None  # the edit that the present gesture extends
        self._kept: dict[int, Scene] = {}  # the student's own scenes, by their `free_since`

    @property
    def modified(self) -> bool:
        return self.origin.differs(self.scene)

    @property
    def guide(self) -> Step | None:
        """The lesson's step, while the window shows only what it needs."""
        step = None if self.whole_app or self.authoring else self.scene.step
        return step if step and step.controls is not None else None

    def shows(self, part: str) -> bool:
        """Whether the window shows this one of the parts that a lesson's step can leave out."""
        return self.guide is None or self.guide.shows(part)

    def offers(self, names: Iterable[str]) -> bool:
        """Whether these settings may be changed. One that only affects a plot always may."""
        step = self.guide
        return step is None or all(step.allows(name) for name in names if name in MODEL_SETTINGS)

    def show_whole_app(self, whole: bool) -> None:
        if whole != self.whole_app:
            self.whole_app = whole
            self.changed.emit(Change())

    def set_authoring(self, authoring: bool) -> None:
        if authoring != self.authoring:
            self.authoring = authoring
            self.changed.emit(Change())

    def note(self, work: Work) -> None:
        """Record the student's work. This is not an edit, so Undo does not take a tick away."""
        if work != self.scene.work:
            self.scene = replace(self.scene, work=work)
            self.changed.emit(Change())

    def reveal(self, revealed: bool) -> None:
        """Let the plots show the answer to the step's question, or withhold it again."""
        if revealed != self.scene.revealed:
            self.scene = replace(self.scene, revealed=revealed)
            self.changed.emit(Change())

    def edit(self, scene: Scene, name: str) -> None:
        """Change the points, the pins or the lesson."""
        self._record(scene, name, Effect.CONTINUE, keeps_view=True)

    def amend(self, scene: Scene, name: str) -> None:
        """An edit such as a keystroke, which joins the last step of Undo if that has its name."""
        history = self.history
        last = history.command(history.index() - 1)
        if isinstance(last, _Edit) and last.text() == name and not history.canRedo():
            last.after = scene
            self._restore(scene, self.origin, last.effect)
        else:
            self.edit(scene, name)

    def switch(self, scene: Scene, name: str) -> None:
        """Make an edit that may change the view too, so that Undo brings the view back."""
        if self.offers(_changed(self.scene.settings, scene.settings, MODEL_SETTINGS)):
            self._record(scene, name, Effect.CONTINUE, keeps_view=False)
        else:
            self.refused.emit(NOT_OFFERED)

    def set(self, changes: Mapping[str, object], name: str = "") -> None:
        """Change settings. None restores a default."""
        values = {
            key: None if value is None else SETTINGS[key].parse(value)
            for key, value in changes.items()
        }
        before, after = self.scene.settings, self.scene.settings.updated(values)
        changed = _changed(before, after, values)
        if not self.offers(changed):
            self.refused.emit(NOT_OFFERED)
        elif after != before:
            effect = max((SETTINGS[key].effect for key in values), key=list(Effect).index)
            name = name or f"change {SETTINGS[next(iter(values))].label}"
            keeps_view = not {MODEL.name, *AXIS_SETTINGS} & set(values)
            scene, step = change(self.scene, values, SETTINGS.values()), self.scene.step
            # A locked step may still offer a setting that makes its data again, such as the seed.
            offered = bool(step and step.controls and all(map(step.allows, changed)))
            self._record(scene, name, effect, keeps_view, may_change_points=offered)

    def open(self, scene: Scene, name: str, origin: Origin) -> None:
        """Switch to another scene. Undo brings this one back, with its file."""
        self.end_gesture()
        self.history.push(_Edit(self, name, scene, origin, Effect.REPLAY, keeps_view=False))

    def go_to_step(self, index: int) -> None:
        """Go to a step of the lesson, if there is one. Undo brings back the scene that is left.

        A student finds a step with the whole app as they left it. Its author finds it as recorded.
        """
        scene, lesson = self.scene, self.scene.lesson
        if not lesson or index == scene.work.at or not 0 <= index < len(lesson.steps):
            return
        work = replace(scene.work, at=index)
        if self.authoring:
            after = begun(lesson, work)
        else:
            here, there = free_since(lesson, scene.work.at), free_since(lesson, index)
            if here is not None:
                self._kept[here] = scene
            kept = None if there is None else self._kept.get(there)
            after = replace(kept, work=work) if kept else at_step(scene, index)
        if after.table is not scene.table and record_of(scene).changes.table is not None:
            self.shelving.emit(scene)  # points that were drawn in the step must survive quitting
        self.open(after, f"go to step {index + 1}", self.origin)

    def start_lesson_again(self) -> None:
        assert self.scene.lesson
        self._kept.clear()
        fresh = begun(self.scene.lesson, Work(self.scene.work.name))
        self.open(fresh, "start the lesson again", self.origin)

    def look(self, dragging: bool = False, **view: object) -> None:
        """Change the view. This is not an edit, so it adds no step to Undo."""
        self.scene = self.scene.with_view(**view)
        self.changed.emit(Change(dragging=dragging))

    def hold_box(self, box: Box) -> None:
        """Keep the canvases at these limits, if they would otherwise follow the edited points."""
        if self.scene.view.box is None:
            self.look(box=box)

    def begin_gesture(self) -> None:
        """All edits until `end_gesture` become one step of Undo."""
        self.end_gesture()
        self.in_gesture = True

    def drag(self, edit: Callable[[], None]) -> None:
        """Make an edit that the next one supersedes. In a gesture, only one a frame is made."""
        if self.in_gesture:
            self.throttle.submit(edit)
        else:
            edit()

    def end_gesture(self) -> None:
        self.throttle.flush()
        was_in, edit = self.in_gesture, self._gesture_edit
        self.in_gesture, self._gesture_edit = False, None
        if was_in:
            self.changed.emit(Change(edit.effect if edit else Effect.CONTINUE, released=True))

    def mark_saved(self, origin: Origin, scene: Scene, path: Path, stamp: Stamp | None) -> None:
        origin.saved, origin.path, origin.stamp = scene, path, stamp
        self.relabelled.emit()

    def _record(
        self,
        scene: Scene,
        name: str,
        effect: Effect,
        keeps_view: bool,
        may_change_points: bool = False,
    ) -> None:
        if scene is self.scene:
            return
        step = None if self.authoring else scene.step
        locked = step and step.locked and step is self.scene.step
        if locked and scene.table is not self.scene.table and not may_change_points:
            self.refused.emit(LOCKED)
            return
        if self._gesture_edit:
            self.scene = self._gesture_edit.after = scene
            self.changed.emit(Change(effect, dragging=True))
        else:
            edit = _Edit(self, name, scene, self.origin, effect, keeps_view)
            self.history.push(edit)
            self._gesture_edit = edit if self.in_gesture else None

    def _restore(self, scene: Scene, origin: Origin, effect: Effect) -> None:
        if origin is not self.origin or scene.lesson is not self.scene.lesson:
            self._kept.clear()
        self.scene, self.origin, self._gesture_edit = scene, origin, None
        self.changed.emit(Change(effect))


def _changed(before: Settings, after: Settings, names: Iterable[str]) -> list[str]:
    return [name for name in names if before[SETTINGS[name]] != after[SETTINGS[name]]]


class _Edit(QUndoCommand):
    def __init__(
        self,
        document: Document,
        name: str,
        after: Scene,
        origin: Origin,
        effect: Effect,
        keeps_view: bool,
    ) -> None:
        super().__init__(name)
        self.after, self.effect = after, effect
        self._document, self._before = document, document.scene
        self._origins = document.origin, origin
        self._keeps_view = keeps_view
        self._keeps_ticks = self._before.lesson is after.lesson and (
            self._before.work.steps == after.work.steps
        )
        self._done_before = False

    def redo(self) -> None:
        self._apply(self.after, self._origins[1], self._keeps_view and self._done_before)
        self._done_before = True

    def undo(self) -> None:
        if self.after.lesson and self._document.scene.step is self.after.step:
            # Redo then brings back the ticks that were earned after this edit.
            self.after = replace(self.after, work=self._document.scene.work)
        self._apply(self._before, self._origins[0], self._keeps_view)

    def _apply(self, scene: Scene, origin: Origin, keep_view: bool) -> None:
        if keep_view:  # so that Undo does not take back a zoom
            scene = replace(
                scene, view=replace(self._document.scene.view, picked=scene.view.picked)
            )
        if scene.lesson and self._keeps_ticks and self._done_before:
            scene = replace(scene, work=replace(self._document.scene.work, at=scene.work.at))
        self._document._restore(scene, origin, self.effect)
