from itertools import combinations

import numpy as np
import pytest

from compressor.learned import network
from compressor.learned.fitting import PAIR_WEIGHT, TYPICAL_LENGTH, Lesson, gold_pairs, loss_slopes
from compressor.learned.network import Batch

HEADS = np.array([[0, 2, 0, 4, 2], [0, 0, 1, 0, 0]])
LENGTHS = np.array([5, 3])
GOLDS = [[(0, 1, 3), (1, 2, 3)], [(0,)]]


@pytest.fixture
def weights():
    weights = network.new_weights(9, 8, 2, ["style"], np.random.default_rng(0))
    return {name: 2 * values.astype(np.float64) for name, values in weights.items()}


@pytest.fixture
def batch():
    features = np.random.default_rng(1).integers(1, 9, (2, 5, 3))
    return Batch(features, HEADS, LENGTHS, np.zeros((2, 5, 8)))


def outputs_of(weights, batch):
    return network.forward(weights, batch)[0] @ weights["output.style"]


def loss(weights, batch, odds):
    """The pairs' loss holds the words' odds fixed, as the slope does."""
    outputs = outputs_of(weights, batch)
    keep = network.keep_probabilities(outputs)
    following = network.next_word_logs(np.concatenate([odds, outputs[..., 1:]], axis=2), LENGTHS)
    total = 0
    for row, size in enumerate(LENGTHS):
        pairs = gold_pairs(size - 1, GOLDS[row]).astype(float)
        kept, p = pairs.sum(axis=1)[1:], keep[row, 1:size]
        words = (kept * np.log(p) + (1 - kept) * np.log(1 - p)).sum()
        total -= (words + PAIR_WEIGHT * (pairs * following[row, :size, :size]).sum()) / (TYPICAL_LENGTH * size) ** 0.5
    return total / len(LENGTHS)


def test_every_slope_equals_a_finite_difference(weights, batch):
    lessons = [Lesson((), None, None, {"style": gold_pairs(n - 1, g)}) for n, g in zip(LENGTHS, GOLDS, strict=True)]
    slopes, input_slope = loss_slopes(weights, batch, lessons, dropout=0, rng=None)
    odds = outputs_of(weights, batch)[..., :1]
    before = loss(weights, batch, odds)

    assert slopes.keys() == weights.keys() - {"features"}
    for values, slope in [(batch.vectors, input_slope), *((weights[name], slopes[name]) for name in slopes)]:
        step = 1e-7 * np.random.default_rng(2).standard_normal(values.shape)
        values += step
        assert loss(weights, batch, odds) - before == pytest.approx((slope * step).sum(), rel=1e-3)
        values -= step


def test_padding_changes_nothing(weights, batch):
    alone = Batch(batch.features[1:, :3], HEADS[1:, :3], LENGTHS[1:])

    padded, plain = outputs_of(weights, batch), outputs_of(weights, alone)

    assert padded[1, :3] == pytest.approx(plain[0])
    following = network.next_word_logs(padded, LENGTHS)[1, :3, :3]
    assert np.exp(following) == pytest.approx(np.exp(network.next_word_logs(plain, LENGTHS[1:])[0]))


def test_the_probabilities_of_all_compressions_sum_to_one(weights, batch):
    following = network.next_word_logs(outputs_of(weights, batch), LENGTHS)[0]
    compressions = [kept for size in range(1, 5) for kept in combinations(range(4), size)]

    assert sum(np.exp(following[gold_pairs(4, [kept]) > 0].sum()) for kept in compressions) == pytest.approx(1)


def test_a_word_looks_at_its_neighbours_and_along_the_tree():
    groups = network.links(HEADS[:1], LENGTHS[:1])[0, 4]

    members = [np.flatnonzero(group).tolist() for group in groups]

    assert members == [[4], [3], [], [0, 1, 2, 3], [], [2], [3], [0, 2], [3]]
