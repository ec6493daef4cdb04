"""What a regression adds to the canvas: its curve, the earlier steps' and the best fit's."""

from collections.abc import Iterator

from explorer.arrays import Vector
from explorer.models.regression.fit import RegressionFit
from explorer.models.settings import Switch
from explorer.numerics.optimise.costs import sigmoid
from explorer.numerics.run import Status
from explorer.plots.canvas import curve
from explorer.plots.canvas.overlays import by_hand, squares
from explorer.plots.canvas.slice import CanvasSlice, Overlay, few_valued, machine
from explorer.plots.figure import Ink, Line, Mark
from explorer.plots.marks import contours
from explorer.plots.plot import Frame

# This many earlier steps are drawn as faint lines.
TRAIL = 8
BOUNDARY_TRAIL = 4
# Faint boundaries are traced on a grid of this many nodes.
TRAIL_NODES = 6_000

SHOW_BEST = Switch(
    "show_best",
    label="show the best fit",
    default=True,
    more=True,
    help="Draw a regression's best fit as a dashed line until the run has reached it.",
)


def draw(frame: Frame, canvas: CanvasSlice) -> Iterator[Mark]:
    fit = frame.fit
    assert isinstance(fit, RegressionFit)
    if canvas.up is not None:
        if fit.data.classes:
            yield from _boundaries(frame, fit, canvas)
    elif fit.machines > 1:
        yield from _probabilities(frame, fit, canvas)
    else:
        yield from _curves(frame, fit, canvas)
    yield from by_hand.draw(frame, canvas)


def _best_to_show(frame: Frame, fit: RegressionFit) -> RegressionFit | None:
    """The best fit, unless that is what is on show, or it is switched off."""
    reached = frame.finished and fit.outcome.status is Status.CONVERGED
    return fit.best if frame.settings[SHOW_BEST] and not reached else None


def _trail(frame: Frame, length: int) -> list[tuple[int, float]]:
    """The earlier steps to draw, with their opacities. A converged fit is drawn without any."""
    if frame.finished and frame.fit.outcome.status is Status.CONVERGED:
        return []
    earlier = range(max(frame.index - length, 0), frame.index)
    return [(index, 0.34 - 0.22 * (frame.index - index) / length) for index in earlier]


def _curves(frame: Frame, fit: RegressionFit, canvas: CanvasSlice) -> Iterator[Mark]:
    x, X = canvas.line()

    def h(scores: Vector) -> Vector:
        return sigmoid(scores) if fit.data.classes else scores

    trail, best = _trail(frame, TRAIL), _best_to_show(frame, fit)
    shown = [*(index for index, _ in trail), frame.index]
    *earlier, present = h(fit.basis.evaluate(fit.thetas[shown, 0], X).T)
    for heights, (_, opacity) in zip(earlier, trail, strict=True):
        yield Line(x, heights, colour=Ink.RUN, width=1.2, opacity=opacity)
    on_the_way = not frame.finished or (fit.best and fit.outcome.status is not Status.CONVERGED)
    label = "this step" if on_the_way else "best fit" if fit.best else "h"
    yield from curve.lines(frame, canvas, x, present, "h" if by_hand.is_on(frame) else label)
    if best:
        goal = h(best.scores(X)[:, 0])
        yield Line(x, goal, colour=Ink.MUTED, width=1.3, dashed=True, label="best fit")
    if not fit.data.classes:
        yield from squares.draw(frame, canvas)
        yield from curve.annotations(frame, canvas, x, present)
    elif category := few_valued(fit.data):
        # The points have the classes' colours, so these curves take the colours after those.
        first = max(fit.data.colours) + 1
        for code, (value, rows) in enumerate(curve.each_value(canvas, x, *category)):
            heights, name = h(fit.scores(rows, frame.at)[:, 0]), f"{category[0].column} = {value}"
            yield Line(x, heights, colour=first + code, width=1.8, dashed=True, label=name)


def _probabilities(frame: Frame, fit: RegressionFit, canvas: CanvasSlice) -> Iterator[Mark]:
    """Each class's own S-curve, from just below its row of points to just above."""
    x, X = canvas.line()
    alone = machine(frame.settings, fit.data)
    for code, probability in enumerate(sigmoid(fit.scores(X, frame.at)).T):
        if alone in (None, code):
            yield Line(
                x, code + 0.6 * (probability - 0.5), colour=fit.data.colours[code], width=2.4
            )


def _boundaries(frame: Frame, fit: RegressionFit, canvas: CanvasSlice) -> Iterator[Mark]:
    index = machine(frame.settings, fit.data) if fit.machines > 1 else 0
    if index is None:
        return
    grid = canvas.grid(TRAIL_NODES)
    for at, opacity in _trail(frame, BOUNDARY_TRAIL):
        traced = contours(grid.xs, grid.ys, fit.field(grid, at)[index], [fit.decision.cut])
        yield Line(*traced, width=1.2, opacity=0.8 * opacity)
    if best := _best_to_show(frame, fit):
        traced = contours(grid.xs, grid.ys, best.field(grid)[index], [fit.decision.cut])
        yield Line(*traced, colour=Ink.MUTED, width=1.3, dashed=True, label="best fit")


def _draws_the_curve(frame: Frame, canvas: CanvasSlice) -> bool:
    return canvas.up is None and not frame.fit.data.classes


OVERLAY = Overlay(
    RegressionFit,
    draw,
    pick=by_hand.pick,
    replaces=_draws_the_curve,
    settings=(SHOW_BEST, squares.SQUARES),
    hints=squares.hints,
)
