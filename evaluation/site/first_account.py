from django.conf import settings
from django.db import transaction

from evaluation.projects.credentials import sign_in_path
from evaluation.projects.database import find_project
from evaluation.projects.models import Role, User

FIRST_USERNAME = "researcher"
DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000


@transaction.atomic
def first_account() -> User:
    """The site's first user, made if there is none: the default project's owner, with no password yet."""
    if user := User.objects.order_by("pk").first():
        return user
    user = User.objects.create_user(FIRST_USERNAME)
    find_project().memberships.create(user=user, role=Role.OWNER)
    return user


def site_origin(host: str = DEFAULT_HOST, port: int = DEFAULT_PORT) -> str:
    if host in ("0.0.0.0", "::"):
        host = DEFAULT_HOST
    return settings.SITE_ORIGIN or (f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")


def sign_in_url(user: User, origin: str) -> str:
    return origin + sign_in_path(user)


def invitation_to_sign_in(user: User, origin: str) -> str:
    return f"Sign in as {user.username} with this one-time link:\n\n    {sign_in_url(user, origin)}\n"
