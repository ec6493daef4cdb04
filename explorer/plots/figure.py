"""A figure: plain marks in the data's coordinates, with sizes in pixels and colours by role."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from enum import Enum, IntEnum
from typing import Literal, TypeAlias

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.errors import Remedy
from explorer.models.settings import Switch

# The height of a tick's label in a figure's own pixels. Other sizes are in proportion to it.
TICK_SIZE = 12


class Ink(Enum):
    """The theme turns each role into a colour."""

    TEXT = "text"
    MUTED = "muted"
    FAINT = "faint"
    GRID = "grid"
    PAPER = "paper"
    ACCENT = "accent"  # blue
    RUN = "run"  # vermilion: whatever moves with the timeline
    GOOD = "good"
    BAD = "bad"


Colour: TypeAlias = Ink | int  # a number is an index into the classes' palette
Shade: TypeAlias = tuple[Colour, float]  # a colour and its opacity


class MathText(str):
    """A title, label or note that the user wrote. Only here is LaTeX between dollar signs typeset.

    Any other text, such as a column's name, is shown exactly as it is.
    """

    @classmethod
    def of(cls, text: str) -> "MathText":
        """What the user would write to get this text. Plain text has its dollar signs escaped."""
        return text if isinstance(text, cls) else cls(text.replace("$", r"\$"))


class Prompt(str):
    """A note that says what to do in the window. An exported picture leaves it out."""


class Layer(IntEnum):
    """Marks are drawn layer by layer, and in their order within one.

    In 3-D, the middle layer's meshes and points are sorted by depth, and its other marks follow.
    """

    BACK = 0
    MIDDLE = 1
    FRONT = 2


@dataclass(frozen=True, eq=False)
class Mark:
    _: KW_ONLY
    colour: Colour = Ink.TEXT
    opacity: float = 1.0
    label: str = ""  # its entry in the legend
    unused: bool = False  # its entry stands for nothing just now, but keeps the legend still
    layer: Layer = Layer.MIDDLE
    switch: Switch | None = None  # the setting that hides it
    symbol: str = ""  # the one in `symbols.SYMBOLS` that it stands for


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: Vector
    y: Vector
    z: Vector | None = None
    _: KW_ONLY
    size: float | Vector = 11.0
    shape: int | Literal["plus"] | None = None  # a class's marker; by default that of the colour
    fill: float | None = 1.0  # below 1: outlined, with this strength of colour inside. None: a ring
    width: float = 1.2  # of the outline
    halo: bool = False  # it surrounds other points, so its entry in the legend has one inside
    rows: Indices | None = None  # each point's row in the table, which links the plots


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A polyline, which NaN breaks into pieces. It may run far outside the axes."""

    x: Vector
    y: Vector
    z: Vector | None = None
    _: KW_ONLY
    width: float = 2.0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    """Many line segments. Each array has shape (count, 2): the two ends."""

    x: Matrix
    y: Matrix
    z: Matrix | None = None
    _: KW_ONLY
    width: float = 1.0


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line across the whole plot, at x or at y."""

    _: KW_ONLY
    x: float | None = None
    y: float | None = None
    width: float = 1.0
    dashed: bool = True


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    x: Vector
    y: Vector
    _: KW_ONLY
    width: float = 0.7  # in x's units
    base: float = 0.0


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A filled polygon."""

    x: Vector
    y: Vector


@dataclass(frozen=True, eq=False)
class Image(Mark):
    """Each pixel is a byte that indexes `shades`. Row 0 is at the bottom. 2-D only."""

    pixels: Array
    shades: tuple[Shade, ...]
    box: tuple[float, float, float, float]  # left, right, bottom, top
    _: KW_ONLY
    smooth: bool = True
    layer: Layer = Layer.BACK


