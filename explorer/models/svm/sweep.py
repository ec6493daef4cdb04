"""Fast cross-validation for an SVM: every C shares one Gram matrix and starts from the last α."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from explorer.arrays import Matrix
from explorer.data.dataset import Dataset
from explorer.models.kernels.settings import not_finite
from explorer.models.selection.measures import HINGE_LOSS, MISCLASSIFIED
from explorer.models.selection.sweep import Scores, Sweep
from explorer.models.settings import Settings
from explorer.models.svm.setup import PRICE, SMO_IS_QUICKER, Setup, set_up
from explorer.models.svm.solve import run_dual
from explorer.numerics.kernels.gram import Factored, Gram, Stored
from explorer.numerics.svm.dual import Dual, DualStep
from explorer.numerics.svm.smo_loops import move_pairs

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
    """A classifier's solve ends once each row's class is certain. That suffices for hinge loss."""
    setup = set_up(data, settings)
    kernel, X, unseen = setup.kernel, setup.X, setup.frame(unseen)
    gram, across, gaps = setup.gram(), None, [0.0]
    # Without Mercer's condition, where a run ends depends on its start and on the steps that it
    # takes.
    if kernel.mercer and len(X) <= MOST_STORED and not isinstance(gram, Factored):
        gram, across = Stored(kernel(X, X)), kernel(unseen, X)
        gaps = [*ROUGH_GAPS, 0.0] if data.classes else gaps
        yield None

    def scores_of(steps: list[DualStep]) -> Scores:
        weights = setup.by_row(np.array([step.beta for step in steps]).T)
        b = np.array([step.b for step in steps])
        used = weights.any(axis=1)
        sums = kernel.sums(X[used], weights[used], unseen) if across is None else across @ weights
        training = np.array([step.sums[:: setup.copies] for step in steps]).T
        return Scores(setup.output.undo(training + b), setup.output.undo(sums + b))

    steps: list[DualStep] = []
    for last, C in zip([0.0, *values], values, strict=False):
        before, setup = setup, replace(setup, C=C)
        duals = setup.duals(gram)
        if steps and kernel.mercer and last < C and not setup.hard:
            steps = [_raised(step, before, dual) for step, dual in zip(steps, duals, strict=True)]
        else:
            steps = [dual.zero() for dual in duals]
        for gap in [0.0] if setup.hard else gaps:
            for index, dual in enumerate(duals):
                try:
                    for step in _run(setup, gram, dual, steps[index], gap):
                        steps[index] = step
                        yield None
                except FloatingPointError:
                    raise not_finite(kernel) from None
            scores = scores_of(steps)
            if min(map(_narrowest_win, scores)) > SAFETY_FACTOR * gap:
                break
        yield scores


def _raised(step: DualStep, before: Setup, dual: Dual) -> DualStep:
    """A warm start from the solution for a smaller C. If any α was at C, all are scaled up."""
    held, growth = np.abs(step.beta) == before.bounds, dual.C[0] / before.bounds[0]
    if not held.any():
        return step
    beta = np.where(held, dual.y * dual.C, growth * step.beta).clip(dual.low, dual.high)
    return dual.step(beta, growth * step.sums)


def _run(setup: Setup, gram: Gram, dual: Dual, start: DualStep, gap: float) -> Iterator[DualStep]:
    """Solve until the KKT conditions are violated by at most `gap`, or else to the optimum."""
    m = len(setup.X)
    if gap and isinstance(gram, Stored):
        beta, r, most = start.beta.copy(), dual.target - start.sums, PAIRS_A_ROW * m
        moved, *_ = move_pairs(gram.K, beta, r, dual.low, dual.high, gap, most)
        yield (start := dual.step(beta, dual.target - r))
        if moved < most:
            return
    G = gram.G if isinstance(gram, Factored) and m > SMO_IS_QUICKER else None
    yield from run_dual(setup, dual, start, G)


def _narrowest_win(scores: Matrix) -> float:
    """The least change in a score that could put some row in another class."""
    if scores.shape[1] == 1:
        return float(np.abs(scores).min())
    return float(np.diff(np.sort(scores)[:, -2:]).min()) / 2


SWEEP = Sweep(PRICE, path, (MISCLASSIFIED, HINGE_LOSS))
