"""Job functions that leave a trace in the project's log."""

import time

from django.conf import settings
from django.db import OperationalError

from compressor.errors import TerselyError
from evaluation.projects import audit
from evaluation.projects.jobs import cancel_job, step


@step("sample.note")
def note(task, text, **rest):
    if text == "bad":
        raise TerselyError("That chunk is bad.")
    if text == "cancel":
        cancel_job(task.job)
    audit.record(task.job.project, None, "note", text)
    return f"/{text}"


@step("sample.publish")
def publish(task, cancel):
    task.report(0, 1)  # which will not look again for half a second
    if cancel == "before":
        cancel_job(task.job)
    task.point_of_no_return()
    note(task, "published")
    note(task, f"cancelled: {cancel_job(task.job)}")


@step("sample.share")
def share(task, texts):
    task.fan_out(note, [{"text": text} for text in texts], then=note, text="published")


@step("sample.clean_up")
def clean_up(task, **arguments):
    note(task, "cleaned")


@step("sample.crash")
def crash(task):
    raise KeyError("somebody's text")


@step("sample.unlucky")
def lose_the_database_once(task):
    note(task, "tried")
    if task.job.project.events.count() == 1:
        raise OperationalError("it went away")


def hang_the_first_time(task):
    started = settings.TERSELY_HOME / "started"
    if not started.exists():
        started.touch()
        time.sleep(600)
    (settings.TERSELY_HOME / "finished").touch()
