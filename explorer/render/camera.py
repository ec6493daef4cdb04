"""Paints 3-D figures without OpenGL: an orthographic camera, and polygons drawn far to near."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QPainter

from explorer.arrays import Array, Matrix
from explorer.plots.compose import shares
from explorer.plots.figure import Figure, Ink, Layer, Mesh, Points, Shade
from explorer.render.marks import paint_anchored, paint_mark
from explorer.render.painter import Painter, polygon
from explorer.render.theme import Theme, font
from explorer.render.ticks import ticks

HEIGHT = 0.8  # the height of the box that holds the axes, whose floor is 1 by 1
DEPTH_SLICES = 12  # points and faces are drawn alternately, in this many slices of depth
LIGHT_LEVELS = 12  # how many levels of brightness a face can have
# the direction of the light, which is above and left of the viewer
LIGHT = np.array([-0.35, 0.45, 0.82])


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
    def scale(self) -> float:
        """Pixels per unit of the box. It ignores the azimuth, so turning does not zoom the view."""
        elevation = np.radians(abs(self.turn[1]))
        tall = np.sqrt(2) * np.sin(elevation) + HEIGHT * np.cos(elevation)
        return max(min((self.area.width() - 70) / np.sqrt(2), (self.area.height() - 24) / tall), 1)

    def in_box(self, x: Array, y: Array, z: Array | None) -> Array:
        """Convert data to coordinates about the box's centre, stacked along a new last axis.

        Points without a z lie on the floor.
        """
        assert self.figure.x and self.figure.y and self.figure.z
        up = np.zeros(np.shape(x)) if z is None else shares(self.figure.z, z)
        across, along = shares(self.figure.x, x), shares(self.figure.y, y)
        return np.stack([across - 0.5, along - 0.5, (up - 0.5) * HEIGHT], axis=-1)

    def view(self, in_box: Array) -> tuple[Array, Array, Array]:
        """Convert the box's coordinates to pixel x, pixel y, and nearness to the viewer."""
        with np.errstate(invalid="ignore"):
            right, up, near = np.moveaxis(in_box @ self.basis.T, -1, 0)
        centre = self.area.center()
        return centre.x() + self.scale * right, centre.y() - 8 - self.scale * up, near

    def __call__(self, x: Array, y: Array, z: Array | None) -> tuple[Array, Array]:
        return self.view(self.in_box(x, y, z))[:2]


def paint_3d(painter: Painter, camera: Camera) -> None:
    _paint_axes(painter, camera)
    for layer in Layer:
        marks = [mark for mark in camera.figure.marks if mark.layer is layer]
        meshes = [mark for mark in marks if isinstance(mark, Mesh)]
        points = [mark for mark in marks if isinstance(mark, Points) and layer is Layer.MIDDLE]
        _paint_by_depth(painter, camera, meshes, points)
        for mark in marks:
            if mark not in points:
                paint_mark(painter, mark, camera)


def _paint_by_depth(
    painter: Painter, camera: Camera, meshes: list[Mesh], points: list[Points]
) -> None:
    faces = [_faces(painter.theme, camera, mesh) for mesh in meshes]
    corners = np.concatenate([np.empty((0, 4, 3)), *(found for found, _ in faces)])
    fills = [fill for _, found in faces for fill in found]
    x, y, near = camera.view(corners)
    near = near.mean(axis=1)
    order = np.argsort(near)
    outlines = polygon(x, y)
    placed = [(mark, *camera.view(camera.in_box(mark.x, mark.y, mark.z))) for mark in points]
    # Each point is moved slightly nearer, so that a surface does not hide points that lie on it.
    edges = np.linspace(-0.8, 0.8, DEPTH_SLICES - 1) if fills and points else np.empty(0)
    slices = [np.searchsorted(edges, depth + 0.04) for *_, depth in placed]
    qt = painter.qt
    for index, members in enumerate(np.split(order, np.searchsorted(near[order], edges))):
        qt.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # it would leave seams
        qt.setPen(Qt.PenStyle.NoPen)
        for face in members.tolist():
            qt.setBrush(fills[face])
            qt.drawConvexPolygon(outlines.mid(4 * face, 4))
        qt.setRenderHint(QPainter.RenderHint.Antialiasing, True)
        for (mark, across, down, _), found in zip(placed, slices, strict=True):
            if (chosen := found == index).any():
                sizes = mark.size[chosen] if isinstance(mark.size, np.ndarray) else mark.size
                painter.markers(mark, across[chosen], down[chosen], sizes)


def _faces(theme: Theme, camera: Camera, mesh: Mesh) -> tuple[Array, list[QBrush]]:
    """The corners and the shaded fill of each face that is finite and near enough to draw."""
    nodes = camera.in_box(*np.broadcast_arrays(mesh.x, mesh.y, mesh.z))
    corners = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=2)
    finite = (np.abs(corners) < 50).all(axis=(2, 3))
    corners = corners[finite]
    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    facing = np.abs(normals @ camera.basis.T @ LIGHT) / (np.linalg.norm(normals, axis=1) + 1e-30)
    lights = np.minimum(facing * LIGHT_LEVELS, LIGHT_LEVELS - 1).astype(int).tolist()
    shades = mesh.shades or ((mesh.colour, 0.6),)
    chosen = [0] * len(lights) if mesh.faces is None else mesh.faces[finite].tolist()
    return corners, list(map(_fills(theme, shades, mesh.opacity), chosen, lights))


@lru_cache(maxsize=16)
def _fills(theme: Theme, shades: tuple[Shade, ...], opacity: float) -> Callable[[int, int], QBrush]:
    """A cached function from a shade's index and a level of light to the fill of a face."""

    @cache
    def fill(shade: int, light: int) -> QBrush:
        colour = theme.tint(*shades[shade], opacity)
        return QBrush(colour.darker(round(122 - 22 * light / (LIGHT_LEVELS - 1))))

    return fill


def _paint_axes(painter: Painter, camera: Camera) -> None:
    """Paint the floor with its grid, the ticks along its near edges, and the vertical axis."""
    figure, theme, floor = camera.figure, painter.theme, -HEIGHT / 2
    near = np.where(camera.basis[2, :2] >= 0, 0.5, -0.5)
    left = np.where(camera.basis[0, :2] >= 0, -0.5, 0.5)
    for index, axis in enumerate((figure.x, figure.y, figure.z)):
        assert axis is not None
        base = np.array([*(left if index == 2 else near), floor])
        edge = np.array([base, base])
        edge[:, index] = (floor, -floor) if index == 2 else (-0.5, 0.5)
        x, y, _ = camera.view(edge)
        painter.line(x, y, theme.pen(Ink.FAINT))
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
            paint_anchored(painter, across + 2 * outward[0], down - 2 * outward[1], text, anchor)
        painter.qt.setFont(font(12))
        painter.qt.setPen(theme.colour(Ink.TEXT))
        if index == 2:
            paint_anchored(painter, x[1] - 14, y[1] - 5, axis.label, (0, 0))
        elif length > 45:
            gap = 10 + 7 * max((len(text) for _, text in found), default=0)
            spot = x.mean() + gap * outward[0], y.mean() - 18 * outward[1]
            paint_anchored(painter, *spot, axis.label, anchor)
