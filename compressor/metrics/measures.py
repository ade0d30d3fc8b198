"""What a measure is, and those that need no model but the parser."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from compressor.compatibility import unpacks_as
from compressor.folding import fold
from compressor.metrics.cases import Batch, Case, Compression, Item, Rewrite, Words
from compressor.metrics.overlap import bag_f1, bag_of_tokens_f1, ordered_f1, rouge, token_f1, words_in
from compressor.parsing import ParsedSentence, get_parser, parse, preferred_parser
from compressor.tokens import Token

__all__ = ["BAG_OF_TOKENS", "MEASURES", "QUALITY_MEASURES", "Compression", "Item", "Measure", "Rewrite"]

Relation = tuple[str, str, str]
Values = Iterable[float | None]
SHARE = (0.0, 1.0)


@unpacks_as("label", "definition")
class Measure(NamedTuple):
    """`compute` gives a value for each case of a batch, or None where the measure does not apply."""

    label: str
    definition: str
    compute: Callable[[Batch], Values] | None = None
    better: str = "higher"  # Or "lower"; or "" for one that only describes, as the rate does.
    needs: tuple[str, ...] = ("gold",)  # Any of "gold" and "parser".
    limits: tuple[float | None, float | None] = (None, None)  # No interval reaches past these.
    extra: str = ""  # The optional extra that it needs.
    group: str = ""  # A name that asks for it together with its siblings.


def _each(function: Callable[[Case], float | None]) -> Callable[[Batch], Values]:
    return lambda batch: map(function, batch)


def _position_f1(case: Case) -> float:
    deletions = [gold for gold in case.item.golds if not isinstance(gold, Rewrite)]
    if len(deletions) < len(case.item.golds):
        return _bag_of_tokens_f1(case)
    if isinstance(case.output, Rewrite):
        return ordered_f1(case.words, case.gold_words)
    return token_f1(case.output, deletions)


def _bag_of_tokens_f1(case: Case) -> float:
    return bag_of_tokens_f1(case.words, case.gold_words)


def _rouges(batch: Batch) -> list[list[float]]:
    found = ([rouge(case.words, gold) for gold in case.gold_words] for case in batch)
    return [[fmean(column) for column in zip(*rows, strict=True)] for rows in found]


def _rouge(label: str, definition: str, column: int) -> Measure:
    return Measure(label, definition, lambda batch: (row[column] for row in batch.once(_rouges)), limits=SHARE)


def _novel_words(case: Case) -> float | None:
    if not isinstance(case.output, Rewrite):
        return 0.0 if case.output else None
    words, known = words_in(case.words), set(words_in(token.text for token in case.item.tokens))
    return fmean(word not in known for word in words) if words else 0.0


def _relation_f1(batch: Batch) -> Values:
    sentences = (words for case in batch for words in (*case.gold_words, case.words))
    relations = find_relations(sentences, batch.parser, batch.language)
    batch.signature["parser"] = get_parser(batch.parser, batch.language).signature
    return (fmean(bag_f1(relations[case.words], relations[gold]) for gold in case.gold_words) for case in batch)


def find_relations(
    sentences: Iterable[Words], parser: str | None = None, language: str = "en"
) -> dict[Words, list[Relation]]:
    """Parse each different sentence once."""
    distinct = [words for words in dict.fromkeys(sentences) if words]
    # A capital first for all, so that the parse doesn't depend on whether a system's file mended it.
    token_lists = ([Token(first[:1].upper() + first[1:]), *map(Token, rest)] for first, *rest in distinct)
    return {(): [], **dict(zip(distinct, map(_relations, parse(token_lists, parser, language)), strict=True))}


def _relations(sentence: ParsedSentence) -> list[Relation]:
    words = [fold(word) for word in sentence.words]
    return [
        ("" if head == position else words[head], label, words[position])
        for position, (head, label) in enumerate(zip(sentence.heads, sentence.deps, strict=True))
        if label != "punct"
    ]


def find_faults(batch: Batch) -> list[list[str] | None]:
    """Each deletion's meaning faults in plain words; None for a rewrite or a missing output."""
    from compressor.faults import check_deletions

    sources: dict[tuple[Token, ...], dict[int, list[int]]] = {}
    for index, (item, output) in enumerate(batch):
        if output and not isinstance(output, Rewrite):
            sources.setdefault(tuple(item.tokens), {})[index] = list(output)
    deletions = ((tokens, list(versions.values())) for tokens, versions in sources.items())
    found: dict[int, list[str]] = {}
    for versions, faults in zip(sources.values(), check_deletions(deletions), strict=True):
        found.update(zip(versions, faults, strict=True))
    batch.signature["faults"] = get_parser(preferred_parser()).signature
    return [found.get(index) for index in range(len(batch))]


