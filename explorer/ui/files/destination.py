"""Asks where to write a file, and before replacing one. Save and Export share it."""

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
class Writing:
    """A file that waits for its path."""

    title: str  # what it holds, such as "scene"
    suffix: str
    write: Callable[[Path], object]


class Destination(QObject):
    refused = Signal(str)

    def __init__(self, window: QWidget | None, data_files: Callable[[], Iterable[Path]]) -> None:
        super().__init__(window)
        self._window, self._data_files = window, data_files
        self.dialog: QFileDialog | None = None  # the one that waits for an answer

    def ask(self, writing: Writing, suggested: Path) -> None:
        """The dialog has no default ending, since some add it after they have asked to replace."""
        self.dismiss()
        title, kinds = f"Save the {writing.title}", f"*{writing.suffix}"
        self.dialog = dialog = QFileDialog(self._window, title, str(suggested.parent), kinds)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(suggested.name)
        dialog.accepted.connect(lambda: self.take(writing, Path(dialog.selectedFiles()[0])))
        dialog.rejected.connect(self.dismiss)
        dialog.open()

    def take(self, writing: Writing, chosen: Path) -> None:
        """The user has agreed to replace `chosen`, but not the file that its ending leads to."""
        self.dismiss()
        path = with_ending(chosen, writing.suffix)
        agreed = stamp_of(path) if path == chosen else None
        self._write(writing, path, agreed, f"{path.name} already exists. Replace it?")

    def write_again(self, writing: Writing, path: Path, known: Stamp | None) -> None:
        """`known` is the file as this window last read or wrote it."""
        question = (
            f"{path.name} has been changed by another window or program since you opened or "
            "saved it. Save under another name to keep both versions."
        )
        self._write(writing, path, known, question)

    def dismiss(self) -> None:
        if dialog := self.dialog:
            self.dialog = None
            dialog.hide()
            dialog.deleteLater()

    def _write(self, writing: Writing, path: Path, agreed: Stamp | None, question: str) -> None:
        try:
            check_not_data(path, self._data_files())
        except DataError as error:
            self.refused.emit(str(error))
            return
        if needs_consent(path, agreed):
            elsewhere = Answer("Save as…", partial(self.ask, writing, path))
            replace = Answer("Replace", partial(writing.write, path), loses_work=True)
            ask(self._window, question, elsewhere, replace)
        else:
            writing.write(path)
