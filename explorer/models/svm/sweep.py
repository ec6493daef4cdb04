"""Fast cross-validation for an SVM: every C shares one Gram matrix and starts from the last α."""

from collections.abc import Iterator, Sequence

import numpy as np

from explorer.arrays import Matrix
from explorer.data.dataset import Dataset
from explorer.models.kernel_settings import (
    not_finite,
)
from explorer.models.selection.measures import HINGE_LOSS, MISCLASSIFIED
from explorer.models.selection.sweep import Scores, Sweep
from explorer.models.settings import Settings
from explorer.models.svm.setup import PRICE, SMO_IS_QUICKER, set_up
from explorer.numerics.kernels.gram import Factored, Stored, gram_of
from explorer.numerics.svm.dual import Dual, DualStep
from explorer.numerics.svm.interior_point import interior_point
from explorer.numerics.svm.smo import smo

# The whole Gram matrix of this many rows takes 32 MB, and a few hundredths of a second.
MOST_STORED = 2000
# The KKT gaps at which a solve may end early. The error in g is then about the gap, and is
# taken to be at most SAFETY_FACTOR times that.
ROUGH_GAPS, SAFETY_FACTOR = (1e-3, 1e-4, 1e-5), 5
# If plain SMO needs more pair updates for each row than this, the full solver is quicker.
PAIRS_A_ROW = 6


def path(
    data: Dataset, unseen: Matrix, settings: Settings, values: Sequence[float]
) -> Iterator[Scores | None]:
    """A solve ends once every row's class is certain, which is precise enough for hinge loss."""
    setup = set_up(data, settings)
    kernel, X, unseen = setup.kernel, setup.X, setup.frame(unseen)
    gram, across, gaps = gram_of(kernel, X), None, [0.0]
    # Without Mercer's condition, where a run ends depends on its start and on the steps that it
    # takes.
    if kernel.mercer and len(X) <= MOST_STORED and not isinstance(gram, Factored):
        gram, across, gaps = Stored(kernel(X, X)), kernel(unseen, X), [*ROUGH_GAPS, 0.0]
        yield None

    def scores_of(steps: list[DualStep]) -> Scores:
        weights, b = np.array([step.beta for step in steps]).T, [step.b for step in steps]
        used = weights.any(axis=1)
        sums = kernel.sums(X[used], weights[used], unseen) if across is None else across @ weights
        return Scores(np.array([step.sums for step in steps]).T + b, sums + b)

    steps: list[DualStep] = []
    for last, C in zip([0.0, *values], values, strict=False):
        duals = [Dual(gram, y, C) for y in setup.Y]
        if steps and kernel.mercer and last < C:
            steps = [_raised(step, last, dual) for step, dual in zip(steps, duals, strict=True)]
        else:
            steps = [dual.zero() for dual in duals]
        for gap in gaps:
            for index, dual in enumerate(duals):
                try:
                    for step in _run(dual, steps[index], gap):
                        steps[index] = step
                        yield None
                except FloatingPointError:
                    raise not_finite(kernel) from None
            scores = scores_of(steps)
            if min(map(_narrowest_win, scores)) > SAFETY_FACTOR * gap:
                break
        yield scores


def _raised(step: DualStep, C: float, dual: Dual) -> DualStep:
    """A warm start from the solution for a smaller C. If any α was at C, all are scaled up."""
    held, growth = np.abs(step.beta) == C, dual.C / C
    if not held.any():
        return step
    beta = np.where(held, dual.y * dual.C, growth * step.beta).clip(dual.low, dual.high)
    return dual.step(beta, growth * step.sums)


def _run(dual: Dual, start: DualStep, gap: float) -> Iterator[DualStep]:
    """Solve until the KKT conditions are violated by at most `gap`, or else to the optimum."""
    from explorer.numerics.svm.smo_loops import move_pairs

    gram, m = dual.gram, len(dual.y)
    if gap and isinstance(gram, Stored):
        beta, r, most = start.beta.copy(), dual.y - start.sums, PAIRS_A_ROW * m
        moved, *_ = move_pairs(gram.K, beta, r, dual.low, dual.high, gap, most)
        yield (start := dual.step(beta, dual.y - r))
        if moved < most:
            return
    if isinstance(gram, Factored) and m > SMO_IS_QUICKER:
        yield from interior_point(dual, gram.G)
    else:
        yield from smo(dual, start)


def _narrowest_win(scores: Matrix) -> float:
    """The least change in a score that could put some row in another class."""
    if scores.shape[1] == 1:
        return float(np.abs(scores).min())
    return float(np.diff(np.sort(scores)[:, -2:]).min()) / 2


SWEEP = Sweep(PRICE, path, (MISCLASSIFIED, HINGE_LOSS))
