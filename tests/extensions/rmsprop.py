"""An optimiser defined outside the package, with the fewest declarations that it can have."""

import numpy as np

from explorer.numerics.optimise.optimisers import Optimiser, Step


def rmsprop(cost, theta, tuning):
    """Descent with each component divided by the root mean square of its recent gradients."""
    mean_square = np.zeros_like(theta)
    while True:
        value, gradient = cost(theta)
        yield Step(theta, value, gradient)
        mean_square = 0.9 * mean_square + 0.1 * gradient**2
        theta -= tuning.alpha * gradient / (np.sqrt(mean_square) + 1e-8)


RMSPROP = Optimiser("RMSProp", rmsprop, r"\theta \leftarrow \theta - \alpha \nabla J / \sqrt{s}")
