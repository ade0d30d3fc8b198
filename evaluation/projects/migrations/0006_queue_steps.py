"""Steps were rows of our own, offered by django-q2. They move to django-tasks-db's queue, or wait on their job."""

from datetime import UTC, datetime
from typing import Any

from django.db import migrations, models

STAGES = ("start", "chunk", "finish", "clean_up")
WAITS_IN = {"finish": "last_step", "clean_up": "clean_up_step"}
NOT_DEFERRED = datetime(9999, 1, 1, tzinfo=UTC)


def move_steps(apps: Any, schema_editor: Any) -> None:
    steps, jobs, queue = (
        apps.get_model(name).objects.using(schema_editor.connection.alias)
        for name in ("projects.Step", "projects.Job", "django_tasks_database.DBTaskResult")
    )
    jobs.filter(steps__function="deletion.purge").update(past_cancelling=True)  # It cleans up by going on.
    for step in steps.order_by("pk"):
        stage = STAGES[step.stage]
        call = {"stage": stage, "function": step.function, "arguments": step.arguments}
        if stage in WAITS_IN and not step.released:
            jobs.filter(pk=step.job_id).update(**{WAITS_IN[stage]: call})
        else:
            queue.create(
                task_path="evaluation.projects.jobs.steps.queued_step",
                args_kwargs={"args": [step.job_id], "kwargs": call},
                backend_name="default",
                queue_name=f"job-{step.job_id}",
                priority=-1 if stage == "chunk" else 0,
                run_after=NOT_DEFERRED,
            )


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0005_past_cancelling"),
        ("django_tasks_database", "0021_conditional_partial_index_ordering"),
    ]
    operations = [
        migrations.AddField(
            "job", "last_step", models.JSONField(null=True, help_text="Queued when the chunks are done.")
        ),
        migrations.AddField(
            "job", "clean_up_step", models.JSONField(null=True, help_text="Queued instead, if the job is interrupted.")
        ),
        migrations.RunPython(move_steps),
    ]
