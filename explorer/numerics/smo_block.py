"""One block of the SVM's dual, solved with every other weight held.

Moving pairs soon finds which α belong at 0 and at C, but can take very long to settle the free
ones. So once the pairs have cost as much as a Newton step in all the free weights, one is taken.
Costs are counted, never timed, so that a run can be repeated exactly. A unit is about a nanosecond.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Indices, Matrix, Vector

# The work allowed in one go, which keeps a run quick to cancel.
MOST_WORK = 40_000_000
# Newton's step costs the cube of the free points. With more than this it overruns MOST_WORK.
MOST_NEWTON = 900
# It then takes this many of them, which is as good as all where the kernel has low rank.
SOME_FREE = 200
# Pairs have usually found the free points when the KKT gap has shrunk by this much.
STAGE = 1e-3
FEWEST_PAIRS = 32
# Just enough of the diagonal to factor a singular block.
RIDGE = 1e-12
# By then Newton's step is likely to be the last, and is worth this many times its cost in pairs.
SOONER = 3


@dataclass(frozen=True, eq=False)
class Block:
    """`beta` and the gradient `r` change in place."""

    K: Matrix
    beta: Vector
    r: Vector
    low: Vector
    high: Vector

    def improve(
        self, target: float, allowance: int, patience: int, singly: bool
    ) -> Iterator[tuple[int, int] | None]:
        """Close the KKT gap to `target` within an allowance of work, `patience` pairs first.

        Yields None after a Newton step, and the last pair after a batch, or after each if `singly`.
        """
        from explorer.numerics.smo_loops import move_pairs

        arrays = self.K, self.beta, self.r, self.low, self.high
        pair_cost = 50 + len(self.beta) * 2 // 3
        work, credit, stage, batch = 0, 0, STAGE, max(patience, FEWEST_PAIRS)
        while work < allowance:
            for most in [1] * batch if singly else [batch]:
                count, i, j = move_pairs(*arrays, max(stage, target), most)
                work, credit = work + count * pair_cost, credit + count * pair_cost
                if reached := count < most:
                    break
                yield i, j
            if reached and stage <= target:
                return
            stage *= STAGE if reached else 1
            free = np.flatnonzero((self.low < self.beta) & (self.beta < self.high))
            f = min(len(free), MOST_NEWTON)
            newton_cost = 40_000 + 25 * f**2 + f**3 // 50
            if f > 2 and credit * (SOONER if reached else 1) >= newton_cost:
                free = free if len(free) == f else free[:: len(free) // SOME_FREE]
                extra = self._newton(free) * len(free) ** 2
                work, credit = work + newton_cost + extra, -extra
                yield None
            batch = FEWEST_PAIRS + min(newton_cost, allowance // 4) // pair_cost

    def _newton(self, free: Indices) -> int:
        """Returns how many weights met a bound."""
        from explorer.numerics.smo_loops import move_free, weighted_rows

        K = self.K.take(free, axis=0).take(free, axis=1)
        if (U := factor(K, ridge=RIDGE * np.abs(K.diagonal()))) is None:
            return len(free)
        beta = self.beta[free]
        stopped = move_free(K, U, beta, self.r[free], self.low[free], self.high[free])
        self.r[:] -= weighted_rows(self.K, free, beta - self.beta[free])
        self.beta[free] = beta
        return stopped


def factor(K: Matrix, ridge: float | Vector) -> Matrix | None:
    """U with UᵀU = K + c11ᵀ, with `ridge` added to its diagonal. None if there is none.

    While Σβ = 0, a constant c added to K changes nothing but b.
    """
    A = K + np.abs(K.diagonal()).min()
    A.flat[:: len(A) + 1] += ridge
    try:
        return np.ascontiguousarray(np.linalg.cholesky(A.T).T)
    except np.linalg.LinAlgError:
        return None
