"""Teaches the light network what a neural model knows, from sentences that need no gold."""

from collections.abc import Sequence

import numpy as np

from compressor.learned.features import Vocabulary, frequent_features
from compressor.learned.fitting import Lesson, Schedule, gold_pairs
from compressor.learned.model import Model, Prediction
from compressor.learned.training import Example, Progress, new_model, run
from compressor.parsing import ParsedSentence

WIDTH, DEPTH = 96, 4
SCHEDULE = Schedule(epochs=5, learning_rate=3e-3, batch_size=32, dropout=0.05, feature_dropout=0.1)
GOLD_SHARE = 0.3
MIN_SENTENCES_WITH_FEATURE = 6

Taught = tuple[ParsedSentence, dict[str, np.ndarray]]


def teach(teacher: Model, sentence: ParsedSentence) -> Taught:
    """How often the teacher expects each pair of words to be adjacent, in each of its styles."""
    predictions = teacher.predict(sentence, teacher.styles)
    return sentence, dict(zip(teacher.styles, map(_expected_pairs, predictions), strict=True))


def _expected_pairs(prediction: Prediction) -> np.ndarray:
    kept = np.concatenate([[1], prediction.keep[1:]])
    return (kept[:, None] * np.exp(prediction.next_word)).astype(np.float16)


def teach_with_gold(teacher: Model, example: Example) -> Taught:
    sentence, pairs = teach(teacher, example.sentence)
    gold = gold_pairs(len(sentence), example.golds)
    return sentence, pairs | {example.style: GOLD_SHARE * gold + (1 - GOLD_SHARE) * pairs[example.style]}


def distil(examples: Sequence[Example], taught: Sequence[Taught], progress: Progress, seed: int = 0) -> Model:
    """Train on `taught`. The `examples` are those whose gold lies behind it: the model records their fingerprints."""
    rng = np.random.default_rng(seed)
    vocabulary = Vocabulary(frequent_features((sentence for sentence, _ in taught), MIN_SENTENCES_WITH_FEATURE))
    model = new_model(examples, vocabulary, WIDTH, DEPTH, rng)
    lessons = [Lesson(sentence.words, *vocabulary.encode(sentence), pairs) for sentence, pairs in taught]
    run(model, lessons, SCHEDULE, rng, progress)
    return model
