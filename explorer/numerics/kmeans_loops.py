"""The loops of k-means that visit every point, compiled."""

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.numerics.compiling import (
    compiler,
    counted,
    indices,
    larger,
    singly,
    smaller,
    summed,
    where,
)

# How many points are processed together. Their distances fit the processor's L1 cache.
BATCH = 512

# Sums may be taken in any order, so that they vectorise. Infinity keeps its meaning.
compiled = compiler(fastmath={"reassoc", "contract"})


@compiled
def _squared_distance(X: Matrix, i: int, Z: Matrix, j: int) -> float:
    total = 0.0
    for feature in range(X.shape[1]):
        total += (X[i, feature] - Z[j, feature]) ** 2
    return total


@compiled
def squared_errors(X: Matrix, centroids: Matrix, labels: Indices) -> Vector:
    """Each point's squared distance from its own centroid."""
    errors = np.empty(len(X))
    for i in indices(len(X)):
        errors[i] = _squared_distance(X, i, centroids, labels[i])
    return errors


@compiled
def assign(
    X: Matrix, centroids: Matrix, labels: Indices, lead: Vector, sums: Matrix, sizes: Vector
) -> None:
    """Give each point to its nearest centroid, keeping each cluster's sum and size, in place.

    A point's `lead` is a lower bound on how much nearer its own centroid is than any other. While
    that is positive the point can be skipped (Hamerly's bound), and the answer is still exact.
    """
    for i in indices(len(X)):
        if not counted(lead[i] <= 0):
            continue
        old, new, first, second = labels[i], 0, np.inf, np.inf
        for j in range(len(centroids)):
            distance = _squared_distance(X, i, centroids, j)
            new = where(distance < first, j, new)
            first, second = smaller(first, distance), smaller(second, larger(first, distance))
        labels[i], lead[i] = new, np.sqrt(second) - np.sqrt(first)
        for row, left, joined in singly(i, old, new):
            if joined == left:
                continue
            sizes[joined] += 1
            for feature in range(X.shape[1]):
                sums[joined, feature] += X[row, feature]
            if left >= 0:
                sizes[left] -= 1
                for feature in range(X.shape[1]):
                    sums[left, feature] = (
                        sums[left, feature] - X[row, feature] if sizes[left] else 0.0
                    )


@compiled
def move(centroids: Matrix, labels: Indices, lead: Vector, sums: Matrix, sizes: Vector) -> float:
    """Move each centroid that has points to their mean, in place. Returns the longest move."""
    moves, longest = np.empty(len(centroids)), 0.0
    for j in range(len(centroids)):
        moves[j] = 0
        for feature in range(centroids.shape[1] if sizes[j] else 0):
            mean = sums[j, feature] / sizes[j]
            moves[j] += (mean - centroids[j, feature]) ** 2
            centroids[j, feature] = mean
        moves[j] = np.sqrt(moves[j])
        longest = max(longest, moves[j])
    for i in indices(len(lead)):
        lead[i] -= moves[np.uintp(labels[i])] + longest
    return longest


@compiled
def draw_centroid(features: Matrix, closest: Vector, uniforms: Vector, after: Matrix) -> int:
    """Draw a point for each uniform random number, and return the one that would lower J most.

    `features` is Xᵀ. `closest` holds each point's squared distance from the centroids so far, which
    weights the draw, and is updated in place. `after` is scratch space with one row for each draw.
    """
    total, rows = _total(closest), np.empty(len(uniforms), np.intp)
    for j in range(len(uniforms)):
        rows[j] = _draw(closest, uniforms[j] * total)
    for first in range(0, len(closest), BATCH):
        for j in range(len(rows)):
            squares, before = after[j, first : first + BATCH], closest[first : first + BATCH]
            squares[:] = 0
            for feature in range(len(features)):
                values = features[feature, first : first + BATCH]
                centre = features[feature, rows[j]]
                for i in indices(len(squares)):
                    squares[i] += (values[i] - centre) * (values[i] - centre)
            for i in indices(len(squares)):
                squares[i] = smaller(squares[i], before[i])
    best = 0
    for j in range(len(rows)):
        if _total(after[j]) < total:
            best, total = j, _total(after[j])
    for i in indices(len(closest)):
        closest[i] = after[best, i]
    return rows[best]


@compiled
def _total(values: Vector) -> float:
    total = 0.0
    for i in indices(len(values)):
        total += summed(values[i] * np.float64(1))  # in double precision
    return total


@compiled
def _draw(weights: Vector, threshold: float) -> int:
    """The first index at which the cumulative sum of the weights exceeds the threshold."""
    index = 0
    for stride in (BATCH, 1):
        while index + stride < len(weights):
            passed = _total(weights[index : index + stride])
            if passed > threshold:
                break
            threshold -= passed
            index += stride
    return index
