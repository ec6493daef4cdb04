"""k-means: minimise J = (1/m) Σᵢ ‖xᵢ − μ(xᵢ)‖², where μ(x) is the centroid nearest to x."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.notation import counted
from explorer.numerics.run import Outcome, Run, Status

# Lloyd's steps always end, and seldom after more than a few hundred.
MOST_STEPS = 10_000


@dataclass(frozen=True, eq=False)
class Step:
    centroids: Matrix  # (k, n)
    cost: float
    sizes: Vector  # how many points are nearest to each centroid


def lloyd(X: Matrix, centroids: Matrix, most_steps: int = MOST_STEPS) -> Run[Step]:
    """Give each point to its nearest centroid; move each centroid to the mean of its points."""
    from explorer.numerics.kmeans_loops import assign

    X, centroids = np.ascontiguousarray(X, float), np.ascontiguousarray(centroids, float)
    labels, own, rival = np.zeros(len(X), np.intp), np.zeros(len(X)), np.zeros(len(X))
    moved = 0.0
    for step in count():
        sums, sizes = assign(X, centroids, moved, labels, own, rival)
        yield Step(centroids, float(own.sum()) / len(X), sizes)
        means = _means(X, centroids, sums, sizes, labels, own)
        moved = float(np.sqrt(np.square(means - centroids).sum(axis=1).max()))
        if not moved:
            return _settled(sizes)
        if step == most_steps:
            break
        centroids = means
    return Outcome(
        Status.STOPPED,
        f"Stopped after {counted(most_steps, 'step')}, with the centroids still moving. "
        "Allow more steps.",
    )


def _means(
    X: Matrix, centroids: Matrix, sums: Matrix, sizes: Vector, labels: Indices, own: Vector
) -> Matrix:
    """A centroid with no points takes the point that is farthest from its own centroid."""
    if sizes.all():
        return sums / sizes[:, None]
    sizes, empty = sizes.copy(), np.flatnonzero(sizes == 0)
    for cluster, row in zip(empty, np.argsort(-own, kind="stable"), strict=False):
        # A point among nothing but its own copies has no more to gain.
        if (X[labels == labels[row]] != X[row]).any() and sizes[labels[row]] > 1:
            sums[labels[row]] -= X[row]
            sizes[labels[row]] -= 1
            sums[cluster], sizes[cluster] = X[row], 1
    return np.divide(sums, sizes[:, None], out=centroids.copy(), where=sizes[:, None] > 0)


def _settled(sizes: Vector) -> Outcome:
    if sizes.all():
        return Outcome(Status.CONVERGED, "No point changes cluster any more.")
    return Outcome(
        Status.CONVERGED,
        f"The points lie at only {counted(int(np.count_nonzero(sizes)), 'place')}, too few to "
        f"fill {len(sizes)} clusters. Ask for fewer.",
        notable=True,
    )


def seeded_starts(X: Matrix, k: int, seed: int) -> Iterator[Matrix]:
    """Greedy k-means++, without end: each start is k of the points, well spread.

    For each centroid a few points are drawn, with odds in proportion to their squared distance
    from the centroids so far, and the one that lowers J most is taken.
    """
    from explorer.numerics.kmeans_loops import closest_with

    X, random = np.ascontiguousarray(X, float), np.random.default_rng(seed)
    while True:
        rows = [int(random.random() * len(X))]
        closest = closest_with(X, X[rows], np.full(len(X), np.inf))[0]
        for lots in random.random((k - 1, 2 + int(np.log(k)))):
            odds = closest.cumsum()
            candidates = odds.searchsorted(lots * odds[-1])
            after = closest_with(X, X[candidates], closest)
            best = after.sum(axis=1).argmin()
            rows.append(candidates[best])
            closest = after[best]
        yield X[rows]


def nearness(X: Matrix, centroids: Matrix) -> Matrix:
    """−‖x − μ‖² for each point and centroid, with shape (m, k): the nearest has the largest."""
    return -np.column_stack([np.square(X - centroid).sum(axis=1) for centroid in centroids])
