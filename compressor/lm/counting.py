"""Count trigrams on disk, so that memory does not grow with the text.

Trigrams are shared out by their middle word. A shard then holds all that smoothing needs for its words: every
continuation of the contexts (u, v), and every word that comes before the bigrams (v, w).
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from compressor.lm.words import END, START, UNKNOWN

BITS = 21
MASK = (1 << BITS) - 1
MARKERS = (UNKNOWN, START, END)
UNKNOWN_ID, START_ID, END_ID = range(3)
MOST_WORD_TYPES = 2_000_000


class Shards:
    """Append-only files of (key, value) pairs."""

    def __init__(self, folder: Path, number: int, value_type: type) -> None:
        folder.mkdir()
        self.paths = [folder / str(shard) for shard in range(number)]
        self.record = np.dtype([("key", np.int64), ("value", value_type)])
        for path in self.paths:
            path.touch()

    def add(self, word_ids: np.ndarray, keys: np.ndarray, values: np.ndarray) -> None:
        """File each pair under the shard of its word."""
        shard = word_ids % len(self.paths)
        order = np.argsort(shard, kind="stable")
        records = np.empty(len(keys), self.record)
        records["key"], records["value"] = keys[order], values[order]
        bounds = np.searchsorted(shard[order], np.arange(1, len(self.paths)))
        for path, part in zip(self.paths, np.split(records, bounds), strict=True):
            with path.open("ab") as file:
                part.tofile(file)

    def __len__(self) -> int:
        return len(self.paths)

    def __iter__(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each shard's sorted keys, and the sum of the values of each."""
        for path in self.paths:
            records = np.fromfile(path, self.record)
            keys, position = np.unique(records["key"], return_inverse=True)
            yield keys, np.bincount(position, records["value"]).astype(self.record["value"])


@dataclass(frozen=True)
class Spool:
    """The text's normalised words on disk, a sentence to a line, and how often each occurs."""

    path: Path
    word_counts: Counter[str]
    tokens: int
    sentences: int


def spool(sentences: Iterable[list[str]], path: Path) -> Spool:
    word_counts: Counter[str] = Counter()
    tokens = lines = 0
    with path.open("w", encoding="utf-8") as file:
        for words in sentences:
            file.write(" ".join(words) + "\n")
            word_counts.update(words)
            tokens, lines = tokens + len(words), lines + 1
            if len(word_counts) > MOST_WORD_TYPES:
                word_counts = Counter(dict(word_counts.most_common(MOST_WORD_TYPES // 2)))
    return Spool(path, word_counts, tokens, lines)


def choose_vocabulary(word_counts: Counter[str], size: int) -> list[str]:
    """The three markers, then the `size` commonest words. Ties go by spelling, not by the order of the text."""
    words = sorted((word for word in word_counts if word != UNKNOWN), key=lambda word: (-word_counts[word], word))
    return [*MARKERS, *words[:size]]


def count_trigrams(lines: Iterable[str], vocabulary: list[str], shards: Shards, block_size: int) -> None:
    """Add the count of each trigram (u, v, w) under the key v·u·w. A sentence begins with two start marks."""
    ids = {word: number for number, word in enumerate(vocabulary)}
    block: list[int] = []
    for line in lines:
        block += (START_ID, START_ID, *[ids.get(word, UNKNOWN_ID) for word in line.split()], END_ID)
        if len(block) >= block_size:
            _count_block(block, shards)
            block = []
    _count_block(block, shards)


def _count_block(block: list[int], shards: Shards) -> None:
    ids = np.array(block, np.int64)
    first, middle, last = ids[:-2], ids[1:-1], ids[2:]
    keys, counts = np.unique(pack(pack(middle, first), last)[last != START_ID], return_counts=True)
    shards.add(keys >> 2 * BITS, keys, counts)


def pack(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    return high << BITS | low


def unpack(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return keys >> BITS, keys & MASK
