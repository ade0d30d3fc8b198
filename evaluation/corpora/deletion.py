"""Delete a corpus or a run: hide it at once, and clear it away in a job."""

from functools import partial
from typing import Any

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from evaluation.projects import audit
from evaluation.projects.deletion import BATCH, Rows, losses, purge
from evaluation.projects.jobs import Task, start_job, step
from evaluation.projects.models import Project, User

from .models import Corpus, Run, TrainedSystem

__all__ = ["BATCH", "Rows", "delete_later", "losses", "purge"]


@transaction.atomic
def delete_later(project: Project, user: User, thing: Corpus | Run, what: str, lost: dict[str, int]) -> None:
    """Hide it now, log it, and leave the slow part to a job."""
    if not type(thing).objects.filter(pk=thing.pk, published=True).update(published=False):
        return  # a second press of the button
    detail = ", ".join(f"{label}: {count:,}" for label, count in lost.items())
    audit.record(project, user, "deleted", f"{what} ({detail})" if detail else what)
    # There is no going back from half way, so cancelling the job finishes it too.
    arguments = {"model": thing._meta.label, "pk": thing.pk}
    start_job(project, purge_step, title=f"Clear away {what}", user=user, clean_up=purge_step, **arguments)


@step("deletion.purge")
def purge_step(task: Task, model: str, pk: int) -> None:
    purge_unpublished(apps.get_model(model), pk)


def purge_unpublished(model: type[Corpus | Run], pk: int) -> None:
    """Clear away one that was deleted, or that a failed or cancelled job left behind."""
    if thing := model.objects.filter(pk=pk, published=False).first():
        purge(thing)


@receiver(post_delete, sender=TrainedSystem)
def delete_model_file(instance: TrainedSystem, **details: Any) -> None:
    transaction.on_commit(partial(default_storage.delete, instance.file))
