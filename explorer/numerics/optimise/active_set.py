"""The minimum of a quadratic with an L1 penalty, by an active-set method.

With H of shape (n, n) and positive semi-definite, g the gradient at the start s, and each tⱼ ≥ 0:

    minimise  gᵀ(θ − s) + ½(θ − s)ᵀH(θ − s) + Σⱼ tⱼ|θⱼ|

Once the sign of every θⱼ is fixed the penalty is linear, and one linear system gives the minimum.
A component that would change sign becomes zero instead, and a zero whose slope exceeds tⱼ is set
free. Each round lowers the objective, so the method ends, and it ends on the exact answer. Unlike
coordinate descent it is not slowed by nearly parallel terms, such as the powers of x.
"""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Indices, Matrix, Vector

# This share of the diagonal is added to it, so that dependent terms still give a solution. That
# solution runs far along the direction in which they cancel, until one of them reaches zero.
RIDGE = 1e-13
# A slope must exceed tⱼ by this share to set θⱼ free. Less than that is rounding.
MARGIN = 1e-10
# A round frees this many zeros, or as many as are free already if that is more.
ENTRANTS = 32
# Rounding could make the method cycle. In practice it takes far fewer rounds than this a term.
ROUNDS_PER_TERM = 4


def active_set(H: Matrix, g: Vector, t: Vector, start: Vector, rank: int) -> Iterator[Vector]:
    """Better and better θ, and the minimum last. `rank` is an upper bound on that of H."""
    theta, signs, always = start.copy(), np.sign(start), t == 0
    bar, slope = t * (1 + MARGIN), g
    for finished in range(ROUNDS_PER_TERM * len(t) + ENTRANTS):
        free = (theta != 0) | always
        entrants = ((abs(slope) > bar) & ~free).nonzero()[0]
        if finished and not len(entrants):
            return
        count = int(np.count_nonzero(free))
        if len(entrants) > (room := max(min(max(ENTRANTS, count), (rank - count) // 2), 1)):
            excess = (abs(slope[entrants]) - t[entrants]) / np.sqrt(H[entrants, entrants])
            entrants = entrants[np.argpartition(-excess, room)[:room]]
        signs[entrants], free[entrants] = -np.sign(slope[entrants]), True
        signs[always] = 0
        kept = free.nonzero()[0]
        rows, old = H.take(kept, axis=0), theta[kept]
        pull = slope[kept] + t[kept] * signs[kept]
        new = _keeping_signs(rows.take(kept, axis=1), pull, old, signs[kept])
        theta = theta.copy()
        theta[kept], slope = new, slope + (new - old) @ rows
        yield theta
        if finished and (abs(new - old) <= MARGIN * abs(old)).all():
            return  # only rounding had set them free


def _keeping_signs(H: Matrix, slope: Vector, theta: Vector, signs: Vector) -> Vector:
    """Go down a quadratic to its minimum, holding at zero each θⱼ that would change sign."""
    result, left = np.zeros(len(theta)), np.arange(len(theta))
    while len(left):
        goal = theta - _solve(H, slope)
        crossing = goal * signs < 0
        if not crossing.any():
            result[left] = goal
            break
        # Zeroing all that cross saves many solves. Where that is no gain, stop at the first.
        move = np.where(crossing, 0, goal) - theta
        change = H @ move
        if not move @ (slope + change / 2) < 0:
            shares = theta[crossing] / (theta - goal)[crossing]
            crossing[crossing] = shares == shares.min()
            move = shares.min() * (goal - theta)
            change = H @ move
        kept: Indices = (~crossing).nonzero()[0]
        theta, slope, signs, left = (
            (theta + move)[kept],
            (slope + change)[kept],
            signs[kept],
            left[kept],
        )
        H = H.take(kept, axis=0).take(kept, axis=1)
    return result


def _solve(H: Matrix, b: Vector) -> Vector:
    """H⁻¹b by Cholesky's method, with the least ridge that makes H positive definite."""
    from scipy.linalg.lapack import dposv

    for ridge in RIDGE, RIDGE**0.75, RIDGE**0.5:
        G = H.copy()
        diagonal = G.reshape(-1)[:: len(G) + 1]
        diagonal *= 1 + ridge
        _, solution, failed = dposv(G.T, b, lower=True, overwrite_a=True)
        if not failed:
            return np.asarray(solution)
    return np.zeros_like(b)
