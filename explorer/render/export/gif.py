"""Exports a run or a sweep as an animated GIF. Each frame holds only the pixels that changed.

Pillow compresses the frames, but we hand them to it one at a time. Its `save(save_all=True)` keeps
every frame in memory and cannot be cancelled while it writes. At 2400×1800 that more than doubles
the app's peak memory, and the excess grows with the number of pixels.
"""

import numpy as np
from PIL import GifImagePlugin, Image

from explorer.arrays import Array
from explorer.models.fit import Progress
from explorer.render.export.film import film, painting, pixels_of
from explorer.render.export.job import Encoding
from explorer.render.export.offscreen import Offscreen, Snapshot, channels
from explorer.render.export.options import Size
from explorer.render.theme import Theme

SAMPLES = 5  # how many frames the palette is chosen from
TRANSPARENT = 255  # the palette's last entry, which lets the frame before show through
DO_NOT_DISPOSE = 1  # the GIF disposal method that leaves a frame in place under the next


def encode(offscreen: Offscreen, snapshot: Snapshot, size: Size) -> Encoding:
    shots = yield from film(offscreen, snapshot)
    samples, page = [], (round(snapshot.page.width()), round(snapshot.page.height()))
    for index in np.unique(np.linspace(0, len(shots) - 1, SAMPLES, dtype=int)):
        yield Progress("Choosing colours", 0)
        samples.append((yield from pixels_of(offscreen, shots[index], page)))
    palette = Palette(np.concatenate(samples), snapshot.theme)
    screen = Image.new("P", size)
    screen.putpalette(palette.entries.tobytes() + bytes(3 * (256 - len(palette.entries))))
    yield from GifImagePlugin.getheader(screen, info={"loop": 0})[0]
    before = np.full(size[::-1], TRANSPARENT, np.uint8)
    for index, shot in enumerate(shots):
        yield painting(index, shots)
        now = palette.nearest((yield from pixels_of(offscreen, shot, size)))
        yield _frame(now, before, shot.milliseconds)
        before = now
    yield b";"  # the trailer that ends a GIF


class Palette:
    """One palette for all frames, so that nothing flickers. It has the theme's exact colours."""

    def __init__(self, sample: Array, theme: Theme) -> None:
        exact = np.unique([int(name[1:], 16) for name in (*theme.inks.values(), *theme.classes)])
        # Weight each colour by the square root of its area, so that the antialiased edges of
        # letters and markers get enough entries.
        found, areas = np.unique(sample, return_counts=True)
        weighted = Image.fromarray(channels(np.repeat(found, np.sqrt(areas).astype(int)))[None])
        others = np.reshape(weighted.quantize(TRANSPARENT - len(exact)).getpalette() or [], (-1, 3))
        self.entries = np.vstack([channels(exact), others[: TRANSPARENT - len(exact)]]).astype(
            np.uint8
        )
        self._known = np.full(2**24, TRANSPARENT, np.uint8)

    def nearest(self, colours: Array) -> Array:
        """The index of each colour's nearest entry. Pillow's rough search turns white grey."""
        new = np.unique(colours[self._known[colours] == TRANSPARENT])
        entries = self.entries.astype(np.float32)
        distances = (entries**2).sum(axis=1) - 2 * channels(new).astype(np.float32) @ entries.T
        self._known[new] = distances.argmin(axis=1)
        return self._known[colours]


def _frame(now: Array, before: Array, delay: int) -> bytes:
    """Encode the smallest rectangle that holds all the pixels that have changed."""
    patch = Image.fromarray(np.where(now == before, np.uint8(TRANSPARENT), now))
    left, top, right, bottom = Image.fromarray(now != before).getbbox() or (0, 0, 1, 1)
    options = {"duration": delay, "transparency": TRANSPARENT, "disposal": DO_NOT_DISPOSE}
    patch = patch.crop((left, top, right, bottom))
    return b"".join(GifImagePlugin.getdata(patch, (left, top), **options))
