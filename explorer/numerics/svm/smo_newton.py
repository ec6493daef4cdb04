"""Newton's method on a block of the SVM's dual. It loads scipy, so import this module late.

The members are the weights that may move. With UᵀU their part of K, p = U⁻ᵀr and w = U⁻ᵀ1, Newton's
step with Σβ held is d = U⁻¹(p − bw), for the b that makes Σd = 0. A member leaves when it meets a
bound, and then the worst violator joins: the active-set method. For f members either change to U
costs f², where a new U would cost f³.

While Σβ = 0, a constant added to K changes nothing but b. So a constant `shift` and a small
ridge are added to K to make it positive definite.
"""

import numpy as np
from scipy.linalg.lapack import dpotrf

from explorer.arrays import Indices, Matrix, Vector
from explorer.numerics.compiling import indices, summed
from explorer.numerics.kernels.gram_loops import weighted_rows
from explorer.numerics.svm.dual import LOOSE_TOLERANCE
from explorer.numerics.svm.smo_loops import HUGE, compiled

# The ridges to try, relative to the diagonal. The first is enough for a singular block, and the
# second for one whose values are accurate to only eleven digits.
RIDGES = 1e-12, 1e-9
# The most by which the members may grow in number.
ROOM = 24
# The violators that may join after the loose tolerance is met. A flat dual would take thousands.
SPARE_JOINS = 8


def newton(
    K: Matrix, beta: Vector, r: Vector, low: Vector, high: Vector,
    free: Indices, target: float, most: int,
) -> tuple[float, int]:  # fmt: skip
    """From the `free` weights, until the KKT gap is down to `target` or `most` others have joined.

    Works in place. Returns the gap, and how many times a member left or joined.
    """
    shift = np.abs(K.diagonal()[free]).min()
    for ridge in RIDGES:
        A = _shifted(K, free, shift, ridge, len(free) + ROOM)
        L, indefinite = dpotrf(A.T, lower=True, clean=False, overwrite_a=True)
        if not indefinite:
            return _active_set(K, beta, r, low, high, free, target, most, L.T, shift, ridge)
    return np.inf, 0


def curves_more_than(K: Matrix, least: Vector) -> bool:
    """Whether dᵀKd is sure to exceed Σ leastᵢdᵢ² for every d with Σd = 0."""
    A = K + np.abs(K.diagonal()).min()
    A.flat[:: len(A) + 1] -= least + RIDGES[0] * K.diagonal()
    return not dpotrf(A.T, lower=True, clean=False, overwrite_a=True)[1]


@compiled
def _shifted(K: Matrix, rows: Indices, shift: float, ridge: float, size: int) -> Matrix:
    """The upper triangle of these rows' part of K, padded to `size` with the identity."""
    A = np.zeros((size, size))
    for k in range(len(rows)):
        row, source, others = A[k, k:], K[rows[k]], rows[k:]
        for t in indices(len(others)):
            row[t] = source[others[t]] + shift
        row[0] += ridge * source[rows[k]]
    for k in range(len(rows), size):
        A[k, k] = 1
    return A


@compiled
def _active_set(
    K: Matrix, beta: Vector, r: Vector, low: Vector, high: Vector,
    free: Indices, target: float, most: int, U: Matrix, shift: float, ridge: float,
) -> tuple[float, int]:  # fmt: skip
    f, changes, spare = len(free), 0, SPARE_JOINS
    members, p, w = np.empty(len(U), np.int64), np.empty(len(U)), np.empty(len(U))
    for k in range(f):
        members[k], w[k] = free[k], 1
    _forward(U, w[:f])
    while True:
        moved, change = np.empty(f, np.int64), np.empty(f)
        for k in range(f):
            moved[k], change[k], p[k] = members[k], beta[members[k]], r[members[k]] - r[members[0]]
        _forward(U, p[:f])
        for _ in range(f - 1):
            blocked = _advance(U, p[:f], w[:f], members, beta, low, high)
            if blocked < 0:
                break
            _leave(U, p[:f], w[:f], members, blocked)
            f, changes = f - 1, changes + 1
        for k in range(len(moved)):
            change[k] -= beta[moved[k]]
        rise = weighted_rows(K, moved, change)
        for t in indices(len(r)):
            r[t] += rise[t]

        gap, worst = _worst_violator(beta, r, low, high, r[members[0]])
        most, spare = most - 1, spare - (gap <= LOOSE_TOLERANCE)
        if gap <= target or min(most, spare) < 0:
            return gap, changes
        if not _join(K, shift, ridge, U, w, members[:f], worst):
            return gap, changes
        members[f] = worst
        f, changes = f + 1, changes + 1


