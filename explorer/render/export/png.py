"""PNG, painted and compressed a band at a time: 10,000 pixels square is never in memory at once."""

import struct
import zlib

import numpy as np

from explorer.models.fit import Progress
from explorer.render.export.job import Encoding
from explorer.render.export.offscreen import Offscreen, Size, Snapshot, channels

# Of a screen. With it, a document places a picture of any size at the size of its page.
PIXELS_A_METRE = 96 / 0.0254
# A row is stored as its difference from the row above, which is small in a smooth field.
UP = 2


def encode(offscreen: Offscreen, snapshot: Snapshot, size: Size) -> Encoding:
    (width, height), scale = size, size[0] / snapshot.page.width()
    yield from offscreen.set_up(snapshot, scale)
    yield b"\x89PNG\r\n\x1a\n"
    yield _chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0))  # 8-bit RGB
    yield _chunk(b"pHYs", struct.pack(">2IB", *[round(PIXELS_A_METRE * scale)] * 2, 1))
    stream, above, done = zlib.compressobj(), np.zeros((1, 3 * width), np.uint8), 0
    for band in offscreen.bands(size):
        rows = channels(band).reshape(-1, 3 * width)
        filtered = np.insert(np.diff(rows, axis=0, prepend=above), 0, UP, axis=1)
        yield _chunk(b"IDAT", stream.compress(filtered.tobytes()))
        above, done = rows[-1:], done + len(rows)
        yield Progress("Painting", done / height)
    yield _chunk(b"IDAT", stream.flush()) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
