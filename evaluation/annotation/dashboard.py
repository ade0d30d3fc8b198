"""What a researcher wants to know about each annotator of an annotation job."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import Any, NamedTuple

from django.db.models import Count, Exists, Max, OuterRef, Q, Sum

from compressor.compatibility import unpacks_as
from evaluation.corpora.models import Gold

from .agreement import compressions, source_rates
from .models import AnnotationJob, Annotator, Assignment


class Progress(NamedTuple):
    answered: int
    size: int


@unpacks_as("annotator", "rate", "seconds", "counts")
class Standing(NamedTuple):
    annotator: Annotator
    rate: float | None
    seconds: float | None  # the median for a compression
    counts: dict[str, Any]  # unshortenable, skipped, flagged, and the time of the last save
    progress: Progress = Progress(0, 0)


def progress_of(annotators: Sequence[Annotator]) -> list[Progress]:
    """What somebody answered in a passage that has since gone to another is still their work, so it counts."""
    handed_on = Assignment.objects.filter(annotator__in=annotators, withdrawn=True, answered__gt=0)
    extra = dict(handed_on.values_list("annotator").annotate(Sum("answered")))
    return [Progress(each.answered + extra.get(each.pk, 0), each.size + extra.get(each.pk, 0)) for each in annotators]


def job_progress(job: AnnotationJob) -> Progress:
    """With nobody to deal them to, sentences are in no assignment, and yet they are still to be done."""
    annotators = list(job.annotators.all())
    shares = progress_of(annotators)
    waiting = 0 if any(each.active and each.takes_more for each in annotators) else _undealt(job)
    return Progress(sum(share.answered for share in shares), sum(share.size for share in shares) + waiting)


def _undealt(annotation: AnnotationJob) -> int:
    extent = {"document": OuterRef("document"), "start__lte": OuterRef("position"), "end__gt": OuterRef("position")}
    return annotation.corpus.sentences.in_use().filter(~Exists(Assignment.objects.held().filter(**extent))).count()


def standings(annotators: Sequence[Annotator]) -> list[Standing]:
    sources = [annotator.source_id for annotator in annotators]
    rates = {source: row["rate"] for source, row in source_rates(sources).items()}
    seconds, counts = _median_seconds(sources), _counts(sources)
    return [
        Standing(annotator, rates.get(source), seconds.get(source), counts[source], progress)
        for annotator, progress, source in zip(annotators, progress_of(annotators), sources, strict=True)
    ]


def _median_seconds(sources: Sequence[int]) -> dict[int, float]:
    times = defaultdict(list)
    for source, seconds in compressions(sources).values_list("source", "seconds"):
        if seconds is not None:
            times[source].append(seconds)
    return {source: median(each) for source, each in times.items()}


def _counts(sources: Sequence[int]) -> dict[int, Any]:
    golds = Gold.objects.filter(source__in=sources, sentence__replaced=False, sentence__excluded=False)
    rows = golds.values("source").annotate(
        unshortenable=Count("pk", filter=Q(status=Gold.Status.UNSHORTENABLE)),
        skipped=Count("pk", filter=Q(status=Gold.Status.SKIPPED)),
        flags=Count("pk", filter=Q(flagged=True)),
        last_saved=Max("updated"),
    )
    nothing = {"unshortenable": 0, "skipped": 0, "flags": 0, "last_saved": None}
    return dict.fromkeys(sources, nothing) | {row["source"]: row for row in rows}


def annotators_needed(job: AnnotationJob) -> int:
    """How many more people it takes before every sentence can get the compressions that were asked for."""
    return max(0, job.per_sentence + (job.overlap > 0) - job.annotators.filter(active=True, takes_more=True).count())
