"""The measures: their names, what they mean, and their values for one sentence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from compressor.folding import fold
from compressor.metrics.overlap import bag_f1, bag_of_tokens_f1, rouge, token_f1
from compressor.parsing import ParsedSentence, parse
from compressor.tokens import Token

Words = tuple[str, ...]
Relation = tuple[str, str, str]


class Measure(NamedTuple):
    label: str
    definition: str


MEASURES = {
    "token_f1": Measure(
        "Token F1",
        "F1 of the positions that the output keeps against those that the gold keeps, punctuation included.",
    ),
    "relation_f1": Measure(
        "Relation F1",
        "F1 of the (head, relation, dependant) triples in fresh parses of the output and of the gold, "
        "without punctuation.",
    ),
    "rouge_1": Measure("ROUGE-1", "F1 of the words, as lower-case runs of letters and digits, without stemming."),
    "rouge_2": Measure("ROUGE-2", "F1 of the pairs of adjacent words."),
    "rouge_l": Measure("ROUGE-L", "F1 of the longest sequence of words that both have in the same order."),
    "rate": Measure("Rate", "The output's tokens divided by the source's. Lower is shorter."),
    "rate_gap": Measure("Gap to gold", "The output's rate less the gold's. Above zero, the output is longer."),
}
BAG_OF_TOKENS = Measure(
    "Bag-of-tokens F1",
    "F1 of the tokens wherever they stand, ignoring case, punctuation included. "
    "It replaces token F1 by position for every system, because one of them rewrites.",
)
QUALITY_MEASURES = ("token_f1", "relation_f1", "rouge_1", "rouge_2", "rouge_l")


@dataclass(frozen=True)
class Rewrite:
    """A compression that is not a deletion, so it has tokens of its own and no positions."""

    tokens: Sequence[Token]


Compression = Sequence[int] | Rewrite


@dataclass(frozen=True)
class Item:
    """A source sentence and its gold compressions. One with no `document` stands alone."""

    tokens: Sequence[Token]
    golds: Sequence[Compression]
    document: str | None = ""

    def words(self, compression: Compression) -> Words:
        tokens = compression.tokens if isinstance(compression, Rewrite) else [self.tokens[i] for i in compression]
        return tuple(token.text for token in tokens)

    def rate(self, compression: Compression) -> float:
        return len(self.words(compression)) / len(self.tokens)

    @property
    def gold_rate(self) -> float:
        return fmean(map(self.rate, self.golds))


def measure(
    item: Item, output: Compression, *, by_position: bool, relations: Mapping[Words, list[Relation]] | None
) -> dict[str, float]:
    """Every measure of one output, each as a mean over the item's golds."""
    words, golds = item.words(output), [item.words(gold) for gold in item.golds]
    deletions = [gold for gold in item.golds if not isinstance(gold, Rewrite)]
    if by_position and not isinstance(output, Rewrite) and len(deletions) == len(golds):
        values = {"token_f1": token_f1(output, deletions)}
    else:
        values = {"token_f1": bag_of_tokens_f1(words, golds)}
    if relations is not None:
        values["relation_f1"] = fmean(bag_f1(relations[words], relations[gold]) for gold in golds)
    rouges = map(fmean, zip(*(rouge(words, gold) for gold in golds), strict=True))
    values.update(zip(("rouge_1", "rouge_2", "rouge_l"), rouges, strict=True))
    return values | {"rate": item.rate(output), "rate_gap": item.rate(output) - item.gold_rate}


def find_relations(sentences: Iterable[Words], parser: str | None = None) -> dict[Words, list[Relation]]:
    """Parse each different sentence once."""
    distinct = [words for words in dict.fromkeys(sentences) if words]
    # A capital first for all, so that the parse doesn't depend on whether a system's file mended it.
    token_lists = ([Token(first[:1].upper() + first[1:]), *map(Token, rest)] for first, *rest in distinct)
    return {(): [], **dict(zip(distinct, map(_relations, parse(token_lists, parser)), strict=True))}


def _relations(sentence: ParsedSentence) -> list[Relation]:
    words = [fold(word) for word in sentence.words]
    return [
        ("" if head == position else words[head], label, words[position])
        for position, (head, label) in enumerate(zip(sentence.heads, sentence.deps, strict=True))
        if label != "punct"
    ]
