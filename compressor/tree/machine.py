"""Knight and Marcu's shift-reduce machine, which rewrites a sentence's tree as a smaller one."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from compressor.parsing import ParsedSentence
from compressor.punctuation import is_mark, pairs
from compressor.tree.constituents import Constituent, project

SHIFT, ASSIGNTYPE, REDUCE, DROP = "SHIFT", "ASSIGNTYPE", "REDUCE", "DROP"


class Action(NamedTuple):
    kind: str
    label: str = ""
    size: int = 0  # The trees that REDUCE joins.


@dataclass
class Subtree:
    label: str  # Empty between SHIFT and ASSIGNTYPE.
    source: Constituent  # The smallest constituent of the source that holds it.
    start: int


class Machine:
    def __init__(self, sentence: ParsedSentence) -> None:
        self.sentence = sentence
        self.beginning_at = project(sentence)
        self.openers = {closer: opener for opener, closer in pairs(sentence.tokens)}
        self.stack: list[Subtree] = []
        self.position = 0
        self.kept: list[int] = []
        self.history: list[Action] = []
        self.last_drop: Constituent | None = None
        words = [index for index, text in enumerate(sentence.words) if not is_mark(text)] or [0]
        self._words, self._last_word = set(words), words[-1]

    @property
    def finished(self) -> bool:
        # Once the input list is empty, no action can change the words.
        return self.position == len(self.sentence)

    @property
    def untyped(self) -> bool:
        return bool(self.stack) and not self.stack[-1].label

    def allows(self, action: Action) -> bool:
        if self.untyped or action.kind == ASSIGNTYPE:
            return self.untyped and action.kind == ASSIGNTYPE
        if action.kind == REDUCE:
            return 2 <= action.size <= len(self.stack)
        if action.kind == DROP:
            target = self.beginning_at[self.position].get(action.label)
            # The output always keeps a word.
            return target is not None and (target.end <= self._last_word or not self._words.isdisjoint(self.kept))
        return True

    def apply(self, action: Action) -> None:
        if action.kind == SHIFT:
            word = next(iter(self.beginning_at[self.position].values()))
            self.stack.append(Subtree("", word, self.position))
            self.kept.append(self.position)
            self.position += 1
        elif action.kind == ASSIGNTYPE:
            self.stack[-1].label = action.label
        elif action.kind == REDUCE:
            start, source = self.stack[-action.size].start, self.stack[-1].source
            while source.start > start and source.parent is not None:
                source = source.parent
            self.stack[-action.size :] = [Subtree(action.label, source, start)]
        else:
            self.last_drop = self.beginning_at[self.position][action.label]
            self.position = self.last_drop.end
        self.history.append(action)

    def completed_phrase(self) -> Action | None:
        """The REDUCE that would rebuild a phrase of the source whose words have all been read."""
        phrase = self.stack[-1].source.parent if self.stack else None
        while phrase is not None and phrase.end <= self.position:
            size = sum(tree.start >= phrase.start for tree in self.stack)
            if size >= 2:
                return Action(REDUCE, phrase.label, size)
            phrase = phrase.parent
        return None

    def action_towards(self, gold: Collection[int]) -> Action:
        """The next step to the source's tree pruned to the `gold` words. It drops the largest constituent it can."""
        if self.untyped:
            return Action(ASSIGNTYPE, self.sentence.pos[self.kept[-1]])
        if reduction := self.completed_phrase():
            return reduction
        for name, constituent in reversed(self.beginning_at[self.position].items()):
            if not any(index in gold for index in range(constituent.start, constituent.end)):
                return Action(DROP, name)
        return Action(SHIFT)
