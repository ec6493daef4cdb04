"""Tidies the SVG that Qt writes, so that it works in other programs and without our font."""

import html
import re
from collections.abc import Iterator

from explorer.render.text import width_of
from explorer.render.theme import font

# These are no wider than the app's own typeface, so labels set in them do not overlap.
OTHER_TYPEFACES = "Helvetica, Arial, sans-serif"
# The document is processed in blocks, so that other threads never wait long for the GIL.
BLOCK_BYTES = 200_000

# The user's text cannot match these patterns, since Qt escapes its quotes and angle brackets.
FAMILY = re.compile(r'font-family="[^"]*"')
EMPTY_GROUP = re.compile(r"<g [^>]*>\s*</g>\s*")
RUN = re.compile(r'(<text [^>]*? x=")([^"]*)("[^>]*font-size="(\d+)"[^>]*>)([^<]*)</text>\n')
RUNS = re.compile(f"(?:{RUN.pattern}){{2,}}")
# Characters that the user's text may hold, but that XML does not allow.
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def tidied(document: bytes) -> Iterator[bytes]:
    family, start = f'font-family="{font().families()[0]}, {OTHER_TYPEFACES}"', 0
    while start < len(document):
        end = document.find(b"<path", start + BLOCK_BYTES)
        end = len(document) if end < 0 else end
        text = RUNS.sub(_joined, EMPTY_GROUP.sub("", document[start:end].decode()))
        yield NOT_XML.sub(" ", FAMILY.sub(family, text)).encode()
        start = end


def _joined(runs: re.Match[str]) -> str:
    """Join adjacent <text> elements that continue one line.

    Qt positions Latin and Greek letters separately, so in another typeface they would overlap.
    """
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
