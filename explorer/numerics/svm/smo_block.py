"""One block of the SVM's dual, solved with every other weight held fixed.

Moving pairs soon finds which α belong at 0 and at C, but can take very long to settle the free
ones. So Newton's method is run on the free weights whenever the pairs have cost as much as it
would. Costs are counted, not timed, so that a run repeats exactly. A unit is about a nanosecond.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.numerics.svm.dual import LOOSE_TOLERANCE
from explorer.numerics.svm.smo_loops import move_pairs

# The most work between two chances to cancel the run.
MOST_WORK = 80_000_000
# The cost of Newton's method is cubic in the free points. With more than this it exceeds MOST_WORK.
MOST_NEWTON = 2000
# It then takes this many of them, which is as good as all where the kernel has low rank.
SOME_FREE = 200
# Each phase of pairs shrinks the KKT gap by this factor. One phase usually finds the free points.
PHASE_FACTOR = 1e-3
FEWEST_PAIRS = 32
# Each later phase takes about this many times the pairs of those before it.
SLOWING = 2
# Newton's method may spend this many times its initial cost on adding violators.
JOINING_BUDGET = 6


class Block(NamedTuple):
    """Some points' part of the dual. `beta` and the gradient `r` are updated in place."""

    K: Matrix
    beta: Vector
    r: Vector
    low: Vector
    high: Vector

    def improve(
        self, target: float, allowance: int, first_pairs: int, singly: bool
    ) -> Iterator[tuple[int, int] | None]:
        """Reduce the KKT gap to `target`, or until the allowance of work is spent.

        It begins with `first_pairs` pairs. It yields the last pair moved after each batch of pairs
        (after every pair, if `singly`), and None after each run of Newton's method.
        """
        from explorer.numerics.svm.smo_newton import newton

        q = len(self.beta)
        pair_cost = 50 + q * 2 // 3 + q**2 // 2000  # a large block outgrows the processor's cache
        work, spent, phase_gap, batch = 0, 0, PHASE_FACTOR, max(first_pairs, FEWEST_PAIRS)
        while work < allowance:
            for most in [1] * batch if singly else [batch]:
                count, i, j = move_pairs(*self, max(phase_gap, target), most)
                work, spent = work + count * pair_cost, spent + count * pair_cost
                if reached := count < most:
                    break
                yield i, j
            if reached and phase_gap <= target:
                return
            # After a whole phase, Newton's method usually finishes, which saves all later pairs.
            to_come = SLOWING * math.log(target / phase_gap, phase_gap) if reached else 1
            phase_gap *= PHASE_FACTOR if reached else 1
            free = np.flatnonzero((self.low < self.beta) & (self.beta < self.high))
            f = min(len(free), MOST_NEWTON)
            newton_cost = 30_000 + 5 * f**2 + f**3 // 150
            if f > 2 and spent * to_come >= newton_cost:
                free = free if len(free) == f else free[:: len(free) // SOME_FREE].copy()
                change_cost = 2000 + len(free) * (len(free) + q) // 4
                joins = min(JOINING_BUDGET * newton_cost, MOST_WORK) // (2 * change_cost)
                gap, changes = newton(*self, free, target, joins)
                work, spent = work + newton_cost + changes * change_cost, 0
                yield None
                if gap <= max(target, LOOSE_TOLERANCE):
                    return
            batch = FEWEST_PAIRS + min(newton_cost, allowance // 4) // pair_cost
