"""A model defined outside the package: nearest centroid, with shrinkage towards the mean."""

import numpy as np
from scipy.spatial.distance import cdist

from explorer.data.dataset import Task
from explorer.models.fit import DirectFit
from explorer.models.model import Model
from explorer.models.settings import Number

SHRINKAGE = Number(
    "shrinkage",
    label="shrinkage",
    default=0.0,
    span=(0, 0.5),
    auto=True,
    help="The share of the way that each centroid is moved towards the mean of all the points.",
)


def solve(problem):
    data, share = problem.data, problem.settings[SHRINKAGE]
    means = np.array([data.X[data.y == code].mean(axis=0) for code in range(len(data.classes))])
    centroids = (1 - share) * means + share * data.X.mean(axis=0)
    yield DirectFit(data, problem.settings, lambda X: -cdist(X, centroids, "sqeuclidean"))


MODEL = Model("centroid", "Nearest centroid", Task.CLASSES, solve, own_settings=(SHRINKAGE,))
