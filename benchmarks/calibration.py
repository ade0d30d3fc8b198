"""How often the tests find a difference between equal systems, and how often the 95% intervals hold the truth."""

import argparse

import numpy as np
from scipy.special import chdtrc
from tqdm import tqdm

from evaluation.stats.anova import min_f, repeated_measures
from evaluation.stats.headline import headline_test
from evaluation.stats.means import mean_interval
from evaluation.stats.ratings import Ratings
from evaluation.stats.settings import ALPHA
from evaluation.stats.simulation import Population, simulate_study

DESIGNS = {
    "56x40": ("ABCD", 56, 40, Population(sentence_system=0.8, rater_system=0)),
    "30x60": ("ABC", 30, 60, Population(sentence_system=0.8, rater_system=0.5)),
    "30x60-raters": ("ABC", 30, 60, Population(sentence_system=0.3, rater_system=0.5)),
    "8x12": ("ABCD", 8, 12, Population(sentence_system=0.8, rater_system=0.5)),
}


def outcomes(ratings: Ratings, true_mean: float) -> dict[str, float]:
    headline = headline_test(ratings)
    omnibus, contrasts = headline["omnibus"], headline["contrasts"]
    plain_wald = omnibus["F"] * omnibus["df1"] * (omnibus["df1"] + omnibus["df2"]) / omnibus["df2"]
    intervals = [mean_interval(ratings.where("system", name)) for name in ratings["system"].names]
    by_rater, by_sentence = repeated_measures(ratings, "rater"), repeated_measures(ratings, "sentence")
    return {
        "headline test rejects": omnibus["p"] < ALPHA,
        "contrast intervals cover": np.mean([pair["interval"][0] <= 0 <= pair["interval"][1] for pair in contrasts]),
        "mean intervals cover": np.mean([low <= true_mean <= high for low, high in intervals]),
        "some Holm contrast rejects": any(pair["p_holm"] < ALPHA for pair in contrasts),
        "uncorrected Wald test rejects": chdtrc(omnibus["df1"], plain_wald) < ALPHA,
        "F1 rejects": by_rater["p"] < ALPHA,
        "F2 rejects": by_sentence["p"] < ALPHA,
        "minF' rejects": min_f(by_rater, by_sentence)["p"] < ALPHA,
    }


def print_shares(heading: str, results: list[dict[str, float]]) -> None:
    """Each outcome's mean, over the studies that have it."""
    print(heading)
    for name in dict.fromkeys(name for result in results for name in result):
        print(f"  {name:<32}{np.mean([result[name] for result in results if name in result]):6.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not needed: the studies are simulated")
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("--design", choices=DESIGNS, action="append")
    options = parser.parse_args()
    for design in options.design or DESIGNS:
        systems, raters, sentences, population = DESIGNS[design]
        seeds = tqdm(range(options.studies), desc=design, disable=None)
        studies = (simulate_study(population, dict.fromkeys(systems, 0.0), raters, sentences, seed) for seed in seeds)
        results = [outcomes(ratings, population.mean_score(0)) for ratings in studies]
        print_shares(f"{design}: {options.studies} studies of {len(systems)} equal systems, {population}", results)


if __name__ == "__main__":
    main()
