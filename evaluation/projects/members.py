"""Changes to who is in a project."""

from django.db import transaction
from django.dispatch import Signal

from compressor.errors import TerselyError

from . import audit
from .models import Membership, Project, Role, User

# Sent with `membership`, inside the transaction that removes it.
member_removed = Signal()


def may_create_projects(user: User) -> bool:
    return user.memberships.filter(role=Role.OWNER).exists()


def may_issue_link(owner: User, member: User) -> bool:
    """A sign-in link opens the whole account, so the owner must own every project that the member is in."""
    owned = owner.memberships.filter(role=Role.OWNER).values("project")
    return not member.memberships.exclude(project__in=owned).exists()


def _keep_an_owner(membership: Membership) -> None:
    # Holding the project's row stops two owners from removing each other at the same moment.
    Project.objects.select_for_update().get(pk=membership.project_id)
    if not membership.project.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk).exists():
        raise TerselyError("A project needs an owner. Make somebody else an owner first.")


def _withdraw_invitations(membership: Membership) -> None:
    membership.project.invitations.filter(invited_by=membership.user).delete()


@transaction.atomic
def change_role(membership: Membership, role: Role, by: User) -> None:
    if role < membership.role:
        _keep_an_owner(membership)
        _withdraw_invitations(membership)
    membership.role = role
    membership.save(update_fields=["role"])
    audit.record(membership.project, by, "changed a role", f"{membership.user} is now {role.label.lower()}")


@transaction.atomic
def remove_member(membership: Membership, by: User) -> None:
    """End the person's access. Their account and their work stay."""
    _keep_an_owner(membership)
    _withdraw_invitations(membership)
    member_removed.send(Membership, membership=membership)
    audit.record(membership.project, by, "removed", f"{membership.user} was removed from the project")
    membership.delete()
