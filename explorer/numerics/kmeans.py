"""k-means: minimise J = (1/m) Σᵢ ‖xᵢ − μ(xᵢ)‖², where μ(x) is the centroid nearest to x."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.notation import counted
from explorer.numerics.kmeans_loops import assign, draw_centroid, move, squared_errors
from explorer.numerics.run import Outcome, Run, Status

# Lloyd's algorithm always converges, and seldom needs more than a few hundred steps.
MOST_STEPS = 10_000


@dataclass(frozen=True, eq=False)
class LloydStep:
    centroids: Matrix  # (k, n)
    cost: float
    sizes: Vector  # how many points are nearest to each centroid


class Clustering:
    """Centroids, and the points that are nearest to each."""

    def __init__(self, X: Matrix, centroids: Matrix) -> None:
        self._X = np.ascontiguousarray(X, float)
        self._centroids = np.array(centroids, float, order="C")
        self._labels, self._lead = np.full(len(X), -1), np.zeros(len(X))
        self._sums, self._sizes = np.zeros(centroids.shape), np.zeros(len(centroids))
        self._state = self._centroids, self._labels, self._lead, self._sums, self._sizes
        assign(self._X, *self._state)

    def advance(self) -> bool:
        """Move the centroids to their means and reassign the points. Returns whether any moved."""
        if np.count_nonzero(self._sizes) < len(self._sizes):
            self._fill_empty()
        moved = move(*self._state)
        assign(self._X, *self._state)
        return moved > 0

    def step(self) -> LloydStep:
        return LloydStep(self._centroids.copy(), float(self._errors().mean()), self._sizes.copy())

    def _errors(self) -> Vector:
        return squared_errors(self._X, self._centroids, self._labels)

    def _fill_empty(self) -> None:
        """A centroid with no points takes the point that is farthest from its own centroid."""
        X, labels, farthest = self._X, self._labels, iter(np.argsort(-self._errors()))
        # A cluster of identical points gains nothing by being split.
        mixed = {j for j in np.flatnonzero(self._sizes) if np.ptp(X[labels == j], axis=0).any()}
        for new in np.flatnonzero(self._sizes == 0) if mixed else ():
            movable = (i for i in farthest if labels[i] in mixed and self._sizes[labels[i]] > 1)
            if (row := next(movable, None)) is not None:
                self._sums[labels[row]] -= X[row]
                self._sizes[labels[row]] -= 1
                self._sums[new], self._sizes[new], labels[row], self._lead[row] = X[row], 1, new, 0


def lloyd(X: Matrix, centroids: Matrix, most_steps: int = MOST_STEPS) -> Run[LloydStep]:
    clustering = Clustering(X, centroids)
    for _ in range(most_steps + 1):
        yield (step := clustering.step())
        if not clustering.advance():
            return _converged(step.sizes)
    return Outcome(
        Status.STOPPED,
        f"Stopped after {counted(most_steps, 'step')}, with the centroids still moving. "
        "Allow more steps.",
    )


def _converged(sizes: Vector) -> Outcome:
    if sizes.all():
        return Outcome(Status.CONVERGED, "No point changes cluster any more.")
    return Outcome(
        Status.CONVERGED,
        f"The points lie at only {counted(int(np.count_nonzero(sizes)), 'place')}, too few to "
        f"fill {len(sizes)} clusters. Ask for fewer.",
        notable=True,
    )


def seeded_starts(X: Matrix, k: int, seed: int) -> Iterator[Matrix]:
    """An endless series of starts from greedy k-means++. Each is k well-spread points.

    For each centroid a few points are drawn, with probability proportional to their squared
    distance from the centroids so far, and the one that lowers J most is taken.
    """
    # The probabilities need few digits, and float32 halves the work.
    features = np.empty(X.T.shape, np.float32)
    centred = X - X.mean(axis=0)
    np.divide(centred.T, max(centred.max(), -centred.min()) or 1, out=features)
    del centred
    random, after = np.random.default_rng(seed), np.empty((2 + int(np.log(k)), len(X)), np.float32)
    while True:
        closest = np.full(len(X), 4 * len(features), np.float32)  # no two points are farther apart
        first, *others = random.random((k, len(after)))
        yield X[[draw_centroid(features, closest, u, after) for u in (first[:1], *others)]]


def nearness(X: Matrix, centroids: Matrix) -> Matrix:
    """−‖x − μ‖² for each point and centroid, with shape (m, k): the nearest has the largest."""
    return -np.column_stack([np.square(X - centroid).sum(axis=1) for centroid in centroids])
