"""The light and dark colour themes, the font, and the shapes of the markers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPainterPath, QPen, QPolygonF

from explorer.plots.figure import Colour, Ink

TEXT_SIZE = 13


@dataclass(frozen=True, eq=False)
class Theme:
    inks: Mapping[Ink, str]
    classes: tuple[str, ...]
    window: str  # the background between the plots
    border: str
    well: str  # the background of formulas and read-only boxes

    def colour(self, colour: Colour, opacity: float = 1.0) -> QColor:
        if isinstance(colour, Ink):
            found = QColor(self.inks[colour])
        else:
            found = QColor(self.classes[colour % len(self.classes)])
        found.setAlphaF(opacity)
        return found

    def tint(self, colour: Colour, strength: float, opacity: float = 1.0) -> QColor:
        """A mix that runs from the background at strength 0 to the full colour at strength 1."""
        paper, ink = self.colour(Ink.PAPER), self.colour(colour)
        start, end = (np.array(each.getRgbF())[:3] for each in (paper, ink))
        red, green, blue = start + strength * (end - start)
        return QColor.fromRgbF(red, green, blue, opacity)

    def pen(self, colour: Colour, width: float = 1.0, opacity: float = 1.0) -> QPen:
        pen = QPen(self.colour(colour, opacity), width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        return pen


def _inks(*colours: str) -> dict[Ink, str]:
    """Pair colours with roles: text, muted, faint, grid, paper, accent, run, good, bad."""
    return dict(zip(Ink, colours, strict=True))


# The classes start with Okabe and Ito's colours, which colour-blind readers can tell apart.
# fmt: off
LIGHT = Theme(
    _inks("#1b2230", "#4f5a6d", "#bcc4d1", "#eceff4", "#ffffff",
          "#0072b2", "#d55e00", "#00805e", "#c22f2f"),
    ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00",
     "#56b4e9", "#7a4fc4", "#9c9400", "#7b4b2a", "#444c59"),
    window="#f3f5f8", border="#dde2ea", well="#f5f7fa",
)
DARK = Theme(
    _inks("#e8ecf3", "#a5afc0", "#566173", "#272e3a", "#1b2029",
          "#56b4e9", "#ff8a3d", "#35c99b", "#ff7272"),
    ("#3f9fe0", "#f0ad1f", "#1fbf91", "#e08fbd", "#f2762b",
     "#a5dcff", "#a888f0", "#e8dc4a", "#b98a66", "#c2c9d4"),
    window="#12161c", border="#323a48", well="#232a35",
)
# fmt: on


@cache
def typefaces() -> list[str]:
    """Load the app's own fonts, so that text is the same on every computer, and name them.

    Inter lacks a few symbols, such as ∇ and ᵀ. They come from the DejaVu Sans that ziafont holds.
    """
    ziafont = find_spec("ziafont")  # importing it would slow the start
    assert ziafont and ziafont.origin
    inter = Path(str(files("explorer.resources") / "fonts")).glob("*.otf")
    for path in *sorted(inter), Path(ziafont.origin).parent / "fonts" / "DejaVuSans.ttf":
        QFontDatabase.addApplicationFont(str(path))
    return ["Inter", "DejaVu Sans"]


@cache
def font(size: int = TEXT_SIZE, bold: bool = False) -> QFont:
    """The app's font, sized in pixels and unhinted so that text scales exactly on any device."""
    found = QFont(typefaces())
    # Inter's contextual alternates would turn 3x4 into 3×4, and their = is not text in a PDF.
    found.setFeature(QFont.Tag("calt"), 0)
    found.setPixelSize(size)
    found.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    found.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return found


def _polygon(radii: list[float], corners: int, turn: float = 0.0) -> list[tuple[float, float]]:
    """Corners at equal angles, clockwise from the top, whose distances cycle through `radii`."""
    angles = np.radians(turn) + np.arange(corners) * 2 * np.pi / corners
    reach = np.resize(radii, corners)
    return list(zip(reach * np.sin(angles), -reach * np.cos(angles), strict=True))


def _cross(arm: float, turn: float = 0.0) -> list[tuple[float, float]]:
    """The corners of a plus sign with arms of half-width `arm`, rotated by `turn` degrees."""
    quarter = np.array([-arm - 0.58j, arm - 0.58j, arm - arm * 1j])
    corners = np.outer(1j ** np.arange(4), quarter).ravel() * np.exp(1j * np.radians(turn))
    return list(zip(corners.real, corners.imag, strict=True))


# Each class has its own shape, so that classes differ in greyscale too. The areas are about equal.
OUTLINES = (
    None,  # a circle
    _polygon([0.68], 3),
    _polygon([0.62], 4, 45),
    _polygon([0.66], 4),
    _polygon([0.68], 3, 180),
    _cross(0.22),
    _polygon([0.74, 0.36], 10),
    _cross(0.22, 45),
    _polygon([0.68], 3, 270),
    _polygon([0.68], 3, 90),
)


@cache
def marker(shape: int | str) -> QPainterPath:
    """A marker about one unit across, centred on the origin."""
    # After ten classes the colours repeat, so they are paired with different shapes.
    count = len(OUTLINES)
    corners = _cross(0.12) if isinstance(shape, str) else OUTLINES[(shape + shape // count) % count]
    path = QPainterPath()
    if corners is None:
        path.addEllipse(QPointF(0, 0), 0.5, 0.5)
    else:
        path.addPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
        path.closeSubpath()
    return path
