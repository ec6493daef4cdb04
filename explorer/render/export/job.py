"""An export is a generator, called a job, which the command line and the window both run."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

from explorer.models.fit import Progress
from explorer.models.fitting import one_blas_thread
from explorer.scene.formats.atomic import replacing

# A function that changes a widget. It must be called on the GUI thread before the job continues.
GuiCall: TypeAlias = Callable[[], None]
# A job may run on any thread, and may be cancelled at any yield.
Job: TypeAlias = Iterator[Progress | GuiCall]
# A job that also yields a file's content, piece by piece.
Encoding: TypeAlias = Iterator[Progress | GuiCall | bytes]


def saving(encoding: Encoding, path: Path) -> Job:
    """Collect an encoding's bytes and write them to `path`.

    The file is written only after the last yield, so a cancelled job leaves nothing behind.
    """
    pieces = []
    for each in encoding:
        if isinstance(each, bytes):
            pieces.append(each)
        else:
            yield each
    yield Progress("Saving")
    with replacing(path) as file:
        file.writelines(pieces)


def run_job(job: Job) -> None:
    """Run a job to its end on this thread, which must be the GUI thread if the job draws.

    Fields and studies make many small matrix products, which BLAS's threads would slow down.
    """
    with one_blas_thread():
        for each in job:
            if not isinstance(each, Progress):
                each()
