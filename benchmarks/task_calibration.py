"""How often each task's headline test finds a difference between equal systems, whatever the raters' tastes."""

import argparse
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from benchmarks.calibration import print_shares
from evaluation.stats.methods import METHODS
from evaluation.stats.ratings import Ratings
from evaluation.stats.settings import ALPHA, Settings
from evaluation.stats.simulation import Population, simulate

# Systems, raters and sentences.
DESIGNS = {"32x40": ("ABCD", 32, 40), "20x30": ("AB", 20, 30), "10x20": ("ABCDE", 10, 20)}
POPULATION = Population(sentence_system=0.8, rater_system=0.5, shown=3)
NEW_METHODS = [method for method in METHODS if method != "ordinal"]


def null_study(method: str, design: str, seed: int) -> Ratings:
    """Errors are drawn as Poisson counts, which is not the model that tests them."""
    systems, raters, sentences = DESIGNS[design]
    drawn = "ordinal" if method == "spans" else method
    ratings = simulate(drawn, POPULATION, dict.fromkeys(systems, 0.0), raters, sentences, seed)
    if method != "spans":
        return ratings
    generator, codes = (
        np.random.default_rng([seed, 1]),
        (ratings[name].codes for name in ("rater", "sentence", "system")),
    )
    rates = np.exp(POPULATION.quality(generator, np.zeros(len(systems)), *codes) / 2 - 0.3)
    return replace(ratings, scores=generator.poisson(rates).astype(float))


def outcomes(method: str, ratings: Ratings) -> dict[str, float]:
    model = METHODS[method].fit(ratings, Settings())
    found = {
        "headline test rejects": model["omnibus"]["p"] < ALPHA,
        "contrast intervals cover": np.mean(
            [pair["interval"][0] <= 0 <= pair["interval"][1] for pair in model["contrasts"]]
        ),
        "some Holm contrast rejects": any(pair["p_holm"] < ALPHA for pair in model["contrasts"]),
        "with --random none, rejects": METHODS[method].fit(ratings, Settings(random=()))["omnibus"]["p"] < ALPHA,
    }
    return found | ({"side bias rejects": model["side_bias"]["p"] < ALPHA} if "side_bias" in model else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not needed: the studies are simulated")
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("--design", choices=DESIGNS, action="append")
    parser.add_argument("--method", choices=NEW_METHODS, action="append")
    options = parser.parse_args()
    for design in options.design or DESIGNS:
        for method in options.method or NEW_METHODS:
            seeds = tqdm(range(options.studies), desc=f"{method} {design}", disable=None)
            heading = f"{method}, {design}: {options.studies} studies of {len(DESIGNS[design][0])} equal systems"
            print_shares(heading, [outcomes(method, null_study(method, design, seed)) for seed in seeds])


if __name__ == "__main__":
    main()
