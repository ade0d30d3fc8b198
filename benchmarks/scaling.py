"""`tersely compress` on 100,000 sentences against 10,000: time, and the peak memory of its largest process."""

import json
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.common import TERSELY, argument_parser, read_rows, run_command


def write_corpus(rows: list[dict], size: int, path: Path) -> None:
    """The rows again and again. Each sentence gets a word of its own, since a real vocabulary keeps growing."""
    with path.open("w", encoding="utf-8") as file:
        for number, row in enumerate(islice(cycle(rows), size)):
            print(json.dumps({"document": row["document"], "text": f"Name{number} : {row['text']}"}), file=file)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--small", type=int, default=10_000, metavar="N")
    parser.add_argument("--system", default="sig")
    options = parser.parse_args()
    rows = read_rows(options.data, "written.test")
    usages = []
    with tempfile.TemporaryDirectory() as folder:
        for size in (options.small, 10 * options.small):
            path = Path(folder) / f"{size}.jsonl"
            write_corpus(rows, size, path)
            command = [*TERSELY, "compress", str(path), "--pretokenized", "--system", options.system]
            usages.append(usage := run_command(command, watch_memory=True))
            print(
                f"{size:,} sentences: {usage.cpu:.1f} s of CPU, {usage.wall:.1f} s, {usage.peak_mb:.0f} MB", flush=True
            )
    small, large = usages
    print(f"{large.cpu / small.cpu:.1f} times the CPU time, {large.peak_mb / small.peak_mb:.2f} times the memory")


if __name__ == "__main__":
    main()