@dataclass(frozen=True, eq=False)
class Text(Mark):
    x: float
    y: float
    text: str
    z: float | None = None
    _: KW_ONLY
    anchor: tuple[float, float] = (0.5, 0.5)  # the spot in the text that is at (x, y); (0, 0): ↙
    bold: bool = False
    backed: bool = False  # drawn on the background colour, to be legible over other marks
    layer: Layer = Layer.FRONT


@dataclass(frozen=True, eq=False)
class Arrow(Mark):
    """A note, with an arrow from its text to a place. 2-D only."""

    text: MathText
    tip: tuple[float, float]
    at: tuple[float, float] | None = None  # the middle of the text; by default, near the tip


@dataclass(frozen=True, eq=False)
class Mesh(Mark):
    """A surface over a grid of nodes, about 25 a side. A face with a NaN corner is left out."""

    x: Matrix
    y: Matrix
    z: Matrix
    _: KW_ONLY
    # A byte for each face, which indexes `shades`, in place of the one colour. Here a shade is a
    # tint of the background, and `opacity` says how much shows through.
    faces: Array | None = None
    shades: tuple[Shade, ...] = ()


@dataclass(frozen=True)
class Axis:
    label: str = ""
    limits: tuple[float, float] | None = None  # by default, around the marks
    log: bool = False
    whole: bool = False  # ticks only at whole numbers
    ticks: Sequence[tuple[float, str]] | None = None
    dates: bool = False  # its values are days since 1970-01-01


@dataclass(frozen=True)
class Tabulation:
    """Rows of text in aligned columns. The first column is set left, the others right."""

    rows: Sequence[Sequence[str]]
    header: Sequence[str] = ()
    title: str = ""
    colours: Sequence[Colour | None] = ()  # of each row's first cell
    strong: Sequence[tuple[int, int]] = ()  # the (row, column) of cells to set in bold


@dataclass(frozen=True)
class Notice:
    """A banner over the plot."""

    text: str
    remedy: Remedy | None = None


@dataclass(frozen=True, eq=False)
class Panel:
    """One of a row or grid of 2-D plots. Its figure's title is its heading."""

    figure: "Figure"
    score: str = ""  # written beside the heading
    action: Remedy | None = None  # what a click on the heading does
    current: bool = False  # it shows the scene's own settings, which the window marks


@dataclass(frozen=True, eq=False)
class Figure:
    """With no axes it is text alone; with a z axis it is 3-D, and can be turned."""

    marks: Sequence[Mark] = ()
    x: Axis | None = None
    y: Axis | None = None
    z: Axis | None = None
    _: KW_ONLY
    title: str = ""  # by default the plot's
    notes: Sequence[str | Tabulation] = ()  # set below the plot, smaller if they must be
    notice: Notice | None = None
    grid: bool = False
    equal: bool = False  # widen the limits until a unit is as long across as up
    beside: "Figure | None" = None  # a second 2-D panel: at the right, or below if that suits
    beside_share: float = 0.4  # of the width or height
    # Plots that take the place of this one's axes, and share its axis labels and its legend.
    panels: Sequence[Panel] = ()
    columns: int = 0  # of panels; by default, as many as suit the page
    held: str = ""  # the values of what is on no axis, which an export's caption states
    readout: str = ""  # shown by the pointer
    rough: bool = False  # a larger time budget would draw it more finely
    # A plot leaves the rest alone. They are set when its figure is composed or exported.
    own_labels: tuple[str, str] = ("", "")  # of the x and y axes, before the user changed them
    switches: Sequence[Switch] = ()  # those that show or hide a part of this figure
    caption: str = ""

    @property
    def parts(self) -> "list[Figure]":
        """The figure itself, and every figure inside it."""
        beside = [self.beside] if self.beside else []
        return [self, *beside, *(panel.figure for panel in self.panels)]

    def with_inner(self, change: "Callable[[Figure], Figure]") -> "Figure":
        """The figure with `change` applied to every figure inside it."""
        panels = [replace(each, figure=change(each.figure)) for each in self.panels]
        return replace(self, beside=self.beside and change(self.beside), panels=panels)
