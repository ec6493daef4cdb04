"""Reads exported PDFs with PDFium, which shares no code with Qt's writer."""

import math

import pypdfium2
from pypdfium2 import raw


def pages_of(path):
    return list(pypdfium2.PdfDocument(path.read_bytes()))


def texts_of(path):
    """The text of each page, as a reader would copy it."""
    return [page.get_textpage().get_text_range() for page in pages_of(path)]


def text_sizes(page):
    """The size in points of each run of text on a page."""
    runs = page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
    return [run.get_font_size() * math.hypot(*run.get_matrix().get()[:2]) for run in runs]
