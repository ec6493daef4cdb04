"""The points on their first two kernel principal components, with the eigenvalues beside them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol, runtime_checkable

import numpy as np

from explorer.arrays import Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.models.fit import Fit
from explorer.models.fitting import last
from explorer.models.kernels.kernel_pca import SHOWN_EIGENVALUES, analyse
from explorer.models.kernels.kernel_sum import KernelSum
from explorer.notation import subscript
from explorer.numerics.kernels.kernel_pca import Components
from explorer.plots.figure import Axis, Bars, Figure, Ink, Mark, Points
from explorer.plots.kernels.kernel_view import KernelView, row_name, sample, sample_note, view_of
from explorer.plots.marks import by_cluster, data_points, point_size
from explorer.plots.plot import Frame, Plot

# For a fit with no components of its own: the most points that they are computed from, and the
# most that are then projected.
MOST_ANALYSED = 600
MOST_SHOWN = 4000
READOUT_LENGTH = 90  # characters of a hovered text


@dataclass(frozen=True, eq=False)
class Projection:
    found: Components
    data: Dataset  # the training points shown
    places: Matrix
    test: Dataset | None
    test_places: Matrix | None


@runtime_checkable
class HasComponents(Protocol):
    """A fit that has found principal components itself."""

    @property
    def data(self) -> Dataset: ...
    @property
    def found(self) -> Components: ...
    @property
    def z(self) -> KernelSum: ...


def projection_of(fit: Fit) -> Projection:
    return _from_components(fit) if isinstance(fit, HasComponents) else _from_kernel(view_of(fit))


@lru_cache(maxsize=1)
def _from_components(fit: HasComponents) -> Projection:
    z = replace(fit.z, weights=fit.found.weights, b=-fit.found.offsets)
    return _with_test(fit.found, z, fit.data, fit.found.projected, fit.data.test)


@lru_cache(maxsize=1)
def _from_kernel(view: KernelView) -> Projection:
    data = view.data
    X = data.X[sample(data, MOST_ANALYSED)]
    analysis = last(analyse(view.kernel, view.scaling, X, SHOWN_EIGENVALUES))
    assert isinstance(analysis, tuple)
    found, z = analysis
    shown = data.take(sample(data, MOST_SHOWN))
    return _with_test(found, z, shown, z(shown.X), data.test)


def _with_test(
    found: Components, z: KernelSum, data: Dataset, places: Matrix, test: Dataset | None
) -> Projection:
    test = test and test.take(sample(test, MOST_SHOWN))
    return Projection(found, data, places, test, z(test.X) if test else None)


def draw(frame: Frame) -> Figure:
    fit = frame.fit
    seen = projection_of(fit)
    if seen.places.shape[1] < 2:
        raise ExplorerError("A projection needs two points at least. Add another.")
    marks = list(_training_points(frame, seen))
    if seen.test and seen.test_places is not None:
        marks += data_points(seen.test, *seen.test_places.T[:2], test=True)
    kept = len(fit.z.b) if isinstance(fit, HasComponents) else 2
    kernel = view_of(fit).kernel
    row = frame.focus.row if fit.data.encoding.sparse else None
    return Figure(
        marks,
        *(Axis(_name(seen.found, j, kernel.mercer)) for j in (0, 1)),
        grid=True,
        beside=_eigenvalues(seen.found.eigenvalues, kept, frame.viewport.roomy),
        beside_share=0.3,
        notes=sample_note(len(seen.found.projected), fit.data),
        readout="" if row is None else row_name(frame.scene.table, row, READOUT_LENGTH),
    )


def _name(found: Components, j: int, mercer: bool) -> str:
    """An axis title, with its share of the variance unless eigenvalues may be negative."""
    name = f"PC{subscript(j + 1)}"
    shared = mercer and found.eigenvalues[0] > 0
    return f"{name}  ({found.eigenvalues[j] / found.total:.0%})" if shared else name


def _training_points(frame: Frame, seen: Projection) -> Iterator[Mark]:
    fit, data, (x, y) = frame.fit, seen.data, seen.places.T[:2]
    size = point_size(len(data), 12 if frame.viewport.roomy else 9)
    if not (fit.supervised or data.classes or isinstance(fit, HasComponents)):
        data = by_cluster(data, fit, frame.at)
    if not (fit.supervised and data.classes):
        yield from data_points(data, x, y, size=size)
    else:
        scores = fit.training_scores(frame.at)[np.searchsorted(fit.data.rows, data.rows)]
        wrong = fit.decide(scores) != data.y
        yield from data_points(data, x, y, size=size, named=True)
        if wrong.any():
            rings = Points(x[wrong], y[wrong], colour=Ink.BAD, size=size + 7, fill=None)
            yield replace(rings, label="misclassified")


def _eigenvalues(values: Vector, kept: int, roomy: bool) -> Figure:
    places = np.arange(1, len(values) + 1)
    bars = [
        Bars(places[:kept], values[:kept], colour=Ink.ACCENT),
        Bars(places[kept:], values[kept:], colour=Ink.FAINT),
    ]
    return Figure(bars, Axis("component" if roomy else "PC", whole=True), Axis("eigenvalue"))


PLOT = Plot(
    "projection",
    "Projection",
    "The points on the two directions of feature space along which they vary most: kernel PCA.",
    draw,
    suits=lambda model: model.has_data,
    follows_focus=True,
)
