from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from evaluation.projects.access import SignedInRequest, public, requires, signed_in
from evaluation.projects.models import Project, Role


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
    return render(request, "site/base.html")


@public
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    return JsonResponse({"status": "ok"})
