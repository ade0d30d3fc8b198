"""The ordinal model's CPU time beside that of R's clmm, and as the raters grow tenfold. Rscript must be on PATH."""

import argparse
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from compressor.formats import table_chunks, write_chunks
from evaluation.stats.headline import headline_test
from evaluation.stats.ratings import Ratings
from evaluation.stats.reading import Layout, read_ratings
from evaluation.stats.rscript import data_rows
from evaluation.stats.settings import Settings
from evaluation.stats.simulation import Population, simulate_study

STUDY = Path(__file__).parent.parent / "tests/evaluation/stats/synthetic_latin_56x40.csv"
EFFECTS = {"A": 0, "B": 0.6, "C": 1.1, "D": 1.8}
CLMM = """
suppressMessages(library(ordinal))
d <- read.csv(commandArgs(TRUE)[1], colClasses = "factor")
f <- score ~ system + (1 | rater) + (1 | sentence) + (1 | sentence:system) + (1 | rater:system)
seconds <- system.time(model <- clmm(f, data = d))
cat(sprintf("%f %f", seconds[["user.self"]] + seconds[["sys.self"]], logLik(model)))
"""


def our_seconds(ratings: Ratings) -> float:
    start = time.process_time()
    headline_test(ratings)
    return time.process_time() - start


def against_clmm(rounds: int) -> None:
    ratings, _ = read_ratings(STUDY, Settings(), Layout())
    log_likelihood = headline_test(ratings)["log_likelihood"]
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        table, script = Path(folder, "ratings.csv"), Path(folder, "time.R")
        write_chunks(table_chunks("csv", [*ratings.factors, "score"], data_rows(ratings), bom=False), table)
        script.write_text(CLMM)
        for _ in range(rounds):
            ours.append(our_seconds(ratings))
            output = subprocess.run(["Rscript", script, table], capture_output=True, text=True, check=True).stdout
            seconds, their_log_likelihood = map(float, output.split())
            theirs.append(seconds)
    our_time, their_time = statistics.median(ours), statistics.median(theirs)
    print(f"56 × 40, with standard errors: Tersely {our_time:.3f} s, clmm {their_time:.2f} s")
    print(f"  {their_time / our_time:.0f} times faster")
    print(f"  log-likelihoods {log_likelihood:.4f} and {their_log_likelihood:.4f}")


def scaling(rounds: int) -> None:
    times: dict[int, list[float]] = {56: [], 560: [], 5600: []}
    for seed in range(rounds):
        for raters, seconds in times.items():
            seconds.append(our_seconds(simulate_study(Population(), EFFECTS, raters, 40, seed)))
    medians = {raters: statistics.median(seconds) for raters, seconds in times.items()}
    for raters, median in medians.items():
        growth = f", {median / medians[raters // 10]:.1f} times the last" if raters // 10 in medians else ""
        print(f"{raters} raters × 40: {median:.3f} s{growth}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not needed: the studies are simulated")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if shutil.which("Rscript"):
        against_clmm(options.rounds)
    else:
        print("Rscript is not on PATH, so clmm is not timed.")
    scaling(options.rounds)


if __name__ == "__main__":
    main()
