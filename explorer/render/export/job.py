"""The one form of an export, which the command line and the window both follow."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

from explorer.models.fit import Progress
from explorer.scene.formats.atomic import replacing

# Something that changes a widget. It must be called on the GUI thread before the job goes on.
GuiCall: TypeAlias = Callable[[], None]
# A job may run on any thread, and may be dropped at any yield.
Job: TypeAlias = Iterator[Progress | GuiCall]
# A job that also yields a file's content, piece by piece.
Encoding: TypeAlias = Iterator[Progress | GuiCall | bytes]


def saving(encoding: Encoding, path: Path) -> Job:
    """The disk is touched only after the last yield, so a dropped job leaves nothing behind."""
    pieces = []
    for each in encoding:
        if isinstance(each, bytes):
            pieces.append(each)
        else:
            yield each
    yield Progress("Saving")
    with replacing(path) as file:
        file.writelines(pieces)


def carry_out(job: Job) -> None:
    """To its end, on this thread."""
    for each in job:
        if not isinstance(each, Progress):
            each()
