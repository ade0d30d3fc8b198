import json
from typing import Any

from django.core.management.base import CommandParser

from compressor.errors import TerselyError
from compressor.management import base
from evaluation.stats.settings import RANDOM_TERMS, RATER_GROUPS, Settings

COLUMN_OPTIONS = {
    "rater": "who gave the score",
    "sentence": "the source sentence or item",
    "system": "the system or condition",
    "score": "the score",
    "criterion": "what was scored, if there are several scales; each is analysed alone",
    "corpus": "the sentence's corpus; each is also analysed alone",
    "rate": "the compression rate",
}


class Command(base.Command):
    help = "Analyse a table with a row for each score: means, an ordinal mixed model, ANOVAs and reliability."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="CSV, TSV, Excel or JSON Lines; - for standard input")
        parser.add_argument("--format", choices=["text", "json", "markdown"], default="text")
        parser.add_argument("--bundle", metavar="ZIP", help="also write tables, plots, methods and an R script")
        columns = parser.add_argument_group("columns (the usual names are found without these)")
        for role, meaning in COLUMN_OPTIONS.items():
            columns.add_argument(f"--{role}", metavar="COL", help=meaning)
        model = parser.add_argument_group("analysis")
        model.add_argument(
            "--random",
            default=",".join(RANDOM_TERMS),
            metavar="TERMS",
            help="random intercepts: columns, joined by : for an interaction, or none (default: %(default)s)",
        )
        model.add_argument(
            "--covariate", action="append", default=[], metavar="COL", help="a further fixed effect, such as rate"
        )
        model.add_argument(
            "--raters", choices=list(RATER_GROUPS), default="finished", help="for a Tersely export (default: finished)"
        )
        model.add_argument("--only-criterion", default="", metavar="NAME")
        model.add_argument("--only-corpus", default="", metavar="NAME")
        model.add_argument("--seed", type=int, default=1, help="for the split-half reliability (default: 1)")
        reading = parser.add_argument_group("reading")
        reading.add_argument("--levels", default="", metavar="A,B,C", help="the scale's points, lowest first")
        reading.add_argument("--missing", action="append", default=[], metavar="CODE", help="a code for no score")
        reading.add_argument("--separator", default="", help="found if not given; `tab` for a tab")
        reading.add_argument("--encoding", default="", help="found if not given")
        reading.add_argument("--sheet", default="", help="the sheet of a workbook")
        reading.add_argument("--header-line", type=int, metavar="N", help="found if not given")

    def handle(self, *args: Any, **options: Any) -> None:
        from compressor.formats import read_options, write_chunks
        from evaluation.stats import report, wording
        from evaluation.stats.analysis import analyse_criteria
        from evaluation.stats.reading import Layout, read_ratings

        headings = {role: options[role] for role in COLUMN_OPTIONS if options[role]}
        layout = Layout(headings, _items(options["levels"]), options["missing"])
        ratings, settings = read_ratings(options["file"], _settings(options), layout, read_options(options))
        if settings.raters == "finished" and "complete" not in ratings.names("status"):
            raise TerselyError("Every rater is unfinished or excluded. To analyse them anyway, add --raters all.")
        analyses = analyse_criteria(ratings, settings)
        cautions = [*ratings.doubts, *wording.spelling_cautions(analyses[0])]
        if analyses[0]["counts"]["repeated_scores"] and not ratings.names("criterion"):
            cautions.append(
                "Repeated scores are pooled. If they are on several scales, name that column with --criterion."
            )
        for caution in cautions:
            self.stderr.write(f"Warning: {report.one_line(caution)}")
        if options["bundle"]:
            from evaluation.stats.paper import paper_archive

            write_chunks(paper_archive(ratings, analyses), options["bundle"])
        if options["format"] == "json":
            criteria = {analysis["settings"]["criterion"]: analysis for analysis in analyses}
            document = {**analyses[0], **({"criteria": criteria} if len(criteria) > 1 else {})}
            self.stdout.write(json.dumps(document, indent=2, allow_nan=False))
        else:
            write = report.as_text if options["format"] == "text" else report.as_markdown
            self.stdout.write("\n\n".join(map(write, analyses)))


def _items(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split(",")) if text else ()


def _settings(options: dict[str, Any]) -> Settings:
    if options["seed"] < 0:
        raise TerselyError("The seed cannot be negative.")
    return Settings(
        random=_items("" if options["random"] == "none" else options["random"]),
        covariates=tuple(options["covariate"]),
        raters=options["raters"],
        criterion=options["only_criterion"],
        corpus=options["only_corpus"],
        seed=options["seed"],
    )
