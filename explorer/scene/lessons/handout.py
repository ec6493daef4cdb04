"""The copy of a lesson that students are given."""

from collections.abc import Iterator
from dataclasses import replace

from explorer.errors import DataError, SettingError
from explorer.scene.lessons import goals
from explorer.scene.lessons.lesson import Lesson, Record
from explorer.scene.lessons.marking import Marker
from explorer.scene.lessons.steps import begun, difference, set_up
from explorer.scene.scene import Scene


def handout(lesson: Lesson) -> Scene:
    """The lesson at its first step, with no answers, takeaways or work.

    It is made from the lesson alone, since the teacher's scene may be one that meets a goal.
    """
    steps = tuple(replace(step, answer=None, check="", takeaway="") for step in lesson.steps)
    return begun(replace(lesson, steps=steps))


def check_goals(lesson: Lesson, marker: Marker) -> None:
    """Refuse a lesson with a goal that cannot be read, which no student could meet."""
    keys = goals.keys_for(marker.declared, marker.plots)
    for number, step in enumerate(lesson.steps, 1):
        try:
            if step.goal:
                goals.parse(step.goal, keys)
        except SettingError as error:
            raise DataError(f"The goal of step {number} cannot be used. {error}") from None


def giveaways(lesson: Lesson, marker: Marker) -> Iterator[str]:
    """Sentences on the goals that a step's own scene meets, which a handout cannot leave out."""
    for index, step in enumerate(lesson.steps):
        if not step.goal:
            continue
        if marker.meets(lesson, index, Record()):
            yield f"Step {index + 1} opens with its goal already met."
        elif index + 1 < len(lesson.steps):
            changes = difference(set_up(lesson, index), set_up(lesson, index + 1))
            if changes and marker.meets(lesson, index, Record(changes=changes)):
                yield f"Step {index + 2} opens on a solution to step {index + 1}."
