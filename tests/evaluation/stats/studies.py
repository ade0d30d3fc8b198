"""Tables of ratings for the statistics tests."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from evaluation.stats.ratings import Factor
from evaluation.stats.reading import Layout, read_ratings
from evaluation.stats.settings import Settings
from evaluation.stats.simulation import Population, simulate_study

LATIN_SQUARE = Path(__file__).parent / "synthetic_latin_56x40.csv"


def read(source, **layout):
    return read_ratings(source.encode() if isinstance(source, str) else source, Settings(), Layout(**layout))[0]


def small_study(effects=None, raters=12, sentences=12, seed=1):
    return simulate_study(Population(), effects or {"a": 0, "b": 1, "c": 3}, raters, sentences, seed)


def with_columns(ratings, **columns):
    factors = {name: Factor.of(np.asarray(labels).tolist()) for name, labels in columns.items()}
    return replace(ratings, factors=ratings.factors | factors)


def with_rates(ratings):
    rates = np.random.default_rng(1).uniform(0.3, 0.9, len(ratings))[ratings.cells("sentence", "system")]
    return replace(ratings, numbers={"rate": rates})
