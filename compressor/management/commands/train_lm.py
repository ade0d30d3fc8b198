import gzip
import tempfile
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import IO, Any

from compressor.errors import TerselyError
from compressor.formats import add_read_arguments, read_options, write_chunks
from compressor.management import base


class Command(base.Command):
    help = "Estimate a trigram language model (ARPA) and topic-word counts from your own text."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("text", nargs="+", metavar="TEXT", help="text files, plain, .gz or .xz; - for standard input")
        add("-o", "--output", type=Path, required=True, metavar="FILE", help="the model: NAME.arpa or NAME.arpa.gz")
        topics = parser.add_mutually_exclusive_group()
        topics.add_argument("--topics", type=Path, metavar="FILE", help="the topic counts (default: NAME.topics.json)")
        topics.add_argument("--no-topics", action="store_true", help="write the model only, which needs no parser")
        add("--smoothing", choices=["kneser-ney", "good-turing"], default="kneser-ney", help="default: kneser-ney")
        add("--vocabulary", type=int, default=50_000, metavar="N", help="keep the N commonest words (default: 50000)")
        add(
            "--prune",
            type=int,
            nargs=2,
            default=[0, 0],
            metavar=("BIGRAMS", "TRIGRAMS"),
            help="leave out those seen at most this often (default: 0 0)",
        )
        add(
            "--unknown",
            choices=["rare", "class"],
            default="rare",
            help="an unknown word is as likely as a word seen once (rare, the default), or as all the words that the "
            "vocabulary leaves out (class)",
        )
        add("--pretokenized", action="store_true", help="a sentence per line, with spaces between its tokens")
        add("--parser", metavar="NAME", help="the spaCy model that finds nouns and verbs")
        add_read_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from compressor.lm.estimation import Settings
        from compressor.lm.training import read_sentences, train
        from compressor.parsing import get_parser, install_parser

        bigrams, trigrams = options["prune"]
        settings = Settings(options["smoothing"], options["vocabulary"], bigrams, trigrams, options["unknown"])
        model: Path = options["output"]
        name = model.name.removesuffix(".gz").removesuffix(".arpa")
        topics: Path = options["topics"] or model.parent / f"{name}.topics.json"
        check_paths(options["text"], model, topics)
        parser = None
        if not options["no_topics"]:
            install_parser(options["parser"], self.stderr.write)
            parser = get_parser(options["parser"])
        # An earlier model of the same name stays as it is until the new one is whole.
        with tempfile.NamedTemporaryFile(dir=model.parent, prefix=f".{model.name}.") as draft:
            with open_text(Path(draft.name), packed=model.suffix == ".gz") as arpa:
                trained = train(read_sentences(options["text"], read_options(options)), arpa, settings, parser)
            write_chunks(iter(partial(draft.read, 1 << 20), b""), model)
        self.stdout.write(f"Read {trained.tokens:,} tokens in {trained.sentences:,} sentences.")
        self.stdout.write("Wrote {}: {:,} words, {:,} bigrams and {:,} trigrams.".format(model, *trained.ngrams))
        if trained.topics:
            write_chunks([trained.topics.to_json().encode()], topics)
            self.stdout.write(f"Wrote {topics}: the counts of {len(trained.topics.counts):,} words.")


def open_text(path: Path, packed: bool) -> IO[str]:
    return gzip.open(path, "wt", compresslevel=4, encoding="utf-8") if packed else path.open("w", encoding="utf-8")


def check_paths(texts: list[str], model: Path, topics: Path) -> None:
    """Fail now, rather than after reading the earlier files."""
    inputs = [Path(text) for text in texts if text != "-"]
    for path in inputs:
        if not path.exists() or path.is_dir():
            raise TerselyError(f"There is no text file at {path}.")
    for path in (model, topics):
        if path.is_dir() or not path.parent.is_dir():
            raise TerselyError(f"Cannot write {path}: name a file in a folder that exists.")
        if any(path.resolve() == text.resolve() for text in inputs):
            raise TerselyError(f"{path} is one of the texts, and would be overwritten.")
    if model.resolve() == topics.resolve():
        raise TerselyError("The model and the topic counts need different files.")
