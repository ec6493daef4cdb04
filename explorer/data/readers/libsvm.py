"""Reads LIBSVM's format: a label, then `index:value` for each feature that is not zero."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from explorer.arrays import Array
from explorer.data.readers.options import OnProgress, ReadResult, check_shape
from explorer.data.readers.text import EncodedText
from explorer.data.table import Column, Table
from explorer.errors import DataError

_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
ROW = re.compile(rf"\s*({_NUMBER})(?:\s+qid:\d+)?((?:\s+\d{{1,9}}:{_NUMBER})*)\s*(?:#.*\s*)?")
BLANK = re.compile(r"\s*(#.*\s*)?")
# The format is detected from this many lines.
LINES_EXAMINED = 5


def is_libsvm(text: EncodedText) -> bool:
    lines = [line for line in next(text.batches(), []) if not BLANK.fullmatch(line)][
        :LINES_EXAMINED
    ]
    rows = [ROW.fullmatch(line) for line in lines]
    return bool(rows and rows[0]) and any(row and row[2] for row in rows)


def read_libsvm(name: str, text: EncodedText, report: OnProgress) -> ReadResult:
    expected = text.count_lines(report)
    labels, entries, lowest, highest = [], [], 1, 0
    for line, label, indices, values in _rows(text):
        report(min(1, line / (expected + 1)))
        labels.append(label)
        entries.append((indices, values))
        if len(indices):
            lowest, highest = min(lowest, indices.min()), max(highest, indices.max())
        check_shape(max(len(labels), expected), highest - lowest + 2)
    X = np.zeros((highest - lowest + 1, len(labels)))
    for row, (indices, values) in enumerate(entries):
        X[indices - lowest, row] = values
    columns = [Column(f"x{place}", values) for place, values in enumerate(X, 1)]
    return ReadResult(Table(name, (*columns, Column("y", np.array(labels))), target=len(X)))


def _rows(text: EncodedText) -> Iterator[tuple[int, float, Array, Array]]:
    for line, written in enumerate(chain.from_iterable(text.batches()), 1):
        if row := ROW.fullmatch(written):
            numbers = np.array([row[1], *row[2].replace(":", " ").split()], float)
            indices = numbers[1::2].astype(int)
            if np.isfinite(numbers).all() and len(set(indices.tolist())) == len(indices):
                yield line, numbers[0], indices, numbers[2::2]
                continue
        if not BLANK.fullmatch(written):
            raise DataError(
                f"On line {line}, {written.strip()!r:.60} is not a label followed by index:value "
                "pairs, each index once. Correct or remove that row."
            )
