"""A researcher changes who is in a job, and who has which document."""

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from evaluation.annotation.access import find_job
from evaluation.annotation.dealing import deal, reassign
from evaluation.annotation.forms import AddForm, InviteForm, ReassignForm, first_error
from evaluation.annotation.models import Assignment
from evaluation.annotation.team import add_annotator, remove_annotator
from evaluation.projects import invitations
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role
from evaluation.projects.pages import absolute_url, paginate, search_text


@requires(Role.RESEARCHER)
@require_POST
def add(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    job = find_job(project, corpus_id)
    form = AddForm(job, request.POST)
    if form.is_valid():
        messages.success(request, f"{add_annotator(job, form.cleaned_data['user'])} is now in this job.")
    else:
        messages.error(request, "That person is already in this job, or is not a member of the project.")
    return redirect(job)


@requires(Role.RESEARCHER)
@require_POST
@never_cache
def invite(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    job = find_job(project, corpus_id)
    form = InviteForm(request.POST)
    if not form.is_valid():
        messages.error(request, first_error(form))
        return redirect(job)
    places = form.cleaned_data["places"]
    destination = f"{reverse('annotation:join', args=[project.slug, corpus_id])}?key={job.join_key}"
    path = invitations.invite(project, request.user, Role.ANNOTATOR, places=places, destination=destination)
    context = {"job": job, "link": absolute_url(request, path), "places": places, "days": invitations.LIFETIME_DAYS}
    return render(request, "annotation/invitation.html", context)


@requires(Role.RESEARCHER)
@require_POST
def even_out(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    job = find_job(project, corpus_id)
    deal(job)
    messages.success(request, "The documents that nobody has started are dealt out again.")
    return redirect(job)


@requires(Role.RESEARCHER)
@require_safe
def annotator(request: SignedInRequest, project: Project, corpus_id: int, annotator_id: int) -> HttpResponse:
    job = find_job(project, corpus_id)
    annotator = get_object_or_404(job.annotators, pk=annotator_id)
    rows = annotator.assignments.held().select_related("document").order_by("position")
    if text := search_text(request):
        rows = rows.filter(document__name__icontains=text)
    others = Assignment.objects.held().exclude(annotator=annotator).select_related("annotator__source")
    context = {
        "job": job,
        "corpus": job.corpus,
        "annotator": annotator,
        "page": paginate(request, rows.prefetch_related(Prefetch("document__assignments", others, "others"))),
        "form": ReassignForm(annotator),
    }
    return render(request, "annotation/annotator.html", context)


@requires(Role.RESEARCHER)
@require_POST
def move(request: SignedInRequest, project: Project, corpus_id: int, annotator_id: int) -> HttpResponse:
    annotator = get_object_or_404(find_job(project, corpus_id).annotators, pk=annotator_id)
    form = ReassignForm(annotator, request.POST)
    if not form.is_valid():
        messages.error(request, first_error(form))
    elif "all" not in request.POST and not form.cleaned_data["documents"]:
        messages.error(request, "Tick the documents to move first.")
    else:
        chosen = annotator.assignments.unfinished() if "all" in request.POST else form.cleaned_data["documents"]
        to, asked = form.cleaned_data["to"], chosen.count()
        moved = reassign(chosen, to)
        stayed = f" {asked - moved:,} stayed, since {to} has them already." if moved < asked else ""
        messages.success(request, f"Moved {moved:,} document{pluralize(moved)} to {to}.{stayed}")
    return redirect("annotation:annotator", project.slug, corpus_id, annotator_id)


@requires(Role.RESEARCHER)
@require_POST
def remove(request: SignedInRequest, project: Project, corpus_id: int, annotator_id: int) -> HttpResponse:
    job = find_job(project, corpus_id)
    annotator = get_object_or_404(job.annotators, pk=annotator_id)
    remove_annotator(annotator, request.user)
    messages.success(request, f"{annotator} is out of this job. Their work is kept; the others share what was left.")
    return redirect(job)
