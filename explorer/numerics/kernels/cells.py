"""Merges nearby points, so that a quick approximate fit can treat each group as one heavy point.

The groups are the cells of a square lattice. A kernel that is wider than a cell can hardly tell a
cell's points from their mean.
"""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector

# The most cells along an axis, so that a cell's number fits an integer.
MOST_ACROSS = 2**20


@dataclass(frozen=True, eq=False)
class Cells:
    of: Indices  # each point's cell
    counts: Vector  # how many points each cell holds
    first: Indices  # a point from each cell

    def __len__(self) -> int:
        return len(self.counts)

    def sums(self, values: Array) -> Array:
        """Sum an array over the points, along its first axis, to one over the cells."""
        if values.ndim == 1:
            return np.bincount(self.of, values, len(self))
        return np.column_stack([self.sums(column) for column in values.T])

    def means(self, values: Array) -> Array:
        return (self.sums(values).T / self.counts).T

    def with_sparse_split(self, extra: int) -> "Cells":
        """Split the least crowded cells into single points, making up to `extra` more cells."""
        sizes = np.bincount(self.counts.astype(np.intp))
        added = np.cumsum(sizes * (np.arange(len(sizes)) - 1))
        leaving = (self.counts < np.searchsorted(added, extra, "right"))[self.of]
        leaving[self.first] = False
        rows, of = np.flatnonzero(leaving), self.of.copy()
        of[rows] = len(self) + np.arange(len(rows))
        return Cells(of, np.bincount(of).astype(float), np.append(self.first, rows))


def cells_of(
    X: Matrix, widest: float, usual: int, most: int, kinds: Indices | None = None
) -> Cells | None:
    """Group points with one or two coordinates into about `usual` cells, or somewhat fewer.

    There are more if a cell's side would otherwise exceed `widest`. The answer is None if there
    would then be more than `most`. Points of different `kinds` never share a cell.
    """
    axes = np.ascontiguousarray(X.T)
    extent = float(np.ptp(axes, axis=1).max())
    # Sides are powers of √2, so that a small change of the points or of `widest` keeps the lattice.
    side = np.sqrt(2) ** np.floor(2 * np.log2(min(widest, extent / usual ** (1 / len(axes)) or 1)))
    if not extent < MOST_ACROSS * side / 4:
        return None
    numbers = _cell_numbers(axes, side, kinds)
    count = 1 + np.count_nonzero(np.diff(np.sort(numbers)))
    if count > most:
        return None
    if finer := int(np.clip(np.log2(usual / count), 0, 4)):  # the points fill little of their box
        numbers = _cell_numbers(axes, side / np.sqrt(2) ** finer, kinds)
    order = np.argsort(numbers)
    starts = np.append(0, 1 + np.flatnonzero(np.diff(numbers[order])))
    counts, of = np.diff(starts, append=len(X)), np.empty(len(X), np.intp)
    of[order] = np.arange(len(starts)).repeat(counts)
    return Cells(of, counts.astype(float), order[starts])


def _cell_numbers(axes: Matrix, side: float, kinds: Indices | None) -> Indices:
    numbers = np.zeros(axes.shape[1], np.int64) if kinds is None else kinds.astype(np.int64)
    for places in np.floor(axes / side):
        numbers = numbers * (MOST_ACROSS + 2) + (places - places.min()).astype(np.int64)
    return numbers
