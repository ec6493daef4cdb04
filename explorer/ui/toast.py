"""A short message that needs no answer, blocks nothing and goes away by itself."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QWidget

from explorer.ui.widgets import plain_label, styled

SHOWN_MS, OFFERED_MS = 3500, 20_000
MARGIN = 14  # pixels to the edge of the window


class Toast(QFrame):
    """A message that covers the widget `over`, or `otherwise` while `over` is hidden."""

    def __init__(self, window: QWidget, over: QWidget, otherwise: QWidget) -> None:
        super().__init__(window)
        self._over, self._otherwise = over, otherwise
        self.setObjectName("toast")
        self.hide()
        self.label = plain_label()
        self.button = styled(QPushButton())
        self.dismiss = styled(QPushButton("×"), name="Dismiss")
        self._then: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True)
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 4, 5, 4)
        for widget in self.label, self.button, self.dismiss:
            row.addWidget(widget, stretch=1 if widget is self.label else 0)
        self._timer.timeout.connect(self.hide)
        self.dismiss.clicked.connect(self.hide)
        self.button.clicked.connect(self._act)
        for each in window, over, otherwise:
            each.installEventFilter(self)

    def say(self, text: str, offer: str = "", then: Callable[[], object] | None = None) -> None:
        """`offer` labels a button that calls `then`. A message with a button stays longer."""
        self.label.setText(text)
        self.button.setText(offer)
        self.button.setVisible(bool(offer))
        self._then = then
        self._timer.start(OFFERED_MS if offer else SHOWN_MS)
        self.show()
        self.raise_()
        self._place()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move) and not self.isHidden():
            self._place()
        return False

    def _place(self) -> None:
        parent, layout = self.parentWidget(), self.layout()
        assert parent and layout
        buttons = [each for each in (self.button, self.dismiss) if not each.isHidden()]
        text_width = self.label.fontMetrics().horizontalAdvance(self.label.text())
        beside_text = sum(each.sizeHint().width() + 6 for each in buttons) + 30
        width = text_width + beside_text
        over = self._over if self._over.isVisibleTo(parent) else self._otherwise
        left = over.mapTo(parent, QPoint()).x()
        # It covers what lies to the right of `over` only if two lines would not be enough.
        wrapped = self.label.heightForWidth(max(over.width() - beside_text, 1))
        fits = wrapped < 3 * self.label.fontMetrics().height()
        width = min(width, over.width() if fits else parent.width() - left - MARGIN)
        height = layout.totalHeightForWidth(width)
        left += max((over.width() - width) // 2, 0)
        self.setGeometry(left, parent.height() - height - MARGIN, width, height)

    def _act(self) -> None:
        self.hide()
        if self._then:
            self._then()
