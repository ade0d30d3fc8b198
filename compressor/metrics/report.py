"""Score several systems on one corpus, beside the two baselines."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from statistics import fmean
from typing import Any

from compressor.errors import TerselyError
from compressor.metrics.inference import (
    SEED,
    Correlation,
    Estimate,
    cluster_numbers,
    clustered_mean,
    correlate,
    holm,
    paired_test,
)
from compressor.metrics.measures import (
    BAG_OF_TOKENS,
    MEASURES,
    QUALITY_MEASURES,
    Compression,
    Item,
    Measure,
    Rewrite,
    find_relations,
    measure,
)
from compressor.parsing import get_parser
from compressor.punctuation import is_stop
from compressor.tokens import Token
from compressor.version import __version__

FIRST_WORDS = "first words"
COPY = "copy"
BASELINES = {
    FIRST_WORDS: "The first tokens of the source and its final stop, as many in all as its first gold has.",
    COPY: "The whole source.",
}
REPORT_VERSION = 1
METHOD = (
    "Each figure is a mean over sentences of a mean over that sentence's golds. Intervals are 95% cluster-robust t "
    "intervals with documents as clusters. Paired tests flip the sign of each document's difference."
)


@dataclass(frozen=True)
class Comparison:
    """`first` less `second`. `p` is by sign flips, `p_t` by the cluster-robust t, and `p_holm` adjusts `p_t`."""

    first: str
    second: str
    measure: str
    difference: Estimate
    p: float | None
    p_t: float | None
    p_holm: float | None = None


@dataclass(frozen=True)
class Report:
    """Plain values throughout: `Report(**json)` rebuilds one from the JSON of `dataclasses.asdict`."""

    values: dict[str, dict[str, list[float]]]  # system -> measure -> a value for each sentence
    documents: list[int]
    gold_rate: float
    missing: dict[str, int]  # system -> sentences with no output, which score zero
    rewrites: dict[str, int]  # system -> outputs that are not deletions
    rewritten_golds: int  # sentences scored as bags because a gold is not a deletion
    signature: str

    @property
    def bag_of_tokens(self) -> bool:
        return any(self.rewrites.values())

    @property
    def document_count(self) -> int:
        return len(set(self.documents))

    @property
    def measures(self) -> dict[str, Measure]:
        """The label and the definition of each measure in this report."""
        present = {name: MEASURES[name] for name in MEASURES if name in self.values[COPY]}
        return present | ({"token_f1": BAG_OF_TOKENS} if self.bag_of_tokens else {})

    def estimate(self, system: str, name: str = "token_f1") -> Estimate:
        estimate = clustered_mean(self.values[system][name], self.documents)
        if name == "rate_gap" or estimate.low is None or estimate.high is None:
            return estimate
        most = math.inf if name == "rate" and self.rewrites[system] else 1.0  # Only a rewrite can outgrow its source.
        return replace(estimate, low=max(estimate.low, 0.0), high=min(estimate.high, most))

    def compare(self, first: str, second: str, name: str = "token_f1") -> Comparison:
        test = paired_test(self.values[first][name], self.values[second][name], self.documents)
        return Comparison(first, second, name, test.difference, test.p, test.p_t)

    def comparisons(self, name: str = "token_f1") -> list[Comparison]:
        """Every pair of systems but the pair of baselines, adjusted together."""
        pairs = [self.compare(first, second, name) for first, second in combinations(self.values, 2)]
        pairs = [pair for pair in pairs if pair.first not in BASELINES]
        p_values = [pair.p_t for pair in pairs if pair.p_t is not None]
        if not p_values:
            return pairs
        return [replace(pair, p_holm=p) for pair, p in zip(pairs, holm(p_values), strict=True)]

    def correlations(self, ratings: Mapping[tuple[str, int], float]) -> dict[str, Correlation]:
        """How each measure follows `ratings`: the mean rating of each (system, index of the sentence) that has one."""
        documents = [self.documents[index] for _, index in ratings]
        return {
            name: correlate([self.values[system][name][i] for system, i in ratings], [*ratings.values()], documents)
            for name in self.measures
        }

    def warnings(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        counts = [
            *(
                (count, f"Sentences with no output from {name}, which score zero")
                for name, count in self.missing.items()
            ),
            *(
                (count, f"Every system gets bag-of-tokens F1, because {name} rewrites. Outputs that are not deletions")
                for name, count in self.rewrites.items()
            ),
            (self.rewritten_golds, "Sentences that get bag-of-tokens F1, because their gold is not a deletion"),
        ]
        return [f"{text}: {count:,}." for count, text in counts if count]

    def summary(self) -> dict[str, Any]:
        """The means, intervals, tests and definitions, ready for JSON."""
        return {
            "version": REPORT_VERSION,
            "sentences": len(self.documents),
            "documents": self.document_count,
            "gold_rate": self.gold_rate,
            "bag_of_tokens": self.bag_of_tokens,
            "rewritten_golds": self.rewritten_golds,
            "systems": {system: self._system_summary(system) for system in self.values},
            "comparisons": [
                asdict(pair) for name in self.measures if name in QUALITY_MEASURES for pair in self.comparisons(name)
            ],
            "definitions": {name: measure.definition for name, measure in self.measures.items()} | BASELINES,
            "method": METHOD,
            "signature": self.signature,
        }

    def _system_summary(self, system: str) -> dict[str, Any]:
        estimates = {name: self.estimate(system, name) for name in self.measures}
        return {
            **{name: estimate.mean for name, estimate in estimates.items()},
            "intervals": {name: [estimate.low, estimate.high] for name, estimate in estimates.items()},
            "missing": self.missing[system],
            "rewrites": self.rewrites[system],
        }


def evaluate(
    items: Sequence[Item],
    outputs: Mapping[str, Sequence[Compression | None]],
    *,
    relations: bool = True,
    parser: str | None = None,
) -> Report:
    """Score each system's outputs, one for each item or None. Only relation F1 needs the parser."""
    _check(items, outputs)
    outputs = {
        **outputs,
        FIRST_WORDS: [first_words(item.tokens, len(item.words(item.golds[0]))) for item in items],
        COPY: [range(len(item.tokens)) for item in items],
    }
    pairs = {
        system: [(item, () if output is None else output) for item, output in zip(items, rows, strict=True)]
        for system, rows in outputs.items()
    }
    rewrites = {system: sum(isinstance(output, Rewrite) for output in rows) for system, rows in outputs.items()}
    by_position = not any(rewrites.values())
    parsed = None
    if relations:
        sentences = [item.words(gold) for item in items for gold in item.golds]
        parsed = find_relations(sentences + [item.words(o) for rows in pairs.values() for item, o in rows], parser)
    values = {}
    for system, rows in pairs.items():
        measured = [measure(item, output, by_position=by_position, relations=parsed) for item, output in rows]
        values[system] = {name: [row[name] for row in measured] for name in measured[0]}
    settings = {
        "tersely": __version__,
        "f1": "position" if by_position else "bag",
        "golds": "mean",
        "parser": get_parser(parser).signature if relations else "none",
        "interval": "cr3",
        "seed": SEED,
    }
    return Report(
        values=values,
        documents=cluster_numbers([item.document for item in items]).tolist(),
        gold_rate=fmean(item.gold_rate for item in items),
        missing={system: sum(output is None for output in rows) for system, rows in outputs.items()},
        rewrites=rewrites,
        rewritten_golds=sum(any(isinstance(gold, Rewrite) for gold in item.golds) for item in items),
        signature="|".join(f"{name}:{value}" for name, value in settings.items()),
    )


def first_words(tokens: Sequence[Token], length: int) -> list[int]:
    """The baseline that cuts a sentence short. It keeps the final stop, as gold nearly always does."""
    kept = list(range(min(length, len(tokens))))
    if len(kept) > 1 and is_stop(tokens[-1].text):
        kept[-1] = len(tokens) - 1
    return kept


def _check(items: Sequence[Item], outputs: Mapping[str, Sequence[Compression | None]]) -> None:
    if not items:
        raise TerselyError("There is no sentence with a gold compression to score against.")
    if not all(item.tokens and item.golds for item in items):
        raise TerselyError("Every sentence to be scored needs tokens and a gold compression.")
    for system, rows in outputs.items():
        if system in BASELINES:
            raise TerselyError(f"“{system}” is the name of a baseline: give the system another name.")
        if len(rows) != len(items):
            raise TerselyError(f"{system} has {len(rows):,} outputs for {len(items):,} sentences.")
