"""Who may use a route. Every view carries exactly one of these rules, as its outermost decorator."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from .models import Membership, Role, User
from .responses import problem, wants_json

View = Callable[..., HttpResponseBase]
PUBLIC = "public"
SIGNED_IN = "signed in"


class SignedInRequest(HttpRequest):
    user: User
    membership: Membership  # on the routes of a project


def _with_rule(view: View, rule: Role | str) -> View:
    view.access_rule = rule  # type: ignore[attr-defined]
    return view


def public(view: View) -> View:
    """Anyone may call the view; it checks whatever token or cookie it needs."""
    return _with_rule(view, PUBLIC)


def signed_in(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return view(request, **kwargs)
        if wants_json(request):
            return problem(request, 401, "You are signed out", "Sign in again to go on.")
        return redirect_to_login(request.get_full_path())

    return _with_rule(guarded, SIGNED_IN)


def requires(role: Role) -> Callable[[View], View]:
    """For routes under `p/<slug:project>/`. The view gets the Project, and must fetch everything else through it."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: SignedInRequest, project: str, **kwargs: Any) -> HttpResponseBase:
            # Outsiders get the same answer whether or not the project exists.
            membership = get_object_or_404(request.user.memberships.select_related("project"), project__slug=project)
            if membership.role < role:
                raise PermissionDenied(f"This page is for the project's {role.label.lower()}s.")
            request.membership = membership
            return view(request, project=membership.project, **kwargs)

        return _with_rule(signed_in(guarded), role)

    return decorate


def membership_context(request: HttpRequest) -> dict[str, Any]:
    membership = getattr(request, "membership", None)
    return {"membership": membership, "project": membership.project} if membership else {}
