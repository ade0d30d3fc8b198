"""The model-labelled deletions. The file holds no text: a sentence is found again in the data by its fingerprint."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import CORPORA, read_split
from compressor.formats import read_lines
from compressor.parsing import ParsedSentence
from compressor.punctuation import is_mark
from compressor.stored import fingerprint
from training.parser.sentences import COUNTS, documents_of, sentences_of
from training.texts import Sentence

FILE = Path(__file__).parent / "verdicts.jsonl.xz"


class Deletion(NamedTuple):
    start: int
    end: int
    verdict: int  # From 0, sound, to 3, clearly broken or false.

    def top(self, sentence: ParsedSentence) -> int:
        """The word by which the deleted tokens hang on the rest."""
        return min(
            range(self.start, self.end),
            key=lambda at: (is_mark(sentence.words[at]), sentence.deps[at] == "cc", len(sentence.ancestors(at))),
        )


def key(tokens: Sentence) -> str:
    return f"{fingerprint(' '.join(token.text for token in tokens)):016x}-{len(tokens)}"


def read_verdicts(split: str) -> dict[str, list[Deletion]]:
    rows = [row for row in map(json.loads, read_lines(FILE)) if row["split"] == split]
    return {row["sentence"]: [Deletion(*each) for each in row["deletions"]] for row in rows}


def labelled_sentences(data: Path, split: str) -> list[tuple[Sentence, list[Deletion]]]:
    wanted = read_verdicts(split)
    found = {name: tokens for tokens in _sentences(data, split) if (name := key(tokens)) in wanted}
    if missing := len(wanted) - len(found):
        print(f"{missing:,} of the {len(wanted):,} labelled {split} sentences are not in {data}.")
    return [(tokens, wanted[name]) for name, tokens in found.items()]


def _sentences(data: Path, split: str) -> Iterator[Sentence]:
    yield from (item.tokens for corpus in CORPORA for item in read_split(data, corpus, split).items)
    for source in COUNTS:
        yield from (tokens for document in documents_of(data, source, split) for tokens in sentences_of(document))
