"""One-time sign-in links and API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from .models import Credential, User

LINK_LIFETIME = timedelta(days=1)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def new_token() -> str:
    return secrets.token_hex(20)


def sign_in_path(user: User) -> str:
    token = new_token()
    expires = timezone.now() + LINK_LIFETIME
    user.credentials.create(kind=Credential.Kind.SIGN_IN_LINK, digest=digest(token), expires=expires)
    return reverse("projects:sign_in_link", args=[token])


def find_sign_in_link(token: str) -> Credential | None:
    links = Credential.objects.filter(kind=Credential.Kind.SIGN_IN_LINK, expires__gt=timezone.now())
    return links.select_related("user").filter(digest=digest(token), user__is_active=True).first()


@transaction.atomic
def replace_api_token(user: User) -> str:
    token = new_token()
    user.credentials.filter(kind=Credential.Kind.API_TOKEN).delete()
    user.credentials.create(kind=Credential.Kind.API_TOKEN, digest=digest(token))
    return token


def bearer(request: HttpRequest) -> User | None:
    """The user whose API token is in the Authorization header, while they belong to some project."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        return None
    return User.objects.filter(
        is_active=True,
        memberships__isnull=False,
        credentials__kind=Credential.Kind.API_TOKEN,
        credentials__digest=digest(token.strip()),
    ).first()
