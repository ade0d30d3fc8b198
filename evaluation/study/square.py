"""The Latin square, on plain values."""

import random
from collections.abc import Hashable, Sequence
from math import ceil
from typing import NamedTuple


class Cell(NamedTuple):
    sentence: int
    condition: int


def count_blocks(sentences: int, block_size: int) -> int:
    return max(1, ceil(sentences / block_size))


def latin_square(corpora: Sequence[Hashable], conditions: int, block_size: int, seed: int) -> list[list[Cell]]:
    """Deal every pairing of a sentence and a condition to exactly one list. `corpora` has each sentence's corpus.

    Each block has a list for each condition. Conditions rotate along a block's sentences, and a corpus's sentences
    stand together there, so any list has each condition equally often, within one, in all and in each corpus.
    """
    rank = {corpus: index for index, corpus in enumerate(dict.fromkeys(corpora))}
    order = random.Random(seed).sample(range(len(corpora)), len(corpora))
    order.sort(key=lambda sentence: rank[corpora[sentence]])
    blocks = count_blocks(len(order), block_size)
    return [
        [Cell(sentence, (place + shift) % conditions) for place, sentence in enumerate(order[block::blocks])]
        for block in range(blocks)
        for shift in range(conditions)
    ]


def order_trials(rated: Sequence[int], practice: Sequence[int], checks: Sequence[int], seed: int) -> list[int]:
    """One rater's order: practice first, then the rest shuffled, with one check in each equal stretch of it."""
    generator = random.Random(seed)
    trials = generator.sample(rated, len(rated))
    for stretch, check in reversed(list(enumerate(generator.sample(checks, len(checks))))):
        start, end = (len(rated) * edge // len(checks) for edge in (stretch, stretch + 1))
        trials.insert(generator.randint(min(start + 1, end), end), check)
    return [*practice, *trials]
