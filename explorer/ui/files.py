"""Opening and saving: scenes, tables, built-in data and recovered work."""

from collections.abc import Mapping
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, QSettings, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from explorer.data import builtin
from explorer.data.table import Table, blank
from explorer.errors import ExplorerError
from explorer.plots.catalogue import checked
from explorer.scene import file
from explorer.scene.changes import change_table
from explorer.scene.scene import Scene
from explorer.scene.sources import is_scene_file
from explorer.ui.document import Document, Origin
from explorer.ui.drafts import Drafts, subject_of
from explorer.ui.widgets import menu_text
from explorer.ui.worker import Background, Report, Worker

if TYPE_CHECKING:
    from explorer.ui.importing import Importer

MOST_RECENT = 10
SCENES = f"Scenes (*{file.SUFFIX})"
OPENABLE = (
    f"Scenes and tables (*{file.SUFFIX} *.csv *.tsv *.txt *.dat *.data *.xlsx *.xls *.xlsb *.ods "
    "*.mat *.libsvm *.svm);;All files (*)"
)


class Files(QObject):
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, window: QWidget, document: Document, memory: QSettings) -> None:
        super().__init__(window)
        self._window, self._document, self._memory = window, document, memory
        self.drafts = Drafts(document, Path(memory.fileName()).parent / "unsaved")
        self._importing: Path | None = None
        self._loader, self._saver = Worker(self), Worker(self)
        self._parts: list[Background] = [self._loader, self._saver]
        self._loader.reported.connect(self._loaded)
        self._saver.reported.connect(self._saved)
        self.drafts.failed.connect(self.failed)

    @cached_property
    def importer(self) -> "Importer":
        from explorer.ui.importing import Importer

        importer = Importer(self._window)
        importer.opened.connect(self._imported)
        importer.failed.connect(self.failed)
        self._parts.append(importer)
        return importer

    @property
    def idle(self) -> bool:
        return all(part.idle for part in self._parts)

    def stop(self) -> None:
        self._saver.finish()
        for part in self._parts:
            part.stop()
        self.drafts.stop()

    def new(self) -> None:
        self.open_table(blank())

    def generate(self, name: str) -> None:
        self.open_table(builtin.load(name))

    def open_table(
        self, table: Table, columns: Mapping[str, object] | None = None, pasted: bool = False
    ) -> None:
        scene = change_table(self._document.scene, table, columns or {})
        self.open_scene(scene, f"open {table.name}", unsaved=pasted)

    def open_scene(
        self, scene: Scene, name: str, path: Path | None = None, unsaved: bool = False
    ) -> None:
        if self._document.modified:
            self.said.emit("Undo brings back what you had before.")
        self._document.open(scene, name, Origin(path, None if unsaved else scene))

    def ask_to_open(self) -> None:
        dialog = self._dialog("Open", OPENABLE)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(self.open_path)
        dialog.open()

    def open_path(self, name: str | Path) -> None:
        path = Path(name).absolute()
        if is_scene_file(path):
            self._loader.call(partial(_load, path), (path, False))
        else:
            self._importing = path
            self.importer.open_file(path)

    def paste(self) -> None:
        if not self.take(QGuiApplication.clipboard().mimeData()):
            self.said.emit("There is no table on the clipboard.")

    def take(self, offered: QMimeData | None) -> bool:
        """Open what was dropped or pasted, if it is a file or text."""
        paths = (
            [url.toLocalFile() for url in offered.urls() if url.isLocalFile()] if offered else []
        )
        if paths:
            self.open_path(paths[0])
        elif offered and offered.text().strip():
            self._importing = None
            self.importer.open_text(offered.text())
        else:
            return False
        return True

    def recover(self, path: Path) -> None:
        self._loader.call(partial(_load, path), (path, True))

    def save(self) -> None:
        if path := self._document.origin.path:
            self.save_to(path)
        else:
            self.ask_to_save()

    def ask_to_save(self) -> None:
        document = self._document
        dialog = self._dialog("Save the scene", SCENES)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(file.SUFFIX)
        name = Path(document.scene.table.name).stem + file.SUFFIX
        dialog.selectFile(str(document.origin.path or name))
        dialog.fileSelected.connect(self.save_to)
        dialog.open()

    def save_to(self, name: str | Path) -> None:
        path, document = Path(name), self._document
        path = path if is_scene_file(path) else path.with_name(path.name + file.SUFFIX)
        self._saver.finish()  # a save is never dropped for a newer one
        ticket = document.origin, document.scene, path
        self._saver.call(partial(file.save, document.scene, path), ticket)

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for name in self._recent():
            entry = menu.addAction(menu_text(Path(name).name), partial(self.open_path, name))
            entry.setStatusTip(name)
        menu.addSeparator()
        drafts = [(path.stat().st_mtime, path) for path in self.drafts.left_behind()]
        for time, path in sorted(drafts, reverse=True)[: 2 * MOST_RECENT]:
            title = f"Unsaved: {subject_of(path)}, {datetime.fromtimestamp(time):%d %B, %H:%M}"
            menu.addAction(title, partial(self.recover, path))
        if len(menu.actions()) == 1:
            menu.addAction("Nothing yet").setEnabled(False)

    def remember(self, path: Path) -> None:
        names = dict.fromkeys([str(path.absolute()), *self._recent()])
        self._memory.setValue("recent", list(names)[:MOST_RECENT])

    def _recent(self) -> list[str]:
        names = self._memory.value("recent", [], list)
        return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []

    def _dialog(self, title: str, kinds: str) -> QFileDialog:
        folder = next((str(Path(name).parent) for name in self._recent()), "")
        dialog = QFileDialog(self._window, title, folder, kinds)
        dialog.finished.connect(dialog.deleteLater)
        return dialog

    def _imported(self, table: Table, columns: Mapping[str, object]) -> None:
        self.open_table(table, columns, pasted=self._importing is None)
        if self._importing:
            self.remember(self._importing)

    def _loaded(self, report: Report) -> None:
        if not self._succeeded(report):
            return
        path, is_draft = report.ticket
        if not is_draft:
            self.open_scene(report.value, f"open {path.name}", path)
            self.remember(path)
        elif self.drafts.take_over(path, report.value):
            more = " File > Recent has older work." * bool(self.drafts.left_behind())
            self.said.emit(f"Your unsaved work is back.{more}")

    def _saved(self, report: Report) -> None:
        if self._succeeded(report):
            origin, scene, path = report.ticket
            self._document.mark_saved(origin, scene, path)
            self.remember(path)
            self.said.emit(f"Saved {path.name}.")

    def _succeeded(self, report: Report) -> bool:
        if isinstance(report.error, ExplorerError):
            self.failed.emit(str(report.error))
        elif report.error:
            raise report.error
        return report.finished and not report.error


def _load(path: Path) -> Scene:
    return checked(file.load(path))
