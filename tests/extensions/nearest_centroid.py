"""A model defined outside the package: nearest centroid, under a p-norm of your choice."""

import numpy as np
from scipy.spatial.distance import cdist

from explorer.data.dataset import Task
from explorer.models.fit import DirectFit
from explorer.models.model import Model
from explorer.models.settings import Number

NORM = Number("norm", label="norm", default=2.0, span=(1, 6), auto=True, help="The p of ‖x − μ‖ₚ.")


def solve(problem):
    data, p = problem.data, problem.settings[NORM]
    centroids = np.array([data.X[data.y == code].mean(axis=0) for code in range(len(data.classes))])
    yield DirectFit(data, problem.settings, lambda X: -cdist(X, centroids, "minkowski", p=p))


MODEL = Model("centroid", "Nearest centroid", Task.CLASSES, solve, own_settings=(NORM,))
