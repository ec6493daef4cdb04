"""One block of the SVM's dual, solved with every other weight held.

Moving pairs soon finds which α belong at 0 and at C, but can take very long to settle the free
ones. So once the pairs have cost as much as Newton's method in all the free weights, it has a turn.
Costs are counted, never timed, so that a run can be repeated exactly. A unit is about a nanosecond.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.numerics.svm.dual import LOOSE_TOLERANCE

# The work allowed in one go, which keeps a run quick to cancel.
MOST_WORK = 80_000_000
# Newton's method costs the cube of the free points. With more than this it overruns MOST_WORK.
MOST_NEWTON = 2000
# It then takes this many of them, which is as good as all where the kernel has low rank.
SOME_FREE = 200
# Pairs have usually found the free points when the KKT gap has shrunk by this much.
STAGE = 1e-3
FEWEST_PAIRS = 32
# Each later stage takes about this many times the pairs of those before it.
SLOWING = 2
# A turn may spend this many times its first cost on letting violators in.
LONGER = 6


class Block(NamedTuple):
    """`beta` and the gradient `r` change in place."""

    K: Matrix
    beta: Vector
    r: Vector
    low: Vector
    high: Vector

    def improve(
        self, target: float, allowance: int, first_pairs: int, singly: bool
    ) -> Iterator[tuple[int, int] | None]:
        """Close the KKT gap to `target` within an allowance of work, `first_pairs` pairs first.

        Yields None after Newton's turn, and the last pair after a batch, or after each if `singly`.
        """
        from explorer.numerics.svm.smo_loops import move_pairs
        from explorer.numerics.svm.smo_newton import newton

        q = len(self.beta)
        pair_cost = 50 + q * 2 // 3 + q**2 // 2000  # a large block outgrows the processor's cache
        work, credit, stage, batch = 0, 0, STAGE, max(first_pairs, FEWEST_PAIRS)
        while work < allowance:
            for most in [1] * batch if singly else [batch]:
                count, i, j = move_pairs(*self, max(stage, target), most)
                work, credit = work + count * pair_cost, credit + count * pair_cost
                if reached := count < most:
                    break
                yield i, j
            if reached and stage <= target:
                return
            # Newton's turn after a stage is likely to be the last, and saves all the pairs to come.
            to_come = SLOWING * math.log(target / stage, stage) if reached else 1
            stage *= STAGE if reached else 1
            free = np.flatnonzero((self.low < self.beta) & (self.beta < self.high))
            f = min(len(free), MOST_NEWTON)
            newton_cost = 30_000 + 5 * f**2 + f**3 // 150
            if f > 2 and credit * to_come >= newton_cost:
                free = free if len(free) == f else free[:: len(free) // SOME_FREE].copy()
                change_cost = 2000 + len(free) * (len(free) + q) // 4
                joins = min(LONGER * newton_cost, MOST_WORK) // (2 * change_cost)
                gap, changes = newton(*self, free, target, joins)
                work, credit = work + newton_cost + changes * change_cost, 0
                yield None
                if gap <= max(target, LOOSE_TOLERANCE):
                    return
            batch = FEWEST_PAIRS + min(newton_cost, allowance // 4) // pair_cost
