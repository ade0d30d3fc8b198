"""An analysis in plain sentences: the finding, the cautions, and the methods paragraph."""

from collections.abc import Iterable

from compressor.version import __version__
from evaluation.stats.analysis import Analysis, Description
from evaluation.stats.anova import FTest
from evaluation.stats.headline import Headline
from evaluation.stats.settings import ALPHA, CONFOUNDING_RATE_GAP, RATER_GROUPS

SIMULATED = "Simulated ratings: no person gave these scores."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def join(items: Iterable[str], last: str = "and") -> str:
    *others, final = items
    return f"{', '.join(others)} {last} {final}" if others else final


def p_value(p: float) -> str:
    if p < 0.001:
        return "< 0.001"
    # Rounding must not carry a value across the line that the verdict depends on.
    return f"{min(p, ALPHA - 0.001) if p < ALPHA else p:.3f}"


def degrees(test: FTest) -> str:
    return f"{test['df1']:g}, {round(test['df2'], 1):g}"


def f_result(test: FTest) -> str:
    return f"F({degrees(test)}) = {test['F']:.2f}, p {'' if test['p'] < 0.001 else '= '}{p_value(test['p'])}"


def sample(description: Description) -> str:
    counts = [count(description["counts"][f"{noun}s"], noun) for noun in ("score", "rater", "sentence")]
    return "{} from {} on {}".format(*counts)


def scoped(title: str, description: Description) -> str:
    """A table or plot travels alone, so its title must say if it is about one of several criteria or corpora."""
    return f"{title} ({scope})" if (scope := _scope(description)) else title


def _scope(description: Description) -> str:
    criterion, corpus = description["settings"]["criterion"], description["settings"]["corpus"]
    return ", ".join(filter(None, [criterion != "overall" and criterion, corpus and f"corpus {corpus}"]))


def finding(analysis: Analysis) -> str:
    return f"Results for {scope}. {_verdict(analysis)}" if (scope := _scope(analysis)) else _verdict(analysis)


def _verdict(analysis: Analysis) -> str:
    model = analysis["ordinal"]
    if model is None:
        return f"No verdict. {analysis['problem']}"
    covariates = analysis["settings"]["covariates"]
    opening = f"Allowing for {join(covariates)}, the" if covariates else "The"
    test = f"Ordinal mixed model: {f_result(model['omnibus'])}."
    if model["omnibus"]["p"] >= ALPHA:
        if doubt := _doubt(analysis, model):
            return f"No verdict. The model's test finds no reliable difference, but {doubt}. {test}"
        return (
            f"{opening} ratings show no reliable difference between the systems, which does not make them equal. {test}"
        )
    return f"{opening} systems differ: {_ranking(analysis, model)}. {test}"


def _doubt(analysis: Analysis, model: Headline) -> str:
    """A Wald test loses its power as a gap grows huge, so on few ratings it can miss the plainest difference."""
    if model["separation"]:
        return "it is weak where, as here, some systems' scores do not overlap. It needs more ratings"
    min_f = analysis["anova"]["min_f"]
    if min_f and min_f["p"] < ALPHA and not model["covariates"]:
        return f"minF′ finds one ({f_result(min_f)}). More ratings would settle it"
    return ""


def _ranking(analysis: Analysis, model: Headline) -> str:
    effects = {model["reference"]: 0.0} | {name: effect["estimate"] for name, effect in model["effects"].items()}
    best, *others = sorted(effects, key=lambda name: -effects[name])
    reliable = [{pair["system"], pair["against"]} for pair in model["contrasts"] if pair["p_holm"] < ALPHA]
    if not reliable:
        return "more ratings are needed to say which, since no single pair differs reliably"
    means = {name: summary["mean"] for name, summary in analysis["systems"].items()}
    # Raw means can contradict a ranking that allows for covariates, or for who rated what.
    agree = means[best] == max(means.values()) and not model["covariates"]
    label = {name: f"{name} ({mean:.2f})" if agree else name for name, mean in means.items()}
    below = [label[name] for name in others if {best, name} in reliable]
    level = [label[name] for name in others if {best, name} not in reliable]
    parts = [f"reliably above {_some(below, 'and')}"] if below else []
    parts += [f"not reliably above {_some(level, 'or')}"] if level else []
    return f"{label[best]} {'is rated highest' if agree else 'ranks first in the model'}, {', but '.join(parts)}"


def _some(labels: list[str], last: str) -> str:
    return join(labels if len(labels) <= 5 else [*labels[:3], f"{len(labels) - 3} others"], last)


