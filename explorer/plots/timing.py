"""How the time of a job grows with its size, measured on the user's computer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.models import timings
from explorer.models.kernels.settings import KERNEL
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
    note: str  # may name the {size} and the {count} of the last timing


COMPARISONS = {
    "equation": Comparison(
        "Normal equation against descent",
        lambda _: timings.equation_against_descent(),
        Axis("features n", (12, 2700), log=True),
        f"Random data, with {timings.ROWS_A_FEATURE} rows for each feature. "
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
        f"Generated points, and {timings.PREDICTED_POINTS:,} predictions. "
        "At m = {size:,} there are {count:,} support vectors.",
    ),
}
TIMED = Choice(
    "timing_of",
    label="time",
    default=None,
    options={name: comparison.title for name, comparison in COMPARISONS.items()},
    outdated_by=("model",),
    help="What the timing plot measures. By default, what bears on the model.",
)


@dataclass(frozen=True)
class Timings:
    comparison: str
    timed: tuple[Timing, ...]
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
    timed: tuple[Timing, ...] = ()
    for timing in COMPARISONS[name].run(settings):
        timed += (timing,) if timing else ()
        yield Timings(name, timed, finished=False)
    yield Timings(name, timed, finished=True)


def draw(frame: Frame) -> Figure:
    comparison, study = COMPARISONS[chosen(frame)], frame.study
    current = study is not None and study.comparison == chosen(frame)
    if not (current and study.timed):
        too_slow = current and study.finished
        note = "Even the smallest job is too slow to time." if too_slow else "Measuring…"
        return Figure(title=comparison.title, notes=[note])
    timed: tuple[Timing, ...] = study.timed
    sizes = np.array([timing.size for timing in timed])
    marks: list[Mark] = []
    for method, colour in zip(timed[0].seconds, (Ink.RUN, Ink.ACCENT), strict=True):
        times = np.array([1000 * timing.seconds[method] for timing in timed])
        marks += [
            Line(sizes, times, colour=colour, width=2.4, label=method),
            Points(sizes, times, colour=colour, size=8),
        ]
    note = comparison.note.format(size=timed[-1].size, count=timed[-1].count)
    return Figure(
        marks,
        comparison.axis,
        Axis("milliseconds", log=True),
        title=comparison.title,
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
