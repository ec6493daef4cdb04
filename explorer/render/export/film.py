"""The frames of an export that moves: the steps of the run, or the values of a sweep."""

from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from explorer.arrays import Array
from explorer.errors import ExplorerError
from explorer.models.fit import Fit, Progress
from explorer.numerics.run import Status
from explorer.plots.catalogue import SETTINGS
from explorer.plots.frame import Frame, NoResult, Result
from explorer.plots.pace import duration, step_at
from explorer.plots.shared_axes import on_shared_axes
from explorer.plots.switches import unused_labels
from explorer.render.export.job import GuiCall
from explorer.render.export.offscreen import Offscreen, Snapshot, with_fit, with_study
from explorer.render.export.options import Size
from explorer.render.export.sweep import Stop
from explorer.scene.changes import change
from explorer.scene.scene import Scene

Steps: TypeAlias = Progress | GuiCall

# Times are in milliseconds, and are multiples of 10 because a GIF counts hundredths of a second.
FRAME_TIME, FIRST_PAUSE, LAST_PAUSE = 80, 500, 2000
# A run that would play for longer than this is sped up, to keep the file small.
LONGEST_RUN = 4500
SWEEP_TIME, SLOWEST_FRAME = 6000, 900
TIME_BUDGET = 8.0  # for drawing one field, as a multiple of the time of a frame on the screen
SURVEY_BUDGET = 0.1  # the same, for a frame that is drawn only to measure it


class Shot(NamedTuple):
    """One frame. Its snapshot's `stamp` states its step or its value."""

    snapshot: Snapshot
    milliseconds: int


def pace(count: int) -> dict[int, int]:
    """Choose which of `count` recorded steps to show. Maps each to its time in milliseconds."""
    seconds = duration(count)
    intervals = min(1000 * seconds, LONGEST_RUN) // FRAME_TIME
    shown = Counter(step_at(moment) for moment in np.linspace(0, seconds, int(intervals) + 1))
    durations = {index: FRAME_TIME * repeats for index, repeats in shown.items()}
    return durations | {0: max(durations[0], FIRST_PAUSE)} | {count - 1: LAST_PAUSE}


def film(offscreen: Offscreen, snapshot: Snapshot) -> Generator[Steps, None, list[Shot]]:
    """The snapshot's sweep if it has one, and otherwise its run. All frames share their axes."""
    shots = yield from (_sweep(snapshot) if snapshot.sweep else _run(snapshot))
    if len(shots) == 1:
        return shots
    aligned = yield from _aligned(offscreen, [shot.snapshot for shot in shots])
    return [Shot(each, shot.milliseconds) for each, shot in zip(aligned, shots, strict=True)]


def painting(index: int, shots: Sequence[Shot]) -> Progress:
    return Progress(f"Painting frame {index + 1} of {len(shots)}", index / len(shots))


def pixels_of(offscreen: Offscreen, shot: Shot, size: Size) -> Generator[Steps, None, Array]:
    """Paint one frame. A pixel is the number 0xRRGGBB."""
    yield from offscreen.set_up(shot.snapshot, size[0] / shot.snapshot.page.width(), TIME_BUDGET)
    return np.concatenate(list(offscreen.bands(size)))


def title_of(offscreen: Offscreen, shown: Shot) -> str:
    """The title of the whole film: that of the frame on show, without its step or value."""
    title = offscreen.view.figure.title
    title = title.removesuffix(shown.snapshot.stamp_after(title)).removesuffix(" · ")
    return title or shown.snapshot.plot.title


def at_stop(snapshot: Snapshot, stop: Stop) -> Generator[Progress, None, Snapshot]:
    """The snapshot at one value of a sweep, with its fit and its study finished."""
    before = snapshot.frame
    scene = change(before.scene, stop.changes, SETTINGS.values())
    frame = replace(before, scene=scene, result=_reused(before, scene), at=-1, study=None)
    snapshot = yield from with_fit(replace(snapshot, frame=frame, stamp=stop.label, sweep=None))
    return (yield from with_study(snapshot))


def _reused(before: Frame, scene: Scene) -> Result:
    """The earlier fit under the scene's threshold, unless the scene needs a fit of its own."""
    if isinstance(before.result, Fit) and scene.solver_settings == before.scene.solver_settings:
        with suppress(ExplorerError):  # a new fit will say why
            return before.result.with_decision(scene.fit_settings)
    return NoResult.PENDING


def _run(snapshot: Snapshot) -> Generator[Progress, None, list[Shot]]:
    snapshot = yield from with_study(snapshot)
    frame, fit = snapshot.frame, snapshot.frame.result
    if not (isinstance(fit, Fit) and snapshot.plot.follows_step and len(fit.steps) > 1):
        return [Shot(replace(snapshot, frame=replace(frame, at=-1)), LAST_PAUSE)]
    return [
        Shot(replace(snapshot, frame=replace(frame, at=at), stamp=f"step {fit.steps[at]:,}"), time)
        for at, time in pace(len(fit.steps)).items()
    ]


def _sweep(snapshot: Snapshot) -> Generator[Progress, None, list[Shot]]:
    assert snapshot.sweep
    stops, shots = snapshot.sweep.stops, []
    time = int(np.clip(round(SWEEP_TIME / len(stops), -1), FRAME_TIME, SLOWEST_FRAME))
    pauses = {0: max(time, FIRST_PAUSE), len(stops) - 1: LAST_PAUSE}
    for index, stop in enumerate(stops):
        yield (progress := Progress(f"Fitting {stop.label}", index / len(stops)))
        work = at_stop(snapshot, stop)
        try:
            while next(work):
                yield progress  # in place of the fit's own, so that the bar only advances
        except StopIteration as done:
            shots.append(Shot(done.value, pauses.get(index, time)))
    return shots


def _aligned(
    offscreen: Offscreen, snapshots: list[Snapshot]
) -> Generator[Steps, None, list[Snapshot]]:
    """The snapshots, with axes that have the same limits and the same place on the page."""
    snapshots = [replace(each, unused=frozenset()) for each in snapshots]  # until all are seen
    yield from offscreen.set_up(snapshots[-1], 1, SURVEY_BUDGET)
    plot, viewport = snapshots[0].plot, offscreen.view.plot_viewport(1)
    figures, room = [], offscreen.view.room
    for index, snapshot in enumerate(snapshots):
        yield Progress("Laying out the frames", index / len(snapshots))
        frame = replace(snapshot.frame, viewport=viewport, time_budget=SURVEY_BUDGET)
        yield partial(offscreen.show, snapshot, offscreen.figure(snapshot, frame))
        room = room.intersected(offscreen.view.room)
        figures.append(offscreen.view.figure)
    frames = [each.frame for each in snapshots]
    # A run that diverged would stretch the axes until nothing could be seen of the others.
    usable = [each for each, frame in zip(figures, frames, strict=True) if _has_usable_fit(frame)]
    plot, frames = on_shared_axes(plot, frames, usable or figures)
    unused = unused_labels(figures)
    return [
        replace(snapshot, plot=plot, frame=frame, room=room, unused=unused)
        for snapshot, frame in zip(snapshots, frames, strict=True)
    ]


def _has_usable_fit(frame: Frame) -> bool:
    return isinstance(frame.result, Fit) and frame.result.outcome.status is not Status.DIVERGED
