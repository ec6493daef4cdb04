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
    diagonal, gains = np.empty(q), np.empty(q)
    for t in range(q):
        diagonal[t] = K[t, t]
    i = j = 0
    for count in range(most):
        for t in range(q):
            gains[t] = r[t] if beta[t] < high[t] else -HUGE
        i = _argmax(gains)
        top, violators = gains[i], 0
        for t in range(q):
            slope = max(top - r[t], 0.0) if beta[t] > low[t] else 0.0
            violators += slope > target
            gains[t] = slope * slope / max(diagonal[i] + diagonal[t] - 2 * K[i, t], FLAT)
        if not violators:
            return count, i, j
        j = _argmax(gains)
        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        move = min((top - r[j]) / max(K[i, i] + K[j, j] - 2 * K[i, j], FLAT), room_i, room_j)
        beta[i] = high[i] if move == room_i else beta[i] + move
        beta[j] = low[j] if move == room_j else beta[j] - move
        for t in range(q):
            r[t] -= move * (K[i, t] - K[j, t])
    return most, i, j


@_compiled
def _argmax(values: Vector) -> int:
    """The processor compares many integers at once, so the floats' bits are ordered as integers."""
    bits = values.view(np.int64)
    best = -(2**63)
    for t in range(len(bits)):
        best = max(best, bits[t] ^ ((bits[t] >> 63) & (2**63 - 1)))
    best ^= (best >> 63) & (2**63 - 1)
    where = len(bits)
    for t in range(len(bits)):
        where = min(where, t if bits[t] == best else len(bits))
    return where


@_compiled
def move_free(K: Matrix, U: Matrix, beta: Vector, r: Vector, low: Vector, high: Vector) -> None:
    """Newton's step in all these weights at once, with Σβ held. UᵀU is K, made definite.

    A weight that meets its bound on the way stays there, and the others go on without it.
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
            return
        length, blocked = _dot(r, d) / max(_dot(d, Kd), FLAT), -1
        for t in range(f):
            room = high[t] - beta[t] if d[t] > 0 else beta[t] - low[t]
            if room < length * abs(d[t]):
                length, blocked = room / abs(d[t]), t
        for t in range(f):
            beta[t] = min(max(beta[t] + length * d[t], low[t]), high[t])
            r[t] -= length * Kd[t]
        if blocked < 0:
            return
        beta[blocked] = high[blocked] if d[blocked] > 0 else low[blocked]
        free[blocked] = 0
        _leave_out(U, blocked)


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
