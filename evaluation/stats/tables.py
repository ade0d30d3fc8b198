"""The tables of an analysis, as text cells. The report, the results page and the paper all show these."""

from typing import NamedTuple

from evaluation.stats.analysis import Analysis, Description
from evaluation.stats.anova import Anova, FTest
from evaluation.stats.headline import Headline
from evaluation.stats.wording import count, degrees, p_value, scoped

ABSENT = "–"
MAX_SHOWN_POINTS = 11


class Table(NamedTuple):
    """The first cell of each row names it, and the rest are figures."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str


def _span(interval: list[float] | None) -> str:
    return f"{interval[0]:.2f} to {interval[1]:.2f}" if interval else ABSENT


def ranked(description: Description) -> list[str]:
    """The systems' names, highest mean first."""
    return sorted(description["systems"], key=lambda name: -description["systems"][name]["mean"])


def systems_table(description: Description) -> Table:
    systems = description["systems"]
    rated = any(system["rate"] is not None for system in systems.values())
    points = description["scale"] if len(description["scale"]) <= MAX_SHOWN_POINTS else []
    rows = []
    for name in ranked(description):
        system = systems[name]
        rate = [ABSENT if system["rate"] is None else f"{system['rate']:.1%}"] if rated else []
        shares = [f"{scores / system['n']:.0%}" for scores in system["distribution"]] if points else []
        rows.append([name, *rate, f"{system['mean']:.2f}", _span(system["interval"]), f"{system['n']:,}", *shares])
    header = ["System", *(["Rate"] if rated else []), "Mean", "95% interval", "n", *(f"{point:g}" for point in points)]
    note = "Rate is the share of tokens kept. " if rated else ""
    note += "Intervals allow for both raters and sentences"
    note += (
        "." if all(system["interval"] for system in systems.values()) else ", and need three of each and varied scores."
    )
    note += " The last columns give the share of each score." if points else ""
    return Table(scoped("Mean scores", description), header, rows, note)


def contrasts_table(model: Headline) -> Table:
    rows = []
    for pair in model["contrasts"]:
        low, high = pair["interval"]
        names, interval = (pair["system"], pair["against"]), [low, high]
        if pair["estimate"] < 0:
            names, interval = names[::-1], [-high, -low]
        estimate = f"{abs(pair['estimate']):.2f}"
        rows.append([" over ".join(names), estimate, f"{pair['se']:.2f}", _span(interval), p_value(pair["p_holm"])])
    note = "Differences are log odds of a higher score, from the ordinal mixed model. Each interval stands alone; "
    note += "p is corrected for the number of pairs by Holm's method."
    return Table("Pairs of systems", ["Pair", "Difference", "SE", "95% interval", "p"], rows, note)


def model_table(model: Headline) -> Table:
    effects = [
        *model["effects"].items(),
        *((f"Covariate {name}", effect) for name, effect in model["covariates"].items()),
    ]
    rows = [[name, f"{effect['estimate']:.3f}", f"{effect['se']:.3f}"] for name, effect in effects]
    rows += [[f"SD of {term}", f"{deviation:.3f}", ABSENT] for term, deviation in model["random_sd"].items()]
    note = f"Effects are log odds against {model['reference']}. Log-likelihood {model['log_likelihood']:.2f}."
    return Table("Ordinal mixed model", ["Term", "Estimate", "SE"], rows, " ".join([note, *model["notes"]]))


def tests_table(analysis: Analysis) -> Table:
    anova, model = analysis["anova"], analysis["ordinal"]
    tests: dict[str, FTest | None] = {
        "Ordinal mixed model": model["omnibus"] if model else None,
        "ANOVA by raters (F1)": anova["by_rater"],
        "ANOVA by sentences (F2)": anova["by_sentence"],
        "minF′": anova["min_f"],
    }
    rows = [
        [name, f"{test['F']:.2f}", degrees(test), p_value(test["p"])] if test else [name, ABSENT, ABSENT, ABSENT]
        for name, test in tests.items()
    ]
    note = "F1 holds for these sentences only, and F2 for these raters only; the model and minF′ allow for both. "
    note += f"{_empty_cells(anova['by_rater'], 'F1', 'rater')} {_empty_cells(anova['by_sentence'], 'F2', 'sentence')}"
    return Table("Tests of system", ["Test", "F", "df", "p"], rows, note)


def _empty_cells(anova: Anova | None, name: str, unit: str) -> str:
    if anova is None:
        return f"{name} needs two {unit}s with scores for every system, and some variation between them."
    if anova["left_out"]:
        used = count(anova["used"], unit)
        return f"{name} uses {used}, and leaves out {anova['left_out']:,} with no score for some system."
    return f"{name} uses all {count(anova['used'], unit)}."


def tukey_table(analysis: Analysis) -> Table:
    anovas = {"raters": analysis["anova"]["by_rater"], "sentences": analysis["anova"]["by_sentence"]}
    header, order = ["Pair"], ranked(analysis)
    rows: dict[tuple[str, str], list[str]] = {}
    for unit, anova in anovas.items():
        if anova:
            header += [f"By {unit}", "p"]
            for pair in anova["tukey"]:
                higher, lower = sorted((pair["system"], pair["against"]), key=order.index)
                difference = pair["difference"] if higher == pair["system"] else -pair["difference"]
                row = rows.setdefault((higher, lower), [f"{higher} over {lower}"])
                row += [f"{difference:z.2f}", p_value(pair["p"])]
    return Table("Tukey comparisons", header, list(rows.values()), "Differences are between mean scores.")


def subsets_table(analysis: Analysis) -> Table:
    names, rows = ranked(analysis), []
    for label, subset in analysis["subsets"].items():
        systems, model = subset["systems"], subset["ordinal"]
        cells = [
            _mean_and_rate(systems[name]["mean"], systems[name]["rate"]) if name in systems else ABSENT
            for name in names
        ]
        rows.append(
            [label, f"{subset['counts']['scores']:,}", *cells, p_value(model["omnibus"]["p"]) if model else ABSENT]
        )
    note = "Mean scores, with any rates in brackets. p is from the ordinal mixed model, fitted to those scores alone."
    return Table("Other selections", ["Selection", "n", *names, "p"], rows, note)


def _mean_and_rate(mean: float, rate: float | None) -> str:
    return f"{mean:.2f}" if rate is None else f"{mean:.2f} ({rate:.0%})"


def inference_tables(analysis: Analysis) -> list[Table]:
    """Every table but that of the means, less any that these data leave empty."""
    model = analysis["ordinal"]
    tables = [contrasts_table(model), tests_table(analysis), model_table(model)] if model else [tests_table(analysis)]
    tables += [tukey_table(analysis), subsets_table(analysis)]
    return [table._replace(title=scoped(table.title, analysis)) for table in tables if table.rows]
