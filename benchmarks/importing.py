"""Time and peak memory of `tersely import` at two sizes, and the share of Google's gold that aligns."""

import json
import os
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from benchmarks.common import TERSELY, Usage, argument_parser, read_rows, run_command, use_one_core
from compressor.formats import align, fit_tokens
from compressor.parsing import tokenise


def report_alignment(rows: list[dict]) -> None:
    whole = fitted = 0
    for row in rows:
        tokens, [gold] = tokenise(row["text"]), row["compressions"]
        whole += align(tokens, gold).kept is not None
        fitted += align(fit_tokens(tokens, [gold]), gold).kept is not None
    print(f"google.train: {fitted:,} of {len(rows):,} align ({fitted / len(rows):.2%})")
    print(f"  without cutting up partly kept compounds: {whole / len(rows):.2%}")


def write_corpus(rows: list[dict], size: int, path: Path) -> None:
    """Raw sentences with gold, twenty to a document. Each has a word of its own, so that the vocabulary grows."""
    with path.open("w", encoding="utf-8") as file:
        for number, row in enumerate(islice(cycle(rows), size)):
            names = {"id": f"s{number}", "document": f"d{number // 20}", "text": f"Item{number}, {row['text']}"}
            print(json.dumps(row | names), file=file)


def measure(rows: list[dict], size: int) -> Usage:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TERSELY_HOME"] = folder
        os.environ.pop("DATABASE_URL", None)
        write_corpus(rows, size, corpus := Path(folder, "corpus.jsonl"))
        subprocess.run([*TERSELY, "migrate", "--verbosity=0"], check=True)
        usage = run_command([*TERSELY, "import", str(corpus), "--name", "benchmark"], watch_memory=True)
        with closing(sqlite3.connect(next(Path(folder).glob("*.sqlite3")))) as database:
            if database.execute("SELECT COUNT(*) FROM corpora_sentence").fetchone() != (size,):
                raise SystemExit("The import lost sentences.")
    print(f"{size:>7,} sentences: {usage.cpu:6.1f} s of CPU, {usage.wall:6.1f} s in all, {usage.peak_mb:4.0f} MB")
    return usage


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--size", type=int, default=100_000, help="the larger corpus; the smaller is a tenth of it")
    options = parser.parse_args()
    use_one_core()
    rows = read_rows(options.data, "google.train")
    report_alignment(rows)
    start, small, large = (measure(rows, size) for size in (1, options.size // 10, options.size))
    print(f"Ten times the sentences: {large.cpu / small.cpu:.1f} times the CPU time (target: at most 11)")
    print(f"  without the start-up that both pay: {(large.cpu - start.cpu) / (small.cpu - start.cpu):.1f} times")


if __name__ == "__main__":
    main()
