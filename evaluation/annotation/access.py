"""Fetch an annotation job's parts through the project, and an annotator's through who is signed in."""

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from evaluation.projects.access import SignedInRequest
from evaluation.projects.models import Project

from .models import AnnotationJob, Annotator


def find_annotation(project: Project, corpus_id: int) -> AnnotationJob:
    rows = AnnotationJob.objects.select_related("corpus__project")
    return get_object_or_404(rows, corpus=corpus_id, corpus__project=project, corpus__published=True)


find_job = find_annotation  # its released name


def find_own_part(request: SignedInRequest, project: Project, corpus_id: int) -> Annotator:
    parts = Annotator.objects.filter(job__corpus__project=project, job__corpus__published=True, user=request.user)
    annotator = get_object_or_404(parts.select_related("job__corpus"), job__corpus=corpus_id)
    annotator.user = request.user
    if not annotator.active:
        raise PermissionDenied("You are no longer in this annotation job. What you saved before is kept.")
    return annotator


def number_in_query(request: SignedInRequest, name: str) -> int | None:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 19 else None
