"""Start an annotation job, and change who is in it."""

from collections.abc import Iterable

from django.db import transaction

from compressor.errors import TerselyError
from evaluation.corpora.models import Corpus, GoldSource, Run
from evaluation.corpora.naming import free_name
from evaluation.projects import audit
from evaluation.projects.models import User

from .dealing import deal, reassign
from .guidelines import default_guidelines, revise_guidelines
from .models import AnnotationJob, Annotator
from .passages import cut, passages_of, plan_cuts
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
    meaning_hints: bool = False,
) -> AnnotationJob:
    """Start the corpus's annotation job with the default guidelines, and deal its documents to `users`."""
    settings = {
        "per_sentence": per_sentence,
        "overlap": overlap,
        "suggestion": suggestion,
        "meaning_hints": meaning_hints,
    }
    with transaction.atomic():
        annotation, created = AnnotationJob.objects.get_or_create(corpus=corpus, defaults=settings)
        if not created:
            raise AlreadyStartedError(f"{corpus} already has an annotation job.")
        revise_guidelines(annotation, default_guidelines(), by, base=0)
        for user in users:
            _enrol(annotation, user)
        if calibration_documents:
            _set_calibration(annotation, calibration_documents)
        start_parsing(corpus)
    deal(annotation)
    return annotation


def _set_calibration(annotation: AnnotationJob, size: int) -> None:
    """The round is the first `size` passages, so a corpus that is one long document is cut first."""
    people = max(2, annotation.annotators.count())
    for passage, positions in list(plan_cuts(passages_of(annotation.corpus), people, per_sentence=1)):
        cut(passage, positions)
    passages = passages_of(annotation.corpus)
    if size >= len(passages):
        raise TerselyError(
            f"A calibration round must leave some documents for the main round. There are {len(passages)}."
        )
    annotation.calibration_end, annotation.calibration_cut = passages[size].position, passages[size].start
    annotation.save(update_fields=["calibration_end", "calibration_cut"])


def add_annotator(job: AnnotationJob, user: User) -> Annotator:
    """Add the user, or bring them back, and give them a share of what nobody has started."""
    if annotator := job.annotators.filter(user=user, active=True, takes_more=True).first():
        return annotator
    with transaction.atomic():
        AnnotationJob.objects.select_for_update(no_key=True).get(pk=job.pk)  # A double click must add them once.
        annotator = _enrol(job, user)
    deal(job)
    annotator.refresh_from_db()
    return annotator


def _enrol(annotation: AnnotationJob, user: User) -> Annotator:
    corpus = annotation.corpus
    if not corpus.project.memberships.filter(user=user).exists():
        raise TerselyError(f"{user} is not a member of {corpus.project}.")
    # An account from before that username was refused must not pass for the final version.
    name = free_source_name(corpus, user.username + " (annotator)" * (user.username == GoldSource.Kind.ADJUDICATED))
    source, _ = corpus.gold_sources.get_or_create(user=user, defaults={"kind": GoldSource.Kind.ANNOTATOR, "name": name})
    defaults = {"source": source, "active": True, "takes_more": True}
    return annotation.annotators.update_or_create(user=user, defaults=defaults)[0]


def free_source_name(corpus: Corpus, wanted: str) -> str:
    """An export that was imported again already has gold under its annotators' names."""
    return free_name(wanted, set(corpus.gold_sources.values_list("name", flat=True)))


def hand_over(annotator: Annotator, to: Annotator) -> int:
    """Move all that is unfinished, and say how many. Left with the least work, they would be the first dealt more."""
    if moved := reassign(annotator.assignments.unfinished(), to):
        with transaction.atomic():
            Annotator.objects.filter(pk=annotator.pk).update(takes_more=False)
    return moved


def remove_annotator(annotator: Annotator, by: User) -> None:
    """Their answers stay in the gold. The documents that they did not finish go to the others."""
    corpus = annotator.job.corpus
    with transaction.atomic():
        Annotator.objects.filter(pk=annotator.pk).update(active=False)
        audit.record(corpus.project, by, "removed", f"{annotator} was removed from the annotation of {corpus}")
    deal(annotator.job)
