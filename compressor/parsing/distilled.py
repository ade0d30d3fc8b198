"""The default parser of the learned systems: spaCy's small model, revised by a network that a far larger one taught.

The network gives each word a probability for every head. The likeliest tree becomes the parse, and the other heads
that have a fair chance become its doubts, which the rules respect too. A second network reads the first one's states,
and gives the risk of deleting each phrase.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from compressor.encoder.runtime import Encoder, shipped_encoder, start_session
from compressor.parsing.install import spacy_model
from compressor.parsing.parser import BATCH_SENTENCES, Parser
from compressor.parsing.readings import Reader, Reading
from compressor.parsing.risks import assess
from compressor.parsing.sentence import Arc, ParsedSentence
from compressor.settings import DISTILLED
from compressor.stored import SHIPPED_PARSER, SHIPPED_RISKS, StoredModel, load_model
from compressor.tokens import Token

# Chosen on dev. Below this, outputs grow longer, and hardly sounder.
LEAST_DOUBT = 0.004
# These derive parts of speech and lemmas from the tags and the tree, so they wait for the revision.
_AFTERWARDS = ("attribute_ruler", "lemmatizer")


class Revision(NamedTuple):
    tags: list[str]
    arcs: list[Arc]
    doubts: list[Arc]
    states: np.ndarray  # What the network read and made of the boundary, and then of each word.


class Reviser:
    def __init__(self, stored: StoredModel) -> None:
        arrays, self.tags, self.relations = stored.arrays, stored.settings["tags"], stored.settings["relations"]
        lender, tokenizer = shipped_encoder(arrays["encoder_checksum"])
        encoder = Encoder(arrays["first_layers"].tobytes(), tokenizer, lender=lender)
        self.reader = Reader(encoder, self.tags, self.relations)
        self.network = start_session(arrays["network"].tobytes())
        self.matrix, self.bias = arrays["relation_matrix"], arrays["relation_bias"].copy()
        self.bias[self.relations.index("ROOT")] = -np.inf

    def revise(self, reading: Reading) -> Revision:
        inputs = {name: values[None] for name, values in reading._asdict().items()}
        logs, tags, below, above = (output[0] for output in self.network.run(None, inputs))
        heads = best_tree(logs)
        doubted = logs[1:, 1:] >= np.log(LEAST_DOUBT)
        np.fill_diagonal(doubted, False)
        pairs = [
            *enumerate(heads),
            *((word, head) for word, head in np.argwhere(doubted).tolist() if heads[word] != head),
        ]
        lower, upper = np.array(pairs).T + 1
        numbers = (np.maximum(below[lower] + above[upper], 0) @ self.matrix + self.bias).argmax(axis=1).tolist()
        arcs = [
            Arc(*pair, "ROOT" if pair[0] == pair[1] else self.relations[n])
            for pair, n in zip(pairs, numbers, strict=True)
        ]
        names, states = [self.tags[n] for n in tags[1:].argmax(axis=1)], np.hstack([reading.vectors, below, above])
        return Revision(names, arcs[: len(heads)], arcs[len(heads) :], states)


def best_tree(logs: np.ndarray) -> list[int]:
    """Each word's head; the root is its own. Row and column 0 of `logs` are the boundary, which heads the root.

    The surest words choose first, and each takes its likeliest head that closes no circle.
    """
    scores = logs[1:, 1:]
    heads, root = list(range(len(scores))), int(logs[1:, 0].argmax())
    choices = np.argsort(-scores, axis=1)
    for word in np.argsort(-scores.max(axis=1)).tolist():
        if word != root:
            heads[word] = next(int(head) for head in choices[word] if _top(heads, head) != word)
    return heads


def _top(heads: list[int], index: int) -> int:
    while heads[index] != index:
        index = heads[index]
    return index


class DistilledParser(Parser):
    """Training passes an `assessor` of its own, to see the states."""

    def __init__(self, assessor: Callable[[ParsedSentence, np.ndarray], tuple[float, ...]] | None = None) -> None:
        super().__init__(spacy_model(DISTILLED))
        stored, risks = load_model(SHIPPED_PARSER, "parser"), load_model(SHIPPED_RISKS, "risks")
        self._assess = assessor or partial(assess, {name: each.astype("f") for name, each in risks.arrays.items()})
        # Somebody who has set the folder of another spaCy model wants that model's parse.
        self._reviser = Reviser(stored) if self.signature == stored.settings["revises"] else None
        if self._reviser:
            self.name = DISTILLED
            self.signature = f"{DISTILLED}-{stored.settings['edition']}-{risks.settings['edition']}"

    def _parse_batch(self, batch: Sequence[Sequence[Token]]) -> list[ParsedSentence]:
        if not self._reviser:
            return super()._parse_batch(batch)
        docs = list(self._nlp.pipe(map(self._doc, batch), batch_size=BATCH_SENTENCES, disable=_AFTERWARDS))
        # One network at a time goes over the whole batch, so that its weights stay in the processor's cache.
        readings = list(map(self._reviser.reader.read, docs))
        revisions = list(map(self._reviser.revise, readings))
        sentences = list(map(self._revised, docs, batch, revisions))
        return [
            replace(sentence, doubts=tuple(each.doubts), risks=self._assess(sentence, each.states))
            for sentence, each in zip(sentences, revisions, strict=True)
        ]

    def _revised(self, doc: Any, tokens: Sequence[Token], revision: Revision) -> ParsedSentence:
        tags, arcs, *_ = revision
        strings = doc.vocab.strings
        # spaCy keeps a head as an offset, in an unsigned number.
        rows = [
            (strings[tag], strings[arc.dep], (arc.head - arc.word) % 2**64) for tag, arc in zip(tags, arcs, strict=True)
        ]
        doc.from_array(["TAG", "DEP", "HEAD"], np.array(rows, np.uint64))
        for name in _AFTERWARDS:
            doc = self._nlp.get_pipe(name)(doc)
        return self._read(doc, tokens)
