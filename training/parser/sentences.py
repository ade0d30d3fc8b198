"""The sentences that the parser learns from, and those of `lm-text` that no model may see."""

import random
from pathlib import Path

from benchmarks.corpora import CORPORA, read_split
from compressor.formats import read_lines
from compressor.parsing import split_sentences
from compressor.punctuation import is_stop
from training.texts import DATELINE, Sentence

# How many sentences each source gives, beside the training splits of the corpora.
COUNTS = {"wikinews": 6000, "oanc-slate": 15_000, "oanc-reports": 3000, "oanc-books": 3000}
# The shipped networks learn from the other two sources only.
UNSEEN_SOURCES = ("oanc-reports", "oanc-books")
# Of every ten documents of a source, the first is for dev and the second for test.
PLACES = {"dev": (0,), "test": (1,), "train": range(2, 10)}
SHORTEST, LONGEST = 10, 55


def training_sentences(data: Path) -> list[Sentence]:
    """In random order, so that any start of the list is a fair sample."""
    found = [item.tokens for corpus in CORPORA for item in read_split(data, corpus, "train").items]
    found += [each for source, count in COUNTS.items() for each in _sample(data, source, "train", count)]
    random.Random(0).shuffle(found)
    return [tokens for tokens in found if len(tokens) <= 2 * LONGEST]


def unseen_sentences(data: Path, split: str, count: int = 300) -> list[Sentence]:
    return [each for source in UNSEEN_SOURCES for each in _sample(data, source, split, count // len(UNSEEN_SOURCES))]


def _sample(data: Path, source: str, split: str, count: int) -> list[Sentence]:
    """At most a few hundred sentences of each document, of documents in random order."""
    rng, documents = random.Random(0), documents_of(data, source, split)
    rng.shuffle(documents)
    found: list[Sentence] = []
    for document in documents:
        found += sentences_of(document)
        if len(found) >= 2 * count and split == "train":
            break
    return rng.sample(found, min(count, len(found)))


def documents_of(data: Path, source: str, split: str) -> list[str]:
    lines = read_lines(data / "lm-text" / f"{source}.txt.xz")
    return [line for number, line in enumerate(lines) if number % 10 in PLACES[split]]


def sentences_of(document: str) -> list[Sentence]:
    """The whole sentences of middling length."""
    return [
        tokens
        for tokens in split_sentences(DATELINE.sub("", document)[:40_000])
        if SHORTEST <= len(tokens) <= LONGEST and any(is_stop(token.text) for token in tokens[-2:])
    ]
