"""Turns a mesh into faces that can be painted one by one, with smooth shading and clean rims.

Antialiasing a face would leave seams between neighbours. So faces are filled without it, and only
the edges that outline the surface are then stroked with it.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QTransform

from explorer.arrays import Array, Matrix
from explorer.plots.figure import Mesh, Shade
from explorer.render.theme import Theme

LIGHT = np.array([-0.35, 0.45, 0.82])  # its direction: above the viewer, and to the left
SHADOW = 0.18  # how much darker a face is when the light only grazes it
FARTHEST = 50  # a face with a corner this many boxes away is left out
RIM_WIDTH = 1.0


@dataclass(frozen=True, eq=False)
class Faces:
    corners: Array  # shape (faces, 4, 3): pixel x, pixel y and nearness to the viewer
    fills: list[QBrush]
    rims: dict[int, tuple[QPen, list[QLineF]]]  # the edges on the outline, by face


def faces_of(mesh: Mesh, theme: Theme, in_view: Array, pixels: Array, blended: bool) -> Faces:
    """The faces that can be drawn.

    `in_view` holds the nodes as distances right, up and towards the viewer, and `pixels` holds them
    as `Faces.corners` does. If `blended`, colours vary within a face, which suits pixels only.
    """
    solid, corners = _corners(in_view), _corners(pixels)
    drawn = np.asarray((np.abs(solid) < FARTHEST).all(axis=(2, 3)))
    colours = _colours(mesh, theme, solid, drawn)
    sides = np.roll(corners[..., :2], -1, axis=2) - corners[..., :2]
    following = np.roll(sides, -1, axis=2)
    turns = sides[..., 0] * following[..., 1] - sides[..., 1] * following[..., 0]
    facing = np.where(drawn, np.sign(turns.sum(axis=2)), np.nan)
    # A face that is seen almost edge-on is too twisted for the texture's linear map.
    even = (turns * facing[..., None]).min(axis=2) > np.abs(turns.mean(axis=2)) / 2
    textured = _textured(colours, corners, drawn) if blended and mesh.shades else []
    flat, corners = colours[drawn].tolist(), corners[drawn]
    fills = [
        textured[face] if textured and is_even else QBrush(QColor.fromRgba(flat[face]))
        for face, is_even in enumerate(even[drawn].tolist())
    ]
    return Faces(corners, fills, _rims(corners, flat, _outline(facing)[drawn]))


def paint_rim(qt: QPainter, pen: QPen, edges: list[QLineF]) -> None:
    qt.setRenderHint(QPainter.RenderHint.Antialiasing, True)
    qt.setPen(pen)
    qt.drawLines(edges)
    qt.setPen(Qt.PenStyle.NoPen)
    qt.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def _corners(nodes: Array) -> Array:
    return np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=2)


def _colours(mesh: Mesh, theme: Theme, corners: Array, drawn: Array) -> Array:
    """Each face's lit colour, as the number 0xAARRGGBB."""
    normals = np.cross(corners[:, :, 2] - corners[:, :, 0], corners[:, :, 3] - corners[:, :, 1])
    light = np.abs(normals @ LIGHT) / (np.linalg.norm(normals, axis=2) + 1e-30)
    brightness = 1 - SHADOW * (1 - np.where(drawn, np.minimum(light, 1), 1))
    tints = _tints(theme, mesh.shades or ((mesh.colour, 0.6),))
    lit = (tints[0] if mesh.faces is None else tints[mesh.faces]) * brightness[..., None]
    red, green, blue = np.moveaxis(lit.round().astype(np.uint32), -1, 0)
    return np.asarray(np.uint32(round(255 * mesh.opacity) << 24) | red << 16 | green << 8 | blue)


@lru_cache(maxsize=16)
def _tints(theme: Theme, shades: tuple[Shade, ...]) -> Matrix:
    return 255 * np.array([theme.tint(*shade).getRgbF() for shade in shades])[:, :3]


def _textured(colours: Array, corners: Array, drawn: Array) -> list[QBrush]:
    """A brush for each drawn face: an image with a pixel for each face, enlarged smoothly."""
    padded = np.pad(colours, 1, mode="edge")  # or the opposite edges would blend
    image = QImage(padded.data, padded.shape[1], padded.shape[0], QImage.Format.Format_ARGB32)
    texture = QBrush(image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))
    a, b, c, d = np.moveaxis(corners[drawn][..., :2], 1, 0)
    across, down = (b + c - a - d) / 2, (d + c - a - b) / 2
    rows, columns = np.array(np.nonzero(drawn))[..., None] + 1.5
    origin = (a + b + c + d) / 4 - columns * across - rows * down
    brushes = []
    for entries in np.hstack([across, down, origin]).tolist():
        brushes.append(brush := QBrush(texture))
        brush.setTransform(QTransform(*entries))
    return brushes


def _outline(facing: Array) -> Array:
    """For each side of each face, whether its neighbour is missing or faces the other way."""
    around = np.pad(facing, 1, constant_values=np.nan)
    neighbours = around[:-2, 1:-1], around[1:-1, 2:], around[2:, 1:-1], around[1:-1, :-2]
    return np.asarray(np.stack(neighbours, axis=2) != facing[..., None])


def _rims(
    corners: Array, colours: list[int], outline: Array
) -> dict[int, tuple[QPen, list[QLineF]]]:
    faces, sides = np.nonzero(outline)
    ends = np.hstack([corners[faces, sides, :2], corners[faces, (sides + 1) % 4, :2]])
    rims: dict[int, tuple[QPen, list[QLineF]]] = {}
    for face, edge in zip(faces.tolist(), ends.tolist(), strict=True):
        if face not in rims:
            rims[face] = QPen(QColor.fromRgba(colours[face]), RIM_WIDTH), []
            rims[face][0].setCapStyle(Qt.PenCapStyle.FlatCap)
        rims[face][1].append(QLineF(*edge))
    return rims
