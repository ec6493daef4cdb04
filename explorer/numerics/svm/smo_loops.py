"""The SVM's inner loops, compiled.

Each works in place on a block of the dual: K, the weights β, their bounds and the gradient r.
"""

from typing import Any

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.numerics.compiling import compiler, counted, indices, larger, largest, where

# Used in place of infinity, which fastmath does not allow.
HUGE = 1e300
# Used in place of a curvature that is zero or negative, so that the step runs to a bound.
FLAT = 1e-100
# The least 64-bit integer, and the bits that hold an index into a block.
LOWEST, INDEX = -(2**63), 2**13 - 1

compiled = compiler(fastmath=True, error_model="numpy")


@compiled
def move_pairs(
    K: Matrix, beta: Vector, r: Vector, low: Vector, high: Vector, target: float, most: int
) -> tuple[int, int, int]:
    """SMO: move weight from βⱼ to βᵢ, until the KKT gap is down to `target`, at most `most` times.

    i has the steepest gradient, and j is the partner that improves the objective most. Returns the
    number of moves and the last pair.
    """
    q = len(beta)
    # Added to r, these hide the weights that cannot rise, and those that cannot fall.
    diagonal, ceiling, floor = np.empty(q), np.empty(q), np.empty(q)
    for t in indices(q):
        diagonal[t] = K[t, t]
        ceiling[t] = where(beta[t] >= high[t], -HUGE, 0.0)
        floor[t] = where(beta[t] <= low[t], HUGE, 0.0)
    i, j, best = 0, 0, LOWEST
    for t in indices(q):
        best = largest(best, _ranked(r[t] + ceiling[t], t))
    for count in range(most):
        i, best, violators = best & INDEX, LOWEST, 0
        top, own, Ki = r[i] + ceiling[i], diagonal[i], K[i]
        for t in indices(q):
            slope = larger(top - (r[t] + floor[t]), 0.0)
            violators += counted(slope > target)
            curvature = larger(own + diagonal[t] - 2 * Ki[t], FLAT)
            best = largest(best, _ranked(slope * slope / curvature, t))
        if not violators:
            return count, i, j
        j = best & INDEX
        room_i, room_j, Kj = high[i] - beta[i], beta[j] - low[j], K[j]
        move = min((top - r[j]) / max(own + Kj[j] - 2 * Ki[j], FLAT), room_i, room_j)
        beta[i] = high[i] if move == room_i else beta[i] + move
        beta[j] = low[j] if move == room_j else beta[j] - move
        for t in (i, j):
            ceiling[t] = -HUGE if beta[t] >= high[t] else 0.0
            floor[t] = HUGE if beta[t] <= low[t] else 0.0
        best = LOWEST
        for t in indices(q):
            r[t] -= move * (Ki[t] - Kj[t])
            best = largest(best, _ranked(r[t] + ceiling[t], t))
    return most, i, j


@compiled
def _ranked(value: float, index: int) -> int:
    """An integer that sorts as `value` does, with `index` in its last bits.

    A maximum of integers can be vectorised, and an argmax of floats cannot.
    """
    bits: Any = np.float64(value).view(np.int64)
    return (bits ^ ((bits >> 63) & ~LOWEST)) & ~INDEX | index
