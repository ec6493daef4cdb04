"""A rectangular slice through feature space, on which a model's field is computed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector

# `stepped_field` starts from at least this many nodes along the longer side.
COARSEST = 48


@dataclass(frozen=True, eq=False)
class Grid:
    """Feature `across` runs over `xs` and feature `up` over `ys`; the rest stay at `origin`."""

    origin: Vector
    across: int
    up: int
    xs: Vector
    ys: Vector

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ys), len(self.xs)

    def points(self) -> Matrix:
        """Every node as a row, `xs` varying fastest."""
        X = np.tile(self.origin, (*self.shape, 1))
        X[:, :, self.across] = self.xs
        X[:, :, self.up] = self.ys[:, None]
        return X.reshape(-1, len(self.origin))


def places_on(nodes: Vector, x: Vector) -> Vector:
    """Each x as a fractional index into evenly spaced nodes."""
    return (x - nodes[0]) * ((len(nodes) - 1) / (nodes[-1] - nodes[0] or 1))


def bilinear(field: Array, rows: Vector, columns: Vector) -> Matrix:
    """A field with shape (k, rows, columns), at fractional indices. The result has k columns."""
    row, column = rows.astype(np.intp), columns.astype(np.intp)
    up, across = (rows - row).astype(field.dtype), (columns - column).astype(field.dtype)
    width = field.shape[2]
    corner, values = row * width + column, np.empty((len(field), len(rows)))
    for layer, found in zip(field, values, strict=True):
        # An index that runs past the last node has a weight of 0, so its value does not matter.
        a, b, c, d = (layer.take(corner + step, mode="clip") for step in (0, 1, width, width + 1))
        lower = a + across * (b - a)
        found[:] = lower + up * (c + across * (d - c) - lower)
    return values.T


def stepped_field(scores: Callable[[Matrix], Matrix], grid: Grid) -> Array:
    """Scores that are constant between steps, at every node, with shape (k, rows, columns).

    They are computed on a coarse grid, whose cells are then halved until they are the given one's.
    A cell whose four corners agree is taken to be constant. In the last halving, so is a line
    between two nodes that agree.
    """
    stride = 2 ** max((max(grid.shape) // COARSEST).bit_length() - 1, 0)
    # Repeating the last node makes each side a whole number of the coarsest cells.
    xs, ys = (np.pad(each, (0, (1 - len(each)) % stride), "edge") for each in (grid.xs, grid.ys))
    coarse = replace(grid, xs=xs[::stride], ys=ys[::stride])
    values = scores(coarse.points()).T.reshape(-1, *coarse.shape)
    while stride := stride // 2:
        rows, columns = _uncertain(values, thorough=stride > 1)
        values = _doubled(values)
        X = np.tile(grid.origin, (len(rows), 1))
        X[:, grid.across], X[:, grid.up] = xs[columns * stride], ys[rows * stride]
        values[:, rows, columns] = scores(X).T
    return values[:, : len(grid.ys), : len(grid.xs)]


def _doubled(values: Array) -> Array:
    """The values on the halved grid, where each new node copies the known node before it."""
    count, rows, columns = values.shape
    doubled = np.empty((count, 2 * rows - 1, 2 * columns - 1), values.dtype)
    doubled[:, ::2, ::2], doubled[:, ::2, 1::2] = values, values[:, :, :-1]
    doubled[:, 1::2] = doubled[:, :-1:2]
    return doubled


def _uncertain(values: Array, thorough: bool) -> tuple[Indices, Indices]:
    """The nodes of the halved grid that cannot copy the known node before them, in row and column.

    Those are the ones between two known nodes that differ or, if `thorough`, all those of a cell
    whose corners do not all agree.
    """
    across = (values[:, :, 1:] != values[:, :, :-1]).any(axis=0)
    up = (values[:, 1:] != values[:, :-1]).any(axis=0)
    middle = (values[:, 1:, 1:] != values[:, :-1, :-1]).any(axis=0)
    if thorough:
        middle |= across[:-1] | up[:, :-1]
        across[:-1] |= middle
        across[1:] |= middle
        up[:, :-1] |= middle
        up[:, 1:] |= middle
    nodes = [
        np.add(np.multiply(np.divmod(np.flatnonzero(wanted), wanted.shape[1]), 2), offset)
        for wanted, offset in ((across, [[0], [1]]), (up, [[1], [0]]), (middle, [[1], [1]]))
    ]
    rows, columns = np.hstack(nodes)
    return rows, columns


def smooth_field(scores: Callable[[Matrix], Matrix], grid: Grid, most: int) -> Array:
    """Smooth scores at every node, interpolated from at most `most` nodes along each side."""
    xs, ys = (
        np.linspace(each[0], each[-1], most) if len(each) > most else each
        for each in (grid.xs, grid.ys)
    )
    values = scores(replace(grid, xs=xs, ys=ys).points()).T.reshape(-1, len(ys), len(xs))
    values = values.astype(np.float32)
    for axis, known, wanted in (2, xs, grid.xs), (1, ys, grid.ys):
        places = np.interp(wanted, known, np.arange(len(known)))
        below = np.minimum(places.astype(int), len(known) - 2)
        rise = np.diff(values, axis=axis).take(below, axis)
        rise *= (places - below)[:, None] if axis == 1 else places - below
        values = values.take(below, axis) + rise
    return values
