"""The settings that hide one part of every figure, such as its legend or its shading."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from explorer.models.settings import Settings, Switch
from explorer.plots.figure import Figure, Image, Mark, Prompt


def _switch(name: str, help: str) -> Switch:
    return Switch(name, label=name, default=True, help=help)


LEGEND = _switch("legend", "Show the legend.")
GRID = _switch("grid", "Show the grid lines, in plots that have them.")
SHADING = _switch("shading", "Shade the classes' regions, a regression's heights and J's surface.")
RINGS = _switch("rings", "Mark the support vectors.")
RESIDUALS = _switch("residuals", "Join each point to a regression's curve.")
CAPTION = _switch("caption", "Below an exported picture, state the settings that made it.")
SWITCHES = LEGEND, GRID, SHADING, RINGS, RESIDUALS, CAPTION


def switched(figure: Figure, settings: Settings) -> Figure:
    """The figure without the parts that are switched off. It records which switches apply to it."""
    apply = {switch for part in figure.parts for switch in _switches_in(part)}
    off = {switch for switch in apply if not settings[switch]}
    figure = _without(figure, off) if off else figure
    return replace(figure, switches=[switch for switch in SWITCHES if switch in apply])


def unused_labels(figures: Iterable[Figure]) -> frozenset[str]:
    """The legend's entries that stand for nothing in any of the figures."""
    marks = [mark for figure in figures for part in figure.parts for mark in part.marks]
    used = {mark.label for mark in marks if not mark.unused}
    return frozenset(mark.label for mark in marks) - used


def for_export(figure: Figure, unused: Collection[str]) -> Figure:
    """The figure without the window's prompts, and without these entries in its legend."""
    return replace(
        figure,
        marks=[replace(mark, label="") if mark.label in unused else mark for mark in figure.marks],
        notes=[note for note in figure.notes if not isinstance(note, Prompt)],
    ).with_inner(lambda inner: for_export(inner, unused))


def _switch_of(mark: Mark) -> Switch | None:
    """A smooth image is shading. A heat map's cells are the plot itself."""
    return SHADING if isinstance(mark, Image) and mark.smooth else mark.switch


def _switches_in(figure: Figure) -> Iterator[Switch]:
    yield from filter(None, map(_switch_of, figure.marks))
    if any(mark.label for mark in figure.marks):
        yield LEGEND
    if figure.grid:
        yield GRID


def _without(figure: Figure, off: set[Switch]) -> Figure:
    marks = [mark for mark in figure.marks if _switch_of(mark) not in off]
    return replace(
        figure,
        marks=[replace(mark, label="") for mark in marks] if LEGEND in off else marks,
        grid=figure.grid and GRID not in off,
    ).with_inner(lambda inner: _without(inner, off))
