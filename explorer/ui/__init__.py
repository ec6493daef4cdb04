"""The window."""

import gc
from pathlib import Path

from explorer.scene.scene import Scene
from explorer.ui.system import check_desktop


def launch(
    scene: Scene, path: Path | None = None, instant: bool = False, resume: bool = False
) -> None:
    """Open the window on a scene, which was read from the scene file or data file at `path`.

    With `resume`, unsaved work from before takes its place.
    """
    check_desktop()  # before Qt is imported, which would abort with no useful word
    collecting = gc.isenabled()
    gc.disable()  # a tenth of the import's time would go on looking for garbage
    from explorer.ui.application import run

    if collecting:
        gc.enable()
    run(scene, path, instant, resume)
