"""Who is asking: a cookie of the study's own, and perhaps an id from a recruiting platform."""

import hmac
import re

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse

from ..models import Rater, Study
from .queries import find_rater, find_study

COOKIE = "tersely_rater"
COOKIE_DAYS = 180
# Anything but a placeholder that the platform did not fill in, such as {{%PROLIFIC_PID%}} or [id].
PARTICIPANT_ID = re.compile(r"\A[^\x00-\x1f{}\[\]%]{1,100}\Z")


def read_secret(request: HttpRequest) -> str:
    secret = request.COOKIES.get(COOKIE, "")
    return secret if re.fullmatch("[0-9a-f]{32}", secret) else ""


def set_secret(response: HttpResponse, study: Study, secret: str) -> HttpResponse:
    response.set_cookie(
        COOKIE,
        secret,
        max_age=COOKIE_DAYS * 24 * 3600,
        path=study.volunteer_path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def identify(request: HttpRequest, token: str) -> tuple[Study, Rater | None]:
    """The study of a link, and the rater whose cookie this browser holds."""
    study, secret = find_study(token), read_secret(request)
    if study is None:
        raise Http404
    return study, find_rater(study, secret) if secret else None


def read_participant(request: HttpRequest, study: Study) -> str:
    values = (request.GET.get(name, "").strip() for name in (study.id_parameter, "participant"))
    return next(filter(PARTICIPANT_ID.match, values), "")


def must_ask_for_id(request: HttpRequest, study: Study) -> bool:
    """Also where the link should have brought an id and did not, since the person would otherwise go unpaid."""
    is_expected = study.id_required or study.id_parameter in request.GET or "participant" in request.GET
    return is_expected and not read_participant(request, study)


def make_ticket(secret: str, position: int = 0) -> str:
    """Names one trial of one rater, or with 0 their other forms. No other site can forge it, so it stops CSRF too."""
    return f"{position}.{hmac.new(secret.encode(), b'%d' % position, 'sha256').hexdigest()[:20]}"


def read_ticket(request: HttpRequest, secret: str) -> int | None:
    """The position that a posted ticket names, or None if it is not this rater's."""
    match = re.fullmatch(r"([0-9]{1,6})\.[0-9a-f]{20}", request.POST.get("ticket", ""))
    return int(match[1]) if match and hmac.compare_digest(match[0], make_ticket(secret, int(match[1]))) else None
