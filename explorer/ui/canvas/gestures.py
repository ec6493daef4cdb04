"""The drawing tools. Each acts at a press, and returns a function that follows the drag."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from explorer.arrays import Vector
from explorer.models.fitting import make_problem
from explorer.plots.canvas import strokes
from explorer.plots.canvas.strokes import PointKind
from explorer.scene import edits
from explorer.ui.canvas.live_canvas import LiveCanvas
from explorer.ui.document import Document

SPRAY_RADIUS, ERASER_RADIUS = 30.0, 16.0  # pixels
SPRAYED = 2  # points added at a time

Follow = Callable[[float, float], None]  # called with each place of a drag, in the data's units


class Press(NamedTuple):
    document: Document
    canvas: LiveCanvas  # the one under the pointer
    x: float
    y: float
    row: int | None  # the point pressed on
    point_kind: PointKind
    secondary: bool  # made with the right button


@dataclass(frozen=True)
class Tool:
    name: str
    key: str
    help: str
    begin: Callable[[Press], Follow | None]  # None: the drag pans the view
    radius: float = 0.0  # pixels, of the ring drawn around the pointer
    repeats: bool = False  # it goes on working while the pointer rests


def point(press: Press) -> Follow | None:
    if press.row is not None:
        return grab(press)
    _add(press, np.array([press.x]), np.array([press.y]), "add a point")
    return _drag_row(press, len(press.document.scene.table) - 1)


def grab(press: Press) -> Follow | None:
    if press.row is None:
        return None
    document = press.document
    if press.secondary:
        document.edit(strokes.next_class(document.scene, press.row), "change a point's class")
    else:
        document.look(picked=edits.pick_row(document.scene, press.row).view.picked)
    return _drag_row(press, press.row)


def spray(press: Press) -> Follow:
    random = np.random.default_rng()

    def scatter(x: float, y: float) -> None:
        offsets = random.normal(0, SPRAY_RADIUS / 2, (2, SPRAYED))
        xs, ys = np.array([[x], [y]]) + offsets * press.canvas.slice.unit[:, None]
        _add(press, xs, ys, "spray")

    scatter(press.x, press.y)
    return scatter


def erase(press: Press) -> Follow:
    document, before = press.document, press.document.scene
    data = make_problem(before.table, before.settings).data  # the canvas may be an edit behind
    gone = np.zeros(len(before.table), bool)

    def erase_at(x: float, y: float) -> None:
        rows = strokes.rows_near(data, press.canvas.slice, x, y, ERASER_RADIUS)
        if not gone[rows].all():
            gone[rows] = True
            table = edits.remove_rows(before, np.flatnonzero(gone)).table
            document.edit(replace(document.scene, table=table).with_view(picked=()), "erase")

    erase_at(press.x, press.y)
    return erase_at


def _add(press: Press, xs: Vector, ys: Vector, name: str) -> None:
    """The right button draws points of the next class."""
    document, canvas, kind = press.document, press.canvas, press.point_kind
    kind = replace(kind, colour=kind.colour + 1) if press.secondary else kind
    document.edit(strokes.add(document.scene, canvas.frame, canvas.slice, xs, ys, kind), name)


def _drag_row(press: Press, row: int) -> Follow:
    def move(x: float, y: float) -> None:
        scene = press.document.scene
        if row < len(scene.table):
            press.document.edit(strokes.move(scene, press.canvas.slice, row, x, y), "move a point")

    return move


TOOLS = (
    Tool("Point", "P", "Click to add a point, or right-click for one of the next class.", point),
    Tool("Spray", "S", "Hold to spray points.", spray, SPRAY_RADIUS, repeats=True),
    Tool("Move", "M", "Drag a point, or the view. Right-click a point to change its class.", grab),
    Tool("Erase", "E", "Rub points out.", erase, ERASER_RADIUS),
)


@dataclass
class ToolState:
    """The tool and the kind of point that are chosen in the toolbar."""

    tool: Tool = TOOLS[0]
    point_kind: PointKind = field(default_factory=PointKind)
