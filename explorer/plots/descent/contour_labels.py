"""Writes the values of contours on them, each in a gap that is cut for it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.notation import number
from explorer.plots.figure import Ink, Layer, Line, Mark, Text
from explorer.plots.plot import Viewport
from explorer.scene.scene import Box

# In pixels: a label's height and the width of each character, with some to spare.
HEIGHT, CHARACTER_WIDTH = 15.0, 7.0
CLEARANCE = 9.0  # between a label and whatever it must avoid
CANDIDATES = 30  # how many places along a contour are tried
AREA_PER_LABEL = 11_000  # in square pixels, so that a small plot has few labels


def round_levels(levels: Vector) -> Vector:
    """Move each of these rising levels to a round number, by at most a quarter of its gap."""
    gaps = np.gradient(levels)
    if not (gaps > 0).all():
        return levels
    steps = 10.0 ** np.floor(np.log10(gaps / 2))
    steps *= np.where(5 * steps <= gaps / 2, 5, 1)
    return np.round(levels / steps) * steps


def labelled(
    line: Line, levels: Mapping[float, Matrix], box: Box, viewport: Viewport, avoided: Matrix
) -> list[Mark]:
    """The contours, drawn like `line`, and their labels.

    `levels` has each contour's vertices, as rows of (x, y). No label covers a row of `avoided`.
    """
    size = np.array([viewport.width, viewport.height])
    origin = np.array([box.left, box.bottom])
    scale = size / (np.array([box.right, box.top]) - origin)
    pixels = {level: (vertices - origin) * scale for level, vertices in levels.items()}
    every, taken = np.concatenate(list(pixels.values())), (avoided - origin) * scale
    owners = np.repeat(list(pixels), [len(each) for each in pixels.values()])
    cut, labels = np.zeros(len(every), bool), []
    stride = int(np.ceil(len(levels) * AREA_PER_LABEL / size.prod()))
    for level in list(levels)[1::stride]:
        text = number(level, _digits(level))
        half = np.array([CHARACTER_WIDTH * len(text) + 6, HEIGHT]) / 2
        places = pixels[level]
        places = places[((places > half + 2) & (places < size - half - 2)).all(axis=1)]
        places = places[:: len(places) // CANDIDATES + 1]
        places = places[~_within(places, taken, half + CLEARANCE).any(axis=1)]
        if not len(places):
            continue
        # The best place covers the least of other contours, and then is nearest the middle.
        covered = _within(places, every[owners != level][::2], half).sum(axis=1)
        best = places[np.argmin(covered + np.abs(places / size - 0.5).max(axis=1))]
        cut |= _within(best[None], every, half)[0]
        taken = np.vstack([taken, best + np.outer([-1, 0, 1], [half[0], 0]) + [0, half[1]]])
        taken = np.vstack([taken, taken[-3:] - [0, HEIGHT]])
        x, y = best / scale + origin
        labels.append(Text(x, y, text, colour=Ink.MUTED, layer=Layer.MIDDLE))
    x, y = np.where(cut[:, None], np.nan, np.concatenate(list(levels.values()))).T
    return [replace(line, x=x, y=y), *labels]


def _digits(level: float) -> int:
    """How many significant digits a rounded level has, but at least the usual four."""
    return max(len(f"{abs(level):.9e}".partition("e")[0].rstrip("0")) - 1, 4)


def _within(centres: Matrix, points: Matrix, half: Vector) -> Array:
    """Whether each point (a column) is in the box around each centre (a row)."""
    across, up = (np.abs(centres[:, [j]] - points[:, j]) < half[j] for j in (0, 1))
    return across & up
