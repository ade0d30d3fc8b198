"""How many raters and sentences detect a given difference, by simulating Latin-square studies.

Fitting the ordinal model to thousands of studies would take minutes. In a complete Latin square, the test from an
ANOVA's variance components has nearly the same power, and needs only sums; benchmarks/planner.py compares the two.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from compressor.errors import TerselyError
from evaluation.stats.headline import Headline
from evaluation.stats.settings import ALPHA, RANDOM_TERMS
from evaluation.stats.simulation import Population, latin_square

SIMULATIONS = 500
TARGET_POWER = 0.8
MULTIPLES = (0.5, 1, 1.5, 2)
MAX_SCORES = 15_000


class Size(NamedTuple):
    raters: int
    sentences: int


@dataclass(frozen=True)
class Plan:
    """`asked` is the size that was asked for, rounded to fill the square evenly. `power` covers a grid around it."""

    asked: Size
    power: dict[Size, float]

    def smallest_sufficient(self) -> Size | None:
        sufficient = [size for size, power in self.power.items() if power >= TARGET_POWER]
        return min(sufficient, key=lambda size: (size.raters * size.sentences, size.raters), default=None)


def even_thresholds(points: int) -> tuple[float, ...]:
    """Thresholds for a scale whose points are all in use."""
    return tuple(((np.arange(1, points) - points / 2) * 8 / points).tolist())


def pilot_population(model: Headline) -> Population:
    """The pilot's variances, with the thresholds that its average system meets."""
    centre = np.mean([0, *(effect["estimate"] for effect in model["effects"].values())])
    deviations = {term.replace(":", "_"): model["random_sd"].get(term, 0.0) for term in RANDOM_TERMS}
    return Population(**deviations, thresholds=tuple(float(threshold - centre) for threshold in model["thresholds"]))


def effects_for(population: Population, systems: int, difference: float) -> np.ndarray:
    """Effects that put the first two systems this many scale points apart, with any others half way between."""
    middle = population.mean_score(0)
    room = 2 * min(middle - 1, len(population.thresholds) + 1 - middle)
    if not 0 <= difference < 0.99 * room:
        raise TerselyError(f"On this scale, the difference must be below {0.99 * room:.2f} points.")
    pair = [population.effect_for(middle + side * difference / 2) for side in (-1, 1)]
    return np.array([*pair, *[0.0] * (systems - 2)])


@lru_cache(maxsize=32)
def plan(population: Population, systems: int, difference: float, size: Size, seed: int = 1) -> Plan:
    """The chance that the pair is found to differ at the strictest of Holm's levels, for sizes around `size`."""
    if size.raters * size.sentences > MAX_SCORES:
        raise TerselyError(f"The planner simulates up to {MAX_SCORES:,} scores (raters × sentences).")

    def evenly(number: float) -> int:
        return systems * max(2, round(number / systems))

    grid = sorted({Size(evenly(size.raters * a), evenly(size.sentences * b)) for a in MULTIPLES for b in MULTIPLES})
    effects, generator = effects_for(population, systems, difference), np.random.default_rng(seed)
    square = latin_square(*grid[-1], systems)
    # Every size is a corner of the same largest studies, so chance does not reshuffle the table.
    studies = np.array([population.draw(generator, effects, *square).astype(np.int8) for _ in range(SIMULATIONS)])
    power = {size: float(np.mean(_detects(studies[:, : size.raters, : size.sentences], systems))) for size in grid}
    return Plan(Size(evenly(size.raters), evenly(size.sentences)), power)


def _detects(studies: np.ndarray, systems: int) -> np.ndarray:
    """Whether each study finds the second system above the first."""
    count, raters, sentences = studies.shape
    per_list, per_group = raters // systems, sentences // systems
    # Each list of raters and group of sentences forms a complete block, all of one system.
    blocks = studies.reshape(count, per_list, systems, per_group, systems)
    by_rater = blocks.sum(axis=3) / per_group
    by_sentence = blocks.sum(axis=1).transpose(0, 2, 3, 1) / per_list
    squares = np.einsum("nrs,nrs->n", studies, studies, dtype=np.int64).astype(float)
    squares -= per_group * _sum_of_squares(by_rater)
    squares -= per_list * _sum_of_squares(by_sentence - by_sentence.mean(axis=1, keepdims=True))
    residual = squares / (systems**2 * (per_list - 1) * (per_group - 1))
    error = residual.copy()
    for cells, scores in (by_rater, per_group), (by_sentence, per_list):
        within = cells - cells.mean(axis=1, keepdims=True)
        interaction = _sum_of_squares(within - within.mean(axis=3, keepdims=True))
        error += np.maximum(scores * interaction / (systems * (cells.shape[1] - 1) * (systems - 1)) - residual, 0)
    system, means = latin_square(systems, systems, systems)[2], by_rater.mean(axis=1)
    difference = means[:, system == 1].mean(axis=1) - means[:, system == 0].mean(axis=1)
    critical = stdtrit((min(raters, sentences) - 1) * (systems - 1), 1 - ALPHA / (systems * (systems - 1)))
    return difference > critical * np.sqrt(np.maximum(2 * error, 0) / (raters * per_group))


def _sum_of_squares(cells: np.ndarray) -> np.ndarray:
    return np.sum(cells**2, axis=(1, 2, 3))
