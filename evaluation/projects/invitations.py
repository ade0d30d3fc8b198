from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from compressor.errors import TerselyError

from . import audit
from .credentials import digest, new_token
from .models import Invitation, Project, Role, User

LIFETIME_DAYS = 7


@transaction.atomic
def invite(project: Project, by: User, role: Role, *, places: int = 1, destination: str = "") -> str:
    """Make an invitation and return its path, which cannot be recovered later."""
    token = new_token()
    expires = timezone.now() + timedelta(days=LIFETIME_DAYS)
    project.invitations.create(
        role=role, digest=digest(token), places=places, invited_by=by, destination=destination, expires=expires
    )
    audit.record(project, by, "invited", f"A link for up to {places} to join as {role.label.lower()}")
    return reverse("projects:join", args=[token])


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(places__gt=0, expires__gt=timezone.now())


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Give the user the invitation's role, unless they have it or a higher one."""
    if invitation.project.memberships.filter(user=user, role__gte=invitation.role).exists():
        return
    if not open_invitations().filter(pk=invitation.pk).update(places=F("places") - 1):
        raise TerselyError("This invitation has just been used up. Ask for a new one.")
    invitation.project.memberships.update_or_create(user=user, defaults={"role": invitation.role})
    audit.record(invitation.project, user, "joined", f"As {invitation.get_role_display().lower()}")
