from django.db import models
from django.urls import reverse
from django_tasks_db.models import DBTaskResult, DBTaskResultQuerySet

from .accounts import User
from .projects import Project

Step = DBTaskResult


class Job(models.Model):
    """Long work, as its user sees it. Workers run its steps."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    title = models.TextField()
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    result_url = models.TextField(blank=True)
    error = models.TextField(blank=True)
    cancel_requested = models.BooleanField(default=False)
    past_cancelling = models.BooleanField(default=False, db_default=False, help_text="Its result is being published.")
    interrupted = models.BooleanField(default=False, help_text="A step failed or was cancelled: the rest are skipped.")
    last_step = models.JSONField(null=True, help_text="Queued when the chunks are done.")
    clean_up_step = models.JSONField(null=True, help_text="Queued instead, if the job is interrupted.")
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("projects:job", args=[self.project.slug, self.pk])

    @property
    def is_active(self) -> bool:
        return self.finished is None

    @property
    def queue(self) -> str:
        return f"job-{self.pk}"

    @property
    def steps(self) -> DBTaskResultQuerySet:
        """Those that are queued or running."""
        return Step.objects.filter(queue_name=self.queue)
