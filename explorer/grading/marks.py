"""The marks of a pile of files, and the CSV file that holds them."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from explorer.data.readers.parsing.cells import guarded
from explorer.notation import counted
from explorer.scene.formats.atomic import replacing
from explorer.scene.lessons.lesson import Lesson


@dataclass(frozen=True)
class Marks:
    """What one file earned."""

    file: str
    name: str = ""
    earned: tuple[int, ...] = ()  # the indices of the steps that it meets
    problem: str = ""


def asking_steps(lesson: Lesson) -> list[int]:
    return [index for index, step in enumerate(lesson.steps) if step.asks]


def row_of(marks: Marks, lesson: Lesson) -> dict[str, str | int]:
    steps = {f"step {index + 1}": int(index in marks.earned) for index in asking_steps(lesson)}
    total: dict[str, str | int] = {"total": len(marks.earned), "problem": marks.problem}
    return {"file": marks.file, "name": marks.name, **steps, **total}


def summary(pile: Sequence[Marks]) -> str:
    troubled = sum(bool(marks.problem) for marks in pile)
    problems = f" The problem column has a note on {troubled}." if troubled else ""
    return f"Marked {counted(len(pile), 'file')}.{problems}"


def save_marks(pile: Iterable[Marks], lesson: Lesson, path: Path) -> None:
    """No cell can run as a formula. The byte order mark makes Excel read the names as UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(row_of(Marks(""), lesson))
    for marks in pile:
        writer.writerow(guarded(str(cell)) for cell in row_of(marks, lesson).values())
    with replacing(path) as file:
        file.write(text.getvalue().encode("utf-8-sig", errors="backslashreplace"))
