"""The picture formats, and a way to draw them when there is no window."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace

from PySide6.QtCore import QSizeF
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from explorer.errors import SettingError
from explorer.render.export import gif, png, vector, web_page
from explorer.render.export.job import Encoding
from explorer.render.export.offscreen import Offscreen, Snapshot
from explorer.render.export.options import PAGE, SCREEN_DPI, PictureOptions, Size
from explorer.render.text import width_of, wrapped_size
from explorer.render.theme import font, typefaces
from explorer.render.typesetting.math_text import lay_out

# On Windows, the offscreen platform sees none of the system's fonts, which text such as Chinese
# needs. The usual platform there needs no display.
PLATFORM = "windows" if sys.platform == "win32" else "offscreen"


@dataclass(frozen=True)
class PictureFormat:
    title: str
    note: str
    encode: Callable[[Offscreen, Snapshot, Size], Encoding]
    scale: int = 1  # its usual size, as a multiple of the page's
    moves: bool = False  # it is an animation of the whole run
    sweeps: bool = False  # it can hold a frame for each value of a sweep
    print_dpi: float = SCREEN_DPI  # its usual resolution, when its size is in mm, cm or in
    opaque: bool = False  # it cannot have a transparent background

    def sized(
        self, snapshot: Snapshot, options: PictureOptions, like: Size = PAGE
    ) -> tuple[Snapshot, Size]:
        """The arguments for `encode` that give the picture that these options ask for.

        Where the options leave it open, the page has about the area of `like`.
        """
        if options.transparent and self.opaque:
            raise SettingError(f"A {self.title} cannot be transparent. Use PNG, SVG or PDF.")
        page, pixels, inches = options.geometry(self.scale, self.print_dpi, like)
        changed = replace(
            snapshot, page=QSizeF(*page), inches=inches, transparent=options.transparent
        )
        return changed, pixels


PICTURES = {
    ".png": PictureFormat(
        "PNG", "Pixels, for a slide or a web page.", png.encode, scale=2, print_dpi=300
    ),
    ".svg": PictureFormat("SVG", "Shapes and text that stay sharp and can be edited.", vector.svg),
    ".pdf": PictureFormat(
        "PDF", "Shapes and text, with the font inside, for a paper.", vector.pdf, sweeps=True
    ),
    ".gif": PictureFormat(
        "GIF",
        "An animation that plays in a loop.",
        gif.encode,
        moves=True,
        sweeps=True,
        opaque=True,
    ),
    ".html": PictureFormat(
        "Web page",
        "One file with a slider and a play button.",
        web_page.encode,
        scale=2,
        moves=True,
        sweeps=True,
        print_dpi=2 * SCREEN_DPI,
        opaque=True,
    ),
}


@contextmanager
def temporary_offscreen() -> Iterator[Offscreen]:
    """An `Offscreen` for the length of a `with` block, which must be on the GUI thread.

    If there is no Qt application, one that needs no display runs for that long.
    """
    with nullcontext() if QApplication.instance() else _application_without_display():
        offscreen = Offscreen()
        try:
            yield offscreen
        finally:
            delete(offscreen.view)


@contextmanager
def _application_without_display() -> Iterator[None]:
    """It is shut down afterwards, or a window opened later in this process would be invisible."""
    desktop_theme = os.environ.pop("QT_QPA_PLATFORMTHEME", None)  # it may need a display to load
    application = QApplication(["ml-explorer", "-platform", PLATFORM])
    if desktop_theme is not None:
        os.environ["QT_QPA_PLATFORMTHEME"] = desktop_theme
    try:
        yield
    finally:
        application.shutdown()
        for measured in typefaces, font, width_of, wrapped_size, lay_out:  # fonts end with it
            measured.cache_clear()
