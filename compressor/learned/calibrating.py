"""Sets a style's threshold, which decides the length that a system chooses for itself."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from compressor.choosing import ScoredSentence
from compressor.learned.model import Model, Style
from compressor.learned.scorer import cautious, scores_of
from compressor.learned.training import Example
from compressor.rules import constraints
from compressor.solvers import get_solver

THRESHOLDS = np.arange(-50, 151) / 100
TIME_LIMIT = 10


def match_gold_rate(model: Model, name: str, examples: Sequence[Example], rules: Sequence[str]) -> Style:
    """The style whose outputs, under these rules, are on average as long as the gold.

    A threshold costs the same for each word, so one all-lengths answer gives the output for every threshold.
    """
    style, solver = model.styles[name]._replace(threshold=0, levelling=0), get_solver("fast", TIME_LIMIT)
    gaps = np.zeros(len(THRESHOLDS))
    for sentence, golds, _ in examples:
        scores = cautious(scores_of(model.predict(sentence, [name])[0], style), sentence)
        answers = ScoredSentence(sentence, scores, constraints(sentence, rules), solver).every_length()
        lengths = np.array(list(answers))
        totals = np.array([answer.score for answer in answers.values()]) - THRESHOLDS[:, None] * lengths
        gaps += (lengths[totals.argmax(axis=1)] - fmean(map(len, golds))) / len(sentence)
    # A well-fitted model gives the same outputs over a range of thresholds; the middle is safest for new sentences.
    nearest = THRESHOLDS[np.abs(gaps) == np.abs(gaps).min()]
    return style._replace(threshold=float(np.median(nearest)))
