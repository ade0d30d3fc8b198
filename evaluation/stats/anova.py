"""The classical analysis: repeated-measures ANOVA on cell means, Tukey's comparisons, and minF′."""

from itertools import combinations
from typing import TypedDict

import numpy as np
from scipy.special import fdtrc, gammaln, ndtr

from evaluation.stats.ratings import Ratings


class FTest(TypedDict):
    F: float
    df1: float
    df2: float
    p: float


class Tukey(TypedDict):
    system: str
    against: str
    difference: float
    p: float


class Anova(FTest):
    used: int
    left_out: int
    tukey: list[Tukey]


def f_test(statistic: float, df1: float, df2: float) -> FTest:
    return FTest(F=float(statistic), df1=df1, df2=df2, p=float(fdtrc(df1, df2, statistic)))


def repeated_measures(ratings: Ratings, unit: str) -> Anova | None:
    """The ANOVA over the raters or sentences that have a score for every system; None without error variance."""
    sums, counts = ratings.by_system(unit)
    complete = counts.all(axis=1)
    cells = sums[complete] / counts[complete]
    units, systems = cells.shape
    if units < 2 or systems < 2:
        return None
    means = cells.mean(axis=0)
    df1, df2 = systems - 1, (systems - 1) * (units - 1)
    error = np.sum((cells - means - cells.mean(axis=1, keepdims=True) + means.mean()) ** 2) / df2
    if error <= 1e-20 * np.abs(cells).max() ** 2:
        return None
    names, tukey = ratings["system"].names, []
    for first, second in combinations(range(systems), 2):
        difference = float(means[second] - means[first])
        p = range_tail(abs(difference) / np.sqrt(error / units), systems, df2)
        tukey.append(Tukey(system=names[second], against=names[first], difference=difference, p=p))
    test = f_test(units * means.var(ddof=1) / error, df1, df2)
    return Anova(**test, used=units, left_out=len(counts) - units, tukey=tukey)


def range_tail(q: float, groups: int, freedom: int) -> float:
    """P(studentised range > q). SciPy takes it from one minus the CDF, which is slow and loses the digits of a small p.

    This is the trapezium rule over the log of the estimated SD and the largest mean, centred on the integrand's peak.
    """
    half = freedom / 2
    peak, width = -np.log1p(q**2 / (2 * freedom)) / 2, 6 / np.sqrt(freedom)
    log_sd, step = np.linspace(peak - width - 20 / freedom, peak + width, 200, retstep=True)
    density = 2 * np.exp(half * np.log(half) - gammaln(half) + freedom * log_sd - half * np.exp(2 * log_sd))
    span = np.minimum(q * np.exp(log_sd), 55)[:, None]
    largest = span / 2 + np.arange(-8, 8, 0.2)
    below = ndtr(largest)
    some_beyond = -np.expm1((groups - 1) * np.log1p(-np.minimum(ndtr(largest - span) / below, 1 - 1e-16)))
    tails = groups * np.exp(-(largest**2) / 2) / np.sqrt(2 * np.pi) * below ** (groups - 1) * some_beyond
    return min(1.0, float(density @ tails.sum(axis=1) * 0.2 * step))


def min_f(by_rater: FTest, by_sentence: FTest) -> FTest:
    """Clark's lower bound on the F ratio that treats both raters and sentences as random."""
    first, second = by_rater["F"], by_sentence["F"]
    if first + second == 0:
        return f_test(0, by_rater["df1"], min(by_rater["df2"], by_sentence["df2"]))
    df2 = (first + second) ** 2 / (first**2 / by_sentence["df2"] + second**2 / by_rater["df2"])
    return f_test(first * second / (first + second), by_rater["df1"], df2)
