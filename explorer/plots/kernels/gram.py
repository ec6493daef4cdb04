"""The Gram matrix Kᵢⱼ = K(xᵢ, xⱼ), its eigenvalues, and whether they meet Mercer's condition."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.models.settings import Switch
from explorer.notation import counted, number
from explorer.plots.figure import Area, Axis, Figure, Image, Ink, Mark, Points, Rule, Segments, Text
from explorer.plots.kernels import triangle
from explorer.plots.kernels.kernel_view import (
    KernelView,
    has_kernel,
    row_name,
    sample,
    sample_note,
    view_of,
)
from explorer.plots.marks import around, quantised, two_ramps
from explorer.plots.plot import Frame, Plot
from explorer.scene.lessons.marking import open_question

# With this many points, finding all the eigenvalues takes a few milliseconds.
MOST_POINTS = 250
# An eigenvalue below this share of the largest could be rounding, whatever its sign.
ROUNDING = 1e-10
# The palette's violet. A negative K(x, z) is allowed, so it is not red like a negative eigenvalue.
NEGATIVE = 6
MOST_WRITTEN = 5  # with more points, the cells are too small for their numbers

SPECTRUM = Switch(
    "spectrum",
    label="eigenvalues",
    default=True,
    more=True,
    help="Show the Gram matrix's eigenvalues, and whether they meet Mercer's condition.",
)


@dataclass(frozen=True, eq=False)
class SortedGram:
    data: Dataset  # the points, in the matrix's order
    K: Matrix
    eigenvalues: Vector  # largest first


@lru_cache(maxsize=2)
def sorted_gram(view: KernelView) -> SortedGram:
    """Sorted by class, and from left to right within each, so similar points are adjacent."""
    chosen, data = sample(view.data, MOST_POINTS), view.data
    classes = data.y[chosen] if data.y is not None and data.classes else np.zeros(len(chosen))
    # Sorting texts by their first feature would gather those with one arbitrary word into blocks.
    within = chosen if data.encoding.sparse else data.X[chosen, 0]
    chosen = chosen[np.lexsort((within, classes))]
    K = view.gram(chosen)
    values = np.linalg.eigvalsh(K)[::-1]
    values[np.abs(values) < ROUNDING * np.abs(values).max()] = 0
    return SortedGram(data.take(chosen), K, values)


def verdict(gram: SortedGram, proven: bool) -> str:
    """Points can show that a kernel fails, but never that it holds for all other points."""
    negative = gram.eigenvalues[gram.eigenvalues < 0]
    if len(negative):
        return (
            f"Mercer's condition fails: {counted(len(negative), 'eigenvalue')} below 0, down to "
            f"{number(negative.min(), 3)}. No φ has these dot products."
        )
    where = "" if proven else " on these points"
    return f"Mercer's condition holds{where}: no eigenvalue is below 0."


def draw(frame: Frame) -> Figure:
    view = view_of(frame.fit)
    gram = sorted_gram(view)
    data, m = gram.data, len(gram.data)
    # One far-off point can have a huge K(x, x), which would leave the rest of the picture blank.
    darkest = np.percentile(np.abs(gram.K), 99) or np.abs(gram.K).max() or 1
    pixels = quantised((gram.K[::-1] / darkest + 1) / 2)
    shades = two_ramps(NEGATIVE, Ink.TEXT, 0.85)
    marks = [Image(pixels, shades, (0, m, 0, m), smooth=False), *_classes(data)]
    for present, colour, label in (
        (gram.K > 0, Ink.TEXT, "K > 0"),
        (gram.K < 0, NEGATIVE, "K < 0"),
    ):
        if present.any():
            marks.append(Area(np.empty(0), np.empty(0), colour=colour, opacity=0.85, label=label))
    if m <= MOST_WRITTEN:
        for (i, j), value in np.ndenumerate(gram.K):
            written = "≈ 0" if 0 < abs(value) < ROUNDING * darkest else number(value, 3)
            marks.append(Text(j + 0.5, m - i - 0.5, written, backed=True))
    readout = ""
    for place in np.flatnonzero(data.rows == frame.focus.row) + 0.5:
        x, y = np.array([[0, m], [place, place]]), np.array([[m - place, m - place], [0, m]])
        marks.append(Segments(x, y, colour=Ink.RUN, width=1.5))
    if frame.focus.at and all(0 < each < m for each in frame.focus.at):
        i, j = int(m - frame.focus.at[1]), int(frame.focus.at[0])
        first, second = (row_name(frame.scene.table, row) for row in data.rows[[i, j]])
        readout = f"K({first}, {second}) = {number(gram.K[i, j], 3)}"
    border, classes = 0.05 * m, [(place, name) for place, name, _, _ in _blocks(data)]
    if m == len(triangle.NAMES):
        border, classes = 0.12 * m, []
        for j, name in enumerate(triangle.names_of(view, data.rows)):
            places = (j + 0.5, m + 0.7 * border), (-0.7 * border, m - j - 0.5)
            marks += [Text(*place, name, bold=True) for place in places]
    spectrum = frame.settings[SPECTRUM]
    sentences = sample_note(m, view.data)
    if spectrum and not open_question(frame.scene):
        sentences.insert(0, verdict(gram, view.kernel.mercer))
    return Figure(
        marks,
        Axis("K(xᵢ, xⱼ)", (-border, m), ticks=classes),
        Axis("", (0, m + border), ticks=()),
        equal=True,
        beside=_spectrum(gram.eigenvalues) if spectrum else None,
        notes=[" ".join(sentences)] if sentences else [],
        readout=readout,
    )


def _blocks(data: Dataset) -> Iterator[tuple[float, str, int, Vector]]:
    """Each class's middle, name, colour and two ends."""
    for code, (name, colour) in enumerate(zip(data.classes, data.colours, strict=True)):
        assert data.y is not None
        ends = np.searchsorted(data.y, [code, code + 1]).astype(float)
        if ends[1] > ends[0]:
            yield ends.mean(), str(name), colour, ends


