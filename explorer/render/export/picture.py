"""The picture formats, and a way to draw them when there is no window."""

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
    scale: int = 1  # its usual size, as a multiple of the page's
    moves: bool = False  # it is an animation of the whole run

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
    """An `Offscreen` for the length of a `with` block, which must be on the GUI thread.

    If there is no Qt application yet, this starts one that needs no display.
    """
    if not QApplication.instance():
        # A desktop's platform theme may fail to load without a display.
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)
        QApplication(["ml-explorer", "-platform", "offscreen"])
    offscreen = Offscreen()
    try:
        yield offscreen
    finally:
        delete(offscreen.view)
