"""The compiled loops that compute and read parts of a Gram matrix."""

import math

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.numerics.compiling import compiler, indices
from explorer.numerics.kernels.gaussian import LEAST_EXPONENT

# 2ˣ as a polynomial, highest power first: (2ˣ − 1)/x is interpolated at ten Chebyshev points. For
# |x| ≤ ½ it is exact to rounding, with two terms fewer than the Taylor series.
_NODES = np.cos(np.pi * (np.arange(10) + 0.5) / 10) / 2
SERIES = (
    *np.linalg.solve(np.vander(_NODES), np.expm1(_NODES * math.log(2)) / _NODES).tolist(),
    1.0,
)
# Adding this to a whole number k leaves the exponent field of 2ᵏ in the sum's lowest bits.
EXPONENT_BIAS = 2.0**52 + 1023
# This many points and their sums fit the processor's L1 cache.
STRIP = 1024

compiled = compiler(fastmath=True, error_model="numpy")


@compiled
def _exp(x: float) -> float:
    return _exp2(x / math.log(2))


@compiled
def _exp2(x: float) -> float:
    """2ˣ, for x ≤ 0, as 2 to a whole power times 2 to a fraction.

    Unlike a call to exp, this arithmetic can be vectorised.
    """
    power = max(x, LEAST_EXPONENT / math.log(2))
    whole, value = np.rint(power), 0.0
    for coefficient in SERIES:
        value = value * (power - whole) + coefficient
    return value * np.int64(np.float64(whole + EXPONENT_BIAS).view(np.int64) << 52).view(np.float64)


@compiled
def fill_band(K: Matrix, top: int, exponents: Matrix) -> None:
    """Write exp(exponents) into K from (top, top), and mirror it below the diagonal."""
    height = len(exponents)
    for k in range(height):
        row, values = K[top + k, top:], exponents[k]
        for t in range(len(row)):
            row[t] = values[t] = _exp(values[t])
    for t in range(height, len(K) - top):
        row = K[top + t, top : top + height]
        for k in range(height):
            row[k] = exponents[k, t]


@compiled
def add_exponentials(total: Vector, weights: Vector, exponents: Matrix) -> None:
    """total += weights @ exp(exponents)"""
    for k in range(len(weights)):
        row, weight = exponents[k], weights[k]
        for t in range(len(total)):
            total[t] += weight * _exp(row[t])


@compiled
def plane_block(x: Vector, y: Vector) -> Matrix:
    """2 to the power −d², for every pair of the points (x, y), where d is their distance."""
    K = np.empty((len(x), len(x)))
    for k in range(len(x)):
        row, a, b = K[k], x[k], y[k]
        for t in range(len(x)):
            row[t] = _exp2(-((x[t] - a) ** 2) - (y[t] - b) ** 2)
    return K


@compiled
def plane_sums(x: Vector, y: Vector, rows: Indices, weights: Vector) -> Vector:
    """weights @ plane_block(x, y)[rows], without storing any of the block."""
    total = np.zeros(len(x))
    for left in range(0, len(x), STRIP):
        xs, ys, sums = x[left : left + STRIP], y[left : left + STRIP], total[left : left + STRIP]
        for k in range(len(rows)):
            a, b, weight = x[rows[k]], y[rows[k]], weights[k]
            for t in range(len(sums)):
                sums[t] += weight * _exp2(-((xs[t] - a) ** 2) - (ys[t] - b) ** 2)
    return total


@compiled
def weighted_rows(K: Matrix, rows: Indices, weights: Vector) -> Vector:
    """weights @ K[rows], without copying the rows."""
    total = np.zeros(K.shape[1])
    for k in range(len(rows)):
        row, weight = K[rows[k]], weights[k]
        for t in indices(len(total)):
            total[t] += weight * row[t]
    return total


@compiled
def submatrix(K: Matrix, rows: Indices) -> Matrix:
    """K[rows][:, rows], without copying the rest of the rows."""
    part = np.empty((len(rows), len(rows)))
    for k in range(len(rows)):
        row, source = part[k], K[rows[k]]
        for t in indices(len(rows)):
            row[t] = source[np.uintp(rows[t])]
    return part
