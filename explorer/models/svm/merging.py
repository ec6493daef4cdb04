"""A quick approximate SVM for a drag over many points: nearby points are merged into heavy ones.

The merged problem is an ordinary SVM, in which a point's C is the sum of its members'. Its g is
shown as it is, and its α are shared out among the members.
"""

from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Vector
from explorer.data.dataset import Dataset
from explorer.models.svm.fit import DualFit
from explorer.models.svm.setup import Setup
from explorer.numerics.kernels.cells import Cells, cells_of
from explorer.numerics.kernels.kernel import Gaussian
from explorer.numerics.svm.dual import Dual, DualStep

# Fewer points than this are solved within a frame as they are.
FEWEST_POINTS = 7000
# The number of cells to aim for, and how many points may then leave the least crowded ones. Where
# points are sparse, single ones decide the margin.
USUAL_CELLS, SINGLES = 3000, 2500
# The longest side of a cell, as a multiple of σ.
WIDEST = 1.2


@dataclass(frozen=True, eq=False)
class Merged:
    """The merged problem, and the cells that it was made from."""

    cells: Cells
    data: Dataset
    setup: Setup


def merge(data: Dataset, setup: Setup) -> Merged | None:
    """None unless there are many points, which lie in a plane, under a wide enough Gaussian."""
    kernel, flat = setup.kernel, len(data.features) <= (2 if data.classes else 1)
    if not (isinstance(kernel, Gaussian) and flat and len(data) >= FEWEST_POINTS) or setup.hard:
        return None
    assert data.y is not None
    places, classes = (
        (setup.X, data.y) if data.classes else (np.c_[setup.X, setup.output(data.y)], None)
    )
    cells = cells_of(places, WIDEST * kernel.sigma, USUAL_CELLS, len(data) // 2, classes)
    if cells is None:
        return None
    cells = cells.with_sparse_split(SINGLES)
    X, constraints = cells.means(data.X), _of_constraints(cells, setup)
    smaller = replace(
        setup,
        X=setup.frame(X),
        Y=setup.Y[:, constraints.first],
        targets=np.ascontiguousarray(constraints.means(setup.targets.T).T),
        weights=constraints.sums(setup.weights),
    )
    return Merged(cells, replace(data.take(cells.first), X=X), smaller)


def unmerged(fit: DualFit, cells: Cells, data: Dataset, setup: Setup) -> DualFit:
    """The fit to all of the points that a fit to the merged ones stands for. It has one step."""
    g, constraints = fit.g(), _of_constraints(cells, setup)
    assert isinstance(g.kernel, Gaussian)
    sums = g.kernel.rough_sums(g.centres, g.weights / setup.output.spread, setup.X)
    steps = []
    for step, dual, Kbeta in zip(fit.trace[-1], setup.duals(), sums.T, strict=True):
        Kbeta = setup.by_constraint(Kbeta)
        beta = dual.y * _shared_out(step, fit.setup.bounds, constraints, dual, Kbeta)
        steps.append(replace(step, beta=beta, sums=Kbeta, pair=None))
    return replace(fit, data=data, steps=(0,), setup=setup, trace=(tuple(steps),), merged=fit)


def _of_constraints(cells: Cells, setup: Setup) -> Cells:
    """The cells of the points' constraints. A regression's cell has one for each side."""
    of, first = setup.constraints_of(cells.of), setup.constraints_of(cells.first)
    return Cells(of, setup.by_constraint(cells.counts), first)


def _shared_out(step: DualStep, bounds: Vector, cells: Cells, dual: Dual, sums: Vector) -> Vector:
    """Each point's α, with the same total on each side as in the merged `step`.

    A free merged point makes its member nearest the margin free. The rest of the total goes, C at a
    time, to the points with the most slack, as the KKT conditions require.
    """
    merged, alpha = np.abs(step.beta), np.zeros(len(sums))
    slack = dual.y * (dual.target - sums - step.b)
    free = (merged > 0) & (merged < bounds)
    members, nearest = np.flatnonzero(free[cells.of]), np.full(len(cells), np.inf)
    np.minimum.at(nearest, cells.of[members], np.abs(slack[members]))
    members = members[np.abs(slack[members]) == nearest[cells.of[members]]]
    members = members[np.unique(cells.of[members], return_index=True)[1]]
    alpha[members] = merged[free] % dual.C[members]
    for side in -1, 1:
        rest = merged[side * step.beta > 0].sum() - alpha[dual.y == side].sum()
        rows = np.flatnonzero((dual.y == side) & (alpha == 0) & (slack > -1))
        rows = rows[np.argsort(-slack[rows])]
        rows = rows[np.cumsum(dual.C[rows]) - dual.C[rows] / 2 < rest]
        alpha[rows] = dual.C[rows]
    return alpha
