"""Handles the mouse and keys on a card: drawing, picking, panning, zooming and turning."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent

from explorer.render.axes import Axes
from explorer.scene.edits import pick_row
from explorer.scene.scene import Box
from explorer.ui.canvas.card import Card
from explorer.ui.canvas.gestures import Follow, Press, ToolState
from explorer.ui.canvas.live_canvas import LiveCanvas
from explorer.ui.document import Document

DRAG_THRESHOLD = 4.0  # pixels that a press may move and still be a click
REPEAT_MS = 30  # between the actions of a tool that repeats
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
        self._at_release: Callable[[], None] | None = None
        self._repeats = QTimer(self, interval=REPEAT_MS)
        self._repeats.timeout.connect(self._repeat)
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
        elif isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:  # a pinch
                self._zoom(event.position() / card.magnification, math.exp(-event.value()))
        elif isinstance(event, QMouseEvent):
            place = event.position() / card.magnification
            if kind == QEvent.Type.MouseMove:
                self._move(place)
            elif kind == QEvent.Type.MouseButtonRelease:
                self._release()
            elif event.modifiers() & Qt.KeyboardModifier.AltModifier:
                self._press(place, Qt.MouseButton.MiddleButton)  # which a trackpad lacks
            else:
                self._press(place, event.button())
        else:
            return False
        return True

    def reset_view(self) -> None:
        self._show(None, next(iter(self._card.canvases), None))

    def _press(self, place: QPointF, button: Qt.MouseButton) -> None:
        self._release()
        card = self._card
        card.setFocus()
        if card.banner and card.banner.close_button.contains(place):
            card.dismiss_notice()
            return
        if action := card.action_at(place):
            self._document.set(action.changes, action.label)
            return
        canvas, axes = card.canvas_at(place), card.axes_at(place)
        if card.drawn is None or axes is None:
            return
        self._document.begin_gesture()
        self._pressed_at = place
        if card.figure.z:
            self._drag = self._turning(place)
        elif button != Qt.MouseButton.MiddleButton:
            self._drag = self._editing(place, canvas, axes, button == Qt.MouseButton.RightButton)
        self._drag = self._drag or self._panning(place, canvas, axes)

    def _editing(
        self, place: QPointF, canvas: LiveCanvas | None, axes: Axes, secondary: bool
    ) -> Callable[[QPointF], None] | None:
        """Begin to set what the plot lets one pick at this place, or else to use the tool.

        A plot with no tools still lets one choose a point by clicking it.
        """
        card, document, drawn = self._card, self._document, self._card.drawn
        value = axes.value_at(place)
        if drawn is None or value is None or drawn.frame.scene.layout != document.scene.layout:
            return None
        follow: Follow | None = None
        brushing = False
        if canvas:
            document.hold_box(canvas.slice.box)
        pick = drawn.plot.pick_beside if axes is card.beside_axes else drawn.plot.pick
        frame = canvas.frame if canvas else drawn.frame
        if pick and not secondary and (drag := pick(frame, *value)):

            def follow(x: float, y: float) -> None:
                document.set(drag(x, y))

            self._hold_view()
            card.pointed.emit(card, None)
            document.set(drag(*value))
        elif canvas:
            row = axes.row_at(place)
            if len(canvas.frame.scene.table) > len(document.scene.table):
                row = None  # rows have gone since this was drawn, so its numbers are out of date
            tool, point_kind = self._tool_state.tool, self._tool_state.point_kind
            follow = tool.begin(Press(document, canvas, *value, row, point_kind, secondary))
            brushing = tool.radius > 0
            if tool.repeats:
                self._repeats.start()
        elif not secondary and (row := axes.row_at(place)) is not None:
            document.look(picked=pick_row(document.scene, row).view.picked)
        if follow is None:
            return None

        def along(place: QPointF) -> None:
            x = min(max(place.x(), axes.area.left()), axes.area.right())
            y = min(max(place.y(), axes.area.top()), axes.area.bottom())
            value = axes.value_at(QPointF(x, y))
            if value and document.scene.layout == drawn.frame.scene.layout:  # a key may change it
                follow(*value)

        return along if brushing else self._once_a_frame(along)

    def _once_a_frame(self, drag: Callable[[QPointF], None]) -> Callable[[QPointF], None]:
        """For a drag in which only the newest place matters."""
        return lambda place: self._document.drag(partial(drag, place))

    def _hold_view(self) -> None:
        """Fix the plot's limits during the drag. They would otherwise move with the new run."""
        card = self._card
        if card.zoom is None and card.plot.zooms:
            card.zoom, self._at_release = card.box, self.reset_view

    def _panning(
        self, start: QPointF, canvas: LiveCanvas | None, axes: Axes
    ) -> Callable[[QPointF], None]:
        box = self._box(canvas)

        def pan(place: QPointF) -> None:
            if box:
                shift = np.subtract(axes.shares_at(start), axes.shares_at(place))
                corners = np.reshape(box, (2, 2))
                self._show(
                    Box(*(corners + np.diff(corners) * shift[:, None]).ravel().tolist()), canvas
                )

        return self._once_a_frame(pan)

    def _turning(self, start: QPointF) -> Callable[[QPointF], None]:
        card, (azimuth, elevation) = self._card, self._card.turn

        def turn(place: QPointF) -> None:
            by = (place - start) * DEGREES_PER_PIXEL
            card.turn = (azimuth - by.x()) % 360, min(max(elevation + by.y(), 0.0), 90.0)
            card.arrange()

        self._at_release = lambda: self._document.look(turn=card.turn)
        return turn

    def _move(self, place: QPointF) -> None:
        if self._drag is None:
            self._hover(place if self._card.axes_at(place) else None)
            return
        self._card.pointer = place
        if (
            self._pressed_at is None
            or (place - self._pressed_at).manhattanLength() > DRAG_THRESHOLD
        ):
            self._pressed_at = None
            self._drag(place)

    def _repeat(self) -> None:
        place = self._card.pointer if self._pressed_at is None else self._pressed_at
        if self._drag and place is not None:
            self._drag(place)

    def _release(self) -> None:
        self._repeats.stop()
        self._document.throttle.flush()
        then, dragged = self._at_release, self._drag
        self._drag = self._at_release = None
        if then:
            then()
        if dragged:
            self._document.end_gesture()

    def _hover(self, place: QPointF | None) -> None:
        card = self._card
        canvas = row = None
        if place is not None and (axes := card.axes_at(place)):
            canvas, row = card.canvas_at(place), axes.row_at(place)
        old_radius = card.pointer_radius
        card.pointer, card.pointer_radius = place, self._tool_state.tool.radius if canvas else 0.0
        shape = Qt.CursorShape.ArrowCursor
        if place is not None and (card.figure.z or (canvas and row is not None)):
            shape = Qt.CursorShape.OpenHandCursor
        elif place is not None and (canvas or card.plot.pick):
            shape = Qt.CursorShape.CrossCursor
        elif place is not None and card.action_at(place):
            shape = Qt.CursorShape.PointingHandCursor
        card.viewport().setCursor(shape)
        card.pointed.emit(card, row)
        if old_radius or card.pointer_radius or place is None:
            card.viewport().update()

    def _box(self, canvas: LiveCanvas | None) -> Box | None:
        """The limits as last asked for, which the figure may not show yet."""
        card, asked = self._card, self._document.scene.view.box
        if canvas:
            return asked if asked and asked != canvas.frame.scene.view.box else canvas.slice.box
        return (card.zoom or card.box) if card.plot.zooms else None

    def _zoom(self, place: QPointF, factor: float) -> None:
        card = self._card
        canvas = card.canvas_at(place) or next(iter(card.canvases), None)
        if box := self._box(canvas):
            corners = np.reshape(box, (2, 2))
            shares = (canvas.axes if canvas else card.axes).shares_at(place)
            pivot = corners[:, :1] + np.diff(corners) * np.c_[list(shares)]
            zoomed = pivot + (corners - pivot) * factor
            spans = np.diff(zoomed)
            narrowest = FINEST_VIEW * np.abs(zoomed) + 1 / WIDEST_VIEW
            if ((spans > narrowest) & (spans < WIDEST_VIEW)).all():
                self._show(Box(*zoomed.ravel().tolist()), canvas)

    def _show(self, box: Box | None, canvas: LiveCanvas | None) -> None:
        """All canvases share the scene's box. Any other plot has a zoom of its own."""
        if canvas:
            self._document.look(self._drag is not None, box=box)
        else:
            self._card.zoom = box
            self._card.outdated.emit(self._card)

    def _key(self, event: QKeyEvent) -> bool:
        """The arrow keys move a pointer of their own, and Enter clicks where it is."""
        card, key, modifiers = self._card, Qt.Key(event.key()), event.modifiers()
        area, shift = card.axes.area, bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        place = area.center() if card.pointer is None else card.pointer
        if key in ARROWS:
            target = place + ARROWS[key] * (FINE_KEY_STEP if shift else KEY_STEP)
            if card.figure.z or modifiers & Qt.KeyboardModifier.AltModifier:
                self._press(place, Qt.MouseButton.MiddleButton)
                self._move(place * 2 - target if not card.figure.z else target)
                self._release()
                card.pointer = place
            elif card.axes_at(target):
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
