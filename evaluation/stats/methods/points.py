"""Scores on labelled points: the ordinal mixed model, beside the ANOVAs of earlier papers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evaluation.stats import tables, wording
from evaluation.stats.anova import min_f, repeated_measures
from evaluation.stats.effects import Tested
from evaluation.stats.headline import headline_test
from evaluation.stats.methods.base import Bars, Method, shares_text
from evaluation.stats.ratings import Ratings
from evaluation.stats.reliability import krippendorff_alpha, split_half
from evaluation.stats.rows import output_rows, plain_number
from evaluation.stats.rscript import ordinal_code
from evaluation.stats.settings import Settings
from evaluation.stats.shapes import Analysis, Anovas, Description
from evaluation.stats.tables import Table


class Points(Method):
    terms = wording.POINTS

    def fit(self, selected: Ratings, settings: Settings) -> Tested:
        return headline_test(selected, settings.random, settings.covariates)

    def anovas(self, selected: Ratings) -> Anovas:
        by_rater, by_sentence = repeated_measures(selected, "rater"), repeated_measures(selected, "sentence")
        combined = min_f(by_rater, by_sentence) if by_rater and by_sentence else None
        return Anovas(by_rater=by_rater, by_sentence=by_sentence, min_f=combined)

    def reliability(self, selected: Ratings, seed: int) -> dict[str, float | None]:
        return {
            "alpha": krippendorff_alpha(selected.cells("sentence", "system"), selected.scores, self.terms.level),
            "split_half": split_half(*selected.by_system("rater"), seed=seed),
        }

    def summary(self, description: Description) -> Table:
        return tables.systems_table(description)

    def tests(self, analysis: Analysis) -> list[Table]:
        return tables.ordinal_tables(analysis)

    def bars(self, description: Description) -> Bars | None:
        scale = np.array(description["scale"])
        if not 1 < len(scale) <= tables.MAX_SHOWN_POINTS:
            return None
        counts = {name: description["systems"][name]["distribution"] for name in tables.ranked(description)}
        return score_bars([f"{point:g}" for point in scale], counts, (scale[0] + scale[-1]) / 2, scale)

    def reliability_text(self, analysis: Analysis) -> str:
        return wording.reliability(analysis, self.terms)

    def methods_text(self, analysis: Analysis) -> list[str]:
        return wording.ordinal_methods(analysis)

    def rows(self, ratings: Ratings) -> Iterator[dict[str, Any]]:
        for row, score in zip(output_rows(ratings), ratings.scores.tolist(), strict=True):
            criterion = row.get("criterion", "")
            points = list(ratings.scales.get(criterion, ratings.scale))
            continuous = ratings.method == "linear" or criterion in ratings.sliders
            yield row | {
                "score": plain_number(score),
                "scale": "continuous" if continuous else "ordinal",
                "scale_points": len(points) if points and points == list(range(1, len(points) + 1)) else None,
            }

    def r_code(self, analysis: Analysis, names: dict[str, str]) -> str:
        return ordinal_code(analysis, names)


def score_bars(labels: list[str], counts: dict[str, Any], middle: float, positions: np.ndarray) -> Bars:
    high = shares_text({name: (positions > middle) @ own / sum(own) for name, own in counts.items()})
    text = f"Diverging bars of each system's scores. Share of scores above {middle:g}: {high}."
    return Bars("Scores given", text, "← lower  ·  higher score →", labels, counts)
