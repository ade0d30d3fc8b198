"""Writes a sheet of outputs and gold, shuffled, for a reader. Run again once the verdicts are in, it counts them."""

import csv
import random
from collections import Counter
from pathlib import Path
from statistics import fmean

from benchmarks.common import argument_parser
from benchmarks.corpora import read_split
from compressor import Compressor
from compressor.formats import table_chunks, write_chunks
from compressor.printing import print_kept, print_source

COUNT, SHORTEST = 100, 10


def shuffled_rows(data: Path, system: str, rate: float | None, others: bool = False) -> list[dict]:
    """The system and the gold have different sentences, so that neither gives the other away."""
    items = [item for item in read_split(data, "written", "test").items if len(item.tokens) >= SHORTEST]
    random.Random(0).shuffle(items)
    compressor = Compressor(system)
    own, golds = (items[COUNT:], items[:COUNT]) if others else (items[:COUNT], items[COUNT : 2 * COUNT])
    made = [(system, item.tokens, compressor.compress(item.tokens, rate=rate).kept) for item in own]
    made += [("gold", item.tokens, item.golds[0]) for item in golds]
    random.Random(1).shuffle(made)
    return [
        {
            "maker": maker,
            "rate": len(kept) / len(tokens),
            "source": print_source(tokens),
            "short": print_kept(tokens, kept, articles=True),
        }
        for maker, tokens, kept in made
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("sheet", type=Path, help="a CSV file")
    parser.add_argument("--system", default="learned")
    parser.add_argument("--rate", type=float, help="default: the system's own length")
    parser.add_argument("--others", action="store_true", help="give the system all but its usual sentences")
    options = parser.parse_args()
    rows = shuffled_rows(options.data, options.system, options.rate, options.others)
    if not options.sheet.exists():
        write_chunks(table_chunks("csv", ("source", "short", "verdict"), rows), options.sheet)
        print(f"Give each row of {options.sheet} a verdict: ok, broken or false. Then run this again.")
        return
    with options.sheet.open(encoding="utf-8-sig", newline="") as file:
        verdicts = [row["verdict"].lower() for row in csv.DictReader(file)]
    for maker in (options.system, "gold"):
        own = [(row["rate"], verdict) for row, verdict in zip(rows, verdicts, strict=True) if row["maker"] == maker]
        print(f"{maker} ({fmean(rate for rate, _ in own):.0%} kept): {dict(Counter(verdict for _, verdict in own))}")


if __name__ == "__main__":
    main()
