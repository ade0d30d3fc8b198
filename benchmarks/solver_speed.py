"""The fast solver against the integer program, with `sig` on written.test: the same scores, and the time of each.

Both sides start from a parsed sentence, so each time includes its rules and its scoring. CBC solves every sentence of
up to 50 tokens; HiGHS, a seeded sample of them.
"""

import random
from dataclasses import replace
from functools import partial

from tqdm import tqdm

from benchmarks.common import argument_parser, cpu_seconds, token_documents, use_one_core
from compressor import Compressor
from compressor.parsing import parse
from compressor.solvers.ilp import IntegerProgram

LONGEST = 50
TOLERANCE = 1e-4


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--highs-sample", type=int, default=15, metavar="N")
    options = parser.parse_args()
    use_one_core()
    compressor = Compressor("sig")
    documents = [list(parse(document)) for document in token_documents(options.data, "written.test")]
    preparing, scored = cpu_seconds(partial(compressor.score_documents, documents))
    everything = [sentence for document in scored for sentence in document]
    sentences = [sentence for sentence in everything if len(sentence.parsed) <= LONGEST]
    sample = set(random.Random(0).sample(range(len(sentences)), options.highs_sample))
    times: dict[str, dict[int, float]] = {"fast": {}, "cbc": {}, "highs": {}}
    gaps = []
    for number, sentence in enumerate(tqdm(sentences, disable=None)):
        times["fast"][number], fast = cpu_seconds(sentence.compress)
        for backend in ("cbc", "highs") if number in sample else ("cbc",):
            slow_sentence = replace(sentence, solver=IntegerProgram(3600, backend))
            times[backend][number], slow = cpu_seconds(slow_sentence.compress)
            gaps.append(abs(fast.score - slow.score) if slow.optimal else float("inf"))

    def mean_ms(solver: str, numbers: set[int]) -> float:
        return 1000 * (sum(times[solver][number] for number in numbers) / len(numbers) + preparing / len(everything))

    print(f"{len(sentences)} sentences, weight {compressor.signature()['weight']}")
    print(f"scores that differ: {sum(gap > TOLERANCE for gap in gaps)} of {len(gaps)}; largest gap {max(gaps):.1e}")
    for label, numbers, backends in (("all", set(times["cbc"]), ["cbc"]), ("sample", sample, ["cbc", "highs"])):
        for backend in backends if numbers else ():
            fast_ms, slow_ms = mean_ms("fast", numbers), mean_ms(backend, numbers)
            print(f"{label}: fast {fast_ms:.2f} ms, {backend} {slow_ms:.0f} ms: {slow_ms / fast_ms:.0f} times")


if __name__ == "__main__":
    main()
