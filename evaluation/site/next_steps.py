"""The path from text to results, and how far along it a project is."""

from dataclasses import dataclass

from django.urls import reverse

from evaluation.corpora.models import Gold, Run
from evaluation.projects.models import Project
from evaluation.study.models import Rater, Study

from .demo import CORPUS_NAME, STUDY_NAMES


@dataclass(frozen=True)
class Step:
    title: str
    advice: str
    action: str
    url: str
    done: bool


def steps(project: Project) -> list[Step]:
    """The demo counts for nothing here: these are the user's own steps, on their newest corpus and study."""
    corpora = project.corpora.visible().exclude(name=CORPUS_NAME)
    studies = project.studies.exclude(name__in=STUDY_NAMES)
    corpus, study = corpora.order_by("pk").last(), studies.order_by("pk").last()

    def link(route: str, subject: object, fallback: str) -> str:
        if pk := getattr(subject, "pk", None):
            return reverse(route, args=[project.slug, pk])
        return reverse(fallback, args=[project.slug])

    return [
        Step(
            "Import your text",
            "Plain text, a spreadsheet or a published corpus. You see a preview first.",
            "Import a corpus",
            reverse("corpora:import", args=[project.slug]),
            corpus is not None,
        ),
        Step(
            "Compress it",
            "Run systems over the corpus, and read their outputs side by side.",
            "Run a system",
            link("corpora:new_run", corpus, "corpora:list"),
            Run.objects.visible().filter(corpus__in=corpora).exists(),
        ),
        Step(
            "Write gold compressions",
            "Click words away yourself, or invite annotators.",
            "Start annotating",
            link("annotation:job", corpus, "annotation:list"),
            Gold.objects.finished().filter(source__corpus__in=corpora).exists(),
        ),
        Step(
            "Open a rating study",
            "Choose sentences and conditions, and get one link for volunteers.",
            "Finish the draft" if study else "Design a study",
            link("study:detail", study, "study:create"),
            studies.exclude(status=Study.Status.DRAFT).exists(),
        ),
        Step(
            "Collect ratings",
            "Share the link. The results, and a download for your paper, follow as volunteers finish.",
            "Get the link",
            link("study:detail", study, "study:list"),
            Rater.objects.filter(study__in=studies, status=Rater.Status.COMPLETE).exists(),
        ),
    ]
