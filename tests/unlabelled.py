"""Fits the unsupervised models to arrays of points."""

import numpy as np

from explorer.data.table import Column, Table
from explorer.models.fitting import fit_table
from explorer.models.settings import Settings


def table_of(X):
    columns = enumerate(np.asarray(X, float).T, 1)
    return Table("points", tuple(Column(f"x{j}", x) for j, x in columns), target=None)


def fit_points(X, model, watched=False, **settings):
    return fit_table(
        table_of(X), Settings({"model": model, "scaling": "none", **settings}), watched
    )
