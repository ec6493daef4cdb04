"""Columns as features."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from explorer.data.dataset import Selection, Task, select
from explorer.data.encoders import Encoder, WordCounts, words_in
from explorer.data.encoding import Encoding
from explorer.data.table import Column, Table
from explorer.errors import DataError

TEXTS = ["The cat sat, the CAT!", "Don’t sit", "a dog"]


def sentences(texts, test=None):
    text = replace(Column.of_text("text", texts), words=True)
    columns = text, Column("y", np.arange(len(texts), dtype=float))
    return select(Table("", columns, test), Task.NUMBERS, Selection(["text"]))


def test_word_counts_match_scikit_learn():
    expected = TfidfVectorizer(analyzer=words_in, use_idf=False).fit_transform(TEXTS).toarray()
    data = sentences(TEXTS)
    assert data.features == ("a", "cat", "dog", "don't", "sat", "sit", "the")
    assert data.encoding.columns == ("text",)
    np.testing.assert_allclose(data.X, expected)


def test_words_are_learnt_from_the_training_rows_alone():
    data = sentences(TEXTS, test=np.array([False, False, True]))
    assert data.features == data.test.features == ("cat", "don't", "sat", "sit", "the")
    assert not data.test.X.any()


@given(st.lists(st.from_regex(r"[abAB]{1,2}( [abAB]{1,2}){0,4}", fullmatch=True), min_size=1))
def test_a_typed_text_is_encoded_as_its_row_was(texts):
    data = sentences(texts)
    typed = [data.encoding.encode_typed([text], data.X.mean(axis=0)) for text in texts]
    np.testing.assert_array_equal(typed, data.X)


def test_a_typed_text_of_unknown_words_is_refused_and_an_empty_one_gives_no_point():
    encoding, means = Encoding(("text",), {"text": WordCounts("text", ("cat",))}), np.ones(1)
    assert encoding.encode_typed([""], means) is None
    with pytest.raises(DataError, match="No training text"):
        encoding.encode_typed(["dog"], means)


def test_replaced_features_are_plain_numbers():
    data = sentences(TEXTS)
    assert data.take(np.arange(2)).encoding is data.encoding
    mapped = replace(data, X=data.X[:, :2], features=("u", "v")).encoding
    assert (mapped.columns, mapped.drawable, mapped.sparse) == (("u", "v"), True, False)


@dataclass(frozen=True)
class Indicators(Encoder):
    """An encoder that makes several features and stands beside other columns."""

    labels: tuple[str, ...]

    @property
    def features(self):
        return tuple(f"{self.column}_{label}" for label in self.labels)

    def encode(self, column, rows):
        return np.equal.outer(column.plain_texts(rows), self.labels).astype(float)

    def encode_typed(self, text, means):
        return np.equal(text, self.labels).astype(float)

    def placeholder(self, means):
        return ""


def test_another_encoder_takes_its_place_among_numbers():
    frame = pd.DataFrame({"a": [1.0, 2, 3], "kind": ["p", "q", "p"], "b": [4.0, 5, 9]})
    expected = pd.get_dummies(frame, dtype=float)[["a", "kind_p", "kind_q", "b"]]
    a, b = (Column(name, frame[name].to_numpy()) for name in "ab")
    encoding = Encoding(("a", "kind", "b"), {"kind": Indicators("kind", ("p", "q"))})
    X = encoding.encode([a, Column.of_text("kind", frame["kind"]), b], np.arange(3))
    assert encoding.features == tuple(expected.columns)
    np.testing.assert_array_equal(X, expected)
    assert encoding.encode_typed(["7,5", "q", ""], X.mean(axis=0)).tolist() == [7.5, 0, 1, 6]
    assert (encoding.drawable, encoding.normalised) == (True, False)
