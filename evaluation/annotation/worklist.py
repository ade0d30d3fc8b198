"""An annotator's sentences in order. Every query here follows an index, so none grows with the corpus."""

from django.db.models import Q, QuerySet

from evaluation.corpora.models import Sentence

from .models import Annotator, Assignment
from .progress import unanswered


def own_sentences(annotator: Annotator) -> QuerySet[Sentence]:
    """Those of every document that was ever dealt to the annotator."""
    return Sentence.objects.filter(document__assignments__annotator=annotator).select_related("document")


def still_theirs(annotator: Annotator, sentence_id: int) -> Sentence | None:
    """The sentence, if it is in use and the annotator either holds its document or has worked on it."""
    sentence = own_sentences(annotator).filter(pk=sentence_id, replaced=False, excluded=False).first()
    if sentence is None or annotator.assignments.held().filter(document=sentence.document_id).exists():
        return sentence
    return sentence if sentence.golds.filter(source=annotator.source_id).exists() else None


def next_open(annotator: Annotator) -> Sentence | None:
    """The first sentence without an answer from where they stopped, or else from the start."""
    unfinished = annotator.assignments.unfinished().order_by("position")
    if not calibration_is_finished(annotator):
        unfinished = unfinished.filter(position__lt=annotator.job.calibration_end)
    if last := annotator.last_sentence:
        for assignment in unfinished.filter(position__gte=last.document.position)[:2]:
            if sentence := _open_sentences(annotator, assignment).filter(position__gte=last.position).first():
                return sentence
    first = unfinished.first()
    return _open_sentences(annotator, first).first() if first else None


def _open_sentences(annotator: Annotator, assignment: Assignment) -> QuerySet[Sentence]:
    return unanswered(annotator, assignment.document_id).select_related("document")


def last_sentence(annotator: Annotator) -> Sentence | None:
    last = annotator.assignments.held().filter(size__gt=0).order_by("position").last()
    return Sentence.objects.in_use().filter(document=last.document_id).last() if last else None


def calibration_is_finished(annotator: Annotator) -> bool:
    end = annotator.job.calibration_end
    return not end or not annotator.assignments.unfinished().filter(position__lt=end).exists()


def neighbours(annotator: Annotator, anchor: Sentence, count: int, *, later: bool) -> tuple[list[Sentence], bool]:
    """Up to `count` sentences on one side of the anchor, in reading order, and whether there are more.

    They stop at the end of the anchor's round, so that the calibration round ends with the comparison.
    """
    side, order = ("position__gt", "position") if later else ("position__lt", "-position")
    calibration = Q(position__lt=annotator.job.calibration_end)
    same_round = calibration if annotator.job.is_calibration(anchor.document.position) else ~calibration
    assignments = annotator.assignments.held().filter(same_round, size__gt=0, **{side: anchor.document.position})
    documents, room = [anchor.document_id], count + 1
    for document, size in assignments.order_by(order).values_list("document", "size")[:room]:
        if room > 0:
            documents.append(document)
            room -= size
    beside = Sentence.objects.in_use().filter(document__in=documents, **{side: anchor.position})
    # Sorting a long document's ids alone is far quicker than sorting its rows.
    nearest = Sentence.objects.filter(pk__in=beside.order_by(order).values("pk")[: count + 1])
    found = list(nearest.select_related("document", "verbs").order_by(order))
    return (found[:count] if later else found[:count][::-1]), len(found) > count
