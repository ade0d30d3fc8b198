"""Decide who does which document. Plain values in and out, with no database."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean


@dataclass
class Hand:
    """One annotator's hold on one document."""

    left: int  # sentences still to answer
    held: bool = True
    started: bool = False
    pinned: bool = False

    @property
    def is_movable(self) -> bool:
        return self.held and not (self.started or self.pinned)


@dataclass
class Lot:
    """A document, how many annotators it needs, and who has it or once had it."""

    size: int
    wanted: int
    hands: dict[int, Hand] = field(default_factory=dict)

    @property
    def holders(self) -> list[int]:
        return [annotator for annotator, hand in self.hands.items() if hand.held]

    def is_pinned(self, annotator: int) -> bool:
        return annotator in self.hands and self.hands[annotator].pinned


def choose_overlap(sizes: Sequence[int], share: float, seed: int) -> set[int]:
    """Which documents get one more annotator. A larger share adds to the choice for a smaller one."""
    order = list(range(len(sizes)))
    random.Random(seed).shuffle(order)
    chosen, missing = set(), round(share * sum(sizes), 6)
    for index in order:
        if missing <= 0:
            break
        chosen.add(index)
        missing -= sizes[index]
    return chosen


def share_out(lots: Sequence[Lot], team: Iterable[int], seed: int) -> None:
    """Change the lots' hands so that each has the annotators that it needs, and each annotator about as much left.

    Whatever a member of the team has started, or a researcher has pinned, stays where it is.
    """
    table = _Table(lots, team, seed)
    for lot in lots:
        table.take_back(lot)
    for lot in lots:
        while len(lot.holders) < lot.wanted and (annotator := table.least_busy(lot)) is not None:
            table.give(lot, annotator)
    table.even_out(lots)


class _Table:
    def __init__(self, lots: Sequence[Lot], team: Iterable[int], seed: int) -> None:
        self.random = random.Random(seed)
        self.left = dict.fromkeys(team, 0)
        for lot in lots:
            for annotator in self.left.keys() & lot.holders:
                self.left[annotator] += lot.hands[annotator].left

    def give(self, lot: Lot, annotator: int) -> None:
        hand = lot.hands.setdefault(annotator, Hand(lot.size))
        hand.held = True
        self.left[annotator] += hand.left

    def take(self, lot: Lot, annotator: int) -> None:
        lot.hands[annotator].held = False
        if annotator in self.left:
            self.left[annotator] -= lot.hands[annotator].left

    def movable(self, lot: Lot) -> list[int]:
        """The busiest first."""
        holders = [annotator for annotator in self.left.keys() & lot.holders if lot.hands[annotator].is_movable]
        return sorted(holders, key=lambda annotator: -self.left[annotator])

    def least_busy(self, lot: Lot) -> int | None:
        """Of those who do not hold the document. Somebody whom a researcher took it from is the last resort."""
        holders = lot.holders
        free = [annotator for annotator in self.left if annotator not in holders]
        # Ties fall at random, or the same people would always be paired.
        return min(free, key=lambda each: (lot.is_pinned(each), self.left[each], self.random.random()), default=None)

    def take_back(self, lot: Lot) -> None:
        """Free what people who have left did not finish, and what is no longer needed."""
        for annotator in lot.holders:
            if annotator not in self.left and lot.hands[annotator].left:
                self.take(lot, annotator)
        if (surplus := len(lot.holders) - lot.wanted) > 0:
            for annotator in self.movable(lot)[:surplus]:
                self.take(lot, annotator)

    def even_out(self, lots: Sequence[Lot]) -> None:
        # From the end, since the documents that come next may already be open in somebody's browser.
        fair = fmean(self.left.values()) if self.left else 0
        for lot in reversed(lots):
            for giver in self.movable(lot):
                taker = self.least_busy(lot) if self.left[giver] > fair else None
                if taker is None or lot.is_pinned(taker):
                    continue
                if self.left[taker] < min(fair, self.left[giver] - lot.size):
                    self.take(lot, giver)
                    self.give(lot, taker)
