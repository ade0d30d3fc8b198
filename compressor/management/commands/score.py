import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compressor.errors import TerselyError
from compressor.formats import (
    TABLE_FORMATS,
    ReadOptions,
    add_read_arguments,
    read_options,
    read_outputs,
    table_chunks,
    write_chunks,
)
from compressor.formats.records import NO_COLUMN
from compressor.management import base

if TYPE_CHECKING:
    from compressor.metrics import Item, Measure, Report, Scores
    from compressor.metrics.cases import Compression
    from compressor.metrics.entries import Entries
    from compressor.metrics.files import GoldCorpus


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
        add("--source", metavar="FILE", help="the sentences, one a line; GOLD is then their gold, one a line")
        add("--more-gold", action="append", default=[], metavar="FILE", help="with --source; may be repeated")
        add("--language", metavar="CODE", help="such as pt (default: as the rows say, or else English)")
        add("--unseen-only", action="store_true", help="leave out the sentences that a system was trained on")
        _add_measure_arguments(parser)
        add_read_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from compressor.metrics import choose_measures, evaluate
        from compressor.metrics.tables import sentence_rows

        names = system_names(options["outputs"], options["name"])
        measures = choose_measures("position_f1", *options["measure"])
        _check_destination(options)
        entries = self.read_entries(self.read_gold(options), names, options)
        entries = self.to_score(entries, options["unseen_only"])
        measures = self.usable(measures, entries.items, options)
        report = evaluate(
            entries.items, entries.outputs, parser=options["parser"], measures=measures, outside=entries.outside
        )
        if options["unseen_only"]:
            report = replace(report, signature=f"{report.signature}|sentences:unseen")
        for warning in report.warnings():
            self.warn(warning)
        if path := options["per_sentence"]:
            rows = list(sentence_rows(report, entries))
            suffix = Path(path).suffix.lower().lstrip(".")
            write_chunks(table_chunks(suffix if suffix in TABLE_FORMATS else "csv", list(rows[0]), rows), path)
        self.show(report, names[0], options["format"], sum(entries.seen_by_any))

    def read_gold(self, options: dict[str, Any]) -> "GoldCorpus":
        from compressor.metrics.files import read_gold

        if options["source"]:
            # Parallel files say nothing of documents, so each line stands alone.
            alone = replace(read_options(options), document_column=NO_COLUMN)
            return read_gold(options["source"], alone, [options["gold"], *options["more_gold"]])
        if options["more_gold"]:
            raise TerselyError("--more-gold goes with --source.")
        corpus = read_gold(options["gold"], read_options(options))
        if corpus.left_out:
            self.warn(f"Not read from {options['gold']}: {', '.join(corpus.left_out)}.")
        return corpus

    def read(self, path: str, corpus: "GoldCorpus", options: dict[str, Any]) -> list["Compression | None"]:
        """One file's outputs, for the sentences that have gold."""
        entries = self.read_entries(corpus, [path], options | {"outputs": [path], "scores": [], "lower_is_better": []})
        return [output for item, output in zip(entries.items, entries.outputs[path], strict=True) if item.golds]

    def read_entries(self, corpus: "GoldCorpus", names: list[str], options: dict[str, Any]) -> "Entries":
        from compressor.metrics.entries import Entries
        from compressor.metrics.files import output_compressions, training_marks

        column = options["output_column"]
        told = ReadOptions(compression_columns=(column,) if column else ())
        compressions, seen = {}, {}
        for name, path in zip(names, options["outputs"], strict=True):
            outputs = read_outputs(path, corpus.ids, told, join=options["join"] or "")
            if set((read := outputs.guesses).columns) - {read.id_column, read.text_column}:
                self.stderr.write(f"{path}: scoring the column '{read.text_column}'.", style_func=str)
            if outputs.unknown:
                self.warn(f"{path}: ids that the gold lacks, such as '{outputs.unknown[0]}': {len(outputs.unknown):,}.")
            compressions[name] = output_compressions(corpus.items, outputs.rows, path)
            seen[name] = training_marks(corpus.items, outputs.rows)
        return Entries(corpus.ids, corpus.items, compressions, seen, self.read_scores(corpus.ids, names, options))

    def read_scores(self, ids: list[str], names: list[str], options: dict[str, Any]) -> dict[str, "Scores"]:
        from compressor.metrics import BASELINES
        from compressor.metrics.outside import join_scores, read_scores

        outside: dict[str, Scores] = {}
        for path in options["scores"]:
            found, notes = join_scores(read_scores(path, names), ids, [*names, *BASELINES])
            if twice := found.keys() & outside.keys():
                raise TerselyError(f"Two files of scores have a measure called '{min(twice)}'. Rename one.")
            outside |= found
            for note in notes:
                self.warn(note)
        for name in options["lower_is_better"]:
            if (key := name if name in outside else f"{name} (outside)") not in outside:
                raise TerselyError(f"No file of --scores has a measure called '{name}'.")
            outside[key] = outside[key]._replace(better="lower")
        return outside

    def to_score(self, entries: "Entries", unseen_only: bool) -> "Entries":
        if without_gold := sum(not item.golds for item in entries.items):
            self.warn(f"Sentences with no gold, which are not scored: {without_gold:,}.")
        entries = entries.where([bool(item.golds) for item in entries.items])
        seen = entries.seen_by_any
        share = f"{sum(seen):,} of the {len(seen):,} sentences"
        if unseen_only and all(seen):
            raise TerselyError("Every sentence is in the training data, so --unseen-only leaves none to score.")
        if unseen_only and any(seen):
            self.warn(f"Left out {share}, which are in the training data.")
            return entries.where([not each for each in seen])
        if any(seen):
            self.warn(
                f"{share} are in the training data of Tersely's trained systems, which flatters those. "
                "--unseen-only gives the figures without them, and --per-sentence marks them."
            )
        return entries

    def usable(
        self, measures: dict[str, "Measure"], items: list["Item"], options: dict[str, Any]
    ) -> dict[str, "Measure"]:
        """Those that suit the language and the flags. The parser is fetched if relation F1 needs it."""
        from compressor.languages.matching import is_plainly_foreign
        from compressor.metrics.registry import for_language, languages_of, without_parser
        from compressor.parsing import MissingParserError, find_parser, install_parser

        declined = {"relation_f1": options["no_relations"], "meaning_faults": options["no_faults"]}
        wanted = {name: each for name, each in measures.items() if not declined.get(name)}
        usable = for_language(wanted, items, options["parser"])
        if lost := [measure.label for name, measure in wanted.items() if name not in usable]:
            self.warn(f"Left out, since the text is not in English: {', '.join(lost)}.")
        sample = [[token.text for token in item.tokens] for item in items[:20]]
        if languages_of(items) == {"en"} and 2 * sum(map(is_plainly_foreign, sample)) > len(sample):
            self.warn(
                "The text does not look like English, but was cut into tokens as English. The tokens, and so every "
                "figure, may be wrong until you give its language with --language. The parser is not used."
            )
            return without_parser(usable)
        if "relation_f1" in usable:
            install_parser(options["parser"], self.stderr.write)
        if "meaning_faults" in usable and not options["no_relations"]:
            install_parser(None, self.stderr.write)
        elif "meaning_faults" in usable:
            try:
                find_parser()
            except MissingParserError:
                self.warn("Meaning faults are left out, since the parser is not installed.")
                return without_parser(usable)
        return usable

    def warn(self, message: str) -> None:
        self.stderr.write(f"Warning: {message}")

    def show(self, report: "Report", first: str, style: str, seen: int = 0) -> None:
        from compressor.metrics.tables import as_rows, as_text

        if style == "json":
            summary = report.summary() | {"seen_in_training": seen}
            self.stdout.write(json.dumps({"system": first, **summary["systems"][first], **summary}, indent=2))
        elif style == "csv":
            rows = as_rows(report)
            self.stdout.write(b"".join(table_chunks("csv", list(rows[0]), rows, bom=False)).decode())
        else:
            self.stdout.write(as_text(report))


