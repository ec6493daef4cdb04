"""Opens and saves scenes, and opens tables, built-in data and recovered drafts."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, QSettings, QStandardPaths, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from explorer.data import builtin
from explorer.data.table import Table, blank
from explorer.errors import ExplorerError
from explorer.models.common import SKIP, X_COLUMNS, Y_COLUMN
from explorer.plots.catalogue import checked
from explorer.scene.changes import change_table
from explorer.scene.formats import scene_file
from explorer.scene.formats.overwriting import Stamp, data_beside, stamp_of
from explorer.scene.formats.savable import unsaved_note
from explorer.scene.scene import Scene
from explorer.scene.sources import UndecidedFile, is_scene_file, scene_of
from explorer.ui.document import Document, Origin
from explorer.ui.engine.worker import Background, Report, Worker
from explorer.ui.files.autosave import Autosave, subject_of
from explorer.ui.files.destination import Destination, PendingFile
from explorer.ui.widgets import menu_text

if TYPE_CHECKING:
    from explorer.ui.files.importing import Importer

# For a file name made from a lesson's title. Windows forbids these characters.
NOT_IN_NAMES, LONGEST_NAME = r'[\x00-\x1f<>:"/\\|?* ]+', 60
MOST_RECENT = 10
OPENABLE = (
    f"Scenes and tables (*{scene_file.SUFFIX} *.csv *.tsv *.txt *.dat *.data *.xlsx *.xls "
    "*.xlsb *.ods *.mat *.libsvm *.svm *.arff *.npy *.json *.jsonl *.gz *.bz2 *.xz *.zip)"
    ";;All files (*)"
)


class Files(QObject):
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, window: QWidget, document: Document, memory: QSettings) -> None:
        super().__init__(window)
        self._window, self._document, self._memory = window, document, memory
        self.autosave = Autosave(document, Path(memory.fileName()).parent / "unsaved")
        self.destination = Destination(window, self.data_files)
        self._importing: Path | None = None
        self._given: UndecidedFile | None = None  # on the command line, for the file being imported
        self._opened_data: set[Path] = set()
        self._save_failed = False
        self._loader, self._saver = Worker(self), Worker(self)
        self._background: list[Background] = [self._loader, self._saver]
        self._loader.reported.connect(self._loaded)
        self._saver.reported.connect(self._saved)
        self.autosave.failed.connect(self.failed)
        self.destination.refused.connect(self.failed)
        self._note_files(document.origin)

    @cached_property
    def importer(self) -> "Importer":
        from explorer.ui.files.importing import Importer

        importer = Importer(self._window)
        importer.opened.connect(self._imported)
        importer.failed.connect(self.failed)
        self._background.append(importer)
        return importer

    @property
    def idle(self) -> bool:
        return all(part.idle for part in self._background)

    def stop(self) -> None:
        self._saver.finish()
        for part in self._background:
            part.stop()
        self.autosave.stop()

    def finish_saving(self) -> bool:
        """Wait for any save that is in progress. Returns False if it fails."""
        self._save_failed = False
        self._saver.finish()
        return not self._save_failed

    def data_files(self) -> list[Path]:
        """The files that data was read from, which must never be replaced.

        A recovered draft knows only its data file's name, so recent files of that name count too.
        """
        name = self._document.scene.table.name
        recent = [path for path in map(Path, self._recent()) if path.name == name]
        return [*self._opened_data, *recent]

    def new(self) -> None:
        self.open_table(blank())

    def generate(self, name: str) -> None:
        self.open_table(builtin.load(name))

    def open_table(self, table: Table) -> None:
        self._open_data(change_table(self._document.scene, table, {}))

    def open_scene(self, scene: Scene, name: str, origin: Origin | None = None) -> None:
        between_lessons = scene.lesson and self._document.scene.lesson  # progress is remembered
        if self._document.modified and not between_lessons:
            self.said.emit("Undo brings back what you had before.")
        self._document.open(scene, name, origin or Origin(None, scene))
        self._note_files(self._document.origin)

    def ask_to_open(self) -> None:
        dialog = QFileDialog(self._window, "Open", str(self.folder()), OPENABLE)
        dialog.finished.connect(dialog.deleteLater)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(self.open_path)
        dialog.open()

    def open_path(self, name: str | Path) -> None:
        path = Path(name).absolute()
        if is_scene_file(path):
            self._loader.call(partial(_load, path), (path, False))
        else:
            self._importing, self._given = path, None
            self.importer.open_file(path)

    def ask_about(self, pending: UndecidedFile) -> None:
        """Preview a file that was named on the command line, and keep that command's settings."""
        self._importing, self._given = pending.path, pending
        self.importer.open_file(pending.path, pending.reading, pending.settings)

    def paste(self) -> None:
        if not self.take(QGuiApplication.clipboard().mimeData()):
            self.said.emit("There is no table on the clipboard.")

    def take(self, offered: QMimeData | None) -> bool:
        """Open a dropped or pasted file or text. Returns False if it is neither."""
        offered = offered or QMimeData()
        if paths := [url.toLocalFile() for url in offered.urls() if url.isLocalFile()]:
            self.open_path(paths[0])
        elif offered.text().strip():
            self._importing = self._given = None
            self.importer.open_text(offered.text())
        else:
            return False
        return True

    def recover(self, path: Path) -> None:
        self._loader.call(partial(_load, path), (path, True))

    def save(self, then: Callable[[], object] | None = None) -> None:
        """Save the scene, asking for a path if it has none, and call `then` if that succeeds."""
        self._saver.finish()  # an earlier save may still set the origin's path or stamp
        origin = self._document.origin
        if origin.path:
            self.destination.write_again(self._pending_file(then), origin.path, origin.stamp)
        else:
            self.ask_to_save(then)

    def ask_to_save(self, then: Callable[[], object] | None = None) -> None:
        document = self._document
        lesson = document.scene.lesson
        title = re.sub(NOT_IN_NAMES, " ", lesson.title[:LONGEST_NAME] if lesson else "").strip(" .")
        name = (title or Path(document.scene.table.name).stem) + scene_file.SUFFIX
        self.destination.ask(self._pending_file(then), document.origin.path or self.folder() / name)

    def save_to(self, name: str | Path) -> None:
        """Save as if this name had been chosen in the dialog."""
        self.destination.take(self._pending_file(None), Path(name))

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for name in self._recent():
            entry = menu.addAction(menu_text(Path(name).name), partial(self.open_path, name))
            entry.setStatusTip(name)
        menu.addSeparator()
        drafts = [(path.stat().st_mtime, path) for path in self.autosave.left_behind()]
        for time, path in sorted(drafts, reverse=True)[: 2 * MOST_RECENT]:
            title = f"Unsaved: {subject_of(path)}, {datetime.fromtimestamp(time):%d %B, %H:%M}"
            menu.addAction(title, partial(self.recover, path))
        if len(menu.actions()) == 1:
            menu.addAction("Nothing yet").setEnabled(False)

    def _remember(self, path: Path) -> None:
        names = dict.fromkeys([str(path.absolute()), *self._recent()])
        self._memory.setValue("recent", list(names)[:MOST_RECENT])

    def _recent(self) -> list[str]:
        names = self._memory.value("recent", [], list)
        return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []

    def _note_files(self, origin: Origin) -> None:
        if origin.data_file:
            self._opened_data.add(origin.data_file)
        if origin.path and origin.saved:
            self._opened_data.update(data_beside(origin.path, origin.saved))
        if path := origin.path or origin.data_file:
            self._remember(path)

    def folder(self) -> Path:
        """Where a file dialog opens: the folder that was used last, or at first Documents."""
        documents = QStandardPaths.standardLocations(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        folders = *(Path(name).parent for name in self._recent()), *map(Path, documents)
        return next(filter(Path.is_dir, folders), Path.cwd())

    def _pending_file(self, then: Callable[[], object] | None) -> PendingFile:
        origin, scene = self._document.origin, self._document.scene

        def write(path: Path) -> None:
            self._saver.finish()  # otherwise the worker would cancel an earlier save for this one
            self._saver.call(partial(_save, scene, path), (origin, scene, path, then))

        return PendingFile("scene", scene_file.SUFFIX, write)

    def _imported(self, table: Table, columns: Mapping[str, object]) -> None:
        scene, path = change_table(self._document.scene, table, columns), self._importing
        if self._given is not None:
            unnamed = dict.fromkeys((X_COLUMNS.name, SKIP.name, Y_COLUMN.name))
            try:
                settings = self._given.settings.updated({**unnamed, **columns})
                scene = self._given.with_words(checked(scene_of(table, settings)))
            except ExplorerError as error:
                self.failed.emit(f"The settings on the command line were not applied. {error}")
        origin = Origin(None, scene if path else None, data_file=path)  # a paste is unsaved
        self._open_data(scene, origin)

    def _open_data(self, scene: Scene, origin: Origin | None = None) -> None:
        name, before = f"open {scene.table.name}", self._document.scene
        if self._document.authoring:  # other data is then for the lesson's next step
            self._document.switch(replace(scene, lesson=before.lesson, work=before.work), name)
            self._note_files(origin or self._document.origin)
        else:
            self.open_scene(scene, name, origin)

    def _loaded(self, report: Report) -> None:
        if not self._succeeded(report):
            return
        (path, is_draft), (scene, stamp) = report.ticket, report.value
        if not is_draft:
            self.open_scene(scene, f"open {path.name}", Origin(path, scene, stamp))
        elif self.autosave.take_over(path, scene):
            more = " File > Recent has older work." if self.autosave.left_behind() else ""
            self.said.emit(f"Your unsaved work is back.{more}")

    def _saved(self, report: Report) -> None:
        self._save_failed = report.error is not None
        if self._succeeded(report):
            origin, scene, path, then = report.ticket
            self._document.mark_saved(origin, scene, path, report.value)
            self._remember(path)
            self.said.emit(f"Saved {path.name}. {unsaved_note(scene)}".rstrip())
            if then:
                then()

    def _succeeded(self, report: Report) -> bool:
        if isinstance(report.error, ExplorerError):
            self.failed.emit(str(report.error))
        elif report.error:
            raise report.error
        return report.finished and not report.error


def _load(path: Path) -> tuple[Scene, Stamp | None]:
    stamp = stamp_of(path)  # taken first, so that a change during the read is noticed later
    return checked(scene_file.load(path)), stamp


def _save(scene: Scene, path: Path) -> Stamp | None:
    scene_file.save(scene, path)
    return stamp_of(path)
