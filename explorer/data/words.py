"""Short texts as unit-length word counts, so that a dot product measures shared words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Matrix
from explorer.data.table import MOST_VALUES
from explorer.errors import DataError


def words_in(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)*", text.casefold().replace("’", "'"))


@dataclass(frozen=True)
class Vocabulary:
    column: str
    words: tuple[str, ...]

    @classmethod
    def of(cls, column: str, texts: Sequence[str]) -> "Vocabulary":
        return cls(column, tuple(sorted({word for text in texts for word in words_in(text)})))

    @staticmethod
    def suits(texts: Sequence[str]) -> bool:
        """Whether these are sentences, not names or labels: three words or more on average."""
        sample = texts[:: len(texts) // 200 + 1]
        return bool(sample) and sum(len(text.split()) for text in sample) >= 3 * len(sample)

    def counts(self, texts: Sequence[str]) -> Matrix:
        """One row a text. Unknown words are passed over, so a text of them alone is all zeros."""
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
