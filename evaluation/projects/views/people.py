"""A project's members, and how people join it."""

from django.contrib import messages
from django.contrib.auth import login
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from compressor.errors import TerselyError
from evaluation.projects import audit, credentials, invitations, members
from evaluation.projects.access import SignedInRequest, public, requires
from evaluation.projects.forms import InviteForm, JoinForm, RoleForm
from evaluation.projects.models import Invitation, Project, Role, User
from evaluation.projects.pages import absolute_url, paginate, search_text
from evaluation.projects.responses import problem
from evaluation.projects.search import containing
from evaluation.projects.submissions import secret_for


@requires(Role.RESEARCHER)
@require_safe
def people(request: SignedInRequest, project: Project) -> HttpResponse:
    rows = project.memberships.filter(containing(search_text(request), "user__username")).select_related("user")
    context = {
        "page": paginate(request, rows.order_by("-role", "user__username")),
        "invitations": invitations.open_invitations().filter(project=project).select_related("invited_by"),
    }
    return render(request, "projects/people.html", context)


@requires(Role.RESEARCHER)
@never_cache
def invite(request: SignedInRequest, project: Project) -> HttpResponse:
    form = InviteForm(request.membership, request.POST or None)
    if not form.is_valid():
        return render(request, "projects/invite.html", {"form": form, "days": invitations.LIFETIME_DAYS})
    path = invitations.invite(project, request.user, token=secret_for(request), **form.cleaned_data)
    context = {
        "title": "Your invitation link",
        "advice": f"Send it to the people whom you invite. It works for {invitations.LIFETIME_DAYS} days.",
        "secret": absolute_url(request, path),
    }
    return render(request, "projects/secret.html", context)


@requires(Role.RESEARCHER)
@require_POST
def revoke(request: SignedInRequest, project: Project, invitation_id: int) -> HttpResponse:
    invitation = get_object_or_404(project.invitations, pk=invitation_id)
    if invitation.role > Role.ANNOTATOR and not request.membership.is_owner:
        raise PermissionDenied("Only an owner can revoke this invitation.")
    invitation.delete()
    messages.success(request, "That link no longer works.")
    return redirect("projects:people", project.slug)


@requires(Role.OWNER)
def member(request: SignedInRequest, project: Project, member_id: int) -> HttpResponse:
    member = get_object_or_404(project.memberships, pk=member_id)
    form = RoleForm(request.POST or None, initial={"role": member.role})
    if form.is_valid():
        try:
            members.change_role(member, form.cleaned_data["role"], request.user)
        except TerselyError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"{member.user} is now {member.get_role_display().lower()}.")
            if member.user != request.user and invitations.still_open_to(member).filter(role__gt=member.role):
                messages.warning(
                    request, "The link that they joined by would give a new account the old role. Revoke it below."
                )
            return redirect("home") if member.user == request.user else redirect("projects:people", project.slug)
    context = {"member": member, "form": form, "may_issue_link": members.may_issue_link(request.user, member.user)}
    context["is_only_owner"] = members.is_only_owner(member)
    return render(request, "projects/member.html", context)


@requires(Role.OWNER)
def remove(request: SignedInRequest, project: Project, member_id: int) -> HttpResponse:
    member = get_object_or_404(project.memberships, pk=member_id)
    links = invitations.still_open_to(member)
    if request.method != "POST":
        return render(request, "projects/remove.html", {"member": member, "places": sum(each.places for each in links)})
    try:
        with transaction.atomic():
            members.remove_member(member, request.user)
            if "revoke" in request.POST:
                links.delete()
    except TerselyError as error:
        messages.error(request, str(error))
        return redirect("projects:member", project.slug, member_id)
    messages.success(request, f"{member.user} no longer has access. Their work is kept.")
    return redirect("home") if member.user == request.user else redirect("projects:people", project.slug)


@requires(Role.OWNER)
@require_POST
@never_cache
def sign_in_link(request: SignedInRequest, project: Project, member_id: int) -> HttpResponse:
    user = get_object_or_404(project.memberships, pk=member_id).user
    if not members.may_issue_link(request.user, user):
        raise PermissionDenied(f"{user} is also in a project that you do not own.")
    audit.record(project, request.user, "made a sign-in link", f"For {user}")
    context = {
        "title": f"A sign-in link for {user}",
        "advice": "Send it to them alone. It works once, for a day, and lets them choose a new password.",
        "secret": absolute_url(request, credentials.sign_in_path(user)),
    }
    return render(request, "projects/secret.html", context)


@public
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.objects.filter(digest=credentials.digest(token)).first()
    user = request.user if isinstance(request.user, User) else None
    if invitation and user and invitations.is_overtaken(invitation, user):
        message = "An owner changed your access after it was made. Ask for a new link."
        return problem(request, 410, "This invitation no longer works for you", message)
    if invitation is None or not invitations.open_invitations().filter(pk=invitation.pk).exists():
        if invitation and user and user.memberships.filter(project=invitation.project, role__gte=invitation.role):
            return redirect("overview", invitation.project.slug)
        message = "It has expired or been used up. If you joined already, sign in; if not, ask for a new link."
        return problem(request, 410, "This invitation no longer works", message)
    form = JoinForm(request.POST or None)
    if request.method == "POST" and (user or form.is_valid()):
        try:
            # Hashing the password is slow, so it stays outside the transaction.
            _join(request, invitation, user or form.save(commit=False))
        except (TerselyError, IntegrityError):
            return problem(request, 409, "Somebody was quicker", "The place or the username has just been taken.")
        return redirect(invitation.destination or reverse("overview", args=[invitation.project.slug]))
    return render(request, "projects/join.html", {"invitation": invitation, "form": None if user else form})


def _join(request: HttpRequest, invitation: Invitation, user: User) -> None:
    with transaction.atomic():
        if user.pk is None:
            user.save()
        is_new = not user.memberships.filter(project=invitation.project).exists()
        invitations.accept(invitation, user)
    if not request.user.is_authenticated:
        login(request, user)
    invitations.invitation_accepted.send(Invitation, invitation=invitation, user=user, is_new=is_new)
