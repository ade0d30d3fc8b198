from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal
from django.urls import reverse
from django.utils import timezone

from compressor.errors import TerselyError

from . import audit
from .credentials import digest, new_token
from .models import Invitation, Membership, Project, Role, User

LIFETIME_DAYS = 7
# Sent with `invitation`, `user` and `is_new`, which says that they were no member before. No transaction is open.
invitation_accepted = Signal()


@transaction.atomic
def invite(project: Project, by: User, role: Role, *, places: int = 1, destination: str = "", token: str = "") -> str:
    """Make an invitation and return its path, which cannot be recovered later. The same `token` makes it once."""
    token = token or new_token()
    expires = timezone.now() + timedelta(days=LIFETIME_DAYS)
    fields = {"role": role, "places": places, "invited_by": by, "destination": destination, "expires": expires}
    if project.invitations.get_or_create(digest=digest(token), defaults=fields)[1]:
        audit.record(project, by, "invited", f"A link for up to {places} to join as {role.label.lower()}")
    return reverse("projects:join", args=[token])


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(places__gt=0, expires__gt=timezone.now())


def still_open_to(membership: Membership) -> QuerySet[Invitation]:
    """The links that the member came by, and could use again with a new account."""
    return open_invitations().filter(project=membership.project, used_by=membership.user)


def is_overtaken(invitation: Invitation, user: User) -> bool:
    """Whether accepting it would undo a demotion or a removal that came after it."""
    project = invitation.project
    has_role = project.memberships.filter(user=user, role__gte=invitation.role).exists()
    return not has_role and project.demotions.filter(user=user, time__gte=invitation.created).exists()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Give the user the invitation's role, unless they have it or a higher one."""
    if invitation.project.memberships.filter(user=user, role__gte=invitation.role).exists():
        return
    if is_overtaken(invitation, user):
        raise TerselyError("Your access was changed after this invitation was made. Ask for a new one.")
    if not open_invitations().filter(pk=invitation.pk).update(places=F("places") - 1):
        raise TerselyError("This invitation has just been used up. Ask for a new one.")
    invitation.project.memberships.update_or_create(user=user, defaults={"role": invitation.role})
    invitation.used_by.add(user)
    audit.record(invitation.project, user, "joined", f"As {invitation.get_role_display().lower()}")
