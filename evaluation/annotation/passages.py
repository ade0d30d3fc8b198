"""What is dealt out is a passage: a whole document, or a run of sentences of one that is too long to share.

A cut belongs to annotation alone. The corpus, its systems and its exports still see the one document.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from django.db.models import Count

from evaluation.corpora.models import Corpus, Document, Sentence

from .models import PAST_EVERY_SENTENCE, Assignment, Cut
from .progress import recount

LONGEST_DOCUMENT = 100
LONGEST_PASSAGE = 20


class Passage(NamedTuple):
    document: int
    position: int  # the document's
    size: int
    start: int = 0
    end: int = PAST_EVERY_SENTENCE

    @classmethod
    def of(cls, assignment: Assignment) -> "Passage":
        return cls(assignment.document_id, assignment.position, assignment.size, assignment.start, assignment.end)


def passages_of(whole: Corpus | Document) -> list[Passage]:
    """Those that have anything to annotate, in order."""
    cuts = defaultdict(list)
    stored = Cut.objects.filter(**{"document__corpus" if isinstance(whole, Corpus) else "document": whole})
    for document, position in stored.order_by("position").values_list("document", "position"):
        cuts[document].append(position)
    rows = whole.sentences.in_use().values_list("document", "document__position").annotate(size=Count("pk"))
    documents = (Passage(*row) for row in rows.order_by("document__position"))
    return [passage for document in documents for passage in _divided(document, cuts.get(document.document, []))]


def _positions(passage: Passage) -> list[int]:
    extent = {"document": passage.document, "position__gte": passage.start, "position__lt": passage.end}
    return list(Sentence.objects.in_use().filter(**extent).values_list("position", flat=True))


def _divided(passage: Passage, cuts: Sequence[int]) -> list[Passage]:
    if not cuts:
        return [passage]
    bounds = [passage.start, *cuts, passage.end]
    sizes = Counter(bisect_right(cuts, position) for position in _positions(passage))
    return [passage._replace(size=size, start=bounds[part], end=bounds[part + 1]) for part, size in sizes.items()]


def plan_cuts(passages: Sequence[Passage], people: int, per_sentence: int) -> Iterator[tuple[Passage, list[int]]]:
    """Each passage that is very long, or half as long again as one person's share, and where to cut it."""
    if people < 2:
        return
    share = sum(passage.size for passage in passages) * per_sentence / people
    length = min(LONGEST_PASSAGE, ceil(share / 2))
    for passage in passages:
        if passage.size > length and (passage.size > LONGEST_DOCUMENT or passage.size >= 1.5 * share):
            yield passage, _positions(passage)[length::length]


def cut(passage: Passage, positions: Sequence[int]) -> None:
    """Divide the passage and every assignment of it. The caller's transaction holds the annotation job's annotators."""
    Cut.objects.bulk_create(Cut(document_id=passage.document, position=position) for position in positions)
    bounds = [*positions, passage.end]
    assignments = Assignment.objects.filter(document=passage.document, start=passage.start)
    rows = list(assignments.values("annotator_id", "document_id", "position", "withdrawn", "pinned"))
    assignments.update(end=bounds[0])
    Assignment.objects.bulk_create(
        Assignment(start=start, end=end, size=0, **row) for row in rows for start, end in pairwise(bounds)
    )
    if rows:
        recount(Document.objects.get(pk=passage.document))
