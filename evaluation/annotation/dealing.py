"""Deal an annotation job's passages out, and move them between annotators.

A deal reads the assignments, has `shares` decide who should hold what, and writes the difference in small batches, so
that nobody's save waits for it. Deals are numbered. Each batch first checks that no later deal has begun, and stops if
one has: the later one plans from whatever was written, so an abandoned deal needs no undoing.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef

from evaluation.corpora.models import Corpus
from evaluation.projects.jobs import Task, start_job, step

from .batches import in_batches
from .models import AnnotationJob, Annotator, Assignment, AssignmentQuerySet
from .passages import LONGEST_PASSAGE, Passage, cut, passages_of, plan_cuts
from .progress import change_sentences, hold
from .shares import Holding, Staffing, choose_overlap, share_out

DEAL_AT_ONCE_DOCUMENTS = 2000


class PassageChange(NamedTuple):
    annotator: int
    passage: Passage
    held: bool  # whether they gain it or lose it


def deal(job: AnnotationJob) -> None:
    """Bring the assignments into line with the team and the settings: in the background, for a large corpus."""
    number = _begin_deal(job)
    if max(job.corpus.documents.count(), job.corpus.sentences.count() / LONGEST_PASSAGE) <= DEAL_AT_ONCE_DOCUMENTS:
        _deal(job.pk, number, lambda done, total: None)
    else:
        title, arguments = f"Deal out {job.corpus}", {"job_id": job.pk, "number": number}
        start_job(job.corpus.project, deal_in_background, title=title, user=None, clean_up=end_deal, **arguments)
    job.refresh_from_db(fields=["deals_begun", "deals_ended"])


@step("dealing.deal")
def deal_in_background(task: Task, job_id: int, number: int) -> None:
    _deal(job_id, number, task.report)
    task.point_of_no_return()


@step("dealing.end")
def end_deal(task: Task | None, job_id: int, number: int) -> None:
    with transaction.atomic():
        AnnotationJob.objects.filter(pk=job_id, deals_ended__lt=number).update(deals_ended=number)


@transaction.atomic
def _begin_deal(annotation: AnnotationJob) -> int:
    row = AnnotationJob.objects.filter(pk=annotation.pk)
    row.update(deals_begun=F("deals_begun") + 1)
    return row.values_list("deals_begun", flat=True).get()


def _deal(job_id: int, number: int, report: Callable[[int, int], None]) -> None:
    latest = AnnotationJob.objects.filter(pk=job_id, deals_begun=number)
    if (annotation := latest.first()) is None:
        return

    def write(change: Callable[..., None], *arguments: object, **options: object) -> bool:
        with transaction.atomic():
            if is_latest := latest.select_for_update(no_key=True).exists():
                hold(annotation.annotators.all())
                change(*arguments, **options)
        return is_latest

    main_round = [
        each for each in passages_of(annotation.corpus) if not annotation.is_calibration(each.position, each.start)
    ]
    for passage, positions in plan_cuts(
        main_round, annotation.annotators.filter(active=True).count(), annotation.per_sentence
    ):
        if not write(cut, passage, positions):
            return
    batches = list(in_batches(_plan(annotation)))
    for done, batch in enumerate(batches):
        report(done, len(batches))
        if not write(_apply, batch, pinned=False):
            return
    end_deal(None, job_id, number)


def _plan(annotation: AnnotationJob) -> Iterator[PassageChange]:
    passages = passages_of(annotation.corpus)
    team = dict(annotation.annotators.filter(active=True).order_by("pk").values_list("pk", "takes_more"))
    staffing = {
        (each.document, each.start): Staffing(each.size, wanted) for each, wanted in _wanted(annotation, passages)
    }
    fields = ("document", "start", "annotator", "answered", "withdrawn", "started", "pinned")
    rows = Assignment.objects.filter(annotator__job=annotation).values_list(*fields)
    for document, start, annotator, answered, withdrawn, started, pinned in rows.iterator():
        if staff := staffing.get((document, start)):
            staff.holdings[annotator] = Holding(staff.size - answered, not withdrawn, started, pinned)
    before = [set(staff.holders) for staff in staffing.values()]
    share_out(list(staffing.values()), team, seed=annotation.corpus_id, paused={pk for pk in team if not team[pk]})
    for passage, staff, holders in zip(passages, staffing.values(), before, strict=True):
        for annotator, holding in staff.holdings.items():
            if holding.held != (annotator in holders):
                yield PassageChange(annotator, passage, holding.held)


def _wanted(annotation: AnnotationJob, passages: Sequence[Passage]) -> Iterator[tuple[Passage, int]]:
    """Each passage in order, with the number of annotators that it needs."""
    calibration = [passage for passage in passages if annotation.is_calibration(passage.position, passage.start)]
    everyone = annotation.annotators.count()
    yield from ((passage, everyone) for passage in calibration)
    rest = passages[len(calibration) :]
    overlap = choose_overlap([passage.size for passage in rest], annotation.overlap, seed=annotation.corpus_id)
    yield from ((passage, annotation.per_sentence + (index in overlap)) for index, passage in enumerate(rest))


def _apply(changes: Sequence[PassageChange], *, pinned: bool) -> None:
    """Write the changes and the annotators' totals. The caller's transaction holds the annotation job's annotators."""
    stored = Assignment.objects.filter(
        document__in={change.passage.document for change in changes},
        start__in={change.passage.start for change in changes},
    )
    existing = {(each.annotator_id, each.document_id, each.start): each for each in stored}
    sizes, answered = Counter[int](), Counter[int]()
    new, flipped = [], []
    for annotator, (document, position, size, start, end), held in changes:
        assignment = existing.get((annotator, document, start))
        if assignment is None and held:
            place = {"document_id": document, "position": position, "start": start, "end": end}
            new.append(assignment := Assignment(annotator_id=annotator, size=size, pinned=pinned, **place))
        elif assignment is not None and assignment.withdrawn == held:
            flipped.append(assignment.pk)
        else:
            continue
        sign = 1 if held else -1
        sizes[annotator] += sign * assignment.size
        answered[annotator] += sign * assignment.answered
    Assignment.objects.bulk_create(new)
    Assignment.objects.filter(pk__in=flipped).update(withdrawn=~F("withdrawn"), pinned=pinned)
    for annotator, size in sizes.items():
        change_sentences(annotator, size, answered[annotator])


