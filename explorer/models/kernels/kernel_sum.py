"""The function that a kernel model learns: a weighted sum of kernels centred on its points."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.numerics.grid import Grid
from explorer.numerics.kernels.kernel import Kernel
from explorer.numerics.scaling import Scaling

# Fields are clipped to this, since a polynomial overflows float32 far from the data.
HIGHEST = 1e30
# About how many multiplications BLAS does in the half of a frame that a field may take.
PRODUCTS_A_FRAME = 3e8


@dataclass(frozen=True, eq=False)
class KernelSum:
    """g(x) = Σᵢ wᵢ K(centreᵢ, scaling(x)) + b, for x in the data's units, per column of w."""

    kernel: Kernel
    scaling: Scaling
    centres: Matrix  # (count, n), already scaled
    weights: Matrix  # (count, k)
    b: Vector  # (k,)

    def __call__(self, X: Matrix) -> Matrix:
        """Shape (len(X), k)."""
        with np.errstate(over="ignore", invalid="ignore"):
            return self.kernel.sums(self.centres, self.weights, self.scaling(X)) + self.b

    def field(self, grid: Grid) -> Array:
        """Shape (k, rows, columns), in float32."""
        shift, spread = self.scaling.shift, self.scaling.spread
        xs = (grid.xs - shift[grid.across]) / spread[grid.across]
        ys = (grid.ys - shift[grid.up]) / spread[grid.up]
        scaled = Grid(self.scaling(grid.origin), grid.across, grid.up, xs, ys)
        with np.errstate(over="ignore", invalid="ignore"):
            sums = self.kernel.field(self.centres, self.weights, scaled)
            field = np.empty(sums.shape, np.float32)
            np.add(sums, self.b.astype(sums.dtype)[:, None, None], out=field)
        return field.clip(-HIGHEST, HIGHEST, out=field)

    def finest_field(self) -> float:
        """About how many nodes `field` can compute in a frame."""
        return PRODUCTS_A_FRAME / self.kernel.node_cost(self.centres, self.weights)
