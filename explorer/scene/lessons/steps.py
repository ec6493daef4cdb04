"""The scene that each step of a lesson sets up, and moving from one step to another."""

from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from functools import reduce
from typing import Any

from explorer.errors import SettingError
from explorer.models.catalogue import MODEL
from explorer.models.common import NOISE, POINTS, SEED
from explorer.models.settings import Setting, Settings, parse_settings
from explorer.scene.lessons.lesson import Changes, Lesson, Step, Work
from explorer.scene.scene import Scene, View

# How many plots are shown until a step names its own.
USUAL_PLOTS = 2


def applied(scene: Scene, changes: Changes) -> Scene:
    """Another model brings its own plots, and other data its own box, unless those are given."""
    view, after = scene.view, scene.with_settings(changes.settings)
    if after.settings[MODEL] != scene.settings[MODEL]:
        view = replace(view, plots=())
    if changes.table is not None:
        after, view = replace(after, table=changes.table), replace(view, box=None, picked=())
    if changes.pins is not None:
        after = replace(after, pins=changes.pins)
    if changes.annotations is not None:
        after = replace(after, annotations=changes.annotations)
    view = replace(view, **changes.view)
    if 0 < len(view.plots) < 3:  # a scene always has three, of which a step may show fewer
        others = [name for name in after.model.opening_plots if name not in view.plots]
        view = replace(view, plots=(*view.plots, *others, *after.model.opening_plots)[:3])
    picked = tuple(row for row in view.picked if row < len(after.table))
    return replace(after, view=replace(view, picked=picked))


def difference(before: Scene, after: Scene) -> Changes:
    """The changes that `applied` needs to turn one scene into the other."""
    old, new = before.settings.given, after.settings.given
    changes = Changes(
        {name: new.get(name) for name in {**old, **new} if old.get(name) != new.get(name)},
        table=None if after.table is before.table else after.table,
        pins=None if after.pins == before.pins else after.pins,
        annotations=None if after.annotations == before.annotations else after.annotations,
    )
    implied = applied(before, changes).view
    view = {each.name: getattr(after.view, each.name) for each in fields(View)}
    changed = {name: value for name, value in view.items() if value != getattr(implied, name)}
    return replace(changes, view=changed)


def generate_alike(one: Settings, other: Settings) -> bool:
    """Whether both settings would generate the same data."""
    return (one[POINTS], one[NOISE], one[SEED]) == (other[POINTS], other[NOISE], other[SEED])


def without_lesson(scene: Scene) -> Scene:
    return replace(scene, lesson=None, work=Work())


def set_up(lesson: Lesson, index: int) -> Scene:
    """The author's scene, changed by every step up to and including this one. It has no lesson."""
    return reduce(applied, (step.changes for step in lesson.steps[: index + 1]), lesson.start)


def begun(lesson: Lesson, work: Work = Work()) -> Scene:  # noqa: B008 (Work is immutable)
    """The lesson as its author set it up, at the step that this work has reached."""
    return replace(set_up(lesson, work.at), lesson=lesson, work=work)


def free_since(lesson: Lesson, index: int) -> int | None:
    """For a step that offers the whole app, the index of the step that set up its scene.

    Steps with the same result share the student's scene. It is None for a step that limits them.
    """
    step = lesson.steps[index]
    if step.controls is not None or step.locked:
        return None
    return max((at for at in range(index + 1) if lesson.steps[at].changes), default=0)


def at_step(scene: Scene, index: int) -> Scene:
    """Go to a step. One that offers the whole app and changes nothing keeps the student's scene."""
    assert scene.lesson
    work = replace(scene.work, at=index)
    first, last = sorted((scene.work.at, index))
    unchanged = not any(each.changes for each in scene.lesson.steps[first + 1 : last + 1])
    if unchanged and free_since(scene.lesson, index) is not None:
        return replace(scene, work=work)
    return begun(scene.lesson, work)


def plots_shown(lesson: Lesson, index: int) -> int:
    """How many plots a step shows: as many as it, or the last step to name any, has named."""
    named = [step.changes.view.get("plots") for step in lesson.steps[: index + 1]]
    return next((len(plots) for plots in reversed(named) if plots), USUAL_PLOTS)


def checked_changes(
    changes: Changes, declared: Mapping[str, Setting[Any]], plots: Collection[str]
) -> Changes:
    """The changes with their settings in canonical form. Unknown names are a SettingError."""
    if unknown := [name for name in changes.view.get("plots", ()) if name not in plots]:
        raise SettingError(f"There is no plot called {unknown[0]!r:.60}.")
    parsed = parse_settings(changes.settings, declared).given
    return replace(changes, settings={name: parsed.get(name) for name in changes.settings})


def checked_step(step: Step, declared: Mapping[str, Setting[Any]], plots: Collection[str]) -> Step:
    parse_settings(dict.fromkeys(step.controls or ()), declared)
    return replace(step, changes=checked_changes(step.changes, declared, plots))
