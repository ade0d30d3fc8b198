"""Makes the shipped language model with its topic counts, or the shipped decision tree."""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.common import TERSELY, argument_parser
from benchmarks.corpora import read_split
from compressor.lm.model import DEFAULT_MODEL
from compressor.lm.topics import DEFAULT_TOPICS
from compressor.parsing import parse
from compressor.stored import SHIPPED, save_model
from compressor.tree.training import train_tree


def training_command(texts: list[Path], arpa: Path, *flags: str) -> list[str]:
    return [*TERSELY, "train-lm", *map(str, texts), "--prune", "0", "1", "--output", str(arpa), *flags]


def lm_texts(data: Path) -> list[Path]:
    return sorted((data / "lm-text").glob("*.xz"))


def make_language_model(data: Path, build_binary: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        arpa = Path(folder) / "english.arpa"
        subprocess.run(training_command(lm_texts(data), arpa, "--topics", str(DEFAULT_TOPICS)), check=True)
        # A trie with 12-bit probabilities and back-off weights, and compressed pointers.
        flags = ["-S", "500M", "-q", "12", "-b", "12", "-a", "64", "trie"]
        subprocess.run([build_binary, *flags, arpa, DEFAULT_MODEL], check=True)


def make_tree(data: Path) -> None:
    items = read_split(data, "written", "train").items
    sentences = parse(item.tokens for item in items)
    pairs = [(sentence, gold) for item, sentence in zip(items, sentences, strict=True) for gold in item.golds]
    save_model(train_tree(pairs), SHIPPED["tree"])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("kind", choices=["lm", "tree"])
    parser.add_argument("--build-binary", default="build_binary", help="KenLM's program of that name")
    options = parser.parse_args()
    if options.kind == "lm":
        make_language_model(options.data, options.build_binary)
    else:
        make_tree(options.data)


if __name__ == "__main__":
    main()
