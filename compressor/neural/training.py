"""Trains the network together with a pretrained encoder beneath it."""

from collections.abc import Sequence

import numpy as np

from compressor.learned.features import Vocabulary, frequent_features
from compressor.learned.fitting import Schedule
from compressor.learned.model import Model
from compressor.learned.training import Example, Progress, gold_lessons, new_model, run
from compressor.neural import require_extra

ENCODER = "intfloat/e5-small-v2"
EPOCHS = 3
WIDTH, DEPTH = 96, 2
LEARNING_RATE = 1.5e-3
# The encoder knows the rarer words better than a row of weights could.
MIN_SENTENCES_WITH_FEATURE = 20


def train_neural(
    examples: Sequence[Example], progress: Progress, *, encoder: str = ENCODER, epochs: int = EPOCHS, seed: int = 0
) -> Model:
    require_extra("neural-training")
    from compressor.neural.export import export
    from compressor.neural.tuning import TunedEncoder

    rng = np.random.default_rng(seed)
    tuned = TunedEncoder(encoder, WIDTH, seed)
    vocabulary = Vocabulary(frequent_features((example.sentence for example in examples), MIN_SENTENCES_WITH_FEATURE))
    model = new_model(examples, vocabulary, WIDTH, DEPTH, rng)
    run(model, gold_lessons(examples, vocabulary), Schedule(epochs, LEARNING_RATE), rng, progress, tuned)
    model.encoder = export(tuned)
    return model
