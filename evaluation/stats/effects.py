"""What every model reports: the systems' effects, a test of whether any differ, and a test of each pair."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

import numpy as np
from scipy.special import stdtr, stdtrit

from compressor.metrics.inference import holm
from evaluation.stats.anova import FTest

AT_ZERO = "The variance of {} is estimated at zero: these data show none. The other estimates stand."


class Effect(TypedDict):
    estimate: float
    se: float


class Contrast(Effect):
    system: str
    against: str
    df: float
    interval: list[float]
    p: float
    p_holm: float


class Tested(TypedDict):
    """Effects are against `reference`, the first system by name."""

    reference: str
    covariates: dict[str, Effect]
    log_likelihood: float
    omnibus: FTest
    contrasts: list[Contrast]
    separation: bool
    notes: list[str]
    warnings: list[str]


def named_effects(names: Sequence[str], estimates: np.ndarray, variances: np.ndarray) -> dict[str, Effect]:
    return {
        name: Effect(estimate=float(estimate), se=float(np.sqrt(variance)))
        for name, estimate, variance in zip(names, estimates, variances, strict=True)
    }


def zero_variance_notes(deviations: Iterable[tuple[str, float]]) -> list[str]:
    """One note for all the terms that have no spread."""
    terms = " and of ".join(term for term, deviation in deviations if deviation == 0)
    return [AT_ZERO.format(terms)] if terms else []


def pair_weights(systems: int, parameters: int) -> np.ndarray:
    """A row for each pair of systems that gives their difference, from parameters that start with the effects."""
    first, second = np.triu_indices(systems, 1)
    effects = np.vstack([np.zeros(parameters), np.eye(systems - 1, parameters)])
    return effects[second] - effects[first]


def variances_of(weights: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """The variance of each row's weighted sum. Given several covariances, a row of variances for each."""
    return np.sum(weights @ covariance * weights, axis=-1)


def contrasts(
    names: list[str], estimates: np.ndarray, variances: np.ndarray, freedom: np.ndarray | float, inflation: float = 1
) -> list[Contrast]:
    """t tests of the pairs, in the order of `pair_weights`. Tests and intervals use `inflation` times the variance."""
    first, second = np.triu_indices(len(names), 1)
    errors, freedom = np.sqrt(inflation * variances), np.broadcast_to(freedom, len(estimates))
    margins = stdtrit(freedom, 0.975) * errors
    plain = 2 * stdtr(freedom, -np.abs(estimates) / errors)
    return [
        Contrast(
            system=names[second[pair]],
            against=names[first[pair]],
            estimate=float(estimate),
            se=float(np.sqrt(variances[pair])),
            df=float(freedom[pair]),
            interval=[float(estimate - margins[pair]), float(estimate + margins[pair])],
            p=float(plain[pair]),
            p_holm=p_holm,
        )
        for pair, (estimate, p_holm) in enumerate(zip(estimates, holm(plain.tolist()), strict=True))
    ]
