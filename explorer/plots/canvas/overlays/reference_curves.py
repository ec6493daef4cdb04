"""Lines behind the present fit: the true curve, the fits to fresh samples, and the pins."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from explorer.arrays import Vector
from explorer.data.builtin import DATASETS
from explorer.data.generators import Curve
from explorer.errors import DataError
from explorer.models.common import HOLDOUT, NOISE, POINTS, SCALING, SEED, SKIP, X_COLUMNS, Y_COLUMN
from explorer.models.fit import Fit
from explorer.models.selection.cross_validation import paced
from explorer.models.settings import Hint, Settings, Switch
from explorer.plots.canvas.field import boundary, scores_on
from explorer.plots.canvas.position import point_at, position_of
from explorer.plots.canvas.slice import CanvasSlice, Overlay, lay_out
from explorer.plots.figure import Ink, Line, Mark
from explorer.plots.marks import CONTOUR_CELLS
from explorer.plots.plot import Frame, Study, Viewport
from explorer.plots.selection.error_marks import trial_of
from explorer.plots.selection.pinned import colour_of, fit_to_compare, pin_fit
from explorer.scene.changes import generate
from explorer.scene.pins import MOST_PINS
from explorer.scene.scene import Box, Pin

SAMPLES = 20
# A faint line need not be as smooth as a pin's, and there are twenty to trace at each pan.
SAMPLE_NODES = 80**2
# Fits to more points than a slider offers almost coincide, and twenty copies fill the memory.
MOST_POINTS = POINTS.span[1]

TRUE_CURVE = Switch(
    "true_curve",
    label="true curve",
    default=False,
    help="Show the curve that the generated points scatter around.",
)
FRESH_SAMPLES = Switch(
    "fresh_samples",
    label="fits to fresh samples",
    default=False,
    help="Show the fits to twenty fresh samples of the generated data: bias and variance.",
)


@dataclass(frozen=True)
class Question:
    pins: tuple[Pin, ...]
    recipe: str = ""  # the generator to draw fresh samples from, if any
    settings: Settings = field(default_factory=Settings)


@dataclass(frozen=True, eq=False)
class ReferenceFits:
    pins: dict[Pin, Fit | None]
    samples: list[Fit]


def ask(frame: Frame) -> Question | None:
    scene, trial = frame.scene, trial_of(frame)
    if trial and frame.settings[FRESH_SAMPLES] and _can_resample(frame):
        drawn = scene.settings.only((SKIP, X_COLUMNS, Y_COLUMN, HOLDOUT, POINTS, NOISE))
        # Left unset, the scaling would be chosen afresh for each sample.
        scaling = frame.fit.settings.only((SCALING,))
        settings = trial.settings.updated({**drawn.given, **scaling.given})
        return Question(scene.pins, scene.table.recipe, settings)
    return Question(scene.pins) if scene.pins else None


def answer(question: Question) -> Iterator[ReferenceFits]:
    found = ReferenceFits({}, [])

    def work() -> Iterator[None]:
        for pin in question.pins:
            found.pins[pin] = yield from pin_fit(pin)
        for sample in range(1, SAMPLES + 1) if question.recipe else ():
            settings = question.settings.updated({SEED.name: question.settings[SEED] + sample})
            if fit := (yield from fit_to_compare(generate(question.recipe, settings), settings)):
                found.samples.append(fit)

    return (ReferenceFits(dict(found.pins), list(found.samples)) for _ in paced(work()))


def draw(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    found: ReferenceFits = frame.study or ReferenceFits({}, [])
    if frame.settings[FRESH_SAMPLES] and _can_resample(frame):
        for fit in found.samples:
            if line := _reference_line(fit, canvas, SAMPLE_NODES, frame.fit):
                yield replace(line, colour=Ink.MUTED, width=1, opacity=0.3, label="fresh samples")
    if frame.settings[TRUE_CURVE] and (truth := _truth(frame, canvas)):
        x, _ = canvas.line()
        yield Line(x, truth(x), width=1.8, dashed=True, label="true curve")
    for index, pin in enumerate(frame.scene.pins):
        if (kept := found.pins.get(pin)) and (
            line := _reference_line(kept, canvas, CONTOUR_CELLS**2, kept)
        ):
            yield replace(line, colour=colour_of(index, canvas.data), opacity=0.9, label=pin.label)


def hints(frame: Frame) -> dict[str, Hint]:
    canvas = lay_out(frame)
    return {
        TRUE_CURVE.name: Hint(hidden=not (canvas and _truth(frame, canvas))),
        FRESH_SAMPLES.name: Hint(hidden=not _can_resample(frame)),
    }


def _can_resample(frame: Frame) -> bool:
    few = (frame.settings[POINTS] or 0) <= MOST_POINTS
    return bool(frame.scene.table.recipe and few and trial_of(frame))


def _truth(frame: Frame, canvas: CanvasSlice) -> Curve | None:
    table, data = frame.scene.table, canvas.data
    if table.recipe and not data.classes and (*data.features, data.target) == table.names[:2]:
        return DATASETS[table.recipe].truth
    return None


def _reference_line(fit: Fit, canvas: CanvasSlice, nodes: int, decider: Fit) -> Line | None:
    """The fit's curve, or its boundary at the threshold of `decider`.

    The fit must be to the canvas's columns, but its categories may have other indicators.
    """
    ours, shown = fit.data, canvas.data
    same_kinds = [type(each) for each in ours.encoding.encoders()] == [
        type(each) for each in shown.encoding.encoders()
    ]
    same_target = shown.target in ("", ours.target)
    if not (ours.encoding.columns == shown.encoding.columns and same_kinds and same_target):
        return None
    try:
        origin = point_at(ours, position_of(shown.encoding, canvas.origin))
    except DataError:  # the fit has not seen the slice's category
        return None
    across, *up = map(ours.features.index, canvas.on_axes)
    view = across, next(iter(up), None), tuple(origin), canvas.box, canvas.viewport
    return Line(*_traced(fit, decider.decision.cut, *view, nodes), width=1.8)


@lru_cache(maxsize=2 * (SAMPLES + MOST_PINS))
def _traced(
    fit: Fit,
    cut: float,
    across: int,
    up: int | None,
    origin: tuple[float, ...],
    box: Box,
    viewport: Viewport,
    nodes: int,
) -> tuple[Vector, Vector]:
    """A curve or a boundary. A regression on a map is the line where h is the mean of y."""
    canvas = CanvasSlice(fit.data, across, up, np.array(origin), box, viewport, nodes)
    if up is None and not fit.data.classes:
        x, X = canvas.line()
        return x, fit.predict(X)
    if up is None:
        grid, scores = scores_on(canvas, fit, -1)
        return boundary(grid, scores - cut)
    grid = canvas.grid(min(nodes, fit.finest_field()))  # `canvas.field` caches only the present fit
    assert fit.data.y is not None
    level = cut if fit.data.classes else fit.data.y.mean()
    return boundary(grid, fit.field(grid) - level)


OVERLAY = Overlay(Fit, draw, (TRUE_CURVE, FRESH_SAMPLES), hints)
STUDY = Study(ask, answer, keeps_old_result=True)
