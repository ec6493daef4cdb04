"""Gaussian naive Bayes, whose field is a sum of one term along each axis."""

import math
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Array
from explorer.models.estimators.fit import EstimatorFit
from explorer.numerics.grid import Grid


@dataclass(frozen=True, eq=False)
class BayesFit(EstimatorFit):
    def field(self, grid: Grid, at: int = -1) -> Array:
        """Features are independent within a class, so one row and one column give log P(x, c)."""
        lines = replace(grid, ys=grid.ys[:1]), replace(grid, xs=grid.xs[:1])
        across, up = (
            self.estimator.predict_joint_log_proba(self.scaling(line.points())).T for line in lines
        )
        up = up - up[:, :1]
        if len(up) == 2:
            terms = (
                np.diff(each, axis=0).astype(np.float32)
                for each in (up[:, :, None], across[:, None])
            )
            return np.add(*terms)
        joint = up[:, :, None] + across[:, None, :]
        likelihoods = np.exp(joint - joint.max(axis=0), dtype=np.float32)
        return self.as_scores(likelihoods / likelihoods.sum(axis=0))

    def finest_field(self) -> float:
        return math.inf if len(self.data.classes) == 2 else 4e5 / len(self.data.classes)
