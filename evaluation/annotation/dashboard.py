"""What a researcher wants to know about each annotator of a job."""

from collections.abc import Sequence
from statistics import median
from typing import Any, NamedTuple

from django.db.models import Count, Max, Q

from evaluation.corpora.models import Gold

from .agreement import compressions, source_rates
from .models import AnnotationJob, Annotator


class Standing(NamedTuple):
    annotator: Annotator
    rate: float | None
    seconds: float | None  # the median for a compression
    counts: dict[str, Any]  # unshortenable, skipped, flagged, and the time of the last save


def standings(annotators: Sequence[Annotator]) -> list[Standing]:
    rates = {pk: row["rate"] for pk, row in source_rates([annotator.source_id for annotator in annotators]).items()}
    return [Standing(each, rates.get(each.source_id), _median_seconds(each), _counts(each)) for each in annotators]


def _median_seconds(annotator: Annotator) -> float | None:
    times = [time for time in compressions([annotator.source_id]).values_list("seconds", flat=True) if time is not None]
    return median(times) if times else None


def _counts(annotator: Annotator) -> dict[str, Any]:
    golds = Gold.objects.filter(source=annotator.source_id, sentence__replaced=False, sentence__excluded=False)
    return golds.aggregate(
        unshortenable=Count("pk", filter=Q(status=Gold.Status.UNSHORTENABLE)),
        skipped=Count("pk", filter=Q(status=Gold.Status.SKIPPED)),
        flags=Count("pk", filter=Q(flagged=True)),
        last_saved=Max("updated"),
    )


def annotators_needed(job: AnnotationJob) -> int:
    """How many more people it takes before every sentence can get the compressions that were asked for."""
    return max(0, job.per_sentence + (job.overlap > 0) - job.annotators.filter(active=True).count())
