"""The queries that every arrival and every trial make, written out.

The ORM takes far longer to compose them than they take to run, and an arrival makes its own while others wait.
"""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, TypeVar

from django.db import connection
from django.db.models import JSONField, Model
from django.http import Http404

from ..models import Entry, Rater, Rating, Stimulus, Study, TrialList, as_ids
from ..tasks import Trial

M = TypeVar("M", bound=Model)


def _fetch(model: type[M], where: str, *values: Any) -> M | None:
    fields = model._meta.concrete_fields
    with connection.cursor() as cursor:
        columns = ", ".join(field.column for field in fields)
        cursor.execute(f"SELECT {columns} FROM {model._meta.db_table} WHERE {where}", values)
        row = cursor.fetchone()
    return row and model.from_db(connection.alias, [field.attname for field in fields], list(map(_loaded, fields, row)))


def _loaded(field: Any, value: Any) -> Any:
    if isinstance(field, JSONField) and value is not None:
        return json.loads(value)
    is_naive = isinstance(value, datetime) and value.tzinfo is None  # SQLite keeps UTC without saying so.
    return value.replace(tzinfo=UTC) if is_naive else value


def find_study(token: str) -> Study | None:
    return _fetch(Study, "token = %s", token)


def lock_study(study: Study) -> Study:
    """Its row as it is now. On SQLite a transaction already has the whole database."""
    lock = connection.ops.for_update_sql(no_key=True) if connection.features.has_select_for_update else ""
    if stored := _fetch(Study, f"id = %s {lock}", study.pk):
        return stored
    raise Http404


def find_rater(study: Study, secret: str) -> Rater | None:
    return _rater_of(study, "secret = %s", secret)


def find_by_digest(study: Study, digest: str) -> Rater | None:
    return _rater_of(study, "participant_digest > '' AND participant_digest = %s", digest)


def _rater_of(study: Study, where: str, value: str) -> Rater | None:
    if rater := _fetch(Rater, f"{where} AND study_id = %s", value, study.pk):
        rater.study = study
    return rater


def count_holders(study: Study, seen_since: datetime) -> list[tuple[str, int, int]]:
    """By status and list, the raters who have finished or are still at work, and are not excluded."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT status, list_number, COUNT(*) FROM study_rater WHERE study_id = %s AND NOT excluded "
            "AND (status = 'complete' OR (status = 'active' AND last_seen >= %s)) GROUP BY status, list_number",
            [study.pk, _stored(Rater, "last_seen", seen_since)],
        )
        return cursor.fetchall()


def last_number(study: Study) -> int:
    with connection.cursor() as cursor:
        cursor.execute("SELECT MAX(number) FROM study_rater WHERE study_id = %s", [study.pk])
        return cursor.fetchone()[0] or 0


def read_list(study: Study, number: int) -> list[Entry]:
    stored = _fetch(TrialList, "study_id = %s AND number = %s", study.pk, number)
    return stored.trials if stored else []


def read_trial(study: Study, entry: Entry) -> Trial:
    return [_read_stimulus(study.token, pk) for pk in as_ids(entry)]


@lru_cache(maxsize=2048)
def _read_stimulus(token: str, pk: int) -> Stimulus:
    """An opened study's texts never change. The token is in the key since a deleted row's id may be used again."""
    if stimulus := _fetch(Stimulus, "id = %s", pk):
        return stimulus
    raise Http404


def read_texts(stimulus_id: int) -> tuple[str, str, str]:
    return Stimulus.objects.values_list("language", "original", "compression").get(pk=stimulus_id)


def _stored(model: type[Model], name: str, value: Any) -> Any:
    return model._meta.get_field(name).get_db_prep_save(value, connection)  # type: ignore[union-attr]


def update_if_unchanged(rater: Rater, changes: dict[str, Any], still_empty: str = "") -> bool:
    """Update the row only if the rater is still active and at the same trial, with that column still null."""
    assignments = ", ".join(f"{name} = %s" for name in changes)
    unchanged = "status = %s AND done = %s" + (f" AND {still_empty} IS NULL" if still_empty else "")
    values = [_stored(Rater, name, value) for name, value in changes.items()]
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE study_rater SET {assignments} WHERE id = %s AND {unchanged}",
            [*values, rater.pk, Rater.Status.ACTIVE.value, rater.done],
        )
        return cursor.rowcount == 1


def insert(model: type[Model], rows: Sequence[dict[str, Any]]) -> None:
    blanks = ", ".join(["%s"] * len(rows[0]))
    statement = f"INSERT INTO {model._meta.db_table} ({', '.join(rows[0])}) VALUES ({blanks})"
    with connection.cursor() as cursor:
        for row in rows:
            cursor.execute(statement, [_stored(model, name, value) for name, value in row.items()])


def insert_ratings(rows: Sequence[dict[str, Any]]) -> None:
    insert(Rating, rows)


def insert_rater(rater: Rater) -> Rater:
    fields = [field.attname for field in Rater._meta.concrete_fields if not field.primary_key]
    insert(Rater, [{name: getattr(rater, name) for name in fields}])
    stored = find_rater(rater.study, rater.secret)
    assert stored
    return stored
