"""The time to parse and compress sentences of 250 tokens, made by joining sentences of written.test with "and"."""

from functools import partial
from statistics import median

from benchmarks.common import argument_parser, cpu_seconds, read_rows, use_one_core
from compressor import Compressor

SENTENCES = 10


def long_sentences(texts: list[str], size: int) -> list[list[str]]:
    tokens = [token for text in texts for token in (*text.removesuffix(".").split(), ",", "and")]
    return [[*tokens[start : start + size - 1], "."] for start in range(0, SENTENCES * size, size)]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--tokens", type=int, default=250)
    options = parser.parse_args()
    use_one_core()
    sentences = long_sentences([row["text"] for row in read_rows(options.data, "written.test")], options.tokens)
    for compressor in (Compressor("sig"), Compressor("lm"), Compressor("sig", careful=True), Compressor("learned")):
        compressor.compress("The models are loaded before the clock starts.")
        for budget in ({}, {"max_chars": 280}):
            timed = [cpu_seconds(partial(compressor.compress, sentence, **budget)) for sentence in sentences]
            seconds, handed = [each for each, _ in timed], sum(result.solver == "ilp" for _, result in timed)
            print(
                f"{compressor} {budget} median {median(seconds):.2f} s, most {max(seconds):.2f} s; fallbacks: {handed}"
            )


if __name__ == "__main__":
    main()
