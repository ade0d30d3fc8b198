"""An analysis in plain sentences: the finding, the cautions, and the methods paragraph."""

import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from compressor.metrics.inference import format_p
from compressor.version import __version__
from compressor.wording import count as count
from evaluation.stats.anova import FTest
from evaluation.stats.choices import Strengths
from evaluation.stats.effects import Tested
from evaluation.stats.settings import ALPHA, CONFOUNDING_RATE_GAP, RATER_GROUPS
from evaluation.stats.shapes import Analysis, Description, model_of

SIMULATED = "Simulated ratings: no person gave these scores."
PENALISED = "Because of separation, the system effects carry a weak normal penalty."
MAX_LISTED_PAIRS = 10
p_value = format_p


class Terms(NamedTuple):
    """The words of one method. `direction` is -1 where less is better, and `level` is that of its agreement."""

    model: str = "Ordinal mixed model"
    answer: str = "score"
    measure: str = "Mean score"
    title: str = "Mean scores"
    number: str = "{:z.2f}"
    best: str = "is rated highest"
    direction: int = 1
    differences: str = "log odds of a higher score"
    identical: str = "which can differ in score only by chance"
    level: Literal["ordinal", "interval"] = "ordinal"


POINTS = Terms()


def one_line(text: str) -> str:
    """Without line breaks, or control characters that a terminal would obey and XML would refuse."""
    return "".join(
        " " if unicodedata.category(character) in ("Cc", "Cn", "Zl", "Zp") else character for character in text
    )


def in_text(name: str) -> str:
    """A model's name as it is written inside a sentence."""
    return name if name.startswith("Bradley") else name.lower()


def join(items: Iterable[str], last: str = "and") -> str:
    *others, final = items
    return f"{', '.join(others)} {last} {final}" if others else final


def p_statement(p: float) -> str:
    return f"p {'' if p < 0.001 else '= '}{format_p(p)}"


def degrees(test: FTest) -> str:
    return f"{round(test['df1'], 1):g}, {round(test['df2'], 1):g}"


def f_result(test: FTest) -> str:
    return f"F({degrees(test)}) = {test['F']:.2f}, {p_statement(test['p'])}"


def sample(description: Description, terms: Terms = POINTS) -> str:
    """A file of choices may name no raters or no sentences."""
    counts = description["counts"]
    parts = [
        f"{word} {count(counts[f'{noun}s'], noun)}"
        for word, noun in [("from", "rater"), ("on", "sentence")]
        if counts[f"{noun}s"]
    ]
    return " ".join([count(counts["scores"], terms.answer), *parts])


def scoped(title: str, description: Description) -> str:
    """A table or plot travels alone, so its title must say if it is about one of several criteria or corpora."""
    return f"{title} ({scope})" if (scope := _scope(description)) else title


def _scope(description: Description) -> str:
    criterion, corpus = description["settings"]["criterion"], description["settings"]["corpus"]
    return ", ".join(filter(None, [criterion != "overall" and criterion, corpus and f"corpus {corpus}"]))


def finding(analysis: Analysis, terms: Terms = POINTS) -> str:
    verdict = _verdict(analysis, terms)
    return f"Results for {scope}. {verdict}" if (scope := _scope(analysis)) else verdict


def _verdict(analysis: Analysis, terms: Terms) -> str:
    model = model_of(analysis)
    if model is None:
        return f"No verdict. {analysis['problem']}"
    covariates = analysis["settings"]["covariates"]
    opening = f"Allowing for {join(covariates)}, the" if covariates else "The"
    test = f"{terms.model}: {f_result(model['omnibus'])}."
    if model["omnibus"]["p"] >= ALPHA:
        if doubt := _doubt(analysis, model):
            return f"No verdict. The model's test finds no reliable difference, but {doubt}. {test}"
        return (
            f"{opening} ratings show no reliable difference between the systems, which does not make them equal. {test}"
        )
    return f"{opening} systems differ: {_ranking(analysis, model, terms)}. {test}"


def _doubt(analysis: Analysis, model: Tested) -> str:
    """A Wald test loses its power as a gap grows huge, so on few ratings it can miss the plainest difference."""
    if model["separation"]:
        return "it is weak where, as here, some systems' scores do not overlap. It needs more ratings"
    min_f = analysis["anova"]["min_f"]
    if min_f and min_f["p"] < ALPHA and not model["covariates"]:
        return f"minF′ finds one ({f_result(min_f)}). More ratings would settle it"
    return ""


def _ranking(analysis: Analysis, model: Tested, terms: Terms) -> str:
    effects = {pair["system"]: pair["estimate"] for pair in model["contrasts"] if pair["against"] == model["reference"]}
    best, *others = sorted([model["reference"], *effects], key=lambda name: -terms.direction * effects.get(name, 0))
    reliable = [{pair["system"], pair["against"]} for pair in model["contrasts"] if pair["p_holm"] < ALPHA]
    if not reliable:
        return "more ratings are needed to say which, since no single pair differs reliably"
    means = {name: summary["mean"] for name, summary in analysis["systems"].items()}
    # Raw means can contradict a ranking that allows for covariates, or for who rated what.
    agree = means[best] == max(means.values(), key=lambda mean: terms.direction * mean) and not model["covariates"]
    label = {name: f"{name} ({terms.number.format(mean)})" if agree else name for name, mean in means.items()}
    below = [label[name] for name in others if {best, name} in reliable]
    level = [label[name] for name in others if {best, name} not in reliable]
    side = "above" if terms.direction > 0 else "below"
    parts = [f"reliably {side} {_some(below, 'and')}"] if below else []
    parts += [f"not reliably {side} {_some(level, 'or')}"] if level else []
    return f"{label[best]} {terms.best if agree else 'ranks first in the model'}, {', but '.join(parts)}"


