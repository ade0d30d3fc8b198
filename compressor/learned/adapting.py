"""Fits a trained light network to a user's gold. What it knows already makes a few dozen sentences enough."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from compressor.learned.features import Vocabulary, frequent_features
from compressor.learned.fitting import Schedule
from compressor.learned.model import Model
from compressor.learned.training import Example, Progress, gold_lessons, marks_of, run

EPOCHS = 4
LEARNING_RATE = 5e-4
BATCH_SIZE = 8
SAMPLE = 200


def adapt(
    base: Model, examples: Sequence[Example], progress: Progress, *, epochs: int = EPOCHS, seed: int = 0
) -> Model:
    """A new model with one style, which starts from the nearer of the base's styles."""
    style, nearest = examples[0].style, _nearest_style(base, examples[:: 1 + len(examples) // SAMPLE])
    frequent = frequent_features(example.sentence for example in examples)
    new = [feature for feature in frequent if feature not in base.vocabulary.numbers]
    weights = {name: values.copy() for name, values in base.weights.items() if not name.startswith("output.")}
    weights["features"] = np.pad(weights["features"], [(0, len(new)), (0, 0)])
    weights[f"output.{style}"] = base.weights[f"output.{nearest}"].copy()
    vocabulary = Vocabulary(base.vocabulary.features + new)
    model = Model(vocabulary, weights, {style: base.styles[nearest]}, np.union1d(base.fingerprints, marks_of(examples)))
    schedule = Schedule(epochs, LEARNING_RATE, BATCH_SIZE)
    run(model, gold_lessons(examples, vocabulary), schedule, np.random.default_rng(seed), progress)
    return model


def _nearest_style(base: Model, examples: Sequence[Example]) -> str:
    def errors(example: Example) -> list[float]:
        kept = np.mean([np.isin(np.arange(len(example.sentence)), gold) for gold in example.golds], axis=0)
        return [fmean((each.keep[1:] - kept) ** 2) for each in base.predict(example.sentence, base.styles)]

    return list(base.styles)[np.mean([errors(example) for example in examples], axis=0).argmin()]
