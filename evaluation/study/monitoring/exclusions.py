"""Excluding marks a rater and frees their place. It deletes nothing, and can be undone."""

from collections.abc import Iterable

from django.db import transaction

from compressor.errors import TerselyError
from evaluation.projects import audit
from evaluation.projects.models import User

from ..models import Study

MAX_REASON = 200


def exclude_raters(study: Study, ids: Iterable[int], reason: str, user: User | None) -> int:
    if not 0 < len(reason) <= MAX_REASON:
        raise TerselyError(f"An exclusion needs a reason, of up to {MAX_REASON} characters. Nobody was excluded.")
    return _mark(study, ids, reason, user)


def include_raters(study: Study, ids: Iterable[int], user: User | None) -> int:
    return _mark(study, ids, "", user)


@transaction.atomic
def _mark(study: Study, ids: Iterable[int], reason: str, user: User | None) -> int:
    changing = study.raters.filter(pk__in=ids, excluded=not reason, list_number__isnull=False)
    raters = list(changing.select_for_update().order_by("number"))
    if raters:
        study.raters.filter(pk__in=[rater.pk for rater in raters]).update(
            excluded=bool(reason), exclusion_reason=reason
        )
        who = f"{', '.join(map(str, raters))} in the study “{study}”"
        audit.record(study.project, user, "excluded" if reason else "included", f"{who}: {reason}" if reason else who)
    return len(raters)
