"""How each kind of column becomes features: numbers, dates, categories and text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from explorer.arrays import Array, Indices, Matrix, Vector
from explorer.data.dates import SECONDS_A_DAY, date_text, typed_date
from explorer.data.readers.parsing.cells import typed_number
from explorer.data.table import MOST_VALUES, Column, has_fractions
from explorer.errors import DataError
from explorer.notation import number

# An error lists this many of a category column's values.
LISTED_VALUES = 8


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

    @property
    def titles(self) -> tuple[str, ...]:
        """The features as they are shown to the user."""
        return self.features

    @abstractmethod
    def encode(self, column: Column, rows: Indices) -> Array:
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
class Dates(Numbers):
    """A date is one feature, the days since 1970-01-01, so that a slope is per day."""

    timed: bool = False  # whether any training row has a time of day

    @classmethod
    def learn(cls, column: Column, rows: Indices) -> "Dates":
        return cls(column.name, has_fractions(column.values[rows]))

    def rounded(self, days: Array) -> Array:
        """To the second if the column has times, and otherwise to the day."""
        return np.round(days * SECONDS_A_DAY) / SECONDS_A_DAY if self.timed else np.round(days)

    def text(self, days: float) -> str:
        return date_text(float(self.rounded(np.array(days))))

    def encode_typed(self, text: str, means: Vector) -> Vector:
        return np.array([typed_date(text)]) if text else self.rounded(means)

    def placeholder(self, means: Vector) -> str:
        return f"{self.text(means[0])} (the mean)"


@dataclass(frozen=True)
class Categories(Encoder):
    """A column of k values is k − 1 indicators against the first, or all k if `every_value`.

    A value that no training row has is encoded as the average training row: each indicator is its
    value's share. Unlike a row of zeros, that does not depend on which value sorts first.
    """

    values: tuple[str, ...]  # those of the training rows, sorted
    counts: tuple[int, ...]  # how many training rows have each
    every_value: bool = False

    @classmethod
    def learn(cls, column: Column, rows: Indices, every_value: bool = False) -> "Categories":
        counts = np.bincount(column.values[rows].astype(int), minlength=len(column.labels))
        found = {column.labels[code]: int(counts[code]) for code in np.flatnonzero(counts)}
        try:
            values = sorted(found, key=lambda value: (float(value), value))
        except ValueError:
            values = sorted(found)
        return cls(column.name, tuple(values), tuple(found[each] for each in values), every_value)

    @cached_property
    def indicated(self) -> Indices:
        """The index in `values` of each indicator's value."""
        return np.arange(0 if self.every_value else 1, len(self.values))

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(f"{self.column}={self.values[code]}" for code in self.indicated)

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(f"{self.column} = {self.values[code]}" for code in self.indicated)

    @property
    def commonest(self) -> int:
        return int(np.argmax(self.counts))

    def codes(self, column: Column, rows: Indices) -> Indices:
        """Each row's index in `values`, or −1 if no training row has its value."""
        place = {value: code for code, value in enumerate(self.values)}
        lookup = np.array([place.get(label, -1) for label in column.labels], int)
        return lookup[column.values[rows].astype(int)]

    def indicators(self, codes: Indices) -> Array:
        """The features of rows with these codes. They are booleans where they can be."""
        block: Array = (self.indicated[:, None] == codes).T  # quickest with the long axis last
        if (unseen := codes < 0).any():
            block = block.astype(float)
            block[unseen] = np.divide(self.counts, sum(self.counts))[self.indicated]
        return block

    def decode(self, block: Matrix) -> Indices:
        """The codes of rows with these features. A row that mixes values gets −1."""
        codes = (block @ self.indicated).astype(int)
        return np.where(((block == 0) | (block == 1)).all(axis=1), codes, -1)

    def value_at(self, features: Vector) -> str:
        """The value that has these features, or "" if they mix several."""
        code = self.decode(features[None])[0]
        return self.values[code] if 0 <= code < len(self.values) else ""

    def relearn(self, training: Matrix, unseen: Matrix) -> None:
        """Change both blocks of indicators to what they would be if learnt from `training` alone.

        An indicator that would not exist is left as zeros, so that every term keeps its number.
        """
        counts = np.bincount(self.decode(training), minlength=len(self.values))
        if counts.all():
            return
        own = replace(self, counts=tuple(counts.tolist()))
        codes = self.decode(unseen)
        unseen[:] = own.indicators(np.where(counts[codes] > 0, codes, -1))
        if not (self.every_value or counts[0]):
            first = int(np.flatnonzero(counts)[0])  # the value that the others are now against
            training[:, first - 1] = unseen[:, first - 1] = 0

    def encode(self, column: Column, rows: Indices) -> Array:
        return self.indicators(self.codes(column, rows))

    def encode_typed(self, text: str, means: Vector) -> Vector:
        if text and text not in self.values:
            raise self.never_seen(text)
        code = self.values.index(text) if text else self.commonest
        return self.indicators(np.array([code]))[0].astype(float)

    def placeholder(self, means: Vector) -> str:
        return f"{self.values[self.commonest]} (the commonest)"

    def never_seen(self, value: str) -> DataError:
        listed = ", ".join(self.values[:LISTED_VALUES])
        more = ", …" if len(self.values) > LISTED_VALUES else "."
        return DataError(
            f"No training row has {self.column} = {value!r:.60}. Use one of: {listed}{more}"
        )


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
