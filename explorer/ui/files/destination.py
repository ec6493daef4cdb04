"""Asks where to write a file, and whether to replace an existing one, for Save and Export."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from explorer.errors import DataError
from explorer.scene.formats.overwriting import (
    Stamp,
    check_not_data,
    needs_consent,
    stamp_of,
    with_ending,
)
from explorer.ui.question import Answer, ask


@dataclass(frozen=True)
class PendingFile:
    """A file that is ready to be written once its path is known."""

    title: str  # what it holds, such as "scene"
    suffix: str
    write: Callable[[Path], object]


class Destination(QObject):
    refused = Signal(str)

    def __init__(self, window: QWidget | None, data_files: Callable[[], Iterable[Path]]) -> None:
        super().__init__(window)
        self._window, self._data_files = window, data_files
        self.dialog: QFileDialog | None = None  # the dialog that is waiting for the user

    def ask(self, pending: PendingFile, suggested: Path) -> None:
        """Open a save dialog.

        It has no default suffix, because some platforms add that only after they have checked
        whether the file exists. `take` adds the suffix instead.
        """
        self.dismiss()
        title, kinds = f"Save the {pending.title}", f"*{pending.suffix}"
        self.dialog = dialog = QFileDialog(self._window, title, str(suggested.parent), kinds)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(suggested.name)
        dialog.accepted.connect(lambda: self.take(pending, Path(dialog.selectedFiles()[0])))
        dialog.rejected.connect(self.dismiss)
        dialog.open()

    def take(self, pending: PendingFile, chosen: Path) -> None:
        """Write to the path that was chosen in the dialog.

        The dialog has already asked about replacing `chosen`. If adding the suffix leads to another
        existing file, ask about that one.
        """
        self.dismiss()
        path = with_ending(chosen, pending.suffix)
        agreed = stamp_of(path) if path == chosen else None
        self._write(pending, path, agreed, f"{path.name} already exists. Replace it?")

    def write_again(self, pending: PendingFile, path: Path, known: Stamp | None) -> None:
        """Write to a file again, asking first if it has changed since its stamp was `known`."""
        question = (
            f"{path.name} has been changed by another window or program since you opened or "
            "saved it. Save under another name to keep both versions."
        )
        self._write(pending, path, known, question)

    def dismiss(self) -> None:
        if dialog := self.dialog:
            self.dialog = None
            dialog.hide()
            dialog.deleteLater()

    def _write(self, pending: PendingFile, path: Path, agreed: Stamp | None, question: str) -> None:
        try:
            check_not_data(path, self._data_files())
        except DataError as error:
            self.refused.emit(str(error))
            return
        if needs_consent(path, agreed):
            elsewhere = Answer("Save as…", partial(self.ask, pending, path))
            replace = Answer("Replace", partial(pending.write, path), loses_work=True)
            ask(self._window, question, elsewhere, replace)
        else:
            pending.write(path)
