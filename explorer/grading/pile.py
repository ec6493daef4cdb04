"""Marks a pile of files in another process, which is replaced if a file hangs or crashes it."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import cast

from explorer.errors import DataError, ExplorerError
from explorer.grading.marks import Marks, asking_steps
from explorer.models.settings import Number
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.scene.formats import scene_file
from explorer.scene.formats.overwriting import is_same_file
from explorer.scene.lessons.handout import check_goals
from explorer.scene.lessons.lesson import Lesson
from explorer.scene.lessons.marking import Marker
from explorer.scene.lessons.steps import begun
from explorer.scene.scene import Scene

TIME_LIMIT = Number(
    "time-limit",
    label="time limit",
    default=20.0,
    span=(1, 600),
    bounds=(0.1, 86_400),
    help="The most seconds to spend on one file.",
)
START_SECONDS = 120.0
POLL_SECONDS = 0.1  # how soon marking can be cancelled


def master_lesson(scene: Scene) -> Lesson:
    """The scene's lesson, if files can be marked against it."""
    lesson = scene.lesson
    if not (lesson and asking_steps(lesson)):
        raise DataError("The master has no step that asks anything. Use the teacher's lesson.")
    questions = [step for step in lesson.steps if step.asks and not step.goal]
    if questions and all(step.answer is None for step in questions):
        raise DataError("The master has no answers, so it is a handout. Use the teacher's lesson.")
    check_goals(lesson, Marker(SETTINGS, PLOTS))
    return lesson


def check_not_input(output: Path, inputs: Iterable[Path]) -> None:
    """A scene file is refused too: `-o *.mlscene` would otherwise replace the first of them."""
    if output.suffix.lower() == scene_file.SUFFIX or any(
        is_same_file(output, each) for each in inputs
    ):
        raise DataError(
            f"The marks were not saved: {output.name} is a scene or one of the files to mark. "
            "Choose another name, such as marks.csv."
        )


def mark_pile(
    lesson: Lesson, paths: Iterable[Path], time_limit: object = None
) -> Iterator[Marks | None]:
    """Yields each file's marks in order, and None while waiting, so that the caller can stop."""
    given = TIME_LIMIT.default if time_limit is None else time_limit
    seconds = cast(float, TIME_LIMIT.parse(given))
    master, process = scene_file.dumps(begun(lesson)), None
    try:
        for path in paths:
            if process is None:
                process = _Process()
                try:
                    yield from process.ask(master, START_SECONDS)
                except (TimeoutError, EOFError):
                    raise ExplorerError("The process that marks the files did not start.") from None
            marks = Marks("")
            try:
                for answer in process.ask(str(path.absolute()), seconds):
                    marks = answer or marks
                    yield None
            except (TimeoutError, EOFError) as error:
                process.end()
                process = None
                slow = isinstance(error, TimeoutError)
                why = (
                    f"took more than {seconds:g} s"
                    if slow
                    else "failed, perhaps for lack of memory"
                )
                marks = replace(marks, problem=f"{marks.problem} Marking it {why}.".strip())
            yield replace(marks, file=str(path))
    finally:
        if process:
            process.end()


class _Process:
    def __init__(self) -> None:
        bundled = getattr(sys, "frozen", False)  # then the executable is ml-explorer itself
        # Python imports from the working folder, so that must not be one with students' files.
        self._process = subprocess.Popen(
            [sys.executable, *([] if bundled else ["-m", "explorer"]), "grade-worker"],
            cwd=Path(__file__).parents[2],
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def ask(self, request: str, seconds: float) -> Iterator[Marks | None]:
        """Yields the answers, and None while waiting. EOFError means that the process has died."""
        assert self._process.stdin
        with suppress(OSError):  # the reader reports the death
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            try:
                line = self._lines.get(timeout=POLL_SECONDS)
            except Empty:
                yield None
                continue
            if not line.endswith(b"\n"):
                raise EOFError
            if (answer := json.loads(line)) is None:
                return
            yield Marks(**answer | {"earned": tuple(answer["earned"])})
        raise TimeoutError

    def end(self) -> None:
        self._process.kill()
        self._reader.join()
        with suppress(OSError), self._process:  # closes the pipes, and waits
            pass

    def _read(self) -> None:
        assert self._process.stdout
        for line in self._process.stdout:
            self._lines.put(line)
        self._lines.put(b"")
