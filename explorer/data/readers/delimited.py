"""Reads text with a row on each line, split by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

import numpy as np

from explorer.data.readers.options import OnProgress, ReadOptions, ReadResult
from explorer.data.readers.parsing.batches import Batch, batch_size
from explorer.data.readers.parsing.layout import RowFormat
from explorer.data.readers.parsing.rows import read_rows
from explorer.data.readers.text import EncodedText
from explorer.errors import DataError

QUOTED = re.compile(r'"[^"]*"')
DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
NUMBER = re.compile(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?")


def read_delimited(
    name: str, text: EncodedText, options: ReadOptions, report: OnProgress
) -> ReadResult:
    sample = text.opening()
    if "# name: " in sample and text.data.count(b"# name: ") > 1:
        raise DataError(f"{name} is Octave's text, with several variables. Use `save -v7`.")
    lines = [line for line in sample.splitlines() if line.strip()]
    lines = [line for line in lines if not line.lstrip().startswith(("#", "sep="))] or lines
    separator, quote = _dialect(lines)
    row_format = RowFormat("line", separator, quoted=all(line.startswith('"') for line in lines))
    batches = _batches(text, separator, quote)
    return read_rows(name, batches, text.count_lines(report), row_format, options, report)


def _dialect(lines: list[str]) -> tuple[str, str | None]:
    """Detects the separator, and the quotation mark if there is one."""
    from clevercsv import Detector

    sample = "\n".join(lines)
    candidates = _candidates(QUOTED.sub('""', sample).split("\n"))
    found = Detector().detect(sample, delimiters=candidates)
    separator = found.delimiter if found and found.delimiter in candidates else candidates[0]
    if found and found.quotechar == "'" and '"' not in sample:
        return separator, "'"
    # Tabs need no quoting, so there a quotation mark can be part of a sentence.
    bare = separator == "\t" and found and not found.quotechar and '"' in sample
    return separator, None if bare else '"'


def _candidates(lines: list[str]) -> list[str]:
    """The separators that occur in at least half of the lines.

    Tabs, semicolons and bars are preferred, since a comma may be a decimal mark and a space may be
    padding.
    """

    def in_most(tests: Iterator[object]) -> bool:
        return 2 * sum(map(bool, tests)) >= len(lines)

    lines = [line for line in lines if re.search(r"\d", line)] or lines
    strong = [mark for mark in "\t;|" if in_most(mark in line.strip(" ") for line in lines)]
    if strong:
        commas = in_most("," in DECIMAL_COMMA.sub("", line) for line in lines)
        return [*strong, ","] if commas else strong
    if in_most(map(_spaced_numbers, lines)):
        return [" "]
    if in_most("," in line for line in lines):
        return [","]
    return [" "] if in_most(" " in line.strip() for line in lines) else [","]


def _spaced_numbers(line: str) -> bool:
    """Whether its numbers are separated by spaces, and every comma is a decimal mark."""
    words = line.split()
    others = [word for word in words if not NUMBER.fullmatch(word)]
    return len(words) - len(others) > 1 and "," not in "".join(others)


def _batches(text: EncodedText, separator: str, quote: str | None) -> Iterator[Batch]:
    lines: Iterator[str] = chain.from_iterable(text.batches())
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(
        lines,
        delimiter=separator,
        quotechar=quote,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,  # otherwise an unclosed quotation mark would swallow the rows after it
    )
    line, size = 1, 1
    while True:
        cells: list[str] = []
        bounds, broken = [0], False
        try:
            # Each row is added to `cells`, whose length is then where the next row starts.
            bounds.extend(map(len, map(cells.__iadd__, islice(reader, size))))
        except csv.Error:
            broken = True
        starts = line + np.arange(len(bounds))
        if starts[-1] != reader.line_num + 1:  # some quoted cell has several lines
            breaks = ("".join(cells[start:end]).count("\n") for start, end in pairwise(bounds))
            starts += np.cumsum([0, *breaks])
        if not (line == 1 and cells and cells[0].startswith("sep=")):
            yield Batch(starts[:-1], cells, np.array(bounds))
        line = starts[-1]
        if broken:
            raise DataError(
                f"On line {line} a quotation mark is out of place, or a cell is far too long. "
                "Correct or remove that row."
            )
        if len(bounds) <= size:
            return
        # It grows gradually, since a short title says nothing of the width of the rows below it.
        size = min(2 * size, batch_size(len(cells) // size))
