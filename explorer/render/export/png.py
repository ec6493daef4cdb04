"""Exports a PNG, which is painted and compressed one band of rows at a time.

Qt and Pillow can only write a whole image in one call. At the usual size that is as good. At 10,000
pixels square it takes about 350 MB more, and seconds in which the export can neither show progress
nor be cancelled. So we write the few PNG chunks ourselves.
"""

import struct
import zlib

import numpy as np

from explorer.models.fit import Progress
from explorer.render.export.job import Encoding
from explorer.render.export.offscreen import Offscreen, Snapshot, channels
from explorer.render.export.options import SCREEN_DPI, Size

METRES_PER_INCH = 0.0254
RGB, RGBA = 2, 6  # colour types
# This PNG filter stores a row's difference from the row above, which is small in a smooth field.
UP_FILTER = 2


def encode(offscreen: Offscreen, snapshot: Snapshot, size: Size) -> Encoding:
    (width, height), scale = size, size[0] / snapshot.page.width()
    yield from offscreen.set_up(snapshot, scale)
    # We record the resolution, so that a document gives the picture its intended size.
    dpi = max(size) / max(snapshot.inches) if snapshot.inches else SCREEN_DPI * scale
    alpha = snapshot.transparent
    row_bytes = (4 if alpha else 3) * width
    yield b"\x89PNG\r\n\x1a\n"
    yield _chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, RGBA if alpha else RGB, 0, 0, 0))
    yield _chunk(b"pHYs", struct.pack(">2IB", *[round(dpi / METRES_PER_INCH)] * 2, 1))
    stream, above, done = zlib.compressobj(), np.zeros((1, row_bytes), np.uint8), 0
    for band in offscreen.bands(size):
        rows = channels(band, alpha).reshape(-1, row_bytes)
        filtered = np.insert(np.diff(rows, axis=0, prepend=above), 0, UP_FILTER, axis=1)
        yield _chunk(b"IDAT", stream.compress(filtered.tobytes()))
        above, done = rows[-1:], done + len(rows)
        yield Progress("Painting", done / height)
    yield _chunk(b"IDAT", stream.flush()) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
