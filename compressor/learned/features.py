"""What the network is told about each word: a few facts from the parse, each a string with a row of weights."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np

from compressor.parsing import ParsedSentence
from compressor.punctuation import pairs

NONE = ""
BOUNDARY = "boundary"
DIGITS = re.compile(r"\d")
# Rarer features are mostly names, which teach nothing general and would tell what the training text said.
MIN_SENTENCES_WITH_FEATURE = 4


def describe(sentence: ParsedSentence) -> list[tuple[str, ...]]:
    """The same number of features for the boundary, and then for each word."""
    count = len(sentence)
    ancestors = [list(sentence.ancestors(index)) for index in range(count)]
    sizes = Counter(ancestor for above in ancestors for ancestor in above)
    enclosed = {
        index: sentence.words[start] for start, end in pairs(sentence.tokens) for index in range(start, end + 1)
    }
    lemmas = [DIGITS.sub("0", lemma.lower()) for lemma in sentence.lemmas]
    length = f"length {_band(count)}"
    rows = []
    for index, (word, dep, head) in enumerate(zip(sentence.words, sentence.deps, sentence.heads, strict=True)):
        lemma = lemmas[index]
        rows.append(
            (
                *_spelling(word),
                length,
                f"lemma {lemma} {sentence.pos[index]}",
                f"tag {sentence.tags[index]}",
                f"dep {dep}",
                f"arc {dep} {sentence.pos[head]} {head < index}",
                f"path {dep} {sentence.deps[head]}",
                f"under {dep} {lemmas[head]}",
                f"reach {_band(abs(head - index))} {head < index}",
                f"depth {len(ancestors[index])}",
                f"size {_band(sizes[index])}",
                f"from-start {_band(index)}",
                f"from-end {_band(count - 1 - index)}",
                f"inside {enclosed.get(index, '')}",
                f"repeated {lemma in lemmas[:index]} {lemma in lemmas[index + 1 :]}",
            )
        )
    return [(BOUNDARY, length, *repeat(NONE, len(rows[0]) - 2)), *rows]


@lru_cache(maxsize=20_000)
def _spelling(word: str) -> tuple[str, ...]:
    lower = DIGITS.sub("0", word.lower())
    shape = f"shape {word[:1].isupper()} {word.isupper()} {'0' in lower} {'-' in word}"
    return f"word {lower}", f"ending {lower[-3:]}", shape


@lru_cache(maxsize=1000)
def _band(number: int) -> int:
    """Small numbers stay apart, and larger ones share ever wider bands."""
    return round(3 * float(np.log(number + 1)))


def frequent_features(sentences: Iterable[ParsedSentence], minimum: int = MIN_SENTENCES_WITH_FEATURE) -> list[str]:
    counts: Counter[str] = Counter()
    for sentence in sentences:
        counts.update({feature for row in describe(sentence) for feature in row})
    return sorted(feature for feature, count in counts.items() if count >= minimum and feature != NONE)


class Vocabulary:
    """Numbers the features. Number 0 stands for every unknown one, and its weights stay zero."""

    def __init__(self, features: Sequence[str]) -> None:
        self.features = list(features)
        self.numbers = {feature: number for number, feature in enumerate(features, start=1)}

    def __len__(self) -> int:
        return len(self.features) + 1

    def encode(self, sentence: ParsedSentence) -> tuple[np.ndarray, np.ndarray]:
        """Feature numbers and heads by position, where the boundary is position 0."""
        number = self.numbers.get
        features = np.array([[number(feature, 0) for feature in row] for row in describe(sentence)], np.int32)
        heads = [0 if head == index else head + 1 for index, head in enumerate(sentence.heads)]
        return features, np.array([0, *heads], np.int32)
