"""Paints 3-D figures without OpenGL: an orthographic camera, and polygons drawn far to near."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEngine, QPainter

from explorer.arrays import Array, Matrix
from explorer.plots.compose import shares
from explorer.plots.figure import Figure, Ink, Layer, Mark, Mesh, Points
from explorer.render.cached_layer import CachedLayer
from explorer.render.marks import paint_anchored, paint_mark
from explorer.render.painter import Painter, polygon
from explorer.render.surfaces import Faces, faces_of, paint_rim
from explorer.render.theme import font
from explorer.render.ticks import ticks

# The least and the greatest height of the box that holds the axes, whose floor is 1 by 1.
HEIGHTS = 0.8, 1.15
CORNER = np.sqrt(0.5)  # from the middle of the floor to a corner
SIDES, ABOVE, BELOW = 70, 22, 20  # pixels that are kept for the labels
DEPTH_SLICES = 12  # points and faces are drawn alternately, in this many slices of depth


@dataclass(frozen=True)
class Camera:
    """Projects a figure's 3-D coordinates to pixels in `area`."""

    figure: Figure
    area: QRectF
    turn: tuple[float, float]  # azimuth and elevation, in degrees

    @cached_property
    def basis(self) -> Matrix:
        """Three unit vectors, as rows: to the right, upwards, and towards the viewer."""
        azimuth, elevation = np.radians(self.turn)
        right = np.array([-np.sin(azimuth), np.cos(azimuth), 0])
        toward = np.append(
            np.cos(elevation) * np.array([np.cos(azimuth), np.sin(azimuth)]), np.sin(elevation)
        )
        return np.array([right, np.cross(toward, right), toward])

    @cached_property
    def height(self) -> float:
        """The box's height. It is greater in a tall area, so that the picture fills that."""
        room = (self.area.height() - ABOVE - BELOW) / max(self._widest, 1)
        fitting = (each for each in np.linspace(*HEIGHTS, 8) if sum(self._reach(each)) <= room)
        return float(max(fitting, default=HEIGHTS[0]))

    @cached_property
    def scale(self) -> float:
        """Pixels per unit of the box. It ignores the azimuth, so turning does not zoom the view."""
        tallest = (self.area.height() - ABOVE - BELOW) / sum(self._reach(self.height))
        return max(min(self._widest, tallest), 1)

    @cached_property
    def middle(self) -> float:
        """The pixel row of the box's centre, which puts what is drawn in the middle of the area."""
        up, down = self._reach(self.height)
        return self.area.center().y() + (ABOVE - BELOW + self.scale * (up - down)) / 2

    @property
    def placement(self) -> object:
        """All that decides where a place in the data is drawn, as a value to compare."""
        axes = self.figure.x, self.figure.y, self.figure.z
        return axes, self.area, self.turn, self.height, self.scale, self.middle

    @property
    def _widest(self) -> float:
        return float((self.area.width() - SIDES) / (2 * CORNER))

    def _reach(self, height: float) -> tuple[float, float]:
        """How far the picture can extend above and below the box's centre, at any azimuth."""
        elevation = np.radians(self.turn[1])
        slope, rise = abs(np.sin(elevation)), height * np.cos(elevation)
        radii, levels = self._content
        top = np.max(
            radii * slope + levels * rise, initial=max(rise / 2, CORNER * slope - rise / 2)
        )
        return float(top), float(CORNER * slope + rise / 2)

    @cached_property
    def _content(self) -> tuple[Array, Array]:
        """The surfaces' and points' distances from the box's upright axis, and their levels."""
        marks = [mark for mark in self.figure.marks if isinstance(mark, Mesh | Points)]
        places = [self._in_cube(mark.x, mark.y, mark.z).reshape(-1, 3) for mark in marks]
        x, y, z = np.concatenate([np.empty((0, 3)), *places]).clip(-0.5, 0.5).T
        finite = np.isfinite(x + y + z)
        return np.hypot(x, y)[finite], z[finite]

    def in_box(self, x: Array, y: Array, z: Array | None) -> Array:
        """Convert data to coordinates about the box's centre, stacked along a new last axis.

        Points without a z lie on the floor.
        """
        return self._in_cube(x, y, z) * (1, 1, self.height)

    def _in_cube(self, x: Array, y: Array, z: Array | None) -> Array:
        assert self.figure.x and self.figure.y and self.figure.z
        up = np.zeros(np.shape(x)) if z is None else shares(self.figure.z, z)
        across, along = shares(self.figure.x, x), shares(self.figure.y, y)
        return np.stack(np.broadcast_arrays(across, along, up), axis=-1) - 0.5

    def view(self, in_box: Array) -> tuple[Array, Array, Array]:
        """Convert the box's coordinates to pixel x, pixel y, and nearness to the viewer."""
        with np.errstate(invalid="ignore"):
            right, up, near = np.moveaxis(in_box @ self.basis.T, -1, 0)
        return self.area.center().x() + self.scale * right, self.middle - self.scale * up, near

    def __call__(self, x: Array, y: Array, z: Array | None) -> tuple[Array, Array]:
        return self.view(self.in_box(x, y, z))[:2]


