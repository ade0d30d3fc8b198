"""Delete something large, with all that any app has hung on it, without keeping other writers waiting."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db import models, transaction
from django.db.models import Model, Q, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete
from django.dispatch import Signal

from .credentials import new_token
from .jobs import Task, cancel_job, start_job, step
from .members import create_project, may_create_projects
from .models import Job, Project, User

BATCH = 250
Rows = QuerySet[Any]
# Sent with `thing` before somebody is asked whether to delete it. A receiver returns a list of warnings.
deletion_proposed = Signal()
# Sent with `project`, inside the transaction that hides it.
project_hidden = Signal()


def _dependants(rows: Rows, path: tuple[type[Model], ...] = ()) -> Iterator[Rows]:
    """The rows that a deletion of these would cascade to, leaves first. A row may be reached by several paths."""
    relations: Iterable[Any] = get_candidate_relations_to_delete(rows.model._meta)
    for relation in relations:
        if relation.on_delete is models.CASCADE and relation.related_model not in path:
            found = relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": rows})
            yield from _dependants(found, (*path, rows.model))
            yield found


def _alone(thing: Model) -> Rows:
    return type(thing)._base_manager.filter(pk=thing.pk)


def losses(thing: Model) -> dict[str, int]:
    """How many of each kind of row would go with it."""
    paths: dict[type[Model], Q] = defaultdict(Q)
    for rows in _dependants(_alone(thing)):
        paths[rows.model] |= Q(pk__in=rows)
    counts = {
        str(model._meta.verbose_name_plural): model._base_manager.filter(condition).count()
        for model, condition in paths.items()
        if not model._meta.auto_created
    }
    return {label: count for label, count in sorted(counts.items()) if count}


def warnings_about(thing: Model) -> list[str]:
    """What would be spoilt, though not deleted, in the apps above."""
    replies = deletion_proposed.send(type(thing), thing=thing)
    return [warning for _, warnings in replies for warning in warnings or ()]


def purge(thing: Model) -> None:
    """Delete it leaves first, in many short transactions. Whoever calls this has hidden it already."""
    for rows in _dependants(_alone(thing)):
        if rows.model is Job:
            continue  # They go last, with their project, since one of them is doing this.
        keys = list(rows.values_list("pk", flat=True))
        for start in range(0, len(keys), BATCH):
            # This reads the rows first, and only then opens its own transaction.
            rows.model._base_manager.filter(pk__in=keys[start : start + BATCH]).delete()
    with transaction.atomic():
        _alone(thing).delete()


@transaction.atomic
def delete_project(project: Project, by: User) -> None:
    """Shut everybody out and free its address now, and leave the slow part to a job."""
    if not _alone(project).filter(slug=project.slug).update(slug=f"deleted-{new_token()}"):
        return  # another owner was quicker
    project.memberships.all().delete()
    project.invitations.all().delete()
    for job in project.jobs.filter(finished=None):
        cancel_job(job)
    project_hidden.send(Project, project=project)
    start_job(project, purge_project, title=f"Clear away {project}", user=by, clean_up=purge_project)
    if not may_create_projects(by):
        create_project("My project", by)  # Only an owner can start a project, so they must stay one.


@step("deletion.purge-project")
def purge_project(task: Task) -> None:
    purge(task.job.project)
