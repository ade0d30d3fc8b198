"""`tersely compress` on one sentence from a cold process, against importing spaCy and loading its model."""

import sys
from statistics import median

from benchmarks.common import TERSELY, argument_parser, run_command, use_one_core
from compressor.parsing import find_parser

ROUNDS = 5
SENTENCE = "The council, which met on Tuesday, has finally agreed to reopen the old library next spring.\n"


def main() -> None:
    argument_parser(__doc__).parse_args()
    use_one_core()
    commands = {
        "spaCy": [sys.executable, "-c", f"import spacy; spacy.load({str(find_parser())!r})"],
        "sig": [*TERSELY, "compress", "--system", "sig"],
        "learned": [*TERSELY, "compress"],
        "--help": [*TERSELY, "compress", "--help"],
    }
    rounds = [[run_command(command, stdin=SENTENCE) for command in commands.values()] for _ in range(ROUNDS)]
    seconds = [median(usage.cpu for usage in usages) for usages in zip(*rounds, strict=True)]
    for name, cpu in zip(commands, seconds, strict=True):
        print(f"{name}: {cpu:.2f} s of CPU, {cpu / seconds[0]:.2f} times")


if __name__ == "__main__":
    main()