def _some(labels: list[str], last: str) -> str:
    return join(labels if len(labels) <= 5 else [*labels[:3], f"{len(labels) - 3} others"], last)


def spelling_cautions(description: Description) -> list[str]:
    groups = (join(f"“{name}”" for name in names) for names in description["lookalikes"][:5])
    return [f"{group} count as different. If they are one, spell them alike." for group in groups]


def cautions(description: Description, terms: Terms = POINTS) -> list[str]:
    """What a reader should know about the data before trusting the means."""
    counts, notes = description["counts"], [*description.get("reading", []), *spelling_cautions(description)]
    if counts["raters_left_out"]:
        notes.append(f"Left out as unfinished or excluded: {count(counts['raters_left_out'], 'rater')}.")
    if counts["missing_scores"]:
        notes.append(f"Left out for having no {terms.answer}: {count(counts['missing_scores'], 'row')}.")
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
            for pair in sorted(description["identical"], key=lambda pair: -pair["sentences"])
        ]
        if len(pairs) > MAX_LISTED_PAIRS:
            pairs[MAX_LISTED_PAIRS:] = [f"and {count(len(pairs) - MAX_LISTED_PAIRS, 'more pair')}"]
        notes.append(f"Identical outputs, {terms.identical}: {'; '.join(pairs)}.")
    return notes


def figure(value: float | None, needs: str) -> str:
    return f"needs {needs}" if value is None else f"is {value:z.3f}"


def reliability(analysis: Analysis, terms: Terms = POINTS) -> str:
    agreement = figure(analysis["reliability"]["alpha"], f"varied {terms.answer}s and outputs that were scored twice")
    stability = figure(analysis["reliability"]["split_half"], f"three systems, four raters and varied {terms.answer}s")
    return (
        f"Agreement on single {terms.answer}s ({terms.level} Krippendorff's alpha) {agreement}. "
        f"Split-half reliability of the system means {stability}."
    )


def methods(analysis: Analysis, procedure: str = "", terms: Terms = POINTS, how: list[str] | None = None) -> str:
    """Paragraphs for a paper: `procedure`, on how the answers were collected; what was analysed; and `how`."""
    settings, counts = analysis["settings"], analysis["counts"]
    scope = f" for the criterion “{settings['criterion']}”" if settings["criterion"] else ""
    scope += f" in the corpus {settings['corpus']}" if settings["corpus"] else ""
    what = [f"We analysed {sample(analysis, terms)}{scope}, comparing {join(analysis['systems'])}."]
    if counts["raters_left_out"]:
        left_out = count(counts["raters_left_out"], "other")
        what.append(f"These are the {RATER_GROUPS[settings['raters']]}; we left out {left_out}.")
    elif settings["raters"] != "finished":
        what.append(f"This analysis takes {RATER_GROUPS[settings['raters']]}.")
    how = [
        *(how or ordinal_methods(analysis)),
        f"The analysis used Tersely {__version__} with seed {settings['seed']}.",
    ]
    return "\n\n".join(filter(None, [SIMULATED * analysis["simulated"], procedure, " ".join(what), " ".join(how)]))


def model_terms(analysis: Analysis) -> str:
    covariates = analysis["settings"]["covariates"]
    fixed = f"{join(['system', *covariates])} as {'fixed effects' if covariates else 'a fixed effect'}"
    terms = [term.replace(":", "-by-") for term in model_of(analysis)["random_sd"]]
    return f"{fixed} and {f'random intercepts for {join(terms)}' if terms else 'no random terms'}"


def ordinal_methods(analysis: Analysis) -> list[str]:
    if not (model := model_of(analysis)):
        return means_methods(analysis)
    return [
        f"We fitted a cumulative-logit mixed model by Laplace approximation, with {model_terms(analysis)}.",
        *[PENALISED] * model["separation"],
        f"We tested system with a Wald F test on {model['omnibus']['df2']:g} denominator degrees of freedom, after "
        "scaling the covariance for the small-sample bias of maximum likelihood, and compared pairs of systems by t "
        "tests with Holm's correction.",
        *means_methods(analysis),
    ]


def means_methods(analysis: Analysis) -> list[str]:
    sentences = ["Intervals on mean scores use standard errors clustered by both rater and sentence."]
    if analysis["anova"]["min_f"]:
        sentences.append(
            "We also report repeated-measures ANOVAs on cell means by raters (F1) and by sentences (F2), each without "
            "any rater or sentence that lacks a score for some system, with Tukey comparisons and minF′."
        )
    return sentences


def clustering(model: Strengths) -> str:
    if model["clusters"]:
        return f"Standard errors are clustered by {join(model['clusters'])}."
    return "Standard errors take all the answers as independent."


def choice_methods(analysis: Analysis, model_name: str) -> list[str]:
    model, covariates = model_of(analysis), analysis["settings"]["covariates"]
    test = "Rao and Scott's F test, on Huynh and Feldt's degrees of freedom," if model["clusters"] else "a Wald F test,"
    return [
        f"We fitted {model_name} by maximum likelihood{f', allowing for {join(covariates)}' if covariates else ''}.",
        *[PENALISED] * model["separation"],
        clustering(model),
        f"We tested system with {test} and compared pairs of systems by t tests with Holm's correction.",
    ]
