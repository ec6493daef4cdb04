"""Converts a lesson and a student's work to and from their JSON in a scene file."""

from dataclasses import replace
from typing import Any

from explorer.errors import DataError
from explorer.models.catalogue import MODEL
from explorer.scene.changes import generate
from explorer.scene.formats.annotations_json import annotations_from_json, annotations_to_json
from explorer.scene.formats.json_text import Node
from explorer.scene.formats.parts_json import (
    data_from_json,
    data_to_json,
    pins_from_json,
    pins_to_json,
    settings_from_json,
    view_from_json,
)
from explorer.scene.lessons.lesson import HIGHLIGHTS, PARTS, Changes, Lesson, Record, Step, Work
from explorer.scene.lessons.steps import applied, difference, generate_alike, set_up
from explorer.scene.scene import Scene

# Each step's scene is made from all the steps before it.
MOST_STEPS, MOST_CHOICES = 200, 8
ALL_CONTROLS = "all"
CHANGE_KEYS = "settings", "view", "data", "split", "pins", "annotations"
TEXT_KEYS = "text", "hint", "takeaway"
STEP_KEYS = (
    *("id", "controls", "show", "readings", "highlight", "pause", "locked"),
    *("goal", "choices", "tolerance", "answer", "check"),
)


def lesson_to_json(scene: Scene) -> dict[str, Any]:
    """The scene's `lesson` and `work`. The author's scene is written as changes to this one."""
    lesson, work = scene.lesson, scene.work
    assert lesson
    written: dict[str, Any] = {"title": lesson.title}
    if lesson.chapter:
        written["chapter"] = lesson.chapter
    written["steps"] = [_step_to_json(lesson, index) for index in range(len(lesson.steps))]
    written["start"] = _changes_to_json(difference(scene, lesson.start), lesson.start)
    if work == Work():
        return {"lesson": written}
    return {"lesson": written, "work": work_to_json(work, lesson)}


def work_to_json(work: Work, lesson: Lesson) -> dict[str, Any]:
    steps: list[dict[str, Any] | None] = []
    for index in range(len(lesson.steps)):
        if (record := work.record(index)) is None:
            steps.append(None)
        else:
            scene = applied(set_up(lesson, index), record.changes)
            answer = {} if record.answer is None else {"answer": record.answer}
            steps.append(answer | _changes_to_json(record.changes, scene))
    return {"name": work.name, "at": work.at, "steps": steps}


def _step_to_json(lesson: Lesson, index: int) -> dict[str, Any]:
    step, usual = lesson.steps[index], Step()
    keys = [key for key in (*TEXT_KEYS, *STEP_KEYS) if getattr(step, key) != getattr(usual, key)]
    written = {key: getattr(step, key) for key in keys}
    if step.goal or step.controls is None:
        written["controls"] = ALL_CONTROLS if step.controls is None else step.controls
    return written | _changes_to_json(step.changes, set_up(lesson, index))


def _changes_to_json(changes: Changes, after: Scene) -> dict[str, Any]:
    written: dict[str, Any] = {}
    if changes.settings:
        written["settings"] = dict(changes.settings)
    if changes.view:
        written["view"] = dict(changes.view)
    if changes.annotations is not None:
        written["annotations"] = [annotations_to_json(each) for each in changes.annotations]
    if changes.pins is not None:
        written["pins"] = pins_to_json(changes.pins, after.table)
    return written if changes.table is None else written | data_to_json(changes.table)


def lesson_from_json(node: Node, scene: Scene) -> Lesson:
    """`scene` is the rest of the file, which is the author's scene unless there is a `start`."""
    if not node["steps"]:
        return _from_text_and_goals(node, scene)
    node.allow("title", "chapter", "start", "steps")
    node["start"].allow(*CHANGE_KEYS)
    if not 1 <= len(node["steps"].items()) <= MOST_STEPS:
        raise node["steps"].wrong(f"a list of 1 to {MOST_STEPS} steps")
    start = scene = applied(scene, _changes(node["start"], scene))
    steps = []
    for item in node["steps"].items():
        steps.append(_step(item, scene))
        scene = applied(scene, steps[-1].changes)
    lesson = Lesson(node["title"].of(str), tuple(steps), start, node["chapter"].of(str, ""))
    for index, id in enumerate(ids := lesson.ids):
        if id in ids[:index]:
            raise node["steps"].items()[index]["id"].wrong("one that no other step has")
    return lesson


def _from_text_and_goals(node: Node, scene: Scene) -> Lesson:
    """Version 1's lesson. Each goal becomes a step with the whole app; the first has the text."""
    node.allow("title", "text", "goals")
    steps = []
    for goal in node["goals"].items():
        goal.allow("text", "condition")
        steps.append(Step(goal["text"].of(str), controls=None, goal=goal["condition"].of(str)))
    if len(steps) > MOST_STEPS:
        raise node["goals"].wrong(f"a list of {MOST_STEPS} goals at most")
    first, *rest = steps or [Step(controls=None)]
    text = "\n\n".join(filter(None, (_paragraphs(node["text"]), first.text)))
    return Lesson(node["title"].of(str), (replace(first, text=text), *rest), scene)


