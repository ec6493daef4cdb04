"""How a table's columns become the features of a model.

Each column has an encoder, which is learnt from the training rows and then applied to any others:
test rows, the rows of an export, arrays given to `predict`, and text typed in the window.
To support a new kind of column, write an `Encoder` and choose it in `Encoding.learn`.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.data.readers.parsing.cells import typed_number
from explorer.data.table import MOST_VALUES, Column
from explorer.errors import DataError
from explorer.notation import number


@dataclass(frozen=True)
class Encoder(ABC):
    """Turns the cells of one column into one or more features."""

    column: str

    drawable: ClassVar[bool] = True  # the canvas can show its features
    normalised: ClassVar[bool] = False  # distances between its rows need no further scaling
    sparse: ClassVar[bool] = False  # a row is best described by naming its few nonzero features

    @property
    @abstractmethod
    def features(self) -> tuple[str, ...]:
        """The names of the features that it makes."""

    @abstractmethod
    def encode(self, column: Column, rows: Indices) -> Matrix:
        """The features of these rows, none of which is empty: shape (rows, features)."""

    @abstractmethod
    def encode_typed(self, text: str, means: Vector) -> Vector | None:
        """The features of one typed cell, given their means over the training rows.

        The result is None if the text is empty and the column has no value to use instead.
        """

    @abstractmethod
    def placeholder(self, means: Vector) -> str:
        """What a field for this column shows until something is typed in it."""


@dataclass(frozen=True)
class Numbers(Encoder):
    """A column of numbers is one feature, unchanged. If nothing is typed, the mean is used."""

    @property
    def features(self) -> tuple[str, ...]:
        return (self.column,)

    def encode(self, column: Column, rows: Indices) -> Matrix:
        return column.values[rows][:, None]

    def encode_typed(self, text: str, means: Vector) -> Vector:
        return np.array([typed_number(text)]) if text else means

    def placeholder(self, means: Vector) -> str:
        return f"{number(means[0])} (the mean)"


@dataclass(frozen=True)
class WordCounts(Encoder):
    """A text is its word counts, scaled to unit length, so a dot product measures shared words."""

    words: tuple[str, ...]

    drawable = False
    normalised = True
    sparse = True

    @classmethod
    def learn(cls, column: Column, rows: Indices) -> "WordCounts":
        words = {word for text in column.plain_texts(rows) for word in words_in(text)}
        return cls(column.name, tuple(sorted(words)))

    @staticmethod
    def suits(column: Column) -> bool:
        """Whether it holds sentences, not names or labels: three words or more on average."""
        sample = column.labels[:: len(column.labels) // 200 + 1]
        return bool(sample) and sum(len(text.split()) for text in sample) >= 3 * len(sample)

    @property
    def features(self) -> tuple[str, ...]:
        return self.words

    def encode(self, column: Column, rows: Indices) -> Matrix:
        return self._counts(column.plain_texts(rows))

    def encode_typed(self, text: str, means: Vector) -> Vector | None:
        if not text:
            return None
        x: Vector = self._counts([text])[0]
        if not x.any():
            raise DataError("No training text has any of these words.")
        return x

    def placeholder(self, means: Vector) -> str:
        return "Type a sentence"

    def _counts(self, texts: Sequence[str]) -> Matrix:
        """Unknown words are ignored, so a text that has no others is all zeros."""
        if len(texts) * len(self.words) > MOST_VALUES:
            raise DataError(
                f"{len(texts):,} texts of {len(self.words):,} different words are past the "
                f"limit of {MOST_VALUES:,} values."
            )
        place = {word: index for index, word in enumerate(self.words)}
        X = np.zeros((len(texts), len(self.words)))
        for row, text in zip(X, texts, strict=True):
            np.add.at(row, [place[word] for word in words_in(text) if word in place], 1)
        lengths = np.linalg.norm(X, axis=1, keepdims=True)
        return np.divide(X, lengths, out=X, where=lengths > 0)


def words_in(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)*", text.casefold().replace("’", "'"))


@dataclass(frozen=True, eq=False)
class Encoding:
    """The columns that a model takes, in order, and how each becomes features.

    A column that is not in `learnt` holds numbers. Its encoder is made only when it is asked for,
    so that an array of 50,000 columns costs nothing here.
    """

    columns: tuple[str, ...] = ()
    learnt: Mapping[str, Encoder] = field(default_factory=dict)

    @classmethod
    def learn(cls, columns: Sequence[Column], training: Indices) -> "Encoding":
        """The encoding of these columns, learnt from the `training` rows alone."""
        texts = [column for column in columns if column.labels]
        if texts and len(columns) > 1:
            raise DataError(
                f"{texts[0].name!r} is text, so it can be x only on its own, as word counts."
            )
        learnt = {column.name: WordCounts.learn(column, training) for column in texts}
        return cls(tuple(column.name for column in columns), learnt)

    def encoders(self) -> Iterator[Encoder]:
        return (self.learnt.get(name) or Numbers(name) for name in self.columns)

    @cached_property
    def features(self) -> tuple[str, ...]:
        if self.numeric:
            return self.columns
        return tuple(name for encoder in self.encoders() for name in encoder.features)

    @property
    def numeric(self) -> bool:
        """Whether the features are just the columns' own numbers."""
        return not self.learnt

    @property
    def drawable(self) -> bool:
        return all(encoder.drawable for encoder in self.learnt.values())

    @property
    def normalised(self) -> bool:
        return not self.numeric and all(encoder.normalised for encoder in self.encoders())

    @property
    def sparse(self) -> bool:
        return any(encoder.sparse for encoder in self.learnt.values())

    def encode(self, columns: Sequence[Column], rows: Indices) -> Matrix:
        """X for these rows, which have no empty cell. `columns` are in the encoding's order."""
        if self.numeric:
            return np.column_stack([column.values[rows] for column in columns])
        pairs = zip(self.encoders(), columns, strict=True)
        blocks = [encoder.encode(column, rows) for encoder, column in pairs]
        return blocks[0] if len(blocks) == 1 else np.hstack(blocks)

    def encode_typed(self, texts: Sequence[str], means: Vector) -> Vector | None:
        """One point, from a text for each of the first columns. The rest stay at their `means`."""
        x = means.copy()
        for text, (encoder, span) in zip(texts, self.spans(), strict=False):
            if (features := encoder.encode_typed(text, means[span])) is None:
                return None
            x[span] = features
        return x

    def spans(self) -> Iterator[tuple[Encoder, slice]]:
        """Each encoder, with the columns of X that it fills."""
        start = 0
        for encoder in self.encoders():
            stop = start + len(encoder.features)
            yield encoder, slice(start, stop)
            start = stop
