"""What a press on a plot sets going. Each gesture is a function of where the pointer then is."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from explorer.models.fitting import make_problem
from explorer.plots.canvas import strokes
from explorer.plots.canvas.slice import CanvasSlice
from explorer.plots.canvas.strokes import PointKind
from explorer.plots.plot import Frame
from explorer.scene import edits
from explorer.ui.document import Document

SPRAY_RADIUS, ERASER_RADIUS = 30.0, 16.0  # pixels
SPRAYED = 2  # points at each puff

Follow = Callable[[float, float], None]


class Press(NamedTuple):
    document: Document
    frame: Frame
    slice: CanvasSlice
    x: float
    y: float
    row: int | None  # the point pressed on
    point_kind: PointKind
    secondary: bool  # by the right button


@dataclass(frozen=True)
class Tool:
    name: str
    key: str
    help: str
    begin: Callable[[Press], Follow | None]  # None: the drag pans the view
    radius: float = 0.0
    repeats: bool = False  # it goes on working while the pointer rests


def point(press: Press) -> Follow | None:
    if press.row is not None:
        return grab(press)
    document, x, y = press.document, np.array([press.x]), np.array([press.y])
    scene = strokes.add(document.scene, press.frame, press.slice, x, y, _nib(press))
    document.edit(scene, "add a point")
    return _carry(press, len(scene.table) - 1)


def grab(press: Press) -> Follow | None:
    if press.row is None:
        return None
    document = press.document
    if press.secondary:
        document.edit(strokes.next_class(document.scene, press.row), "change a point's class")
    else:
        document.look(picked=edits.pick_row(document.scene, press.row).view.picked)
    return _carry(press, press.row)


def spray(press: Press) -> Follow:
    document, random = press.document, np.random.default_rng()

    def puff(x: float, y: float) -> None:
        offsets = random.normal(0, SPRAY_RADIUS / 2, (2, SPRAYED))
        xs, ys = np.array([[x], [y]]) + offsets * np.array(press.slice.unit)[:, None]
        scene = strokes.add(document.scene, press.frame, press.slice, xs, ys, _nib(press))
        document.edit(scene, "spray")

    puff(press.x, press.y)
    return puff


def erase(press: Press) -> Follow:
    document, before = press.document, press.document.scene
    data = make_problem(before.table, before.settings).data  # the sheet's own may be an edit behind
    gone = np.zeros(len(before.table), bool)

    def rub(x: float, y: float) -> None:
        rows = strokes.rows_near(data, press.slice, x, y, ERASER_RADIUS)
        if not gone[rows].all():
            gone[rows] = True
            table = edits.remove_rows(before, np.flatnonzero(gone)).table
            document.edit(replace(document.scene, table=table).with_view(picked=()), "erase")

    rub(press.x, press.y)
    return rub


def _nib(press: Press) -> PointKind:
    return replace(press.point_kind, colour=press.point_kind.colour + press.secondary)


def _carry(press: Press, row: int) -> Follow:
    def carry(x: float, y: float) -> None:
        scene = press.document.scene
        if row < len(scene.table):
            press.document.edit(strokes.move(scene, press.slice, row, x, y), "move a point")

    return carry


TOOLS = (
    Tool("Point", "P", "Click to add a point, or right-click for one of the next class.", point),
    Tool("Spray", "S", "Hold to spray points.", spray, SPRAY_RADIUS, repeats=True),
    Tool("Move", "M", "Drag a point, or the view. Right-click a point to change its class.", grab),
    Tool("Erase", "E", "Rub points out.", erase, ERASER_RADIUS),
)


@dataclass
class ToolState:
    """What the toolbar has put in the user's hand."""

    tool: Tool = TOOLS[0]
    point_kind: PointKind = field(default_factory=PointKind)
