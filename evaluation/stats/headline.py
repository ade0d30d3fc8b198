"""The headline test: the ordinal mixed model, its test of `system`, and its pairwise contrasts."""

from collections.abc import Sequence
from itertools import combinations
from typing import TypedDict

import numpy as np
from scipy.special import stdtr, stdtrit

from evaluation.stats.anova import FTest, f_test
from evaluation.stats.model import specify
from evaluation.stats.ordinal import fit_ordinal
from evaluation.stats.ratings import Ratings
from evaluation.stats.settings import RANDOM_TERMS

AT_ZERO = "The variance of {} is estimated at zero: these data show none. The other estimates stand."
EXTREME = "The SD of {} is extreme: it all but fixes the scores, so the estimates are unreliable."
EXTREME_SD = 6


class Effect(TypedDict):
    estimate: float
    se: float


class Contrast(Effect):
    system: str
    against: str
    interval: list[float]
    p: float
    p_holm: float


class Headline(TypedDict):
    reference: str
    effects: dict[str, Effect]
    covariates: dict[str, Effect]
    thresholds: list[float]
    random_sd: dict[str, float]
    log_likelihood: float
    omnibus: FTest
    contrasts: list[Contrast]
    separation: bool
    notes: list[str]
    warnings: list[str]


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
    errors = np.sqrt(fit.covariance.diagonal())
    estimates = [Effect(estimate=float(value), se=float(se)) for value, se in zip(fit.effects, errors, strict=True)]
    deviations = dict(zip(model.terms, fit.deviations.tolist(), strict=True))
    return Headline(
        reference=names[0],
        effects=dict(zip(names[1:], estimates[:df1], strict=True)),
        covariates=dict(zip(model.covariates, estimates[df1:], strict=True)),
        thresholds=fit.thresholds.tolist(),
        random_sd=deviations,
        log_likelihood=fit.log_likelihood,
        omnibus=f_test(float(effects @ np.linalg.solve(covariance, effects)) / (df1 * inflation), df1, df2),
        contrasts=_contrasts(names, np.append(0, effects), np.pad(covariance, (1, 0)), inflation, df2),
        separation=model.penalty is not None,
        notes=model.notes + [AT_ZERO.format(term) for term, sd in deviations.items() if sd == 0],
        warnings=model.warnings + [EXTREME.format(term) for term, sd in deviations.items() if sd > EXTREME_SD],
    )


def _contrasts(
    names: list[str], effects: np.ndarray, covariance: np.ndarray, inflation: float, freedom: int
) -> list[Contrast]:
    first, second = np.array(list(combinations(range(len(names)), 2))).T
    estimates = effects[second] - effects[first]
    errors = np.sqrt(covariance[first, first] + covariance[second, second] - 2 * covariance[first, second])
    margins = stdtrit(freedom, 0.975) * errors * np.sqrt(inflation)
    plain = 2 * stdtr(freedom, -np.abs(estimates) / (errors * np.sqrt(inflation)))
    corrected = holm(plain)
    return [
        Contrast(
            system=names[second[pair]],
            against=names[first[pair]],
            estimate=float(estimate),
            se=float(errors[pair]),
            interval=[float(estimate - margins[pair]), float(estimate + margins[pair])],
            p=float(plain[pair]),
            p_holm=float(corrected[pair]),
        )
        for pair, estimate in enumerate(estimates)
    ]


def holm(p_values: np.ndarray) -> np.ndarray:
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]
