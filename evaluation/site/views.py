from django.db import connection
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from evaluation.projects.access import SignedInRequest, public, requires, signed_in
from evaluation.projects.models import Project, Role
from evaluation.study.models import Rater

from . import next_steps

NEWEST = 5


@signed_in
@require_safe
def home(request: SignedInRequest) -> HttpResponse:
    memberships = list(request.user.memberships.select_related("project").order_by("project__name"))
    if len(memberships) == 1:
        return redirect("overview", memberships[0].project.slug)
    return redirect("projects:list")


@requires(Role.ANNOTATOR)
@require_safe
def overview(request: SignedInRequest, project: Project) -> HttpResponse:
    if not request.membership.is_researcher:
        return redirect("annotation:mine", project.slug)
    steps = next_steps.steps(project)
    finished = Count("raters", filter=Q(raters__status=Rater.Status.COMPLETE))
    context = {
        "steps": steps,
        "next_step": next((step for step in steps if not step.done), None),
        "corpora": project.corpora.visible().order_by("-pk")[:NEWEST],
        "studies": project.studies.annotate(finished=finished).order_by("-pk")[:NEWEST],
        "jobs": project.jobs.filter(finished=None).order_by("-pk")[:NEWEST],
    }
    return render(request, "site/overview.html", context)


@public
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    return JsonResponse({"status": "ok"})
