"""The two loops of k-means that visit every point, compiled. Importing this loads numba."""

import numba
import numpy as np

from explorer.arrays import Indices, Matrix, Vector

# Sums may be taken in any order, so that they vectorise. Infinity keeps its meaning.
compiled = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})


@compiled
def _squared_distance(X: Matrix, i: int, Z: Matrix, j: int) -> float:
    total = 0.0
    for feature in range(X.shape[1]):
        total += (X[i, feature] - Z[j, feature]) ** 2
    return total


@compiled
def assign(
    X: Matrix, centroids: Matrix, moved: float, labels: Indices, own: Vector, rival: Vector
) -> tuple[Matrix, Vector]:
    """Give each point to its nearest centroid, and return each cluster's sum and size.

    `labels`, `own` (the squared distance to that centroid) and `rival` are updated in place.
    No other centroid is nearer than `rival`, less the most that any has `moved` since, so most
    points need only one distance (Hamerly's bound). The answer is still exact.
    """
    sums, sizes = np.zeros(centroids.shape), np.zeros(len(centroids))
    for i in range(len(X)):
        label = labels[i]
        first = _squared_distance(X, i, centroids, label)
        rival[i] = max(rival[i] - moved, 0.0)
        if first >= rival[i] ** 2:
            first = second = np.inf
            for j in range(len(centroids)):
                distance = _squared_distance(X, i, centroids, j)
                label = j if distance < first else label
                first, second = min(first, distance), min(second, max(first, distance))
            labels[i], rival[i] = label, np.sqrt(second)
        own[i] = first
        sizes[label] += 1
        for feature in range(X.shape[1]):
            sums[label, feature] += X[i, feature]
    return sums, sizes


@compiled
def closest_with(X: Matrix, candidates: Matrix, closest: Vector) -> Matrix:
    """For each candidate, every point's squared distance to a centroid once it has joined them."""
    after = np.empty((len(candidates), len(X)))
    for i in range(len(X)):
        for j in range(len(candidates)):
            after[j, i] = min(closest[i], _squared_distance(X, i, candidates, j))
    return after
