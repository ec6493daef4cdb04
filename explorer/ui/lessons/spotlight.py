"""Draws attention to the control that a step asks for, and to what a symbol stands for."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.plots.figure import Colour, Ink
from explorer.ui.style import Style

PADDING, RADIUS = 5, 9
MOVES = QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.Hide


class Spotlight(QWidget):
    """A tinted outline that lies over a widget of the window, and follows it."""

    def __init__(self, window: QWidget, style: Style) -> None:
        super().__init__(window)
        self._style = style
        self.target: QWidget | None = None
        self._colour: Colour = Ink.ACCENT
        self._watched: list[QWidget] = []  # the target and its ancestors, any of which may move it
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def shine_on(self, target: QWidget | None, colour: Colour = Ink.ACCENT) -> None:
        self.target, self._colour = target, colour
        chain = []
        while target:
            chain.append(target)
            target = target.parentWidget()
        if chain != self._watched:
            for widget in self._watched:
                widget.removeEventFilter(self)
            for widget in chain:
                widget.installEventFilter(self)
            self._watched = chain
        self._follow()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() in MOVES:
            self._follow()
        return False

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._style.theme.pen(self._colour, 1.5, 0.8))
            painter.setBrush(self._style.theme.colour(self._colour, 0.05))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), RADIUS, RADIUS)

    def _follow(self) -> None:
        """It covers only the part of the target that has not been scrolled out of sight."""
        box = self.window().rect() if self.target and self.target.isVisible() else QRect()
        for widget in self._watched:
            box &= QRect(widget.mapTo(widget.window(), QPoint()), widget.size())
        self.setVisible(not box.isEmpty())
        if not box.isEmpty():
            self.setGeometry(box.adjusted(-PADDING - 2, -PADDING, PADDING + 2, PADDING))
            self.raise_()
