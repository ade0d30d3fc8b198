"""Changes to who is in a project."""

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.text import slugify

from compressor.errors import TerselyError

from . import audit
from .models import Membership, Project, Role, User

# Sent with `membership`, inside the transaction that removes it.
member_removed = Signal()


def may_create_projects(user: User) -> bool:
    return user.memberships.filter(role=Role.OWNER).exists()


def free_slug(name: str) -> str:
    stem = slugify(name)[:40] or "project"
    taken = set(Project.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    candidates = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(slug for slug in candidates if slug not in taken)


@transaction.atomic
def create_project(name: str, owner: User) -> Project:
    project = Project.objects.create(name=name, slug=free_slug(name))
    project.memberships.create(user=owner, role=Role.OWNER)
    return project


def may_issue_link(owner: User, member: User) -> bool:
    """A sign-in link opens the whole account, so the owner must own every project that the member is in."""
    owned = owner.memberships.filter(role=Role.OWNER).values("project")
    return not member.memberships.exclude(project__in=owned).exists()


def is_only_owner(membership: Membership) -> bool:
    return not membership.project.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk).exists()


def _keep_an_owner(membership: Membership) -> None:
    # Holding the project's row stops two owners from removing each other at the same moment.
    Project.objects.select_for_update().get(pk=membership.project_id)
    if is_only_owner(membership):
        raise TerselyError("A project needs an owner. Make somebody else an owner first.")


def _withdraw_invitations(membership: Membership) -> None:
    """End the links that they made, and for them alone, every link that they may hold."""
    membership.project.invitations.filter(invited_by=membership.user).delete()
    membership.project.demotions.update_or_create(user=membership.user, defaults={"time": timezone.now()})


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
