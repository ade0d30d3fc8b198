"""Run steps from django-tasks-db's queue, and give it back those that were cut short.

The library has no way to tell a slow worker from a dead one. So each worker holds a file lock under its name, which
the system frees however the process ends.
"""

import logging
import sys
import time
from collections.abc import Callable
from threading import Event
from typing import Any
from uuid import uuid4

from django.db import InterfaceError, OperationalError, connection
from django.dispatch import receiver
from django_tasks import TaskResultStatus
from django_tasks.signals import task_finished
from django_tasks_db.management.commands.db_worker import Worker

from evaluation.projects.models import Job, Step

from .steps import claim, run_step

IDLE_SECONDS = 0.25
RECOVERY_SECONDS = 2
ONE_STEP: dict[str, Any] = {
    "backend_name": "default",
    "queue_names": ["*"],
    "excluded_queue_names": [],
    "batch": True,
    "max_tasks": 1,
    "interval": 0,
    "startup_delay": False,
}
logger = logging.getLogger(__name__)


def recover() -> None:
    """Of the steps whose worker has gone, forget those that are done, and queue the others again."""
    for seen in Step.objects.exclude(status=TaskResultStatus.READY).values("pk", "status", "worker_ids"):
        with claim(seen["worker_ids"][-1]) as has_gone:
            if has_gone and seen["status"] == TaskResultStatus.SUCCESSFUL:
                Step.objects.filter(**seen).delete()
            elif has_gone:
                Step.objects.filter(**seen).update(status=TaskResultStatus.READY)


def work(stop: Event) -> None:
    """A signal handler may set `stop`, which could deadlock if this waited on it."""
    while not stop.is_set():
        try:
            recover()
            if Step.objects.ready().exists():  # Taking locks all of SQLite, which an idle worker must not.
                with claim(name := uuid4().hex):
                    Worker(worker_id=name, **ONE_STEP).run()
            else:
                time.sleep(IDLE_SECONDS)
        except (OperationalError, InterfaceError, OSError) as error:
            logger.error("Storage is unavailable: %s", str(error).partition("\n")[0])
            connection.close()
            time.sleep(RECOVERY_SECONDS)
    connection.close()


@receiver(task_finished)
def _pass_on(**_: Any) -> None:
    """Only a signal or a storage error gets out of a step. The library would note it and go on."""
    if error := sys.exception():
        raise error


def work_once(job: Job | None = None, watcher: Callable[[], None] | None = None) -> bool:
    """Run the most urgent step, of one job or of any, as a command does. False means that there was none."""
    recover()
    urgent = (job.steps if job else Step.objects).ready().values_list("pk", flat=True)
    if pk := urgent.first():
        run_step(pk, watcher)
    return pk is not None
