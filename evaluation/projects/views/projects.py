from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from evaluation.projects.access import SignedInRequest, requires, signed_in
from evaluation.projects.forms import ProjectForm
from evaluation.projects.members import may_create_projects
from evaluation.projects.models import Project, Role


@signed_in
@require_safe
def listing(request: SignedInRequest) -> HttpResponse:
    memberships = request.user.memberships.select_related("project").order_by("project__name")
    context = {"memberships": memberships, "may_create": may_create_projects(request.user)}
    return render(request, "projects/list.html", context)


@signed_in
def create(request: SignedInRequest) -> HttpResponse:
    if not may_create_projects(request.user):
        raise PermissionDenied("Only somebody who owns a project can start another.")
    form = ProjectForm(request.POST or None)
    if not form.is_valid():
        return render(request, "projects/project_form.html", {"form": form, "title": "New project"})
    with transaction.atomic():
        form.instance.slug = form.free_slug()
        project = form.save()
        project.memberships.create(user=request.user, role=Role.OWNER)
    return redirect("overview", project.slug)


@requires(Role.OWNER)
def rename(request: SignedInRequest, project: Project) -> HttpResponse:
    form = ProjectForm(request.POST or None, instance=project)
    if not form.is_valid():
        return render(request, "projects/project_form.html", {"form": form, "title": "Rename the project"})
    form.save()
    messages.success(request, "The project is renamed. Its links stay the same.")
    return redirect("overview", project.slug)
