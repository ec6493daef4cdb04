"""Which points a round of SMO works on."""

import numpy as np

from explorer.arrays import Indices, Mask, Vector
from explorer.numerics.kernels.gram import Doubled
from explorer.numerics.svm.dual import Dual, DualStep

# About how many violators a round takes.
WORKING = 256
# A regression with no more constraints than this is one block. Most of its points are support
# vectors, and they would join a few at a time.
WHOLE_REGRESSION = 1100
# If a block would leave out fewer points than this share or this count, it takes them all. Its
# kernel values are then reused in every round.
FEW_SHARE, FEW = 0.3, 320
# The most neighbours in a neighbourhood, and its greatest size with the other violators.
NEIGHBOURS, NEIGHBOURHOOD = 450, 530
# Relative to K(x, x): the value to which a narrow kernel falls within a neighbourhood, and the
# value below which two points count as unrelated.
NEGLIGIBLE, UNRELATED = 1e-3, 1e-30


def is_one_block(dual: Dual) -> bool:
    return len(dual.y) <= (
        WHOLE_REGRESSION if isinstance(dual.gram, Doubled) else dual.schedule.whole
    )


def working_set(dual: Dual, step: DualStep, lately_free: Mask) -> Indices:
    """The free points, some violators of the KKT conditions, and those nearest the margin."""
    m, chosen = len(dual.y), dual.free(step.beta)
    count, schedule = step.free, dual.schedule
    if dual.gram.worth_storing and count > schedule.storing_free and step.gap > 1:
        return np.arange(m)
    for_classes, for_regression = schedule.most_values
    most_rows = (for_regression if isinstance(dual.gram, Doubled) else for_classes) // m
    size = max(WORKING, count // 2)
    if count > min(schedule.most_free, most_rows):
        chosen[:], size = False, min(4 * WORKING, most_rows)
    elif count < WORKING:
        chosen |= lately_free

    excess, violators = dual.target - step.sums - step.b, 0
    for steepness, movable in ((excess, step.beta < dual.high), (-excess, step.beta > dual.low)):
        wrong = np.flatnonzero(movable & ~chosen & (steepness > 0))
        # The worst violators tend to be neighbours that one move fixes, so sample the rest too.
        chosen[_largest(steepness, wrong, size // 5)] = True
        chosen[wrong[:: 1 + 2 * len(wrong) // size]] = True
        violators += len(wrong)

    # Points near the margin are the likeliest to violate next, and absorb the others' changes.
    near = min(size // 8 + m // 64, size, 24 + m // 256 + 2 * violators)
    for side in (step.beta != 0, step.beta == 0):
        chosen[_largest(-np.abs(excess), np.flatnonzero(side & ~chosen), near)] = True
    nearly_all = np.count_nonzero(~chosen) < max(FEW_SHARE * m, FEW)
    return np.arange(m) if nearly_all else np.flatnonzero(chosen)


def neighbourhood(dual: Dual, step: DualStep) -> Indices | None:
    """The points most like the worst violator, and other violators. None if the kernel is wide.

    Under a narrow kernel a weight interacts only with its neighbours. In a block of scattered
    points those neighbours would be held fixed, and the weights could hardly move.
    """
    excess = dual.target - step.sums - step.b
    rise = np.where(step.beta < dual.high, excess, 0)
    fall = np.where(step.beta > dual.low, -excess, 0)
    miss = np.maximum(rise, fall)
    worst = np.array([miss.argmax()])
    similarity = np.abs(dual.gram.times(worst, np.ones(1)))
    close = similarity > NEGLIGIBLE * similarity[worst]
    if np.count_nonzero(close & dual.free(step.beta)) > NEIGHBOURS:
        return None
    may_move = (miss > 0) | (np.abs(excess) < miss[worst])
    alike = np.flatnonzero(may_move & (similarity > UNRELATED * similarity[worst]))
    wanted = dual.schedule.neighbours_each * int(close.sum())
    near = _largest(similarity, alike, min(NEIGHBOURS, wanted))
    chosen, others = np.zeros(len(miss), bool), (NEIGHBOURHOOD - len(near)) // 2
    chosen[near] = True
    for side in rise, fall:
        chosen[_largest(side, np.flatnonzero(side > 0), others)] = True
    return np.flatnonzero(chosen)


def _largest(values: Vector, among: Indices, count: int) -> Indices:
    if len(among) <= count:
        return among
    return among[values[among].argpartition(-count)[-count:]]