def _classes(data: Dataset) -> Iterator[Mark]:
    """A strip of each class's colour along the top and the left."""
    m = len(data)
    for _, _, colour, (first, last) in _blocks(data):
        along, out = np.array([first, last, last, first]), m * np.repeat([0.015, 0.045], 2)
        yield Area(along, m + out, colour=colour)
        yield Area(-out, m - along, colour=colour)


def _spectrum(values: Vector) -> Figure:
    """A few eigenvalues are drawn to scale, with their numbers.

    For more, the axis is logarithmic away from 0, so that a small negative one shows too.
    """
    few = len(values) <= MOST_WRITTEN
    largest = np.abs(values).max() or 1.0
    unit = min(largest / 300, -values[-1] / 5 if values[-1] < 0 else np.inf)
    places, heights = np.arange(1, len(values) + 1), values if few else np.arcsinh(values / unit)
    size = 9 if few else 4
    marks: list[Mark] = [Rule(y=0, colour=Ink.FAINT, dashed=False)]
    for chosen, colour in ((values > 0, Ink.GOOD), (values < 0, Ink.BAD)):
        x, y = places[chosen], heights[chosen]
        stems = Segments(np.column_stack([x, x]), np.column_stack([0 * y, y]), colour=colour)
        marks += [replace(stems, opacity=0.4), Points(x, y, colour=colour, size=size, fill=0.99)]
    # Only a few of the zeros after the last nonzero eigenvalue are shown.
    shown = min(len(values), int(np.flatnonzero(values).max(initial=0)) + 8)
    zeros = places[:shown][values[:shown] == 0]
    marks.append(Points(zeros, 0 * zeros, colour=Ink.FAINT, size=size, fill=0.99))
    across = Axis("largest first", around(np.array([0.5, shown + 0.5])), whole=True)
    if few:
        marks += [
            Text(place, value, number(value, 2), anchor=(0.5, 1.5 if value < 0 else -0.5))
            for place, value in enumerate(values, 1)
        ]
        span = min(values[-1], 0) - largest / 10, max(values[0], 0) + largest / 10
        return Figure(marks, across, Axis("eigenvalue", span))
    ticks = [(np.arcsinh(end / unit), number(end, 2)) for end in {values[0], 0.0, values[-1]}]
    # A number too near the 0 would be written over it.
    ticks = sorted(tick for tick in ticks if not 0 < abs(tick[0]) < np.ptp(heights) / 8)
    return Figure(marks, across, Axis("eigenvalue (not to scale)", ticks=ticks))


PLOT = Plot(
    "gram",
    "Gram matrix",
    "The kernel's value for every pair of points, its eigenvalues, and Mercer's condition.",
    draw,
    suits=has_kernel,
    settings=(SPECTRUM,),
    follows_focus=True,
    follows_step=False,
)
