"""Delete something large, with all that any app has hung on it, without keeping other writers waiting."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

from django.apps import apps
from django.db import models, transaction
from django.db.models import Model, Q, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete

from evaluation.projects import audit
from evaluation.projects.jobs import Task, start_job
from evaluation.projects.models import Project, User

from .models import Corpus, Run

BATCH = 250
Rows = QuerySet[Any]


def _dependants(rows: Rows, path: tuple[type[Model], ...] = ()) -> Iterator[tuple[Any, Rows]]:
    """The rows that point at these, directly or through a cascade, each with its `on_delete`. Leaves come first."""
    for relation in get_candidate_relations_to_delete(rows.model._meta):
        model, on_delete = relation.related_model, relation.on_delete  # type: ignore[attr-defined]
        if model not in path:
            found = model._base_manager.filter(**{f"{relation.field.name}__in": rows})  # type: ignore[attr-defined]
            if on_delete is models.CASCADE:
                yield from _dependants(found, (*path, rows.model))
            yield on_delete, found


def _alone(thing: Model) -> Rows:
    return type(thing)._base_manager.filter(pk=thing.pk)


def _by_model(thing: Model, *on_deletes: Any) -> dict[type[Model], Q]:
    found = defaultdict(list)
    for on_delete, rows in _dependants(_alone(thing)):
        if on_delete in on_deletes:
            found[rows.model].append(Q(pk__in=rows))
    return {model: reduce(or_, conditions) for model, conditions in found.items()}


def _counts(conditions: dict[type[Model], Q]) -> dict[str, int]:
    counts = {
        str(model._meta.verbose_name_plural): model._base_manager.filter(condition).count()
        for model, condition in conditions.items()
        if not model._meta.auto_created
    }
    return {label: count for label, count in counts.items() if count}


def losses(thing: Model) -> dict[str, int]:
    """How many of each kind of row would go with it."""
    return dict(reversed(_counts(_by_model(thing, models.CASCADE)).items()))


def obstacles(thing: Model) -> dict[str, int]:
    """The rows that would stay behind and cannot do without it."""
    going, protecting = _by_model(thing, models.CASCADE), _by_model(thing, models.PROTECT, models.RESTRICT)
    return _counts({model: rows & ~going.get(model, Q()) for model, rows in protecting.items()})


def purge(thing: Model) -> None:
    """Delete it leaves first, in many short transactions. Whoever calls this has hidden it already."""
    for on_delete, rows in _dependants(_alone(thing)):
        if on_delete is models.CASCADE:
            keys = list(rows.values_list("pk", flat=True))
            for start in range(0, len(keys), BATCH):
                with transaction.atomic():
                    rows.model._base_manager.filter(pk__in=keys[start : start + BATCH]).only("pk").delete()
    with transaction.atomic():
        _alone(thing).delete()


@transaction.atomic
def delete_later(project: Project, user: User, thing: Corpus | Run, what: str, lost: dict[str, int]) -> None:
    """Hide it now, log it, and leave the slow part to a job."""
    if not _alone(thing).filter(published=True).update(published=False):
        return  # a second press of the button
    detail = ", ".join(f"{label}: {count:,}" for label, count in lost.items())
    audit.record(project, user, "deleted", f"{what} ({detail})" if detail else what)
    # There is no going back from half way, so cancelling the job finishes it too.
    arguments = {"model": thing._meta.label, "pk": thing.pk}
    start_job(project, purge_step, title=f"Clear away {what}", user=user, clean_up=purge_step, **arguments)


def purge_step(task: Task, model: str, pk: int) -> None:
    if thing := apps.get_model(model).objects.filter(pk=pk, published=False).first():
        purge(thing)
