"""The list of rows that an import could not take as they stood."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Count, QuerySet

from evaluation.corpora.models import ImportNote

NOTE_COLUMNS = ("file", "line", "id", "problem", "word", "reason", "text", "compression")


def note_rows(notes: Iterable[ImportNote]) -> Iterator[tuple[Any, ...]]:
    for note in notes:
        yield (
            note.file,
            note.line,
            note.key,
            note.get_kind_display(),
            note.word,
            note.reason,
            note.text,
            note.compression,
        )


def count_notes(notes: QuerySet[ImportNote]) -> dict[str, int]:
    counts = notes.order_by("kind").values_list("kind").annotate(Count("pk"))
    return {str(ImportNote.Kind(kind).label): count for kind, count in counts}
