"""How the time of a job grows with its size, measured on the spot."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.models import timings
from explorer.models.kernel_settings import KERNEL
from explorer.models.settings import Choice, Hint, Settings
from explorer.models.svm.fit import SvmFit
from explorer.models.timings import Timing
from explorer.plots.figure import Axis, Figure, Ink, Line, Mark, Points
from explorer.plots.plot import Frame, Plot, Study, needs


@dataclass(frozen=True)
class Comparison:
    title: str
    run: Callable[[Settings], Iterator[Timing | None]]
    axis: Axis
    note: str  # may name the {size} and the {count} of the last lap


RACES = {
    "equation": Comparison(
        "Normal equation against descent",
        lambda _: timings.equation_against_descent(),
        Axis("features n", (12, 2700), log=True),
        f"{timings.ROWS_A_FEATURE}n random rows. "
        "At n = {size:,} descent takes {count:,} steps.",
    ),
    "trick": Comparison(
        "Explicit φ against the kernel",
        lambda _: timings.map_against_kernel(),
        Axis("power p", (0.5, 9.5), whole=True),
        f"Every pair of {timings.TRICK_POINTS} points with {timings.TRICK_FEATURES} features. "
        "At p = {size} φ has {count:,} components.",
    ),
    "size": Comparison(
        "The SVM as m grows",
        timings.training_and_prediction,
        Axis("training points m", (75, 17_000), log=True),
        f"Two noisy moons, and {timings.PREDICTED_POINTS:,} predictions. "
        "At m = {size:,} there are {count:,} support vectors.",
    ),
}
TIMED = Choice(
    "timing_of",
    label="time",
    default=None,
    options={name: race.title for name, race in RACES.items()},
    outdated_by=("model",),
    help="What the timing plot measures. By default, what bears on the model.",
)


@dataclass(frozen=True)
class Timings:
    race: str
    laps: tuple[Timing, ...]
    finished: bool


def chosen(frame: Frame) -> str:
    model = frame.scene.model
    usual = "size" if needs(SvmFit)(model) else "trick" if KERNEL in model.settings else "equation"
    return frame.settings[TIMED] or usual


def ask(frame: Frame) -> tuple[str, Settings]:
    """The SVM is timed with the user's kernel and C, though not on their points."""
    if chosen(frame) != "size":
        return chosen(frame), Settings()
    return "size", timings.svm_settings(frame.result if isinstance(frame.result, SvmFit) else None)


def answer(question: tuple[str, Settings]) -> Iterator[Timings]:
    name, settings = question
    laps: tuple[Timing, ...] = ()
    for lap in RACES[name].run(settings):
        laps += (lap,) if lap else ()
        yield Timings(name, laps, finished=False)
    yield Timings(name, laps, finished=True)


def draw(frame: Frame) -> Figure:
    race, study = RACES[chosen(frame)], frame.study
    current = study is not None and study.race == chosen(frame)
    if not (current and study.laps):
        too_slow = current and study.finished
        note = "Even the smallest job is too slow to time." if too_slow else "Measuring…"
        return Figure(title=race.title, notes=[note])
    laps: tuple[Timing, ...] = study.laps
    sizes = np.array([lap.size for lap in laps])
    marks: list[Mark] = []
    for rival, colour in zip(laps[0].seconds, (Ink.RUN, Ink.ACCENT), strict=True):
        times = np.array([1000 * lap.seconds[rival] for lap in laps])
        marks += [
            Line(sizes, times, colour=colour, width=2.4, label=rival),
            Points(sizes, times, colour=colour, size=8),
        ]
    note = race.note.format(size=laps[-1].size, count=laps[-1].count)
    return Figure(
        marks,
        race.axis,
        Axis("milliseconds", log=True),
        title=race.title,
        notes=[note if study.finished else f"{note} Measuring…"],
        grid=True,
    )


PLOT = Plot(
    "timing",
    "Timing",
    "How time grows with the features, the power or the points, measured on this machine.",
    draw,
    settings=(TIMED,),
    hints=lambda frame: {TIMED.name: Hint(value=chosen(frame))},
    study=Study(ask, answer),
    follows_step=False,
)