@compiled
def _advance(
    U: Matrix, p: Vector, w: Vector, members: Indices, beta: Vector, low: Vector, high: Vector
) -> int:
    """Take Newton's step as far as the first bound. Returns the member that met it, or −1."""
    f, b = len(p), _dot(p, w) / _dot(w, w)
    d, drift = np.empty(f), 0.0
    for k in range(f - 1, -1, -1):
        p[k] -= b * w[k]
        d[k] = (p[k] - _dot(d[k + 1 :], U[k, k + 1 :])) / U[k, k]
        drift += d[k] / f
    length, blocked = 1.0, -1
    for k in range(f):
        t, d[k] = members[k], d[k] - drift
        room = high[t] - beta[t] if d[k] > 0 else beta[t] - low[t]
        if room < length * abs(d[k]):
            length, blocked = room / abs(d[k]), k
    for k in range(f):
        t, p[k] = members[k], (1 - length) * p[k]
        beta[t] = min(max(beta[t] + length * d[k], low[t]), high[t])
        if k == blocked:
            beta[t] = high[t] if d[k] > 0 else low[t]
    return blocked


@compiled
def _worst_violator(
    beta: Vector, r: Vector, low: Vector, high: Vector, b: float
) -> tuple[float, int]:
    """The KKT gap, and the point that is furthest on the wrong side of b."""
    top, bottom, i, j = -HUGE, HUGE, 0, 0
    for t in range(len(r)):
        if r[t] > top and beta[t] < high[t]:
            top, i = r[t], t
        if r[t] < bottom and beta[t] > low[t]:
            bottom, j = r[t], t
    return top - bottom, i if top - b > b - bottom else j


@compiled
def _leave(U: Matrix, p: Vector, w: Vector, members: Indices, gone: int) -> None:
    """Drop a column of U, and rotate pairs of rows until it is a triangle again."""
    f = len(p)
    for k in range(gone + 1):
        row = U[k, gone:f]
        for t in indices(len(row) - 1):
            row[t] = row[t + 1]
    for k in range(gone, f - 1):
        upper, lower = U[k, k : f - 1], U[k + 1, k:f]
        size = np.hypot(upper[0], lower[1])
        cos, sin = upper[0] / size, lower[1] / size
        for t in indices(len(upper)):
            above, below = upper[t], lower[t + 1]
            upper[t], lower[t] = cos * above + sin * below, cos * below - sin * above
        for x in (p, w):
            x[k], x[k + 1] = cos * x[k] + sin * x[k + 1], cos * x[k + 1] - sin * x[k]
        members[k] = members[k + 1]


@compiled
def _join(
    K: Matrix, shift: float, ridge: float, U: Matrix, w: Vector, members: Indices, new: int
) -> bool:
    """Give U a column for a new member, if there is room and K stays definite."""
    f = len(members)
    column = np.empty(f)
    for k in range(f):
        if members[k] == new:
            return False
        column[k] = K[new, members[k]] + shift
    _forward(U, column)
    pivot = (1 + ridge) * K[new, new] + shift - _dot(column, column)
    if f == len(U) or pivot <= 0:
        return False
    for k in range(f):
        U[k, f] = column[k]
    U[f, f] = np.sqrt(pivot)
    w[f] = (1 - _dot(column, w)) / U[f, f]
    return True


@compiled
def _forward(U: Matrix, x: Vector) -> None:
    """x := U⁻ᵀx"""
    for k in range(len(x)):
        x[k] /= U[k, k]
        known, row, rest = x[k], U[k, k + 1 :], x[k + 1 :]
        for t in indices(len(rest)):
            rest[t] -= known * row[t]


@compiled
def _dot(a: Vector, b: Vector) -> float:
    """The dot product of a with the first len(a) entries of b."""
    total = 0.0
    for t in indices(len(a)):
        total += summed(a[t] * b[t])
    return total
