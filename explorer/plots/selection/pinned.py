"""The scene's pins, fitted again, for the plots that show them."""

from collections.abc import Generator
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from explorer.arrays import Array
from explorer.data.dataset import Dataset
from explorer.data.table import Table
from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL, MODELS
from explorer.models.fit import Fit
from explorer.models.fitting import make_problem, solve
from explorer.models.settings import Settings
from explorer.plots.canvas.slice import few_valued
from explorer.scene.scene import Pin

# Indices into the palette, starting with the colours least like the first classes and the present
# fit.
COLOURS = 6, 2, 3, 8, 5, 7, 1, 9, 4, 0

# A pin is fitted once, for every plot, and its fit lasts as long as it does.
_fits: WeakKeyDictionary[Pin, Fit | None] = WeakKeyDictionary()


def colour_of(index: int, data: Dataset) -> int:
    """A pin's colour, which differs from every class's or category's if possible."""
    grouping = None if data.classes else few_valued(data)
    taken = range(len(grouping[0].values)) if grouping else data.colours
    return sorted(COLOURS, key=lambda colour: colour in taken)[index % len(COLOURS)]


def pin_fit(pin: Pin) -> Generator[None, None, Fit | None]:
    fit = _fits[pin] = _fits.get(pin) or (yield from fit_to_compare(pin.table, pin.settings))
    return fit


def unseen_rows(pinned: Dataset, present: Dataset) -> Dataset | None:
    """The points to test a pin on, given its own data and the scene's.

    They are the scene's test points, without any that the pin was trained on. If the scene has
    none, or has other columns, they are the pin's own.
    """
    test = present.test
    columns = [(each.features, each.target, bool(each.classes)) for each in (pinned, present)]
    if not test or columns[0] != columns[1] or present.encoding.sparse:
        return pinned.test
    if present.classes:  # a class may have been added or removed since, which shifts the indices
        indices = {label: index for index, label in enumerate(pinned.classes)}
        recoded = np.array([*(indices.get(label, -1) for label in present.classes), -1])
        test = replace(test, y=recoded[test.y], classes=pinned.classes, colours=pinned.colours)
    rows = _whole_rows(test)
    unseen = ~np.isin(rows, _whole_rows(pinned))
    if pinned.test:  # its own test rows count, even those that repeat a training row
        unseen |= np.isin(rows, _whole_rows(pinned.test))
    return test.take(unseen)


def _whole_rows(data: Dataset) -> Array:
    """Each row's x and y as one value, so that rows can be compared."""
    assert data.y is not None
    rows = np.ascontiguousarray(np.column_stack([data.X, data.y]), float)
    return rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()


def fit_to_compare(table: Table, settings: Settings) -> Generator[None, None, Fit | None]:
    """Fit without disturbing the scene's cache, pausing to allow cancelling. None on failure."""
    if not MODELS[settings[MODEL]].supervised:
        return None
    try:
        for news in solve(make_problem(table, settings, aside=True)):
            fit = news if isinstance(news, Fit) else None
            yield
    except ExplorerError:
        return None
    return fit
