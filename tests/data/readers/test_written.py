"""A column's own text follows its rows through edits."""

from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.data.readers.formats import read_text
from explorer.data.written import BLOCK

CODES = [f"{row:07}" if row % 1000 else "n°é" for row in range(2 * BLOCK + 5)]
COLUMN = read_text("code,y\n" + "".join(f"{code},1\n" for code in CODES)).columns[0]


def texts(column):
    return column.written_texts(np.arange(len(column.values)))


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(["add", "remove", "set"]), st.floats(0, 1)), max_size=6))
def test_text_follows_the_rows_as_in_a_list(edits):
    column, expected = COLUMN, list(CODES)
    for edit, share in edits:
        row = int(share * (len(expected) - 1))
        if edit == "add":
            column = column.with_rows_added(np.ones(2))
            expected += ["", ""]
        elif edit == "remove":
            column = column.with_rows_kept(np.delete(np.arange(len(column.values)), row))
            del expected[row]
        else:
            column = column.with_cells(row, 7.0)
            expected[row] = ""
    assert texts(column) == expected


def test_text_is_dropped_with_the_values_that_it_describes():
    assert not any(texts(replace(COLUMN, values=COLUMN.values[::-1])))
    assert texts(replace(COLUMN, name="renamed")) == CODES
