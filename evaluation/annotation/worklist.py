"""An annotator's sentences in order. Every query here follows an index, so none grows with the corpus."""

from functools import reduce
from operator import or_

from django.db.models import F, QuerySet

from evaluation.corpora.models import Sentence

from .models import Annotator, Assignment
from .progress import unanswered


def own_sentences(annotator: Annotator) -> QuerySet[Sentence]:
    """Those of every passage that was ever dealt to the annotator. Each has `withdrawn`, from its assignment."""
    dealt = Sentence.objects.filter(
        document__assignments__annotator=annotator,
        document__assignments__start__lte=F("position"),
        document__assignments__end__gt=F("position"),
    )
    return dealt.annotate(withdrawn=F("document__assignments__withdrawn")).select_related("document")


def is_wanted(sentence: Sentence) -> bool:
    """Whether one of `own_sentences` is still in use and dealt to the annotator."""
    return not (sentence.replaced or sentence.excluded or sentence.withdrawn)  # type: ignore[attr-defined]


def may_see(annotator: Annotator, sentence: Sentence) -> bool:
    """A sentence that has gone to somebody else stays open only to whoever has worked on it."""
    return is_wanted(sentence) or sentence.golds.filter(source=annotator.source_id).exists()


def still_theirs(annotator: Annotator, sentence_id: int) -> Sentence | None:
    sentence = own_sentences(annotator).filter(pk=sentence_id, replaced=False, excluded=False).first()
    return sentence if sentence and may_see(annotator, sentence) else None


def next_open(annotator: Annotator) -> Sentence | None:
    """The first sentence without an answer from where they stopped, or else from the start."""
    unfinished = annotator.assignments.unfinished().in_order()
    if not calibration_is_finished(annotator):
        unfinished = unfinished.filter(annotator.job.in_calibration())
    if last := annotator.last_sentence:
        onward = unfinished.filter(position__gte=last.document.position, end__gt=last.position)
        for assignment in onward[:2]:
            open_sentences = _unanswered(annotator, assignment).filter(position__gte=last.position)
            if sentence := open_sentences.select_related("document").first():
                return sentence
    first = unfinished.first()
    return _unanswered(annotator, first).select_related("document").first() if first else None


def last_sentence(annotator: Annotator) -> Sentence | None:
    last = annotator.assignments.held().filter(size__gt=0).in_order().last()
    return Sentence.objects.in_use().filter(last.extent).last() if last else None


def calibration_is_finished(annotator: Annotator) -> bool:
    annotation = annotator.job
    return (
        not annotation.has_calibration
        or not annotator.assignments.unfinished().filter(annotation.in_calibration()).exists()
    )


def neighbours(annotator: Annotator, anchor: Sentence, count: int, *, later: bool) -> tuple[list[Sentence], bool]:
    """Up to `count` of their own sentences on one side of the anchor, in reading order, and whether there are more.

    They stop at the end of the anchor's round, so that the calibration round ends with the comparison.
    """
    annotation, document = annotator.job, anchor.document.position
    same_round = (
        annotation.in_calibration()
        if annotation.is_calibration(document, anchor.position)
        else ~annotation.in_calibration()
    )
    held = annotator.assignments.held().filter(same_round, size__gt=0).in_order()
    if later:
        passages = held.filter(position__gte=document, end__gt=anchor.position)
    else:
        passages = held.filter(position__lte=document, start__lte=anchor.position).reverse()
    near: list[Assignment] = []
    room = count + 1
    for passage in passages[: count + 2]:
        if room > 0:
            # The nearest may hold the anchor, and so have little or nothing on this side of it.
            room -= passage.size if near else 0
            near.append(passage)
    if not near:
        return [], False
    side, order = ("position__gt", "position") if later else ("position__lt", "-position")
    beside = Sentence.objects.in_use().filter(
        reduce(or_, (passage.extent for passage in near)),
        document__in=[passage.document_id for passage in near],
        **{side: anchor.position},
    )
    # Sorting a long document's ids alone is far quicker than sorting its rows.
    nearest = Sentence.objects.filter(pk__in=beside.order_by(order).values("pk")[: count + 1])
    found = list(nearest.select_related("document", "verbs").order_by(order))
    return (found[:count] if later else found[:count][::-1]), len(found) > count


def _unanswered(annotator: Annotator, assignment: Assignment) -> QuerySet[Sentence]:
    return unanswered(annotator, assignment.document_id).filter(assignment.extent)
