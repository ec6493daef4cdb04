"""What the plots of a kernel share: the kernel in force, and the points as it sees them."""

from dataclasses import dataclass
from functools import lru_cache
from textwrap import shorten

import numpy as np

from explorer.arrays import Indices, Matrix
from explorer.data.dataset import Dataset
from explorer.data.holdout import hold_out
from explorer.data.table import Table
from explorer.models.catalogue import MODEL, MODELS
from explorer.models.common import SCALING
from explorer.models.fit import Fit
from explorer.models.kernels.settings import KERNEL, kernel_of, not_finite
from explorer.models.model import Model
from explorer.numerics.kernels.kernel import Kernel, Linear
from explorer.numerics.scaling import Scaling, fit_scaling


def has_kernel(model: Model) -> bool:
    return KERNEL in model.settings


@dataclass(frozen=True, eq=False)
class KernelView:
    """One object is reused while the data, kernel and scaling stay the same, as a cache key."""

    data: Dataset
    kernel: Kernel
    scaling: Scaling
    scaled: bool

    def points(self, chosen: Indices) -> Matrix:
        return self.scaling(self.data.X[chosen])

    def gram(self, chosen: Indices) -> Matrix:
        points = self.points(chosen)
        K = self.kernel(points, points)
        if not np.isfinite(K).all():
            raise not_finite(self.kernel)
        return K


def view_of(fit: Fit) -> KernelView:
    """A model with no kernel of its own works with dot products, which is the linear one."""
    kernel = kernel_of(fit.settings) if has_kernel(MODELS[fit.settings[MODEL]]) else Linear()
    return _view(fit.data, kernel, fit.settings[SCALING])


@lru_cache(maxsize=2)
def _view(data: Dataset, kernel: Kernel, scaling: str) -> KernelView:
    found = fit_scaling(data.X, scaling, data.encoding.indicators)
    return KernelView(data, kernel, found, scaling != "none" and not data.encoding.indicators.all())


def sample(data: Dataset, most: int) -> Indices:
    """Every row, or a random `most` of them that hardly changes when a point is added."""
    m = len(data)
    return np.arange(m) if m <= most else np.flatnonzero(hold_out(np.zeros(m), most / m, seed=0))


def sample_note(shown: int, data: Dataset) -> list[str]:
    return [f"On a sample of {shown:,} of the {len(data):,} points."] if shown < len(data) else []


def row_name(table: Table, row: int, length: int = 24) -> str:
    """A row's own text, cut to this length, if the table is of texts. Otherwise its number."""
    for column in table.columns:
        if column.words and row < len(table) and not np.isnan(column.values[row]):
            return f"“{shorten(str(column.label(column.values[row])), length, placeholder='…')}”"
    return f"row {row + 1}"
