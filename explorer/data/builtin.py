"""The data sets that come with the product."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from explorer.data import generators
from explorer.data.generators import Curve, Draws, Sample
from explorer.data.table import Column, LeftOut, Table, drawing
from explorer.errors import DataError


@dataclass(frozen=True)
class BuiltIn:
    """How to make one data set.

    `draw` generates a drawing, and `tabulate` a table with named columns. With neither, the data is
    a file in resources/datasets.
    """

    title: str
    points: int | None = None
    noise: float | None = None
    truth: Curve | None = None  # the curve that a generated regression scatters around
    draw: Callable[[Draws, float], Sample] | None = None
    tabulate: Callable[[Draws, float], tuple[Column, ...]] | None = None
    unused: tuple[str, ...] = ()  # columns that are features only if they are named


DATASETS = {
    "line": BuiltIn("A noisy line", 24, 0.45, generators.straight, draw=generators.line),
    "curve": BuiltIn("A noisy curve", 30, 0.35, generators.wave, draw=generators.curve),
    "blobs": BuiltIn("Three blobs", 90, 0.5, draw=generators.blobs),
    "overlap": BuiltIn("Overlapping blobs", 80, 0.75, draw=generators.overlap),
    "separable": BuiltIn("Separate blobs", 40, 0.5, draw=generators.separable),
    "circles": BuiltIn("Circles", 100, 0.17, draw=generators.circles),
    "moons": BuiltIn("Two moons", 90, 0.22, draw=generators.moons),
    "xor": BuiltIn("XOR", 80, 0.45, draw=generators.xor),
    "spirals": BuiltIn("Spirals", 200, 0.2, draw=generators.spirals),
    "houses": BuiltIn("House prices", 50, 0.3, tabulate=generators.houses),
    "exam": BuiltIn("Passing an exam", 30, 1.0, tabulate=generators.exam),
    "band": BuiltIn("A class in the middle", 30, 0.05, tabulate=generators.band),
    "patients": BuiltIn("A rare illness", 400, 1.0, tabulate=generators.patients),
    "penguins": BuiltIn("Penguins", unused=("island", "sex")),
    "irises": BuiltIn("Irises"),
    "messages": BuiltIn("Messages"),
}


def load(name: str, points: int | None = None, noise: float | None = None, seed: int = 0) -> Table:
    """A built-in data set. The points, noise and seed affect only those that are generated."""
    if name not in DATASETS:
        raise DataError(f"There is no data set {name!r:.60}. There are: {', '.join(DATASETS)}.")
    entry = DATASETS[name]
    if entry.points is None or entry.noise is None:
        return _shipped(name)
    draws = Draws.of(entry.points if points is None else points, seed)
    noise = entry.noise if noise is None else noise
    if entry.draw:
        return drawing(entry.title, *entry.draw(draws, noise), recipe=name)
    assert entry.tabulate
    return Table(entry.title, entry.tabulate(draws, noise), recipe=name)


@cache
def _shipped(name: str) -> Table:
    from explorer.data.readers.formats import inspect_text

    text = (files("explorer.resources") / "datasets" / f"{name}.csv").read_text("utf-8")
    entry = DATASETS[name]
    table = inspect_text(text, name=entry.title).settled()
    columns = tuple(
        replace(each, left_out=LeftOut.UNUSED) if each.name in entry.unused else each
        for each in table.columns
    )
    return replace(table, columns=columns)
