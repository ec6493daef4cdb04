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
from explorer.render.export.offscreen import Offscreen, Size, Snapshot, channels

# The resolution of a standard screen. We record it times the picture's scale, so that a document
# places the picture at the size of its page however many pixels it has.
PIXELS_PER_METRE = 96 / 0.0254
# This PNG filter stores a row's difference from the row above, which is small in a smooth field.
UP_FILTER = 2


def encode(offscreen: Offscreen, snapshot: Snapshot, size: Size) -> Encoding:
    (width, height), scale = size, size[0] / snapshot.page.width()
    yield from offscreen.set_up(snapshot, scale)
    yield b"\x89PNG\r\n\x1a\n"
    yield _chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0))  # 8-bit RGB
    yield _chunk(b"pHYs", struct.pack(">2IB", *[round(PIXELS_PER_METRE * scale)] * 2, 1))
    stream, above, done = zlib.compressobj(), np.zeros((1, 3 * width), np.uint8), 0
    for band in offscreen.bands(size):
        rows = channels(band).reshape(-1, 3 * width)
        filtered = np.insert(np.diff(rows, axis=0, prepend=above), 0, UP_FILTER, axis=1)
        yield _chunk(b"IDAT", stream.compress(filtered.tobytes()))
        above, done = rows[-1:], done + len(rows)
        yield Progress("Painting", done / height)
    yield _chunk(b"IDAT", stream.flush()) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
