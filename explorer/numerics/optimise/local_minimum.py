"""Whether a point where the gradient vanishes is a minimum.

A singular Hessian cannot tell: θ⁴, −θ⁴ and θ³ all have zero curvature at 0. So J itself is
evaluated along rays from the point, and on each ray the first measurable change decides.
"""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.numerics.optimise.methods.newton import newton_direction
from explorer.numerics.optimise.optimisers import Step
from explorer.numerics.optimise.typed_cost import TypedCost

# Distances along a ray, as shares of 1 + |θⱼ|. Each is twice the last.
RADII = 0.5 ** np.arange(40, 0, -1)
# Rays in seeded random directions, besides those along the Hessian's eigenvectors.
RANDOM_RAYS = 32
# Directions with this many times the curvature of the flatter ones are the sides of a valley.
VALLEY = 1e3
# Newton steps that bring a point back to the floor of a curved valley.
CORRECTIONS = 4


def lower_point(cost: TypedCost, step: Step) -> Vector | None:
    """A θ to which J falls from this stationary point, or None if the point is a minimum."""
    H = np.nan_to_num(cost.hessian(step.theta), posinf=0, neginf=0)
    with np.errstate(all="ignore"):
        # θ is only near the stationary point, so even at a minimum J can still fall a little.
        remaining = step.gradient @ newton_direction(H, step.gradient)[0]
        remaining += cost.rounding(step.theta)
        for points in _rays(cost, step.theta, H):
            change = cost.values(points) - step.value
            slope = abs((points - step.theta) @ step.gradient)
            measurable = abs(change) > 2 * (remaining + slope + cost.rounding(points))
            for ray, changes, counts in zip(points, change, measurable, strict=True):
                if counts.any() and changes[counts][0] < 0:
                    return ray[counts][changes[counts].argmin()]
    return None


def _rays(cost: TypedCost, theta: Vector, H: Matrix) -> Iterator[Array]:
    """Points of shape (rays, radii, n): along the floor of each valley, then in all directions."""
    scale, random = 1 + abs(theta), np.random.default_rng(0)
    curvatures, axes = np.linalg.eigh(np.nan_to_num(H * scale * scale[:, None]))
    axes = axes.T * scale
    gaps = np.flatnonzero(curvatures[1:] > VALLEY * abs(curvatures[:-1])) + 1
    for flat in (*gaps, len(theta)):
        mixtures = np.vstack([np.eye(flat), random.standard_normal((RANDOM_RAYS, flat))])
        directions = mixtures / np.linalg.norm(mixtures, axis=1, keepdims=True) @ axes[:flat]
        points = theta + np.vstack([directions, -directions])[:, None] * RADII[:, None]
        for _ in range(CORRECTIONS if flat < len(theta) else 0):
            points -= cost.gradients(points) @ axes[flat:].T / curvatures[flat:] @ axes[flat:]
        yield points
