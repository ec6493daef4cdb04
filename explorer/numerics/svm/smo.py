"""Working-set SMO, for any kernel and from any start.

A round chooses a block of points, solves for their weights with the others held, and brings Kβ up
to date from the rows that changed. So a large problem's m×m matrix never exists.
"""

import math
from collections.abc import Generator

import numpy as np

from explorer.arrays import Indices
from explorer.numerics.kernels.gram_loops import weighted_rows
from explorer.numerics.run import Outcome, Run, Status
from explorer.numerics.svm.dual import LOOSE_TOLERANCE, TOLERANCE, Dual, DualStep
from explorer.numerics.svm.smo_block import MOST_WORK, Block
from explorer.numerics.svm.working_set import (
    WORKING,
    is_one_block,
    neighbourhood,
    working_set,
)

# With more free points than this, only the loose tolerance is sought: the tight one costs too much.
MOST_EXACT = 900
# With more free points than this, early rounds take a neighbourhood of them if the kernel allows.
MANY_FREE = 500
# The rounds allowed after the loose tolerance is met. A nearly flat dual would take hundreds.
SPARE_ROUNDS = 1
# The run stops if the rounding error in g may exceed this.
MOST_NOISE = 0.003
# A point this near the margin counts as on it.
ON_MARGIN = 1e-7
# The most single pairs that are yielded as steps. Later steps are whole rounds.
MOST_PAIRS_SHOWN = 2000
# Up to this many points, a pair's effect on all the others is cheap enough to show.
MOST_WATCHED = 1000
# The cap on rounds is this many, and one more for every ten points.
MOST_ROUNDS = 100
# A point stays in the block for this many rounds after it was last free.
ROUNDS_KEPT = 4


def smo(dual: Dual, start: DualStep | None = None, pairwise: bool = False) -> Run[DualStep]:
    """Solve the dual from α = 0, or from any feasible `start`. Each step is one round.

    With `pairwise`, a small problem also yields a step for each pair. The answer is the same.
    Raises FloatingPointError on meeting a kernel value that is not finite.
    """
    m, step = len(dual.y), start or dual.zero()
    rounds, spare_rounds = _Rounds(dual, pairwise), SPARE_ROUNDS
    yield step
    for _ in range(MOST_ROUNDS + m // 10):
        gap, noise = step.gap, step.noise
        if math.isnan(noise):
            raise FloatingPointError
        if noise > MOST_NOISE:
            why = "The kernel's values times C are so large that rounding swamps the margin."
            return Outcome(Status.STOPPED, why)
        tolerance = max(noise, _tolerance_for(step.free), dual.schedule.enough_gap)
        spare_rounds -= gap <= LOOSE_TOLERANCE
        if gap <= tolerance or (gap <= LOOSE_TOLERANCE and spare_rounds < 0):
            return Outcome(Status.CONVERGED)
        step = yield from rounds.take(step, tolerance)
        yield step
    why = f"SMO reached its cap with margins still wrong by up to {gap:.2g}."
    return Outcome(Status.STOPPED, why)


def _tolerance_for(free: int) -> float:
    return TOLERANCE if free <= MOST_EXACT else LOOSE_TOLERANCE


class _Rounds:
    """Takes the rounds, and holds the state that is carried from one to the next."""

    def __init__(self, dual: Dual, pairwise: bool) -> None:
        self.dual, self.taken = dual, 0
        self.to_show = MOST_PAIRS_SHOWN if pairwise and len(dual.y) <= MOST_WATCHED else 0
        self.last_free = np.full(len(dual.y), -ROUNDS_KEPT)  # the round in which each point was
        self.whole = False  # once a block has taken every point, so do all the rest

    def choose(self, step: DualStep) -> tuple[Indices, float]:
        """The next block's points, and the KKT gap that is enough for them."""
        dual, m, gap, count = self.dual, len(step.beta), step.gap, step.free
        self.whole = self.whole or is_one_block(dual)
        if self.whole:
            return np.arange(m), 0
        self.last_free[dual.free(step.beta)] = self.taken
        crowded = count > MANY_FREE and gap > LOOSE_TOLERANCE
        if crowded and (rows := neighbourhood(dual, step)) is not None:
            return rows, gap / dual.schedule.neighbourhood_factor
        rows = working_set(dual, step, self.last_free > self.taken - ROUNDS_KEPT)
        self.whole = len(rows) == m
        # Solving a block exactly is wasted while the points outside it are far from right.
        far = not self.whole and gap * (1 + count) > 1 and dual.violators(step) > count + 16
        return rows, gap / dual.schedule.far_factor if far else 0

    def take(self, step: DualStep, tolerance: float) -> Generator[DualStep, None, DualStep]:
        dual, m = self.dual, len(step.beta)
        self.taken += 1
        rows, enough = self.choose(step)
        K, target = dual.gram.block(rows), max(tolerance / 2, enough)
        # The work allowed is a few times the cost of the kernel values, and grows each round.
        allowance = (4 + self.taken) * len(rows) * (len(rows) + m)
        allowance = MOST_WORK if self.whole else min(allowance, MOST_WORK)

        r = (dual.target - step.sums)[rows]
        block = Block(K, step.beta[rows], r, dual.low[rows], dual.high[rows])
        # A small problem starts on pairs alone, so that there is something to watch.
        first_pairs = 2 * m if m <= WORKING and not step.beta.any() else 0
        shown = step
        for pair in block.improve(target, allowance, first_pairs, singly=self.to_show > 0):
            if self.to_show:
                self.to_show -= 1
                yield (shown := self._intermediate(shown, rows, block, pair))

        beta = step.beta.copy()
        beta[rows] = block.beta
        beta = dual.snapped(beta, tolerance)
        if self.whole:
            support = beta.nonzero()[0]
            return dual.step(beta, weighted_rows(K, support, beta[support]))
        changed = np.flatnonzero(beta != step.beta)
        change, again = (beta - step.beta)[changed], dual.free(beta)[changed]
        return dual.step(beta, step.sums + dual.gram.times(changed, change, again))

    def _intermediate(
        self, last: DualStep, rows: Indices, block: Block, pair: tuple[int, int] | None
    ) -> DualStep:
        """A step from the middle of a round, for display. The solver itself makes no use of it."""
        dual, beta = self.dual, last.beta.copy()
        beta[rows] = block.beta
        if self.whole:
            return dual.step(beta, dual.target - block.r, pair)
        changed = np.flatnonzero(beta != last.beta)
        sums = last.sums + dual.gram.times(changed, (beta - last.beta)[changed])
        return dual.step(beta, sums, pair and (int(rows[pair[0]]), int(rows[pair[1]])))


def is_only_optimum(dual: Dual, step: DualStep) -> bool:
    """Whether every run must end at this optimum, with these support vectors.

    Only the α of points on the margin can differ between optima. The answer is yes if the dual's
    curvature keeps each of them from reaching 0 within the tolerance, and no if one is already 0.
    """
    from explorer.numerics.svm.smo_newton import curves_more_than

    tolerance = max(step.gap, step.noise, _tolerance_for(step.free))
    rows = np.flatnonzero(np.abs(dual.target - step.sums - step.b) <= 2 * tolerance + ON_MARGIN)
    if len(rows) > dual.schedule.most_free or not step.beta[rows].all():
        return False
    if len(rows) < 2:  # a lone free weight is a rounding error, as the rest are at their bounds
        return not step.free
    return curves_more_than(dual.gram.block(rows), 2 * tolerance / np.abs(step.beta[rows]))
