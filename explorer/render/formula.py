"""LaTeX as vector drawings."""

import threading
from functools import lru_cache

from PySide6.QtCore import QByteArray
from PySide6.QtSvg import QSvgRenderer

_typesetting = threading.Lock()  # ziamath's fonts are read through one shared file position


@lru_cache(maxsize=256)
def typeset(latex: str, size: float = 15.0, inline: bool = False) -> str:
    """SVG in black. It takes 10 to 30 ms, and the first call far longer: keep it off the GUI."""
    with _typesetting:
        import ziamath

        ziamath.config.svg2 = False  # Qt's SVG has no <symbol>
        return ziamath.Latex(latex, size=size, color="black", inline=inline).svg()


def renderer(svg: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(svg.replace('"black"', f'"{colour}"').encode()))
