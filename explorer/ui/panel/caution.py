"""A remark below the panel's readings, with a button for its remedy."""

from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from explorer.models.evaluation.advice import Caution
from explorer.ui.document import Document
from explorer.ui.widgets import plain_label, styled


class CautionBox(QWidget):
    def __init__(self, document: Document, margin: int) -> None:
        super().__init__()
        self._document = document
        self._shown: Caution | None = None
        self.text, self.button = plain_label(name="problem"), styled(QPushButton())
        self.button.clicked.connect(self._apply_remedy)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(margin, 0, margin, margin - 2)
        layout.setSpacing(6)
        layout.addWidget(self.text)
        layout.addWidget(self.button)
        self.hide()

    def show_caution(self, caution: Caution | None) -> None:
        """Nothing changes during a drag, where the panel's layout would move the slider."""
        if self._document.in_gesture or caution == self._shown:
            return
        self._shown = caution
        self.setVisible(caution is not None)
        if caution:
            self.text.setText(caution.text)
            self.button.setText(caution.remedy.label if caution.remedy else "")
            self.button.setVisible(caution.remedy is not None)

    def _apply_remedy(self) -> None:
        if self._shown and (remedy := self._shown.remedy):
            self._document.set(remedy.changes, remedy.label)
