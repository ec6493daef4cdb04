"""Reads text with a row on each line, split by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

import numpy as np

from explorer.data.readers.options import OnProgress, ReadOptions, ReadResult
from explorer.data.readers.parsing.batches import FEWEST_ROWS, Batch, batch_size
from explorer.data.readers.parsing.layout import RowFormat
from explorer.data.readers.parsing.rows import read_rows
from explorer.data.readers.text import EncodedText
from explorer.errors import DataError

QUOTED = re.compile(r'"[^"]*"')
DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
NUMBER = re.compile(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?")
# Characters split in one call. It is below the longest cell that `csv` allows.
CHUNK_SIZE = 100_000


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
    sample = "\n".join(lines)
    candidates = _candidates(QUOTED.sub('""', sample).split("\n"))
    if len(candidates) == 1 and "'" not in sample and '"' not in sample:
        return candidates[0], '"'
    from clevercsv import Detector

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
    quoted = quote and quote.encode() in text.data
    if quoted or separator == " " or text.opening().count("\n") < FEWEST_ROWS:
        yield from _parsed(chain.from_iterable(text.batches()), 1, separator, quote)
        return
    line = 1
    for chunk in text.chunks(CHUNK_SIZE):  # with no quotes, a row never spans two of them
        if line > 1 and (batch := _split(chunk, line, separator)):
            yield batch
            line += len(batch)
        else:
            yield from _parsed(io.StringIO(chunk), line, separator, None)
            line += chunk.count("\n")


def _split(chunk: str, line: int, separator: str) -> Batch | None:
    """The fast path: what `_parsed` gives, if all rows have one width and no cell is padded."""
    padded = " " in chunk and any(f"{mark} " in f"\n{chunk}" for mark in (separator, "\n"))
    if padded or not chunk.endswith("\n") or len(chunk) > csv.field_size_limit():
        return None
    marked = chunk.replace("\n", f"{separator}\n{separator}")
    rows, cells = (len(marked) - len(chunk)) // 2, marked.split(separator)
    width = cells.index("\n")
    if len(cells) != rows * (width + 1) + 1 or cells[width :: width + 1].count("\n") != rows:
        return None
    del cells[-1], cells[width :: width + 1]
    return Batch(line + np.arange(rows), cells, width * np.arange(rows + 1))


def _parsed(lines: Iterator[str], first: int, separator: str, quote: str | None) -> Iterator[Batch]:
    """The rows in these lines, of which the first has the number `first`."""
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
    line, size = first, 1
    while True:
        cells: list[str] = []
        bounds, broken = [0], False
        try:
            # Each row is added to `cells`, whose length is then where the next row starts.
            bounds.extend(map(len, map(cells.__iadd__, islice(reader, size))))
        except csv.Error:
            broken = True
        starts = line + np.arange(len(bounds))
        if starts[-1] != first + reader.line_num:  # some quoted cell has several lines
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
