"""The expected values come from R 4.5.3 with ordinal 2025.12.29, and from the papers named."""

import csv

import numpy as np
import pytest

from evaluation.stats.anova import f_test, min_f, repeated_measures
from evaluation.stats.headline import headline_test
from evaluation.stats.reading import Layout, read_ratings
from evaluation.stats.reliability import krippendorff_alpha
from evaluation.stats.settings import RANDOM_TERMS, Settings
from tests.evaluation.stats.studies import LATIN_SQUARE, read


def assert_fit(model, effects, deviations, log_likelihood):
    found = [
        (effect["estimate"], effect["se"]) for effect in (*model["effects"].values(), *model["covariates"].values())
    ]
    assert np.array(found) == pytest.approx(np.array(effects), abs=2e-4)
    assert list(model["random_sd"].values()) == pytest.approx(deviations, abs=2e-4)
    assert model["log_likelihood"] == pytest.approx(log_likelihood, abs=1e-4)


@pytest.mark.parametrize("terms", [3, 4])
def test_the_latin_square_matches_clmm(terms):
    model = headline_test(read(LATIN_SQUARE), RANDOM_TERMS[:terms])
    effects = [(0.640276, 0.233417), (1.135736, 0.234092), (1.851178, 0.236903)]
    assert_fit(model, effects, [0.699053, 0.537415, 0.918522, 0][:terms], -3240.330416)
    assert ["rater:system is estimated at zero" in note for note in model["notes"]] == [True] * (terms - 3)


@pytest.mark.parametrize(
    ("unit", "statistic", "df2", "tukey"),
    [
        ("rater", 73.46941, 165, [5.1247e-6, 5.9583e-4, 3.3189e-6]),
        ("sentence", 21.47165, 117, [0.033026, 0.143416, 0.028750]),
    ],
)
def test_the_anovas_match_r(unit, statistic, df2, tukey):
    anova = repeated_measures(read(LATIN_SQUARE), unit)
    assert (anova["F"], anova["df1"], anova["df2"]) == (pytest.approx(statistic, rel=1e-6), 3, df2)
    p_values = {pair["system"] + pair["against"]: pair["p"] for pair in anova["tukey"]}
    assert [p_values["BA"], p_values["CB"], p_values["DC"]] == pytest.approx(tukey, rel=5e-5)


def test_min_f_matches_raaijmakers_and_others():
    result = min_f(f_test(7.411421, 1, 7), f_test(2.173484, 1, 6))
    assert result == pytest.approx({"F": 1.680622, "df1": 1, "df2": 9.346185, "p": 0.225936}, rel=1e-5)


def test_the_wine_data_match_clmm(shared_data):
    settings = Settings(random=("judge",), covariates=("contact",))
    layout = Layout({"sentence": "bottle", "system": "temp"})
    ratings, settings = read_ratings(shared_data / "statistics/wine.csv", settings, layout)
    model = headline_test(ratings, settings.random, settings.covariates)
    assert_fit(model, [(3.062997, 0.595382), (1.834885, 0.512533)], [1.131133], -81.565409)


def test_the_soup_data_match_clmm(shared_data):
    headings = {"rater": "RESP", "sentence": "PRODID", "system": "PROD", "score": "SURENESS"}
    model = headline_test(read(shared_data / "statistics/soup.csv", headings=headings), ("rater", "sentence"))
    assert_fit(model, [(1.270835, 0.298075)], [0.571211, 0.258015], -2667.579121)


def test_alpha_matches_krippendorff(shared_data):
    rows = list(csv.reader((shared_data / "statistics/krippendorff_4x12.csv").read_text().splitlines()))[1:]
    units, values = zip(*((unit, int(cell)) for row in rows for unit, cell in enumerate(row[1:]) if cell), strict=True)
    alphas = [krippendorff_alpha(units, values, level) for level in ("nominal", "ordinal", "interval")]
    assert alphas == pytest.approx([0.743421, 0.815388, 0.849107], abs=1e-6)
