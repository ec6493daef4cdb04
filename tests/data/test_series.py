"""Columns of data frames, however pandas stores their cells."""

import numpy as np
import pandas as pd
import pytest

from explorer.data.array_likes import as_column
from explorer.data.series import column_of

WORDS = ["north", "south", None, "east"]


def cells(shared):
    """Half of the texts, or else all of them, are objects of their own."""
    chosen = [WORDS[at] for at in np.random.default_rng(0).integers(0, 4, 3000)]
    own = range(1500 if shared else 0, 3000)
    return [word and "".join(word) if at in own else word for at, word in enumerate(chosen)]


def texts(column):
    return [text or None for text in column.plain_texts(np.arange(len(column.values)))]


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize("dtype", [object, "string[python]", "category", None])
def test_equal_texts_are_one_category_whether_or_not_they_are_one_object(shared, dtype):
    series = pd.Series(cells(shared), dtype=dtype)
    for column in column_of("a", series), as_column(series), as_column(series.array):
        assert column.labels == ("east", "north", "south")
        assert texts(column) == cells(shared)
    assert texts(column_of("a", series[::-3])) == cells(shared)[::-3]


def test_labels_keep_their_own_text():
    assert as_column(["", "2.0", 3.0, np.nan]).labels == ("", "2.0", "3.0")
