"""A long-format table of ratings, held as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Self

import numpy as np


def rater_status(*, finished: bool, excluded: bool) -> str:
    """A value of the `status` column."""
    return "excluded" if excluded else "complete" if finished else "unfinished"


@dataclass(frozen=True)
class Factor:
    """A column of labels: the distinct names in order, and for each row the position of its name."""

    codes: np.ndarray
    names: list[str]

    @classmethod
    def of(cls, labels: Sequence[str]) -> Self:
        names = sorted(set(labels))
        position = {name: code for code, name in enumerate(names)}
        return cls(np.fromiter(map(position.__getitem__, labels), dtype=np.intp, count=len(labels)), names)

    def __len__(self) -> int:
        return len(self.names)

    def take(self, rows: np.ndarray) -> Self:
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self)) > 0
        return type(self)((np.cumsum(used) - 1)[codes], list(compress(self.names, used)))

    def among(self, *names: str) -> np.ndarray:
        return np.isin(self.codes, [code for code, name in enumerate(self.names) if name in names])

    def labels(self) -> list[str]:
        return [self.names[code] for code in self.codes]


@dataclass(frozen=True)
class Ratings:
    """A score for each row, with its `rater`, `sentence` and `system`, and any further columns.

    Those with a meaning are `criterion`, `corpus`, `status`, `original` and `compression`, and the number `rate`.
    `scale` labels every possible score, where those are known. `skipped` counts the rows that had no score.
    `doubts` are warnings about how a file was read.
    """

    scores: np.ndarray
    factors: dict[str, Factor]
    numbers: dict[str, np.ndarray] = field(default_factory=dict)
    scale: dict[float, str] = field(default_factory=dict)
    skipped: int = 0
    simulated: bool = False
    doubts: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, column: str) -> Factor:
        return self.factors[column]

    def names(self, column: str) -> list[str]:
        return self.factors[column].names if column in self.factors else []

    def take(self, rows: np.ndarray) -> Self:
        factors = {column: factor.take(rows) for column, factor in self.factors.items()}
        numbers = {column: values[rows] for column, values in self.numbers.items()}
        return replace(self, scores=self.scores[rows], factors=factors, numbers=numbers)

    def where(self, column: str, *names: str) -> Self:
        return self.take(self[column].among(*names))

    def cells(self, *columns: str) -> np.ndarray:
        """A code for each row's combination of these columns, counting from zero with no gaps."""
        codes = np.zeros(len(self), dtype=np.intp)
        for column in columns:
            codes = np.unique(codes * len(self[column]) + self[column].codes, return_inverse=True)[1]
        return codes

    def by_system(self, column: str) -> tuple[np.ndarray, np.ndarray]:
        """The sums and the counts of the scores, with a row for each level of `column` and a column for each system."""
        shape = len(self[column]), len(self["system"])
        cells, size = self[column].codes * shape[1] + self["system"].codes, shape[0] * shape[1]
        return np.bincount(cells, self.scores, size).reshape(shape), np.bincount(cells, None, size).reshape(shape)
