import json
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser
from tqdm import tqdm

from compressor.errors import TerselyError
from compressor.management import base
from evaluation.stats.arguments import COLUMN_OPTIONS as COLUMN_OPTIONS  # its released path
from evaluation.stats.arguments import add_score_arguments, add_task_arguments, items, layout_of
from evaluation.stats.settings import RANDOM_TERMS, RATER_GROUPS, SCALES, Settings

if TYPE_CHECKING:
    from evaluation.stats.analysis import Analysis
    from evaluation.stats.ratings import Ratings


class Command(base.Command):
    help = "Analyse a table of scores, paired choices, best-worst choices or error spans, each with its own model."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="CSV, TSV, Excel or JSON Lines; - for standard input")
        parser.add_argument("--format", choices=["text", "json", "markdown"], default="text")
        parser.add_argument("--bundle", metavar="ZIP", help="also write tables, plots, methods and an R script")
        add_score_arguments(parser)
        add_task_arguments(parser)
        model = parser.add_argument_group("analysis")
        model.add_argument(
            "--scale", choices=list(SCALES), default="", help="default: continuous if the scores take over 20 values"
        )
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

    def handle(self, *args: Any, **options: Any) -> None:
        from compressor.formats import read_options, write_chunks
        from evaluation.stats import report, wording
        from evaluation.stats.analysis import analyse_criteria
        from evaluation.stats.fitting import progress
        from evaluation.stats.reading import read_ratings

        ratings, settings = read_ratings(options["file"], _settings(options), layout_of(options), read_options(options))
        if settings.raters == "finished" and "complete" not in ratings.names("status"):
            raise TerselyError("Every rater is unfinished or excluded. To analyse them anyway, add --raters all.")
        steps = tqdm(
            bar_format="Fitting a large crowd: step {n}, {elapsed}", delay=2, mininterval=1, miniters=1, leave=False
        )
        with steps, progress(steps.update):
            analyses = analyse_criteria(ratings, settings)
            if options["format"] == "json":
                _add_ordinal_models(analyses, ratings, settings)
        cautions = [
            *ratings.doubts,
            *(ratings.notes if options["format"] == "json" else ()),
            *wording.spelling_cautions(analyses[0]),
        ]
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


def _add_ordinal_models(analyses: list["Analysis"], ratings: "Ratings", settings: Settings) -> None:
    """Programs read `ordinal` from the JSON, so it stays filled where we only guess that the scale is continuous."""
    from evaluation.stats.analysis import analyse

    for analysis in analyses:
        criterion = analysis["settings"]["criterion"]
        if criterion in ratings.sliders and criterion not in ratings.scales and not settings.scale:
            other = analyse(ratings, replace(settings, criterion=criterion, scale="ordinal"))
            analysis["ordinal"] = other["ordinal"]
            for label, subset in other["subsets"].items():
                analysis["subsets"][label]["ordinal"] = subset["ordinal"]


def _settings(options: dict[str, Any]) -> Settings:
    if options["seed"] < 0:
        raise TerselyError("The seed cannot be negative.")
    return Settings(
        random=items("" if options["random"] == "none" else options["random"]),
        covariates=tuple(options["covariate"]),
        raters=options["raters"],
        criterion=options["only_criterion"],
        corpus=options["only_corpus"],
        seed=options["seed"],
        scale=options["scale"],
    )
