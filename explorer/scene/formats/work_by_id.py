"""Matches a student's work to a lesson whose steps have changed since the work was done."""

from collections.abc import Mapping

from explorer.scene.formats.json_text import Node
from explorer.scene.formats.lesson_json import record_from_json
from explorer.scene.lessons.lesson import Lesson, Record


def outline(lesson: Lesson) -> list[Node]:
    """As much of the JSON of a lesson's steps as `entries_by_id` reads."""
    named = zip(lesson.ids, lesson.steps, strict=True)
    return [Node({"id": id, "choices": list(step.choices)}) for id, step in named]


def entries_by_id(work: Node, steps: list[Node]) -> dict[str, Node]:
    """The entries of work that was done on these steps. Each also gets its step's `choices`."""
    work.allow("name", "at", "steps")
    if len(entries := work["steps"].items()) > len(steps):
        raise work["steps"].wrong("a list with one entry for each step")
    return {
        id: Node(entry.mapping() | {"choices": step["choices"].of(list, [])}, entry.path)
        for id, step, entry in zip(ids_of(steps), steps, entries, strict=False)
        if entry
    }


def ids_of(steps: list[Node]) -> list[str]:
    return [step["id"].of(str, "") or str(number) for number, step in enumerate(steps, 1)]


def record_for(entries: Mapping[str, Node], lesson: Lesson, index: int) -> Record | None:
    """The record for a step, or None if it has none or now asks for another kind of answer."""
    step, entry = lesson.steps[index], entries.get(lesson.ids[index])
    if entry is None:
        return None
    written, old = dict(entry.mapping()), entry["choices"].of(list, [])
    written.pop("choices", None)
    record = record_from_json(Node(written, entry.path), lesson, index)
    if record.answer is None:
        return record if step.goal else None
    if not (old and step.choices):
        return record if step.asks_number and not old else None
    return _same_choice(record.answer, old, step.choices)


def _same_choice(answer: float, old: list[object], new: tuple[str, ...]) -> Record | None:
    """The choice with the same text or, if it was only reworded, the one in the same place."""
    chosen = dict[float, object](enumerate(old)).get(answer)
    if chosen in new:
        return Record(new.index(chosen))
    reworded = chosen is not None and len(old) == len(new) and new[int(answer)] not in old
    return Record(int(answer)) if reworded else None
