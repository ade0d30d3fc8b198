"""A trained decision tree, and greedy decoding with it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from compressor.errors import TerselyError
from compressor.loading import until_changed
from compressor.parsing import ParsedSentence
from compressor.stored import SHIPPED, StoredModel, load_model
from compressor.tree.features import describe
from compressor.tree.machine import ASSIGNTYPE, DROP, REDUCE, SHIFT, Action, Machine

# Raise this whenever a feature or an action changes its meaning, and go on reading older trees in their own way.
FEATURES_VERSION = 1
LEAF = -1


class DecisionTree:
    """Nodes are parallel arrays. A node asks about a column: a quantity by its name, or a (name, category)."""

    def __init__(self, stored: StoredModel) -> None:
        self.drop_weight: float = stored.settings["drop_weight"]
        self._columns = stored.settings["columns"]
        self._column, self._threshold, self._no, self._yes = (
            stored.arrays[name].tolist() for name in ("column", "threshold", "no", "yes")
        )
        actions = [Action(*action) for action in stored.settings["actions"]]
        self._counts = [
            [(actions[action], float(row[action])) for action in np.flatnonzero(row)] for row in stored.arrays["counts"]
        ]

    def compress(self, sentence: ParsedSentence) -> tuple[int, ...]:
        """The kept indices. At least one word stays."""
        return tuple(np.flatnonzero(self.word_scores(sentence) > 0).tolist())

    def word_scores(self, sentence: ParsedSentence) -> np.ndarray:
        """How sure the tree is of each word: above zero if it keeps the word, and below if not.

        The tree has no notion of a budget, so a solver meets one by undoing the least sure decisions.
        """
        scores = np.zeros(len(sentence))
        for start, end, score in self._decisions(Machine(sentence)):
            scores[start:end] = score
        return scores

    def _decisions(self, machine: Machine) -> Iterator[tuple[int, int, float]]:
        while not machine.finished:
            start = machine.position
            action, share = self._choose(machine)
            machine.apply(action)
            yield start, machine.position, -share if action.kind == DROP else share

    def _choose(self, machine: Machine) -> tuple[Action, float]:
        """The likeliest legal action, and its kind's share of the votes.

        The kind is chosen first. Otherwise one SHIFT outvotes a dozen different DROPs, and the tree copies its input.
        """
        legal = [(action, count) for action, count in self._counts[self._leaf(machine)] if machine.allows(action)]
        if not legal:
            return Action(ASSIGNTYPE, "X") if machine.untyped else Action(SHIFT), 0.5
        votes = dict.fromkeys((SHIFT, ASSIGNTYPE, REDUCE, DROP), 0.0)
        for action, count in legal:
            votes[action.kind] += count * (self.drop_weight if action.kind == DROP else 1)
        kind = max(votes, key=votes.__getitem__)
        action, _ = max((vote for vote in legal if vote[0].kind == kind), key=lambda vote: vote[1])
        return action, votes[kind] / sum(votes.values())

    def _leaf(self, machine: Machine) -> int:
        features, node = describe(machine), 0
        while self._yes[node] != LEAF:
            name, category = self._columns[self._column[node]]
            value = features.get(name, 0)
            yes = value > self._threshold[node] if category is None else value == category
            node = self._yes[node] if yes else self._no[node]
        return node


def load_tree(path: str | Path | None = None) -> DecisionTree:
    """The tree that `tersely train` wrote at `path`, or the shipped one. A process loads each file once."""
    file = Path(path or SHIPPED["tree"])
    return _load_once(file)


@until_changed
def _load_once(path: Path) -> DecisionTree:
    stored = load_model(path, "tree")
    if stored.settings.get("features", FEATURES_VERSION) > FEATURES_VERSION:
        raise TerselyError(f"{path} was trained by a newer Tersely: upgrade, or train it again.")
    try:
        return DecisionTree(stored)
    except (KeyError, IndexError, TypeError) as error:
        raise TerselyError(f"{path} is damaged: part of its decision tree is missing.") from error
