"""k nearest neighbours, which can say which rows vote at a point."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.errors import DataError
from explorer.models.estimators.fit import EstimatorFit
from explorer.models.estimators.running import Checkpoint
from explorer.notation import counted
from explorer.numerics.grid import Grid, stepped_field
from explorer.numerics.run import Outcome, Status

# With more rows or features than this, SciPy's k-d tree is no quicker than the estimator.
MOST_TREE_ROWS, MOST_TREE_FEATURES = 2000, 8
# With up to this many neighbours and values in X, a classifier's field is quick at any fineness.
FEW_NEIGHBOURS, FEW_VALUES = 7, 600
# With this many numeric features, a search measures nearly every distance, so its time grows with
# the square of the rows. scikit-learn's default tree is then up to ten times slower than no tree.
MANY_FEATURES = 8
MANY_ROWS, MOST_ROWS = 5000, 100_000  # with that many features
# Distances that differ by less than this share may be ordered either way by rounding.
TIE = 1e-9


@dataclass(frozen=True, eq=False)
class NeighboursFit(EstimatorFit):
    stepped = True

    def trained(self, checkpoint: Checkpoint, watched: bool) -> Self:
        wanted, m = self.estimator.n_neighbors, len(self.data)
        if m > MANY_ROWS and np.count_nonzero(~self.data.encoding.indicators) >= MANY_FEATURES:
            if m > MOST_ROWS:
                raise DataError(
                    f"With {MANY_FEATURES} features or more, nearest neighbours can use "
                    f"{MOST_ROWS:,} rows at most, and there are {m:,}. Use fewer rows or features, "
                    "or a tree."
                )
            self.estimator.set_params(algorithm="brute")
        self.estimator.set_params(n_neighbors=min(wanted, m))
        self._fit_to(self.data.y)
        if wanted <= m:
            return self
        message = f"k = {wanted} is more than the {counted(m, 'point')}, so every point votes."
        return replace(self, outcome=Outcome(Status.CONVERGED, message, notable=True))

    def field(self, grid: Grid, at: int = -1) -> Array:
        if self._counts_votes:
            return stepped_field(self._counted_scores, grid)
        return super().field(grid, at)

    @property
    def _counts_votes(self) -> bool:
        equal = self.classifies and self.estimator.weights == "uniform"
        m, n = self.data.X.shape
        return equal and m <= MOST_TREE_ROWS and n <= MOST_TREE_FEATURES

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.scaling(self.data.X))

    def _counted_scores(self, X: Matrix) -> Matrix:
        """The same as `scores`, but sooner. The estimator decides only where rows tie."""
        assert self.data.y is not None
        k, classes = self.estimator.n_neighbors, len(self.data.classes)
        distances, rows = self._tree.query(self.scaling(X), k + 1)
        # A row that does not exist, as when every row votes, is at an infinite distance.
        votes = self.data.y.take(rows[:, :k].T, mode="clip") * len(X) + np.arange(len(X))
        counts = np.bincount(votes.ravel(), minlength=classes * len(X)).reshape(classes, len(X))
        scores = self.as_scores(counts / k).T
        if (tied := distances[:, k - 1] >= distances[:, k] * (1 - TIE)).any():
            scores[tied] = self.scores(X[tied])
        return scores

    def finest_field(self) -> float:
        """The time for a node grows with k, and more slowly with the size of the data."""
        few = self.estimator.n_neighbors <= FEW_NEIGHBOURS and self.data.X.size <= FEW_VALUES
        if few and self._counts_votes:
            return math.inf
        nodes = 4e5 / (self.estimator.n_neighbors + 15) / max(self.data.X.size / 2000, 1) ** 0.5
        return max(nodes if self.estimator.weights == "uniform" else nodes / 2, 500)

    def voters(self, x: Vector) -> tuple[Indices, Vector]:
        """The indices of the training rows that vote at x, and each one's share of the vote."""
        (distances,), (rows,) = self.estimator.kneighbors(self.scaling(x[None]))
        weights = np.ones(len(rows))
        if self.estimator.weights == "distance":
            weights = 1 / distances if distances.all() else (distances == 0).astype(float)
        return rows, weights / weights.sum()
