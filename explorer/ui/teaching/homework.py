"""Saves a lesson as a handout, and marks the files that students send back."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QProgressDialog, QWidget

from explorer.errors import DataError, ExplorerError
from explorer.grading import marks, pile
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.scene.formats import scene_file
from explorer.scene.formats.overwriting import is_same_file
from explorer.scene.lessons.handout import check_goals, giveaways, handout
from explorer.scene.lessons.lesson import Lesson
from explorer.scene.lessons.marking import Marker
from explorer.ui.document import Document
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.files.destination import PendingFile
from explorer.ui.files.files import Files

MARKER = Marker(SETTINGS, PLOTS)


class Homework(QObject):
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, window: QWidget, document: Document, files: Files) -> None:
        super().__init__(window)
        self._window, self._document, self._files = window, document, files
        self.progress: QProgressDialog | None = None
        self.workers = self.saver, self._marker = Worker(self), Worker(self)
        self.saver.reported.connect(self._saved)
        self._marker.reported.connect(self._marked)

    def save_handout(self) -> None:
        lesson, master = self._document.scene.lesson, self._document.origin.path
        assert lesson
        try:
            check_goals(lesson, MARKER)
        except DataError as error:
            self.failed.emit(str(error))
            return
        write = partial(self._write_handout, lesson, master)
        name = f"{master.stem if master else 'lesson'} handout{scene_file.SUFFIX}"
        pending = PendingFile("handout", scene_file.SUFFIX, write)
        self._files.destination.ask(pending, self._files.folder() / name)

    def mark_files(self) -> None:
        """The open lesson is the master."""
        try:
            lesson = pile.master_lesson(self._document.scene)
        except DataError as error:
            self.failed.emit(str(error))
            return
        kinds = f"Scenes (*{scene_file.SUFFIX});;All files (*)"
        dialog = QFileDialog(
            self._window, "Choose the files to mark", str(self._files.folder()), kinds
        )
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialog.finished.connect(dialog.deleteLater)
        dialog.filesSelected.connect(partial(self._ask_for_output, lesson))
        dialog.open()

    def _write_handout(self, lesson: Lesson, master: Path | None, path: Path) -> None:
        if master and is_same_file(path, master):
            self.failed.emit(
                f"The handout was not saved: it would replace {master.name}, which holds your "
                "answers. Choose another name."
            )
        else:
            self.saver.submit(partial(_save_handout, lesson, path), path)

    def _saved(self, report: Report) -> None:
        if not self._ended_well(report):
            return
        saved = f"Saved {report.ticket.name}, without the answers and takeaways."
        if report.value:
            self.failed.emit("\n\n".join([f"{saved} But students will see this:", *report.value]))
        elif self._document.modified:
            self.said.emit(f"{saved} Save the lesson too: marking needs it.")
        else:
            self.said.emit(saved)

    def _ask_for_output(self, lesson: Lesson, names: Sequence[str]) -> None:
        paths = [Path(name) for name in names]
        pending = PendingFile("marks", ".csv", partial(self._mark, lesson, paths))
        self._files.destination.ask(pending, paths[0].with_name("marks.csv"))

    def _mark(self, lesson: Lesson, paths: list[Path], output: Path) -> None:
        master = self._document.origin.path
        job = partial(_mark, lesson, paths, output, [master] if master else [])
        self.progress = QProgressDialog("Marking…", "Cancel", 0, len(paths), self._window)
        self.progress.setWindowTitle("ML Explorer")
        self.progress.setAutoReset(False)
        self.progress.canceled.connect(self._cancel)
        self.progress.rejected.connect(self._cancel)
        self.progress.open()
        self._marker.submit(job, output)

    def _cancel(self) -> None:
        self._marker.cancel()
        self._close_progress()

    def _close_progress(self) -> None:
        if progress := self.progress:
            self.progress = None
            progress.hide()
            progress.deleteLater()

    def _marked(self, report: Report) -> None:
        if report.finished:
            self._close_progress()
        elif self.progress:
            self.progress.setValue(len(report.value))
        if self._ended_well(report):
            self.said.emit(f"{marks.summary(report.value)} The marks are in {report.ticket.name}.")

    def _ended_well(self, report: Report) -> bool:
        if isinstance(report.error, ExplorerError):
            self.failed.emit(str(report.error))
        elif report.error:
            raise report.error
        return report.finished and not report.error


def _save_handout(lesson: Lesson, path: Path) -> Iterator[list[str]]:
    scene_file.save(handout(lesson), path)
    yield list(giveaways(lesson, MARKER))


def _mark(
    lesson: Lesson, paths: list[Path], output: Path, others: list[Path]
) -> Iterator[list[marks.Marks]]:
    pile.check_not_input(output, [*paths, *others])
    found: list[marks.Marks] = []
    for each in pile.mark_pile(lesson, paths):
        found += [each] if each else []
        yield found
    marks.save_marks(found, lesson, output)
