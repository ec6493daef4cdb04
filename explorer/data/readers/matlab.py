"""Reads MATLAB's and Octave's .mat files: the variables X and y, or a matrix with y last."""

import io
import math
from typing import Any

import numpy as np

from explorer.arrays import Array
from explorer.data.readers.matrices import number_column
from explorer.data.readers.options import (
    Ambiguity,
    OnProgress,
    ReadOptions,
    ReadResult,
    check_shape,
    choose_sheet,
)
from explorer.data.table import Column, Table
from explorer.errors import DataError
from explorer.notation import listing

SIGNATURE = b"MATLAB "
NOT_NUMBERS = ("char", "cell", "struct", "object", "function", "opaque", "unknown")


def read_matlab(name: str, data: bytes, options: ReadOptions, report: OnProgress) -> ReadResult:
    from scipy.io import loadmat, whosmat

    if data.startswith(b"MATLAB 7.3"):
        raise DataError(f"{name} is in MATLAB's 7.3 format. Save it again with `save -v7`.")
    variables = whosmat(io.BytesIO(data))
    shapes = {key: shape for key, shape, _ in variables}
    matrices = tuple(
        key
        for key, shape, kind in variables
        if kind not in NOT_NUMBERS and len(shape) == 2 and math.prod(shape) > 1
    )
    if not matrices:
        raise DataError(f"{name} has no matrix of numbers. Save the points as X and y.")
    ambiguities: tuple[Ambiguity, ...] = ()
    if options.sheet is not None:
        x = choose_sheet(options.sheet, matrices)
    elif not (x := next((key for key in ("X", "x") if key in matrices), "")):
        x, *others = [key for key in matrices if key not in ("y", "Y")] or matrices
        if others:
            question = f"Which matrix holds the points: {', '.join(matrices):.200}?"
            ambiguities = (Ambiguity("sheet", question),)
    # Xval goes with yval.
    partners = [f"{y}{x[1:]}" for y in "yY"] if x[0] in "Xx" else ["y", "Y"]
    y = next((key for key in partners if key in shapes and key != x), None)
    check_shape(max(shapes[x]), min(shapes[x]))
    check_shape(math.prod(shapes[y]) if y else 0, 1)
    report(0.5)
    loaded = loadmat(io.BytesIO(data), variable_names=[x, y] if y else [x], spmatrix=False)
    table = _table(name, x, _dense(loaded[x]), _target(y, _dense(loaded[y])) if y else None)
    offered = tuple(key for key in matrices if key[0] not in "yY" or key == x)
    read = ReadResult(table, ReadOptions(sheet=x), offered, ambiguities=ambiguities)
    if options.sheet is None and (unread := [key for key in matrices if key not in (x, y)]):
        return read.with_notes(
            f"The points are read from {x!r:.60}, and not {listing(unread, 'or')}."
        )
    return read


def _dense(value: Any) -> Array:
    return value.toarray() if hasattr(value, "toarray") else value


def _table(name: str, variable: str, X: Array, y: Column | None) -> Table:
    m = max(X.shape) if y is None and min(X.shape) == 1 else len(X if y is None else y.values)
    if m not in X.shape:
        raise DataError(f"{variable} has {len(X):,} rows and y has {m:,}. They must be the same.")
    features = X.T if len(X) == m else X
    check_shape(m, len(features) + (0 if y is None else 1))
    names = [f"x{place}" for place in range(1, len(features) + 1)]
    y_is_last = y is None and variable[0] not in "Xx" and len(names) > 1
    if y_is_last:
        names[-1] = "y"
    columns = [number_column(title, values) for title, values in zip(names, features, strict=True)]
    if y is None:
        return Table(name, tuple(columns), target=-1 if y_is_last else None)
    return Table(name, (*columns, y), target=len(columns))


def _target(variable: str, y: Array) -> Column:
    if y.size != max(y.shape):
        raise DataError(f"{variable} is a matrix. It must be a vector, with one value a point.")
    if y.dtype.kind not in "UO":
        return number_column("y", y.ravel())
    texts = ["".join(np.ravel(cell).astype(str)).strip() for cell in y.ravel()]
    return Column.of_text("y", [text or None for text in texts])
