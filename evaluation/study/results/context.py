"""What the results page shows."""

from statistics import fmean
from typing import Any, NamedTuple

from compressor.compatibility import unpacks_as
from evaluation.projects.access import SignedInRequest
from evaluation.projects.pages import paginate
from evaluation.stats.analysis import NoRatings, describe, select
from evaluation.stats.model import require_enough
from evaluation.stats.ordinal import Unfittable
from evaluation.stats.plots import sentence_means, study_plots
from evaluation.stats.presentation import Presentation, present
from evaluation.stats.ratings import Ratings
from evaluation.stats.settings import Settings

from ..models import Item, Rating, Study
from ..monitoring.flags import any_flag
from .data import data_stamp, load_ratings
from .fits import analyses_of, ensure_fit
from .procedure import procedure

SHADES = 5


@unpacks_as("mean", "shade")
class Cell(NamedTuple):
    mean: float
    shade: int
    figure: str = ""


def results_context(request: SignedInRequest, study: Study, settings: Settings) -> dict[str, Any]:
    stamp = data_stamp(study)
    ratings = load_ratings(study, stamp)
    try:
        selected = select(ratings, settings)
    except NoRatings as error:
        return {"nothing": str(error), "has_scores": len(ratings) > 0}
    description = describe(ratings, settings)
    shown = present(description)
    unscored = study.conditions.exclude(name__in=shown.ranked).values_list("name", flat=True)
    return {
        "has_scores": True,
        "sample": shown.sample,
        "signature": shown.signature,
        "means": shown.summary,
        "measure": shown.measure,
        "method": selected.method,
        "systems": shown.ranked,
        "cautions": [*(f"{name} has no scores yet." for name in unscored), *ratings.doubts, *shown.cautions],
        "flagged": _count_flagged(study, selected),
        "plots": study_plots(description, selected),
        **(_sentences(request, study, shown, selected) if description["counts"]["sentences"] else {}),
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
        return {"finding": f"No verdict{' yet' * (not study.imported)}. {error}"}
    fit = ensure_fit(study, settings, stamp, request.user)
    analysis = analyses_of(fit).get(settings.criterion)
    if analysis is None:
        return {"job": fit.job}
    if fit.stamp != stamp:
        earlier = present(analysis)
        return {"job": fit.job, "earlier": f"On {earlier.sample}: {earlier.finding}"}
    shown = present(analysis, procedure(study))
    return {name: getattr(shown, name) for name in ("finding", "warnings", "tables", "reliability", "methods")}


def _sentences(request: SignedInRequest, study: Study, shown: Presentation, selected: Ratings) -> dict[str, Any]:
    labels, means = sentence_means(selected, shown.ranked)
    page = paginate(request, range(len(labels)))
    items = {item.label: item for item in study.items.filter(label__in=[labels[row] for row in page])}
    printed = dict(study.stimuli.filter(item__in=items.values()).values_list("item", "original"))
    worst, best = shown.limits

    def cell(mean: float | None) -> Cell | None:
        if mean is None:
            return None
        shade = round(min(max((mean - worst) / (best - worst), 0), 1) * (SHADES - 1))
        return Cell(mean, shade, shown.number.format(mean))

    rows = [
        (item, printed.get(item.pk) or item.text or item.label, [cell(mean) for mean in means[row].tolist()])
        for row in page
        if (item := items.get(labels[row]))
    ]
    return {"page": page, "sentences": rows}


def outputs_of(item: Item, settings: Settings) -> list[dict[str, Any]]:
    """Each output with its stored scores, best first. A released name: the page uses `sentence_context`."""
    ratings = Rating.objects.analysed() if settings.raters == "finished" else Rating.objects.all()
    if settings.raters == "included":
        ratings = ratings.filter(rater__excluded=False)
    ratings = ratings.filter(criterion=settings.criterion).select_related("rater").order_by("rater__number")
    cells, outputs = list(item.stimuli.select_related("item", "condition")), list[dict[str, Any]]()
    for cell in cells:
        own = list(ratings.filter(stimulus=cell))
        scores = [rating.score for rating in own]
        counts = [scores.count(point) for point in item.study.protocol.scale]
        twins = [other.condition for other in cells if other != cell and other.compression == cell.compression]
        outputs.append({"cell": cell, "ratings": own, "mean": fmean(scores or [0]), "counts": counts, "twins": twins})
    return sorted(outputs, key=lambda output: -output["mean"])
