"""Typesets LaTeX formulas as SVG."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QByteArray
from PySide6.QtSvg import QSvgRenderer

_typesetting = threading.Lock()  # ziamath is not thread-safe: its fonts share a file position


@contextmanager
def typesetting() -> Iterator[Any]:
    """Gives the ziamath module, to one thread at a time."""
    with _typesetting:
        import ziamath

        ziamath.config.svg2 = False  # Qt cannot draw SVG 2's <symbol> elements
        yield ziamath


@lru_cache(maxsize=256)
def typeset(latex: str, size: float = 15.0, inline: bool = False) -> str:
    """The formula as black SVG.

    This takes 10 to 30 ms, and far longer the first time, so do not call it on the GUI thread.
    """
    with typesetting() as ziamath:
        return str(ziamath.Latex(latex, size=size, color="black", inline=inline).svg())


def renderer(svg: str, colour: str) -> QSvgRenderer:
    """A renderer that draws the result of `typeset` in this colour."""
    return QSvgRenderer(QByteArray(svg.replace('"black"', f'"{colour}"').encode()))
