"""An annotator's pages around the workbench."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe

from evaluation.annotation.access import find_annotation, find_own_part
from evaluation.annotation.comparison import Answer, compare
from evaluation.annotation.models import Annotator
from evaluation.annotation.progress import ANSWERED
from evaluation.annotation.team import add_annotator
from evaluation.annotation.worklist import calibration_is_finished
from evaluation.corpora.models import Gold
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role
from evaluation.projects.pages import paginate, search_text
from evaluation.projects.search import containing

FILTERS = {
    "": ("All", Q()),
    "draft": ("Not yet done", Q(status=Gold.Status.DRAFT)),
    "skipped": ("Skipped", Q(status=Gold.Status.SKIPPED)),
    "whole": ("Cannot be shortened", Q(status=Gold.Status.UNSHORTENABLE)),
    "noted": ("Flags and comments", Q(flagged=True) | ~Q(comment="")),
}


@requires(Role.ANNOTATOR)
@require_safe
def mine(request: SignedInRequest, project: Project) -> HttpResponse:
    corpora = project.corpora.visible()
    parts = Annotator.objects.filter(user=request.user, active=True, job__corpus__in=corpora)
    listed = list(parts.select_related("job__corpus").order_by("-created"))
    context = {
        "parts": [(part, part.job.has_calibration and calibration_is_finished(part)) for part in listed],
        "corpora": corpora.order_by("-created")[:10] if request.membership.is_researcher and not listed else [],
    }
    return render(request, "annotation/mine.html", context)


@requires(Role.ANNOTATOR)
def join(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    """Where an invitation leads. Its key keeps the project's other annotators from joining unasked."""
    annotation = find_annotation(project, corpus_id)
    if not constant_time_compare(request.GET.get("key", ""), annotation.join_key):
        raise Http404
    if annotation.annotators.filter(user=request.user, active=False).exists():
        raise PermissionDenied("You were removed from this annotation job. A researcher can add you again.")
    if request.method == "POST":
        if not annotation.annotators.filter(user=request.user).exists():
            add_annotator(annotation, request.user)
        return redirect("annotation:workbench", project.slug, corpus_id)
    return render(
        request, "annotation/join.html", {"corpus": annotation.corpus, "guidelines": annotation.current_guidelines}
    )


@requires(Role.ANNOTATOR)
@require_safe
def answers(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    annotator = find_own_part(request, project, corpus_id)
    show = request.GET.get("show", "") if request.GET.get("show") in FILTERS else ""
    golds = Gold.objects.filter(FILTERS[show][1], source=annotator.source_id)
    if text := search_text(request):
        golds = golds.filter(containing(text, "sentence__text", "comment"))
    page = paginate(request, golds.order_by("-pk").prefetch_related("sentence__corpus"), 25)
    context = {
        "corpus": annotator.job.corpus,
        "page": page,
        "answers": [Answer(gold, gold.sentence) for gold in page],
        "filters": {name: label for name, (label, _) in FILTERS.items()},
        "show": show,
    }
    return render(request, "annotation/answers.html", context)


@requires(Role.ANNOTATOR)
@require_safe
def calibration(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    """The one page on which annotators see each other's work, and only once they have done those sentences."""
    annotation = find_annotation(project, corpus_id)
    if request.membership.is_researcher:
        annotator = annotation.annotators.filter(user=request.user, active=True).first()
    else:
        annotator = find_own_part(request, project, corpus_id)
        if annotation.is_dealing or not calibration_is_finished(annotator):
            raise PermissionDenied("Finish the calibration round first; then you can see the others' versions.")
    sentences = annotation.corpus.sentences.in_use().filter(annotation.in_calibration("document__position", "position"))
    page = paginate(request, sentences, 25)
    golds = Gold.objects.filter(calibration=True, source__annotator__job=annotation, status__in=ANSWERED)
    context = {
        "annotation": annotation,
        "corpus": annotation.corpus,
        "annotator": annotator,
        "page": page,
        "comparisons": compare(list(page), golds),
        "waiting_for": [
            each for each in annotation.annotators.filter(active=True) if not calibration_is_finished(each)
        ],
    }
    return render(request, "annotation/calibration.html", context)
