"""Estimate a back-off trigram model from counts on disk, a shard at a time, and write it as ARPA."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from compressor.errors import TerselyError
from compressor.lm.counting import MOST_WORD_TYPES, START_ID, UNKNOWN_ID, Shards, pack, unpack
from compressor.lm.smoothing import GOOD_TURING, KNESER_NEY, TALLY_SIZE, discounts, smooth, tally

RARE = "rare"
CLASS = "class"


@dataclass(frozen=True)
class Settings:
    smoothing: str = KNESER_NEY
    vocabulary: int = 50_000
    # N-grams seen at most this often are left out.
    prune_bigrams: int = 0
    prune_trigrams: int = 0
    # An unknown word is as likely as a word seen once (rare), or as all the words past the cap together (class).
    unknown: str = RARE
    # Tokens held in memory at a time.
    block_size: int = 1_000_000

    def __post_init__(self) -> None:
        if self.smoothing not in (KNESER_NEY, GOOD_TURING):
            raise TerselyError(f"The smoothing must be {KNESER_NEY} or {GOOD_TURING}, not {self.smoothing}.")
        if self.unknown not in (RARE, CLASS):
            raise TerselyError(f"An unknown word must be {RARE} or {CLASS}, not {self.unknown}.")
        if not 1 <= self.vocabulary <= MOST_WORD_TYPES // 2:
            raise TerselyError(f"The vocabulary must hold from 1 to {MOST_WORD_TYPES // 2:,} words.")
        if not 0 <= self.prune_bigrams <= self.prune_trigrams:
            raise TerselyError("Pruning needs 0 ≤ BIGRAMS ≤ TRIGRAMS, since a trigram that stays needs its bigrams.")


class _Shard:
    """The trigrams (u, v, w) and the bigrams (v, w) of some words v."""

    def __init__(self, keys: np.ndarray, counts: np.ndarray, settings: Settings) -> None:
        contexts, last = unpack(keys)
        middle = unpack(contexts)[0]
        self.bigrams, suffix = np.unique(pack(middle, last), return_inverse=True)
        self.bigrams_seen = np.bincount(suffix, counts).astype(np.int64)
        self.bigram_counts = self.bigrams_seen
        if settings.smoothing == KNESER_NEY:
            # Kneser-Ney counts the different words before an n-gram; nothing comes before the start of a sentence.
            self.bigram_counts = np.where(unpack(self.bigrams)[0] == START_ID, self.bigrams_seen, np.bincount(suffix))
        real = middle != START_ID
        self.trigrams, self.trigram_counts, self.suffix = keys[real], counts[real], suffix[real]


class Estimator:
    def __init__(self, counts: Shards, vocabulary: list[str], settings: Settings, folder: Path) -> None:
        self.counts, self.settings, self.folder = counts, settings, folder
        self.vocabulary = np.array(vocabulary, dtype=object)
        self.bigrams = Shards(folder / "bigrams", len(counts), np.float64)
        self.bigram_backoffs = Shards(folder / "backoffs", len(counts), np.float64)
        self.unigram_backoffs = np.ones(len(vocabulary))
        self.sizes = [len(vocabulary), 0, 0]

    def write_arpa(self, output: IO[str], advance: Callable[[], object]) -> list[int]:
        """Write the model and return its number of n-grams of each order. `advance` is called thrice a shard."""
        self._survey(advance)
        with (self.folder / "trigrams").open("w+", encoding="utf-8") as trigrams:
            for keys, counts in self.counts:
                shard = _Shard(keys, counts, self.settings)
                self._write_trigrams(shard, self._smooth_bigrams(shard), trigrams)
                advance()
            if not self.sizes[2]:
                raise TerselyError("No trigram is left: give more text, a larger vocabulary or less pruning.")
            output.write("\\data\\\n")
            output.writelines(f"ngram {order}={size}\n" for order, size in enumerate(self.sizes, 1))
            output.write("\n\\1-grams:\n")
            self._write(output, self.unigrams, [np.arange(len(self.vocabulary))], self.unigram_backoffs)
            output.write("\n\\2-grams:\n")
            self._write_bigrams(output, advance)
            output.write("\n\\3-grams:\n")
            trigrams.seek(0)
            shutil.copyfileobj(trigrams, output)
            output.write("\n\\end\\\n")
        return self.sizes

    def _survey(self, advance: Callable[[], object]) -> None:
        """Find what depends on every shard: the discounts and the unigram probabilities."""
        tallies = np.zeros((2, TALLY_SIZE), np.int64)
        unigram_counts = np.zeros(len(self.vocabulary))
        for keys, counts in self.counts:
            shard = _Shard(keys, counts, self.settings)
            tallies += [tally(shard.bigram_counts), tally(shard.trigram_counts)]
            weights = None if self.settings.smoothing == KNESER_NEY else shard.bigrams_seen
            unigram_counts += np.bincount(unpack(shard.bigrams)[1], weights, len(self.vocabulary))
            advance()
        if self.settings.unknown == RARE or not unigram_counts[UNKNOWN_ID]:
            unigram_counts[UNKNOWN_ID] = 1
        self.unigrams = unigram_counts / unigram_counts.sum()
        self.bigram_discounts, self.trigram_discounts = (discounts(self.settings.smoothing, seen) for seen in tallies)

    def _kept(self, seen: np.ndarray, threshold: int, *words: np.ndarray) -> np.ndarray:
        kept = seen > threshold
        if self.settings.unknown == RARE:
            kept &= np.all([ids != UNKNOWN_ID for ids in words], axis=0)
        return kept

    def _smooth_bigrams(self, shard: _Shard) -> np.ndarray:
        first, last = unpack(shard.bigrams)
        contexts, context = np.unique(first, return_inverse=True)
        kept = self._kept(shard.bigrams_seen, self.settings.prune_bigrams, first, last)
        interpolate = self.settings.smoothing == KNESER_NEY
        probability, self.unigram_backoffs[contexts] = smooth(
            context, shard.bigram_counts, self.unigrams[last], kept, self.bigram_discounts, interpolate
        )
        self.bigrams.add(first[kept], shard.bigrams[kept], probability[kept])
        self.sizes[1] += int(kept.sum())
        return probability

    def _write_trigrams(self, shard: _Shard, bigram_probability: np.ndarray, output: IO[str]) -> None:
        context_keys, last = unpack(shard.trigrams)
        middle, first = unpack(context_keys)
        contexts, context = np.unique(pack(first, middle), return_inverse=True)
        kept = self._kept(shard.trigram_counts, self.settings.prune_trigrams, first, middle, last)
        interpolate = self.settings.smoothing == KNESER_NEY
        probability, backoffs = smooth(
            context, shard.trigram_counts, bigram_probability[shard.suffix], kept, self.trigram_discounts, interpolate
        )
        # A context's weight is printed beside its own bigram, which lies in the shard of its first word.
        extended = np.unique(context[kept])
        self.bigram_backoffs.add(unpack(contexts[extended])[0], contexts[extended], backoffs[extended])
        self._write(output, probability[kept], [first[kept], middle[kept], last[kept]])
        self.sizes[2] += int(kept.sum())

    def _write_bigrams(self, output: IO[str], advance: Callable[[], object]) -> None:
        for (keys, probability), (extended, weights) in zip(self.bigrams, self.bigram_backoffs, strict=True):
            backoffs = np.ones(len(keys))
            backoffs[np.searchsorted(keys, extended)] = weights
            self._write(output, probability, list(unpack(keys)), backoffs)
            advance()

    def _write(
        self, output: IO[str], probability: np.ndarray, words: list[np.ndarray], backoffs: np.ndarray | None = None
    ) -> None:
        columns = [_log(probability), *(self.vocabulary[ids] for ids in words)]
        line = "%.7f\t" + " ".join(["%s"] * len(words))
        if backoffs is not None:
            columns.append(_log(backoffs))
            line += "\t%.7f"
        line += "\n"
        output.writelines(line % row for row in zip(*columns, strict=True))


def _log(values: np.ndarray) -> list[float]:
    # ARPA writes a probability of zero, which only the start mark has, as -99.
    return np.log10(np.maximum(values, 1e-99)).tolist()
