"""The process that reads and marks students' files, so that one can be stopped at any point.

It reads lines of JSON: the master's text, then a path for each file. It answers the first with
`null`, and each path with the `Marks` so far as they grow, and then `null`.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from unicodedata import category

from explorer.data.readers.options import read_bytes
from explorer.errors import DataError, ExplorerError
from explorer.grading.marks import Marks, asking_steps
from explorer.plots.catalogue import PLOTS, SETTINGS, checked
from explorer.scene.formats import scene_file
from explorer.scene.formats.work_by_id import entries_by_id, ids_of, outline, record_for
from explorer.scene.lessons.lesson import Lesson, Record
from explorer.scene.lessons.marking import Marker

MARKER = Marker(SETTINGS, PLOTS)
# A file may be this much larger than a copy of the master for every step.
SPARE_BYTES = 20 * 10**6
MOST_MEMORY = 4 * 2**30  # bytes
LONGEST_NAME, LONGEST_PROBLEM = 200, 500


def mark_file(path: Path, lesson: Lesson, most_bytes: int) -> Iterator[Marks]:
    """Yields the marks so far. The file's lesson only says which step each answer was for."""
    marks = Marks(str(path))
    try:
        if path.exists() and not path.is_file():
            raise DataError("It is not a file.")
        if path.exists() and path.stat().st_size > most_bytes:
            raise DataError(f"It is larger than the limit of {most_bytes // 10**6} MB.")
        root = scene_file.parsed(read_bytes(path), path.name)
        if not root["work"]:
            raise DataError("It holds no work.")
        name = root["work"]["name"].of(str, "")[:LONGEST_NAME]
        yield (marks := replace(marks, name=_printable(name)))
        if root["lesson"]["title"].of(str, lesson.title) != lesson.title:
            yield (marks := _noted(marks, "Its lesson has another title."))
        steps = root["lesson"]["steps"].items() or outline(lesson)
        entries, had = entries_by_id(root["work"], steps), set(ids_of(steps))
        if had.isdisjoint(lesson.ids):
            raise DataError("It has none of this lesson's steps.")
    except ExplorerError as error:
        yield _noted(marks, str(error))
        return
    # Questions come first, so that a fit that takes too long does not cost their marks.
    for index in sorted(asking_steps(lesson), key=lambda each: bool(lesson.steps[each].goal)):
        try:
            if lesson.ids[index] not in had:
                raise DataError("It is not in this file's lesson.")
            record = record_for(entries, lesson, index)
            if record and (broken := MARKER.broken_rule(lesson, index, record)):
                raise DataError(broken)
            if MARKER.meets(lesson, index, record):
                marks = replace(marks, earned=(*marks.earned, index))
        except ExplorerError as error:
            marks = _noted(marks, f"Step {index + 1}: {error}")
        yield marks


def _noted(marks: Marks, problem: str) -> Marks:
    return replace(marks, problem=_printable(f"{marks.problem} {problem}"[:LONGEST_PROBLEM]))


def _printable(text: str) -> str:
    """The text on one line, with no control characters that could act on a terminal."""
    return " ".join("".join(" " if category(each) == "Cc" else each for each in text).split())


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if hard == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, hard))


def _warm_up(lesson: Lesson) -> None:
    """Fit each goal's own scene, so that no file's time goes on importing and compiling solvers."""
    for index in asking_steps(lesson):
        MARKER.meets(lesson, index, Record())


def _send(marks: Marks | None) -> None:
    print(json.dumps(marks and asdict(marks)), flush=True)


def main() -> None:
    _limit_memory()
    master = json.loads(sys.stdin.readline())
    lesson = checked(scene_file.loads(master)).lesson
    assert lesson
    most_bytes = SPARE_BYTES + len(master) * (len(lesson.steps) + 1)
    _warm_up(lesson)
    _send(None)
    for line in sys.stdin:
        for marks in mark_file(Path(json.loads(line)), lesson, most_bytes):
            _send(marks)
        _send(None)
