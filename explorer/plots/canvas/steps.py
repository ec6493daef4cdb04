"""The boundary of a fit whose scores change in steps, such as a tree's."""

import numpy as np

from explorer.arrays import Array, Vector
from explorer.numerics.grid import Grid


def outlines(grid: Grid, winner: Array) -> tuple[Vector, Vector]:
    """One line along every edge between two nodes whose winners differ.

    Interpolating such scores would put the boundary in the wrong place and round off its corners,
    so this traces the regions themselves, on every node.
    """
    from contourpy import contour_generator

    rows, columns = _beside_changes(winner), _beside_changes(winner.T)
    winner = winner[rows][:, columns]
    pieces = [np.empty((0, 2))]
    for code in np.flatnonzero(np.bincount(winner.ravel()))[1:]:
        tracer = contour_generator(
            grid.xs[columns], grid.ys[rows], winner == code, line_type="ChunkCombinedNan"
        )
        pieces += [np.asarray(tracer.lines(0.5)[0][0]), np.full((1, 2), np.nan)]
    x, y = np.concatenate(pieces).T
    return x, y


def _beside_changes(winner: Array) -> Array:
    """Which rows differ from a neighbouring row, or are at an end. The rest add no corner."""
    changes = (winner[1:] != winner[:-1]).any(axis=1)
    return np.r_[True, changes] | np.r_[changes, True]
