"""Checks that Qt can be loaded, since it aborts without saying what is wrong or what to install.

packaging/run.py loads this file before anything is installed, so it has only standard imports.
"""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

# Each library, and the Debian package that holds it. These are needed even with no display.
FOR_DRAWING = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
WITHOUT_A_WINDOW = "`ml-explorer fit` and `ml-explorer export` need none."
OTHER_QT = (
    "This Python has already loaded PyQt6, which cannot share a process with the PySide6 that ML "
    'Explorer draws with. Restart Python, and run os.environ["QT_API"] = "pyside6" before '
    "matplotlib or %gui qt chooses a Qt library."
)


def missing(libraries: Mapping[str, str]) -> dict[str, str]:
    """The libraries that cannot be loaded. On other systems than Linux, Qt brings its own."""
    on_linux = sys.platform == "linux"
    return {name: package for name, package in libraries.items() if on_linux and not _loads(name)}


def advice(absent: Mapping[str, str]) -> str:
    return (
        f"Qt needs these system libraries: {', '.join(absent)}.\n"
        f"On Debian and Ubuntu: sudo apt-get install {' '.join(absent.values())}"
    )


def check_drawing() -> None:
    """Call it before importing Qt to export a picture."""
    if "PyQt6" in sys.modules:
        raise _refusal(OTHER_QT)
    if absent := missing(FOR_DRAWING):
        raise _refusal(advice(absent))


def check_desktop() -> None:
    """Call it before importing Qt to open a window."""
    wayland = os.environ.get("WAYLAND_DISPLAY")
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if wayland else "xcb")
    if sys.platform != "linux" or platform != "xcb":
        return check_drawing()
    if not (display := os.environ.get("DISPLAY")):
        raise _refusal(f"There is no display to open the window on. {WITHOUT_A_WINDOW}")
    if absent := missing(FOR_DRAWING | FOR_X11):
        raise _refusal(advice(absent))
    if not _display_answers():
        raise _refusal(f"The display {display} cannot be opened. {WITHOUT_A_WINDOW}")
    return check_drawing()


@contextmanager
def collection_paused() -> Iterator[None]:
    """Turn automatic garbage collection off within the block."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _display_answers() -> bool:
    """The connection stays open, because an X server restarts when its last client leaves."""
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def _refusal(message: str) -> Exception:
    from explorer.errors import ExplorerError

    return ExplorerError(message)
