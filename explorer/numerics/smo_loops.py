"""The SVM's inner loops, compiled. Importing numba takes a second: import this module late.

Each works in place on a block of the dual: K, the weights β, their bounds and the gradient r.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from explorer.arrays import Indices, Matrix, Vector

F = TypeVar("F", bound=Callable[..., Any])

# Stands for infinity, which fast arithmetic may not meet.
HUGE = 1e300
# Stands for the curvature of a direction that has none, or less: the step then runs to a bound.
FLAT = 1e-100
# The least 64-bit integer, and the bits that hold an index into a block.
LOWEST, INDEX = -(2**63), 2**13 - 1


def _compiled(function: F) -> F:
    options = {"nogil": True, "fastmath": True, "error_model": "numpy"}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # there is no folder that the compiled code may be written to
        return cast(F, numba.njit(**options)(function))


@_compiled
def move_pairs(
    K: Matrix, beta: Vector, r: Vector, low: Vector, high: Vector, target: float, most: int
) -> tuple[int, int, int]:
    """SMO: move weight from βⱼ to βᵢ, until the KKT gap is down to `target`, at most `most` times.

    i has the steepest gradient, and j gains the most with it. Returns the count and the last pair.
    """
    q = len(beta)
    # Added to r, these hide the weights that cannot rise, and those that cannot fall.
    diagonal, ceiling, floor = np.empty(q), np.empty(q), np.empty(q)
    for t in range(q):
        diagonal[t] = K[t, t]
        ceiling[t], floor[t] = -HUGE * (beta[t] >= high[t]), HUGE * (beta[t] <= low[t])
    i = j = 0
    for count in range(most):
        best = LOWEST
        for t in range(q):
            best = max(best, _ranked(r[t] + ceiling[t], t))
        i, best, violators = best & INDEX, LOWEST, 0
        top, own, Ki = r[i] + ceiling[i], diagonal[i], K[i]
        for t in range(q):
            slope = max(top - (r[t] + floor[t]), 0.0)
            violators += slope > target
            best = max(best, _ranked(slope * slope / max(own + diagonal[t] - 2 * Ki[t], FLAT), t))
        if not violators:
            return count, i, j
        j = best & INDEX
        room_i, room_j, Kj = high[i] - beta[i], beta[j] - low[j], K[j]
        move = min((top - r[j]) / max(own + Kj[j] - 2 * Ki[j], FLAT), room_i, room_j)
        beta[i] = high[i] if move == room_i else beta[i] + move
        beta[j] = low[j] if move == room_j else beta[j] - move
        for t in (i, j):
            ceiling[t], floor[t] = -HUGE * (beta[t] >= high[t]), HUGE * (beta[t] <= low[t])
        for t in range(q):
            r[t] -= move * (Ki[t] - Kj[t])
    return most, i, j


@_compiled
def _ranked(value: float, index: int) -> int:
    """An integer that sorts as `value` does, with `index` in its last bits.

    The processor takes the max of many integers at once, which it cannot do for an argmax.
    """
    bits = int(np.float64(value).view(np.int64))
    return (bits ^ ((bits >> 63) & ~LOWEST)) & ~INDEX | index


@_compiled
def move_free(K: Matrix, U: Matrix, beta: Vector, r: Vector, low: Vector, high: Vector) -> int:
    """Newton's step in all these weights at once, with Σβ held. UᵀU is K, made definite.

    A weight that meets its bound on the way stays there, and the others go on without it. Returns
    how many did.
    """
    f = len(beta)
    free, d, Kd = np.ones(f), np.empty(f), np.empty(f)
    for left in range(f, 1, -1):
        b = _dot(r, free) / left
        for t in range(f):
            r[t] = (r[t] - b) * free[t]
        u, v = _solve(U, r), _solve(U, free)
        shift = _dot(u, free) / _dot(v, free)
        for t in range(f):
            d[t] = u[t] - shift * v[t]
        drift = _dot(d, free) / left
        for t in range(f):
            d[t] -= drift * free[t]
        for t in range(f):
            Kd[t] = _dot(K[t], d) if free[t] else 0.0
        if _dot(r, d) <= 0:
            return f - left
        length, blocked = _dot(r, d) / max(_dot(d, Kd), FLAT), -1
        for t in range(f):
            room = high[t] - beta[t] if d[t] > 0 else beta[t] - low[t]
            if room < length * abs(d[t]):
                length, blocked = room / abs(d[t]), t
        for t in range(f):
            beta[t] = min(max(beta[t] + length * d[t], low[t]), high[t])
            r[t] -= length * Kd[t]
        if blocked < 0:
            return f - left
        beta[blocked] = high[blocked] if d[blocked] > 0 else low[blocked]
        free[blocked] = 0
        _leave_out(U, blocked)
    return f - 1


@_compiled
def _dot(a: Vector, b: Vector) -> float:
    total = 0.0
    for t in range(len(a)):
        total += a[t] * b[t]
    return total


@_compiled
def _solve(U: Matrix, right: Vector) -> Vector:
    """x with UᵀUx = right."""
    x = right.copy()
    for k in range(len(x)):
        if x[k]:
            x[k] /= U[k, k]
            known, row, rest = x[k], U[k, k + 1 :], x[k + 1 :]
            for t in range(len(rest)):
                rest[t] -= known * row[t]
    for k in range(len(x) - 1, -1, -1):
        x[k] = (x[k] - _dot(U[k, k + 1 :], x[k + 1 :])) / U[k, k]
    return x


@_compiled
def _leave_out(U: Matrix, gone: int) -> None:
    """Make U the factor without this variable, by rotating its row into the rows below."""
    for k in range(gone + 1, len(U)):
        if U[gone, k]:
            row, spare = U[k, k:], U[gone, k:]
            size = np.hypot(row[0], spare[0])
            cos, sin = row[0] / size, spare[0] / size
            for t in range(len(row)):
                row[t], spare[t] = cos * row[t] + sin * spare[t], cos * spare[t] - sin * row[t]
    for k in range(len(U)):
        U[gone, k] = U[k, gone] = k == gone


@_compiled
def weighted_rows(K: Matrix, rows: Indices, weights: Vector) -> Vector:
    """weights @ K[rows], without copying the rows."""
    total = np.zeros(K.shape[1])
    for k in range(len(rows)):
        row, weight = K[rows[k]], weights[k]
        for t in range(len(total)):
            total[t] += weight * row[t]
    return total
