import time
from collections.abc import Callable
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from tqdm import tqdm

from compressor.errors import TerselyError
from evaluation.projects.models import Job, Project, User

from .names import JobFunction
from .steps import Stage, describe, enqueue
from .worker import work_once


@transaction.atomic
def start_job(
    project: Project,
    function: JobFunction,
    /,
    *,
    title: str,
    user: User | None = None,
    clean_up: JobFunction | None = None,
    **arguments: Any,
) -> Job:
    """Queue `function(task, **arguments)`. If the job fails or is cancelled, `clean_up` gets the same arguments."""
    job = Job.objects.create(
        project=project,
        user=user,
        title=title,
        clean_up_step=describe(Stage.CLEAN_UP, clean_up, arguments) if clean_up else None,
        past_cancelling=clean_up is function,  # A deletion cleans up by going on, so it cannot be cancelled.
    )
    enqueue(job, describe(Stage.START, function, arguments))
    return job


def cancel_job(job: Job) -> bool:
    """False means that it is too late."""
    return bool(Job.objects.filter(pk=job.pk, finished=None, past_cancelling=False).update(cancel_requested=True))


def run_job(job: Job) -> Job:
    """Work on a started job in this process until it ends, beside any workers. Raise its error if it has one."""
    with tqdm(desc=job.title, disable=None, leave=False, unit="") as bar:

        def show_progress() -> None:
            job.refresh_from_db()
            bar.total = job.total or None
            bar.update(job.done - bar.n)

        try:
            _run_steps(job, show_progress)
        except KeyboardInterrupt:
            _reconnect()
            cancel_job(job)
            _run_steps(job, show_progress)
            raise
    if job.status != Job.Status.DONE:
        raise TerselyError(job.error or "The job was cancelled.")
    return job


def _reconnect() -> None:
    """An interrupt can come in the middle of a query or a commit, and leave its connection of no further use."""
    connections[DEFAULT_DB_ALIAS].close()
    del connections[DEFAULT_DB_ALIAS]


def _run_steps(job: Job, watcher: Callable[[], None]) -> None:
    while job.is_active:
        if not work_once(job, watcher):
            time.sleep(0.1)
        watcher()