def work_from_json(node: Node, lesson: Lesson) -> Work:
    node.allow("name", "at", "steps")
    count, work = len(lesson.steps), Work(node["name"].of(str, ""), at=node["at"].of(int, 0))
    if not 0 <= work.at < count:
        raise node["at"].wrong("the index of a step, counted from 0")
    if len(node["steps"].items()) > count:
        raise node["steps"].wrong("a list with one entry for each step")
    for index, item in enumerate(node["steps"].items()):
        if item:
            work = work.with_record(index, record_from_json(item, lesson, index))
    return work


def record_from_json(node: Node, lesson: Lesson, index: int) -> Record:
    node.allow("answer", *CHANGE_KEYS)
    return Record(_answer(node["answer"]), _changes(node, set_up(lesson, index)))


def _step(node: Node, before: Scene) -> Step:
    node.allow(*TEXT_KEYS, *STEP_KEYS, *CHANGE_KEYS)
    goal, choices, answer = node["goal"].of(str, ""), _texts(node["choices"]), node["answer"]
    numeric = bool(node["tolerance"] or (answer and not choices))
    if sum(map(bool, (goal, choices, numeric))) > 1:
        raise DataError(f"{node.path} can ask for only one of a goal, a choice and a number.")
    if len(choices) > MOST_CHOICES:
        raise node["choices"].wrong(f"a list of {MOST_CHOICES} choices at most")
    if choices and answer and not 0 <= answer.of(int) < len(choices):
        raise answer.wrong("the index of a choice, counted from 0")
    tolerance = node["tolerance"].number() if node["tolerance"] else 0.0
    if tolerance < 0:
        raise node["tolerance"].wrong("0 or more")
    if node["pause"].of(int, 0) < 0:
        raise node["pause"].wrong("0 or more")
    if not set(_texts(node["show"])) <= set(PARTS):
        raise node["show"].wrong(f"a list of some of: {', '.join(PARTS)}")
    everything = node["controls"].value == ALL_CONTROLS or (goal and not node["controls"])
    controls, highlight = None if everything else _texts(node["controls"]), node["highlight"]
    if highlight and controls is not None and highlight.of(str) not in (*controls, *HIGHLIGHTS):
        raise highlight.wrong(f"one of the step's controls, or of: {', '.join(HIGHLIGHTS)}")
    return Step(
        _paragraphs(node["text"]),
        _changes(node, before, regenerate=True),
        controls,
        show=_texts(node["show"]),
        readings=_texts(node["readings"]),
        highlight=highlight.of(str, ""),
        pause=node["pause"].value,
        locked=node["locked"].of(bool, False),
        goal=goal,
        choices=choices,
        tolerance=tolerance if numeric else None,
        answer=_answer(answer),
        check=node["check"].of(str, ""),
        hint=_paragraphs(node["hint"]),
        takeaway=_paragraphs(node["takeaway"]),
        id=node["id"].of(str, ""),
    )


def _changes(node: Node, before: Scene, regenerate: bool = False) -> Changes:
    """With `regenerate`, another number of points, noise or seed makes generated data again."""
    parsed = settings_from_json(node["settings"]).given
    settings = {name: parsed.get(name) for name in node["settings"].mapping()}
    if settings.get(MODEL.name, MODEL) is None:
        raise node["settings"][MODEL.name].wrong("the name of a model")
    after = before.settings.updated(settings)
    table = data_from_json(node, after, before.table)
    stale = not generate_alike(before.settings, after)
    if regenerate and stale and table is before.table and table.recipe:
        table = generate(table.recipe, after)
    view = view_from_json(node["view"], len(table))
    if len(view.plots) > 3:
        raise node["view"]["plots"].wrong("a list of one, two or three plots")
    annotations = tuple(map(annotations_from_json, node["annotations"].items()))
    return Changes(
        settings,
        {name: getattr(view, name) for name in node["view"].mapping()},
        None if table is before.table else table,
        pins_from_json(node["pins"], table) if node["pins"] else None,
        annotations if node["annotations"] else None,
    )


def _answer(node: Node) -> float | None:
    """A whole number stays one, since it may be the index of a choice."""
    if not node:
        return None
    number = node.number()
    return node.value if type(node.value) is int else number


def _texts(node: Node) -> tuple[str, ...]:
    return tuple(item.of(str) for item in node.items())


def _paragraphs(node: Node) -> str:
    paragraphs = node.items() if isinstance(node.value, list) else [node]
    return "\n\n".join(paragraph.of(str, "") for paragraph in paragraphs)
