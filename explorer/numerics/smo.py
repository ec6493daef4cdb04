"""Working-set SMO, for any kernel and from any start. The m×m matrix never exists.

A round takes the free points and the worst violators of the KKT conditions, improves their weights
with the others held, and brings Kβ up to date. Moving pairs soon finds which α belong at 0 and at
C, but settles the free ones slowly; so now and then Newton's method moves all those at once.
"""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.errors import Remedy
from explorer.numerics.dual import TOLERANCE, Dual, Step
from explorer.numerics.run import Outcome, Run, Status

# The violators taken in a round. A problem of no more points than this is one block.
WORKING = 256
WORKING_WARM = 64
# Newton's method costs the cube of the free points. Beyond this many, pairs do all the work, ...
MOST_FREE = 600
# ... and reach this tolerance, which still settles the digits that are shown.
LOOSE_TOLERANCE = 1e-5
# The most points on the margin whose independence is worth checking.
MOST_CHECKED = 2000
# An answer with more rounding error than this in g is no answer.
MOST_NOISE = 0.03
# Pairs times points in a round: a few hundredths of a second, so that a run can be cancelled.
ROUND_WORK = 20_000_000
# Nobody watches more single pairs than this, so later steps are whole rounds.
MOST_PAIRS_SHOWN = 2000
# The cap on rounds is this many, and one more for every ten points.
MOST_ROUNDS = 300

OUT_OF_DIGITS = Outcome(
    Status.STOPPED,
    "The kernel's values times C are so large that rounding swamps the margin. Scale the "
    "features, or lower C or the power.",
)


