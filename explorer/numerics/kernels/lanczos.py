"""The leading eigenvectors of a symmetric matrix that is known only by its products.

This is block Lanczos: each pass finds the Ritz vectors of a small subspace, and extends it by their
residuals. scipy's eigsh and lobpcg are not used, since neither can pause to be cancelled, and they
take two to four times as many passes. With tens of thousands of points that costs seconds.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.arrays import Mask, Matrix, Vector
from explorer.numerics.run import Work

BLOCKS_HELD = 12  # the search space is cut back to its best third once it has this many blocks
MOST_PASSES = 300


class Eigenpairs(NamedTuple):
    values: Vector  # largest first
    vectors: Matrix  # in columns
    converged: Mask


def leading_eigenpairs(
    product: Callable[[Matrix, float], Work[Matrix]],
    start: Matrix,
    excluded: Vector,
    tolerances: Vector,
    noise: float,
) -> Work[Eigenpairs]:
    """The eigenpairs of HAH, where H removes the part along the unit vector `excluded`.

    `product(V, progress)` gives A·V. One pair is found for each tolerance, which bounds
    ‖HAH·v − λv‖/λ, down to an absolute error of `noise`. `start` has at least as many columns.
    """

    def without_excluded(V: Matrix) -> Matrix:
        return V - np.outer(excluded, excluded @ V)

    k, width, progress = len(tolerances), start.shape[1], 0.0
    basis = images = start[:, :0]  # orthonormal columns Q, and HAH·Q
    block = start
    for _ in range(MOST_PASSES):
        for _ in range(2):  # the second time removes the rounding errors of the first
            block = np.linalg.qr(without_excluded(block - basis @ (basis.T @ block))).Q
        image = without_excluded((yield from product(block, progress)))
        basis, images = np.hstack([basis, block]), np.hstack([images, image])
        values, mixes = np.linalg.eigh(basis.T @ images)
        values, mixes = values[::-1], mixes[:, ::-1]
        vectors = basis @ mixes[:, :width]
        block = images @ mixes[:, :width] - vectors * values[:width]  # the residuals
        allowed = tolerances * np.abs(values[:k]) + noise
        errors = np.linalg.norm(block[:, :k], axis=0)
        if (errors <= allowed).all():
            break
        excess = np.max(errors / np.maximum(allowed, np.finfo(float).tiny))
        progress = max(progress, 1 + np.log(excess) / np.log(tolerances.min()))
        if len(values) >= BLOCKS_HELD * width:
            best = mixes[:, : len(values) // 3]
            basis, images = basis @ best, images @ best
    return Eigenpairs(values[:k], vectors[:, :k], errors <= allowed)
