"""Which points a round of SMO works on."""

import numpy as np

from explorer.arrays import Indices, Mask, Vector
from explorer.numerics.svm.dual import Dual, DualStep

# About how many violators a round takes. A problem of no more points than this is one block.
WORKING = 256
# The most free points kept in every block, and the most kernel values in a round's rows.
MOST_FREE, MOST_VALUES = 2500, 40_000_000
# A block that would leave out only this share, or this many, takes every point. Its kernel values
# then serve every round.
FEW_SHARE, FEW = 0.3, 320
# A neighbourhood has up to so many neighbours, and so many points in all.
NEIGHBOURS, NEIGHBOURHOOD = 450, 530
# As shares of K(x, x): what the kernel must fall to within a neighbourhood, and no likeness at all.
FADED, UNLIKE = 1e-3, 1e-30


def working_set(dual: Dual, step: DualStep, lately_free: Mask) -> Indices:
    """The points that hold the margin in place, some that violate it, and those nearest to it."""
    m, chosen = len(dual.y), dual.free(step.beta)
    if m <= WORKING:
        return np.arange(m)
    count = int(chosen.sum())
    size = max(WORKING, count // 2)
    if count > min(MOST_FREE, MOST_VALUES // m):
        chosen[:], size = False, min(4 * WORKING, MOST_VALUES // m)
    elif count < WORKING:
        chosen |= lately_free

    excess, violators = dual.y - step.sums - step.b, 0
    for steepness, movable in ((excess, step.beta < dual.high), (-excess, step.beta > dual.low)):
        wrong = np.flatnonzero(movable & ~chosen & (steepness > 0))
        # The very worst tend to be neighbours, which one move puts right. So take a spread as well.
        chosen[_largest(steepness, wrong, size // 5)] = True
        chosen[wrong[:: 1 + 2 * len(wrong) // size]] = True
        violators += len(wrong)

    # These are the likeliest to violate next, and take up the weight that the others shed.
    near = min(size // 8 + m // 64, size, 24 + m // 256 + 2 * violators)
    for side in (step.beta != 0, step.beta == 0):
        chosen[_largest(-np.abs(excess), np.flatnonzero(side & ~chosen), near)] = True
    nearly_all = np.count_nonzero(~chosen) < max(FEW_SHARE * m, FEW)
    return np.arange(m) if nearly_all else np.flatnonzero(chosen)


def neighbourhood(dual: Dual, step: DualStep) -> Indices | None:
    """The points most like the worst violator, and other violators. None if the kernel is wide.

    Under a narrow kernel a weight trades only with its neighbours. Points from all over would each
    find their neighbours held, and could hardly move.
    """
    excess = dual.y - step.sums - step.b
    rise, fall = excess * (step.beta < dual.high), -excess * (step.beta > dual.low)
    miss = np.maximum(rise, fall)
    worst = miss.argmax(keepdims=True)
    likeness = np.abs(dual.gram.times(worst, np.ones(1)))
    if np.count_nonzero(likeness[dual.free(step.beta)] > FADED * likeness[worst]) > NEIGHBOURS:
        return None
    may_move = (miss > 0) | (np.abs(excess) < miss[worst])
    alike = np.flatnonzero(may_move & (likeness > UNLIKE * likeness[worst]))
    near = _largest(likeness, alike, NEIGHBOURS)
    others = (NEIGHBOURHOOD - len(near)) // 2
    violators = [_largest(side, np.flatnonzero(side > 0), others) for side in (rise, fall)]
    return np.unique(np.concatenate([near, *violators]))


def _largest(values: Vector, among: Indices, count: int) -> Indices:
    if len(among) <= count:
        return among
    return among[np.argpartition(values[among], -count)[-count:]]
