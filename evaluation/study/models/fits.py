from django.db import models

from evaluation.projects.models import Job

from .design import Study


class Fit(models.Model):
    """A study's analysis under one choice of settings, kept until its ratings change."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="fits", db_index=False)
    key = models.CharField(max_length=64, help_text="A digest of the version and the settings.")
    # Text, because PostgreSQL's JSON type would reorder the keys.
    analyses = models.TextField(blank=True, help_text="JSON: an analysis for each criterion.")
    stamp = models.CharField(max_length=64, blank=True, help_text="The state of the ratings that were analysed.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    job_stamp = models.CharField(max_length=64, blank=True, help_text="The state of the ratings when it started.")

    class Meta:
        verbose_name_plural = "cached analyses"
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_fit_for_a_choice_of_settings")]

    def __str__(self) -> str:
        return f"Analysis of {self.study}"
