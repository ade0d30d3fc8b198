"""Gradient descent for the network, alone or on top of an encoder that learns with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from compressor.learned import network
from compressor.learned.network import Batch, Weights

PAIR_WEIGHT = 0.3
TYPICAL_LENGTH = 25
WARM_UP = 0.06
ALL = slice(None)


class Lesson(NamedTuple):
    """A sentence, and for one style or more how often each pair of its positions is adjacent in a compression."""

    words: Sequence[str]
    features: np.ndarray
    heads: np.ndarray
    pairs: dict[str, np.ndarray]


@dataclass(frozen=True)
class Schedule:
    epochs: int
    learning_rate: float
    batch_size: int = 16
    dropout: float = 0.2
    feature_dropout: float = 0.15

    def steps(self, lessons: int) -> int:
        return self.epochs * -(-lessons // self.batch_size)


class TrainableEncoder(Protocol):
    def length(self, words: Sequence[str]) -> int: ...

    def vectors(self, sentences: Sequence[Sequence[str]]) -> np.ndarray: ...

    def learn(self, slope: np.ndarray, pace: float) -> None: ...


def gold_pairs(length: int, compressions: Sequence[Sequence[int]]) -> np.ndarray:
    pairs = np.zeros((length + 1, length + 1), np.float16)
    for kept in compressions:
        path = [0, *(index + 1 for index in kept), 0]
        pairs[path[:-1], path[1:]] += 1 / len(compressions)
    return pairs


def fit(
    weights: Weights,
    lessons: Sequence[Lesson],
    schedule: Schedule,
    rng: np.random.Generator,
    encoder: TrainableEncoder | None = None,
) -> Iterator[None]:
    """Change `weights` in place, and yield after each step."""
    optimiser = Adam(weights)
    steps = schedule.steps(len(lessons))
    lengths = np.array([encoder.length(lesson.words) if encoder else len(lesson.words) for lesson in lessons])
    for step, indices in enumerate(_batches(lengths, schedule, rng)):
        chosen = [lessons[index] for index in indices]
        done = (step + 0.5) / steps
        pace = min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        batch = _pad(chosen, encoder.vectors([lesson.words for lesson in chosen]) if encoder else None)
        batch.features[rng.random(batch.features.shape, np.float32) < schedule.feature_dropout] = 0
        slopes, input_slope = loss_slopes(weights, batch, chosen, schedule.dropout, rng)
        rows, slopes["features"] = _feature_slopes(batch.features, input_slope)
        optimiser.step(slopes, pace * schedule.learning_rate, feature_rows=rows)
        if encoder:
            encoder.learn(input_slope, pace)
        yield


def loss_slopes(
    weights: Weights, batch: Batch, lessons: Sequence[Lesson], dropout: float, rng: np.random.Generator | None
) -> tuple[Weights, np.ndarray]:
    """The slope of the loss at every weight but the features', and at the words' first states."""
    state, scale, trace = network.forward(weights, batch, dropout, rng)
    size, width = state.shape[1:]
    # Sentences count equally in F1 and words count equally in the loss: this weighting lies between the two.
    shares = (TYPICAL_LENGTH / batch.lengths).astype(state.dtype) ** 0.5 / (TYPICAL_LENGTH * len(lessons))
    slopes, slope = {}, np.zeros_like(state)
    for style in sorted({style for lesson in lessons for style in lesson.pairs}):
        rows = [row for row, lesson in enumerate(lessons) if style in lesson.pairs]
        pairs = np.zeros((len(rows), size, size), state.dtype)
        for target, row in zip(pairs, rows, strict=True):
            target[: batch.lengths[row], : batch.lengths[row]] = lessons[row].pairs[style]
        output = weights[f"output.{style}"]
        error = network.output_slopes(state[rows] @ output, batch.lengths[rows], pairs, PAIR_WEIGHT)
        error *= shares[rows, None, None]
        slopes[f"output.{style}"] = state[rows].reshape(-1, width).T @ error.reshape(-1, network.OUTPUTS)
        slope[rows] += error @ output.T
    inner, input_slope = network.backward(weights, trace, network.unnormalise(slope, state, scale))
    return slopes | inner, input_slope


def _batches(lengths: np.ndarray, schedule: Schedule, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Sentences of about one length go together, so that little is spent on padding."""
    for _ in range(schedule.epochs):
        order = np.argsort(lengths + 2 * rng.random(len(lengths)))
        for start in rng.permutation(np.arange(0, len(lengths), schedule.batch_size)):
            yield order[start : start + schedule.batch_size]


def _pad(lessons: Sequence[Lesson], vectors: np.ndarray | None) -> Batch:
    lengths = np.array([len(lesson.heads) for lesson in lessons])
    features = np.zeros((len(lessons), lengths.max(), lessons[0].features.shape[1]), np.int32)
    heads = np.zeros(features.shape[:2], np.int32)
    for row, lesson in enumerate(lessons):
        features[row, : lengths[row]] = lesson.features
        heads[row, : lengths[row]] = lesson.heads
    return Batch(features, heads, lengths, vectors)


def _feature_slopes(features: np.ndarray, input_slope: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features that occur in the batch, and the slope at each one's weights."""
    by_word = features.reshape(-1, features.shape[-1])
    words, columns = by_word.nonzero()
    rows, places = np.unique(by_word[words, columns], return_inverse=True)
    occurs = sparse.csr_array((np.ones(len(words), np.float32), (places, words)), shape=(len(rows), len(by_word)))
    return rows, occurs @ input_slope.reshape(len(by_word), -1)


class Adam:
    """Adam, which touches only those features' rows that a batch holds."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.means = {name: np.zeros_like(values) for name, values in weights.items()}
        self.squares = {name: np.zeros_like(values) for name, values in weights.items()}
        self.steps = 0

    def step(self, slopes: Weights, rate: float, feature_rows: slice | np.ndarray = ALL) -> None:
        self.steps += 1
        rate *= (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for name, slope in slopes.items():
            self._move(name, feature_rows if name == "features" else ALL, slope, rate)

    def _move(self, name: str, rows: slice | np.ndarray, slope: np.ndarray, rate: float) -> None:
        mean = self.means[name][rows] = 0.9 * self.means[name][rows] + 0.1 * slope
        square = self.squares[name][rows] = 0.99 * self.squares[name][rows] + 0.01 * slope * slope
        self.weights[name][rows] -= rate * mean / (np.sqrt(square) + 1e-7)
