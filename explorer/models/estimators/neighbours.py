"""k nearest neighbours, which can say which rows vote at a point."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from explorer.arrays import Indices, Vector
from explorer.models.estimators.fit import EstimatorFit
from explorer.models.estimators.running import Checkpoint
from explorer.notation import counted
from explorer.numerics.run import Outcome, Status


@dataclass(frozen=True, eq=False)
class NeighboursFit(EstimatorFit):
    stepped = True

    def trained(self, checkpoint: Checkpoint, watched: bool) -> Self:
        wanted, m = self.estimator.n_neighbors, len(self.data)
        self.estimator.set_params(n_neighbors=min(wanted, m))
        self._fit_to(self.data.y)
        if wanted <= m:
            return self
        message = f"k = {wanted} is more than the {counted(m, 'point')}, so every point votes."
        return replace(self, outcome=Outcome(Status.CONVERGED, message, notable=True))

    def finest_field(self) -> float:
        """The time for a node grows with k, and more slowly with the size of the data."""
        nodes = 4e5 / (self.estimator.n_neighbors + 15) / max(self.data.X.size / 2000, 1) ** 0.5
        return max(nodes if self.estimator.weights == "uniform" else nodes / 2, 500)

    def voters(self, x: Vector) -> tuple[Indices, Vector]:
        """The indices of the training rows that vote at x, and each one's share of the vote."""
        (distances,), (rows,) = self.estimator.kneighbors(self.scaling(x[None]))
        weights = np.ones(len(rows))
        if self.estimator.weights == "distance":
            weights = 1 / distances if distances.all() else (distances == 0).astype(float)
        return rows, weights / weights.sum()
