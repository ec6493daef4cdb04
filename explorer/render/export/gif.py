"""The run as a GIF, a frame at a time. Each holds only the pixels that changed."""

from collections import Counter
from collections.abc import Generator
from dataclasses import replace

import numpy as np
from PIL import GifImagePlugin, Image

from explorer.arrays import Array
from explorer.models.fit import Fit, Progress
from explorer.plots.pace import duration, step_at
from explorer.render.export.job import Encoding, GuiCall
from explorer.render.export.offscreen import Offscreen, Size, Snapshot, channels, studied
from explorer.render.theme import Theme

# Milliseconds. A GIF counts in hundredths of a second.
TICK, FIRST_REST, LAST_REST = 80, 500, 2000
# The timeline's pace is quickened where the run would take longer, to keep the file small.
LONGEST_RUN = 4500
PATIENCE = 8.0  # the frames' time that one field may take
SAMPLES = 5  # frames that the palette is chosen from
CLEAR = 255  # the palette's last entry: "as in the frame before"
KEEP = 1  # the disposal that leaves a frame under the next


def pace(count: int) -> dict[int, int]:
    """Which of so many recorded steps to show, and for how long."""
    seconds = duration(count)
    ticks = min(1000 * seconds, LONGEST_RUN) // TICK
    shown = Counter(step_at(moment) for moment in np.linspace(0, seconds, int(ticks) + 1))
    durations = {index: TICK * repeats for index, repeats in shown.items()}
    return durations | {0: max(durations[0], FIRST_REST)} | {count - 1: LAST_REST}


def encode(offscreen: Offscreen, snapshot: Snapshot, size: Size) -> Encoding:
    snapshot = yield from studied(snapshot)
    fit = snapshot.frame.result
    moves = isinstance(fit, Fit) and snapshot.plot.follows_step
    durations = pace(len(snapshot.frame.fit.steps)) if moves else {-1: LAST_REST}

    def paint(at: int, size: Size) -> Generator[Progress | GuiCall, None, Array]:
        moment = replace(snapshot, frame=replace(snapshot.frame, at=at))
        yield from offscreen.set_up(moment, size[0] / snapshot.page.width(), PATIENCE)
        return np.concatenate(list(offscreen.bands(size)))

    samples, page = [], snapshot.page.toSize()
    for at in np.unique(np.quantile(list(durations), np.linspace(0, 1, SAMPLES), method="lower")):
        yield Progress("Choosing colours", 0)
        samples.append((yield from paint(int(at), (page.width(), page.height()))))
    palette = Palette(np.concatenate(samples), snapshot.theme)
    screen = Image.new("P", size)
    screen.putpalette(palette.entries.tobytes() + bytes(3 * (256 - len(palette.entries))))
    yield from GifImagePlugin.getheader(screen, info={"loop": 0})[0]
    before = np.full(size[::-1], CLEAR, np.uint8)
    for number, (at, rest) in enumerate(durations.items()):
        yield Progress(f"Painting frame {number + 1} of {len(durations)}", number / len(durations))
        now = palette.nearest((yield from paint(at, size)))
        yield _frame(now, before, rest)
        before = now
    yield b";"


class Palette:
    """One for all frames, so that nothing flickers. The theme's own colours are in it exactly."""

    def __init__(self, sample: Array, theme: Theme) -> None:
        own = np.unique([int(name[1:], 16) for name in (*theme.inks.values(), *theme.classes)])
        # By the root of its area, so that the rims of letters and markers get their share.
        found, areas = np.unique(sample, return_counts=True)
        weighted = Image.fromarray(channels(np.repeat(found, np.sqrt(areas).astype(int)))[None])
        others = np.reshape(weighted.quantize(CLEAR - len(own)).getpalette() or [], (-1, 3))
        self.entries = np.vstack([channels(own), others[: CLEAR - len(own)]]).astype(np.uint8)
        self._known = np.full(2**24, CLEAR, np.uint8)

    def nearest(self, colours: Array) -> Array:
        """Pillow's own search is approximate: it would turn white paper grey."""
        new = np.unique(colours[self._known[colours] == CLEAR])
        entries = self.entries.astype(np.float32)
        gaps = (entries**2).sum(axis=1) - 2 * channels(new).astype(np.float32) @ entries.T
        self._known[new] = gaps.argmin(axis=1)
        return self._known[colours]


def _frame(now: Array, before: Array, rest: int) -> bytes:
    patch = Image.fromarray(np.where(now == before, np.uint8(CLEAR), now))
    left, top, right, bottom = Image.fromarray(now != before).getbbox() or (0, 0, 1, 1)
    options = {"duration": rest, "transparency": CLEAR, "disposal": KEEP}
    patch = patch.crop((left, top, right, bottom))
    return b"".join(GifImagePlugin.getdata(patch, (left, top), **options))
