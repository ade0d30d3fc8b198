"""Keep the counts of dealt and answered sentences true.

Whatever changes an assignment first holds its annotator's row, so that two changes never count over each other.
"""

from bisect import bisect_left
from collections import defaultdict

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


def change_sentences(annotator_id: int, size: int, answered: int) -> None:
    """The annotator has gained or lost sentences. Their open pages see `changes` rise, and fetch theirs again."""
    totals = {"size": F("size") + size, "answered": F("answered") + answered}
    Annotator.objects.filter(pk=annotator_id).update(changes=F("changes") + 1, **totals)


def unanswered(annotator: Annotator, document_id: int) -> QuerySet[Sentence]:
    answers = Gold.objects.filter(source=annotator.source_id, status__in=ANSWERED, sentence=OuterRef("pk"))
    return Sentence.objects.in_use().filter(~Exists(answers), document=document_id)


@transaction.atomic
def recount(document: Document) -> None:
    """After a split, merge, exclusion or cut: the new sentences are open, and every other answer stands."""
    sources = {each.pk: each.source_id for each in hold(Annotator.objects.filter(job__corpus=document.corpus_id))}
    in_use = dict(document.sentences.in_use().values_list("pk", "position"))
    positions, begun, finished = list(in_use.values()), defaultdict(list), defaultdict(list)
    golds = Gold.objects.filter(sentence__document=document).order_by("sentence__position")
    for source, sentence, position, status in golds.values_list("source", "sentence", "sentence__position", "status"):
        begun[source].append(position)
        if status in ANSWERED and sentence in in_use:
            finished[source].append(position)
    for assignment in Assignment.objects.filter(document=document):
        source = sources[assignment.annotator_id]
        size, answered = _within(assignment, positions), _within(assignment, finished[source])
        if (size, answered) == (assignment.size, assignment.answered):
            continue
        if not assignment.withdrawn:
            change_sentences(assignment.annotator_id, size - assignment.size, answered - assignment.answered)
        started = _within(assignment, begun[source]) > 0
        Assignment.objects.filter(pk=assignment.pk).update(size=size, answered=answered, started=started)


def _within(assignment: Assignment, ascending: list[int]) -> int:
    return bisect_left(ascending, assignment.end) - bisect_left(ascending, assignment.start)
