"""Three points in feature space, placed by the distances that the kernel implies.

If K(x, z) = φ(x)·φ(z), then ‖φ(x) − φ(z)‖² = K(x, x) + K(z, z) − 2K(x, z). A kernel whose
distances make no triangle has no φ, and its Gram matrix has a negative eigenvalue.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np

from explorer.arrays import Indices, Matrix
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.notation import number
from explorer.plots.figure import Axis, Figure, Ink, Line, Mark, Tabulation, Text
from explorer.plots.kernels.kernel_view import KernelView, has_kernel, row_name, sample, view_of
from explorer.plots.marks import data_points
from explorer.plots.plot import Frame, Plot

NAMES = "PQR"
# Every triple of this many points is tried, which is about 10,000 triples.
MOST_POINTS = 40
# A squared distance this small, relative to the largest K, could be rounding.
ROUNDING = 1e-10
# Two sides that do not meet are drawn at this angle to the base, in radians, so as not to hide it.
TILT = 0.6


def squared_distances(K: Matrix) -> Matrix:
    squares = np.add.outer(np.diag(K), np.diag(K)) - 2 * K
    return np.where(np.abs(squares) < ROUNDING * np.abs(K).max(), 0.0, squares)


@lru_cache(maxsize=2)
def chosen_triple(view: KernelView) -> tuple[Indices, Matrix]:
    """Three rows and their Gram matrix, with the longest side from the first to the last.

    They are the three that miss a triangle by most, or else the three with the largest triangle.
    """
    rows = sample(view.data, MOST_POINTS)
    K = view.gram(rows)
    triples = np.array(list(combinations(range(len(rows)), 3)))
    # Column k holds the squared length of the side opposite corner k.
    squares = squared_distances(K / (np.abs(K).max() or 1))
    sides = squares[triples[:, [1, 0, 0]], triples[:, [2, 2, 1]]]
    # By Heron's formula, this is 16 times the squared area. It is negative if there is no triangle.
    areas = sides.sum(axis=1) ** 2 - 2 * (sides**2).sum(axis=1)
    if sides.min() < 0:
        best = sides.min(axis=1).argmin()
    else:
        best = areas.argmin() if areas.min() < -ROUNDING else areas.argmax()
    apex = max((1, 0, 2), key=lambda corner: sides[best, corner])  # a tie keeps the rows' order
    triple = np.insert(np.delete(triples[best], apex), 1, triples[best, apex])
    return rows[triple], K[np.ix_(triple, triple)]


def names_of(view: KernelView, rows: Indices) -> list[str]:
    """The letters of these rows of the table, which must be among the chosen three."""
    chosen = view.data.rows[chosen_triple(view)[0]].tolist()
    return [NAMES[chosen.index(row)] for row in rows]


def draw(frame: Frame) -> Figure:
    view = view_of(frame.fit)
    if len(view.data) < 3:
        raise ExplorerError("A triangle needs three points. Add some more.")
    rows, K = chosen_triple(view)
    data, squares = view.data.take(rows), squared_distances(K)
    notes: list[str | Tabulation] = [_pairs(K, squares)]
    if len(view.data) > 3:
        names = (row_name(frame.scene.table, row) for row in data.rows)
        notes.append(", ".join(f"{a} is {b}" for a, b in zip(NAMES, names, strict=True)) + ".")
    if squares.min() < 0:
        return Figure(notes=[*notes, "A squared distance is below 0, so no φ gives this K."])
    left, right, base = np.sqrt(squares[[0, 1, 0], [1, 2, 2]])
    if not base:
        return Figure(notes=[*notes, "These points are all at one place in feature space."])
    closes = left + right >= base * (1 - ROUNDING**0.5)
    verdict = (
        "The sides meet, so these distances are possible."
        if closes
        else f"{number(left, 3)} + {number(right, 3)} is less than {number(base, 3)}. "
        "Q has nowhere to be, so no φ gives this K."
    )
    return Figure(
        list(_triangle(data, left, right, base, closes)),
        Axis("", (-0.15 * base, 1.15 * base), ticks=()),
        Axis("", (-0.15 * base, 0.15 * base + max(left, right)), ticks=()),
        equal=True,
        notes=[*notes, verdict],
    )


def _pairs(K: Matrix, squares: Matrix) -> Tabulation:
    rows = [
        [f"{NAMES[i]}, {NAMES[j]}", number(K[i, j], 3), number(squares[i, j], 3)]
        for i, j in ((0, 1), (1, 2), (0, 2))
    ]
    return Tabulation(rows, ("pair", "K", "distance²"))


def _triangle(
    data: Dataset, left: float, right: float, base: float, closes: bool
) -> Iterator[Mark]:
    """P and R are the ends of the base. Q must lie on an arc around each of them."""
    if closes:
        across = (left**2 - right**2 + base**2) / (2 * base)
        tips = np.tile([across, np.sqrt(max(left**2 - across**2, 0))], (2, 1))
    else:
        tips = np.outer([left, right], [np.cos(TILT), np.sin(TILT)]) * [[1, 1], [-1, 1]]
        tips[1, 0] += base
    colour, turn = Ink.GOOD if closes else Ink.BAD, np.linspace(0, np.pi / 2, 40)
    yield Line(np.array([0, base]), np.zeros(2))
    yield Text(base / 2, 0, number(base, 3), anchor=(0.5, 1.4))
    for end, reach, (x, y) in zip((0.0, base), (left, -right), tips, strict=True):
        arc = end + reach * np.cos(turn), abs(reach) * np.sin(turn)
        yield Line(*arc, colour=Ink.FAINT, width=1.2, dashed=True)
        yield Line(np.array([end, x]), np.array([0, y]), colour=colour)
        yield Text((end + x) / 2, y / 2, number(abs(reach), 3), colour=colour, backed=True)
        yield Text(end, 0, "R" if end else "P", anchor=(0.5, 1.6), bold=True)
    for x, y in tips[:1] if closes else tips:
        yield Text(x, y, "Q" if closes else "Q?", anchor=(0.5, -0.6), bold=True, backed=True)
        yield from data_points(data.take(np.array([1])), np.array([x]), np.array([y]))
    yield from data_points(data.take(np.array([0, 2])), np.array([0, base]), np.zeros(2))


PLOT = Plot(
    "triangle",
    "Distances in feature space",
    "Three points at the distances that the kernel implies. If no triangle has them, no φ exists.",
    draw,
    suits=has_kernel,
    follows_step=False,
)
