"""Asks a question that must be answered before the window can be used again."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


class Answer(NamedTuple):
    label: str
    then: Callable[[], object]
    loses_work: bool = False


def ask(parent: QWidget | None, text: str, *answers: Answer, cancel: str = "Cancel") -> QMessageBox:
    """Enter chooses the first answer that loses no work, or cancels if none does. Esc cancels."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "ML Explorer", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    roles = QMessageBox.ButtonRole
    box.setDefaultButton(box.addButton(cancel, roles.RejectRole))
    for answer in reversed(answers):
        role = roles.DestructiveRole if answer.loses_work else roles.AcceptRole
        button = box.addButton(answer.label, role)
        button.clicked.connect(lambda *_, then=answer.then: then())
        if not answer.loses_work:
            box.setDefaultButton(button)
    box.finished.connect(box.deleteLater)
    box.open()
    return box
