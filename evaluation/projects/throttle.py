"""Rate limits, counted in the database so that every process and host shares them."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from .models import Attempts


def _key(name: str) -> str:
    return salted_hmac("throttle", name, algorithm="sha256").hexdigest()


@transaction.atomic
def allow(name: str, limit: int, seconds: int) -> bool:
    """Count one attempt at `name`, and say whether it is within `limit` for the current window."""
    now = timezone.now()
    Attempts.objects.filter(expires__lte=now).delete()
    Attempts.objects.get_or_create(key=_key(name), defaults={"expires": now + timedelta(seconds=seconds)})
    return bool(Attempts.objects.filter(key=_key(name), count__lt=limit).update(count=F("count") + 1))


def forget(name: str) -> None:
    Attempts.objects.filter(key=_key(name)).delete()
