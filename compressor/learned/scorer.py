"""Turns a model's probabilities into the scores that the solvers maximise."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from compressor.learned.model import Model, Prediction, Style
from compressor.loading import until_changed
from compressor.objective import Scores
from compressor.parsing import ParsedSentence

# No pair may cost so much that it outweighs a whole sentence of words, or spoils the ILP's arithmetic.
LEAST_LOG = -20.0
# A short sentence often has nothing to spare, so it is levelled as if it had this many more words at the threshold.
LEVELLING_WORDS = 5
# What a deletion that is sure to do harm costs, and what each deleted word earns so that the length stays about the
# same. Both were chosen on dev, by blind readings and by F1.
CAUTION, BOLDNESS = 8.0, 0.04


@dataclass(frozen=True)
class Scorer:
    model: Model
    style: str

    def __call__(self, sentences: Sequence[ParsedSentence]) -> list[Scores]:
        style = self.model.styles[self.style]
        return [cautious(scores_of(self.model.predict(each, [self.style])[0], style), each) for each in sentences]


def scores_of(prediction: Prediction, style: Style) -> Scores:
    """At one length, the likeliest words give the best expected F1; the pairs favour words that read on."""
    # The solvers have the boundary last, and the network has it first.
    pairs = np.roll(np.maximum(prediction.next_word, LEAST_LOG, dtype=np.float64), -1, axis=(0, 1))
    words = prediction.keep[1:].astype(np.float64) - style.threshold
    level = style.levelling * words.sum() / (len(words) + LEVELLING_WORDS)
    return Scores(words - level, style.pair_weight * pairs)


def cautious(scores: Scores, sentence: ParsedSentence) -> Scores:
    """Charge the parser's risk for a word to each pair of neighbours that skips the word, but not its head."""
    if not sentence.risks or scores.pairs is None:
        return scores
    end = len(sentence)
    # Row 0 is the start here, and the last column is the end.
    costs = np.zeros((end + 1, end + 1))
    for word, (head, risk) in enumerate(zip(sentence.heads, sentence.risks, strict=True)):
        costs[head + 1 if head < word else 0 : word + 1, word + 1 : (head if head > word else end) + 1] += risk
    return Scores(np.asarray(scores.words) - BOLDNESS, scores.pairs - CAUTION * np.roll(costs, -1, axis=0))


def load_scorer(path: str | Path, style: str | None = None) -> Scorer:
    """The scorer of a `learned` or `neural` model file, in its first style unless told."""
    model = _load(Path(path))
    return Scorer(model, style or next(iter(model.styles)))


_load = until_changed(Model.load)
