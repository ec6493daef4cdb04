"""The table of picture formats, and an easel for drawing them with no window."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from explorer.render.export import gif, png, vector
from explorer.render.export.job import Encoding
from explorer.render.export.offscreen import PAGE, Offscreen, Size, Snapshot


@dataclass(frozen=True)
class PictureFormat:
    title: str
    note: str
    encode: Callable[[Offscreen, Snapshot, Size], Encoding]
    scale: int = 1  # of its usual size to the page
    moves: bool = False  # it shows the whole run

    @property
    def usual_size(self) -> Size:
        return PAGE[0] * self.scale, PAGE[1] * self.scale


PICTURES = {
    ".png": PictureFormat("PNG", "Pixels, for a slide or a web page.", png.encode, scale=2),
    ".svg": PictureFormat("SVG", "Shapes and text that stay sharp and can be edited.", vector.svg),
    ".pdf": PictureFormat("PDF", "Shapes and text, with the font inside, for a paper.", vector.pdf),
    ".gif": PictureFormat("GIF", "The run from its start, in a loop.", gif.encode, moves=True),
}


@contextmanager
def temporary_offscreen() -> Iterator[Offscreen]:
    """On the GUI thread. If there is no application yet, one is made that needs no display."""
    if not QApplication.instance():
        # A desktop's own theme may insist on a display.
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)
        QApplication(["ml-explorer", "-platform", "offscreen"])
    offscreen = Offscreen()
    try:
        yield offscreen
    finally:
        delete(offscreen.view)
