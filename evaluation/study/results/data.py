"""A study's scores as arrays: the same scores, under the same names, as in its export."""

import hashlib
from functools import lru_cache

import numpy as np

from evaluation.stats.ratings import Factor, Ratings, rater_status

from ..models import Rater, Rating, Study


def data_stamp(study: Study) -> str:
    """It changes whenever the analysis could: scores are never edited, and each one moves its rater on."""
    raters = study.raters.filter(done__gt=0).order_by("number").values_list("number", "status", "excluded", "done")
    return hashlib.sha256(repr((study.token, study.simulated, list(raters))).encode()).hexdigest()


# A page and its plots are separate requests for the same scores.
@lru_cache(maxsize=2)
def load_ratings(study: Study, stamp: str) -> Ratings:
    """The scores as they are now. `stamp` is only the key of the cache."""
    criteria = list(study.protocol.criteria)
    rows = Rating.objects.filter(stimulus__study=study, stimulus__item__isnull=False)
    columns = rows.values_list("rater_id", "stimulus_id", "score", "criterion").iterator(chunk_size=20_000)
    table = np.fromiter(((*ids, criteria.index(criterion)) for *ids, criterion in columns), dtype=(np.intp, 4))
    rater_ids, cell_ids, scores, criterion = table[np.lexsort(table.T[[3, 1, 0]])].T
    # Read after the scores, so that every score's rater is here.
    raters = list(study.raters.order_by("pk").only("study", "number", "status", "excluded"))
    cells = [
        (cell, cell.item, cell.condition)
        for cell in study.stimuli.order_by("pk").select_related("item", "condition")
        if cell.item and cell.condition
    ]
    of_rater = np.searchsorted([rater.pk for rater in raters], rater_ids)
    of_cell = np.searchsorted([cell.pk for cell, _, _ in cells], cell_ids)
    statuses = [
        rater_status(finished=rater.status == Rater.Status.COMPLETE, excluded=rater.excluded) for rater in raters
    ]
    factors = {
        "rater": Factor.of([str(rater) for rater in raters]).take(of_rater),
        "sentence": Factor.of([item.label for _, item, _ in cells]).take(of_cell),
        "system": Factor.of([condition.name for _, _, condition in cells]).take(of_cell),
        "criterion": Factor.of(criteria).take(criterion),
        "corpus": Factor.of([item.corpus for _, item, _ in cells]).take(of_cell),
        "status": Factor.of(statuses).take(of_rater),
        "original": Factor.of([cell.original for cell, _, _ in cells]).take(of_cell),
        "compression": Factor.of([cell.compression for cell, _, _ in cells]).take(of_cell),
    }
    rates = np.array([cell.rate for cell, _, _ in cells], dtype=float)[of_cell]
    scale = {float(point): label for point, label in enumerate(study.protocol.labels, 1)}
    return Ratings(scores.astype(float), factors, {"rate": rates}, scale, simulated=study.simulated)
