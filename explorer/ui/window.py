"""The main window, which creates its parts, connects them and runs the toolbar's commands."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent, QShortcut
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QMainWindow,
    QMessageBox,
    QPlainTextEdit,
)

from explorer.errors import ExplorerError
from explorer.models.fit import Fit
from explorer.render.export.offscreen import Snapshot
from explorer.scene import edits, pins
from explorer.scene.scene import Scene
from explorer.ui.arrangement import Arrangement
from explorer.ui.canvas.annotating import Annotating
from explorer.ui.canvas.card import Card
from explorer.ui.canvas.gestures import ToolState
from explorer.ui.canvas.live_canvas import LiveCanvas
from explorer.ui.canvas.pointer import Pointer
from explorer.ui.document import Document
from explorer.ui.engine.playback import INSTANT
from explorer.ui.engine.redraw_scheduler import RedrawScheduler
from explorer.ui.engine.solver import Solver
from explorer.ui.engine.worker import Background
from explorer.ui.export.finished import surely_finished
from explorer.ui.files.files import Files
from explorer.ui.files.greeting import greet
from explorer.ui.files.quitting import Quitting
from explorer.ui.keyboard.enter_key import EnterKey
from explorer.ui.keyboard.help import help_dialog
from explorer.ui.keyboard.tab_order import order_tab_stops, scroll_to_focus
from explorer.ui.panel.panel import Panel
from explorer.ui.style import Style
from explorer.ui.timeline import Timeline
from explorer.ui.toast import Toast
from explorer.ui.toolbar import Toolbar
from explorer.ui.widgets import finish_typing

if TYPE_CHECKING:
    from explorer.ui.export.exporter import Exporter
    from explorer.ui.lessons.guidance import Guidance
    from explorer.ui.lessons.lessons import Lessons
    from explorer.ui.table.points import PointsTable
    from explorer.ui.teaching.teaching import Teaching


class Window(QMainWindow):
    closed = Signal()

    def __init__(
        self, scene: Scene, memory: QSettings, path: Path | None = None, instant: bool = False
    ) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._memory = memory
        self.appearance, self.tool_state = Style(self, memory), ToolState()
        self.appearance.apply()
        self.document = Document(scene, path, self)
        self.solver = Solver(self.document)
        self.playback = self.solver.playback
        self.playback.speed = INSTANT if instant else 1.0
        self.cards = [Card(place, self.document) for place in range(3)]
        self._pointers = [Pointer(card, self.document, self.tool_state) for card in self.cards]
        self.scheduler = RedrawScheduler(self.cards, self.document, self.solver)
        self.files = Files(self, self.document, memory)
        self.quitting = Quitting(self, self.files, self.document)
        self.panel = Panel(self.document, self.appearance)
        self.timeline = Timeline(self.solver)
        self.toolbar = Toolbar(
            self, self, self.document, self.files, self.appearance, self.tool_state
        )
        self.addToolBar(self.toolbar)
        self.arrangement = Arrangement(self)
        self.toast = Toast(self, self.timeline.bar, self.arrangement.area)
        self._annotating = [Annotating(card, self.document) for card in self.cards]
        for each in self._annotating:
            each.said.connect(self.toast.say)
        QShortcut("A", self).activated.connect(lambda: self._annotated().add_note())
        EnterKey(self)
        self._parts: list[Background] = [
            self.files,
            self.solver,
            self.scheduler,
            self.panel.formulas,
        ]
        self.problem: QMessageBox | None = None
        self._lesson_shown: object = None
        self.setWindowIcon(QIcon("icons:ml-explorer.svg"))
        self.scheduler.shown.connect(self._follow_figures)
        self.appearance.changed.connect(self._restyle)
        self.document.changed.connect(self._follow_scene)
        self.document.relabelled.connect(self._follow_scene)
        self.files.said.connect(self.toast.say)
        self.document.refused.connect(self.toast.say)
        self.files.failed.connect(self.complain)
        self._restyle()
        self.solver.restart()
        self.document.look()

    # These are imported and made at first use, so that the window is up sooner.

    @cached_property
    def exporter(self) -> "Exporter":
        from explorer.ui.export.exporter import Exporter

        exporter = Exporter(self, self.files.data_files, self.files.folder)
        exporter.done.connect(self.toast.say)
        exporter.settings_chosen.connect(self.document.set)
        self.quitting.watch(exporter)
        exporter.failed.connect(self.complain)
        self._parts.append(exporter)
        return exporter

    @cached_property
    def lessons(self) -> "Lessons":
        from explorer.ui.lessons.lessons import Lessons

        lessons = Lessons(self.document, self.solver, self.appearance, self._memory)
        lessons.opening.connect(self.files.open_scene)
        lessons.turned.connect(self.arrangement.choose_drawer)
        lessons.left.connect(self._close_lessons)
        lessons.saving.connect(self.files.save)
        self._parts.append(lessons)
        self.arrangement.area.lessons.hold(lessons)
        QTimer.singleShot(0, self, lessons.resume)
        return lessons

    @cached_property
    def guidance(self) -> "Guidance":
        from explorer.ui.lessons.guidance import Guidance

        return Guidance(self)

    @cached_property
    def table(self) -> "PointsTable":
        from explorer.ui.table.points import PointsTable

        table = PointsTable()
        table.edited.connect(self.document.edit)
        self.arrangement.area.table.hold(table)
        return table

    @cached_property
    def teaching(self) -> "Teaching":
        from explorer.ui.teaching.teaching import Teaching

        teaching = Teaching(
            self, self.document, self.solver, self.scheduler, self.files, self.appearance
        )
        teaching.changed.connect(self._follow_teaching)
        # Made while the teacher writes, so that Done and Present do not have to wait for it.
        teaching.editor_shown.connect(lambda: self.guidance)
        self._parts.append(teaching)
        self.arrangement.area.editor.hold(teaching.editor)
        return teaching

    @property
    def presenting(self) -> bool:
        return "teaching" in vars(self) and self.teaching.presenting

    @property
    def idle(self) -> bool:
        """Whether nothing is being computed, drawn or played."""
        return all(part.idle for part in self._parts) and not self.playback.playing

    @property
    def canvases(self) -> list[LiveCanvas]:
        """Every canvas on show. There may be none."""
        return [canvas for card in self.cards if card.on_show for canvas in card.canvases]

    @property
    def present_fit(self) -> Fit | None:
        """The fit of the scene as it is now, or None while that is still being computed."""
        return None if self.solver.busy else self.solver.fit

    def greet(self, resume: bool) -> None:
        greet(self, self._memory, resume)

    def complain(self, message: str, details: str = "") -> None:
        if self.problem and self.problem.isVisible():
            return
        if self.problem:
            self.problem.deleteLater()
        self.problem = QMessageBox(QMessageBox.Icon.NoIcon, "ML Explorer", "", parent=self)
        self.problem.setTextFormat(Qt.TextFormat.PlainText)
        self.problem.setText(message)
        self.problem.setDetailedText(details)
        self.problem.open()

    def clear(self) -> None:
        if canvases := self.canvases:
            self.document.hold_box(canvases[0].slice.box)
        self.document.edit(edits.clear(self.document.scene), "clear")

    def pin(self) -> None:
        try:
            if fit := self.present_fit:
                self.document.edit(pins.pinned(self.document.scene, fit), "pin")
                self.toast.say("Pinned. Change the model or a setting, and compare.")
        except ExplorerError as error:
            self.toast.say(str(error))

    def reset_views(self) -> None:
        for pointer in self._pointers:
            pointer.reset_view()

    def toggle_lessons(self) -> None:
        if self.document.authoring:
            self.teaching.close_editor()
        self.toolbar.table.setChecked(False)
        self.arrangement.choose_drawer()
        if self.toolbar.lessons.isChecked() and self.lessons.browsing:
            self.lessons.gallery.setFocus()

    def toggle_table(self) -> None:
        self.toolbar.lessons.setChecked(False)
        self.arrangement.choose_drawer()

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def add_step(self) -> None:
        self.teaching.add_step()

    def edit_steps(self) -> None:
        self.teaching.open_editor()

    def present(self) -> None:
        self.teaching.presenter.begin()

    def save_handout(self) -> None:
        self.teaching.homework.save_handout()

    def mark_files(self) -> None:
        self.teaching.homework.mark_files()

    def reveal_data(self) -> None:
        self.panel.reveal_data()

    def show_help(self) -> None:
        help_dialog(self).show()

    def export_picture(self) -> None:
        self.exporter.export_picture(self._snapshots())

    def copy_picture(self) -> None:
        self.exporter.copy(self._snapshots()[0])

    def export_text(self, suffix: str) -> None:
        self.playback.seek(self.playback.count - 1)  # it is the finished fit that is written
        self.exporter.export_text(suffix, self.document.scene, self.present_fit)

    def event(self, event: QEvent) -> bool:
        """Ctrl+Backspace in a text box and Home in a list have their usual meanings."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            focus, key = self.focusWidget(), event.key()
            deleting = isinstance(focus, QLineEdit | QPlainTextEdit) and key == Qt.Key.Key_Backspace
            if deleting or (isinstance(focus, QAbstractItemView) and key == Qt.Key.Key_Home):
                event.accept()
                return True
        return super().event(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        order_tab_stops(self)
        moved = super().focusNextPrevChild(forwards)
        scroll_to_focus(self)
        return moved

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, which would take the key from a button that has the focus.
        if event.key() == Qt.Key.Key_Space:
            self.timeline.toggle()
        elif event.key() == Qt.Key.Key_F2:  # nor this, which edits a cell in the table
            self._annotated().edit_title()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        event.setAccepted(self.files.take(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing(self)
        self._memory.setValue("geometry", self.saveGeometry())
        if not self.quitting.may_close():
            event.ignore()
            return
        self.playback.seek(self.playback.index)
        for part in self._parts:
            part.stop()
        event.accept()
        self.closed.emit()

    def _annotated(self) -> Annotating:
        return max(self._annotating, key=lambda each: each.attention)

    def _follow_teaching(self) -> None:
        editing = self.document.authoring
        self.toolbar.setHidden(self.presenting)
        self.toolbar.table.setChecked(False)
        self.toolbar.lessons.setChecked(bool(self.document.scene.lesson) and not editing)
        if self.presenting:
            self.cards[0].setFocus()
            self.document.show_whole_app(False)
        self.arrangement.choose_drawer()
        if "guidance" in vars(self) or self.toolbar.lessons.isChecked():
            self.guidance.follow()

    def _close_lessons(self) -> None:
        self.toolbar.lessons.setChecked(False)
        self.arrangement.choose_drawer()

    def _restyle(self) -> None:
        for card in self.cards:
            card.theme, card.magnification = self.appearance.theme, self.appearance.magnification
            card.arrange()
        self.timeline.refresh()

    def _follow_scene(self) -> None:
        document = self.document
        path, lesson = document.origin.path, document.scene.lesson
        name = path.name if path else lesson.title if lesson else document.scene.table.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – ML Explorer")
        self.setWindowModified(document.modified)
        opened, self._lesson_shown = lesson and lesson is not self._lesson_shown, lesson
        writing = "teaching" in vars(self) and self.teaching.editing
        if opened and not writing:
            self.toolbar.lessons.setChecked(True)
            self.toggle_lessons()
            self.guidance.follow()
        self._show_formulas()

    def _follow_figures(self) -> None:
        description = self.scheduler.description
        plots = [card.plot for card in self.cards if card.on_show]
        self.panel.show_hints(plots, self.scheduler.hints)
        self.panel.show_notes(description.notes)
        step = self.document.guide
        readings = [each for each in description.readings if not step or step.reads(each[0])]
        self.panel.readings.show_readings(readings)
        self.panel.caution.show_caution(None if step else description.caution)
        self._show_formulas()
        if self.toolbar.table.isChecked():
            self.table.show_scene(self.document.scene, self.present_fit, self.playback.index)

    def _show_formulas(self) -> None:
        """Skipped during a drag, where an extra line would move the slider being dragged."""
        if not self.document.in_gesture:
            formulas = self.scheduler.description.formulas
            self.panel.formulas.show_formulas(formulas, bool(self.document.scene.lesson))

    def _snapshots(self) -> list[Snapshot]:
        """The plots on show, the one with the keyboard's focus first."""
        cards = sorted(self.cards, key=lambda card: not card.hasFocus())
        snapshots = [
            Snapshot(
                card.plot,
                self.scheduler.export_frame(card),
                card.page.size(),
                self.appearance.theme,
            )
            for card in cards
            if card.on_show
        ]
        fit, playback = self.present_fit, self.playback
        step_chosen = not (playback.playing or playback.at_end)
        if fit and (surely_finished(fit) or step_chosen):
            return snapshots
        return [snapshot.unfitted() for snapshot in snapshots]
