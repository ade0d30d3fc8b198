"""How often `tersely score`'s 95% intervals hold the truth, and its tests reject a true null, with nine documents."""

import argparse

import numpy as np

from compressor.metrics import paired_test

DESIGNS = {"similar sizes": (14, 22, 23, 25, 28, 30, 33, 36, 38), "unequal sizes": (3, 5, 8, 12, 20, 25, 35, 50, 90)}
RESAMPLES = 500


def simulate(sizes: tuple[int, ...], within: float, trials: int, seed: int = 0) -> dict[str, float]:
    """Two equal systems whose differences correlate by `within` inside a document."""
    chance = np.random.default_rng(seed)
    documents = np.repeat(np.arange(len(sizes)), sizes)
    outcomes = []
    for _ in range(trials):
        differences = within**0.5 * chance.normal(size=len(sizes))[documents]
        differences += (1 - within) ** 0.5 * chance.normal(size=len(documents))
        test = paired_test(differences, 0, documents.tolist())
        drawn = chance.integers(len(sizes), size=(RESAMPLES, len(sizes)))
        means = np.bincount(documents, differences)[drawn].sum(axis=1) / np.array(sizes)[drawn].sum(axis=1)
        low, high = np.quantile(means, [0.025, 0.975])
        outcomes.append((test.difference.low <= 0 <= test.difference.high, test.p <= 0.05, low <= 0 <= high))
    names = ("interval covers", "sign flips reject", "bootstrap of documents covers")
    return dict(zip(names, np.mean(outcomes, axis=0).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=4000)
    parser.add_argument("--data", help="not used: the data are simulated")
    trials = parser.parse_args().trials
    for design, sizes in DESIGNS.items():
        for within in (0, 0.1, 0.5):
            shares = ", ".join(f"{name} {share:.1%}" for name, share in simulate(sizes, within, trials).items())
            print(f"{design}, correlation {within}: {shares}")


if __name__ == "__main__":
    main()
