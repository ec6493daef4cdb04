"""Keeps the window open when closing it would lose an export or unsaved work."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from explorer.ui.document import Document
from explorer.ui.files.files import Files
from explorer.ui.question import Answer, ask

if TYPE_CHECKING:
    from explorer.ui.export.exporter import Exporter

EXPORTING = "An export is still being written. The window will close when it is finished."
NO_DRAFT = "Your work is not saved, and a draft of it cannot be written. Save it before quitting?"
NO_EARLIER_DRAFT = (
    "Work that you left for something else is not saved, and a draft of it cannot be written. "
    "To keep it, go back to it with Undo and save it."
)


class Quitting(QObject):
    def __init__(self, window: QWidget, files: Files, document: Document) -> None:
        super().__init__(window)
        self._window, self._files, self._document = window, files, document
        self._exporter: Exporter | None = None
        self._question: QMessageBox | None = None
        self._awaits_export = self._forced = False

    def watch(self, exporter: "Exporter") -> None:
        self._exporter = exporter
        exporter.done.connect(self._export_done)
        exporter.failed.connect(self._dismiss_question)

    def force(self) -> None:
        """Close the window even if work is lost."""
        self._forced = True
        self._window.close()

    def may_close(self) -> bool:
        """Hide the window and return True, or say why it cannot close and return False."""
        self._dismiss_question()
        window, files = self._window, self._files
        if not self._forced:
            if not files.finish_saving():
                return False
            if self._exporter and self._exporter.writing:
                drop = Answer("Quit without it", self._drop_export, loses_work=True)
                self._ask(EXPORTING, drop)
                self._awaits_export = True
                return False
        window.hide()  # hide first, since writing a large draft or stopping the solver takes time
        if self._forced or not (unsaved := files.autosave.flush()):
            return True
        window.show()
        discard = Answer("Quit without saving", self.force, loses_work=True)
        if self._document.origin in unsaved:
            self._ask(NO_DRAFT, Answer("Save…", partial(files.save, window.close)), discard)
        else:
            self._ask(NO_EARLIER_DRAFT, discard)
        return False

    def _ask(self, text: str, *answers: Answer) -> None:
        self._question = ask(self._window, text, *answers, cancel="Keep working")
        self._question.finished.connect(self._forget)

    def _forget(self) -> None:
        self._question, self._awaits_export = None, False

    def _dismiss_question(self) -> None:
        if self._question:
            self._question.reject()

    def _export_done(self) -> None:
        if self._awaits_export:
            self._window.close()

    def _drop_export(self) -> None:
        assert self._exporter
        self._exporter.stop()
        self._window.close()
