"""How likely it is that deleting a phrase leaves a sentence broken or false, though its tree says that it may go.

A small network reads the parser's own states at five places around the phrase. It learned from model-labelled
deletions, and so knows what no tree shows: that "stabbed multiple times" needs "multiple".
"""

from collections.abc import Mapping

import numpy as np

from compressor.parsing.sentence import ParsedSentence
from compressor.punctuation import is_mark


def places(sentence: ParsedSentence) -> np.ndarray:
    """For each word's phrase: its top word, its head, its last word, and the tokens before and after it.

    These are rows of the parser's states, where row 0 is the boundary: the root's head, and the sentence's two ends.
    """
    size = len(sentence)
    first, last = list(range(size)), list(range(size))
    for index, word in enumerate(sentence.words):
        for above in () if is_mark(word) else sentence.ancestors(index):
            first[above], last[above] = min(first[above], index), max(last[above], index)
    heads = [-1 if head == index else head for index, head in enumerate(sentence.heads)]
    rows = np.array([range(size), heads, last, first, last]).T + np.array([1, 1, 1, 0, 2])
    return rows % (size + 1)


def assess(weights: Mapping[str, np.ndarray], sentence: ParsedSentence, states: np.ndarray) -> tuple[float, ...]:
    """The risk of deleting each word while its head stays.

    Marks have none, since rules see to them. Nor has an "and" that joins: it goes with a conjunct, whose risk counts.
    """
    seen = (states @ weights["reading"] + weights["reading_bias"])[places(sentence)]
    joined = np.hstack([seen.reshape(len(sentence), -1), seen[:, 0] * seen[:, 1]])
    odds = np.maximum(joined @ weights["hidden"] + weights["hidden_bias"], 0) @ weights["odds"] + weights["odds_bias"]
    chances = 0.5 + 0.5 * np.tanh(odds[:, 0] / 2)
    return tuple(
        0.0 if is_mark(sentence.words[at]) or _joins(sentence, at) else risk for at, risk in enumerate(chances.tolist())
    )


def _joins(sentence: ParsedSentence, word: int) -> bool:
    later = (each for each in sentence.children[sentence.heads[word]] if each > word)
    return sentence.deps[word] == "cc" and any(sentence.deps[each] == "conj" for each in later)
