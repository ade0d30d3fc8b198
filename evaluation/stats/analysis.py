"""The whole analysis of a table of ratings, as plain values that serialise to JSON."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import asdict, replace
from itertools import combinations
from typing import Any, TypedDict

import numpy as np

from compressor.errors import TerselyError
from evaluation.stats.anova import Anova, FTest, min_f, repeated_measures
from evaluation.stats.headline import Headline, headline_test
from evaluation.stats.means import SystemSummary, summarise_systems
from evaluation.stats.ordinal import Unfittable
from evaluation.stats.ratings import Ratings
from evaluation.stats.reliability import krippendorff_alpha, split_half
from evaluation.stats.settings import MAX_SCALE_POINTS, Settings

FORMAT_VERSION = 1
MAX_CORPORA = 10


class NoRatings(TerselyError):
    """The settings leave nothing to analyse."""


class Identical(TypedDict):
    system: str
    against: str
    sentences: int


class Description(TypedDict):
    """What can be said without fitting anything."""

    version: int
    signature: str
    settings: dict[str, Any]
    simulated: bool
    counts: dict[str, int]
    scale: list[float]
    scale_labels: list[str]
    systems: dict[str, SystemSummary]
    identical: list[Identical]
    lookalikes: list[list[str]]


class Anovas(TypedDict):
    by_rater: Anova | None
    by_sentence: Anova | None
    min_f: FTest | None


class Analysis(Description):
    """`problem` says why `ordinal` is None. `subsets` repeats the analysis by corpus and with every rater."""

    ordinal: Headline | None
    problem: str | None
    anova: Anovas
    reliability: dict[str, float | None]
    subsets: dict[str, "Analysis"]


def select(ratings: Ratings, settings: Settings) -> Ratings:
    """The rows that the settings ask for. Scores on different criteria are never pooled."""
    for column, name in ("criterion", _criterion(ratings, settings)), ("corpus", settings.corpus):
        if name and name not in ratings.names(column):
            raise NoRatings(
                f"No score has the {column} '{name}'. There are: {', '.join(ratings.names(column)) or 'none'}."
            )
        if len(ratings.names(column)) > 1 and (name or column == "criterion"):
            ratings = ratings.where(column, name)
    if not len(ratings):
        raise NoRatings("There are no scores yet.")
    if "status" in ratings.factors and settings.raters != "all":
        status = ratings["status"]
        ratings = ratings.take(status.among("complete") if settings.raters == "finished" else ~status.among("excluded"))
        if not len(ratings):
            raise NoRatings("All the scores so far come from raters who are unfinished or excluded.")
    return ratings


def describe(ratings: Ratings, settings: Settings) -> Description:
    settings = replace(settings, criterion=_criterion(ratings, settings))
    chosen, everyone = select(ratings, settings), select(ratings, replace(settings, raters="all"))
    scale = ratings.scale or _infer_scale(everyone.scores)
    return Description(
        version=FORMAT_VERSION,
        signature=settings.signature(),
        settings=asdict(settings),
        simulated=ratings.simulated,
        counts={
            "scores": len(chosen),
            "raters": len(chosen["rater"]),
            "sentences": len(chosen["sentence"]),
            "raters_left_out": len(everyone["rater"]) - len(chosen["rater"]),
            "missing_scores": ratings.skipped,
            "repeated_scores": len(chosen) - 1 - int(chosen.cells("rater", "sentence", "system").max()),
        },
        scale=list(scale),
        scale_labels=list(scale.values()),
        systems=summarise_systems(chosen, list(scale)),
        identical=_identical_outputs(chosen),
        lookalikes=[names for column in ("system", "rater", "sentence") for names in _lookalikes(chosen.names(column))],
    )


def analyse(ratings: Ratings, settings: Settings) -> Analysis:
    """The analysis that the settings ask for, and beside it the same for each corpus and with every rater."""
    analysis = _analyse_selection(ratings, settings)
    corpora = select(ratings, settings).names("corpus")
    subsets = {}
    if 1 < len(corpora) <= MAX_CORPORA:
        subsets = {f"Corpus {name}": replace(settings, corpus=name) for name in corpora if name}
    if analysis["counts"]["raters_left_out"]:
        subsets["With unfinished and excluded raters"] = replace(settings, raters="all")
    analysis["subsets"] = {label: _analyse_selection(ratings, subset) for label, subset in subsets.items()}
    return analysis


def analyse_criteria(ratings: Ratings, settings: Settings) -> list[Analysis]:
    """An analysis for each criterion, or for the one that the settings name."""
    criteria = [settings.criterion] if settings.criterion else ratings.names("criterion") or [""]
    return [analyse(ratings, replace(settings, criterion=criterion)) for criterion in criteria]


def _analyse_selection(ratings: Ratings, settings: Settings) -> Analysis:
    chosen = select(ratings, settings)
    try:
        ordinal, problem = headline_test(chosen, settings.random, settings.covariates), None
    except Unfittable as error:
        ordinal, problem = None, str(error)
    by_rater, by_sentence = repeated_measures(chosen, "rater"), repeated_measures(chosen, "sentence")
    combined = min_f(by_rater, by_sentence) if by_rater and by_sentence else None
    return Analysis(
        **describe(ratings, settings),
        ordinal=ordinal,
        problem=problem,
        anova=Anovas(by_rater=by_rater, by_sentence=by_sentence, min_f=combined),
        reliability={
            "alpha": krippendorff_alpha(chosen.cells("sentence", "system"), chosen.scores, "ordinal"),
            "split_half": split_half(*chosen.by_system("rater"), seed=settings.seed),
        },
        subsets={},
    )


def _criterion(ratings: Ratings, settings: Settings) -> str:
    return settings.criterion or next(iter(ratings.names("criterion")), "")


def _infer_scale(scores: np.ndarray) -> dict[float, str]:
    points = np.unique(scores)
    if np.all(points % 1 == 0) and np.ptp(points) <= 10:
        points = np.arange(points[0], points[-1] + 1)
    return {float(point): f"{point:g}" for point in points} if len(points) <= MAX_SCALE_POINTS else {}


def _lookalikes(names: list[str]) -> list[list[str]]:
    """Names that differ only in case, width, spacing or a final full stop: most likely one name, typed twice."""
    spellings = defaultdict(list)
    for name in names:
        spellings["".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")].append(name)
    return [group for group in spellings.values() if len(group) > 1]


def _identical_outputs(ratings: Ratings) -> list[Identical]:
    if "compression" not in ratings.factors:
        return []
    sentence, system, text = ratings["sentence"], ratings["system"], ratings["compression"]
    producers = defaultdict(set)
    for row in np.unique(ratings.cells("sentence", "system"), return_index=True)[1]:
        if text.names[text.codes[row]]:
            producers[sentence.codes[row], text.codes[row]].add(system.names[system.codes[row]])
    pairs = Counter(pair for names in producers.values() for pair in combinations(sorted(names), 2))
    return [
        Identical(against=first, system=second, sentences=count) for (first, second), count in sorted(pairs.items())
    ]