def paint_3d(painter: Painter, camera: Camera, cache: CachedLayer) -> None:
    """The back layer and the middle layer's meshes and points go through the `cache`."""
    back, middle, front = ([m for m in camera.figure.marks if m.layer is each] for each in Layer)
    meshes = [mark for mark in middle if isinstance(mark, Mesh)]
    points = [mark for mark in middle if isinstance(mark, Points)]

    def paint_layer(painter: Painter, marks: list[Mark]) -> None:
        if own := [mark for mark in marks if isinstance(mark, Mesh)]:
            _paint_by_depth(painter, camera, own, [])
        for mark in marks:
            paint_mark(painter, mark, camera)

    def paint_scenery(painter: Painter) -> None:
        paint_layer(painter, back)
        _paint_by_depth(painter, camera, meshes, points)

    _paint_axes(painter, camera)
    cache.paint(painter, (back, meshes, points, camera.placement), paint_scenery)
    paint_layer(painter, [mark for mark in middle if not isinstance(mark, Mesh | Points)])
    paint_layer(painter, front)


def _paint_by_depth(
    painter: Painter, camera: Camera, meshes: list[Mesh], points: list[Points]
) -> None:
    surfaces = [_faces(painter, camera, mesh) for mesh in meshes]
    fills = [fill for each in surfaces for fill in each.fills]
    rims = [each.rims.get(face) for each in surfaces for face in range(len(each.fills))]
    corners = np.concatenate([np.empty((0, 4, 3)), *(each.corners for each in surfaces)])
    x, y, near = np.moveaxis(corners, -1, 0)
    near = near.mean(axis=1)
    order = np.argsort(near)
    outlines = polygon(x, y)
    placed = [(mark, *camera.view(camera.in_box(mark.x, mark.y, mark.z))) for mark in points]
    # Each point is moved slightly nearer, so that a surface does not hide points that lie on it.
    edges = np.linspace(-0.8, 0.8, DEPTH_SLICES - 1) if fills and points else np.empty(0)
    slices = [np.searchsorted(edges, depth + 0.04) for *_, depth in placed]
    qt = painter.qt
    for index, members in enumerate(np.split(order, np.searchsorted(near[order], edges))):
        qt.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        qt.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, True)
        qt.setPen(Qt.PenStyle.NoPen)
        for face in members.tolist():
            qt.setBrush(fills[face])
            qt.drawConvexPolygon(outlines.mid(4 * face, 4))
            if rim := rims[face]:
                paint_rim(qt, *rim)
        qt.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        qt.setRenderHint(QPainter.RenderHint.Antialiasing, True)
        for (mark, across, down, _), found in zip(placed, slices, strict=True):
            if (chosen := found == index).any():
                sizes = mark.size[chosen] if isinstance(mark.size, np.ndarray) else mark.size
                painter.markers(mark, across[chosen], down[chosen], sizes)


@np.errstate(all="ignore")  # faces that are not finite are left out
def _faces(painter: Painter, camera: Camera, mesh: Mesh) -> Faces:
    nodes = camera.in_box(mesh.x, mesh.y, mesh.z)
    on_pixels = painter.qt.paintEngine().type() == QPaintEngine.Type.Raster
    pixels = np.stack(camera.view(nodes), axis=-1)
    return faces_of(mesh, painter.theme, nodes @ camera.basis.T, pixels, on_pixels)


def _paint_axes(painter: Painter, camera: Camera) -> None:
    """Paint the floor with its grid, the ticks along its near edges, and the vertical axis."""
    figure, theme, floor = camera.figure, painter.theme, -camera.height / 2
    near = np.where(camera.basis[2, :2] >= 0, 0.5, -0.5)
    left = np.where(camera.basis[0, :2] >= 0, -0.5, 0.5)
    highest = camera.area.top() + ABOVE - 2  # from some sides, the vertical axis is cut short here
    for index, axis in enumerate((figure.x, figure.y, figure.z)):
        assert axis is not None
        base = np.array([*(left if index == 2 else near), floor])
        edge = np.array([base, base])
        edge[:, index] = (floor, -floor) if index == 2 else (-0.5, 0.5)
        x, y, _ = camera.view(edge)
        painter.line(x, np.maximum(y, highest), theme.pen(Ink.FAINT))
        length = float(np.hypot(x[1] - x[0], y[1] - y[0]))
        found = ticks(axis, length * 0.85, index == 2) if length > 45 else []
        along = shares(axis, np.array([value for value, _ in found]))
        places = edge[0] + along[:, None] * (edge[1] - edge[0])
        outward = np.array([-1.0, 0.0])
        if index < 2:
            far = places * np.where(np.arange(3) == 1 - index, -1, 1)
            painter.segments(
                *camera.view(np.stack([places, far], 1))[:2], theme.pen(Ink.FAINT, 1, 0.45)
            )
            outward = camera.basis[:2, 1 - index] * near[1 - index]
            outward /= max(np.abs(outward).max(), 1e-9)
        anchor = (0.5 - outward[0] / 2, 0.5 - outward[1] / 2)
        painter.qt.setFont(font(11))
        painter.qt.setPen(theme.colour(Ink.MUTED))
        for across, down, (_, text) in zip(*camera.view(places)[:2], found, strict=True):
            if down >= highest:
                spot = across + 2 * outward[0], down - 2 * outward[1]
                paint_anchored(painter, *spot, text, anchor)
        painter.qt.setFont(font(12))
        painter.qt.setPen(theme.colour(Ink.TEXT))
        if index == 2:
            paint_anchored(painter, x[1] - 14, max(y[1], highest) - 5, axis.label, (0, 0))
        elif length > 45:
            gap = 10 + 7 * max((len(text) for _, text in found), default=0)
            spot = x.mean() + gap * outward[0], y.mean() - 18 * outward[1]
            paint_anchored(painter, *spot, axis.label, anchor)
