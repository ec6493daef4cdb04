"""Mouse and keys on a card: drawing, picking, panning, zooming and turning."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from explorer.scene.scene import Box
from explorer.ui.canvas.card import Card
from explorer.ui.canvas.gestures import Follow, Press, ToolState
from explorer.ui.document import Document

SLOP = 4.0  # pixels that a click may wander before it is a drag
PUFF_MS = 30
ZOOM_PER_NOTCH = 1.2
DEGREES_PER_PIXEL = 0.45
KEY_STEP, FINE_KEY_STEP = 24.0, 4.0
# A view narrower than this share of its coordinates would show their rounding errors.
FINEST_VIEW, WIDEST_VIEW = 1e-11, 1e100
ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class Pointer(QObject):
    def __init__(self, card: Card, document: Document, tool_state: ToolState) -> None:
        super().__init__(card)
        self._card, self._document, self._tool_state = card, document, tool_state
        self._drag: Callable[[QPointF], None] | None = None
        self._pressed_at: QPointF | None = None  # until the press has become a drag
        self._then: Callable[[], None] | None = None
        self._puffs = QTimer(self, interval=PUFF_MS)
        self._puffs.timeout.connect(self._repeat)
        card.installEventFilter(self)
        card.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind, card = event.type(), self._card
        if isinstance(event, QKeyEvent):
            if kind == QEvent.Type.KeyPress and not self._key(event):
                event.ignore()
            return kind == QEvent.Type.KeyPress
        if watched is card:
            if kind == QEvent.Type.FocusOut and not self._drag:
                self._hover(None)
            return False
        if kind == QEvent.Type.Leave and not self._drag:
            self._hover(None)
        elif isinstance(event, QWheelEvent):
            notches = event.angleDelta().y() / 120
            self._zoom(event.position() / card.magnification, ZOOM_PER_NOTCH**-notches)
        elif isinstance(event, QMouseEvent):
            place = event.position() / card.magnification
            if kind == QEvent.Type.MouseMove:
                self._move(place)
            elif kind == QEvent.Type.MouseButtonRelease:
                self._release()
            else:
                self._press(place, event.button())
        else:
            return False
        return True

    def reset_view(self) -> None:
        self._show(None)

    def _press(self, place: QPointF, button: Qt.MouseButton) -> None:
        self._release()
        card = self._card
        card.setFocus()
        if card.banner and card.banner.closer.contains(place):
            card.dismiss_notice()
            return
        if card.drawn is None or not card.panel.area.contains(place):
            return
        self._document.begin_gesture()
        self._pressed_at = place
        if card.figure.z:
            self._drag = self._turning(place)
        elif button != Qt.MouseButton.MiddleButton:
            self._drag = self._editing(place, button == Qt.MouseButton.RightButton)
        self._drag = self._drag or self._panning(place)

    def _editing(self, place: QPointF, secondary: bool) -> Callable[[QPointF], None] | None:
        card, document, drawn = self._card, self._document, self._card.drawn
        value = card.panel.value_at(place)
        if drawn is None or value is None or drawn.frame.scene.layout != document.scene.layout:
            return None
        follow: Follow | None = None
        if drawn.slice:
            document.look(box=drawn.slice.box)  # the view must not follow the points being drawn
        if (
            drag := None
            if secondary or not drawn.plot.pick
            else drawn.plot.pick(drawn.frame, *value)
        ):

            def follow(x: float, y: float) -> None:
                document.set(drag(x, y))

            self._hold_view()
            card.pointed.emit(card, None)
            document.set(drag(*value))
        elif drawn.slice:
            row = card.panel.row_at(place)
            if len(drawn.frame.scene.table) > len(document.scene.table):
                row = None  # rows have gone since this was drawn, so its numbers are out of date
            tool, point_kind = self._tool_state.tool, self._tool_state.point_kind
            follow = tool.begin(
                Press(document, drawn.frame, drawn.slice, *value, row, point_kind, secondary)
            )
            if tool.repeats:
                self._puffs.start()
        if follow is None:
            return None

        def along(place: QPointF) -> None:
            area = card.panel.area
            x = min(max(place.x(), area.left()), area.right())
            y = min(max(place.y(), area.top()), area.bottom())
            value = card.panel.value_at(QPointF(x, y))
            if value and document.scene.layout == drawn.frame.scene.layout:  # a key may change it
                follow(*value)

        return along

    def _hold_view(self) -> None:
        """A plot's limits follow its run, and must not while the run's start is dragged."""
        card = self._card
        if card.zoom is None and card.plot.zooms:
            card.zoom, self._then = card.box, self.reset_view

    def _panning(self, start: QPointF) -> Callable[[QPointF], None]:
        card, box = self._card, self._box()

        def pan(place: QPointF) -> None:
            if box:
                shift = np.subtract(card.panel.shares_at(start), card.panel.shares_at(place))
                corners = np.reshape(box, (2, 2))
                self._show(Box(*(corners + np.diff(corners) * shift[:, None]).ravel().tolist()))

        return pan

    def _turning(self, start: QPointF) -> Callable[[QPointF], None]:
        card, (azimuth, elevation) = self._card, self._card.turn

        def turn(place: QPointF) -> None:
            by = (place - start) * DEGREES_PER_PIXEL
            card.turn = (azimuth - by.x()) % 360, min(max(elevation + by.y(), 0.0), 90.0)
            card.arrange()

        self._then = lambda: self._document.look(turn=card.turn)
        return turn

    def _move(self, place: QPointF) -> None:
        if self._drag is None:
            self._hover(place if self._card.panel.area.contains(place) else None)
            return
        self._card.pointer = place
        if self._pressed_at is None or (place - self._pressed_at).manhattanLength() > SLOP:
            self._pressed_at = None
            self._drag(place)

    def _repeat(self) -> None:
        place = self._card.pointer if self._pressed_at is None else self._pressed_at
        if self._drag and place is not None:
            self._drag(place)

    def _release(self) -> None:
        self._puffs.stop()
        then, dragged = self._then, self._drag
        self._drag = self._then = None
        if then:
            then()
        if dragged:
            self._document.end_gesture()

    def _hover(self, place: QPointF | None) -> None:
        card = self._card
        canvas = card.drawn.slice if card.drawn else None
        row = None if place is None else card.panel.row_at(place)
        ringed = card.pointer_radius
        card.pointer, card.pointer_radius = place, self._tool_state.tool.radius if canvas else 0.0
        shape = Qt.CursorShape.ArrowCursor
        if place is not None and (card.figure.z or (canvas and row is not None)):
            shape = Qt.CursorShape.OpenHandCursor
        elif place is not None and (canvas or card.plot.pick):
            shape = Qt.CursorShape.CrossCursor
        card.viewport().setCursor(shape)
        card.pointed.emit(card, row)
        if ringed or card.pointer_radius or place is None:
            card.viewport().update()

    def _box(self) -> Box | None:
        """The view as last asked for, which the figure may not have caught up with."""
        card = self._card
        if card.drawn and card.drawn.slice:
            asked = self._document.scene.view.box
            return card.box if asked == card.drawn.frame.scene.view.box else asked or card.box
        return (card.zoom or card.box) if card.plot.zooms else None

    def _zoom(self, place: QPointF, factor: float) -> None:
        if box := self._box():
            corners = np.reshape(box, (2, 2))
            pivot = (
                corners[:, :1] + np.diff(corners) * np.c_[list(self._card.panel.shares_at(place))]
            )
            zoomed = pivot + (corners - pivot) * factor
            spans = np.diff(zoomed)
            if (
                (spans > FINEST_VIEW * np.abs(zoomed) + 1 / WIDEST_VIEW) & (spans < WIDEST_VIEW)
            ).all():
                self._show(Box(*zoomed.ravel().tolist()))

    def _show(self, box: Box | None) -> None:
        card = self._card
        if card.drawn and card.drawn.slice:
            self._document.look(self._drag is not None, box=box)
        else:
            card.zoom = box
            card.outdated.emit(card)

    def _key(self, event: QKeyEvent) -> bool:
        """The arrows steer a pointer of the keyboard's own, and Enter clicks with it."""
        card, key, modifiers = self._card, Qt.Key(event.key()), event.modifiers()
        area, shift = card.panel.area, bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        place = area.center() if card.pointer is None else card.pointer
        if key in ARROWS:
            target = place + ARROWS[key] * (FINE_KEY_STEP if shift else KEY_STEP)
            if card.figure.z or modifiers & Qt.KeyboardModifier.AltModifier:
                self._press(place, Qt.MouseButton.MiddleButton)
                self._move(place * 2 - target if not card.figure.z else target)
                self._release()
                card.pointer = place
            elif area.contains(target):
                self._hover(target)
                card.pointer_radius = card.pointer_radius or 5.0
                card.viewport().update()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._press(place, Qt.MouseButton.RightButton if shift else Qt.MouseButton.LeftButton)
            self._release()
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self._zoom(place, ZOOM_PER_NOTCH ** (1 if key == Qt.Key.Key_Minus else -1))
        else:
            return False
        return True
