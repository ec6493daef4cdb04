"""How a table's columns become the features of a model.

Each column has an encoder, which is learnt from the training rows and then applied to any others:
test rows, the rows of an export, arrays given to `predict`, and text typed in the window.
To support a new kind of column, write an `Encoder` in encoders.py and choose it in
`Encoding.learn`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from explorer.arrays import Indices, Mask, Matrix, Vector
from explorer.data.encoders import Categories, Dates, Encoder, Numbers, WordCounts
from explorer.data.table import MOST_VALUES, Column, LeftOut
from explorer.errors import DataError
from explorer.notation import counted


@dataclass(frozen=True, eq=False)
class Encoding:
    """The columns that a model takes, in order, and how each becomes features.

    A column that is not in `learnt` holds numbers. Its encoder is made only when it is asked for,
    so that an array of 50,000 columns costs nothing here.
    """

    columns: tuple[str, ...] = ()
    learnt: Mapping[str, Encoder] = field(default_factory=dict)

    @classmethod
    def learn(
        cls, columns: Sequence[Column], training: Indices, every_value: bool = False
    ) -> "Encoding":
        """The encoding of these columns, learnt from the `training` rows alone.

        `every_value` gives each value of a category an indicator, so all are equally far apart.
        """
        learnt: dict[str, Encoder] = {}
        for column in columns:
            if column.words and len(columns) > 1:
                raise DataError(
                    f"{column.name!r} is text, so it can be x only on its own, as word counts."
                )
            if column.words or (len(columns) == 1 and _holds_phrases(column)):
                learnt[column.name] = WordCounts.learn(column, training)
            elif column.labels:
                learnt[column.name] = Categories.learn(column, training, every_value)
            elif column.dates:
                learnt[column.name] = Dates.learn(column, training)
        return cls(tuple(column.name for column in columns), learnt)

    def encoders(self) -> Iterator[Encoder]:
        return (self.learnt.get(name) or Numbers(name) for name in self.columns)

    @cached_property
    def features(self) -> tuple[str, ...]:
        if self.numeric:
            return self.columns
        return tuple(name for encoder in self.encoders() for name in encoder.features)

    @cached_property
    def titles(self) -> tuple[str, ...]:
        if self.numeric:
            return self.columns
        return tuple(title for encoder in self.encoders() for title in encoder.titles)

    @cached_property
    def categories(self) -> tuple[tuple[Categories, slice], ...]:
        """Each category column's encoder, with the columns of X that hold its indicators."""
        spans = () if self.numeric else self.spans()
        return tuple((each, span) for each, span in spans if isinstance(each, Categories))

    @cached_property
    def exclusive(self) -> tuple[range, ...]:
        """The indicators of each category, of which at most one is 1 in any row."""
        return tuple(range(span.start, span.stop) for _, span in self.categories)

    @cached_property
    def dates(self) -> dict[int, Dates]:
        """The encoder of each feature that is a date, by the feature's index."""
        spans = () if self.numeric else self.spans()
        return {span.start: each for each, span in spans if isinstance(each, Dates)}

    @cached_property
    def indicators(self) -> Mask:
        """Which of the features are indicators."""
        found = np.zeros(len(self.features), bool)
        for _, span in self.categories:
            found[span] = True
        return found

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
        self._check_size(len(rows))
        pairs = zip(self.encoders(), columns, strict=True)
        blocks = [encoder.encode(column, rows) for encoder, column in pairs]
        if len(blocks) == 1:
            return np.asarray(blocks[0], float)
        # In column-major order each block is one contiguous write.
        return np.concatenate(blocks, 1, out=np.empty((len(rows), len(self.features)), order="F"))

    def unseen(
        self, columns: Sequence[Column], rows: Indices
    ) -> Iterator[tuple[Categories, Column, Mask]]:
        """Each category in which some of these rows have a value that no training row has."""
        for column in columns:
            encoder = self.learnt.get(column.name)
            if isinstance(encoder, Categories) and (new := encoder.codes(column, rows) < 0).any():
                yield encoder, column, new

    def _check_size(self, rows: int) -> None:
        if self.categories and rows * len(self.features) > MOST_VALUES:
            widest = max((each for each, _ in self.categories), key=lambda each: len(each.values))
            raise DataError(
                f"{widest.column!r} has {len(widest.values):,} different values. With an indicator "
                f"for each, {counted(rows, 'row')} are past the limit of {MOST_VALUES:,} values. "
                "Leave that column out."
            )

    def encode_typed(self, texts: Sequence[str], means: Vector) -> Vector | None:
        """One point, from a text for each of the first columns. The rest stay `typical`."""
        x = self.typical(means)
        for text, (encoder, span) in zip(texts, self.spans(), strict=False):
            if (features := encoder.encode_typed(text, means[span])) is None:
                return None
            x[span] = features
        return x

    def typical(self, means: Vector) -> Vector:
        """The point at which numbers have their means and categories their commonest values."""
        x = means.copy()
        for encoder, span in self.categories:
            x[span] = encoder.encode_typed("", means[span])
        for index, dates in self.dates.items():
            x[index] = dates.rounded(means[index])
        return x

    def spans(self) -> Iterator[tuple[Encoder, slice]]:
        """Each encoder, with the columns of X that it fills."""
        start = 0
        for encoder in self.encoders():
            stop = start + len(encoder.features)
            yield encoder, slice(start, stop)
            start = stop


def _holds_phrases(column: Column) -> bool:
    """Whether its texts hardly repeat, so that only their words can be compared."""
    varied = column.left_out in (LeftOut.NAMES, LeftOut.MANY_VALUES)
    return varied and column.has_phrases()