def reassign(assignments: AssignmentQuerySet, to: Annotator) -> int:
    """Move the unfinished ones that `to` does not hold already, and say how many. Answers stay with their author."""
    held_already = to.assignments.held().filter(document=OuterRef("document"), start=OuterRef("start"))
    movable = assignments.unfinished().filter(~Exists(held_already))
    moved = 0
    for batch in in_batches(list(movable.in_order().values_list("pk", flat=True))):
        with transaction.atomic():
            hold(to.job.annotators.all())
            changes = []
            for assignment in movable.filter(pk__in=batch):
                passage = Passage.of(assignment)
                changes += [PassageChange(assignment.annotator_id, passage, False), PassageChange(to.pk, passage, True)]
            _apply(changes, pinned=True)
        moved += len(changes) // 2
    if to.job.is_dealing:
        deal(to.job)  # The deal that is under way planned without these moves.
    return moved


# Released names, for whole documents.
class DocumentSize(NamedTuple):
    pk: int
    position: int
    size: int


class Change(NamedTuple):
    annotator: int
    document: DocumentSize
    held: bool


def document_sizes(corpus: Corpus) -> list[DocumentSize]:
    """The documents that have anything to annotate, in order."""
    rows = corpus.sentences.in_use().values_list("document", "document__position").annotate(size=Count("pk"))
    return [DocumentSize(*row) for row in rows.order_by("document__position")]
