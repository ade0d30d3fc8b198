"""Decide who does which passage. Plain values in and out, with no database.

A person's workload is the number of sentences that they have still to answer. Sharing out has three steps:

1. Take passages back: the unfinished ones of people who have left, and any that have more annotators than they need.
2. Give each passage that lacks an annotator to whoever has the least work and does not have it already.
3. Move passages from people above the mean workload to people below it, where that narrows the gap between the two.

What somebody has started, or a researcher has pinned, does not move. So sharing out again changes as little as it can.
"""

import random
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean


@dataclass
class Holding:
    """One annotator's hold on one passage."""

    left: int  # sentences still to answer
    held: bool = True  # False once it has been taken from them
    started: bool = False
    pinned: bool = False  # a researcher gave it to them, or took it from them

    @property
    def is_movable(self) -> bool:
        return self.held and not (self.started or self.pinned)


@dataclass
class Staffing:
    """A passage's size, how many annotators it needs, and who has it or once had it."""

    size: int
    wanted: int
    holdings: dict[int, Holding] = field(default_factory=dict)  # by annotator

    @property
    def holders(self) -> list[int]:
        return [annotator for annotator, holding in self.holdings.items() if holding.held]

    def is_pinned(self, annotator: int) -> bool:
        return annotator in self.holdings and self.holdings[annotator].pinned


Hand = Holding  # its released name


class Lot(Staffing):
    """`Staffing` under its released names."""

    def __init__(self, size: int, wanted: int, hands: dict[int, Holding] | None = None) -> None:
        self.hands = {} if hands is None else hands
        super().__init__(size, wanted, self.hands)


def choose_overlap(sizes: Sequence[int], share: float, seed: int) -> set[int]:
    """Which passages get one more annotator. A larger share adds to the choice for a smaller one."""
    order = list(range(len(sizes)))
    random.Random(seed).shuffle(order)
    chosen, missing = set(), round(share * sum(sizes), 6)
    for index in order:
        if missing <= 0:
            break
        chosen.add(index)
        missing -= sizes[index]
    return chosen


def share_out(lots: Sequence[Staffing], team: Iterable[int], seed: int, paused: Collection[int] = ()) -> None:
    """Change the holdings of `lots`, the passages. The `paused` members of the team are given nothing more."""
    workloads = _Workloads(lots, team, paused, seed)
    for passage in lots:
        workloads.take_back(passage)
    for passage in lots:
        while len(passage.holders) < passage.wanted and (annotator := workloads.least_busy(passage)) is not None:
            workloads.give(passage, annotator)
    workloads.even_out(lots)


class _Workloads:
    def __init__(self, passages: Sequence[Staffing], team: Iterable[int], paused: Collection[int], seed: int) -> None:
        self.random = random.Random(seed)
        self.left = dict.fromkeys(team, 0)
        self.takers = [annotator for annotator in self.left if annotator not in paused]
        for passage in passages:
            for annotator in self.left.keys() & passage.holders:
                self.left[annotator] += passage.holdings[annotator].left

    def give(self, passage: Staffing, annotator: int) -> None:
        holding = passage.holdings.setdefault(annotator, Holding(passage.size))
        holding.held = True
        self.left[annotator] += holding.left

    def take(self, passage: Staffing, annotator: int) -> None:
        passage.holdings[annotator].held = False
        if annotator in self.left:
            self.left[annotator] -= passage.holdings[annotator].left

    def movable(self, passage: Staffing) -> list[int]:
        """The holders who could give it up, the busiest first."""
        holders = [each for each in self.left.keys() & passage.holders if passage.holdings[each].is_movable]
        return sorted(holders, key=lambda annotator: -self.left[annotator])

    def least_busy(self, passage: Staffing) -> int | None:
        """Of those who do not hold the passage. Somebody whom a researcher took it from is the last resort."""
        holders = set(passage.holders)
        free = [annotator for annotator in self.takers if annotator not in holders]
        # Ties fall at random, or the same people would always be paired.
        return min(
            free, key=lambda each: (passage.is_pinned(each), self.left[each], self.random.random()), default=None
        )

    def take_back(self, passage: Staffing) -> None:
        for annotator in passage.holders:
            if annotator not in self.left and passage.holdings[annotator].left:
                self.take(passage, annotator)
        if (surplus := len(passage.holders) - passage.wanted) > 0:
            for annotator in self.movable(passage)[:surplus]:
                self.take(passage, annotator)

    def even_out(self, passages: Sequence[Staffing]) -> None:
        # From the end, since the passages that come next may already be open in somebody's browser.
        mean = fmean(self.left[annotator] for annotator in self.takers) if self.takers else 0
        for passage in reversed(passages):
            for giver in self.movable(passage):
                taker = self.least_busy(passage) if self.left[giver] > mean else None
                if taker is None or passage.is_pinned(taker):
                    continue
                if self.left[taker] < min(mean, self.left[giver] - passage.size):
                    self.take(passage, giver)
                    self.give(passage, taker)
