"""What a step means for its job: progress, cancelling, failure, and which steps come next."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Any
from uuid import UUID, uuid4

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_tasks import TaskContext
from django_tasks import task as queued_task
from filelock import FileLock, Timeout

from compressor.errors import TerselyError
from evaluation.projects.models import Job, Step

from .names import JobFunction, function_named, name_of

DONE = "done"
MAX_ATTEMPTS = 25
REPORT_SECONDS = 0.5
# A step as it is stored: its stage, the name of its function, and the arguments.
Call = dict[str, Any]
logger = logging.getLogger(__name__)


class Stage(StrEnum):
    START = "start"
    CHUNK = "chunk"
    FINISH = "finish"
    CLEAN_UP = "clean_up"


class Cancelled(Exception):
    pass


def describe(stage: Stage, function: JobFunction, arguments: dict[str, Any]) -> Call:
    return {"stage": stage, "function": name_of(function), "arguments": arguments}


class Task:
    """What a job's function is given, to report progress and to share its work out."""

    def __init__(self, job: Job, watcher: Callable[[], None] | None = None) -> None:
        self.job = job
        self.next_steps: list[Call] = []
        self._watcher = watcher
        self._last_report = 0.0

    def report(self, done: int | None = None, total: int | None = None) -> None:
        """Record progress, and stop the step if the job was cancelled. Cheap enough to call for every row."""
        if time.monotonic() - self._last_report < REPORT_SECONDS:
            return
        self._last_report = time.monotonic()
        changes = {name: value for name, value in (("done", done), ("total", total)) if value is not None}
        if changes:
            Job.objects.filter(pk=self.job.pk).update(**changes)
        if self._watcher:
            self._watcher()
        self.stop_if_cancelled()

    def stop_if_cancelled(self) -> None:
        """`report` looks only now and then. This looks at once."""
        if not self._if_wanted().exists():
            raise Cancelled

    def point_of_no_return(self) -> None:
        """Call it just before publishing: an earlier cancel stops the step here, and a later one is refused."""
        if not self._if_wanted().update(past_cancelling=True):
            raise Cancelled

    def _if_wanted(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, cancel_requested=False, interrupted=False)

    def fan_out(
        self, function: JobFunction, chunks: Iterable[dict[str, Any]], *, then: JobFunction, **arguments: Any
    ) -> None:
        """Next, any workers call `function(task, **chunk)` for each chunk; last, `then(task, **arguments)` runs."""
        self.next_steps = [describe(Stage.CHUNK, function, chunk) for chunk in chunks]
        self.next_steps.append(describe(Stage.FINISH, then, arguments))


def enqueue(job: Job, call: Call) -> None:
    # Chunks come last, so that a large run never holds up a small job.
    priority = -1 if call["stage"] == Stage.CHUNK else 0
    queued_step.using(queue_name=job.queue, priority=priority).enqueue(job.pk, **call)


@queued_task(takes_context=True)
def queued_step(context: TaskContext, /, *args: Any, **kwargs: Any) -> None:
    """The one function that the queue calls. Queued steps store its path, so it must stay here."""
    _perform(Step.objects.get(pk=context.task_result.id))


@contextmanager
def claim(name: str) -> Iterator[bool]:
    """Try a lock that ends with the process that holds it, however that process dies."""
    path = settings.TERSELY_HOME / "locks" / name
    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        path.unlink(missing_ok=True)
        lock.release()


def run_step(pk: UUID, watcher: Callable[[], None] | None = None) -> bool:
    """Do a worker's part on the caller's own connection. False means that another process took the step."""
    with claim(name := uuid4().hex):
        with transaction.atomic():
            if not (step := Step.objects.filter(pk=pk).ready().get_locked()):
                return False
            step.claim(name)
        _perform(step, watcher)
        step.set_successful(None)
    return True


def _perform(step: Step, watcher: Callable[[], None] | None = None) -> None:
    (job_id,), call = step.args_kwargs["args"], step.args_kwargs["kwargs"]
    job = Job.objects.select_related("project", "user").filter(pk=job_id).first()
    if job is None or step.queue_name == DONE:
        return
    task = Task(job, watcher)
    changes = _attempt(call, task, len(step.worker_ids))
    # The step leaves its job's queue as the job moves on, so that it counts once, even if a kill makes it come again.
    with transaction.atomic():
        if job := Job.objects.select_for_update().filter(pk=job_id).first():
            job.steps.filter(pk=step.pk).update(queue_name=DONE)
            _record(job, call, task, changes)
            release_next_stage(job)


def _attempt(call: Call, task: Task, attempt: int) -> dict[str, Any]:
    """Call the step's function, and return what that changes about the job."""
    job = task.job
    try:
        if attempt > MAX_ATTEMPTS:
            raise TerselyError(f"The job was interrupted {MAX_ATTEMPTS} times. The server may lack memory or disk.")
        if call["stage"] != Stage.CLEAN_UP and (job.cancel_requested or job.interrupted):
            raise Cancelled
        Job.objects.filter(pk=job.pk, status=Job.Status.WAITING).update(status=Job.Status.RUNNING)
        url = function_named(call["function"])(task, **call["arguments"])
        if call["stage"] in (Stage.START, Stage.FINISH) and not task.next_steps and not job.clean_up_step:
            task.point_of_no_return()  # A job that keeps its work as it goes has nothing to publish, or to undo.
    except (OperationalError, InterfaceError):
        raise  # the step runs again when the database is back
    except Cancelled:
        return {"interrupted": True}
    except TerselyError as error:
        return {"interrupted": True, "error": str(error)}
    except Exception as error:
        logger.exception("Job %s failed in %s", job.pk, call["function"])
        cause = error.strerror if isinstance(error, OSError) else type(error).__name__
        return {"interrupted": True, "error": f"The job failed unexpectedly ({cause}). The server's log says where."}
    return {"result_url": url} if url else {}


def _record(job: Job, call: Call, task: Task, changes: dict[str, Any]) -> None:
    for name, value in changes.items():
        setattr(job, name, value)
    if task.next_steps and not job.interrupted:
        *chunks, job.last_step = task.next_steps
        job.done, job.total = 0, len(chunks)
        for chunk in chunks:
            enqueue(job, chunk)
    elif call["stage"] == Stage.CHUNK and not job.interrupted:
        job.done += 1
    job.save()


def release_next_stage(job: Job) -> None:
    """Once the queued steps are done, queue the last step or the clean-up, or end the job. The caller holds its row."""
    if job.steps.exists():
        return
    if job.interrupted and job.clean_up_step:
        enqueue(job, job.clean_up_step)
        job.clean_up_step = None
    elif job.interrupted:
        job.status, job.finished = Job.Status.FAILED if job.error else Job.Status.CANCELLED, timezone.now()
    elif job.last_step:
        enqueue(job, job.last_step)
        job.last_step = None
    else:
        job.status, job.finished, job.done = Job.Status.DONE, timezone.now(), job.total
    job.save()
