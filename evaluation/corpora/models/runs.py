from django.db import models

from .text import Corpus, Sentence


class RunQuerySet(models.QuerySet["Run"]):
    def visible(self) -> "RunQuerySet":
        return self.filter(published=True)


class Run(models.Model):
    """One system's outputs on a corpus. A job fills it while it is hidden, and publishes it with one last update."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="runs")
    name = models.CharField(max_length=100)
    system = models.CharField(max_length=100, blank=True, help_text="Blank for an outside system.")
    settings = models.JSONField(default=dict)
    published = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["corpus", "name"], condition=models.Q(published=True), name="run_name_is_unique"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Output(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="outputs")
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="outputs")
    kept = models.JSONField(null=True, help_text="Token indices; null if the text is no deletion of the sentence.")
    text = models.TextField(blank=True, help_text="An imported output as it was given.")
    length = models.PositiveIntegerField(help_text="In tokens.")
    score = models.FloatField(null=True)
    optimal = models.BooleanField(null=True)
    relaxed = models.JSONField(default=list)
    error = models.TextField(blank=True, help_text="Why the system gave nothing for this sentence.")
    seen_in_training = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "sentence"], name="one_output_from_a_run")]

    def __str__(self) -> str:
        return f"{self.run} on {self.sentence.key}"
