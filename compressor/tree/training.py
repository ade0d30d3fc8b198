"""Train the decision tree on the action sequences that turn sources into their gold compressions."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer
from sklearn.tree import DecisionTreeClassifier

from compressor.errors import TerselyError
from compressor.parsing import ParsedSentence
from compressor.printing import source_text
from compressor.stored import StoredModel, fingerprints
from compressor.tree.features import describe
from compressor.tree.machine import Action, Machine
from compressor.tree.model import FEATURES_VERSION, LEAF, DecisionTree

Pair = tuple[ParsedSentence, Sequence[int]]
SMALLEST_LEAF = 50
CALIBRATION_SENTENCES = 300


def train_tree(examples: Sequence[Pair]) -> StoredModel:
    """Fit a tree to (sentence, kept indices) pairs, and set its readiness to drop so that it meets the gold's rate."""
    examples = [(sentence, kept) for sentence, kept in examples if kept]
    if not any(len(kept) < len(sentence) for sentence, kept in examples):
        raise TerselyError("No gold compression drops a word, so a tree has nothing to learn.")
    numbers: dict[Action, int] = {}
    classes: list[int] = []

    def steps() -> Iterator[dict[str, str | int]]:
        for sentence, kept in examples:
            for features, action in derive(sentence, kept):
                classes.append(numbers.setdefault(action, len(numbers)))
                yield features

    vectoriser = DictVectorizer(dtype=np.float32)
    table = vectoriser.fit_transform(steps())
    # scikit-learn's trees take 32-bit indices only, which its own vectoriser doesn't give.
    table = csr_matrix((table.data, table.indices.astype(np.int32), table.indptr.astype(np.int32)), table.shape)
    # Information gain is the criterion of C4.5, which Knight and Marcu used.
    smallest_leaf = min(SMALLEST_LEAF, max(1, len(examples) // 10))
    classifier = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=smallest_leaf, random_state=0)
    model = _stored(classifier.fit(table, classes), vectoriser.feature_names_, list(numbers))
    model.settings["drop_weight"] = _calibrate(DecisionTree(model), examples)
    model.fingerprints = fingerprints(source_text(sentence.tokens) for sentence, _ in examples)
    return model


def derive(sentence: ParsedSentence, kept: Sequence[int]) -> Iterator[tuple[dict[str, str | int], Action]]:
    """Each action on the way from a sentence to its compression, with the features of the machine just before it."""
    machine, gold = Machine(sentence), set(kept)
    while not machine.finished:
        action = machine.action_towards(gold)
        yield describe(machine), action
        machine.apply(action)


def _stored(classifier: DecisionTreeClassifier, names: list[str], actions: list[Action]) -> StoredModel:
    tree = classifier.tree_
    is_leaf = tree.children_right == LEAF
    asked = np.unique(tree.feature[~is_leaf])
    columns = [
        (name, category if equals else None) for name, equals, category in (names[i].partition("=") for i in asked)
    ]
    counts = np.rint(tree.value[:, 0] * (tree.n_node_samples * is_leaf)[:, None])
    arrays = {
        "column": np.searchsorted(asked, tree.feature).astype(np.int32),
        "threshold": tree.threshold.astype(np.float32),
        "no": tree.children_left.astype(np.int32),
        "yes": tree.children_right.astype(np.int32),
        "counts": counts.astype(np.int32),
    }
    settings = {"features": FEATURES_VERSION, "columns": columns, "actions": actions, "drop_weight": 1.0}
    return StoredModel("tree", settings, arrays)


def _calibrate(tree: DecisionTree, examples: Sequence[Pair]) -> float:
    """Most gold words stay, so a plain majority keeps nearly all. Bisect for the weight that gives the gold's rate."""
    sample = examples[:: max(1, len(examples) // CALIBRATION_SENTENCES)]
    target = fmean(len(kept) / len(sentence) for sentence, kept in sample)
    low, high = 0.25, 16.0
    gaps = {}
    for _ in range(7):
        tree.drop_weight = (low * high) ** 0.5
        gap = fmean(len(tree.compress(sentence)) / len(sentence) for sentence, _ in sample) - target
        gaps[tree.drop_weight] = abs(gap)
        low, high = (tree.drop_weight, high) if gap > 0 else (low, tree.drop_weight)
    best = min(gaps, key=gaps.__getitem__)
    return round(best, 3)