def _has_faults(batch: Batch) -> Iterator[float | None]:
    return (None if faults is None else bool(faults) for faults in batch.once(find_faults))


# Those that `evaluate` gives unless it is asked for others.
MEASURES = {
    "token_f1": Measure(
        "Token F1",
        "F1 of the positions that the output keeps against those that the gold keeps, punctuation included. "
        "A rewrite has no positions, so its tokens count where they match the gold's in order.",
        _each(_position_f1),
        limits=SHARE,
    ),
    "relation_f1": Measure(
        "Relation F1",
        "F1 of the (head, relation, dependant) triples in fresh parses of the output and of the gold, "
        "without punctuation.",
        _relation_f1,
        needs=("gold", "parser"),
        limits=SHARE,
    ),
    "rouge_1": _rouge("ROUGE-1", "F1 of the words, as lower-case runs of letters and digits, without stemming.", 0),
    "rouge_2": _rouge("ROUGE-2", "F1 of the pairs of adjacent words.", 1),
    "rouge_l": _rouge("ROUGE-L", "F1 of the longest sequence of words that both have in the same order.", 2),
    "rate": Measure(
        "Rate",
        "The output's tokens divided by the source's. Lower is shorter.",
        _each(lambda case: case.item.rate(case.output)),
        better="",
        needs=(),
        limits=SHARE,
    ),
    "rate_gap": Measure(
        "Gap to gold",
        "The output's rate less the gold's. Above zero, the output is longer.",
        _each(lambda case: case.item.rate(case.output) - case.item.gold_rate),
        better="",
    ),
}
QUALITY_MEASURES = tuple(name for name, measure in MEASURES.items() if measure.better)
BAG_OF_TOKENS = Measure(
    "Bag-of-tokens F1",
    "F1 of the tokens wherever they stand, ignoring case, punctuation included.",
    _each(_bag_of_tokens_f1),
    limits=SHARE,
)
NOVEL_WORDS = Measure(
    "Novel words",
    "The share of the output's words that the source lacks, ignoring case. A deletion has none.",
    _each(_novel_words),
    better="lower",
    needs=(),
    limits=SHARE,
)
MEANING_FAULTS = Measure(
    "Meaning faults",
    "The share of deletions that keep a claim but drop what it hangs on, such as a hedge, a condition or a limit. "
    "Rewrites cannot be checked, and do not count.",
    _has_faults,
    better="lower",
    needs=("parser",),
    limits=SHARE,
)


def measure(
    item: Item, output: Compression, *, by_position: bool, relations: Mapping[Words, list[Relation]] | None
) -> dict[str, float]:
    """The first release's measures of one output. `relations` comes from `find_relations`."""
    case = Case(item, output)
    by_position = by_position and not isinstance(output, Rewrite)
    values = {"token_f1": _position_f1(case) if by_position else _bag_of_tokens_f1(case)}
    if relations is not None:
        values["relation_f1"] = fmean(bag_f1(relations[case.words], relations[gold]) for gold in case.gold_words)
    values.update(zip(("rouge_1", "rouge_2", "rouge_l"), _rouges(Batch([case]))[0], strict=True))
    return values | {"rate": item.rate(output), "rate_gap": item.rate(output) - item.gold_rate}
