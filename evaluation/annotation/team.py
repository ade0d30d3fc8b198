"""Start a job, and change who is in it."""

from collections.abc import Iterable
from itertools import count

from django.db import transaction

from compressor.errors import TerselyError
from evaluation.corpora.models import Corpus, GoldSource, Run
from evaluation.projects import audit
from evaluation.projects.models import User

from .dealing import deal, document_sizes
from .guidelines import default_guidelines, revise_guidelines
from .models import AnnotationJob, Annotator
from .syntax import start_parsing


class AlreadyStartedError(TerselyError):
    pass


def start_annotation(
    corpus: Corpus,
    users: Iterable[User],
    *,
    by: User | None = None,
    per_sentence: int = 1,
    overlap: float = 0.0,
    calibration_documents: int = 0,
    suggestion: Run | None = None,
) -> AnnotationJob:
    """Start the corpus's job with the default guidelines, and deal its documents to `users`."""
    settings = {
        "per_sentence": per_sentence,
        "overlap": overlap,
        "calibration_end": _calibration_end(corpus, calibration_documents),
        "suggestion": suggestion,
    }
    with transaction.atomic():
        job, created = AnnotationJob.objects.get_or_create(corpus=corpus, defaults=settings)
        if not created:
            raise AlreadyStartedError(f"{corpus} already has an annotation job.")
        revise_guidelines(job, default_guidelines(), by, base=0)
        for user in users:
            _enrol(job, user)
        start_parsing(corpus)
    deal(job)
    return job


def _calibration_end(corpus: Corpus, documents: int) -> int:
    if not documents:
        return 0
    sizes = document_sizes(corpus)
    if documents >= len(sizes):
        raise TerselyError(f"A calibration round must leave some documents for the main round. There are {len(sizes)}.")
    return sizes[documents].position


def add_annotator(job: AnnotationJob, user: User) -> Annotator:
    """Add the user, or bring them back, and give them a share of what nobody has started."""
    if annotator := job.annotators.filter(user=user, active=True).first():
        return annotator
    with transaction.atomic():
        AnnotationJob.objects.select_for_update(no_key=True).get(pk=job.pk)  # A double click must add them once.
        annotator = _enrol(job, user)
    deal(job)
    annotator.refresh_from_db()
    return annotator


def _enrol(job: AnnotationJob, user: User) -> Annotator:
    corpus = job.corpus
    if not corpus.project.memberships.filter(user=user).exists():
        raise TerselyError(f"{user} is not a member of {corpus.project}.")
    source, _ = corpus.gold_sources.get_or_create(
        user=user, defaults={"kind": GoldSource.Kind.ANNOTATOR, "name": free_source_name(corpus, user.username)}
    )
    return job.annotators.update_or_create(user=user, defaults={"source": source, "active": True})[0]


def free_source_name(corpus: Corpus, wanted: str) -> str:
    """An export that was imported again already has gold under its annotators' names."""
    taken = set(corpus.gold_sources.values_list("name", flat=True))
    names = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    return next(name for name in names if name not in taken)


def remove_annotator(annotator: Annotator, by: User) -> None:
    """Their answers stay in the gold. The documents that they did not finish go to the others."""
    corpus = annotator.job.corpus
    with transaction.atomic():
        Annotator.objects.filter(pk=annotator.pk).update(active=False)
        audit.record(corpus.project, by, "removed", f"{annotator} was removed from the annotation of {corpus}")
    deal(annotator.job)
