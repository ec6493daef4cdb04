"""The desktop window. Qt is imported only when `launch` is called."""

import gc
from pathlib import Path

from explorer.scene.scene import Scene
from explorer.scene.sources import UndecidedFile
from explorer.ui.system import check_desktop, collection_paused


def launch(
    scene: Scene,
    path: Path | None = None,
    instant: bool = False,
    resume: bool = False,
    pending: UndecidedFile | None = None,
) -> None:
    """Open the window on a scene, which was read from the scene file or data file at `path`.

    With `resume`, unsaved work from before takes its place. A `pending` file is previewed.
    """
    check_desktop()  # before Qt is imported, which would abort with no useful message
    with collection_paused():  # garbage collection would take a tenth of the import's time
        from explorer.ui.application import run

        gc.freeze()  # or the next collection would scan all that was imported. Closing undoes it
    run(scene, path, instant, resume, pending)
