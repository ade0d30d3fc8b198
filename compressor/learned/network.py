"""A small network over the parse, in NumPy alone, so that both running and training it need no extra.

Position 0 of a sentence is a boundary, which stands for its start, its end and its root's head. Each layer lets a
word look at fixed groups of others (see `links`). For each style, the last layer gives every word the odds that it is
kept, and every pair of words the probability that the second is the next word kept after the first.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

LINKS = 9
PAIR_RANK = 16
OUTPUTS = 2 + 2 * PAIR_RANK
IMPOSSIBLE = -1e4

Weights = dict[str, np.ndarray]


class Batch(NamedTuple):
    """Sentences padded to one width. Lengths count the boundary; feature 0 is none; an encoder may add `vectors`."""

    features: np.ndarray
    heads: np.ndarray
    lengths: np.ndarray
    vectors: np.ndarray | None = None


class Layer(NamedTuple):
    normal: np.ndarray
    scale: np.ndarray
    context: np.ndarray
    hidden: np.ndarray
    mask: np.ndarray | float


@dataclass
class Trace:
    """What a forward pass leaves for the backward pass."""

    links: np.ndarray
    layers: list[Layer] = field(default_factory=list)


def new_weights(features: int, width: int, depth: int, styles: list[str], rng: np.random.Generator) -> Weights:
    def random(rows: int, columns: int, spread: float) -> np.ndarray:
        return (spread * rng.standard_normal((rows, columns))).astype(np.float32)

    weights = {"features": random(features, width, 0.05)}
    weights["features"][0] = 0
    for layer in range(depth):
        weights[f"gather{layer}"] = random(LINKS * width, width, (LINKS * width) ** -0.5)
        weights[f"bias{layer}"] = np.zeros(width, np.float32)
        weights[f"mix{layer}"] = random(width, width, 0.3 * width**-0.5)
    for style in styles:
        weights[f"output.{style}"] = random(width, OUTPUTS, 0.2 * width**-0.5)
    return weights


def links(heads: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Averaging weights [sentence, word, group, other word] for the groups that a word looks at."""
    position = np.arange(heads.shape[1])
    real = position < lengths[:, None]
    offset = position - position[:, None]
    head = (heads[:, :, None] == position) & real[:, :, None] & (offset != 0)
    above = head.astype(np.float32)
    for _ in range(len(position).bit_length()):
        above = np.minimum(above + above @ above, 1)
    groups = (offset == 0, offset == -1, offset == 1, offset < 0, offset > 0, head, head.mT, above, above.mT)
    members = np.stack(np.broadcast_arrays(*groups), axis=2, dtype=np.float32) * real[:, None, None, :]
    return members / np.maximum(members.sum(axis=3, keepdims=True), 1)


def forward(
    weights: Weights, batch: Batch, dropout: float = 0, rng: np.random.Generator | None = None
) -> tuple[np.ndarray, np.ndarray, Trace]:
    """Each word's final state, the scale that normalised it, and the trace."""
    state = weights["features"][batch.features].sum(axis=2)
    if batch.vectors is not None:
        state += batch.vectors
    count, size, width = state.shape
    trace = Trace(links(batch.heads, batch.lengths).reshape(count, size * LINKS, size))
    for layer in range(sum(name.startswith("mix") for name in weights)):
        normal, scale = _normalise(state)
        context = (trace.links @ normal).reshape(count * size, LINKS * width)
        hidden = context @ weights[f"gather{layer}"] + weights[f"bias{layer}"]
        mask = (hidden > 0).astype(np.float32)
        if rng:
            mask *= (rng.random(hidden.shape, np.float32) >= dropout) / np.float32(1 - dropout)
        hidden *= mask
        state = state + (hidden @ weights[f"mix{layer}"]).reshape(state.shape)
        trace.layers.append(Layer(normal, scale, context, hidden, mask))
    return *_normalise(state), trace


def backward(weights: Weights, trace: Trace, slope: np.ndarray) -> tuple[Weights, np.ndarray]:
    """From the loss's slope at the last layer's state, its slope at the layers' weights and at the first state."""
    slopes = {}
    count, size, width = slope.shape
    for index, layer in reversed(list(enumerate(trace.layers))):
        flat = slope.reshape(-1, width)
        hidden = (flat @ weights[f"mix{index}"].T) * layer.mask
        slopes[f"mix{index}"] = layer.hidden.T @ flat
        slopes[f"bias{index}"] = hidden.sum(axis=0)
        slopes[f"gather{index}"] = layer.context.T @ hidden
        context = (hidden @ weights[f"gather{index}"].T).reshape(count, size * LINKS, width)
        slope = slope + unnormalise(trace.links.mT @ context, layer.normal, layer.scale)
    return slopes, slope


def _normalise(state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scale = (np.square(state).mean(axis=-1, keepdims=True) + 1e-4) ** -0.5
    return state * scale, scale


def unnormalise(slope: np.ndarray, normal: np.ndarray, scale: np.ndarray) -> np.ndarray:
    return (slope - normal * (slope * normal).mean(axis=-1, keepdims=True)) * scale


def keep_probabilities(outputs: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(outputs[..., 0] / 2)


def successors(lengths: np.ndarray, size: int) -> np.ndarray:
    """Ones at [sentence, word, the position after it]. The boundary comes after the last word."""
    position = np.arange(size)
    return ((position + 1) % lengths[:, None])[:, :, None] == position


def next_word_logs(outputs: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Log P(j is the next word kept | i is kept), at [sentence, i, j]; j = 0 ends the compression.

    It starts from what independent words would give, so the pair outputs learn only how choices depend on each other.
    """
    position = np.arange(outputs.shape[1])
    words = (position < lengths[:, None]) & (position > 0)
    odds = outputs[..., 0]
    dropped = np.cumsum(-np.logaddexp(0, odds) * words, axis=1)
    arrival = dropped + odds
    arrival[:, 0] = dropped[:, -1]
    scores = arrival[:, None, :] - dropped[:, :, None]
    scores += outputs[..., 1:2] * successors(lengths, len(position))
    scores += outputs[..., 2 : 2 + PAIR_RANK] @ outputs[..., 2 + PAIR_RANK :].mT
    allowed = words[:, None, :] & (position > position[:, None])
    allowed[:, 1:, 0] = True
    scores = np.where(allowed, scores, IMPOSSIBLE)
    scores -= scores.max(axis=2, keepdims=True)
    return scores - np.log(np.exp(scores).sum(axis=2, keepdims=True))


def output_slopes(outputs: np.ndarray, lengths: np.ndarray, pairs: np.ndarray, pair_weight: float) -> np.ndarray:
    """The slope of both cross-entropies, given how often each pair is adjacent in the gold.

    Only the words' own loss moves the odds: that keeps them calibrated, which choosing a length relies on.
    """
    kept = pairs.sum(axis=2)
    position = np.arange(outputs.shape[1])
    words = (position < lengths[:, None]) & (position > 0)
    error = pair_weight * (np.exp(next_word_logs(outputs, lengths)) * kept[:, :, None] - pairs)
    slopes = np.empty_like(outputs)
    slopes[..., 0] = (keep_probabilities(outputs) - kept) * words
    slopes[..., 1] = (error * successors(lengths, len(position))).sum(axis=2)
    slopes[..., 2 : 2 + PAIR_RANK] = error @ outputs[..., 2 + PAIR_RANK :]
    slopes[..., 2 + PAIR_RANK :] = error.mT @ outputs[..., 2 : 2 + PAIR_RANK]
    return slopes
