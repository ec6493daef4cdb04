"""How cross-validation sweeps an SVM: one Gram matrix serves every C, from the last α."""

from collections.abc import Iterator, Sequence

import numpy as np

from explorer.arrays import Matrix
from explorer.data.dataset import Dataset
from explorer.models.common import SCALING
from explorer.models.kernel_settings import (
    BETA0,
    BETA1,
    KERNEL,
    POWER,
    SIGMA,
    TRIAL_ROWS,
    not_finite,
    trial_gram,
)
from explorer.models.settings import Settings
from explorer.models.svm import PRICE, SMO_IS_QUICKER, set_up
from explorer.models.sweep import Dial, Scores, Sweep, ladder
from explorer.numerics.dual import Dual, Step
from explorer.numerics.gram import Factored, Stored, gram_of
from explorer.numerics.interior_point import interior_point
from explorer.numerics.kernels import distances
from explorer.numerics.run import Run
from explorer.numerics.scaling import fit_scaling
from explorer.numerics.smo import smo

# σ, as shares of the median distance between points: from islands to an all but straight boundary.
NARROWEST, WIDEST = 1 / 30, 4
# C, for a kernel whose K(x, x) is 1: from a margin that holds every point to an all but hard one.
CHEAPEST, DEAREST = 0.03, 1000
# The whole Gram matrix of so many rows takes 32 MB, and a few hundredths of a second.
MOST_STORED = 2000


def widths(data: Dataset, settings: Settings) -> list[float]:
    some = fit_scaling(data.X, settings[SCALING])(data.X[:: 1 + len(data) // TRIAL_ROWS])
    apart = distances(some, some)
    typical = float(np.median(apart[apart > 0])) if apart.any() else 1.0
    return ladder(SIGMA, NARROWEST * typical, WIDEST * typical, per_decade=4)[::-1]


def prices(data: Dataset, settings: Settings) -> list[float]:
    """A kernel ten times as large needs a tenth of the C. A Gaussian's size is 1 at any σ."""
    setup = set_up(data, settings.updated({SIGMA.name: None, PRICE.name: None}))
    size = float(np.median(np.abs(trial_gram(setup.kernel, setup.X).diagonal()))) or 1.0
    return ladder(PRICE, CHEAPEST / size, DEAREST / size)


def path(
    data: Dataset, unseen: Matrix, settings: Settings, values: Sequence[float]
) -> Iterator[Scores | None]:
    setup = set_up(data, settings)
    kernel, X, unseen = setup.kernel, setup.X, setup.frame(unseen)
    gram, across = gram_of(kernel, X), None
    if len(values) > 1 and len(X) <= MOST_STORED and not isinstance(gram, Factored):
        gram, across = Stored(kernel(X, X)), kernel(unseen, X)
    steps: dict[int, Step] = {}
    for C in values:
        try:
            for machine, y in enumerate(setup.Y):
                # Without Mercer's condition, where a run ends depends on where it starts.
                for step in _run(Dual(gram, y, C), steps.get(machine) if kernel.mercer else None):
                    steps[machine] = step
                    yield None
        except FloatingPointError:
            raise not_finite(kernel) from None
        weights = np.array([step.beta for step in steps.values()]).T
        b = np.array([step.b for step in steps.values()])
        used = weights.any(axis=1)
        sums = kernel.sums(X[used], weights[used], unseen) if across is None else across @ weights
        yield Scores(np.array([step.sums for step in steps.values()]).T + b, sums + b)


def _run(dual: Dual, last: Step | None) -> Run[Step]:
    """`last` is the answer for a smaller C."""
    if isinstance(dual.gram, Factored) and len(dual.y) > SMO_IS_QUICKER:
        return interior_point(dual, dual.gram.G)
    if last is None:
        return smo(dual)
    return smo(dual, dual.step(last.beta, last.sums))


SVM = Sweep(
    (Dial(SIGMA, widths), Dial(PRICE, prices)), path, fixed=(KERNEL, POWER, BETA0, BETA1, SCALING)
)
