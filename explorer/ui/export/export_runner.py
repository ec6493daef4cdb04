"""Runs export jobs in the background."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QObject, Signal

from explorer.models.fit import Progress
from explorer.render.export.job import Job
from explorer.render.export.offscreen import Offscreen
from explorer.ui.engine.worker import Report, Worker


class ExportRunner(QObject):
    """Runs one job at a time: its `GuiCall`s on the GUI thread, and everything else on a worker."""

    advanced = Signal(Progress)
    ended = Signal(object)  # the job's exception, or None

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.offscreen = Offscreen()
        self.destroyed.connect(self.offscreen.view.deleteLater)
        self._job: Job | None = None
        self._worker = Worker(self)
        self._worker.reported.connect(self._receive)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, job: Job) -> None:
        """Start a job, and cancel any earlier one. The job may use `self.offscreen`."""
        self.cancel()
        self._job = job
        self._worker.submit(partial(_until_gui_call, job), job)

    def cancel(self) -> None:
        self._job = None
        self._worker.cancel()

    def stop(self) -> None:
        self._job = None
        self._worker.stop()

    def _receive(self, report: Report) -> None:
        if (job := self._job) is None or report.ticket is not job:
            return
        if not report.finished:
            if isinstance(report.value, Progress):
                self.advanced.emit(report.value)
        elif report.error or not callable(report.value):
            self._end(report.error)
        else:
            try:
                report.value()
            except Exception as error:
                self._end(error)
            else:
                self.start(job)  # the generator resumes after its GuiCall

    def _end(self, error: Exception | None) -> None:
        self._job = None
        self.ended.emit(error)


def _until_gui_call(job: Job) -> Iterator[object]:
    for each in job:
        yield each
        if callable(each):
            return
