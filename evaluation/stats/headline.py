"""The headline test for a scale of points: the ordinal mixed model, its test of `system`, and its contrasts."""

from collections.abc import Sequence

import numpy as np

from compressor.metrics import inference
from evaluation.stats.anova import f_test
from evaluation.stats.effects import AT_ZERO as AT_ZERO  # its released path
from evaluation.stats.effects import Contrast as Contrast
from evaluation.stats.effects import Effect as Effect
from evaluation.stats.effects import Tested, contrasts, named_effects, pair_weights, variances_of, zero_variance_notes
from evaluation.stats.model import specify
from evaluation.stats.ordinal import fit_ordinal
from evaluation.stats.ratings import Ratings
from evaluation.stats.settings import RANDOM_TERMS

EXTREME = "The SD of {} is extreme: it all but fixes the scores, so the estimates are unreliable."
EXTREME_SD = 6


class Headline(Tested):
    effects: dict[str, Effect]
    thresholds: list[float]
    random_sd: dict[str, float]


def headline_test(ratings: Ratings, random: Sequence[str] = RANDOM_TERMS, covariates: Sequence[str] = ()) -> Headline:
    """Fit and test the model, or raise Unfittable. Each `se` is the plain maximum-likelihood one, as R reports it.

    Tests and intervals carry a small-sample correction. Maximum likelihood divides a sum of squares by df1 + df2 where
    ANOVA divides by df2, so the covariance is scaled by that ratio, and then referred to F and t on df2.
    """
    model = specify(ratings, random, covariates)
    fit = fit_ordinal(ratings.scores, model.design, list(model.terms.values()), model.penalty)
    names = ratings["system"].names
    df1, df2 = len(names) - 1, model.freedom
    inflation = (df1 + df2) / df2
    effects, covariance = fit.effects[:df1], fit.covariance[:df1, :df1]
    variances, pairs = fit.covariance.diagonal(), pair_weights(len(names), df1)
    deviations = dict(zip(model.terms, fit.deviations.tolist(), strict=True))
    return Headline(
        reference=names[0],
        effects=named_effects(names[1:], effects, variances[:df1]),
        covariates=named_effects(model.covariates, fit.effects[df1:], variances[df1:]),
        thresholds=fit.thresholds.tolist(),
        random_sd=deviations,
        log_likelihood=fit.log_likelihood,
        omnibus=f_test(float(effects @ np.linalg.solve(covariance, effects)) / (df1 * inflation), df1, df2),
        contrasts=contrasts(names, pairs @ effects, variances_of(pairs, covariance), df2, inflation),
        separation=model.penalty is not None,
        notes=model.notes + zero_variance_notes(deviations.items()),
        warnings=model.warnings + [EXTREME.format(term) for term, sd in deviations.items() if sd > EXTREME_SD],
    )


def holm(p_values: np.ndarray) -> np.ndarray:
    """The released form, on arrays."""
    return np.array(inference.holm(list(p_values)))
