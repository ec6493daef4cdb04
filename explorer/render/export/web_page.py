"""Exports a run or a sweep as one HTML file, with a slider and a play button.

The frames are WebP images inside the file. As SVG they would take several times the space.
"""

import base64
import html
import io
from importlib.resources import files
from string import Template

from PIL import Image, ImageOps

from explorer.plots.figure import Ink
from explorer.render.export.film import Shot, film, painting, pixels_of, title_of
from explorer.render.export.job import Encoding
from explorer.render.export.offscreen import Offscreen, Snapshot, channels
from explorer.render.export.options import SCREEN_DPI, Size
from explorer.render.theme import DARK

# A frame is stored at the first of these grades that fits the budget, which keeps 30 frames of the
# usual size under 3 MB in base 64. A grade is a share of the picture's width, and a WebP quality.
GRADES = (1, 88), (1, 75), (1, 55), (1, 35), (0.75, 45), (0.62, 40), (0.5, 35), (0.5, 15)
BYTES_PER_PIXEL = 0.038
LEAST_BUDGET = 70_000  # bytes, so that a small picture stays sharp
EFFORT = 2  # of 6, where more is slower


def encode(offscreen: Offscreen, snapshot: Snapshot, size: Size) -> Encoding:
    shots = yield from film(offscreen, snapshot)
    images, grade = [], 0
    for index, shot in enumerate(shots):
        yield painting(index, shots)
        picture = Image.fromarray(channels((yield from pixels_of(offscreen, shot, size))))
        content, grade = _compressed(picture, grade)  # the frame before was much alike
        images.append(_image(content, shot, offscreen.view.figure.title, size, index == 0))
    yield _page(snapshot, shots, title_of(offscreen, shots[-1]), images).encode(errors="replace")


def _compressed(picture: Image.Image, first: int) -> tuple[bytes, int]:
    """The picture as WebP, and the index of its grade, which is not below `first`."""
    for index in range(first, len(GRADES)):
        share, quality = GRADES[index]
        scaled = ImageOps.scale(picture, share, Image.Resampling.LANCZOS)
        scaled.save(buffer := io.BytesIO(), "WEBP", quality=quality, method=EFFORT)
        if buffer.tell() <= max(BYTES_PER_PIXEL * picture.width * picture.height, LEAST_BUDGET):
            break
    return buffer.getvalue(), index


def _image(content: bytes, shot: Shot, title: str, size: Size, shown: bool) -> str:
    return (
        f'<img alt="{html.escape(title)}" data-label="{html.escape(shot.snapshot.stamp)}" '
        f'data-time="{shot.milliseconds}" width="{size[0]}" height="{size[1]}" decoding="sync" '
        f'src="data:image/webp;base64,{base64.b64encode(content).decode()}"'
        f"{'' if shown else ' hidden'}>"
    )


def _page(snapshot: Snapshot, shots: list[Shot], title: str, images: list[str]) -> str:
    theme, page = snapshot.theme, snapshot.page
    width = snapshot.inches[0] * SCREEN_DPI if snapshot.inches else page.width()
    words = {
        "title": title,
        "slider": snapshot.sweep.title if snapshot.sweep else "step",
        "label_width": max(len(shot.snapshot.stamp) for shot in shots),
        "last": len(shots) - 1,
        "width": round(width),
        "shape": f"{page.width() / page.height():.4f}",
        "scheme": "dark" if theme is DARK else "light",
        "window": theme.window,
        "border": theme.border,
        **{ink.value: theme.inks[ink] for ink in Ink},
    }
    template = (files("explorer.resources") / "templates" / "player.html").read_text("utf-8")
    escaped = {name: html.escape(str(value)) for name, value in words.items()}
    return Template(template).substitute(escaped, frames="\n".join(images))
