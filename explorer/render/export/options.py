"""A picture's size, text size, resolution and background, and the page that they lead to.

A figure is laid out on a page in units of its own, in which a tick label is 12 high. The page is
then scaled to the picture, so a larger text size means a page of fewer units.
"""

import math
import re
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from explorer.errors import SettingError
from explorer.models.settings import Number
from explorer.plots.figure import TICK_SIZE

Size: TypeAlias = tuple[int, int]  # in pixels
Lengths: TypeAlias = tuple[float, float]

LONGEST_SIDE = 10_000
PAGE = 800, 600
SCREEN_DPI, POINTS_PER_INCH = 96, 72
UNITS_PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1.0}
UNITS = "px", *UNITS_PER_INCH
# When we choose the text size, the page's shorter side is at least this, to leave a roomy plot.
SHORTEST_PAGE_SIDE = 300
# On a smaller page than this, the title and the axes would leave no room for the plot.
SMALLEST_PAGE = 200, 150
# In points. Journals ask for no less, so we choose no less for a picture with a physical size.
LEAST_CHOSEN_TEXT = 8.0

TEXT_POINTS = Number(
    "text_size",
    label="text size",
    default=None,
    span=(4, 96),
    help="The size of the tick labels, in points. Other text, markers and lines are in proportion.",
)
DPI = Number(
    "dpi",
    label="resolution",
    default=None,
    span=(30, 2400),
    help="Pixels to the inch. By default 300 for a PNG whose size is in mm, cm or in.",
)


class PictureSize(NamedTuple):
    width: float
    height: float
    unit: str = "px"

    @classmethod
    def parse(cls, value: Any) -> "PictureSize":
        """From text such as 85x60mm, a pair of pixel counts, or a width, a height and a unit."""
        text = "{}x{}{}".format(*(*value, "", "", "")) if isinstance(value, tuple | list) else value
        length = r"\s*(\d{1,9}(?:\.\d*)?|\.\d+)\s*"
        match = re.fullmatch(rf"{length}[x×]{length}({'|'.join(UNITS)}|)\s*", str(text).lower())
        if match:
            size = cls(float(match[1]), float(match[2]), match[3] or "px")
            if size.unit != "px" or (size.width.is_integer() and size.height.is_integer()):
                return size
        raise SettingError(
            f"{value!r:.60} is not a width and height such as 1600x1200, 85x60mm, 17x6cm or 6x4in."
        )


class Geometry(NamedTuple):
    """One picture's width and height, in each of three measures."""

    page: Lengths
    pixels: Size
    inches: Lengths | None  # None where the user has asked only for pixels


@dataclass(frozen=True)
class PictureOptions:
    """What the user has asked of a picture. Whatever is None is chosen to suit the rest."""

    size: PictureSize | None = None
    text_size: float | None = None  # of the tick labels, in points
    dpi: float | None = None
    transparent: bool = False

    @classmethod
    def parse(
        cls, size: Any = None, text_size: Any = None, dpi: Any = None, transparent: bool = False
    ) -> "PictureOptions":
        """Check the values of flags or keywords."""
        numbers: list[Any] = [
            None if value is None else setting.parse(value)
            for setting, value in ((TEXT_POINTS, text_size), (DPI, dpi))
        ]
        parsed = None if size is None else PictureSize.parse(size)
        return cls(parsed, numbers[0], numbers[1], bool(transparent))

    def geometry(self, scale: int = 1, print_dpi: float = 300, like: Size = PAGE) -> Geometry:
        """Work out the picture's measures.

        With no size, it is the page `like` at `scale` pixels to a unit. `print_dpi` is the usual
        resolution for a physical size.
        """
        if self.size is None:
            size = PictureSize(like[0] / SCREEN_DPI, like[1] / SCREEN_DPI, "in")
            dpi = self.dpi or SCREEN_DPI * scale
        else:
            size = self.size
            dpi = self.dpi or (SCREEN_DPI if size.unit == "px" else print_dpi)
        width, height = (side / UNITS_PER_INCH.get(size.unit, dpi) for side in size[:2])
        pixels = _checked(round(width * dpi), round(height * dpi))
        page = page_for(*pixels, like)
        if (self.size is None or size.unit == "px") and not (self.text_size or self.dpi):
            return Geometry(page, pixels, None)
        points = width * POINTS_PER_INCH, height * POINTS_PER_INCH
        in_proportion = round(TICK_SIZE * points[0] / page[0], 1)
        text_size = self.text_size or max(in_proportion, LEAST_CHOSEN_TEXT)
        return Geometry(_page_with_text(points, text_size), pixels, (width, height))


def page_for(width: int, height: int, like: Size = PAGE) -> Size:
    """A page with the picture's shape and about the area of `like`.

    Pictures of the same shape get the same page, so they differ only in resolution.
    """
    scale = math.sqrt(width * height / math.prod(like))
    scale = min(scale, min(width, height) / min(SHORTEST_PAGE_SIDE, *like))
    return round(min(width / scale, LONGEST_SIDE)), round(min(height / scale, LONGEST_SIDE))


def _page_with_text(points: Lengths, text_size: float) -> Lengths:
    """The page on which a tick label is `text_size` high when the page is `points` in size."""
    width, height = (side * TICK_SIZE / text_size for side in points)
    room = min(width / SMALLEST_PAGE[0], height / SMALLEST_PAGE[1])
    if room < 1:
        most = math.floor(10 * text_size * room) / 10
        smaller = f", or text of at most {most:g} pt" if most >= TEXT_POINTS.span[0] else ""
        raise SettingError(
            f"At this size, {text_size:g} pt text leaves no room for the plot. Use a larger "
            f"picture{smaller}."
        )
    if max(width, height) > LONGEST_SIDE:
        least = math.ceil(text_size * max(width, height) / LONGEST_SIDE)
        raise SettingError(f"A picture this large needs text of at least {least} pt.")
    return width, height


def _checked(width: int, height: int) -> Size:
    if not (0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE):
        raise SettingError(
            f"A picture cannot be {width:,} by {height:,} pixels: the limit is {LONGEST_SIDE:,} a "
            "side, and the least is 1. Change its size or its resolution."
        )
    return width, height
