"""The scene's pins, fitted again, for the plots that show them."""

from collections.abc import Generator
from weakref import WeakKeyDictionary

from explorer.data.dataset import Dataset
from explorer.data.table import Table
from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL, MODELS
from explorer.models.fit import Fit
from explorer.models.fitting import make_problem, solve
from explorer.models.settings import Settings
from explorer.scene.scene import Pin

# Indices into the palette, starting with the colours least like the first classes and the present
# fit.
COLOURS = 6, 2, 3, 8, 5, 7, 1, 9, 4, 0

# A pin is fitted once, for every plot, and its fit lasts as long as it does.
_fits: WeakKeyDictionary[Pin, Fit | None] = WeakKeyDictionary()


def colour_of(index: int, data: Dataset) -> int:
    """A pin's colour, which differs from every class's if possible."""
    return sorted(COLOURS, key=lambda colour: colour in data.colours)[index % len(COLOURS)]


def pin_fit(pin: Pin) -> Generator[None, None, Fit | None]:
    fit = _fits[pin] = _fits.get(pin) or (yield from fit_to_compare(pin.table, pin.settings))
    return fit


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
