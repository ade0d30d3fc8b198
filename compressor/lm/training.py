"""From text files to an ARPA model and topic counts."""

import random
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from tqdm import tqdm

from compressor.errors import TerselyError
from compressor.formats import ReadOptions, read_lines, read_records
from compressor.formats.records import clean
from compressor.limits import MAX_SENTENCE_TOKENS
from compressor.lm.counting import MARKERS, Shards, Spool, choose_vocabulary, count_trigrams, spool
from compressor.lm.estimation import Estimator, Settings
from compressor.lm.topics import TOPIC_POS, TopicCounts
from compressor.lm.words import normalise
from compressor.parsing import Parser, split_paragraph, tokenise
from compressor.tokens import Token

# Enough to know the share of nouns and verbs to about half a percentage point. Tagging everything would take
# twenty times as long as the rest of the training.
TAGGED_SENTENCES = 2_000


@dataclass(frozen=True)
class Trained:
    tokens: int
    sentences: int
    ngrams: list[int]
    topics: TopicCounts | None


def read_sentences(sources: Sequence[str], options: ReadOptions) -> Iterator[list[Token]]:
    """A line of pretokenised text is one sentence. Any other line, row or paragraph may hold several."""
    for source in sources:
        for text in _texts(source, options):
            if tokens := tokenise(text, pretokenized=options.pretokenized):
                yield from [tokens] if options.pretokenized else split_paragraph(tokens)


def _texts(source: str, options: ReadOptions) -> Iterator[str]:
    reader = read_records(source, options)
    for record in reader:
        if reader.guesses.format in ("lines", "text") and len(reader.guesses.files) <= 1 and _can_reread(source):
            # Unlike a record, a line has no limit on its length: some corpora are a single line.
            yield from map(clean, read_lines(source, options.encoding))
            return
        if record.error:
            raise TerselyError(f"{record.place}: {record.error}")
        yield record.text


def _can_reread(source: str) -> bool:
    return source != "-" and Path(source).is_file() and not source.lower().endswith(".zip")


def train(sentences: Iterable[list[Token]], arpa: IO[str], settings: Settings, parser: Parser | None) -> Trained:
    """Write a model of `sentences` to `arpa`, reading them once. With a parser, count the topic words too."""
    sample: list[list[Token]] = []
    with tempfile.TemporaryDirectory(prefix="tersely-lm-") as name:
        folder = Path(name)
        reading = tqdm(_sampling(sentences, sample), "Reading", unit=" sentences", disable=None)
        text = spool(([normalise(token.text) for token in tokens] for tokens in reading), folder / "words")
        if not text.tokens:
            raise TerselyError("The text holds no words.")
        vocabulary = choose_vocabulary(text.word_counts, settings.vocabulary)
        counts = Shards(folder / "counts", text.tokens // settings.block_size + 1, np.int64)
        with text.path.open(encoding="utf-8") as lines:
            counting = tqdm(lines, "Counting", text.sentences, unit=" sentences", disable=None)
            count_trigrams(counting, vocabulary, counts, settings.block_size)
        with tqdm(desc="Smoothing", total=3 * len(counts), unit=" steps", disable=None) as bar:
            ngrams = Estimator(counts, vocabulary, settings, folder).write_arpa(arpa, bar.update)
    return Trained(text.tokens, text.sentences, ngrams, _count_topics(text, sample, parser) if parser else None)


def _sampling(sentences: Iterable[list[Token]], sample: list[list[Token]]) -> Iterator[list[Token]]:
    """Pass the sentences on, and leave a uniform sample of them in `sample`."""
    chance = random.Random(0)
    for seen, tokens in enumerate(sentences):
        if seen < TAGGED_SENTENCES:
            sample.append(tokens[:MAX_SENTENCE_TOKENS])
        elif (place := chance.randrange(seen + 1)) < TAGGED_SENTENCES:
            sample[place] = tokens[:MAX_SENTENCE_TOKENS]
        yield tokens


def _count_topics(text: Spool, sample: list[list[Token]], parser: Parser) -> TopicCounts:
    tagging = tqdm(parser.parse(sample), "Tagging a sample", len(sample), unit=" sentences", disable=None)
    share = np.mean([pos in TOPIC_POS for sentence in tagging for pos in sentence.pos])
    counts = {word: count for word, count in sorted(text.word_counts.items()) if count > 1 and word not in MARKERS}
    return TopicCounts(counts, max(1, round(share * text.tokens)))
