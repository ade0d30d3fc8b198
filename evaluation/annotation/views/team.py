"""A researcher changes who is in an annotation job, and who has which document."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from evaluation.annotation.access import find_annotation
from evaluation.annotation.dashboard import progress_of
from evaluation.annotation.dealing import deal, reassign
from evaluation.annotation.forms import AddForm, InviteForm, ReassignForm, first_error
from evaluation.annotation.models import Annotator, Assignment
from evaluation.annotation.team import add_annotator, hand_over, remove_annotator
from evaluation.corpora.models import Sentence
from evaluation.projects import invitations
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role
from evaluation.projects.pages import absolute_url, ask_first, paginate, search_text
from evaluation.projects.search import containing
from evaluation.projects.submissions import secret_for


@requires(Role.RESEARCHER)
@require_POST
def add(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    annotation = find_annotation(project, corpus_id)
    form = AddForm(annotation, request.POST)
    if form.is_valid():
        messages.success(
            request, f"{add_annotator(annotation, form.cleaned_data['user'])} is now in this annotation job."
        )
    else:
        messages.error(request, "That person is already in this annotation job, or is not a member of the project.")
    return redirect(annotation)


@requires(Role.RESEARCHER)
@require_POST
@never_cache
def invite(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    annotation = find_annotation(project, corpus_id)
    form = InviteForm(request.POST)
    if not form.is_valid():
        messages.error(request, first_error(form))
        return redirect(annotation)
    places = form.cleaned_data["places"]
    destination = f"{reverse('annotation:join', args=[project.slug, corpus_id])}?key={annotation.join_key}"
    path = invitations.invite(
        project, request.user, Role.ANNOTATOR, places=places, destination=destination, token=secret_for(request)
    )
    context = {
        "annotation": annotation,
        "link": absolute_url(request, path),
        "places": places,
        "days": invitations.LIFETIME_DAYS,
    }
    return render(request, "annotation/invitation.html", context)


@requires(Role.RESEARCHER)
@require_POST
def even_out(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    annotation = find_annotation(project, corpus_id)
    deal(annotation)
    messages.success(request, "The documents that nobody has started are dealt out again.")
    return redirect(annotation)


@requires(Role.RESEARCHER)
@require_safe
def annotator(request: SignedInRequest, project: Project, corpus_id: int, annotator_id: int) -> HttpResponse:
    annotation = find_annotation(project, corpus_id)
    annotator = get_object_or_404(annotation.annotators, pk=annotator_id)
    rows = annotator.assignments.held().select_related("document").in_order()
    if text := search_text(request):
        rows = rows.filter(containing(text, "document__name"))
    page = paginate(request, rows)
    context = {
        "annotation": annotation,
        "corpus": annotation.corpus,
        "annotator": annotator,
        "progress": progress_of([annotator])[0],
        "page": page,
        "rows": list(_described(annotator, list(page))),
        "form": ReassignForm(annotator),
    }
    return render(request, "annotation/annotator.html", context)


def _described(annotator: Annotator, held: Sequence[Assignment]) -> Iterator[tuple[Assignment, str, bool, list[str]]]:
    """Each with its name, whether it is in the calibration round, and who else has it."""
    same = {"document__in": {each.document_id for each in held}, "start__in": {each.start for each in held}}
    others = defaultdict(list)
    rows = Assignment.objects.held().filter(**same).exclude(annotator=annotator)
    for document, start, name in rows.values_list("document", "start", "annotator__source__name"):
        others[document, start].append(name)
    for each in held:
        name = each.document.name or f"Document {each.position + 1}"
        if not each.is_whole_document:
            before = Sentence.objects.in_use().filter(document=each.document, position__lt=each.start).count()
            name += f", sentences {before + 1:,}–{before + each.size:,}"
        yield each, name, annotator.job.is_calibration(each.position, each.start), others[each.document_id, each.start]


@requires(Role.RESEARCHER)
@require_POST
def move(request: SignedInRequest, project: Project, corpus_id: int, annotator_id: int) -> HttpResponse:
    annotator = get_object_or_404(find_annotation(project, corpus_id).annotators, pk=annotator_id)
    form = ReassignForm(annotator, request.POST)
    if not form.is_valid():
        messages.error(request, first_error(form))
    elif "all" not in request.POST and not form.cleaned_data["documents"]:
        messages.error(request, "Tick the documents to move first.")
    else:
        chosen = annotator.assignments.unfinished() if "all" in request.POST else form.cleaned_data["documents"]
        to, asked = form.cleaned_data["to"], chosen.count()
        moved = hand_over(annotator, to) if "all" in request.POST else reassign(chosen, to)
        stayed = f" {asked - moved:,} stayed, since {to} has them already." if moved < asked else ""
        messages.success(request, f"Moved {moved:,} document{pluralize(moved)} to {to}.{stayed}")
    return redirect("annotation:annotator", project.slug, corpus_id, annotator_id)


@requires(Role.RESEARCHER)
def remove(request: SignedInRequest, project: Project, corpus_id: int, annotator_id: int) -> HttpResponse:
    annotation = find_annotation(project, corpus_id)
    annotator = get_object_or_404(annotation.annotators, pk=annotator_id)
    if request.method != "POST":
        consequences = ["All their work is kept.", "The documents that they have not finished go to the others."]
        back = reverse("annotation:annotator", args=[project.slug, corpus_id, annotator_id])
        return ask_first(
            request, f"Remove {annotator} from this annotation job?", consequences, f"Remove {annotator}", back
        )
    remove_annotator(annotator, request.user)
    messages.success(
        request, f"{annotator} is out of this annotation job. Their work is kept; the others share what was left."
    )
    return redirect(annotation)
