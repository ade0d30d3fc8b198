"""How far a study has come. It counts raters, not ratings, so a large study costs little to watch."""

from collections import Counter
from typing import Any

from django.db.models import Count, Q

from ..models import Rater, Rating, Stimulus, Study
from ..models.ratings import idle_limit
from ..volunteers.enrolment import Fill
from .flags import any_flag

Status = Rater.Status


def count_raters(study: Study) -> dict[str, int]:
    active = Q(status=Status.ACTIVE)
    tests = {
        "consented": Q(),
        "placed": Q(list_number__isnull=False),
        "began": Q(shown__isnull=False),
        "halfway": Q(done__gte=max(1, study.trial_count // 2)),
        "complete": Q(status=Status.COMPLETE),
        "screened_out": Q(status=Status.SCREENED_OUT),
        "withdrawn": Q(status=Status.WITHDRAWN),
        "timed_out": active & Q(last_seen__lt=idle_limit(study)),
        "excluded": Q(excluded=True),
        "flagged": any_flag(study) & Q(excluded=False),
    }
    counts = study.raters.aggregate(**{f"n_{name}": Count("pk", filter=test) for name, test in tests.items()})
    return {name: counts[f"n_{name}"] for name in tests}


def funnel(counts: dict[str, int]) -> dict[str, int]:
    stages = {
        "consented": "Consented",
        "placed": "Got a list",
        "began": "Read the instructions",
        "halfway": "Got halfway",
        "complete": "Finished",
    }
    return {label: counts[name] for name, label in stages.items()}


def list_rows(study: Study, fill: Fill) -> list[dict[str, int]]:
    return [
        {"number": number, "finished": fill.finished[number], "active": fill.active[number]}
        for number in range(1, study.list_count + 1)
    ]


def count_cells(study: Study, fill: Fill) -> dict[tuple[int, int], dict[str, Any]]:
    """Each cell's scores on one scale, from finished and from unfinished raters who are not excluded."""
    unfinished = Rating.objects.filter(
        rater__in=study.raters.filter(status=Status.ACTIVE, excluded=False),
        criterion=next(iter(study.protocol.criteria)),
    )
    partial = Counter(dict(unfinished.values_list("stimulus").annotate(Count("pk"))))
    cells = study.stimuli.filter(kind=Stimulus.Kind.RATED).values_list("pk", "item", "condition", "list_number")
    # A finished rater has scored every cell of their list.
    return {
        (item, condition): {"finished": fill.finished[number], "unfinished": partial[pk]}
        for pk, item, condition, number in cells
    }
