"""Who annotates what, and how each answer came to be. The current answers are the corpus's own `Gold` rows."""

from django.db import models
from django.urls import reverse

from evaluation.corpora.models import Corpus, Document, Gold, GoldSource, Run, Sentence
from evaluation.projects.credentials import new_token
from evaluation.projects.models import User

PAST_EVERY_SENTENCE = 2**62


class AnnotationJob(models.Model):
    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="annotation")
    per_sentence = models.PositiveSmallIntegerField(default=1)
    overlap = models.FloatField(default=0, help_text="The share of sentences that get one more annotator.")
    calibration_end = models.PositiveIntegerField(default=0, help_text="Everyone does the documents before this one.")
    calibration_cut = models.BigIntegerField(default=0, help_text="And that one's sentences before this position.")
    meaning_hints = models.BooleanField(default=False)
    suggestion = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    guidelines_version = models.PositiveIntegerField(default=0)
    join_key = models.CharField(max_length=64, default=new_token)
    deals_begun = models.PositiveIntegerField(default=0)
    deals_ended = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(per_sentence__gte=1), name="every_sentence_is_annotated"),
            models.CheckConstraint(condition=models.Q(overlap__gte=0, overlap__lte=1), name="overlap_is_a_share"),
        ]

    def __str__(self) -> str:
        return f"Annotation of {self.corpus}"

    def get_absolute_url(self) -> str:
        return reverse("annotation:job", args=[self.corpus.project.slug, self.corpus_id])

    @property
    def is_dealing(self) -> bool:
        return self.deals_ended < self.deals_begun

    @property
    def current_guidelines(self) -> "Guidelines":
        return self.guidelines.get(version=self.guidelines_version)

    @property
    def has_calibration(self) -> bool:
        return self.is_calibration(0)

    def is_calibration(self, document_position: int, sentence_position: int = 0) -> bool:
        return (document_position, sentence_position) < (self.calibration_end, self.calibration_cut)

    def in_calibration(self, document_position: str = "position", sentence_position: str = "start") -> models.Q:
        """The same test as a filter, on assignments unless other fields are named."""
        # A range and then a test within it, so that the index on positions serves.
        earlier = models.Q(**{f"{document_position}__lt": self.calibration_end})
        before_the_cut = models.Q(**{f"{sentence_position}__lt": self.calibration_cut})
        return models.Q(**{f"{document_position}__lte": self.calibration_end}) & (earlier | before_the_cut)


class Guidelines(models.Model):
    job = models.ForeignKey(AnnotationJob, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "versions of the guidelines"
        constraints = [models.UniqueConstraint(fields=["job", "version"], name="guidelines_version_is_unique")]

    def __str__(self) -> str:
        return f"Guidelines, version {self.version}"


class Annotator(models.Model):
    """A person's part in an annotation job. `size` and `answered` sum their assignments, so that no page has to."""

    job = models.ForeignKey(AnnotationJob, models.CASCADE, related_name="annotators")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    source = models.OneToOneField(GoldSource, models.CASCADE, related_name="annotator")
    active = models.BooleanField(default=True)
    takes_more = models.BooleanField(default=True, help_text="False once a researcher has moved all their work away.")
    changes = models.PositiveIntegerField(default=0, help_text="Counts changes to their sentences, for open pages.")
    size = models.PositiveIntegerField(default=0)
    answered = models.PositiveIntegerField(default=0)
    last_sentence = models.ForeignKey(Sentence, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "user"], name="one_part_in_a_job")]

    def __str__(self) -> str:
        return self.source.name

    @property
    def left(self) -> int:
        return self.size - self.answered


class Cut(models.Model):
    """Where a new passage starts in a document that is too long to deal out whole."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="cuts", db_index=False)
    position = models.BigIntegerField(help_text="That of the passage's first sentence.")

    class Meta:
        verbose_name_plural = "passages of long documents"
        constraints = [models.UniqueConstraint(fields=["document", "position"], name="one_cut_in_a_place")]

    def __str__(self) -> str:
        return f"Cut in {self.document}"


UNFINISHED = models.Q(withdrawn=False, answered__lt=models.F("size"))


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def held(self) -> "AssignmentQuerySet":
        return self.filter(withdrawn=False)

    def unfinished(self) -> "AssignmentQuerySet":
        return self.filter(UNFINISHED)

    def in_order(self) -> "AssignmentQuerySet":
        return self.order_by("position", "start")

    def covering(self, sentence: Sentence) -> "AssignmentQuerySet":
        return self.filter(document=sentence.document_id, start__lte=sentence.position, end__gt=sentence.position)


class Assignment(models.Model):
    """A passage dealt to an annotator. A withdrawn one stays, so that edits made offline can still be saved."""

    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="assignments", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="assignments")
    position = models.PositiveIntegerField(help_text="The document's, so that one index gives the order of work.")
    start = models.BigIntegerField(default=0, help_text="It holds the document's sentences from this position.")
    end = models.BigIntegerField(default=PAST_EVERY_SENTENCE, help_text="And before this one.")
    size = models.PositiveIntegerField(help_text="Its sentences that are in use.")
    answered = models.PositiveIntegerField(default=0, help_text="Those that are done, skipped or can't be shortened.")
    started = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    pinned = models.BooleanField(default=False, help_text="A researcher's own choice, which dealing leaves alone.")

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["annotator", "document", "start"], name="nobody_gets_a_passage_twice")
        ]
        indexes = [
            models.Index(fields=["annotator", "position"], condition=models.Q(withdrawn=False), name="work_in_order"),
            models.Index(fields=["annotator", "position"], condition=UNFINISHED, name="work_left"),
        ]

    def __str__(self) -> str:
        return f"{self.document} for {self.annotator}"

    @property
    def is_whole_document(self) -> bool:
        return (self.start, self.end) == (0, PAST_EVERY_SENTENCE)

    @property
    def extent(self) -> models.Q:
        """Its sentences, as a filter."""
        return models.Q(document=self.document_id, position__gte=self.start, position__lt=self.end)


class Revision(models.Model):
    """An answer as it stood after one save. Revisions are only ever added."""

    gold = models.ForeignKey(Gold, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    tab = models.CharField(max_length=64, blank=True, help_text="The page that sent it.")
    edit = models.PositiveIntegerField(default=0, help_text="That page's own count, by which a repeat is known.")
    status = models.CharField(max_length=20, choices=Gold.Status)
    kept = models.JSONField(null=True)
    text = models.TextField(blank=True, help_text="An imported compression as it was given.")
    flagged = models.BooleanField(default=False)
    comment = models.TextField(blank=True)
    guidelines_version = models.PositiveIntegerField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "revisions of gold"
        constraints = [
            models.UniqueConstraint(fields=["gold", "number"], name="revision_number_is_unique"),
            models.UniqueConstraint(
                fields=["gold", "tab", "edit"], condition=~models.Q(tab=""), name="a_save_counts_once"
            ),
        ]

    def __str__(self) -> str:
        return f"Revision {self.number} of {self.gold}"


class Verbs(models.Model):
    """Where the parser found a sentence's verbs, for the hint that none is left."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True, related_name="verbs")
    positions = models.JSONField()
    checks = models.JSONField(null=True, help_text="[clause, message] for each meaning hint, once a job asks for them.")

    class Meta:
        verbose_name_plural = "parses"

    def __str__(self) -> str:
        return f"Verbs of {self.sentence.key}"