def _add_measure_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("measures").add_argument
    add(
        "--measure",
        action="append",
        default=[],
        metavar="NAME",
        help="add rouge-score (or with -stemmed, -best or -stemmed-best), bertscore, or another package's measure",
    )
    add("--no-relations", action="store_true", help="leave out relation F1, and never fetch the parser")
    add("--no-faults", action="store_true", help="leave out meaning faults; with --no-relations, nothing is parsed")
    add("--parser", metavar="NAME", help="the spaCy model for relation F1")
    add("--scores", action="append", default=[], metavar="FILE", help="another program's scores, to add as measures")
    add("--lower-is-better", action="append", default=[], metavar="COL", help="for a measure of --scores")
    add("--per-sentence", metavar="FILE", help="also write every sentence's scores, as .csv, .xlsx or .jsonl")


def _check_destination(options: dict[str, Any]) -> None:
    """Fail before the scoring, and never write over an input."""
    if not (path := options["per_sentence"]):
        return
    if path == "-" or not Path(path).resolve().parent.is_dir():
        raise TerselyError(f"Cannot write {path}: give --per-sentence a file in a folder that exists.")
    inputs = [options["gold"], options["source"], *options["outputs"], *options["more_gold"], *options["scores"]]
    if Path(path).resolve() in (Path(each).resolve() for each in inputs if each):
        raise TerselyError(f"{path} is one of the inputs: give --per-sentence another file.")


def system_names(paths: list[str], given: list[str] | None) -> list[str]:
    from compressor.metrics import BASELINES

    stems = ["output" if path == "-" else Path(path).stem for path in paths]
    names = given or [
        path if stems.count(stem) > 1 or stem in BASELINES else stem for stem, path in zip(stems, paths, strict=True)
    ]
    if len(set(names)) != len(paths) or len(names) != len(paths):
        raise TerselyError("Each OUTPUT needs a name of its own: give --name once for each.")
    return names
