"""Ratings drawn from the ordinal mixed model, for planning, calibration and demonstration."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from evaluation.stats.ratings import Factor, Ratings

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(61)


@dataclass(frozen=True)
class Population:
    """Thresholds, and standard deviations of the random intercepts, on the logit scale."""

    rater: float = 0.7
    sentence: float = 0.5
    sentence_system: float = 0.8
    rater_system: float = 0.3
    thresholds: tuple[float, ...] = (-2.4, -0.8, 0.8, 2.4)

    def draw(
        self,
        generator: np.random.Generator,
        effects: np.ndarray,
        rater: np.ndarray,
        sentence: np.ndarray,
        system: np.ndarray,
    ) -> np.ndarray:
        """A score, counted from 1, for each entry of the three arrays of codes, which broadcast together."""
        latent = effects[system] + generator.logistic(size=system.shape)
        for codes, own, by_system in (
            (rater, self.rater, self.rater_system),
            (sentence, self.sentence, self.sentence_system),
        ):
            levels = codes.max(initial=0) + 1
            cells = generator.normal(0, own, (levels, 1)) + generator.normal(0, by_system, (levels, len(effects)))
            latent += cells[codes, system]
        return np.searchsorted(self.thresholds, latent) + 1

    def mean_score(self, effect: float) -> float:
        """The mean, over all possible raters and sentences, of a system with this effect."""
        spread = np.linalg.norm([self.rater, self.sentence, self.sentence_system, self.rater_system])
        above = expit(effect + spread * _NODES[:, None] - np.array(self.thresholds))
        return float(1 + _WEIGHTS @ above.sum(axis=1) / _WEIGHTS.sum())

    def effect_for(self, mean_score: float) -> float:
        """The effect that gives this mean, which must lie inside the scale."""
        return brentq(lambda effect: self.mean_score(effect) - mean_score, -500, 500)


def latin_square(raters: int, sentences: int, systems: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The codes of rater, sentence and system, each as a raters × sentences array."""
    rater, sentence = np.indices((raters, sentences))
    return rater, sentence, (rater + sentence) % systems


def simulate_study(
    population: Population, effects: dict[str, float], raters: int, sentences: int, seed: int
) -> Ratings:
    """A complete Latin-square study of the named systems."""
    names = sorted(effects)
    rater, sentence, system = (codes.ravel() for codes in latin_square(raters, sentences, len(names)))
    ordered = np.array([effects[name] for name in names], dtype=float)
    scores = population.draw(np.random.default_rng(seed), ordered, rater, sentence, system)
    factors = {
        "rater": Factor(rater, [f"r{number:06}" for number in range(raters)]),
        "sentence": Factor(sentence, [f"s{number:06}" for number in range(sentences)]),
        "system": Factor(system, names),
    }
    return Ratings(scores.astype(float), factors, simulated=True)
