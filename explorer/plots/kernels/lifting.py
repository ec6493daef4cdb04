"""Maps from the canvas to a feature space, each with the separating plane in that space."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from explorer.arrays import Array, Matrix, Vector
from explorer.errors import ExplorerError
from explorer.models.common import ITERATIONS, SCALING
from explorer.models.fitting import finish
from explorer.models.kernels.settings import KERNEL
from explorer.models.model import Problem
from explorer.models.settings import Settings
from explorer.models.svm.fit import SvmFit
from explorer.models.svm.solve import SOLVER
from explorer.notation import pretty
from explorer.numerics.grid import Grid
from explorer.numerics.kernels.feature_maps import FeatureMap
from explorer.plots.canvas.slice import CanvasSlice
from explorer.plots.kernels.kernel_view import KernelView, sample, view_of
from explorer.plots.marks import around

# The lifted region extends beyond the points by this share of their range.
BORDER = 0.1
# The most and fewest nodes along a side at which g is computed. It is interpolated between them.
FINEST, COARSEST = 97, 25
# The most points that a separate plane is fitted to. This many take about a frame.
MOST_FITTED = 1000
# The cap on that fit's steps, since a drawing cannot be cancelled. It usually needs under half.
MOST_STEPS = 100


@dataclass(frozen=True, eq=False)
class Lifting:
    """A map and its plane. A "place" is one or two canvas coordinates, on an array's last axis."""

    names: list[str]  # of the two or three axes of the feature space
    features: list[int]  # the features that are a place's coordinates
    extent: Matrix  # the lowest and the highest corner of the lifted region
    lift: Callable[[Array], Array]  # from places to the feature space
    lift_rows: Callable[[Matrix], Matrix]  # the same for rows of X, which may lie off a slice
    w: Vector  # the plane is w·φ + b = 0
    b: float
    upright: bool = True  # whether the map only adds a height to each place
    refitted: bool = False  # the canvas's kernel is not this map's, so the plane was fitted here

    def g(self, places: Array) -> Array:
        return self.lift(places) @ self.w + self.b


def _extent_of(X: Matrix) -> Matrix:
    return np.array([around(column, BORDER) for column in X.T]).T


def spaced(extent: Matrix, count: int) -> list[Vector]:
    return [np.linspace(low, high, count) for low, high in extent.T]


def nodes(extent: Matrix, count: int) -> Array:
    """Places at even steps, with shape (count, count, 2), or (count, 1) along a line."""
    return np.stack(np.meshgrid(*spaced(extent, count)), axis=-1)


def by_height(
    fit: SvmFit, at: int, machine: int, canvas: CanvasSlice, time_budget: float
) -> Lifting:
    """g(x) = w·φ(x) + b is proportional to φ(x)'s distance from the plane, for any kernel.

    So each point is lifted to the height g(x), and the plane is g = 0.
    """
    from scipy.ndimage import map_coordinates

    features = [canvas.across] if canvas.up is None else [canvas.across, canvas.up]
    extent, g = _extent_of(fit.data.X[:, features]), fit.g(at)
    count = int(np.clip((g.finest_field() * time_budget / 2) ** 0.5, COARSEST, FINEST))
    if canvas.up is None:
        xs = spaced(extent, 4 * count)[0]
        heights = g(canvas.points(xs, xs))[:, machine]
    else:
        xs, ys = spaced(extent, count)
        grid = Grid(canvas.origin, canvas.across, canvas.up, xs, ys)
        heights = g.field(grid)[machine].T

    def lift(places: Array) -> Array:
        steps = (places - extent[0]) / (extent[1] - extent[0]) * (len(heights) - 1)
        found = map_coordinates(heights, np.moveaxis(steps, -1, 0), order=1, mode="nearest")
        return np.concatenate([places, found[..., None]], axis=-1)

    def lift_rows(X: Matrix) -> Matrix:
        scores = fit.training_scores(at) if X is fit.data.X else g(X)
        return np.column_stack([X[:, features], scores[:, machine]])

    names = [*(pretty(fit.data.features[j]) for j in features), "g(x)"]
    return Lifting(names, features, extent, lift, lift_rows, w=np.eye(len(names))[-1], b=0.0)


def by_map(fit: SvmFit, at: int, machine: int, phi: FeatureMap) -> Lifting:
    """Lift by an explicit φ, applied to the scaled features as the kernel is."""
    view, n = view_of(fit), len(fit.data.features)

    def lift(places: Array) -> Array:
        return phi(view.scaling(places))

    lifted, extent = lift(fit.data.X), _extent_of(fit.data.X)
    if not np.abs(lifted).max() < 1e100:
        raise ExplorerError(
            "The feature map is not finite on these points. Look for a division by 0, or a log or "
            "root of a negative number."
        )
    if refitted := not is_kernel_of(phi, view):
        fit, at = _fitted_in_space(phi, view, fit.settings), -1
        lifted = fit.data.X
    # Σαᵢyᵢ = 0, so centring changes nothing but the rounding.
    w = (lifted - lifted.mean(axis=0)).T @ fit.weights(at)[:, machine]
    b = float(np.mean(fit.training_scores(at)[:, machine] - lifted @ w))
    upright = [each.head for each in phi.components[:-1]] == ["x1", "x2"][:n]
    return Lifting(phi.names, list(range(n)), extent, lift, lift, w, b, upright, refitted)


@lru_cache(maxsize=2)
def is_kernel_of(phi: FeatureMap, view: KernelView) -> bool:
    """Whether K(x, z) = φ(x)·φ(z), tested on some of the points and on mixtures of them."""
    X = view.points(sample(view.data, 20))
    X = np.vstack([X, (X + X[::-1] + X[0]) / 3])
    X = X[np.isfinite(phi(X)).all(axis=1)]
    products = phi(X) @ phi(X).T
    return bool(np.abs(view.kernel(X, X) - products).max() <= 1e-9 * np.abs(products).max())


@lru_cache(maxsize=2)
def _fitted_in_space(phi: FeatureMap, view: KernelView, settings: Settings) -> SvmFit:
    """The same model fitted to φ(x) with the linear kernel, which equals using φ(x)·φ(z)."""
    data = view.data
    assert data.y is not None
    one_of_each = np.unique(data.y, return_index=True)[1]
    chosen = np.union1d(sample(data, MOST_FITTED), one_of_each)
    lifted = replace(data.take(chosen), X=phi(view.points(chosen)), features=tuple(phi.names))
    settings = settings.updated({KERNEL.name: "linear", SCALING.name: "none"})
    settings = settings.updated({SOLVER.name: "interior-point", ITERATIONS.name: MOST_STEPS})
    fit = finish(Problem(lifted, settings))
    assert isinstance(fit, SvmFit)
    return fit
