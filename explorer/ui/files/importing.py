"""Opens files and pasted text on a worker thread, with a preview where one is needed."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, Signal
from PySide6.QtWidgets import QProgressDialog, QWidget

from explorer.data.column_choice import ColumnChoice, doubt_about_y, named_choice, usual_choice
from explorer.data.readers.formats import inspect_file, inspect_text
from explorer.data.readers.options import AUTOMATIC, ReadOptions, ReadResult
from explorer.data.table import Table
from explorer.errors import ExplorerError
from explorer.models.common import SKIP, X_COLUMNS, Y_COLUMN
from explorer.models.settings import Settings
from explorer.scene.sources import NO_SETTINGS
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.files.preview import Preview
from explorer.ui.widgets import plain_label

Source = Callable[[ReadOptions, Callable[[float], object]], ReadResult]

# Work shorter than this shows no dialog.
DIALOG_DELAY_MS = 300


class Cancelled(Exception):
    """Raised by the progress callback to stop the reading."""


class Importer(QObject):
    """Opens one source at a time. Call `stop` before its parent, which owns its dialogs, closes."""

    # `object`, because Qt would turn a dict's tuples into lists.
    opened = Signal(Table, object)
    failed = Signal(str)
    _advanced = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._window = parent
        self._source: Source | None = None
        self._options, self._given = AUTOMATIC, NO_SETTINGS
        self._worker: Worker | None = None
        self.progress: QProgressDialog | None = None
        self.preview: Preview | None = None
        self._advanced.connect(self._advance)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop)

    def open_file(
        self, path: str | Path, options: ReadOptions = AUTOMATIC, given: Settings = NO_SETTINGS
    ) -> None:
        """Opens a file. A preview starts from the columns that `given` names."""
        self._open(partial(inspect_file, path), options, given)

    def open_text(self, text: str) -> None:
        self._open(partial(inspect_text, text))

    @property
    def idle(self) -> bool:
        return self._worker is None

    def stop(self) -> None:
        """Drop whatever is being opened."""
        self._end_reading()
        self._source = None
        if preview := self.preview:
            self.preview = None
            preview.hide()
            preview.deleteLater()

    def _open(
        self, source: Source, options: ReadOptions = AUTOMATIC, given: Settings = NO_SETTINGS
    ) -> None:
        self.stop()
        self._source, self._options, self._given = source, options, given
        self._read(options)

    def _read(self, options: ReadOptions) -> None:
        self._end_reading()
        assert self._source
        self.progress = QProgressDialog(self.preview or self._window)
        self.progress.setWindowTitle("Opening")
        self.progress.setLabel(plain_label("Reading the table…"))
        self.progress.setMinimumDuration(DIALOG_DELAY_MS)
        self.progress.setAutoReset(False)
        self.progress.setValue(0)
        self.progress.canceled.connect(self.stop)
        self._worker = Worker(self)
        self._worker.reported.connect(self._finish)
        self._worker.submit(partial(self._job, self._worker, self._source, options))

    def _job(
        self, worker: Worker, source: Source, options: ReadOptions
    ) -> Iterator[tuple[ReadResult, ColumnChoice | None]]:
        """Yields the result, with the columns to open it with if no preview is needed."""
        shown = 0

        def report(share: float) -> None:
            nonlocal shown
            if worker.cancelled:
                raise Cancelled
            if int(100 * share) > shown:
                shown = int(100 * share)
                self._advanced.emit(shown)

        result = source(options, report)
        choice = usual_choice(result.table)
        plain = result.clean and not choice.problem() and not choice.gaps().any()
        yield result, choice if plain and not doubt_about_y(result.table) else None

    def _advance(self, percent: int) -> None:
        if self.progress:
            self.progress.setValue(percent)

    def _end_reading(self) -> None:
        worker, progress = self._worker, self.progress
        self._worker = self.progress = None
        if worker and progress:
            worker.stop()
            worker.deleteLater()
            progress.reset()
            progress.deleteLater()

    def _finish(self, report: Report) -> None:
        if not report.finished or self._worker is None:
            return
        self._end_reading()
        if report.error:
            self._fail(report.error)
            return
        result, choice = report.value
        if self.preview:
            self.preview.show_result(result)
        elif choice:
            self._deliver(choice)
        else:
            given = self._given
            named = named_choice(result.table, given[X_COLUMNS], given[Y_COLUMN], given[SKIP])
            self.preview = Preview(result, self._window, self._options, named)
            self.preview.reread.connect(self._read)
            self.preview.accepted.connect(self._accept)
            self.preview.rejected.connect(self.stop)
            self.preview.open()

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, ExplorerError):
            self.stop()
            raise error
        if self.preview:
            self.preview.show_error(str(error))
        else:
            self.stop()
            self.failed.emit(str(error))

    def _accept(self) -> None:
        assert self.preview
        self._deliver(self.preview.choice)

    def _deliver(self, choice: ColumnChoice) -> None:
        self.stop()
        self.opened.emit(*choice.opened())
