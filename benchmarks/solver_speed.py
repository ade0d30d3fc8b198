"""The fast solver against the integer program, with `sig` on written.test: the same scores, and the time of each.

Both sides start from a parsed sentence, so each time includes its rules and its scoring. CBC solves every sentence of
up to 50 tokens, in a seeded order, and HiGHS the first few. The run is long, so it reports as it goes.
"""

import random
from dataclasses import replace
from functools import partial
from math import inf
from statistics import mean

from benchmarks.common import argument_parser, cpu_seconds, token_documents, use_one_core
from compressor import Compressor
from compressor.parsing import parse
from compressor.solvers.ilp import IntegerProgram

LONGEST = 50
TOLERANCE = 1e-4


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--highs-sample", type=int, default=10, metavar="N")
    options = parser.parse_args()
    use_one_core()
    compressor = Compressor("sig")
    documents = [list(parse(document)) for document in token_documents(options.data, "written.test")]
    preparing, scored = cpu_seconds(partial(compressor.score_documents, documents))
    everything = [sentence for document in scored for sentence in document]
    sentences = [sentence for sentence in everything if len(sentence.parsed) <= LONGEST]
    random.Random(0).shuffle(sentences)
    times: dict[str, list[float]] = {"fast": [], "cbc": [], "highs": []}
    gaps = []
    for count, sentence in enumerate(sentences, 1):
        solvers = {"fast": sentence.solver, "cbc": IntegerProgram(3600, "cbc")}
        solvers |= {"highs": IntegerProgram(3600, "highs")} if count <= options.highs_sample else {}
        results = {}
        for name, solver in solvers.items():
            seconds, results[name] = cpu_seconds(replace(sentence, solver=solver).compress)
            times[name].append(seconds + preparing / len(everything))
        gaps.append(max(abs(each.score - results["fast"].score) if each.optimal else inf for each in results.values()))
        if count % 20 == 0 or count in (options.highs_sample, len(sentences)):
            means = {name: 1000 * mean(times[name]) for name in solvers}
            speeds = ", ".join(f"{name} {ms:.2f} ms ({ms / means['fast']:.0f} times)" for name, ms in means.items())
            scores = f"{sum(gap > TOLERANCE for gap in gaps)} scores differ, largest gap {max(gaps):.0e}"
            print(f"{count} of {len(sentences)}: {speeds}; {scores}", flush=True)


if __name__ == "__main__":
    main()
