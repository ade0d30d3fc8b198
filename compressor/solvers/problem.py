"""The plain values that go into a solver and come out of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Protocol

from compressor.compatibility import unpacks_as
from compressor.objective import EDGE, Scores
from compressor.rules import Clause

UNBOUNDED = 1_000_000


@dataclass(frozen=True)
class Length:
    """How a compression is measured, and what its length must be: equation (22).

    `pairs`, if given, is laid out like `Scores.pairs`. With a `target`, the nearest possible length is taken, and the
    longer of two that are as near.
    """

    tokens: Sequence[int]
    pairs: Sequence[Sequence[int]] | None = None
    low: int = 0
    high: int = UNBOUNDED
    target: int | None = None

    def of(self, kept: Sequence[int]) -> int:
        between = sum(self.pairs[i][j] for i, j in pairwise([EDGE, *kept, EDGE])) if self.pairs else 0
        return between + sum(self.tokens[index] for index in kept)

    def exactly(self, length: int) -> "Length":
        return replace(self, low=length, high=length, target=None)

    def nearest(self, possible: Iterable[int]) -> int:
        target = self.target or 0
        return min(possible, key=lambda length: (abs(length - target), -length))


class Caps(NamedTuple):
    """A limit on the width of each part of a sentence, such as the words in one subtitle. A part is a run of tokens."""

    parts: Sequence[int]  # The part of each token.
    widths: Sequence[Sequence[int]]  # Laid out like `Scores.pairs`. A pair counts towards the part of its first token.
    most: Sequence[int]  # For each part.


@unpacks_as("scores", "clauses", "length")
class Problem(NamedTuple):
    scores: Scores
    clauses: list[Clause]
    length: Length
    caps: Caps | None = None

    @property
    def size(self) -> int:
        return len(self.scores.words)

    def unscored(self) -> "Problem":
        return self._replace(scores=Scores([0.0] * self.size))


class Solution(NamedTuple):
    kept: tuple[int, ...]
    objective: float  # The solver's own sum. A result's score is computed afresh from `kept`.
    optimal: bool = True
    solver: str = "fast"


class Solver(Protocol):
    """Every answer keeps at least one token."""

    def best(self, problem: Problem) -> Solution | None:
        """The optimum, or None if the clauses and the length cannot all hold."""

    def every_length(self, problem: Problem) -> dict[int, Solution]:
        """The optimum of each possible length within the bounds, shortest first."""