def spelling_cautions(description: Description) -> list[str]:
    groups = (join(f"“{name}”" for name in names) for names in description["lookalikes"][:5])
    return [f"{group} count as different. If they are one, spell them alike." for group in groups]


def cautions(description: Description) -> list[str]:
    """What a reader should know about the data before trusting the means."""
    counts, notes = description["counts"], spelling_cautions(description)
    if counts["raters_left_out"]:
        notes.append(f"Left out as unfinished or excluded: {count(counts['raters_left_out'], 'rater')}.")
    if counts["missing_scores"]:
        notes.append(f"Left out for having no score: {count(counts['missing_scores'], 'row')}.")
    if counts["repeated_scores"]:
        repeats = count(counts["repeated_scores"], "score")
        notes.append(f"Some raters scored the same output more than once ({repeats}). Every score counts.")
    rates = [system["rate"] for system in description["systems"].values() if system["rate"] is not None]
    if rates and max(rates) - min(rates) > CONFOUNDING_RATE_GAP and "rate" not in description["settings"]["covariates"]:
        notes.append(
            f"Compression rates run from {min(rates):.0%} to {max(rates):.0%}, and longer output tends to rate higher. "
            "Adding the rate as a covariate compares the systems at equal length."
        )
    if description["identical"]:
        pairs = [
            f"{pair['against']} and {pair['system']} on {count(pair['sentences'], 'sentence')}"
            for pair in description["identical"]
        ]
        notes.append(f"Identical outputs, which can differ in score only by chance: {'; '.join(pairs)}.")
    return notes


def reliability(analysis: Analysis) -> str:
    alpha, halves = analysis["reliability"]["alpha"], analysis["reliability"]["split_half"]
    agreement = "needs varied scores and outputs that were scored twice" if alpha is None else f"is {alpha:.3f}"
    stability = "needs three systems, four raters and varied scores" if halves is None else f"is {halves:.3f}"
    return (
        f"Agreement on single scores (ordinal Krippendorff's alpha) {agreement}. "
        f"Split-half reliability of the system means {stability}."
    )


def methods(analysis: Analysis, procedure: str = "") -> str:
    """A paragraph for a paper. `procedure` says how the ratings were collected, where that is known."""
    settings, counts, model = analysis["settings"], analysis["counts"], analysis["ordinal"]
    sentences = [SIMULATED] if analysis["simulated"] else []
    sentences += [procedure] if procedure else []
    scope = f" for the criterion “{settings['criterion']}”" if settings["criterion"] else ""
    scope += f" in the corpus {settings['corpus']}" if settings["corpus"] else ""
    sentences.append(f"We analysed {sample(analysis)}{scope}, comparing {join(analysis['systems'])}.")
    if counts["raters_left_out"]:
        left_out = count(counts["raters_left_out"], "other")
        sentences.append(f"These are the {RATER_GROUPS[settings['raters']]}; we left out {left_out}.")
    elif settings["raters"] != "finished":
        sentences.append(f"This analysis takes {RATER_GROUPS[settings['raters']]}.")
    if model:
        sentences.append(_model_method(model, settings["covariates"]))
    sentences.append("Intervals on mean scores use standard errors clustered by both rater and sentence.")
    if analysis["anova"]["min_f"]:
        sentences.append(
            "We also report repeated-measures ANOVAs on cell means by raters (F1) and by sentences (F2), each without "
            "any rater or sentence that lacks a score for some system, with Tukey comparisons and minF′."
        )
    sentences.append(f"The analysis used Tersely {__version__} with seed {settings['seed']}.")
    return " ".join(sentences)


def _model_method(model: Headline, covariates: list[str]) -> str:
    fixed = f"{join(['system', *covariates])} as {'fixed effects' if covariates else 'a fixed effect'}"
    terms = [term.replace(":", "-by-") for term in model["random_sd"]]
    random = f"random intercepts for {join(terms)}" if terms else "no random terms"
    penalty = " Because of separation, the system effects carry a weak normal penalty." if model["separation"] else ""
    return (
        f"We fitted a cumulative-logit mixed model by Laplace approximation, with {fixed} and {random}.{penalty} "
        f"We tested system with a Wald F test on {model['omnibus']['df2']:g} denominator degrees of freedom, after "
        "scaling the covariance for the small-sample bias of maximum likelihood, and compared pairs of systems by t "
        "tests with Holm's correction."
    )