def smo(dual: Dual, start: Step | None = None, pairwise: bool = False) -> Run[Step]:
    """From α = 0, or from any feasible `start`. A step is a round.

    With `pairwise`, a problem of one block also yields each pair. The arithmetic is the same.
    """
    from explorer.numerics.smo_loops import weighted_rows

    y, low, high, m = dual.y, dual.low, dual.high, len(dual.y)
    step, size = (dual.zero(), WORKING) if start is None else (start, WORKING_WARM)
    shown = 0 if pairwise and m <= WORKING else MOST_PAIRS_SHOWN
    yield step
    for _ in range(MOST_ROUNDS + m // 10):
        beta, r = step.beta, y - step.sums
        rising, falling = np.where(beta < high, r, -np.inf), np.where(beta > low, r, np.inf)
        gap, noise = rising.max() - falling.min(), dual.noise(beta)
        if not np.isfinite(step.sums).all():
            raise FloatingPointError
        if noise > MOST_NOISE:
            return OUT_OF_DIGITS
        free = np.flatnonzero(dual.free(beta))
        tolerance = _tolerance(noise, len(free))
        if gap <= tolerance:
            return Outcome(Status.CONVERGED)

        violators = dual.violators(step, tolerance)
        size = WORKING if violators > size + len(free) else size
        rows = np.arange(m) if m <= WORKING else _working_set(rising, falling, free, size)
        # A block is worth solving exactly only once the points outside it are nearly right.
        target = tolerance / 2 if violators <= len(rows) else max(gap / 10, tolerance / 2)
        K, moved, r = dual.gram.block(rows), beta[rows], r[rows]
        if not np.isfinite(K.sum()):
            raise FloatingPointError
        patience = 2 * m if m <= WORKING and not beta.any() else 0
        singly = shown < MOST_PAIRS_SHOWN
        for pair in _improve(K, moved, r, low[rows], high[rows], target, patience, singly):
            if shown < MOST_PAIRS_SHOWN:
                shown += 1
                yield dual.step(moved.copy(), y - r, pair)

        _snap(moved, low[rows], high[rows], K.diagonal(), tolerance)
        change = moved - beta[rows]
        changed = np.flatnonzero(change)
        beta = beta.copy()
        beta[rows] = moved
        if m <= WORKING:
            sums = weighted_rows(K, rows, beta)
        else:
            again = dual.free(beta)[rows[changed]]
            sums = step.sums + dual.gram.times(rows[changed], change[changed], again)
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
    if len(rows) > MOST_CHECKED or not step.beta[rows].all():
        return False
    return len(rows) < 2 or factor(dual.gram.block(rows), -1e-10) is not None


def _tolerance(noise: float, free: int) -> float:
    return max(noise, TOLERANCE if free <= MOST_FREE else LOOSE_TOLERANCE)


def _working_set(rising: Vector, falling: Vector, free: Indices, size: int) -> Indices:
    """The steepest each way, and every free point if Newton's method can take them."""
    chosen = np.zeros(len(rising), bool)
    if len(free) <= MOST_FREE:
        chosen[free] = True
        rising[free], falling[free] = -np.inf, np.inf
    half = size // 2
    chosen[np.argpartition(rising, -half)[-half:]] = True
    chosen[np.argpartition(falling, half)[:half]] = True
    return np.flatnonzero(chosen)


def _improve(
    K: Matrix,
    beta: Vector,
    r: Vector,
    low: Vector,
    high: Vector,
    target: float,
    patience: int,
    singly: bool,
) -> Iterator[tuple[int, int] | None]:
    """Close a block's KKT gap to `target`, in place. The first `patience` moves are all pairs."""
    from explorer.numerics.smo_loops import move_pairs

    q, work = len(beta), 0
    batch = max(patience, 32)
    while work < ROUND_WORK:
        for most in [1] * batch if singly else [batch]:
            count, i, j = move_pairs(K, beta, r, low, high, target, most)
            if count < most:
                return
            yield i, j
        work += batch * q + 50_000
        free = np.flatnonzero((low < beta) & (beta < high))
        if 2 < len(free) <= MOST_FREE + WORKING and _newton(K, beta, r, low, high, free):
            yield None
        batch = 32 + len(free) ** 3 // (20 * q)


def _newton(K: Matrix, beta: Vector, r: Vector, low: Vector, high: Vector, free: Indices) -> bool:
    from explorer.numerics.smo_loops import move_free, weighted_rows

    part = K.take(free, axis=0).take(free, axis=1)
    if (U := factor(part, 1e-12)) is None:
        return False
    moved = beta[free]
    move_free(part, U, moved, r[free], low[free], high[free])
    r -= weighted_rows(K, free, moved - beta[free])
    beta[free] = moved
    return True


def factor(K: Matrix, ridge: float) -> Matrix | None:
    """U with UᵀU = K + c11ᵀ, its diagonal grown by the share `ridge`. None if there is none.

    While Σβ = 0, a constant c added to K changes nothing but b.
    """
    A = K + np.abs(K.diagonal()).min()
    A.flat[:: len(A) + 1] *= 1 + ridge
    try:
        return np.ascontiguousarray(np.linalg.cholesky(A, upper=True))
    except np.linalg.LinAlgError:
        return None


def _snap(beta: Vector, low: Vector, high: Vector, diagonal: Vector, tolerance: float) -> None:
    """A weight that only rounding keeps off its bound would count as free, and would pin b."""
    bound = np.where(beta - low < high - beta, low, high)
    distance = np.abs(beta - bound)
    near = (distance < 1e-9 * np.abs(beta).max()) & (distance * np.abs(diagonal) < tolerance / 4)
    beta[near] = bound[near]


def _out_of_rounds(dual: Dual, gap: float) -> Outcome:
    if gap <= LOOSE_TOLERANCE:
        return Outcome(Status.CONVERGED)
    return Outcome(
        Status.STOPPED,
        f"SMO stopped at its cap with margins still wrong by up to {gap:.2g}. Lower C, or scale "
        "the features.",
        Remedy(f"Use C = {dual.C / 100:g}", {"C": dual.C / 100}) if dual.C > 1 else None,
    )
