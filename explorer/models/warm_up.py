"""Small fits that compile the solvers' loops, or load them, before anyone waits for them.

The window runs them in the background. `python -m explorer.models.warm_up` fills the cache on disk.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from explorer.data.dataset import Dataset, Task
from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL, MODELS, models_where
from explorer.models.fit import Fit, Progress
from explorer.models.fitting import last, solve
from explorer.models.model import Problem
from explorer.models.settings import Settings
from explorer.numerics.compiling import compiling_here

# Points and features. A problem of each shape uses loops that the others do not.
SHAPES = (200, 2), (600, 2), (600, 3)


def warm_up() -> Iterator[Fit | Progress]:
    """Fit each model that works on distances, since those are the ones with compiled loops."""
    with compiling_here():
        for m, n in SHAPES:
            for name in models_where(lambda model: model.geometric and not model.late_imports):
                data = _sample(m, n, MODELS[name].task)
                with suppress(ExplorerError):
                    yield from solve(Problem(data, Settings({MODEL.name: name})))


def _sample(m: int, n: int, task: Task) -> Dataset:
    X, rows = np.random.default_rng(0).normal(size=(m, n)), np.arange(m)
    y, features = np.sin(3 * X[:, 0]) + X[:, 1], tuple(f"x{j + 1}" for j in range(n))
    if task is Task.CLASSES:
        return Dataset(X, (y > 0).astype(int), features, rows, classes=(0, 1), colours=(0, 1))
    return Dataset(X, y if task is Task.NUMBERS else None, features, rows)


if __name__ == "__main__":
    last(warm_up())
