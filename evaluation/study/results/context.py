"""What the results pages show."""

from typing import Any, NamedTuple

import numpy as np

from evaluation.projects.access import SignedInRequest
from evaluation.projects.pages import paginate
from evaluation.stats import tables, wording
from evaluation.stats.analysis import Description, NoRatings, describe, select
from evaluation.stats.model import require_enough
from evaluation.stats.ordinal import Unfittable
from evaluation.stats.plots import sentence_means, study_plots
from evaluation.stats.ratings import Ratings
from evaluation.stats.settings import Settings

from ..models import Item, Rating, Study
from ..monitoring.flags import any_flag
from .data import data_stamp, load_ratings
from .fits import analyses_of, ensure_fit
from .procedure import procedure

SHADES = 5


class Cell(NamedTuple):
    mean: float
    shade: int


def results_context(request: SignedInRequest, study: Study, settings: Settings) -> dict[str, Any]:
    stamp = data_stamp(study)
    ratings = load_ratings(study, stamp)
    try:
        selected = select(ratings, settings)
    except NoRatings as error:
        return {"nothing": str(error), "has_scores": len(ratings) > 0}
    description = describe(ratings, settings)
    unscored = study.conditions.exclude(name__in=description["systems"]).values_list("name", flat=True)
    return {
        "has_scores": True,
        "sample": wording.sample(description),
        "signature": description["signature"],
        "means": tables.systems_table(description),
        "cautions": [*(f"{name} has no scores yet." for name in unscored), *wording.cautions(description)],
        "flagged": _count_flagged(study, selected),
        "plots": study_plots(description, selected),
        **_sentences(request, study, description, selected),
        **_verdict(request, study, settings, stamp, selected),
    }


def _count_flagged(study: Study, selected: Ratings) -> int:
    """A flag excludes nobody, so the researcher must hear that such raters are in the figures."""
    flagged = study.raters.filter(any_flag(study), excluded=False).only("study", "number")
    return len(set(map(str, flagged)).intersection(selected.names("rater")))


def _verdict(
    request: SignedInRequest, study: Study, settings: Settings, stamp: str, selected: Ratings
) -> dict[str, Any]:
    try:
        require_enough(selected, settings.random)
    except Unfittable as error:
        return {"finding": f"No verdict yet. {error}"}
    fit = ensure_fit(study, settings, stamp, request.user)
    analysis = analyses_of(fit).get(settings.criterion)
    if analysis is None:
        return {"job": fit.job}
    if fit.stamp != stamp:
        return {"job": fit.job, "earlier": f"On {wording.sample(analysis)}: {wording.finding(analysis)}"}
    return {
        "finding": wording.finding(analysis),
        "warnings": analysis["ordinal"]["warnings"] if analysis["ordinal"] else [],
        "tables": tables.inference_tables(analysis),
        "reliability": wording.reliability(analysis),
        "methods": wording.methods(analysis, procedure(study)),
    }


def _sentences(request: SignedInRequest, study: Study, description: Description, selected: Ratings) -> dict[str, Any]:
    systems = tables.ranked(description)
    labels, means = sentence_means(selected, systems)
    page = paginate(request, range(len(labels)))
    items = {item.label: item for item in study.items.filter(label__in=[labels[row] for row in page])}
    shown = dict(study.stimuli.filter(item__in=items.values()).values_list("item__label", "original"))
    top = len(description["scale"])

    def cell(mean: float | None) -> Cell | None:
        return None if mean is None else Cell(mean, round((mean - 1) / (top - 1) * (SHADES - 1)))

    rows = [(items[labels[row]], shown[labels[row]], [cell(mean) for mean in means[row].tolist()]) for row in page]
    return {"systems": systems, "page": page, "sentences": rows}


def outputs_of(item: Item, settings: Settings) -> list[dict[str, Any]]:
    """Each system's output for the sentence, best-rated first, with the scores that the settings select."""
    cells = list(item.stimuli.select_related("item", "condition"))
    ratings = Rating.objects.analysed() if settings.raters == "finished" else Rating.objects.all()
    if settings.raters == "included":
        ratings = ratings.filter(rater__excluded=False)
    ratings = ratings.filter(stimulus__item=item, criterion=settings.criterion).select_related("rater")
    scores = list(ratings.defer("rater__plan").order_by("rater__number"))
    outputs = []
    for cell in cells:
        own = [rating for rating in scores if rating.stimulus_id == cell.pk]
        outputs.append(
            {
                "cell": cell,
                "ratings": own,
                "mean": float(np.mean([rating.score for rating in own])) if own else 0,
                "counts": [sum(rating.score == point for rating in own) for point in item.study.protocol.scale],
                "twins": [
                    other.condition for other in cells if other != cell and other.compression == cell.compression
                ],
            }
        )
    return sorted(outputs, key=lambda output: -output["mean"])
