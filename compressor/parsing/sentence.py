from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from compressor.tokens import Token

# Which dependency labels a parser gives: spaCy's English ones, Universal Dependencies, or some other set.
ENGLISH_LABELS, UNIVERSAL_LABELS, OTHER_LABELS = "english", "universal", "other"


class Arc(NamedTuple):
    word: int
    head: int
    dep: str


@dataclass(frozen=True)
class ParsedSentence:
    """A sentence and its dependency tree, as parallel tuples with one entry for each token."""

    tokens: tuple[Token, ...]
    words: tuple[str, ...]  # The tokens without Penn escapes, and with straight quotes.
    lemmas: tuple[str, ...]
    pos: tuple[str, ...]  # Universal parts of speech: NOUN, VERB, AUX...
    tags: tuple[str, ...]  # Penn tags: NN, VBD, PRP$... In other languages, features: Number=Sing|...
    deps: tuple[str, ...]  # spaCy's English labels: nsubj, dobj, ROOT...
    heads: tuple[int, ...]  # The root is its own head.
    language: str = "en"
    labels: str = ENGLISH_LABELS
    doubts: tuple[Arc, ...] = ()  # Other heads that the parser thought possible, if it can tell.
    risks: tuple[float, ...] = ()  # For each word, the chance that its phrase would be missed, if the parser can tell.

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def lowered(self) -> tuple[str, ...]:
        return tuple(word.lower() for word in self.words)

    @cached_property
    def root(self) -> int:
        return next(index for index, head in enumerate(self.heads) if head == index)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        children: list[list[int]] = [[] for _ in self.tokens]
        for index, head in enumerate(self.heads):
            if head != index:
                children[head].append(index)
        return tuple(map(tuple, children))

    def ancestors(self, index: int) -> list[int]:
        """The token's head, that token's head, and so on up to the root."""
        chain = []
        while self.heads[index] != index:
            index = self.heads[index]
            chain.append(index)
        return chain

    def subtree(self, index: int) -> list[int]:
        """The token and everything below it, in sentence order."""
        found = [index]
        for member in found:
            found.extend(self.children[member])
        return sorted(found)
