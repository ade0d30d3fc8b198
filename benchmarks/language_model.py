"""The time and memory of `tersely train-lm` as the text grows, and `sig` on dev with each cost of an unknown word."""

import tempfile
from pathlib import Path

from benchmarks.common import argument_parser, run_command
from benchmarks.corpora import read_split
from benchmarks.paper_models import lm_texts, training_command
from compressor.formats import read_lines
from compressor.tuning import prepare, try_weight


def main() -> None:
    data = argument_parser(__doc__).parse_args().data
    texts = lm_texts(data)
    with tempfile.TemporaryDirectory() as folder:
        models = {name: Path(folder) / f"{name}.arpa" for name in ("rare", "class")}
        for part, unknown in [(texts[:1], "rare"), (texts, "rare"), (texts, "class")]:
            usage = run_command(training_command(part, models[unknown], "--unknown", unknown), watch_memory=True)
            words = sum(len(line.split()) for text in part for line in read_lines(text))
            print(f"{words:,} words, --unknown {unknown}: {usage.cpu:.0f} s of CPU, peak {usage.peak_mb:.0f} MB")
        for corpus in ("written", "broadcast"):
            items = read_split(data, corpus, "dev").items
            for unknown, model in models.items():
                trial = try_weight(prepare(items, None, match_gold=True, lm=model), weight=1.0)
                print(f"{corpus}.dev, --unknown {unknown}: token F1 {trial.token_f1:.3f} at rate {trial.rate:.3f}")


if __name__ == "__main__":
    main()
