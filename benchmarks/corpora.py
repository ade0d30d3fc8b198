"""The public corpora, as the benchmarks read them."""

from pathlib import Path

from compressor.formats import ReadOptions
from compressor.metrics.files import GoldCorpus, read_gold

CORPORA = ("written", "broadcast", "google")


def read_split(data: Path, corpus: str, split: str) -> GoldCorpus:
    pretokenized = corpus != "google" or split == "test"
    return read_gold(data / "corpora" / f"{corpus}.{split}.jsonl", ReadOptions(pretokenized=pretokenized))
