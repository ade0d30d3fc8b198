"""How far a corpus's gold sources agree, whether they were imported or written here."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, groupby
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Avg, Count, F, Max, QuerySet, Sum

from compressor.compatibility import unpacks_as
from compressor.metrics.overlap import token_f1
from evaluation.corpora.models import Corpus, Gold, GoldSource
from evaluation.stats.reliability import krippendorff_alpha

# With more versions of a sentence than this, one product of matrices is quicker than a loop over their pairs.
FEW_VERSIONS = 5
Pair = tuple[int, int]


class Versions(NamedTuple):
    """A sentence's compressions."""

    sentence: int
    length: int
    kept: dict[int, list[int]]  # by source


class Figures(NamedTuple):
    sentences: int
    f1: float | None
    alpha: float | None


@unpacks_as("sentence", "f1")
class Rank(NamedTuple):
    sentence: int
    f1: float | None  # None with fewer than two versions
    versions: int = 1


class _PairFigures(Mapping[Pair, Figures]):
    """A pair is measured when it is looked up. `measure_pairs` is faster for several."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._pairs = dict.fromkeys(pairs)

    def __getitem__(self, pair: Pair) -> Figures:
        if pair not in self._pairs:
            raise KeyError(pair)
        return measure_pairs([pair])[0]

    def __iter__(self) -> Iterator[Pair]:
        return iter(self._pairs)

    def __len__(self) -> int:
        return len(self._pairs)


class Agreement(NamedTuple):
    overall: Figures
    pairs: Mapping[Pair, Figures]  # the sources that share a sentence
    ranking: list[Rank]


def annotators_of(corpus: Corpus) -> QuerySet[GoldSource]:
    return corpus.gold_sources.exclude(kind=GoldSource.Kind.ADJUDICATED).order_by("pk")


def compressions(sources: Collection[int]) -> QuerySet[Gold]:
    return Gold.objects.finished().filter(source__in=sources, sentence__replaced=False, sentence__excluded=False)


def source_rates(sources: Collection[int]) -> dict[int, dict[str, Any]]:
    """For each source that has compressions, their `count` and their mean `rate`."""
    rate = Avg(F("length") * 1.0 / F("sentence__length"))
    return {row["source"]: row for row in compressions(sources).values("source").annotate(count=Count("pk"), rate=rate)}


def pairwise_f1(versions: Collection[Collection[int]]) -> float | None:
    """Token F1, as a mean over each pair of versions."""
    if len(versions) <= FEW_VERSIONS:
        scores = [token_f1(first, [second]) for first, second in combinations(versions, 2)]
        return fmean(scores) if scores else None
    kept = np.zeros((len(versions), 1 + max(max(version, default=0) for version in versions)))
    for row, version in zip(kept, versions, strict=True):
        row[list(version)] = 1
    sizes = kept.sum(axis=1)
    f1 = 2 * (kept @ kept.T) / np.maximum(sizes[:, None] + sizes, 1)
    return float((f1.sum() - f1.trace()) / (len(f1) * (len(f1) - 1)))


def figures(sentences: Sequence[Versions]) -> Figures:
    """The mean of the sentences' pairwise F1, and alpha with each token as a unit that is kept or dropped."""
    if not sentences:
        return Figures(0, None, None)
    judgements = sum(each.length * len(each.kept) for each in sentences)
    units, kept = np.empty(judgements, np.int32), np.zeros(judgements, bool)
    tokens = np.arange(sum(each.length for each in sentences), dtype=np.int32)
    start = first_token = 0
    for each in sentences:
        for version in each.kept.values():
            units[start : start + each.length] = tokens[first_token : first_token + each.length]
            kept[start : start + each.length][version] = True
            start += each.length
        first_token += each.length
    f1 = fmean(pairwise_f1(each.kept.values()) or 0 for each in sentences)
    return Figures(len(sentences), f1, krippendorff_alpha(units, kept))


def measure_agreement(sources: Iterable[int]) -> Agreement:
    """Agreement on the sentences that two or more of the sources compressed, outside the calibration round."""
    chosen = tuple(sorted(sources))
    if len(chosen) < 2:
        return Agreement(figures([]), {}, [])
    return _measure(chosen, _fingerprint(chosen))


def measure_pairs(pairs: Iterable[Pair]) -> list[Figures]:
    """Three hundred annotators make 44,850 pairs, so only those on the page are measured."""
    chosen = tuple(pairs)
    sources = tuple(sorted({source for pair in chosen for source in pair}))
    return _measure_pairs(chosen, sources, _fingerprint(sources)) if chosen else []


def rank_disputes(corpus: Corpus) -> list[Rank]:
    """Every sentence that has a compression, the most disputed first. Calibration sentences need a final one too."""
    chosen = tuple(annotators_of(corpus).values_list("pk", flat=True))
    return _rank_all(chosen, _fingerprint(chosen))


def _fingerprint(sources: tuple[int, ...]) -> tuple[object, ...]:
    """Changes whenever a compression does, and costs far less than reading them all."""
    return tuple(compressions(sources).aggregate(Count("pk"), Sum("pk"), Sum("revision"), Max("updated")).values())


@lru_cache(maxsize=4)
def _measure(sources: tuple[int, ...], fingerprint: object) -> Agreement:
    shared = [each for each in read_versions(compressions(sources).filter(calibration=False)) if len(each.kept) > 1]
    place, meet = {source: index for index, source in enumerate(sources)}, np.zeros((len(sources),) * 2, bool)
    for group in {tuple(each.kept) for each in shared}:
        places = [place[source] for source in group]
        meet[np.ix_(places, places)] = True
    pairs = [(sources[first], sources[second]) for first, second in np.argwhere(np.triu(meet, 1)).tolist()]
    return Agreement(figures(shared), _PairFigures(pairs), _rank(shared))


@lru_cache(maxsize=16)
def _measure_pairs(pairs: tuple[Pair, ...], sources: tuple[int, ...], fingerprint: object) -> list[Figures]:
    sentences = list(read_versions(compressions(sources).filter(calibration=False)))

    def shared_by(first: int, second: int) -> list[Versions]:
        both = (each for each in sentences if first in each.kept and second in each.kept)
        return [each._replace(kept={first: each.kept[first], second: each.kept[second]}) for each in both]

    return [figures(shared_by(*pair)) for pair in pairs]


@lru_cache(maxsize=4)
def _rank_all(sources: tuple[int, ...], fingerprint: object) -> list[Rank]:
    return _rank(read_versions(compressions(sources)))


def _rank(sentences: Iterable[Versions]) -> list[Rank]:
    ranks = [Rank(each.sentence, pairwise_f1(each.kept.values()), len(each.kept)) for each in sentences]
    return sorted(ranks, key=lambda rank: (rank.f1 is None, rank.f1))


def read_versions(golds: QuerySet[Gold]) -> Iterator[Versions]:
    """Group the golds by sentence, in reading order. Free text has no tokens to compare, and is left out."""
    rows = golds.filter(kept__isnull=False).order_by("sentence__position", "sentence_id", "source_id")
    values = rows.values_list("sentence", "sentence__length", "source", "kept").iterator()
    for (sentence, length), group in groupby(values, key=lambda row: row[:2]):
        yield Versions(sentence, length, {source: kept or [] for _, _, source, kept in group})
