"""The planner's power beside that of the headline test itself, on the same population."""

import argparse

import numpy as np

from evaluation.stats.headline import headline_test
from evaluation.stats.planner import Size, effects_for, plan
from evaluation.stats.settings import ALPHA
from evaluation.stats.simulation import Population, simulate_study

CASES = [("ABCD", Size(56, 40), 0.4), ("ABC", Size(18, 30), 0.4), ("AB", Size(20, 20), 0.5)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not needed: the studies are simulated")
    parser.add_argument("--studies", type=int, default=400)
    options, population = parser.parse_args(), Population()
    for names, size, difference in CASES:
        effects = dict(zip(names, effects_for(population, len(names), difference), strict=True))
        studies = (simulate_study(population, effects, *size, seed) for seed in range(options.studies))
        pairs = [headline_test(study)["contrasts"][0] for study in studies]
        level = ALPHA / (len(names) * (len(names) - 1) / 2)
        print(
            f"{len(names)} systems, {size.raters} × {size.sentences}, {difference} points: "
            f"planner {plan(population, len(names), difference, size).power[size]:.0%}, "
            f"model at the same level {np.mean([pair['p'] < level for pair in pairs]):.0%}, "
            f"model with Holm's correction {np.mean([pair['p_holm'] < ALPHA for pair in pairs]):.0%}"
        )


if __name__ == "__main__":
    main()
