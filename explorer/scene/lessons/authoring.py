"""A teacher's edits to a lesson: adding, changing, reordering and removing steps.

A step is stored as changes to the step before it. These edits work on each step's whole scene and
then find the changes again, so that editing one step never alters what another shows.
"""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from explorer.errors import ExplorerError
from explorer.models.catalogue import MODEL, MODEL_SETTINGS, used_by
from explorer.scene.formats.lesson_json import MOST_STEPS
from explorer.scene.lessons.lesson import HIGHLIGHTS, Lesson, Record, Step, Work
from explorer.scene.lessons.steps import (
    USUAL_PLOTS,
    applied,
    begun,
    difference,
    plots_shown,
    set_up,
    without_lesson,
)
from explorer.scene.scene import Scene

UNTITLED = "Untitled lesson"
USUAL_PARTS = ("timeline", "readings")


class _Slide(NamedTuple):
    """A step with all that it shows, whichever steps come before it."""

    step: Step
    scene: Scene
    plots: int  # how many of the scene's plots are shown
    record: Record | None = None


def add_step(scene: Scene, pause: int | None = None) -> Scene:
    """Record the scene as a new step after the present one. Without a lesson, this starts one.

    The step offers the settings that have just been changed, or else those of the step before.
    """
    step = Step(show=USUAL_PARTS, pause=pause, id=secrets.token_hex(4))
    if not scene.lesson:
        return begun(_lesson_of(UNTITLED, "", [_Slide(step, scene, USUAL_PLOTS)]))
    slides, at = _slides(scene), scene.work.at
    if len(slides) >= MOST_STEPS:
        raise ExplorerError(f"A lesson can have {MOST_STEPS} steps at most. Start another lesson.")
    before = slides[at]
    changed = difference(before.scene, scene).settings
    moved = (
        ()
        if MODEL.name in changed
        else tuple(each for each in changed if changed[each] is not None)
    )
    step = replace(
        step,
        controls=moved or _still_used(before.step.controls, scene),
        show=before.step.show,
        readings=() if MODEL.name in changed else before.step.readings,
        locked=before.step.locked,
    )
    slides.insert(at + 1, _Slide(step, without_lesson(scene), before.plots))
    return _rebuilt(scene, slides, at + 1)


def record_again(scene: Scene, pause: int | None = None) -> Scene:
    """Make the scene the one that the present step sets up."""
    slides, at = _slides(scene), scene.work.at
    step = replace(slides[at].step, pause=pause)
    slides[at] = _Slide(step, without_lesson(scene), slides[at].plots)
    return _rebuilt(scene, slides, at)


def move_step(scene: Scene, to: int) -> Scene:
    slides = _slides(scene)
    slides.insert(to, slides.pop(scene.work.at))
    return _keeping_scene(scene, _rebuilt(scene, slides, to))


def remove_step(scene: Scene) -> Scene:
    """Removing the only step removes the lesson."""
    slides, at = _slides(scene), scene.work.at
    del slides[at]
    return _rebuilt(scene, slides, min(at, len(slides) - 1)) if slides else without_lesson(scene)


def side_plot(lesson: Lesson, index: int) -> str:
    """The name of the plot that a step shows beside the centre one, or an empty string."""
    return set_up(lesson, index).plots[1] if plots_shown(lesson, index) > 1 else ""


def with_side_plot(scene: Scene, name: str) -> Scene:
    slides, at = _slides(scene), scene.work.at
    slide = slides[at]
    if name:
        slide = slide._replace(scene=_beside(slide.scene, name), plots=max(slide.plots, 2))
    slides[at] = slide if name else slide._replace(plots=1)
    return _keeping_scene(_beside(scene, name) if name else scene, _rebuilt(scene, slides, at))


def edit_step(scene: Scene, **fields: Any) -> Scene:
    """Change the present step's words, question or controls. The scene stays as it is.

    An answer that was given to the step is dropped if the step now asks something else.
    """
    lesson, work, at = _lesson(scene), scene.work, scene.work.at
    step = replace(before := lesson.steps[at], **fields)
    if work.record(at) and _question(step) != _question(before):
        work = work.with_record(at, None)
    if step.highlight not in HIGHLIGHTS and not step.allows(step.highlight):
        step = replace(step, highlight="")
    steps = (*lesson.steps[:at], step, *lesson.steps[at + 1 :])
    return replace(scene, lesson=replace(lesson, steps=steps), work=work)


def edit_lesson(scene: Scene, **fields: Any) -> Scene:
    """Change the lesson's title or chapter."""
    return replace(scene, lesson=replace(_lesson(scene), **fields))


def has_left_step(scene: Scene) -> bool:
    """Whether the points, settings, pins, notes or centre plot differ from the present step's."""
    recorded = set_up(_lesson(scene), scene.work.at)
    changes = replace(difference(recorded, scene), view={})
    return bool(changes) or recorded.plots[0] != scene.plots[0]


def _still_used(controls: tuple[str, ...] | None, scene: Scene) -> tuple[str, ...] | None:
    """The controls without those of other models, unless the student may change the model."""
    if controls is None or MODEL.name in controls:
        return controls
    used = {setting.name for setting in used_by(scene.model)}
    return tuple(name for name in controls if name in used or name not in MODEL_SETTINGS)


def _lesson(scene: Scene) -> Lesson:
    assert scene.lesson
    return scene.lesson


def _question(step: Step) -> object:
    return step.goal, step.choices, step.asks_number


def _beside(scene: Scene, name: str) -> Scene:
    centre, *sides = scene.plots
    others = [each for each in sides if each != name]
    return scene.with_view(plots=(centre, name, others[-1]))


def _slides(scene: Scene) -> list[_Slide]:
    lesson = _lesson(scene)
    slides, shown = [], lesson.start
    for index, (id, step) in enumerate(zip(lesson.ids, lesson.steps, strict=True)):
        shown, plots = applied(shown, step.changes), plots_shown(lesson, index)
        slides.append(_Slide(replace(step, id=id), shown, plots, scene.work.record(index)))
    return slides


def _rebuilt(scene: Scene, slides: Sequence[_Slide], at: int) -> Scene:
    lesson = _lesson_of(_lesson(scene).title, _lesson(scene).chapter, slides)
    records = tuple(slide.record for slide in slides)
    return begun(lesson, Work(scene.work.name, records if any(records) else (), at))


def _keeping_scene(scene: Scene, rebuilt: Scene) -> Scene:
    return replace(scene, lesson=rebuilt.lesson, work=rebuilt.work)


def _lesson_of(title: str, chapter: str, slides: Sequence[_Slide]) -> Lesson:
    return Lesson(title, tuple(_chained(slides)), slides[0].scene, chapter)


def _chained(slides: Sequence[_Slide]) -> Iterator[Step]:
    """Each slide's step, with the changes that lead to it from the one before."""
    before, count = slides[0].scene, USUAL_PLOTS
    for step, scene, plots, _ in slides:
        changes = difference(before, scene)
        view = {name: value for name, value in changes.view.items() if name != "plots"}
        inherited = applied(before, replace(changes, view=view)).plots[:count]
        if inherited != scene.plots[:plots]:
            view["plots"] = scene.plots[:plots]
        changes = replace(changes, view=view)
        yield replace(step, changes=changes)
        before, count = applied(before, changes), plots
