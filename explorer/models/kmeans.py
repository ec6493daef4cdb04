"""k-means as a model: Lloyd's steps, from the centroids given or the best of several starts."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.data.dataset import Dataset, Task
from explorer.errors import DataError, Remedy, SettingError
from explorer.models.common import ITERATIONS, SCALING, SEED, START
from explorer.models.fit import Fit, Progress, Reading, pausing, record
from explorer.models.model import Model, Problem
from explorer.models.scripts.plan import Plan
from explorer.models.settings import Count, Effect, Hint, Settings
from explorer.notation import counted, number
from explorer.numerics.grid import Grid
from explorer.numerics.kmeans import (
    MOST_STEPS,
    Clustering,
    LloydStep,
    lloyd,
    nearness,
    seeded_starts,
)
from explorer.numerics.run import Outcome, Trace
from explorer.numerics.scaling import LARGEST_VALUE, Scaling, fit_scaling

CLUSTERS = Count(
    "clusters",
    symbol="k",
    label="clusters",
    default=3,
    span=(1, 10),
    bounds=(1, 100),
    effect=Effect.REPLAY,
    help="How many clusters to find.",
)

# Even a well-spread start often ends in a poor local minimum. The best of ten very seldom does.
STARTS = 10
# Every step of an ordinary run is kept.
TRACE_DENSITY = 100
BEST_START = Remedy("Use the best start", {START.name: None})


@dataclass(frozen=True, eq=False)
class KMeansFit(Fit):
    scaling: Scaling
    trace: tuple[LloydStep, ...]  # in scaled units

    supervised = False
    iterative = True

    def centroids(self, at: int = -1) -> Matrix:
        """Shape (k, n), in the data's units."""
        return self.scaling.undo(self.trace[at].centroids)

    def scores(self, X: Matrix, at: int = -1) -> Matrix:
        return nearness(self.scaling(X), self.trace[at].centroids)

    def field(self, grid: Grid, at: int = -1) -> Array:
        """A squared distance is one term along each axis, and a constant for the other features."""
        centroids, spread = self.centroids(at), self.scaling.spread
        rest = np.delete((centroids - grid.origin) / spread, [grid.across, grid.up], axis=1)
        across = np.square((grid.xs - centroids[:, [grid.across]]) / spread[grid.across])
        up = np.square((grid.ys - centroids[:, [grid.up]]) / spread[grid.up])
        up += np.square(rest).sum(axis=1, keepdims=True)
        return -up[:, :, None] - across[:, None, :]

    def finest_field(self) -> float:
        return 4e6 / len(self.trace[0].sizes)

    def results(self) -> dict[str, object]:
        answer = self.trace[-1]
        return {
            "centroids": self.centroids(),
            "sizes": answer.sizes.astype(int),
            "cost": answer.cost,
        }

    def readings(self, at: int = -1) -> list[Reading]:
        step = self.trace[at]
        sizes = " · ".join(f"{size:,.0f}" for size in step.sizes[:6])
        more = " · …" if len(step.sizes) > 6 else ""
        return [("Cost J", number(step.cost)), ("Cluster sizes", sizes + more)]

    def curves(self) -> Mapping[str, Vector]:
        return {"J": np.array([step.cost for step in self.trace])}

    def hints(self) -> Mapping[str, Hint]:
        found = {CLUSTERS.name: Hint(value=len(self.trace[0].sizes))}
        if not self.settings[START]:
            found[START.name] = Hint(note=f"the best of {STARTS} starts")
        return found


def solve(problem: Problem) -> Iterator[Fit | Progress]:
    data, settings = problem.data, problem.settings
    k = _clusters(data, settings)
    scaling = fit_scaling(data.X, settings[SCALING], data.encoding.indicators)
    Z = np.ascontiguousarray(scaling(data.X))
    _check_size(Z)
    if settings[START]:
        start = scaling(np.reshape(settings[START], (k, -1)))
        _check_size(start)
    else:
        start = yield from pausing(_best_start(Z, k, settings[SEED]), _trying)

    def make(trace: Trace[LloydStep], outcome: Outcome) -> KMeansFit:
        resolved = settings.updated({CLUSTERS.name: k})
        return KMeansFit(data, resolved, outcome, tuple(trace.numbers), scaling, tuple(trace.steps))

    most_steps = MOST_STEPS if settings[ITERATIONS] is None else settings[ITERATIONS]
    yield from record(lloyd(Z, start, most_steps), TRACE_DENSITY if problem.watched else 0, make)


def _clusters(data: Dataset, settings: Settings) -> int:
    """The number of clusters: that which is set, or else the number of centroids in `start`."""
    (m, n), k, given = data.X.shape, settings[CLUSTERS], len(settings[START])
    if CLUSTERS not in settings and 0 < given <= n * CLUSTERS.limits[1] and given % n == 0:
        k = given // n
    if given not in (0, k * n):
        raise SettingError(
            f"start has {counted(given, 'number')}, but it takes {k * n:,} to place "
            f"{counted(k, 'centroid')} in {counted(n, 'feature')}.",
            BEST_START,
        )
    if m < k:
        raise DataError(
            f"{k} clusters need at least {k} points. Add {counted(k - m, 'more point')}.",
            Remedy(f"Use {counted(m, 'cluster')}", {CLUSTERS.name: m, START.name: None}),
        )
    return k


def _check_size(Z: Matrix) -> None:
    if not max(Z.max(), -Z.min()) < LARGEST_VALUE:
        raise DataError("The points or the start are too large to square. Use smaller units.")


def _trying(tried: int) -> Progress:
    return Progress(f"Trying start {tried + 1} of {STARTS}", tried / STARTS)


def _best_start(Z: Matrix, k: int, seed: int) -> Generator[int, None, Matrix]:
    """The start that reaches the least cost. Its centroids are ordered by their final x₁.

    In that order a cluster keeps its number and colour while points are added.
    """
    ends = []
    for tried, start in enumerate(islice(seeded_starts(Z, k, seed), STARTS)):
        clustering = Clustering(Z, start)
        for _ in range(MOST_STEPS):
            if not clustering.advance():
                break
            yield tried
        ends.append((start, clustering.step()))
    start, end = min(ends, key=lambda each: each[1].cost)
    return start[np.argsort(end.centroids[:, 0], kind="stable")]


def script_plan(fit: KMeansFit) -> Plan:
    steps = fit.steps[-1]
    parts = [f"scaling {fit.settings[SCALING]}", "unlabelled", "scaled", "centroids"]
    parts += ["kmeans", "clusters"] if steps else ["clusters"]
    return Plan(["cdist", "kmeans"], parts, {"steps": steps, "start": fit.centroids(0)})


MODEL = Model(
    "kmeans",
    "k-means",
    Task.UNLABELLED,
    solve,
    own_settings=(CLUSTERS, START, ITERATIONS, SCALING),
    fit=KMeansFit,
    scripts={"python": script_plan},
    formulas=lambda settings, data: (
        r"J = \frac{1}{m}\sum_{i=1}^{m} \|x_i - \mu_{c_i}\|^2",
        r"c_i = \mathrm{arg\,min}_j\, \|x_i - \mu_j\|",
        r"\mu_j = \mathrm{mean}\,\{x_i : c_i = j\}",
    ),
    plots=("canvas", "cost", "projection"),
    presets=(BEST_START,),
    geometric=True,
)
