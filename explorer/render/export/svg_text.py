"""Qt's SVG, made fit for other programs and for computers that lack its typeface."""

import html
import re
from collections.abc import Iterator

from explorer.render.text import width_of
from explorer.render.theme import font

# No wider than the app's own typeface, so that words set in them do not collide.
OTHER_TYPEFACES = "Helvetica, Arial, sans-serif"
# Bytes tidied at one go: few enough that other threads never wait long.
BLOCK = 200_000

# No name can match these, since its quotes and angle brackets are escaped.
FAMILY = re.compile(r'font-family="[^"]*"')
EMPTY_GROUP = re.compile(r"<g [^>]*>\s*</g>\s*")
RUN = re.compile(r'(<text [^>]*? x=")([^"]*)("[^>]*font-size="(\d+)"[^>]*>)([^<]*)</text>\n')
RUNS = re.compile(f"(?:{RUN.pattern}){{2,}}")
# Characters that a name may hold, but XML may not.
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def tidied(document: bytes) -> Iterator[bytes]:
    family, start = f'font-family="{font().families()[0]}, {OTHER_TYPEFACES}"', 0
    while start < len(document):
        end = document.find(b"<path", start + BLOCK)
        end = len(document) if end < 0 else end
        text = RUNS.sub(_joined, EMPTY_GROUP.sub("", document[start:end].decode()))
        yield NOT_XML.sub(" ", FAMILY.sub(family, text)).encode()
        start = end


def _joined(runs: re.Match[str]) -> str:
    """Qt places Latin and Greek apart, so in another typeface a line's pieces would overlap."""
    lines: list[str] = []
    style, reached = None, 0.0
    for before, x, after, size, words in RUN.findall(runs[0]):
        if style == (before, after) and abs(float(x) - reached) < 1:
            lines[-1] += words
        else:
            lines.append(before + x + after + words)
        bold = 'font-weight="400"' not in after
        style, reached = (before, after), float(x) + width_of(html.unescape(words), int(size), bold)
    return "".join(f"{line}</text>\n" for line in lines)
