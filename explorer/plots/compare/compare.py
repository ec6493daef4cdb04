"""Draws a canvas for each variant of the scene, as the panels of one figure."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from explorer.errors import ExplorerError, Remedy
from explorer.models.settings import AUTO, Hint
from explorer.plots.canvas import canvas
from explorer.plots.canvas.overlays.reference_curves import TRUE_CURVE
from explorer.plots.canvas.position import SLICE
from explorer.plots.canvas.slice import ACROSS, MACHINE, UP, CanvasSlice, axes, lay_out, usual_nodes
from explorer.plots.compare import fits
from explorer.plots.compare.fits import Answer, Request
from explorer.plots.compare.variants import Variant, comparable, compared, variants
from explorer.plots.figure import Axis, Figure, Ink, Line, Mark, Notice, Panel, Points
from explorer.plots.plot import Blank, Focus, Frame, NoResult, Plot, Result, Study
from explorer.scene.comparison import COMPARE, PINS
from explorer.scene.scene import Scene

# In a panel of this many pixels a side, markers and lines have the size that they have on a canvas
# of its own. In a smaller one they shrink, but not below SMALLEST of that size.
FULL_SIZE, SMALLEST = 440, 0.42
PENDING = "fitting…"
OTHER_AXES = "This model reads other columns than these axes show."


def ask(frame: Frame) -> fits.Question:
    return tuple(map(Request.of, variants(frame.scene, frame.scene.table)))


def draw(frame: Frame) -> Figure:
    scene, studied = frame.scene, frame.study
    # Offered values depend on the points. They stay as the study found them until a drag is over.
    same_columns = studied and replace(scene, table=studied.table).layout == scene.layout
    basis = studied.table if same_columns and len(studied.table) > 1 else scene.table
    shared = lay_out(frame)
    try:
        shown = variants(scene, basis)
    except ExplorerError as error:  # the points stay on show, and more can be drawn
        return replace(_canvas(frame, error), notice=Notice(str(error), error.remedy))
    answers = fits.newest([Request.of(each) for each in shown], studied)
    panels = [
        _panel(frame, shared, variant, answer, len(shown))
        for variant, answer in zip(shown, answers, strict=True)
    ]
    rows = compared(scene, basis) if len(shown[0].named) == 2 else []
    subject = scene.table.name if scene.model.has_data else scene.model.title
    return Figure(
        (),
        _common([each.figure.x for each in panels if each.figure.x]),
        _common([each.figure.y for each in panels if each.figure.y]),
        title=canvas.title(frame, shared) if shared else subject,
        held=panels[0].figure.held,
        panels=panels,
        columns=len(rows[1].values) if rows else 0,
        rough=any(each.figure.rough for each in panels),
    )


def _common(found: list[Axis]) -> Axis:
    """The first axis, labelled with the words that all have. Projections differ in the rest."""
    if len({axis.label for axis in found}) < 2:
        return found[0] if found else Axis()
    words = zip(*(axis.label.split() for axis in found), strict=False)
    return replace(found[0], label=" ".join(each[0] for each in words if len(set(each)) == 1))


def _panel(
    frame: Frame, shared: CanvasSlice | None, variant: Variant, answer: Answer | None, count: int
) -> Panel:
    answer = answer.with_decision(variant.scene.fit_settings) if answer else None
    fit, scene = answer.fit if answer else None, variant.scene
    result: Result = answer.result if answer else NoResult.PENDING
    own = replace(frame, scene=scene.with_view(box=shared.box) if shared else scene, result=result)
    if fit and shared and not _has_axes(own, axes(frame, shared)):
        fit, result = None, ExplorerError(OTHER_AXES)
    if fit:  # the panels share the time that the fields may take
        finest, usual = fit.finest_field(), usual_nodes(frame.viewport)
        share = min(finest / count, usual) / min(finest, usual)
        own = replace(own, time_budget=frame.time_budget * share)
    figure = _canvas(own if fit else frame, result)
    title, fresh = variant.title(fit), answer and answer.request == Request.of(variant)
    adopted = {
        name: fit.settings.given.get(name) if fit and value == AUTO else value
        for name, value in variant.changes.items()
    }
    return Panel(
        replace(figure, title=title, notice=_notice(result) or figure.notice),
        score=PENDING if not (answer and fresh) else answer.score if fit else "",
        action=Remedy(f"use {title}", adopted) if adopted else None,
        current=bool(adopted) and _same_fit(frame.scene, frame.scene.with_settings(adopted)),
    )


def _has_axes(frame: Frame, wanted: tuple[Axis, Axis]) -> bool:
    """Whether a panel has these axes. Their limits are ignored, since rounding can shift them."""
    own = lay_out(frame)
    return own is not None and all(
        replace(axis, limits=other.limits) == other
        for axis, other in zip(axes(frame, own), wanted, strict=True)
    )


def _same_fit(one: Scene, other: Scene) -> bool:
    """Whether the settings are the same, where a default counts the same as its value."""
    settings = one.model.settings
    same = all(one.settings[each] == other.settings[each] for each in settings)
    return one.model is other.model and same


def _canvas(frame: Frame, result: Result) -> Figure:
    """The canvas of a finished fit, with marks of a size that suits a panel."""
    viewport = frame.viewport._replace(page=(FULL_SIZE, FULL_SIZE))
    frame = replace(frame, result=result, at=-1, viewport=viewport, focus=Focus(), study=None)
    try:
        figure = canvas.draw(frame)
    except Blank:
        return Figure()
    except ExplorerError as error:
        return Figure(notice=Notice(str(error)))
    scale = float(np.clip((viewport.width * viewport.height) ** 0.5 / FULL_SIZE, SMALLEST, 1))
    return replace(figure, marks=[_for_panel(mark, scale) for mark in figure.marks])


def _for_panel(mark: Mark, scale: float) -> Mark:
    if isinstance(mark, Line) and mark.colour is Ink.RUN and mark.label:
        mark = replace(mark, label="fit")  # one legend entry for every panel's curve
    if isinstance(mark, Points):
        size = np.maximum(mark.size * scale, 3)
        return replace(mark, size=size, width=mark.width * scale**0.5)
    return replace(mark, width=mark.width * scale**0.5) if isinstance(mark, Line) else mark


def _notice(result: Result) -> Notice | None:
    if isinstance(result, NoResult):
        return None
    if isinstance(result, ExplorerError):
        return Notice(str(result))
    return Notice(result.outcome.message) if result.outcome.notable else None


def hints(frame: Frame) -> dict[str, Hint]:
    scene = frame.scene
    options = {each.name: f"{each.symbol}  {each.label}".strip() for each in comparable(scene)}
    in_force = scene.settings[COMPARE]
    if in_force != (PINS,):
        with suppress(ExplorerError):  # the figure says why there are no values
            in_force = tuple(map(str, compared(scene, scene.table)))
    options |= {PINS: "the pins"} if scene.pins else {}
    return canvas.hints(frame) | {COMPARE.name: Hint(options=options, value=in_force)}


PLOT = Plot(
    COMPARE.name,
    "Compare",
    "Fits to the same points side by side: values of one or two settings, models, or the pins.",
    draw,
    settings=(COMPARE, ACROSS, UP, SLICE, MACHINE, TRUE_CURVE),
    hints=hints,
    study=Study(ask, fits.study, keeps_old_result=True),
    slice=lay_out,
    follows_step=False,
    cross_validates=True,
    varies_settings=True,
)
