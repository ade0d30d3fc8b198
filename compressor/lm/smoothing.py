"""Turn the counts of one order of n-grams into probabilities and back-off weights."""

import numpy as np

KNESER_NEY = "kneser-ney"
GOOD_TURING = "good-turing"
# Good-Turing trusts the counts above this one, as in Katz's back-off model.
LAST_DISCOUNTED = 5
TALLY_SIZE = LAST_DISCOUNTED + 2


def tally(counts: np.ndarray) -> np.ndarray:
    """How many n-grams have each small count."""
    return np.bincount(counts[counts < TALLY_SIZE], minlength=TALLY_SIZE)


def discounts(smoothing: str, seen: np.ndarray) -> np.ndarray:
    """What is taken from an n-gram of each count, given their tally. The last entry serves every higher count."""
    top = 3 if smoothing == KNESER_NEY else LAST_DISCOUNTED
    count = np.arange(1, top + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        turing = (count + 1) * seen[count + 1] / seen[count]
        if smoothing == KNESER_NEY:
            taken = count - turing * seen[1] / (seen[1] + 2 * seen[2])
        else:
            trusted = (top + 1) * seen[top + 1] / seen[1]
            taken = count - (turing - count * trusted) / (1 - trusted)
    # A small or repetitive text gives estimates out of range; half a count is the usual stand-in.
    taken = np.where((taken > 0) & (taken < count), taken, 0.5)
    return np.concatenate([[0.0], taken, [] if smoothing == KNESER_NEY else [0.0]])


def smooth(
    context: np.ndarray, counts: np.ndarray, lower: np.ndarray, kept: np.ndarray, taken: np.ndarray, interpolate: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Each n-gram's probability and each context's back-off weight.

    `context` numbers the contexts from zero, and `lower` is the probability that the order below gives each n-gram's
    word. The weight hands exactly what the `kept` n-grams leave to the other words, so pruning keeps every sum at one.
    """
    discount = taken[np.minimum(counts, len(taken) - 1)]
    freed = np.bincount(context, discount)
    # A context with nothing to discount would leave nothing for unseen words.
    total = np.bincount(context, counts) + (freed == 0)
    probability = (counts - discount) / total[context]
    if interpolate:
        probability += (freed / total)[context] * lower
    used = np.bincount(context, probability * kept)
    left_below = 1 - np.bincount(context, lower * kept)
    saw_every_word = left_below < 1e-12
    probability /= np.where(saw_every_word, used, 1)[context]
    return probability, np.where(saw_every_word, 1, (1 - used) / np.maximum(left_below, 1e-12))
