import json
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compressor.errors import TerselyError
from compressor.formats import ReadOptions, add_read_arguments, read_options, read_outputs, table_chunks
from compressor.management import base

if TYPE_CHECKING:
    from compressor.metrics import Report
    from compressor.metrics.files import GoldCorpus
    from compressor.metrics.measures import Compression


class Command(base.Command):
    help = "Score one or more systems' outputs against gold compressions, beside the baselines first words and copy."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("gold", metavar="GOLD", help="a corpus with gold compressions")
        add(
            "outputs",
            nargs="+",
            metavar="OUTPUT",
            help="a line per row of GOLD, or a table with ids; - for standard input",
        )
        add("--pretokenized", action="store_true", help="GOLD has spaces between its tokens")
        add("--format", choices=["text", "json", "csv"], default="text")
        add("--name", action="append", metavar="NAME", help="a name for each OUTPUT in turn (default: the file's)")
        add("--join", choices=["id", "line"], help="how outputs meet their sentences (default: by id, if there is one)")
        add("--output-column", metavar="COL", help="the column of OUTPUT that holds the compressions")
        add("--no-relations", action="store_true", help="leave out relation F1, which needs the English parser")
        add("--parser", metavar="NAME", help="the spaCy model for relation F1")
        add_read_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from compressor.metrics import evaluate
        from compressor.metrics.files import read_gold
        from compressor.parsing import install_parser

        names = system_names(options["outputs"], options["name"])
        corpus = read_gold(options["gold"], read_options(options))
        if corpus.left_out:
            self.warn(f"Not read from {options['gold']}: {', '.join(corpus.left_out)}.")
        outputs = {name: self.read(path, corpus, options) for name, path in zip(names, options["outputs"], strict=True)}
        items = [item for item in corpus.items if item.golds]
        if left_out := len(corpus.items) - len(items):
            self.warn(f"Sentences with no gold, which are not scored: {left_out:,}.")
        if not options["no_relations"]:
            install_parser(options["parser"], self.stderr.write)
        report = evaluate(items, outputs, relations=not options["no_relations"], parser=options["parser"])
        for warning in report.warnings():
            self.warn(warning)
        self.show(report, names[0], options["format"])

    def read(self, path: str, corpus: "GoldCorpus", options: dict[str, Any]) -> list["Compression | None"]:
        from compressor.metrics.files import output_compression

        column = options["output_column"]
        told = ReadOptions(compression_columns=(column,) if column else ())
        outputs = read_outputs(path, corpus.ids, told, join=options["join"] or "")
        if outputs.unknown:
            self.warn(f"{path}: ids that the gold lacks, such as '{outputs.unknown[0]}': {len(outputs.unknown):,}.")
        rows = [(item, output) for item, output in zip(corpus.items, outputs.rows, strict=True) if item.golds]
        compressions: list[Compression | None] = []
        for item, output in rows:
            try:
                compressions.append(output_compression(item, output) if output else None)
            except TerselyError as error:
                raise TerselyError(f"{path}, line {output and output.line}: {error}") from error
        return compressions

    def warn(self, message: str) -> None:
        self.stderr.write(f"Warning: {message}")

    def show(self, report: "Report", first: str, style: str) -> None:
        from compressor.metrics.tables import as_rows, as_text

        if style == "json":
            summary = report.summary()
            self.stdout.write(json.dumps({"system": first, **summary["systems"][first], **summary}, indent=2))
        elif style == "csv":
            rows = as_rows(report)
            self.stdout.write(b"".join(table_chunks("csv", list(rows[0]), rows, bom=False)).decode())
        else:
            self.stdout.write(as_text(report))


def system_names(paths: list[str], given: list[str] | None) -> list[str]:
    from compressor.metrics import BASELINES

    stems = ["output" if path == "-" else Path(path).stem for path in paths]
    names = given or [
        path if stems.count(stem) > 1 or stem in BASELINES else stem for stem, path in zip(stems, paths, strict=True)
    ]
    if len(set(names)) != len(paths) or len(names) != len(paths):
        raise TerselyError("Each OUTPUT needs a name of its own: give --name once for each.")
    return names
