"""Draft, open, paused, closed; and deletion."""

from contextlib import suppress
from typing import Any

from django.db import transaction
from django.utils import timezone

from compressor.errors import TerselyError
from evaluation.projects import audit
from evaluation.projects.models import User

from ..models import Rater, Stimulus, Study
from .checks import find_problems
from .drafts import FrozenError, editing
from .stimuli import gather

_RATERS_A_TRANSACTION = 50


def open_study(study: Study) -> None:
    """Freeze a draft and open it, or take a paused or closed study up again."""
    study.refresh_from_db()
    if study.is_draft:
        with suppress(FrozenError):  # a double click
            _freeze(study)
        study.refresh_from_db()
        vars(study).pop("protocol", None)
    else:
        _move(study, Study.Status.OPEN, closed=None)


def pause_study(study: Study) -> None:
    """Turn newcomers away. Raters who have begun may finish."""
    _move(study, Study.Status.PAUSED, closed=None)


def close_study(study: Study) -> None:
    """Take no more scores."""
    _move(study, Study.Status.CLOSED, closed=timezone.now())


def _move(study: Study, status: str, **fields: Any) -> None:
    with transaction.atomic():
        opened = Study.objects.filter(pk=study.pk).exclude(status=Study.Status.DRAFT)
        opened.exclude(status=status).update(status=status, **fields)
    study.refresh_from_db()
    if study.is_draft:
        raise TerselyError("The study is a draft: open it first.")


def _design_of(study: Study) -> list[Any]:
    tables = (study.items.values_list("pk"), study.conditions.values_list(), study.stimuli.values_list("pk"))
    return [study.seed, study.block_size, study.protocol_data, *(list(rows.order_by("pk")) for rows in tables)]


def _freeze(study: Study) -> None:
    # Printing happens before the transaction, which then only checks that nobody changed the draft meanwhile.
    draft = Study.objects.get(pk=study.pk)
    design, materials = _design_of(draft), gather(draft)
    if problem := next(find_problems(materials), None):
        raise TerselyError(problem.message)
    cells = []
    for number, row in enumerate(materials.lists, 1):
        for item, condition in row:
            cell = materials.cells[item.pk, condition.pk]
            cell.pk, cell.list_number = None, number
            cells.append(cell)
    cells += materials.fillers
    sizes = {"list_count": materials.list_count, "trial_count": materials.trial_count, "minutes": materials.minutes}
    with editing(study) as stored:
        if _design_of(stored) != design:
            raise TerselyError("Somebody changed the draft just now. Look it over, and open it again.")
        study.stimuli.all().delete()
        Stimulus.objects.bulk_create(cells)
        Study.objects.filter(pk=study.pk).update(status=Study.Status.OPEN, opened=timezone.now(), **sizes)


def delete_study(study: Study, user: User | None) -> None:
    """Delete in short transactions, so that the volunteers of other studies never wait."""
    if not study.is_draft:
        close_study(study)
    with transaction.atomic():
        audit.record(study.project, user, "deleted", f"Study “{study}”, with {study.raters.count():,} raters")
    while batch := list(study.raters.values_list("pk", flat=True)[:_RATERS_A_TRANSACTION]):
        with transaction.atomic():
            Rater.objects.filter(pk__in=batch).delete()
    with transaction.atomic():
        study.delete()
