"""Working-set SMO, for any kernel and from any start.

A round takes the free points, the worst violators of the KKT conditions and the points nearest the
margin. It solves for their weights with the others held, and brings Kβ up to date from the rows
that changed. So a large problem's m×m matrix never exists.
"""

import numpy as np

from explorer.arrays import Indices, Mask, Vector
from explorer.errors import Remedy
from explorer.numerics.dual import TOLERANCE, Dual, Step
from explorer.numerics.run import Outcome, Run, Status
from explorer.numerics.smo_block import MOST_NEWTON, Block, factor

# The violators taken in a round. A problem of no more points than this is one block.
WORKING = 256
# The most free points kept in every block, and the most kernel values in their rows.
MOST_FREE, MOST_FREE_VALUES = 2500, 40_000_000
# Where Newton's method cannot take all the free points. It still settles the digits shown.
LOOSE_TOLERANCE = 1e-5
# An answer with more rounding error than this in g is no answer.
MOST_NOISE = 0.03
# Nobody watches more single pairs than this, so later steps are whole rounds.
MOST_PAIRS_SHOWN = 2000
# The cap on rounds is this many, and one more for every ten points.
MOST_ROUNDS = 100

OUT_OF_DIGITS = Outcome(
    Status.STOPPED,
    "The kernel's values times C are so large that rounding swamps the margin. Scale the "
    "features, or lower C or the power.",
)


def smo(dual: Dual, start: Step | None = None, pairwise: bool = False) -> Run[Step]:
    """From α = 0, or from any feasible `start`. A step is a round.

    With `pairwise`, a problem of one block also yields each pair, and its arithmetic is the same.
    Raises FloatingPointError on meeting a kernel value that is not finite.
    """
    from explorer.numerics.smo_loops import weighted_rows

    y, low, high, m = dual.y, dual.low, dual.high, len(dual.y)
    step = start or dual.zero()
    to_show = MOST_PAIRS_SHOWN if pairwise and m <= WORKING else 0
    block = None
    yield step
    for _ in range(MOST_ROUNDS + m // 10):
        beta, r = step.beta, y - step.sums
        can_rise, can_fall = beta < high, beta > low
        gap, noise = (
            np.where(can_rise, r, -np.inf).max() - np.where(can_fall, r, np.inf).min(),
            dual.noise(beta),
        )
        _require_finite(step.sums)
        if noise > MOST_NOISE:
            return OUT_OF_DIGITS
        free = np.count_nonzero(can_rise & can_fall)
        tolerance = _tolerance(noise, free)
        if gap <= tolerance:
            return Outcome(Status.CONVERGED)

        whole = block is not None and len(block.beta) == m
        rows = np.arange(m) if whole else _working_set(r - step.b, can_rise, can_fall, tolerance)
        K = block.K if block and whole else _require_finite(dual.gram.block(rows))
        block = Block(K, beta[rows], r[rows], low[rows], high[rows])
        # Solving a block exactly is wasted while the points outside it are far from right.
        exact = (
            len(rows) == m
            or (gap < 0.03 and free <= MOST_NEWTON)
            or dual.violators(step) + free < len(rows) / 2
        )
        target = tolerance / 2 if exact else max(gap / 30, tolerance / 2)
        patience = 2 * m if m <= WORKING and not beta.any() else 0
        for pair in block.improve(target, patience, singly=to_show > 0):
            if to_show:
                to_show -= 1
                yield dual.step(block.beta.copy(), y - block.r, pair)

        block.snap(tolerance)
        changed = rows[block.beta != beta[rows]]
        beta = beta.copy()
        beta[rows] = block.beta
        if len(rows) == m:
            sums = weighted_rows(K, rows, beta)
        else:
            change = (beta - step.beta)[changed]
            sums = step.sums + dual.gram.times(changed, change, again=dual.free(beta)[changed])
        step = dual.step(beta, sums)
        yield step
    return _out_of_rounds(dual, gap)


def is_only_optimum(dual: Dual, step: Step) -> bool:
    """Whether every run must end at this optimum, with these support vectors.

    Only the points on the margin have any choice of α, and they have none if their φ(x) are
    affinely independent. One that lies there with α = 0 is too near a tie to call.
    """
    tolerance = _tolerance(dual.noise(step.beta), np.count_nonzero(dual.free(step.beta)))
    rows = np.flatnonzero(np.abs(dual.y - step.sums - step.b) <= 2 * tolerance)
    if len(rows) > MOST_FREE or not step.beta[rows].all():
        return False
    return len(rows) < 2 or factor(dual.gram.block(rows), ridge=-1e-10) is not None


def _tolerance(noise: float, free: int) -> float:
    return max(noise, TOLERANCE if free <= MOST_NEWTON else LOOSE_TOLERANCE)


def _working_set(excess: Vector, can_rise: Mask, can_fall: Mask, tolerance: float) -> Indices:
    """`excess` is r − b, which is 0 on the margin."""
    m, free = len(excess), can_rise & can_fall
    count = np.count_nonzero(free)
    if m <= WORKING:
        return np.arange(m)
    if count <= min(MOST_FREE, MOST_FREE_VALUES // m):
        chosen, size = free, max(WORKING, count // 2)
    else:
        chosen, size = np.zeros(m, bool), min(4 * WORKING, MOST_FREE_VALUES // m)
    violators = 0
    for steepness, movable in ((excess, can_rise), (-excess, can_fall)):
        wrong = np.flatnonzero(movable & ~chosen & (steepness > tolerance / 4))
        chosen[_largest(steepness, wrong, size // 2)] = True
        violators += len(wrong)
    # These are the likeliest to be next, and take up the weight that the violators shed.
    near = min(size // 2 + m // 32, 2 * size, 48 + m // 128 + 4 * violators)
    chosen[_largest(-np.abs(excess), np.flatnonzero(~chosen), near)] = True
    return np.arange(m) if np.count_nonzero(chosen) > 0.7 * m else np.flatnonzero(chosen)


def _largest(values: Vector, among: Indices, count: int) -> Indices:
    if len(among) <= count:
        return among
    return among[np.argpartition(values[among], -count)[-count:]]


def _require_finite(values: Vector) -> Vector:
    if not np.isfinite(values).all():
        raise FloatingPointError
    return values


def _out_of_rounds(dual: Dual, gap: float) -> Outcome:
    if gap <= LOOSE_TOLERANCE:
        return Outcome(Status.CONVERGED)
    return Outcome(
        Status.STOPPED,
        f"SMO stopped at its cap with margins still wrong by up to {gap:.2g}. Lower C, or scale "
        "the features.",
        Remedy(f"Use C = {dual.C / 100:g}", {"C": dual.C / 100}) if dual.C > 1 else None,
    )
