"""Keep the counts of dealt and answered sentences true.

Whatever changes an assignment first holds its annotator's row, so that two changes never count over each other.
"""

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from evaluation.corpora.models import Document, Gold, Sentence

from .models import Annotator, Assignment

ANSWERED = (Gold.Status.DONE, Gold.Status.UNSHORTENABLE, Gold.Status.SKIPPED)


def hold(annotators: QuerySet[Annotator]) -> list[Annotator]:
    return list(annotators.select_for_update(no_key=True).order_by("pk"))


def add_to_totals(annotator_id: int, size: int, answered: int) -> None:
    if size or answered:
        Annotator.objects.filter(pk=annotator_id).update(size=F("size") + size, answered=F("answered") + answered)


def unanswered(annotator: Annotator, document_id: int) -> QuerySet[Sentence]:
    answers = Gold.objects.filter(source=annotator.source_id, status__in=ANSWERED, sentence=OuterRef("pk"))
    return Sentence.objects.in_use().filter(~Exists(answers), document=document_id)


@transaction.atomic
def recount(document: Document) -> None:
    """After a split, merge or exclusion: the new sentences are open, and every other answer stands."""
    annotators = {each.pk: each for each in hold(Annotator.objects.filter(job__corpus=document.corpus_id))}
    size = document.sentences.in_use().count()
    for assignment in Assignment.objects.filter(document=document):
        answered = size - unanswered(annotators[assignment.annotator_id], document.pk).count()
        if not assignment.withdrawn:
            add_to_totals(assignment.annotator_id, size - assignment.size, answered - assignment.answered)
        assignment.size, assignment.answered = size, answered
        assignment.save(update_fields=["size", "answered"])
